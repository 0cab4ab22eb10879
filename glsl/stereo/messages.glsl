// Min-sum messages along a row or a column.

#include "stereo/model.glsl"

uniform usampler2DArray costs; // a layer for each window, and a byte for each candidate
uniform usampler2D features, windows;
uniform ivec2 axis; // one step along the line
uniform int stepPenalty;

const int CANDIDATE_QUADS = CANDIDATES / 4;
const int NEVER = 1000;

struct Candidates {
    ivec4 quads[CANDIDATE_QUADS];
};

Candidates unpackCandidates(uvec4 far, uvec4 near)
{
    Candidates values;
    for (int i = 0; i < 4; i++) {
        values.quads[i] = unpackBytes(far[i]);
        values.quads[4 + i] = unpackBytes(near[i]);
    }
    return values;
}

uvec4 packWindow(Candidates values, int window)
{
    uvec4 words;
    for (int i = 0; i < 4; i++)
        words[i] = packBytes(values.quads[4 * window + i]);
    return words;
}

// From that layer and the next.
Candidates fetchCandidates(usampler2DArray layers, ivec2 texel, int layer)
{
    return unpackCandidates(texelFetch(layers, ivec3(texel, layer), 0),
                            texelFetch(layers, ivec3(texel, layer + 1), 0));
}

ivec2 windowsAt(ivec2 pixel)
{
    return ivec2(texelFetch(windows, pixel / BLOCK, 0).xy);
}

bool isSplit(ivec2 starts)
{
    return starts.y != starts.x + WINDOW;
}

int along(ivec2 pixel)
{
    return axis.x != 0 ? pixel.x : pixel.y;
}

// The pixel at that place on the same line.
ivec2 movedTo(ivec2 pixel, int place)
{
    return pixel + axis * (place - along(pixel));
}

// Between a pixel and the next one in that direction, which must exist.
int jumpFrom(ivec2 pixel, int direction)
{
    return along(ivec2(texelFetch(features, pixel + axis * min(direction, 0), 0).zw));
}

int leastOf(Candidates values)
{
    ivec4 least = values.quads[0];
    for (int i = 1; i < CANDIDATE_QUADS; i++)
        least = min(least, values.quads[i]);
    return min(min(least.x, least.y), min(least.z, least.w));
}

// Passes a message through a pixel, toward the next one in that direction.
void advance(inout Candidates message, ivec2 pixel, int direction, bool split)
{
    Candidates totals = fetchCandidates(costs, pixel, 0);
    for (int i = 0; i < CANDIDATE_QUADS; i++)
        totals.quads[i] += message.quads[i];
    int least = leastOf(totals);
    int jumped = least + jumpFrom(pixel, direction);
    for (int i = 0; i < CANDIDATE_QUADS; i++) {
        ivec4 own = totals.quads[i];
        int below = i == 0 || (i == 4 && split) ? NEVER : totals.quads[max(i - 1, 0)].w;
        int above = i == 7 || (i == 3 && split) ? NEVER : totals.quads[min(i + 1, 7)].x;
        ivec4 stepped = min(ivec4(below, own.xyz), ivec4(own.yzw, above)) + stepPenalty;
        message.quads[i] = min(min(own, stepped), jumped) - least;
    }
}
