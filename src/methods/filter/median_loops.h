/* The median's loops for one width of sample. median_cpu.c includes this once for each, with KEY as
 * a signed integer type and NAME() to tell the functions apart. */

/* Keys are in the order of their samples, and making one of a key gives the sample back. */
QD_INLINE KEY NAME(key_of)(KEY bits)
{
    const KEY top = (KEY)(~0U << (8 * sizeof(KEY) - 1));
    if (sizeof(KEY) < sizeof(float))
        return (KEY)(bits ^ top);
    return (KEY)(bits < 0 ? bits ^ ~top : bits);
}

QD_INLINE KEY NAME(lesser)(KEY a, KEY b)
{
    return (KEY)(a < b ? a : b);
}

QD_INLINE KEY NAME(greater)(KEY a, KEY b)
{
    return (KEY)(a > b ? a : b);
}

QD_INLINE KEY NAME(middle)(KEY a, KEY b, KEY c)
{
    return NAME(greater)(NAME(lesser)(a, b), NAME(lesser)(NAME(greater)(a, b), c));
}

QD_VECTORISED static void NAME(recode)(const void *from, int count, void *restrict to)
{
    for (int i = 0; i < count; i++) {
        KEY bits;
        memcpy(&bits, (const KEY *)from + i, sizeof bits);
        bits = NAME(key_of)(bits);
        memcpy((KEY *)to + i, &bits, sizeof bits);
    }
}

QD_INLINE void NAME(order)(KEY *values, int a, int b)
{
    const KEY lesser = NAME(lesser)(values[a], values[b]);
    values[b] = NAME(greater)(values[a], values[b]);
    values[a] = lesser;
}

/* Of three or five values. The compiler drops the comparisons whose results are not used. */
QD_INLINE void NAME(sort)(KEY *values, int span)
{
    static const int of_three[][2] = {{0, 1}, {1, 2}, {0, 1}};
    static const int of_five[][2] = {{0, 1}, {3, 4}, {2, 4}, {2, 3}, {0, 3},
                                     {0, 2}, {1, 4}, {1, 3}, {1, 2}};
    const int(*pairs)[2] = span == 3 ? of_three : of_five;
    const int count = span == 3 ? 3 : 9;
#pragma GCC unroll 9
    for (int n = 0; n < count; n++)
        NAME(order)(values, pairs[n][0], pairs[n][1]);
}

enum { NAME(CHUNK) = 1024 / sizeof(KEY), NAME(PITCH) = NAME(CHUNK) + 64 / sizeof(KEY) };

/* Once a square's columns and then its rows are sorted, the median of nine is that of the rising
 * diagonal. That of 25 is the middle of three: that diagonal's median, the greatest on the diagonal
 * above, and the least on the one below (Kolte, Smith and Su, 1999). */
QD_INLINE KEY NAME(of_sorted_columns)(const KEY *columns, int span, int step)
{
    KEY square[5][5];
    KEY diagonal[5];
#pragma GCC unroll 5
    for (int y = 0; y < span; y++) {
#pragma GCC unroll 5
        for (int x = 0; x < span; x++)
            square[y][x] = columns[y * NAME(PITCH) + x * step];
        NAME(sort)(square[y], span);
        diagonal[y] = square[y][span - 1 - y];
    }
    NAME(sort)(diagonal, span);
    if (span == 3)
        return diagonal[1];
    return NAME(middle)(NAME(greater)(NAME(greater)(square[0][3], square[1][2]),
                                      NAME(greater)(square[2][1], square[3][0])),
                        diagonal[2],
                        NAME(lesser)(NAME(lesser)(square[1][4], square[2][3]),
                                     NAME(lesser)(square[3][2], square[4][1])));
}

/* Each column is sorted once, for all the squares that hold it. */
QD_INLINE void NAME(of_small)(const void *const *rows, int span, int step, int count,
                              KEY *restrict samples)
{
    _Alignas(64) KEY columns[5 * NAME(PITCH)];
    const KEY *keys[5];
    memcpy((void *)keys, rows, (size_t)span * sizeof *keys);
    for (int first = 0; first < count; first += NAME(CHUNK)) {
        const int length = qd_min(NAME(CHUNK), count - first);
        const int sorted = length + NAME(PITCH) - NAME(CHUNK); /* into the slack */
        for (int i = 0; i < sorted; i++) {
            KEY column[5];
#pragma GCC unroll 5
            for (int y = 0; y < span; y++)
                column[y] = keys[y][first + i];
            NAME(sort)(column, span);
#pragma GCC unroll 5
            for (int y = 0; y < span; y++)
                columns[y * NAME(PITCH) + i] = column[y];
        }
        for (int i = 0; i < length; i++)
            samples[first + i] = NAME(key_of)(NAME(of_sorted_columns)(columns + i, span, step));
    }
}

QD_WIDELY_VECTORISED static void NAME(of_few)(const void *const *rows, int span, int step,
                                              int count, void *samples)
{
    if (span == 3)
        NAME(of_small)(rows, 3, step, count, samples);
    else
        NAME(of_small)(rows, 5, step, count, samples);
}

enum { NAME(LANES) = 128 / sizeof(KEY) };

/* How many of some rows' keys are below each trial. No more than 127, for the bytes' sake. */
QD_INLINE void NAME(count_below)(const void *const *rows, int row_count, int span, int step,
                                 int first, const KEY *trials, KEY *counts)
{
    for (int i = 0; i < NAME(LANES); i++)
        counts[i] = 0;
    for (int down = 0; down < row_count; down++) {
        const KEY *keys = (const KEY *)rows[down] + first;
        for (int across = 0; across < span; across++, keys += step)
            for (int i = 0; i < NAME(LANES); i++)
                counts[i] = (KEY)(counts[i] + (keys[i] < trials[i]));
    }
}

/* Whether more than half of the square's keys are below each trial. */
QD_INLINE void NAME(compare)(const void *const *rows, int span, int step, int first,
                             const KEY *trials, KEY *too_high)
{
    const int batch = INT8_MAX / span;
    const int16_t half = (int16_t)(span * span / 2);
    KEY counts[NAME(LANES)];
    if (batch >= span) {
        NAME(count_below)(rows, span, span, step, first, trials, counts);
        for (int i = 0; i < NAME(LANES); i++)
            too_high[i] = (KEY)(counts[i] > (KEY)half);
        return;
    }
    int16_t totals[NAME(LANES)] = {0};
    for (int down = 0; down < span; down += batch) {
        NAME(count_below)
        (rows + down, qd_min(batch, span - down), span, step, first, trials, counts);
        for (int i = 0; i < NAME(LANES); i++)
            totals[i] = (int16_t)(totals[i] + counts[i]);
    }
    for (int i = 0; i < NAME(LANES); i++)
        too_high[i] = (KEY)(totals[i] > half);
}

/* Bisection, a bit at a time: the median is the greatest value with at most half the keys below it.
 */
QD_VECTORISED static void NAME(of_many)(const void *const *rows, int span, int step, int count,
                                        void *medians)
{
    const KEY top = (KEY)(~0U << (8 * sizeof(KEY) - 1));
    for (int first = 0; first < count; first += NAME(LANES)) {
        KEY found[NAME(LANES)];
        for (int i = 0; i < NAME(LANES); i++)
            found[i] = top;
        for (uint32_t bit = 1U << (8 * sizeof(KEY) - 1); bit > 0; bit >>= 1) {
            KEY trials[NAME(LANES)];
            KEY too_high[NAME(LANES)];
            for (int i = 0; i < NAME(LANES); i++)
                trials[i] = (KEY)(found[i] ^ (KEY)bit);
            NAME(compare)(rows, span, step, first, trials, too_high);
            for (int i = 0; i < NAME(LANES); i++)
                found[i] = (KEY)(too_high[i] ? found[i] : trials[i]);
        }
        memcpy((KEY *)medians + first, found, sizeof found);
    }
}

#undef KEY
#undef NAME
