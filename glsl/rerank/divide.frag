#version 330 core
// The new distances: each root over its pair's affinity, made symmetric with a unit diagonal.

#include "blocks/blocks.glsl"

uniform sampler2DArray affinities;
uniform sampler2DArray roots;
uniform float leastAffinity;

// The diagonal is positive, except in the padding beyond the last item.
vec4 inverseRootsOfDiagonal(int at)
{
    mat4 own = blockAt(affinities, ivec2(at));
    return inversesqrt(max(vec4(own[0][0], own[1][1], own[2][2], own[3][3]), 1e-20));
}

void main()
{
    ivec2 block = ivec2(gl_FragCoord.xy);
    mat4 both = blockAt(affinities, block) + transpose(blockAt(affinities, block.yx));
    mat4 units = outerProduct(inverseRootsOfDiagonal(block.x), inverseRootsOfDiagonal(block.y));
    draw(blockAt(roots, block) / (0.5 * matrixCompMult(both, units) + leastAffinity));
}
