#version 330 core
// Moves each colour as far as its luma goes.

#include "common/image.glsl"
#include "filter/levels.glsl"

uniform sampler2D moves;

out vec4 equalized;

void main()
{
    vec4 pixel = imageAt(ivec2(gl_FragCoord.xy));
    ivec3 colour = levelsOf(pixel);
    vec3 moved = vec3(colour) + texelFetch(moves, entryOf(colour), 0).r;
    equalized = asStored(vec4(clamp(moved / topLevel(), 0.0, 1.0), pixel.a));
}
