// A pixel's beliefs: its costs, and the messages from both ends of its line.

#include "stereo/messages.glsl"

uniform usampler2DArray forward, backward; // from paths.frag

Candidates messageTo(ivec2 pixel, usampler2DArray entering, int direction, bool split)
{
    int block = along(pixel) / BLOCK;
    int turn = direction > 0 ? block % SEGMENT : SEGMENT - 1 - block % SEGMENT;
    Candidates message = fetchCandidates(entering, movedTo(pixel, block / SEGMENT), 2 * turn);
    int place = direction > 0 ? BLOCK * block : min(BLOCK * (block + 1), along(textureSize(features, 0))) - 1;
    // Not `!=`: a helper fragment beyond the border would never get there.
    for (; direction * (along(pixel) - place) > 0; place += direction)
        advance(message, movedTo(pixel, place), direction, split);
    return message;
}

Candidates beliefsAt(ivec2 pixel)
{
    bool split = isSplit(windowsAt(pixel));
    Candidates one = messageTo(pixel, forward, 1, split);
    Candidates other = messageTo(pixel, backward, -1, split);
    Candidates beliefs = fetchCandidates(costs, pixel, 0);
    for (int i = 0; i < CANDIDATE_QUADS; i++)
        beliefs.quads[i] = min(beliefs.quads[i] + one.quads[i] + other.quads[i], 255);
    return beliefs;
}
