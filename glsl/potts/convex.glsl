// The variables of the convex relaxation; src/solvers/potts/steps.h has the same constants. For each
// pair of labels, `shares` has two layers (the shares, and those extrapolated), and `duals` a layer for
// each edge that leads from a site.

#include "potts/ring.glsl"

const int PAIRS = (CLASSES + 1) / 2;
const int EDGES = NEIGHBOUR_COUNT / 2;
const float SHARE_ONE = 65535.0;
const int EXTRAPOLATED_ONE = 8192, EXTRAPOLATED_ZERO = EXTRAPOLATED_ONE + 1;

uniform int dualOne;

// One label's values of a pair, as unsigned or as signed.
ivec4 unsignedHalf(uvec4 pairs, int odd)
{
    return ivec4(odd == 1 ? pairs >> 16 : pairs & 0xffffu);
}

ivec4 signedHalf(uvec4 pairs, int odd)
{
    return ivec4(odd == 1 ? pairs : pairs << 16) >> 16;
}

uvec4 packPair(ivec4 even, ivec4 odd)
{
    return (uvec4(even) & 0xffffu) | uvec4(odd) << 16;
}

// The values of the neighbours to the left (side -1) or to the right (1), whose phase is `plane`.
uvec4 fetchSide(usampler2DArray plane, ivec2 quad, int layer, int side)
{
    uvec4 near = fetchOrZero(plane, quad, layer);
    uvec4 next = fetchOrZero(plane, quad + ivec2(toward(), 0), layer);
    uvec4 far = side > 0 ? uvec4(near.yzw, next.x) : uvec4(next.w, near.xyz);
    return side == toward() ? far : near;
}

// The values of the neighbours in direction n.
uvec4 fetchNeighbours(ivec2 quad, int layer, int n)
{
    if (NEIGHBOUR_COUNT == 6 && n >= 4)
        return fetchOrZero(above, acrossSlices(quad, STEPS[n].y, 1), layer);
    ivec2 at = STEPS[n].y > 0 ? rowBelow(quad) : STEPS[n].y < 0 ? rowAbove(quad) : quad;
    if (STEPS[n].x == 0)
        return fetchOrZero(above, at, layer);
    if (STEPS[n].y == 0)
        return fetchSide(beside, at, layer, STEPS[n].x);
    return fetchSide(diagonal, at, layer, STEPS[n].x);
}
