#version 330 core
// Puts the four phases back together as a plain label map, in the numbering that callers see.

#include "segment/lattice.glsl"

uniform usampler2D labels0, labels1, labels2, labels3;
uniform int numbers[VOID + 1u];

out uint number;

void main()
{
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    ivec2 site = pixel >> 1;
    ivec2 block = ivec2(site.x >> 4, site.y);
    bvec2 odd = bvec2(pixel & 1);
    uvec4 evenRow = odd.x ? texelFetch(labels1, block, 0) : texelFetch(labels0, block, 0);
    uvec4 oddRow = odd.x ? texelFetch(labels3, block, 0) : texelFetch(labels2, block, 0);
    uint quad = (odd.y ? oddRow : evenRow)[(site.x >> 2) & 3];
    number = uint(numbers[unpackQuad(quad)[site.x & 3]]);
}
