// The mean field's energies: a label's cost, less beta times the neighbours' weighted beliefs in it.
// Void sites have no beliefs.

#include "potts/costs.glsl"
#include "potts/ring.glsl"
#include "potts/boltzmann.glsl"

uniform float beta;
uniform float axisWeight; // on a coarse level without weights; a diagonal's is 1

// For each direction, the neighbours' beliefs in four labels.
struct Beliefs {
    uvec4 quads[8];
};

void fetchBothSides(usampler2DArray plane, ivec2 quad, int group, out uvec4 left, out uvec4 right)
{
    uvec4 near = fetchOrZero(plane, quad, group);
    uvec4 far = stepSideways(near, fetchOrZero(plane, quad + ivec2(toward(), 0), group));
    bool isNearLeft = WEIGHTED == 0 || toward() > 0; // equal weights need no order
    left = isNearLeft ? near : far;
    right = isNearLeft ? far : near;
}

Beliefs fetchAround(ivec2 quad, int group)
{
    Beliefs around;
    fetchBothSides(beside, quad, group, around.quads[1], around.quads[0]);
    around.quads[2] = fetchOrZero(above, rowBelow(quad), group);
    around.quads[3] = fetchOrZero(above, rowAbove(quad), group);
#if NEIGHBOUR_COUNT == 6
    around.quads[4] = fetchOrZero(above, acrossSlices(quad, 1, 1), group);
    around.quads[5] = fetchOrZero(above, acrossSlices(quad, -1, 1), group);
#else
    fetchBothSides(diagonal, rowBelow(quad), group, around.quads[6], around.quads[4]);
    fetchBothSides(diagonal, rowAbove(quad), group, around.quads[5], around.quads[7]);
#endif
    return around;
}

// The sums outgrow a byte, so sites 0 and 2 are added apart from 1 and 3.
vec4 sumBeliefs(Beliefs around, int first, int end, int member)
{
    uvec2 sums = uvec2(0u);
    for (int n = first; n < end; n++)
        sums += uvec2(around.quads[n][member]) >> uvec2(0, 8) & 0x00ff00ffu;
    return vec4(ivec4((sums.xyxy >> uvec4(0, 0, 16, 16)) & 0xffffu));
}

vec4 support(Beliefs around, Weights edges, int member)
{
#if WEIGHTED
    vec4 sum = vec4(0.0);
    for (int n = 0; n < NEIGHBOUR_COUNT; n++)
        sum += edges.to[n] * vec4(unpackQuad(around.quads[n][member]));
    return sum;
#elif NEIGHBOUR_COUNT == 6
    return mat3x4(sumBeliefs(around, 0, 2, member), sumBeliefs(around, 2, 4, member),
                  sumBeliefs(around, 4, 6, member)) * volumeWeights;
#elif COARSE
    return axisWeight * sumBeliefs(around, 0, 4, member) + sumBeliefs(around, 4, NEIGHBOUR_COUNT, member);
#else
    return sumBeliefs(around, 0, NEIGHBOUR_COUNT, member);
#endif
}

// Of the four labels of a group.
mat4 groupEnergies(Colours y, Weights edges, ivec2 quad, int group)
{
    Beliefs around = fetchAround(quad, group);
    mat4 energies;
    for (int member = 0; member < 4; member++)
        energies[member] =
            labelCost(y, quad, 4 * group + member) - beta / 255.0 * support(around, edges, member);
    return energies;
}
