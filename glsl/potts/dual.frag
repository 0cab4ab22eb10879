#version 330 core
// The dual step: each edge's dual gains the difference of its two sites' extrapolated shares, and stays
// between -1 and 1. An edge to a void site keeps 0. The ring has the shares.

#include "potts/lattice.glsl"
#include "potts/convex.glsl"

uniform usampler2DArray duals;

layout(location = 0) out uvec4 newDuals[LAYERS];

void main()
{
    ivec2 quad = ivec2(gl_FragCoord.xy);
    uvec4 next[LAYERS];
    for (int i = 0; i < LAYERS; i++) {
        int pair = min((firstLayer + i) / EDGES, PAIRS - 1);
        int edge = (EDGES == 3 ? firstLayer + i : i) % EDGES; // a constant, where it can be
        uvec4 mine = texelFetch(own, ivec3(quad, 2 * pair + 1), 0);
        uvec4 theirs = fetchNeighbours(quad, 2 * pair + 1, 2 * edge);
        uvec4 old = texelFetch(duals, ivec3(quad, EDGES * pair + edge), 0);
        ivec4 moved[2];
        for (int odd = 0; odd < 2; odd++)
            moved[odd] = clamp(signedHalf(old, odd) + unsignedHalf(mine, odd) - unsignedHalf(theirs, odd),
                               -dualOne, dualOne);
        next[i] = packPair(moved[0], moved[1]) & (0u - uvec4(notEqual(min(mine, theirs), uvec4(0u))));
    }
    newDuals = next;
}
