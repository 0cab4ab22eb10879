/* Each block's candidates on the CPU, and what each pixel pays for them. */
#include <stdlib.h>

#include "methods/stereo/stereo_cpu.h"

enum { BLOCK = QD_STEREO_BLOCK, WINDOW = QD_STEREO_WINDOW, CANDIDATES = QD_STEREO_CANDIDATES };

/* The coarser level's pixels under a block, and two more on each side, vote for its windows. */
enum { VOTER_SIDE = 8, VOTERS = VOTER_SIDE * VOTER_SIDE, INNER_VOTES = 3 };
enum { ONE_SURFACE = 22 }; /* the spread of labels that adjacent windows hold, with room to move */

QD_INLINE int window_round(int label)
{
    return (label - 6) & ~3;
}

/* A label at the very end of a window could not move. */
QD_INLINE bool holds(int window, int label)
{
    return (unsigned)(label - window - 2) < WINDOW - 4;
}

/* The window with the most votes, which are then spent. */
QD_INLINE int elect(const int labels[VOTERS], int votes[VOTERS])
{
    int best = 0;
    int most = 0;
    for (int i = 0; i < VOTERS; i++) {
        const int window = window_round(labels[i]);
        if (votes[i] == 0 || (most > 0 && window == best))
            continue;
        int total = 0;
        for (int j = 0; j < VOTERS; j++)
            total += holds(window, labels[j]) * votes[j];
        best = total > most ? window : best;
        most = qd_max(most, total);
    }
    for (int i = 0; i < VOTERS; i++)
        votes[i] *= !holds(best, labels[i]);
    return best;
}

QD_INLINE qd_windows elect_both(const int labels[VOTERS])
{
    int votes[VOTERS];
    for (int i = 0; i < VOTERS; i++) {
        const bool is_inner =
            (unsigned)(i % VOTER_SIDE - 2) < 4 && (unsigned)(i / VOTER_SIDE - 2) < 4;
        votes[i] = is_inner ? INNER_VOTES : 1;
    }
    const int one = elect(labels, votes);
    const int other = elect(labels, votes);
    if (abs(one - other) >= WINDOW)
        return (qd_windows){qd_min(one, other), qd_max(one, other)};
    return (qd_windows){((one + other) / 2 - WINDOW / 2) & ~3};
}

QD_VECTORISED static qd_windows place(const qd_matching *self, int view, int column, int row)
{
    int labels[VOTERS];
    for (int y = 0; y < VOTER_SIDE; y++)
        for (int x = 0; x < VOTER_SIDE; x++)
            labels[y * VOTER_SIDE + x] =
                qd_coarse_label(self, view, BLOCK / 2 * column - 2 + x, BLOCK / 2 * row - 2 + y);
    int low = labels[0];
    int high = labels[0];
    for (int i = 0; i < VOTERS; i++) {
        low = qd_min(low, labels[i]);
        high = qd_max(high, labels[i]);
    }
    const qd_windows wanted = high - low > ONE_SURFACE
                                  ? elect_both(labels)
                                  : (qd_windows){window_round((low + high) / 2 - WINDOW / 2)};
    const int end = (self->count + 3) & ~3;
    const int far = qd_min(qd_max(wanted.far, 0), end - CANDIDATES);
    return (qd_windows){far, qd_min(qd_max(wanted.near, far + WINDOW), end - WINDOW)};
}

bool qd_stereo_place_windows_cpu(qd_matching *self, int view)
{
    const int columns = qd_stereo_blocks(self->width);
    const int rows = qd_stereo_blocks(self->height);
    if (!self->windows.data)
        self->windows.data = calloc((size_t)columns * (size_t)rows, sizeof(qd_windows));
    if (!self->windows.data)
        return false;
#pragma omp parallel for
    for (int row = 0; row < rows; row++)
        for (int column = 0; column < columns; column++)
            *qd_windows_at(self, column, row) =
                self->count > CANDIDATES ? place(self, view, column, row) : (qd_windows){0, WINDOW};
    return true;
}

/* The bits that are set in each half of a byte. */
QD_INLINE uint8_t count_in_nibbles(uint8_t bits)
{
    const uint8_t pairs = (uint8_t)(bits - (bits >> 1 & 0x55));
    return (uint8_t)((pairs & 0x33) + (pairs >> 2 & 0x33));
}

/* Three of the bytes are first added bit by bit, so that only three are counted. */
QD_INLINE uint8_t count_bits(uint8_t a, uint8_t b, uint8_t c, uint8_t d)
{
    const uint8_t ones = (uint8_t)(count_in_nibbles(a ^ b ^ c) + count_in_nibbles(d));
    const uint8_t twos = count_in_nibbles((a & b) | (c & (a ^ b)));
    const uint8_t carried = (uint8_t)((twos & 15) + (twos >> 4));
    return (uint8_t)((ones & 15) + (ones >> 4) + carried + carried);
}

QD_INLINE uint8_t gap(uint8_t a, uint8_t b, uint8_t limit)
{
    return qd_least_byte((uint8_t)((a > b ? a : b) - qd_least_byte(a, b)), limit);
}

/* The cost of matching one pixel with each of `count` in a row. Planes are `pitch` apart. */
QD_INLINE void compare(const uint8_t *own, const uint8_t *others, size_t pitch,
                       const uint8_t *excluded, int count, uint8_t *restrict costs)
{
    uint8_t a[QD_JUMP_PENALTY];
    const uint8_t *b[QD_JUMP_PENALTY];
    for (size_t plane = 0; plane < QD_JUMP_PENALTY; plane++) {
        a[plane] = own[plane * pitch];
        b[plane] = others + plane * pitch;
    }
#pragma omp simd
    for (int i = 0; i < count; i++) {
        const uint8_t census =
            count_bits(a[0] ^ b[0][i], a[1] ^ b[1][i], a[2] ^ b[2][i], a[3] ^ b[3][i]);
        const uint8_t gradient = (uint8_t)(gap(a[4], b[4][i], QD_STEREO_GRADIENT_LIMIT) +
                                           gap(a[5], b[5][i], QD_STEREO_GRADIENT_LIMIT));
        const uint8_t chroma = (uint8_t)(gap(a[6], b[6][i], QD_STEREO_CHROMA_LIMIT) +
                                         gap(a[7], b[7][i], QD_STEREO_CHROMA_LIMIT));
        const uint8_t cost = (uint8_t)(qd_least_byte(census, QD_STEREO_CENSUS_LIMIT) +
                                       qd_least_byte(gradient, QD_STEREO_GRADIENT_LIMIT) +
                                       (qd_least_byte(chroma, QD_STEREO_CHROMA_LIMIT) >> 2));
        costs[i] = qd_least_byte(cost | excluded[i], QD_STEREO_MOST_COST);
    }
}

/* For matches from `start` on, in a row of that width. */
QD_INLINE void price_outside(int start, int width, const uint8_t *excluded, int count,
                             uint8_t *restrict costs)
{
    const uint8_t *entered = qd_marks_from(-start);
    const uint8_t *left = qd_marks_from(width - start);
#pragma GCC unroll 1
    for (int i = 0; i < count; i++) {
        const uint8_t kept = (entered[i] & (uint8_t)~left[i]) | excluded[i];
        costs[i] = (costs[i] & kept) | (QD_STEREO_OUTSIDE_COST & (uint8_t)~kept);
    }
}

/* One block, for `count` consecutive labels, which start at that candidate. */
QD_INLINE void match_block(const qd_matching *self, int view, int column, int row, int label,
                           int candidate, int count, qd_slice *strip)
{
    const int width = self->width;
    const uint8_t *excluded = qd_marks_from(self->count - label);
    const int lowest = self->first + label;
    for (int line = 0; line < BLOCK; line++) {
        const int y = qd_min(row * BLOCK + line, self->height - 1);
        const uint8_t *own = qd_feature_row(self, view, y, 0);
        const uint8_t *others = qd_feature_row(self, !view, y, 0);
        for (int x = column * BLOCK; x < qd_min((column + 1) * BLOCK, width); x++) {
            const int stored = view == QD_LEFT ? x : width - 1 - x;
            const int start = width - 1 - stored + lowest;
            uint8_t *costs = strip[x].lines[line] + candidate;
            compare(own + stored, others + qd_min(qd_max(start, -count), width), (size_t)width,
                    excluded, count, costs);
            if (start < 0 || start + count > width)
                price_outside(start, width, excluded, count, costs);
        }
    }
}

QD_VECTORISED void qd_stereo_match_strip(const qd_matching *self, int view, int row,
                                         qd_slice *costs)
{
    for (int column = 0; column < qd_stereo_blocks(self->width); column++) {
        const qd_windows windows = *qd_windows_at(self, column, row);
        if (windows.near == windows.far + WINDOW) {
            match_block(self, view, column, row, windows.far, 0, CANDIDATES, costs);
            continue;
        }
        for (int candidate = 0; candidate < CANDIDATES; candidate += WINDOW)
            match_block(self, view, column, row, qd_candidate_label(windows, candidate), candidate,
                        WINDOW, costs);
    }
}
