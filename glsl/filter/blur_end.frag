#version 330 core
// Lays a blur's downward runs out as an image.

#include "filter/runs.glsl"

uniform sampler2DArray runs;

out vec4 blurred;

void main()
{
    ivec2 here = ivec2(gl_FragCoord.xy);
    blurred = texelFetch(runs, ivec3(here.x, here.y >> RUN_BITS, here.y & (RUN - 1)), 0);
}
