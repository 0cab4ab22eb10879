#version 330 core
// Row y has the slopes of items 4y to 4y + 3: on their own grid, and then on the small one.

#include "distances/slopes.glsl"

uniform int smallGrid;

layout(location = 0) out vec4 falling;
layout(location = 1) out vec4 rising;

void main()
{
    ivec2 at = ivec2(gl_FragCoord.xy);
    int cells = grid * grid;
    mat2x4 found = slopesAt(at.y, ivec4(0, 0, grid, grid), ivec2(at.x < cells ? grid : smallGrid), at.x % cells);
    falling = found[0];
    rising = found[1];
}
