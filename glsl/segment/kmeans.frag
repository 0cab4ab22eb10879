#version 330 core
// The assignment step of K-means: each site of a block takes the class with the nearest mean.

#include "potts/lattice.glsl"
#include "potts/costs.glsl"
#include "potts/choice.glsl"

out uvec4 newLabels;

ivec4 nearest(Colours y)
{
    Choice best = NO_CHOICE;
    // The constant is 0, or huge for a class that has gone empty.
    for (int k = 0; k < CLASSES; k++)
        consider(best, k, sumSquares(offsetsFromMean(y, k), k));
    return ivec4(best.label);
}

void main()
{
    ivec2 here = ivec2(gl_FragCoord.xy);
    Block block = fetchBlock(samples, here);
    uvec4 quads = texelFetch(labels, here, 0);
    int q = 0;
    do {
        quads[q] = relabel(quads[q], nearest(blockColours(block, q)));
    } while (++q < QUADS);
    newLabels = quads;
}
