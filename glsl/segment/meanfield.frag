#version 330 core
// One mean-field update of a quad: Q(k) ~ exp(-(data(k) - beta * sum of the neighbours' Q(k)) / T).
// The beliefs move `relaxation` times as far as that asks, and stay between 0 and 1.

#include "segment/lattice.glsl"
#include "segment/samples.glsl"
#include "segment/model.glsl"
#include "segment/beliefs.glsl"
#include "segment/boltzmann.glsl"
#include "segment/phase.glsl"

uniform usampler2D labels;        // of this phase, only to find the void sites
uniform usampler2DArray own;      // beliefs of this phase
uniform usampler2DArray beside;   // of the phase in the same rows
uniform usampler2DArray above;    // of the phase in the same columns
uniform usampler2DArray diagonal; // of the remaining phase
uniform float beta, relaxation;

layout(location = 0) out uvec4 beliefs[GROUPS];

// Sums of beliefs for four classes. They outgrow a byte, so sites 0 and 2 are apart from 1 and 3.
struct Support {
    uvec4 even, odd;
};

void add(inout Support support, uvec4 quads)
{
    support.even += quads & 0x00ff00ffu;
    support.odd += (quads >> 8) & 0x00ff00ffu;
}

uvec4 fetchBeliefs(usampler2DArray plane, ivec2 quad, int group)
{
    ivec2 size = textureSize(plane, 0).xy;
    uvec4 fetched = texelFetch(plane, ivec3(clamp(quad, ivec2(0), size - 1), group), 0);
    return inside(quad, size) ? fetched : uvec4(0u);
}

void addBothSides(inout Support support, usampler2DArray plane, ivec2 quad, int group)
{
    uvec4 near = fetchBeliefs(plane, quad, group);
    add(support, near);
    add(support, stepSideways(near, fetchBeliefs(plane, quad + ivec2(toward().x, 0), group)));
}

Support neighbourSupport(ivec2 quad, int group)
{
    ivec2 otherRow = quad + ivec2(0, toward().y);
    Support support = Support(uvec4(0u), uvec4(0u));
    addBothSides(support, beside, quad, group);
    addBothSides(support, diagonal, quad, group);
    addBothSides(support, diagonal, otherRow, group);
    add(support, fetchBeliefs(above, quad, group));
    add(support, fetchBeliefs(above, otherRow, group));
    return support;
}

vec4 supportOf(Support support, int member)
{
    uvec2 sums = uvec2(support.even[member], support.odd[member]);
    return vec4(ivec4((sums.xyxy >> uvec4(0, 0, 16, 16)) & 0xffffu));
}

uint relax(uint quad, vec4 goal)
{
    vec4 old = vec4(unpackQuad(quad));
    return packQuad(clamp(ivec4(old + relaxation * (goal - old) + 0.5), 0, 255));
}

void main()
{
    ivec2 here = ivec2(gl_FragCoord.xy);
    Colours y = quadColours(fetchOctet(ivec2(here.x >> 1, here.y), phase), here.x);
    vec4 values[CLASSES];
    for (int g = 0; g < GROUPS; g++) {
        Support support = neighbourSupport(here, g);
        for (int member = 0; member < 4; member++) {
            int k = min(4 * g + member, CLASSES - 1);
            if (k == 4 * g + member)
                values[k] = dataTerm(y, k, here, phase) - beta / 255.0 * supportOf(support, member);
        }
    }

    vec4 scale = 255.0 / toWeights(values);
    uvec4 next[GROUPS]; // some drivers cannot index an output in a loop that they do not unroll
    uint present = ~voidBytes(fetchQuad(labels, here));
    for (int g = 0; g < GROUPS; g++) {
        uvec4 quads = texelFetch(own, ivec3(here, g), 0);
        for (int member = 0; member < 4; member++)
            quads[member] = relax(quads[member], values[min(4 * g + member, CLASSES - 1)] * scale);
        next[g] = quads & present;
    }
    beliefs = next;
}
