// The image's samples, from 0 to 65535, and the classes.

// Runs a macro for each channel. Unlike nested loops, every compiler unrolls it.
#define FOR_CHANNEL(c, DO) if (c < CHANNELS) { DO((c < CHANNELS ? c : 0)); }
#define EACH_CHANNEL(DO) FOR_CHANNEL(0, DO) FOR_CHANNEL(1, DO) FOR_CHANNEL(2, DO) FOR_CHANNEL(3, DO) FOR_CHANNEL(4, DO) FOR_CHANNEL(5, DO) FOR_CHANNEL(6, DO) FOR_CHANNEL(7, DO)

const int ROOM = CHANNELS > 0 ? CHANNELS : 1;

// For each class: its constant, its mean, and its whitening's lower triangle, row by row.
const int CLASS_VECTORS = (1 + CHANNELS + CHANNELS * (CHANNELS + 1) / 2 + 3) / 4;
uniform vec4 gaussians[CHANNELS > 0 ? CLASS_VECTORS * CLASSES : 1];

float classEntry(int k, int i)
{
    return gaussians[CLASS_VECTORS * k + (i >> 2)][i & 3];
}

// The colours of a quad.
struct Colours {
    vec4 of[ROOM];
};

// One texel of each channel: the samples of two quads.
struct Octet {
    uvec4 of[ROOM];
};

Octet fetchOctet(usampler2DArray plane, ivec2 texel)
{
    Octet octet;
    octet.of[0] = uvec4(0u);
#define FETCH(c) octet.of[c] = texelFetch(plane, ivec3(texel, c), 0)
    EACH_CHANNEL(FETCH)
    return octet;
}

vec4 unpackSamples(uvec4 texel, bool second)
{
    uvec2 pairs = second ? texel.zw : texel.xy;
    return vec4(ivec4((pairs.xxyy >> uvec4(0, 16, 0, 16)) & 0xffffu));
}

// An even quad is the first of its octet, an odd one the second.
Colours quadColours(Octet octet, int quad)
{
    Colours y;
    y.of[0] = vec4(0.0);
#define UNPACK(c) y.of[c] = unpackSamples(octet.of[c], (quad & 1) == 1)
    EACH_CHANNEL(UNPACK)
    return y;
}

// The samples of a whole block. A block of one quad has only half of `left`.
struct Block {
    Octet left, right;
    int first; // the place in `left` of its first quad
};

Block fetchBlock(usampler2DArray plane, ivec2 block)
{
    ivec2 texel = ivec2(block.x * QUADS >> 1, block.y);
    Octet left = fetchOctet(plane, texel);
    if (QUADS == 1)
        return Block(left, left, block.x & 1);
    return Block(left, fetchOctet(plane, texel + ivec2(1, 0)), 0);
}

Colours blockColours(Block block, int quad)
{
    if (quad >= 2)
        block.left = block.right;
    return quadColours(block.left, block.first + quad);
}

Colours offsetsFromMean(Colours y, int k)
{
#define SUBTRACT(c) y.of[c] -= classEntry(k, 1 + c)
    EACH_CHANNEL(SUBTRACT)
    return y;
}

// The class's constant, plus the squares of all channels.
vec4 sumSquares(Colours d, int k)
{
    vec4 rest = vec4(0.0);
#define ADD_SQUARE(c) if (c > 0) rest += d.of[c] * d.of[c]
    EACH_CHANNEL(ADD_SQUARE)
    return classEntry(k, 0) + d.of[0] * d.of[0] + rest;
}

vec4 whitened(Colours d, int k, int row)
{
    int first = 1 + CHANNELS + row * (row + 1) / 2;
    vec4 sum = classEntry(k, first) * d.of[0];
#define ADD_COLUMN(c) if (c > 0 && c <= row) sum += classEntry(k, first + c) * d.of[c]
    EACH_CHANNEL(ADD_COLUMN)
    return sum;
}

vec4 gaussianCost(Colours y, int k)
{
#if CHANNELS == 0
    return vec4(0.0);
#else
    Colours d = offsetsFromMean(y, k), white;
#define WHITEN(c) white.of[c] = whitened(d, k, c)
    EACH_CHANNEL(WHITEN)
    return sumSquares(white, k);
#endif
}
