#version 330 core
// A block's candidates: two windows of labels, round those of the level above.

#include "stereo/model.glsl"
#include "stereo/labels.glsl"

out uvec2 windows; // the first label of the far one, and of the near one

// The coarser level's pixels under the block, and two more on each side, vote.
const int VOTER_SIDE = 8, VOTERS = VOTER_SIDE * VOTER_SIDE, INNER_VOTES = 3;
const int ONE_SURFACE = 22; // the spread of labels that adjacent windows hold, with room to move
const int NO_WINDOW = -100;

int labels[VOTERS];

int windowRound(int label)
{
    return (label - 6) & ~3;
}

// A label at the very end of a window could not move.
bool holds(int window, int label)
{
    return label >= window + 2 && label < window + WINDOW - 2;
}

// The window with the most votes, from the voters that `taken` does not hold.
int elect(int taken)
{
    int best = 0, most = 0;
    for (int i = 0; i < VOTERS; i++) {
        int window = windowRound(labels[i]);
        if (holds(taken, labels[i]) || (most > 0 && window == best))
            continue;
        int total = 0;
        for (int j = 0; j < VOTERS; j++) {
            ivec2 place = ivec2(j % VOTER_SIDE, j / VOTER_SIDE);
            if (holds(window, labels[j]) && !holds(taken, labels[j]))
                total += place == clamp(place, 2, VOTER_SIDE - 3) ? INNER_VOTES : 1;
        }
        best = total > most ? window : best;
        most = max(most, total);
    }
    return best;
}

ivec2 wantedWindows()
{
    int low = count, high = 0;
    for (int i = 0; i < VOTERS; i++) {
        ivec2 place = ivec2(i % VOTER_SIDE, i / VOTER_SIDE);
        labels[i] = coarseLabel(BLOCK / 2 * ivec2(gl_FragCoord.xy) - 2 + place);
        low = min(low, labels[i]);
        high = max(high, labels[i]);
    }
    if (high - low <= ONE_SURFACE)
        return ivec2(windowRound((low + high) / 2 - WINDOW / 2), 0);
    int one = elect(NO_WINDOW);
    int other = elect(one);
    if (abs(one - other) >= WINDOW)
        return ivec2(min(one, other), max(one, other));
    return ivec2((((one + other) >> 1) - WINDOW / 2) & ~3, 0);
}

void main()
{
    ivec2 wanted = ivec2(0);
    if (count > CANDIDATES)
        wanted = wantedWindows();
    int end = max((count + 3) & ~3, CANDIDATES);
    int far = clamp(wanted.x, 0, end - CANDIDATES);
    windows = uvec2(far, clamp(wanted.y, far + WINDOW, end - WINDOW));
}
