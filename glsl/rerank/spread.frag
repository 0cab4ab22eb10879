#version 330 core
// One step of diffusion: the transpose of W A, plus `source` on the diagonal. The transpose has the
// next step work on the other item of each pair.

#include "blocks/blocks.glsl"

uniform sampler2DArray affinities;
uniform usampler2D neighbours; // (c, y) has neighbour c of the four rows of the blocks at y
uniform sampler2D weights;     // and its weight in W
uniform int links;
uniform float source;

void main()
{
    ivec2 block = ivec2(gl_FragCoord.xy);
    mat4 sum = mat4(block.x == block.y ? source : 0.0);
    for (int c = 0; c < links; c++) {
        mat4 theirs = rowsAt(affinities, block.y, ivec4(texelFetch(neighbours, ivec2(c, block.x), 0)));
        vec4 weight = texelFetch(weights, ivec2(c, block.x), 0);
        for (int r = 0; r < 4; r++)
            sum[r] += weight[r] * theirs[r];
    }
    draw(transpose(sum));
}
