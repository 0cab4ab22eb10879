// The slopes of the structure of four descriptors, or of one in the red channel.

#include "describe/parts.glsl"

uniform sampler2D descriptors; // a row has the values of each
uniform int first, grid;       // where their cells begin, and how many make a side
uniform float softness;        // the length of slope that becomes a half

vec4 shrunkAt(int row, ivec4 window, ivec2 size, ivec2 cell)
{
    cell = min(cell, size - 1);
    ivec2 across = spanOfPart(window.z, cell.x, size.x);
    ivec2 down = spanOfPart(window.w, cell.y, size.y);
    vec4 mean = vec4(0.0);
    for (int y = down.x; y <= down.y; y++)
        for (int x = across.x; x <= across.y; x++)
            mean += weightInPart(x, window.z, cell.x, size.x) * weightInPart(y, window.w, cell.y, size.y) *
                    texelFetch(descriptors, ivec2(first + (window.y + y) * grid + window.x + x, row), 0);
    return mean;
}

// Along the two diagonals from a cell, once the window is shrunk to that size. Those of the last
// row and column are never read.
mat2x4 slopesAt(int row, ivec4 window, ivec2 size, int place)
{
    ivec2 cell = ivec2(place % grid, place / grid);
    vec4 falling = shrunkAt(row, window, size, cell + 1) - shrunkAt(row, window, size, cell);
    vec4 rising = shrunkAt(row, window, size, cell + ivec2(0, 1)) - shrunkAt(row, window, size, cell + ivec2(1, 0));
    vec4 scale = 1.0 / (sqrt(falling * falling + rising * rising) + softness);
    return mat2x4(falling * scale, rising * scale);
}
