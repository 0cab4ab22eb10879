#include "methods/segment/moments.h"

#include "core/numeric.h"
#include "core/simd.h"

enum {
    LANES = 8,
    RUN = 512,  /* sites summed in float, before the sums go into double */
    SHARES = 32 /* of the rows: each is summed by one thread, and they are added in order */
};

/* Explicit lanes fix the order of the additions, whatever width the processor has. */
typedef float floats __attribute__((vector_size(4 * LANES)));
typedef int32_t ints __attribute__((vector_size(4 * LANES)));

typedef struct site_run {
    int vectors;
    uint32_t present; /* a bit for each class that occurs */
    union {
        int32_t sites[RUN];
        ints lanes[RUN / LANES];
    } labels;
    union {
        float sites[RUN];
        floats lanes[RUN / LANES];
    } channels[QD_MAX_COMPONENTS];
} site_run;

QD_INLINE void load_run(const qd_lattice *lattice, int phase, int x, int y, site_run *run)
{
    const int count = qd_min(RUN, lattice->columns - x);
    const uint8_t *labels = qd_label_row(lattice, phase, y) + x;
    uint32_t present = 0;
    for (int i = 0; i < count; i++) {
        run->labels.sites[i] = labels[i];
        present |= (uint32_t)(labels[i] != QD_VOID) << (labels[i] % QD_MAX_CLASSES);
    }
    for (int c = 0; c < lattice->samples.count; c++) {
        const uint16_t *samples = qd_sample_row(lattice, phase, c, y) + x;
        for (int i = 0; i < count; i++)
            run->channels[c].sites[i] = samples[i];
    }
    run->present = present;
    run->vectors = count / LANES;
}

QD_INLINE double total(const floats *lanes)
{
    const floats v = *lanes;
    return ((v[0] + v[4]) + (v[2] + v[6])) + ((v[1] + v[5]) + (v[3] + v[7]));
}

QD_INLINE void add_class(const site_run *run, int k, const float *mean, int channels, bool products,
                         qd_moments *moments)
{
    floats count = {0};
    floats sums[QD_MAX_COMPONENTS];
    floats crossed[QD_TRIANGLE];
    const int triangle = products ? qd_triangle_index(channels, 0) : 0;
    memset(sums, 0, (size_t)channels * sizeof *sums);
    memset(crossed, 0, (size_t)triangle * sizeof *crossed);
    for (int i = 0; i < run->vectors; i++) {
        const ints member = run->labels.lanes[i] == k;
        floats d[QD_MAX_COMPONENTS];
        count -= __builtin_convertvector(member, floats);
        for (int c = 0; c < channels; c++) {
            d[c] = (floats)((ints)(run->channels[c].lanes[i] - mean[c]) & member);
            sums[c] += d[c];
            for (int other = 0; products && other <= c; other++)
                crossed[qd_triangle_index(c, other)] += d[c] * d[other];
        }
    }
    moments->count += total(&count);
    for (int c = 0; c < channels; c++)
        moments->sums[c] += total(&sums[c]);
    for (int i = 0; i < triangle; i++)
        moments->products[i] += total(&crossed[i]);
}

QD_VECTORISED static void add_row(const qd_lattice *lattice, int phase, int y,
                                  const qd_gaussian *means, bool products, qd_moments *moments)
{
    for (int x = 0; x < lattice->columns; x += RUN) {
        site_run run;
        load_run(lattice, phase, x, y, &run);
        for (int k = 0; k < lattice->classes; k++) {
            if (!(run.present >> k & 1))
                continue;
            /* Constant arguments give each case a loop of its own. */
            if (lattice->samples.count == 1)
                add_class(&run, k, means[k].mean, 1, true, &moments[k]);
            else if (lattice->samples.count != 3)
                add_class(&run, k, means[k].mean, lattice->samples.count, products, &moments[k]);
            else if (products)
                add_class(&run, k, means[k].mean, 3, true, &moments[k]);
            else
                add_class(&run, k, means[k].mean, 3, false, &moments[k]);
        }
    }
}

static void add_moments(qd_moments *sum, const qd_moments *term)
{
    sum->count += term->count;
    for (int c = 0; c < QD_MAX_COMPONENTS; c++)
        sum->sums[c] += term->sums[c];
    for (int i = 0; i < QD_TRIANGLE; i++)
        sum->products[i] += term->products[i];
}

void qd_sum_moments(const qd_lattice *lattice, const qd_gaussian *means, bool products,
                    bool is_threaded, qd_moments *moments)
{
    memset(moments, 0, (size_t)lattice->classes * sizeof *moments);
#pragma omp parallel for ordered schedule(static, 1) if (is_threaded)
    for (int share = 0; share < SHARES; share++) {
        qd_moments own[QD_MAX_CLASSES];
        memset(own, 0, (size_t)lattice->classes * sizeof *own);
        const int end = (int)((int64_t)lattice->rows * (share + 1) / SHARES);
        for (int y = (int)((int64_t)lattice->rows * share / SHARES); y < end; y++)
            for (int phase = 0; phase < QD_PHASES; phase++)
                add_row(lattice, phase, y, means, products, own);
#pragma omp ordered
        for (int k = 0; k < lattice->classes; k++)
            add_moments(&moments[k], &own[k]);
    }
}
