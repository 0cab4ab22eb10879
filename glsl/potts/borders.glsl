// The Potts prior: the labels around a block, and the weight of the edges to those that differ.

#define RING_SAMPLER usampler2D
#include "potts/ring.glsl"

uniform float beta;

// For each direction, the neighbours of the block's sites.
struct Ring {
    uvec4 blocks[8];
};

uvec4 fetchLabels(usampler2D plane, ivec2 block)
{
    ivec2 size = textureSize(plane, 0);
    uvec4 fetched = texelFetch(plane, clamp(block, ivec2(0), size - 1), 0);
    return inside(block, size) ? fetched : uvec4(VOID * EACH_BYTE);
}

void fetchBothSides(usampler2D plane, ivec2 block, out uvec4 left, out uvec4 right)
{
    uvec4 near = fetchLabels(plane, block);
    uvec4 next = fetchLabels(plane, block + ivec2(toward(), 0));
    if (QUADS == 4)
        next = toward() > 0 ? uvec4(near.yzw, next.x) : uvec4(next.w, near.xyz);
    uvec4 far = stepSideways(near, next);
    left = toward() > 0 ? near : far;
    right = toward() > 0 ? far : near;
}

Ring fetchRing(ivec2 block)
{
    Ring ring;
    fetchBothSides(beside, block, ring.blocks[1], ring.blocks[0]);
    ring.blocks[2] = fetchLabels(above, rowBelow(block));
    ring.blocks[3] = fetchLabels(above, rowAbove(block));
#if NEIGHBOUR_COUNT == 6
    ring.blocks[4] = fetchLabels(above, acrossSlices(block, 1, QUADS));
    ring.blocks[5] = fetchLabels(above, acrossSlices(block, -1, QUADS));
#else
    fetchBothSides(diagonal, rowBelow(block), ring.blocks[6], ring.blocks[4]);
    fetchBothSides(diagonal, rowAbove(block), ring.blocks[5], ring.blocks[7]);
#endif
    return ring;
}

// For each site of the block's quad q, the weight of its edges to neighbours without label k. Void
// ones add the same to every label.
vec4 borders(Ring ring, int q, Weights edges, int k)
{
#if NEIGHBOUR_COUNT == 6 && !WEIGHTED
    uint label = uint(k) * EACH_BYTE;
    vec4 total = vec4(0.0);
    for (int n = 0; n < 6; n += 2)
        total += edges.to[n] * vec4(unpackQuad(differing(ring.blocks[n][q], label) +
                                               differing(ring.blocks[n + 1][q], label)));
    return total;
#else
    uint counts = 0u;
    vec4 sums = vec4(0.0);
    for (int n = 0; n < NEIGHBOUR_COUNT; n++) {
        uint differs = differing(ring.blocks[n][q], uint(k) * EACH_BYTE);
        counts += differs;
        sums += edges.to[n] * vec4(unpackQuad(differs));
    }
    return WEIGHTED == 1 ? sums : vec4(unpackQuad(counts));
#endif
}
