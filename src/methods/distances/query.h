/* The distances from one query to any number of items. */
#ifndef QD_METHODS_DISTANCES_QUERY_H
#define QD_METHODS_DISTANCES_QUERY_H

#include "gl/gl.h"
#include "methods/describe/structure.h"

/* The inputs of `distances`. */
enum { QD_DESCRIPTORS_INPUT, QD_QUERY_INPUT };

/* A part of one grid that the other may be a crop of, in cells. */
typedef struct qd_window {
    int left, top, width, height;
} qd_window;

enum { QD_SMALL_GRID = 10, QD_MOST_WINDOWS = 1280 };

/* query.c says what these are. */
static const float QD_SOFTNESS = 0.2F, QD_TINY = 1e-3F, QD_UNRELATED = 0.4F, QD_PENALTY = 100,
                   QD_COLOUR_SHARE = 0.05F;

typedef struct qd_query {
    const float *query, *descriptors;
    int count, length;
    int compared;     /* the values that L1 is taken over */
    int window_count; /* 0 for L1 alone */
    int item_windows; /* so many are of the item's grid, and the rest of the query's */
    qd_window windows[QD_MOST_WINDOWS]; /* those of one size are together */
} qd_query;

/* Checks the inputs, and fills in `distances`: a value for each item, which the caller frees even
 * after a failure. */
qd_status qd_compare_query(qd_job *job, const qd_array *descriptors, const qd_array *query,
                           bool has_structure, qd_array *distances);

/* Each is false when out of memory. */
bool qd_query_on_cpu(const qd_query *self, float *distances);
bool qd_query_on_gl(qd_gl *gl, const qd_query *self, float *distances);

/* Puts value n of `lanes` items side by side, from item `first` on. The last item repeats. */
static inline void qd_interleave_items(const qd_query *self, int first, int lanes, float *group)
{
    for (int lane = 0; lane < lanes; lane++) {
        const size_t item = (size_t)qd_min(first + lane, self->count - 1);
        for (int n = 0; n < self->length; n++)
            group[n * lanes + lane] = self->descriptors[item * (size_t)self->length + (size_t)n];
    }
}

#endif
