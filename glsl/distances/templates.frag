#version 330 core
// Row y has the query's slopes for window y.

#include "distances/slopes.glsl"

uniform usampler2D windows; // the left, the top, the width and the height, in cells
uniform int itemWindows;    // so many are the item's, and the rest the query's
uniform int smallGrid;

out vec2 slopes;

void main()
{
    ivec2 at = ivec2(gl_FragCoord.xy);
    ivec4 window = ivec4(texelFetch(windows, ivec2(at.y, 0), 0));
    bool isItems = at.y < itemWindows;
    mat2x4 found = slopesAt(0, isItems ? ivec4(0, 0, grid, grid) : window, isItems ? window.zw : ivec2(smallGrid), at.x);
    slopes = vec2(found[0].x, found[1].x);
}
