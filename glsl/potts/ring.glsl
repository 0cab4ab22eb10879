// The textures of a site's neighbours, none of which is of its own phase.

#ifndef RING_SAMPLER
#define RING_SAMPLER usampler2DArray
#endif

uniform RING_SAMPLER own;
uniform RING_SAMPLER beside;   // of the phase in the same rows
uniform RING_SAMPLER above;    // of the phase in the same columns
uniform RING_SAMPLER diagonal; // of the remaining phase

// Of the neighbours to the left and to the right, one is at a site's own place in their phase, and
// the other one step this way.
int toward()
{
    return 2 * parity().x - 1;
}

// The places of the neighbours below and above.
ivec2 rowBelow(ivec2 texel)
{
    return texel + ivec2(0, parity().y);
}

ivec2 rowAbove(ivec2 texel)
{
    return texel + ivec2(0, parity().y - 1);
}

uniform ivec2 slicing; // the rows of pixels from a slice to the next, and the quads of a strip's row
uniform vec3 volumeWeights;

// The place of the neighbours in the next slice (side 1) or the last (-1), whose phase is `above`. A
// texel is `quads` wide.
ivec2 acrossSlices(ivec2 texel, int side, int quads)
{
    int rows = textureSize(above, 0).y;
    int y = texel.y + (parity().y + side * slicing.x >> 1);
    int strips = y < 0 ? -1 : y >= rows ? 1 : 0;
    return ivec2(texel.x + strips * (slicing.y / quads), y - strips * rows);
}

// Moves quads of bytes along by one site, taking the missing site from the quads next to them.
uvec4 stepSideways(uvec4 quads, uvec4 next)
{
    return toward() > 0 ? (quads >> 8) | (next << 24) : (quads << 8) | (next >> 24);
}

// Zeros beyond the border.
uvec4 fetchOrZero(usampler2DArray plane, ivec2 quad, int layer)
{
    ivec2 size = textureSize(plane, 0).xy;
    uvec4 fetched = texelFetch(plane, ivec3(clamp(quad, ivec2(0), size - 1), layer), 0);
    return inside(quad, size) ? fetched : uvec4(0u);
}

#if WEIGHTED
uniform sampler2DArray weights;
#endif

struct Weights {
    vec4 to[NEIGHBOUR_COUNT];
};

Weights fetchWeights(ivec2 quad)
{
    Weights found;
    for (int n = 0; n < NEIGHBOUR_COUNT; n++)
#if WEIGHTED
        found.to[n] = texelFetch(weights, ivec3(quad, n), 0);
#elif NEIGHBOUR_COUNT == 6
        found.to[n] = vec4(volumeWeights[n / 2]);
#else
        found.to[n] = vec4(1.0);
#endif
    return found;
}
