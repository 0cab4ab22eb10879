#version 330 core
// Iterated conditional modes: each site of a block takes the class of least local energy.

#include "segment/lattice.glsl"
#include "segment/samples.glsl"
#include "segment/model.glsl"
#include "segment/choice.glsl"
#include "segment/phase.glsl"
#include "segment/potts.glsl"

uniform float beta;

out uvec4 newLabels;

void main()
{
    ivec2 here = ivec2(gl_FragCoord.xy);
    Block block = fetchBlock(here, phase);
    Ring ring = fetchRing(here);
    uvec4 quads = texelFetch(labels, here, 0);
    int q = 0;
    do {
        Colours y = blockColours(block, q);
        ivec2 quad = ivec2(4 * here.x + q, here.y);
        Choice best = NO_CHOICE;
        for (int k = 0; k < CLASSES; k++)
            consider(best, k,
                     dataTerm(y, k, quad, phase) +
                         beta * disagreements(ring, q, uint(k) * EACH_BYTE));
        quads[q] = relabel(quads[q], ivec4(best.label));
    } while (++q < 4);
    newLabels = quads;
}
