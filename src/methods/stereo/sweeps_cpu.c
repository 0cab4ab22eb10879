/* Min-sum messages on the CPU. A strip is a row or a column of blocks: its eight lines share their
 * candidates, and advance together so that none waits for its own last step. */
#include <stdlib.h>

#include "core/memory.h"
#include "methods/stereo/stereo_cpu.h"

enum { BLOCK = QD_STEREO_BLOCK, WINDOW = QD_STEREO_WINDOW, CANDIDATES = QD_STEREO_CANDIDATES };

typedef struct strip {
    const qd_matching *matching;
    int view;
    qd_axis axis;
    int index;  /* among the rows or columns of blocks */
    int length; /* in pixels */
    const qd_slice *costs;
    qd_slice *beliefs;       /* a cost and both messages, up to 255 */
    uint8_t (*jumps)[BLOCK]; /* the penalty between each place and the one before */
} strip;

QD_INLINE qd_windows windows_of(const strip *self, int block)
{
    return self->axis == QD_ALONG_ROWS ? *qd_windows_at(self->matching, block, self->index)
                                       : *qd_windows_at(self->matching, self->index, block);
}

QD_INLINE bool is_split(qd_windows windows)
{
    return windows.near != windows.far + WINDOW;
}

QD_INLINE uint16_t least_word(uint16_t a, uint16_t b)
{
    return a < b ? a : b;
}

/* By way of eight 16-bit values, whose least x86 finds in one instruction. */
QD_INLINE uint8_t least_of(const uint8_t *values)
{
    uint8_t half[WINDOW];
#pragma GCC unroll 1
    for (int i = 0; i < WINDOW; i++)
        half[i] = qd_least_byte(values[i], values[WINDOW + i]);
    uint16_t pairs[WINDOW / 2];
    memcpy(pairs, half, sizeof pairs);
    uint16_t least = UINT16_MAX;
#pragma GCC unroll 1
    for (int i = 0; i < WINDOW / 2; i++)
        least = least_word(least, least_word(pairs[i], (uint16_t)(pairs[i] << 8)));
    return (uint8_t)(least >> 8);
}

/* Passes the messages through one pixel of each line. */
QD_INLINE void advance(qd_slice *restrict messages, const qd_slice *restrict costs,
                       const uint8_t *jumps, uint8_t step_penalty, bool has_gap)
{
    /* 255 before each candidate whose label does not follow the last one's. */
    static const uint8_t breaks[2][CANDIDATES + 1] = {{255, [CANDIDATES] = 255},
                                                      {255, [WINDOW] = 255, [CANDIDATES] = 255}};
    const uint8_t *is_break = breaks[has_gap];
    _Alignas(CANDIDATES) uint8_t padded[(BLOCK + 2) * CANDIDATES];
    uint8_t *totals = padded + CANDIDATES;
    totals[-1] = totals[BLOCK * CANDIDATES] = 0;
#pragma GCC unroll 8
    for (int line = 0; line < BLOCK; line++) {
        uint8_t sums[CANDIDATES];
#pragma GCC unroll 1
        for (int i = 0; i < CANDIDATES; i++)
            sums[i] = (uint8_t)(messages->lines[line][i] + costs->lines[line][i]);
        const uint8_t least = least_of(sums);
#pragma GCC unroll 1
        for (int i = 0; i < CANDIDATES; i++)
            totals[line * CANDIDATES + i] = (uint8_t)(sums[i] - least);
    }
    for (int line = 0; line < BLOCK; line++) {
        const uint8_t *total = totals + line * CANDIDATES;
        const uint8_t jump = jumps[line];
        const uint8_t headroom = (uint8_t)~step_penalty;
#pragma GCC unroll 1
        for (int i = 0; i < CANDIDATES; i++) {
            const uint8_t beside =
                qd_least_byte(total[i - 1] | is_break[i], total[i + 1] | is_break[i + 1]);
            const uint8_t stepped = (uint8_t)(qd_least_byte(beside, headroom) + step_penalty);
            messages->lines[line][i] = qd_least_byte(qd_least_byte(total[i], jump), stepped);
        }
    }
}

/* Moves the messages to another block's candidates. A new label costs a jump. */
QD_INLINE void carry_over(qd_slice *messages, qd_windows from, qd_windows to, const uint8_t *jumps)
{
    if (from.far == to.far && from.near == to.near)
        return;
    const qd_slice before = *messages;
    for (int i = 0; i < CANDIDATES; i += 4) {
        const int label = qd_candidate_label(to, i);
        const int source = (unsigned)(label - from.far) < WINDOW    ? label - from.far
                           : (unsigned)(label - from.near) < WINDOW ? label - from.near + WINDOW
                                                                    : -1;
        for (int line = 0; line < BLOCK; line++) {
            if (source < 0)
                memset(messages->lines[line] + i, jumps[line], 4);
            else
                memcpy(messages->lines[line] + i, before.lines[line] + source, 4);
        }
    }
}

/* The messages that stand for the lines before a path's first pixel. */
QD_INLINE void start_from_coarse(const strip *self, int place, qd_slice *messages)
{
    const qd_matching *matching = self->matching;
    const qd_windows windows = windows_of(self, place / BLOCK);
    const int step = matching->params->step_penalty;
    const int most = matching->params->jump_penalty;
    for (int line = 0; line < BLOCK; line += 2) { /* two lines lie under one coarse pixel */
        const int across = (self->index * BLOCK + line) / 2;
        const int label = self->axis == QD_ALONG_ROWS
                              ? qd_coarse_label(matching, self->view, place / 2, across)
                              : qd_coarse_label(matching, self->view, across, place / 2);
#pragma GCC unroll 1
        for (int i = 0; i < CANDIDATES; i++) {
            const int steps = qd_max(abs(qd_candidate_label(windows, i) - label) - 1, 0);
            messages->lines[line][i] = (uint8_t)qd_min(steps * step, most);
        }
        memcpy(messages->lines[line + 1], messages->lines[line], CANDIDATES);
    }
}

QD_INLINE void add_messages(const qd_slice *before, const qd_slice *restrict messages,
                            qd_slice *after)
{
    const uint8_t *terms = (const uint8_t *)before;
    const uint8_t *added = (const uint8_t *)messages;
#pragma omp simd
    for (size_t i = 0; i < sizeof *after; i++)
        ((uint8_t *)after)[i] = (uint8_t)(terms[i] + qd_least_byte(added[i], (uint8_t)~terms[i]));
}

/* One path: forward, which starts the beliefs of the pixels from `low` to `high`, or backward. */
QD_INLINE void walk(const strip *self, int low, int high, int direction)
{
    const int lead_in = QD_STEREO_LEAD_IN * BLOCK;
    const bool is_forward = direction > 0;
    const int start =
        is_forward ? qd_max(low - lead_in, 0) : qd_min(high + lead_in, self->length - 1);
    const uint8_t step_penalty = (uint8_t)self->matching->params->step_penalty;
    _Alignas(CANDIDATES) qd_slice messages = {0};
    if (self->matching->coarse[self->view].image.data && start > 0 && start < self->length - 1)
        start_from_coarse(self, start, &messages);
    qd_windows windows = windows_of(self, start / BLOCK);
    for (int place = start;; place += direction) {
        if (place >= low && place <= high)
            add_messages(is_forward ? &self->costs[place] : &self->beliefs[place], &messages,
                         &self->beliefs[place]);
        if (place == (is_forward ? high : low))
            return;
        const uint8_t *jumps = self->jumps[place + is_forward];
        advance(&messages, &self->costs[place], jumps, step_penalty, is_split(windows));
        if ((place + is_forward) % BLOCK == 0) {
            const qd_windows next = windows_of(self, (place + direction) / BLOCK);
            carry_over(&messages, windows, next, jumps);
            windows = next;
        }
    }
}

static void gather_jumps(const strip *self)
{
    const qd_matching *matching = self->matching;
    const bool is_row = self->axis == QD_ALONG_ROWS;
    const int plane = QD_JUMP_PENALTY + (int)self->axis;
    const size_t pitch = is_row ? 1 : (size_t)matching->width * QD_FEATURE_PLANES;
    const int length = self->length;
    uint8_t(*jumps)[BLOCK] = self->jumps;
    for (int line = 0; line < BLOCK; line++) {
        const int across =
            qd_min(self->index * BLOCK + line, (is_row ? matching->height : matching->width) - 1);
        const uint8_t *penalties = is_row ? qd_feature_row(matching, self->view, across, plane)
                                          : qd_feature_row(matching, self->view, 0, plane) + across;
        for (int place = 1; place < length; place++)
            jumps[place][line] = penalties[(size_t)(place - 1) * pitch];
    }
}

QD_VECTORISED static void sweep(const strip *self)
{
    const int segment = QD_STEREO_SEGMENT * BLOCK;
    gather_jumps(self);
    for (int low = 0; low < self->length; low += segment)
        for (int direction = 1; direction >= -1; direction -= 2)
            walk(self, low, qd_min(low + segment, self->length) - 1, direction);
}

/* The beliefs between the sweeps: each column of blocks as a slice for each y. */
static qd_slice *column_strip(const qd_matching *self, int column)
{
    return (qd_slice *)self->beliefs.data + (size_t)column * (size_t)self->height;
}

/* Half the belief above the least, and a quarter of the matching cost, is the columns' cost. */
QD_VECTORISED static void hand_to_columns(const strip *self)
{
    const int top = self->index * BLOCK;
    const int lines = qd_min(BLOCK, self->matching->height - top);
    for (int x = 0; x < self->length; x++) {
        qd_slice *column = column_strip(self->matching, x / BLOCK) + top;
        for (int line = 0; line < lines; line++) {
            const uint8_t *beliefs = self->beliefs[x].lines[line];
            const uint8_t *costs = self->costs[x].lines[line];
            const uint8_t least = least_of(beliefs);
            uint8_t *handed = column[line].lines[x % BLOCK];
#pragma omp simd
            for (int i = 0; i < CANDIDATES; i++) {
                const uint8_t half = (uint8_t)(beliefs[i] - least) >> 1;
                handed[i] = qd_least_byte((uint8_t)(half + (costs[i] >> 2)), QD_STEREO_MOST_COST);
            }
        }
    }
}

/* The first of those that are least. `excluded` is 255 for the candidates beyond the range. */
QD_INLINE int best_candidate(const uint8_t *beliefs, const uint8_t *excluded)
{
    uint16_t keys[CANDIDATES];
    uint16_t candidate = 0;
#pragma GCC unroll 1
    for (int i = 0; i < CANDIDATES; i++, candidate++)
        keys[i] = (uint16_t)((beliefs[i] | excluded[i]) << 8 | candidate);
    uint16_t best = UINT16_MAX;
#pragma GCC unroll 1
    for (int i = 0; i < 8; i++)
        best = least_word(best, least_word(least_word(keys[i], keys[8 + i]),
                                           least_word(keys[16 + i], keys[24 + i])));
    return best & 255;
}

/* The fraction is where two lines of opposite slope through the three beliefs round the least meet.
 * Each message has added a step's penalty to the outer two, which would pull toward whole numbers.
 * The quotient is too far from a whole number for floats to truncate it wrongly. */
QD_INLINE void choose_in_slice(const qd_matching *matching, const qd_slice *beliefs,
                               qd_windows windows, float disparities[BLOCK])
{
    const int in_range = qd_min(matching->count - windows.near + WINDOW, CANDIDATES);
    const int step = matching->params->step_penalty;
    const uint8_t *excluded = qd_marks_from(in_range);
    int wholes[BLOCK];
    int below[BLOCK];
    int above[BLOCK];
    for (int line = 0; line < BLOCK; line++) {
        const uint8_t *own = beliefs->lines[line];
        const int i = best_candidate(own, excluded);
        const int reach =
            i > 0 && i < in_range - 1 && !(is_split(windows) && (i == WINDOW - 1 || i == WINDOW));
        wholes[line] = matching->first + qd_candidate_label(windows, i);
        below[line] = own[i - reach] - own[i];
        above[line] = own[i + reach] - own[i];
    }
#pragma GCC unroll 1
    for (int line = 0; line < BLOCK; line++) {
        const int lean = below[line] - above[line];
        const int slope = qd_max(qd_max(below[line], above[line]) - 2 * step, qd_max(abs(lean), 1));
        const int steps = (int)((float)(128 * (lean + slope)) / (float)slope);
        disparities[line] = (float)wholes[line] + (float)(steps - 128) / 256;
    }
}

QD_VECTORISED static void choose(const strip *self)
{
    const qd_matching *matching = self->matching;
    const int left = self->index * BLOCK;
    const size_t lines = (size_t)qd_min(BLOCK, matching->width - left);
    for (int y = 0; y < self->length; y++) {
        float *row = qd_frame_row(&matching->chosen[self->view], y) + left;
        float disparities[BLOCK];
        choose_in_slice(matching, &self->beliefs[y], windows_of(self, y / BLOCK),
                        lines == BLOCK ? row : disparities);
        if (lines < BLOCK)
            memcpy(row, disparities, lines * sizeof *row);
    }
}

/* `scratch` has room for two slices and the penalties at each place. */
static void sweep_strip(strip self, qd_slice *scratch)
{
    qd_slice *costs = scratch + self.length;
    self.beliefs = scratch;
    self.jumps = (uint8_t(*)[BLOCK])(costs + self.length);
    if (self.axis == QD_ALONG_ROWS) {
        qd_stereo_match_strip(self.matching, self.view, self.index, costs);
        self.costs = costs;
        sweep(&self);
        hand_to_columns(&self);
    } else {
        self.costs = column_strip(self.matching, self.index);
        sweep(&self);
        choose(&self);
    }
}

static bool sweep_all(const qd_matching *self, int view, qd_axis axis)
{
    const int length = axis == QD_ALONG_ROWS ? self->width : self->height;
    const int strips = qd_stereo_blocks(axis == QD_ALONG_ROWS ? self->height : self->width);
    const size_t slices = 2 * (size_t)length + (size_t)qd_divide_up(length, CANDIDATES);
    bool had_memory = true;
#pragma omp parallel reduction(&& : had_memory)
    {
        qd_slice *scratch = aligned_alloc(sizeof *scratch, slices * sizeof *scratch);
        had_memory = scratch != NULL;
#pragma omp for schedule(dynamic)
        for (int index = 0; index < strips; index++)
            if (scratch)
                sweep_strip((strip){self, view, axis, index, length}, scratch);
        free(scratch);
    }
    return had_memory;
}

bool qd_stereo_sweep_rows_cpu(qd_matching *self, int view)
{
    if (!self->beliefs.data)
        self->beliefs.data = qd_large_array(
            (size_t)qd_stereo_blocks(self->width) * (size_t)self->height, sizeof(qd_slice));
    return self->beliefs.data && sweep_all(self, view, QD_ALONG_ROWS);
}

bool qd_stereo_sweep_columns_cpu(qd_matching *self, int view)
{
    return sweep_all(self, view, QD_ALONG_COLUMNS);
}
