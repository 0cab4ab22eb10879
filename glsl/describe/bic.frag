#version 330 core
// The 128 counts of BIC in a tile of 16x15, a byte each: 64 colours of interior pixels, then of border ones.
//
// A pixel is one bit of a uvec4. The counts are kept as eight such vectors, one for each binary digit, so that
// a few logical operations add to all of them.

uniform usampler2D colours; // of quantise.frag

layout(location = 0) out uvec4 counts[8];

const int TILE_ROWS = 15;
const uint EACH_BYTE = 0x01010101u;

uvec4 coloursAt(int x, int y)
{
    ivec2 inside = clamp(ivec2(x, y), ivec2(0), textureSize(colours, 0) - 1);
    return texelFetch(colours, inside, 0) | (inside == ivec2(x, y) ? 0u : 128u * EACH_BYTE);
}

// The colour, plus 64 if a neighbour has another.
uvec4 binsOf(uvec4 own, uvec4 above, uvec4 below, uint left, uint right)
{
    uvec4 bits = (own ^ above) | (own ^ below) | (own ^ (own << 8 | uvec4(left, own.xyz) >> 24)) |
                 (own ^ (own >> 8 | uvec4(own.yzw, right) << 24));
    return own | (((bits & 127u * EACH_BYTE) + 127u * EACH_BYTE | bits) >> 1 & 64u * EACH_BYTE);
}

// Of the bin in the low byte. It lies in the byte that its count will have, at the number of that count's layer.
uvec4 bitOf(uint bin)
{
    uint bit = (~bin >> 7 & 1u) << (8u * (bin & 3u) + (bin >> 4 & 7u));
    return uvec4(equal(uvec4(bin >> 2 & 3u), uvec4(0u, 1u, 2u, 3u))) * bit;
}

// Returns the carries.
uvec4 add(inout uvec4 digit, uvec4 a, uvec4 b)
{
    uvec4 carries = (a & b) | (digit & (a ^ b));
    digit ^= a ^ b;
    return carries;
}

uvec4 addQuad(inout uvec4 ones, inout uvec4 twos, uint bins)
{
    uvec4 first = add(ones, bitOf(bins), bitOf(bins >> 8));
    return add(twos, first, add(ones, bitOf(bins >> 16), bitOf(bins >> 24)));
}

void addRow(inout uvec4 digits[8], uvec4 bins)
{
    uvec4 first = add(digits[2], addQuad(digits[0], digits[1], bins.x), addQuad(digits[0], digits[1], bins.y));
    uvec4 second = add(digits[2], addQuad(digits[0], digits[1], bins.z), addQuad(digits[0], digits[1], bins.w));
    uvec4 carries = add(digits[3], first, second);
    for (int place = 4; place < 8; place++)
        carries = add(digits[place], carries, uvec4(0u));
}

void main()
{
    int x = int(gl_FragCoord.x);
    int top = TILE_ROWS * int(gl_FragCoord.y);
    uvec4 digits[8];
    for (int place = 0; place < 8; place++)
        digits[place] = uvec4(0u);
    uvec4 above = coloursAt(x, top - 1);
    uvec4 own = coloursAt(x, top);
    for (int y = top; y < top + TILE_ROWS; y++) {
        uvec4 below = coloursAt(x, y + 1);
        addRow(digits, binsOf(own, above, below, coloursAt(x - 1, y).w, coloursAt(x + 1, y).x));
        above = own;
        own = below;
    }
    uvec4 sums[8];
    for (int layer = 0; layer < 8; layer++) {
        sums[layer] = uvec4(0u);
        for (int place = 0; place < 8; place++)
            sums[layer] |= (digits[place] >> layer & EACH_BYTE) << place;
    }
    counts = sums;
}
