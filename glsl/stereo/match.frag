#version 330 core
// What a pixel pays for each of its candidates.

#include "stereo/model.glsl"

uniform usampler2D own, other; // features
uniform usampler2D windows;
uniform int first, count;
uniform int direction; // of the matches in the other view

layout(location = 0) out uvec4 costs[2]; // a window each

// GLSL 330 has no bitCount().
int countBits(uint bits)
{
    bits -= bits >> 1 & 0x55555555u;
    bits = (bits & 0x33333333u) + (bits >> 2 & 0x33333333u);
    return int(((bits + (bits >> 4)) & 0x0f0f0f0fu) * 0x01010101u >> 24);
}

int costOf(ivec2 pixel, uvec2 features, int label)
{
    int x = pixel.x + direction * (first + label);
    int inside = clamp(x, 0, textureSize(other, 0).x - 1);
    uvec2 match = texelFetch(other, ivec2(inside, pixel.y), 0).xy;
    ivec4 gaps = abs(unpackBytes(features.y) - unpackBytes(match.y));
    int cost = min(countBits(features.x ^ match.x), CENSUS_LIMIT) +
               min(gaps.x + gaps.y, GRADIENT_LIMIT) + (min(gaps.z + gaps.w, CHROMA_LIMIT) >> 2);
    return label >= count ? MOST_COST : x == inside ? cost : OUTSIDE_COST;
}

uvec4 windowCosts(ivec2 pixel, uvec2 features, int window)
{
    uvec4 words = uvec4(0u);
    for (int label = window; label < window + WINDOW; label += 4) {
        ivec4 four = ivec4(costOf(pixel, features, label), costOf(pixel, features, label + 1),
                           costOf(pixel, features, label + 2), costOf(pixel, features, label + 3));
        words = uvec4(words.yzw, packBytes(four));
    }
    return words;
}

void main()
{
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    uvec2 features = texelFetch(own, pixel, 0).xy;
    ivec2 starts = ivec2(texelFetch(windows, pixel / BLOCK, 0).xy);
    costs[0] = windowCosts(pixel, features, starts.x);
    costs[1] = windowCosts(pixel, features, starts.y);
}
