#version 330 core
// Follows one path through its lead-in and its segment of a line, and keeps the message that enters
// each block of the segment.

#include "stereo/messages.glsl"
#include "stereo/labels.glsl"

uniform int direction;
uniform int hasCoarse, jumpPenalty;

layout(location = 0) out uvec4 entering[2 * SEGMENT]; // two windows a block, in the path's order

// The message that stands for the line before the path's first pixel.
Candidates startFromCoarse(ivec2 pixel, ivec2 starts)
{
    int label = coarseLabel(pixel / 2);
    Candidates message;
    for (int i = 0; i < CANDIDATE_QUADS; i++) {
        ivec4 labels = starts[i / 4] + 4 * (i % 4) + ivec4(0, 1, 2, 3);
        message.quads[i] = min(max(abs(labels - label) - 1, 0) * stepPenalty, jumpPenalty);
    }
    return message;
}

// A window of another block, from a packed message. A new label costs a jump.
uvec4 carryOver(uvec4 far, uvec4 near, ivec2 from, int to, int jump)
{
    ivec4 labels = to + ivec4(0, 4, 8, 12);
    uvec4 words = uvec4(packBytes(ivec4(jump)));
    for (int i = 0; i < 4; i++)
        for (int j = 0; j < 4; j++)
            words[i] = labels[i] == from.x + 4 * j ? far[j] : labels[i] == from.y + 4 * j ? near[j] : words[i];
    return words;
}

void main()
{
    ivec2 texel = ivec2(gl_FragCoord.xy);
    int last = along(textureSize(features, 0)) - 1;
    int firstBlock = SEGMENT * along(texel) + (direction > 0 ? -LEAD_IN : SEGMENT - 1 + LEAD_IN);
    int place = clamp(BLOCK * firstBlock + (direction > 0 ? 0 : BLOCK - 1), 0, last);
    ivec2 starts = windowsAt(movedTo(texel, place));
    Candidates message = unpackCandidates(uvec4(0u), uvec4(0u));
    if (hasCoarse != 0 && place > 0 && place < last)
        message = startFromCoarse(movedTo(texel, place), starts);
    uvec4 far = packWindow(message, 0), near = packWindow(message, 1);
    uvec4 kept[2 * SEGMENT];
    for (int i = 0; i < 2 * SEGMENT; i++)
        kept[i] = uvec4(0u);
    for (int turn = 0; turn < LEAD_IN + SEGMENT - 1; turn++) {
        int block = firstBlock + direction * turn;
        int end = direction > 0 ? BLOCK * (block + 1) : BLOCK * block - 1;
        if (place / BLOCK == block && end <= last && end >= 0) {
            message = unpackCandidates(far, near);
            for (; direction * (end - place) > 0; place += direction)
                advance(message, movedTo(texel, place), direction, isSplit(starts));
            uvec4 oldFar = packWindow(message, 0), oldNear = packWindow(message, 1);
            int jump = jumpFrom(movedTo(texel, place), -direction);
            ivec2 next = windowsAt(movedTo(texel, place));
            far = carryOver(oldFar, oldNear, starts, next.x, jump);
            near = carryOver(oldFar, oldNear, starts, next.y, jump);
            starts = next;
        }
        // A queue, since registers cannot be indexed by the turn.
        kept = uvec4[](kept[2], kept[3], kept[4], kept[5], kept[6], kept[7], far, near);
    }
    entering = kept;
}
