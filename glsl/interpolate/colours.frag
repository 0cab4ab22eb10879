#version 330 core
// The colours times their opacity, so that what is transparent cannot tint its neighbours.

#include "common/image.glsl"

out vec4 colour;

void main()
{
    vec4 own = imageAt(ivec2(gl_FragCoord.xy));
    colour = vec4(own.rgb, 1.0) * own.a;
}
