#version 330 core
// The square root of each pair's distance in units of the two items' scales. It is the geometric mean
// of the two directions; or the shorter, if the other stands for infinity.

#include "blocks/blocks.glsl"

uniform sampler2DArray distances;
uniform sampler2D factors; // (0, y) has scale^(-1/4) for the four rows of the blocks at y
uniform float farRoot;

mat4 fourthRoots(ivec2 block)
{
    mat4 values = blockAt(distances, block);
    vec4 factor = texelFetch(factors, ivec2(0, block.y), 0);
    for (int r = 0; r < 4; r++)
        values[r] = sqrt(sqrt(values[r])) * factor[r];
    return values;
}

void main()
{
    ivec2 block = ivec2(gl_FragCoord.xy);
    mat4 roots = fourthRoots(block);
    mat4 back = transpose(fourthRoots(block.yx));
    for (int r = 0; r < 4; r++) {
        vec4 low = min(roots[r], back[r]);
        vec4 high = max(roots[r], back[r]);
        roots[r] = low * mix(low, high, lessThan(high * high, vec4(farRoot)));
        roots[r][r] = block.x == block.y ? 0.0 : roots[r][r];
    }
    draw(roots);
}
