#version 330 core
// At (x, y): how the query differs from items 4x to 4x + 3 in window y, from 0 to 2.

uniform sampler2D templates;
uniform sampler2DArray slopes;
uniform usampler2D windows; // the left, the top, the width and the height, in cells
uniform int itemWindows;    // so many are the item's, and the rest the query's
uniform int grid, smallGrid;
uniform float tiny;

out vec4 mismatch;

void main()
{
    ivec2 at = ivec2(gl_FragCoord.xy);
    ivec4 window = ivec4(texelFetch(windows, ivec2(at.y, 0), 0));
    if (at.y >= itemWindows) // the small grid lies below the item's own
        window = ivec4(0, grid, smallGrid, smallGrid);
    vec4 products = vec4(0.0);
    vec4 squares = vec4(tiny);
    for (int y = 0; y < window.w - 1; y++) {
        for (int x = 0; x < window.z - 1; x++) {
            int cell = (window.y + y) * grid + window.x + x;
            vec2 wanted = texelFetch(templates, ivec2(y * grid + x, at.y), 0).xy;
            vec4 falling = texelFetch(slopes, ivec3(cell, at.x, 0), 0);
            vec4 rising = texelFetch(slopes, ivec3(cell, at.x, 1), 0);
            products += wanted.x * falling + wanted.y * rising;
            squares += dot(wanted, wanted) + falling * falling + rising * rising;
        }
    }
    mismatch = 1.0 - 2.0 * products / squares;
}
