/* The distance from a query to an item is L1 or, with structure,
 *
 *     c (COLOUR_SHARE + (1 - COLOUR_SHARE) u) + PENALTY u,     u = min(m / UNRELATED, 1)^3
 *
 * where c is L1 over the values before the structure. So colour orders the items that are no copies
 * of the query, and hardly counts against those that are.
 *
 * The query may be a crop, so its grid is shrunk onto each window of the item's. The item may be
 * one too, so it and each window of the query are shrunk to a small grid: to one size, since there
 * are many items. Each 2x2 cells of either give a slope s along their diagonals, which becomes
 * s / (|s| + SOFTNESS): a change of tone keeps a slope's direction, but not its length. With a and
 * b for all the slopes of the two,
 *
 *     m = the least, over the windows, of 1 - 2 a.b / (a.a + b.b + TINY)
 */
#include "methods/distances/query.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>

#include "engine/job.h"

/* Crops that keep the photo's shape to within a cell, or all of its width or height. */
static void list_windows(qd_query *self, int least_side)
{
    const int sides = QD_GRID - least_side + 1;
    for (int size = 0; size < sides * sides; size++) {
        const int spare_x = size % sides;
        const int spare_y = size / sides;
        if (abs(spare_x - spare_y) > 1 && spare_x > 0 && spare_y > 0)
            continue;
        for (int top = 0; top <= spare_y; top++)
            for (int left = 0; left <= spare_x; left++)
                self->windows[self->window_count++] =
                    (qd_window){left, top, QD_GRID - spare_x, QD_GRID - spare_y};
    }
}

static bool is_flat(const float *descriptor)
{
    for (int n = QD_DESCRIPTOR_LENGTH; n < QD_STRUCTURED_LENGTH; n++)
        if (descriptor[n] != 0)
            return false;
    return true;
}

static qd_status check_finite(qd_context *context, const qd_array *array, const char *name)
{
    const float *values = array->data;
    const size_t count = qd_array_count(array);
    for (size_t i = 0; i < count; i++)
        if (!isfinite(values[i]))
            return qd_fail(context, QD_ERROR_ARGUMENT, "value %zu of the %s is not finite", i,
                           name);
    return QD_OK;
}

static qd_status check(qd_job *job, const qd_array *descriptors, const qd_array *query,
                       bool has_structure)
{
    const int length = (int)descriptors->shape[1];
    if (descriptors->shape[0] > INT_MAX / 2)
        return qd_fail(job->context, QD_ERROR_ARGUMENT, "there are over %d items", INT_MAX / 2);
    if (has_structure && length != QD_STRUCTURED_LENGTH)
        return qd_fail(job->context, QD_ERROR_ARGUMENT,
                       "descriptors with structure have %d values, and these have %d",
                       QD_STRUCTURED_LENGTH, length);
    if (qd_array_count(query) != (size_t)length)
        return qd_job_about_input(job, QD_QUERY_INPUT,
                                  qd_fail(job->context, QD_ERROR_ARGUMENT,
                                          "the query has %zu values, and each item has %d",
                                          qd_array_count(query), length));
    QD_TRY(qd_job_about_input(job, QD_QUERY_INPUT, check_finite(job->context, query, "query")));
    return check_finite(job->context, descriptors, "descriptors");
}

qd_status qd_compare_query(qd_job *job, const qd_array *descriptors, const qd_array *query,
                           bool has_structure, qd_array *distances)
{
    QD_TRY(check(job, descriptors, query, has_structure));
    qd_query self = {query->data, descriptors->data, (int)descriptors->shape[0],
                     (int)descriptors->shape[1]};
    self.compared = has_structure ? QD_DESCRIPTOR_LENGTH : self.length;
    if (has_structure && !is_flat(self.query)) {
        list_windows(&self, QD_GRID / 2);
        self.item_windows = self.window_count;
        list_windows(&self, QD_SMALL_GRID);
    }
    QD_TRY(qd_array_adopt(job->context, calloc((size_t)self.count, sizeof(float)), QD_F32, 1,
                          QD_SHAPE(self.count), distances));
    return qd_job_done(job, job->gl ? qd_query_on_gl(job->gl, &self, distances->data)
                                    : qd_query_on_cpu(&self, distances->data));
}
