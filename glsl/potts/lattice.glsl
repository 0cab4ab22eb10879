// The lattice in textures; src/solvers/potts/lattice.h describes the same layout.
//
// Sites are split into four phases by (x mod 2, y mod 2), and each phase has textures of its own.
// A fetch costs about the same whatever it returns, so a texel holds many sites:
//
//   labels   a block of QUADS quads in a row, each a uint with a byte for each of four sites
//   samples  8 sites, 16 bits each; a layer for each channel
//   floats   a quad; a layer for each label's cost, or each neighbour's weight
//   pairs    a quad, with two labels' values of 16 bits in each site's uint, the even one low
//   beliefs  a quad of bytes for each of four labels
//
// Passes on labels have a fragment for each block. QUADS is 4 for a software renderer, which pays for
// every fragment, and 1 for a GPU, which needs many. The labels come out the same.
//
// Arithmetic works on a quad at a time, as a vec4. The hot loops over a block's quads are do-while,
// because llvmpipe runs the body of a for loop once more, masked off, after its test has failed.

const uint VOID = 255u; // the label beyond the border and under the mask
const uint EACH_BYTE = 0x01010101u;
// Of six neighbours, the last two are in the next slice and the last, and not at these steps.
const ivec2 STEPS[8] = ivec2[](ivec2(1, 0), ivec2(-1, 0), ivec2(0, 1), ivec2(0, -1), ivec2(1, 1),
                               ivec2(-1, -1), ivec2(-1, 1), ivec2(1, -1));

uniform usampler2D labels;
uniform int phase; // x mod 2 + 2 * (y mod 2)

// A pass draws LAYERS layers of its target. A constant start lets the compiler unroll its loops.
#if CHUNKED
uniform int firstLayer;
#else
const int firstLayer = 0;
#endif

ivec2 parity()
{
    return ivec2(phase & 1, phase >> 1);
}

// The pixel of one of a quad's sites.
ivec2 pixelOf(ivec2 quad, int site)
{
    return 2 * ivec2(4 * quad.x + site, quad.y) + parity();
}

bool inside(ivec2 texel, ivec2 size)
{
    return all(lessThan(uvec2(texel), uvec2(size)));
}

// The quad at that place in a phase.
uint fetchQuad(usampler2D plane, ivec2 quad)
{
    return texelFetch(plane, ivec2(quad.x / QUADS, quad.y), 0)[quad.x & (QUADS - 1)];
}

ivec4 unpackQuad(uint quad)
{
    return ivec4((uvec4(quad) >> uvec4(0, 8, 16, 24)) & 0xffu);
}

uint packQuad(ivec4 bytes)
{
    uvec4 placed = uvec4(bytes) << uvec4(0, 8, 16, 24);
    return placed.x | placed.y | placed.z | placed.w;
}

// 1 in each byte where the two quads differ. Only seven bits are added, so no carry crosses a byte.
uint differing(uint a, uint b)
{
    uint bits = a ^ b;
    return ((((bits & 0x7fu * EACH_BYTE) + 0x7fu * EACH_BYTE) | bits) >> 7) & EACH_BYTE;
}

// 255 in each byte whose site is not void.
uint presentBytes(uint quad)
{
    return differing(quad, VOID * EACH_BYTE) * 0xffu;
}

bvec4 isPresent(uint quad)
{
    return notEqual(unpackQuad(quad), ivec4(VOID));
}

// The chosen labels, except that void sites stay void.
uint relabel(uint quad, ivec4 chosen)
{
    return packQuad(chosen) | ~presentBytes(quad);
}
