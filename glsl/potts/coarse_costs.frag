#version 330 core
// A coarse site's costs: the sums of the four sites' under it, each at most `limit` above its least.

#include "potts/lattice.glsl"
#include "potts/costs.glsl"
#include "potts/coarse.glsl"

uniform usampler2DArray samples0, samples1, samples2, samples3;
uniform COST_SAMPLER costs0, costs1, costs2, costs3;
uniform float limit;

layout(location = 0) out uvec4 pairs[LAYERS];

vec4 sums[2 * LAYERS];

vec4 everySecondSample(uvec4 octet)
{
    return vec4(ivec4(octet >> 16 * parity().x & 0xffffu));
}

vec4 costUnder(Colours y, COST_SAMPLER table, ivec2 fine, int k)
{
    k = min(k, CLASSES - 1);
    return gaussianCost(y, k) +
           everySecond(tableCost(table, fine, k), tableCost(table, fine + ivec2(1, 0), k));
}

void addPhase(usampler2D plane, usampler2DArray octets, COST_SAMPLER table, ivec2 quad)
{
    ivec2 fine = min(fineQuad(quad), fineSize() - ivec2(2, 1));
    Octet octet = fetchOctet(octets, ivec2(fine.x >> 1, fine.y));
    Colours y;
    for (int c = 0; c < ROOM; c++)
        y.of[c] = everySecondSample(octet.of[c]);
    vec4 least = vec4(CHANNELS > 0 ? 3e38 : 0.0);
    for (int k = 0; CHANNELS > 0 && k < CLASSES; k++)
        least = min(least, costUnder(y, table, fine, k));
    vec4 most = limit * vec4(isPresent(labelsUnder(plane, quad)));
    for (int i = 0; i < 2 * LAYERS; i++)
        sums[i] += clamp(costUnder(y, table, fine, 2 * firstLayer + i) - least, vec4(0.0), most);
}

uvec4 upperHalf(vec4 values)
{
    return (floatBitsToUint(values) + 0x8000u) >> 16;
}

void main()
{
    ivec2 quad = ivec2(gl_FragCoord.xy);
    for (int i = 0; i < 2 * LAYERS; i++)
        sums[i] = vec4(0.0);
    addPhase(labels0, samples0, costs0, quad);
    addPhase(labels1, samples1, costs1, quad);
    addPhase(labels2, samples2, costs2, quad);
    addPhase(labels3, samples3, costs3, quad);
    for (int i = 0; i < LAYERS; i++)
        pairs[i] = upperHalf(sums[2 * i]) | upperHalf(sums[2 * i + 1]) << 16;
}
