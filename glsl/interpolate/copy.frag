#version 330 core
// One frame, as it is.

#include "interpolate/store.glsl"

uniform sampler2D colours;

out vec4 picture;

void main()
{
    picture = stored(texelFetch(colours, ivec2(gl_FragCoord.xy), 0));
}
