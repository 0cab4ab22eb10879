#version 330 core
// The moments of one class over one tile, about the class's mean so that float keeps their digits.
// A tile is 16 sites wide and `tileRows` high, in all four phases; each class has a band of rows.
// The layers have the count, each channel's sum, and with PRODUCTS their lower triangle, row by row.

#include "potts/lattice.glsl"
#include "potts/samples.glsl"

uniform usampler2D labels0, labels1, labels2, labels3;
uniform usampler2DArray samples0, samples1, samples2, samples3;
uniform int tileRows;

layout(location = 0) out vec4 sums[LAYERS];

const int TERMS = 1 + CHANNELS + PRODUCTS * CHANNELS * (CHANNELS + 1) / 2;
float terms[TERMS];

void addProducts(Colours d, int row)
{
#define ADD_PRODUCT(c) if (c <= row) terms[1 + CHANNELS + row * (row + 1) / 2 + c] += dot(d.of[row], d.of[c])
#if PRODUCTS
    EACH_CHANNEL(ADD_PRODUCT)
#endif
}

void addBlock(usampler2D plane, usampler2DArray samples, ivec2 at, int k)
{
    uvec4 quads = texelFetch(plane, at, 0);
    Block block = fetchBlock(samples, at);
    for (int q = 0; q < QUADS; q++) {
        vec4 member = vec4(equal(unpackQuad(quads[q]), ivec4(k)));
        Colours d = offsetsFromMean(blockColours(block, q), k);
        terms[0] += dot(member, member);
#define ADD_CHANNEL(c) d.of[c] *= member; terms[1 + c] += dot(d.of[c], member); addProducts(d, c)
        EACH_CHANNEL(ADD_CHANNEL)
    }
}

// In the same order whatever a block holds, so that the sums round alike.
void addRow(usampler2D plane, usampler2DArray samples, ivec2 at, int k)
{
    for (int i = 0; i < 4 / QUADS; i++)
        addBlock(plane, samples, ivec2(4 / QUADS * at.x + i, at.y), k);
}

void main()
{
    ivec2 here = ivec2(gl_FragCoord.xy);
    int rows = textureSize(labels0, 0).y;
    int tiles = (rows + tileRows - 1) / tileRows;
    int k = here.y / tiles;
    int top = here.y % tiles * tileRows;
    for (int i = 0; i < TERMS; i++)
        terms[i] = 0.0;
    for (int y = top; y < min(top + tileRows, rows); y++) {
        addRow(labels0, samples0, ivec2(here.x, y), k);
        addRow(labels1, samples1, ivec2(here.x, y), k);
        addRow(labels2, samples2, ivec2(here.x, y), k);
        addRow(labels3, samples3, ivec2(here.x, y), k);
    }
    vec4 found[LAYERS];
    for (int i = 0; i < 4 * LAYERS; i++)
        found[i >> 2][i & 3] = terms[min(4 * firstLayer + i, TERMS - 1)];
    sums = found;
}
