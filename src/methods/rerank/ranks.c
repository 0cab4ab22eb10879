/* The paper's insertion sort is quadratic, unless a list is nearly in order already. A radix sort
 * takes the same few passes over any order. Both here work on the distances' bits, which order as
 * they do, and both are stable. */
#include "methods/rerank/ranks.h"

#include "core/context.h"
#include "core/matrix.h"
#include "core/simd.h"

enum { PASSES = 3, MOST_DIGIT_BITS = 11 };

static uint64_t entry_of(uint32_t key, int item)
{
    return (uint64_t)key << 32 | (uint32_t)item;
}

/* For a short list, most items are beaten by its last at a glance. */
static const uint64_t *select_nearest(const float *distances, int count, int query, int wanted,
                                      uint64_t *best)
{
    memset(best, 0xff, (size_t)wanted * sizeof *best);
    for (int item = 0; item < count; item++) {
        const uint64_t entry = entry_of(qd_bits_of(distances[item]), item);
        if (entry > best[wanted - 1] || item == query)
            continue;
        int place = wanted - 1;
        for (; place > 0 && best[place - 1] > entry; place--)
            best[place] = best[place - 1];
        best[place] = entry;
    }
    return best;
}

/* The keys count from the least, so that they have few bits, and digits can be small. Returns how
 * many bits a digit needs. */
QD_VECTORISED static int list_others(const float *distances, int count, int query,
                                     uint64_t *entries)
{
    uint32_t least = UINT32_MAX;
    uint32_t most = 0;
    for (int item = 0; item < count; item++) {
        const uint32_t key = qd_bits_of(distances[item]);
        const uint32_t other = key | -(uint32_t)(item == query);
        least = other < least ? other : least;
        most = key > most ? key : most;
    }
    for (int item = 0; item < query; item++)
        entries[item] = entry_of(qd_bits_of(distances[item]) - least, item);
    for (int item = query + 1; item < count; item++)
        entries[item - 1] = entry_of(qd_bits_of(distances[item]) - least, item);
    return (32 - __builtin_clz((most - least) | 1) + PASSES - 1) / PASSES;
}

static const uint64_t *radix_sort(uint64_t *from, uint64_t *to, int count, int bits)
{
    uint32_t places[PASSES][1 << MOST_DIGIT_BITS];
    const uint32_t mask = (1U << bits) - 1;
    for (int pass = 0; pass < PASSES; pass++)
        memset(places[pass], 0, sizeof places[0][0] << bits);
    for (int i = 0; i < count; i++)
        for (int pass = 0; pass < PASSES; pass++)
            places[pass][from[i] >> (32 + pass * bits) & mask]++;
    for (int pass = 0; pass < PASSES; pass++) {
        uint32_t *place = places[pass];
        for (uint32_t digit = 0, before = 0; digit <= mask; digit++) {
            const uint32_t here = place[digit];
            place[digit] = before;
            before += here;
        }
        for (int i = 0; i < count; i++)
            to[place[from[i] >> (32 + pass * bits) & mask]++] = from[i];
        uint64_t *const sorted = to;
        to = from;
        from = sorted;
    }
    return from;
}

void qd_rank(const float *distances, int query, const qd_ranks *ranks, uint64_t *scratch)
{
    enum { SHORT = 32 };
    const int count = ranks->count;
    const int wanted = ranks->length - 1;
    int *list = qd_ranks_list(ranks, query);
    list[0] = query;
    if (wanted == 0)
        return;
    const uint64_t *sorted = wanted <= SHORT
                                 ? select_nearest(distances, count, query, wanted, scratch)
                                 : radix_sort(scratch, scratch + count, count - 1,
                                              list_others(distances, count, query, scratch));
    for (int i = 0; i < wanted; i++)
        list[i + 1] = (int)(uint32_t)sorted[i];
}

static double average_precision(const qd_ranks *ranks, const int *classes, int query)
{
    const int *list = qd_ranks_list(ranks, query);
    int relevant = 0;
    for (int item = 0; item < ranks->count; item++)
        relevant += classes[item] == classes[query];
    double sum = 0;
    for (int place = 0, hits = 0; place < ranks->length; place++)
        if (classes[list[place]] == classes[query])
            sum += (double)++hits / (place + 1);
    return sum / relevant;
}

qd_status qd_ranks_score(qd_context *context, const qd_ranks *ranks, const int *classes,
                         double *percent)
{
    QD_TRY(qd_check_ranks(context, ranks));
    if (!classes || !percent)
        return qd_null_argument(context);
    double sum = 0;
    for (int query = 0; query < ranks->count; query++)
        sum += average_precision(ranks, classes, query);
    *percent = 100 * sum / ranks->count;
    return QD_OK;
}
