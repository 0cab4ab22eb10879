#version 330 core
// The disparity of least belief. Its fraction is where two lines of opposite slope through that
// belief and those beside it meet. Each message has added a step's penalty to those, which would
// pull toward whole numbers.

#include "stereo/beliefs.glsl"

uniform int first, count;

out float disparity;

void main()
{
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    ivec2 starts = windowsAt(pixel);
    Candidates beliefs = beliefsAt(pixel);
    int inRange = min(count - starts.y + WINDOW, CANDIDATES);
    int best = 0;
    ivec3 triple = ivec3(NEVER); // the beliefs below the best, at it and above it
    for (int i = 0; i < CANDIDATE_QUADS; i++) {
        ivec4 own = beliefs.quads[i];
        ivec4 below = ivec4(beliefs.quads[max(i - 1, 0)].w, own.xyz);
        ivec4 above = ivec4(own.yzw, beliefs.quads[min(i + 1, CANDIDATE_QUADS - 1)].x);
        for (int j = 0; j < 4; j++) {
            if (own[j] < triple.y && 4 * i + j < inRange) {
                triple = ivec3(below[j], own[j], above[j]);
                best = 4 * i + j;
            }
        }
    }
    disparity = float(first + (best < WINDOW ? starts.x + best : starts.y + best - WINDOW));
    if (best == 0 || best == inRange - 1 || (isSplit(starts) && (best == WINDOW - 1 || best == WINDOW)))
        return;
    ivec2 rises = triple.xz - triple.y;
    int slope = max(max(rises.x, rises.y) - 2 * stepPenalty, max(abs(rises.x - rises.y), 1));
    disparity += float(128 * (rises.x - rises.y + slope) / slope - 128) / 256.0;
}
