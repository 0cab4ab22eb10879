// The list of the band's pixels, as src/solvers/matting/band.h has it, folded into rows.

const int FOLD_BITS = 9;
const int KNOWN_OUT = 0, UNKNOWN_IN = 128, KNOWN_IN = 255;

uniform usampler2D entries;
uniform int count;

struct Entry {
    ivec2 pixel;
    ivec3 rows; // the places of the pixel above, of its own, and of the one below
    int value;
    bool hasWindow;
    int windows;
};

ivec2 fold(int place)
{
    return ivec2(place & ((1 << FOLD_BITS) - 1), place >> FOLD_BITS);
}

// The padding at either end, and all beyond it, is a known pixel with no window.
Entry ownEntry()
{
    ivec2 texel = ivec2(gl_FragCoord.xy);
    int place = texel.x + (texel.y << FOLD_BITS);
    if (place == 0 || place >= count - 1)
        return Entry(ivec2(0), ivec3(1), KNOWN_OUT, false, 0);
    ivec4 stored = ivec4(texelFetch(entries, texel, 0));
    return Entry(ivec2(stored.x & 0xffff, (stored.x >> 16) & 0xffff), ivec3(stored.y, place, stored.z),
                 stored.w & 0xffff, (stored.w & 0x10000) != 0, stored.w >> 24);
}

// The texel of one of the nine pixels round an entry.
ivec2 neighbour(Entry entry, int n)
{
    return fold(entry.rows[n / 3] + n % 3 - 1);
}

bool isUnknown(int value)
{
    return value != KNOWN_OUT && value != KNOWN_IN;
}
