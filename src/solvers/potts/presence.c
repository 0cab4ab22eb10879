#include "solvers/potts/presence.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>

#include "core/context.h"
#include "core/memory.h"

qd_status qd_check_neighbours(qd_context *context, int neighbours)
{
    return neighbours == QD_AUTO || neighbours % 2 == 0
               ? QD_OK
               : qd_fail(context, QD_ERROR_ARGUMENT, "neighbors must be 4, 6 or 8, not %d",
                         neighbours);
}

static bool all_take_part(const qd_presence_rule *rule)
{
    const qd_raster *values = &rule->values;
    return !rule->mask.data &&
           (!values->data || (!values->has_alpha && isnan(rule->nodata) &&
                              values->sample != QD_F32 && values->sample != QD_F64));
}

/* A mask lets through what is not 0 in some band. */
static void apply_mask(const qd_raster *mask, qd_voxel first, int count, uint8_t *present)
{
    uint8_t is_set[QD_CHUNK] = {0};
    uint8_t has_data[QD_CHUNK];
    double values[QD_CHUNK];
    for (int band = 0; band < mask->bands; band++) {
        qd_raster_read(mask, first, band, count, values);
        for (int i = 0; i < count; i++)
            is_set[i] |= values[i] != 0;
    }
    qd_raster_find_data(mask, NAN, first, count, has_data);
    for (int i = 0; i < count; i++)
        present[i] &= is_set[i] & has_data[i];
}

static size_t mark_row(const qd_presence_rule *rule, int row, uint8_t *present)
{
    const int width = rule->extent.width;
    memset(present, 1, (size_t)width);
    for (int x = 0; x < width; x += QD_CHUNK) {
        const qd_voxel first = qd_voxel_in_row(rule->extent, x, row);
        const int count = qd_min(QD_CHUNK, width - x);
        if (rule->values.data)
            qd_raster_find_data(&rule->values, rule->nodata, first, count, present + x);
        if (rule->mask.data)
            apply_mask(&rule->mask, first, count, present + x);
    }
    unsigned marked = 0;
    for (int x = 0; x < width; x++)
        marked += present[x];
    return marked;
}

/* It keeps two slices, so that it stays a volume. */
static qd_extent find_box(qd_extent whole, const uint8_t *present, qd_voxel *origin)
{
    qd_voxel low = {INT_MAX, INT_MAX, whole.depth - 2};
    qd_voxel high = {0};
    for (int row = 0; row < qd_extent_rows(whole); row++, present += whole.width) {
        const uint8_t *first = memchr(present, 1, (size_t)whole.width);
        if (!first)
            continue;
        const uint8_t *last = memrchr(present, 1, (size_t)whole.width);
        const qd_voxel at = qd_voxel_in_row(whole, (int)(first - present), row);
        low = (qd_voxel){qd_min(low.x, at.x), qd_min(low.y, at.y), qd_min(low.z, at.z)};
        high = (qd_voxel){qd_max(high.x, (int)(last - present)), qd_max(high.y, at.y), at.z};
    }
    *origin = low;
    return (qd_extent){high.x - low.x + 1, high.y - low.y + 1, qd_max(high.z - low.z + 1, 2)};
}

static void void_the_rest(const qd_lattice *lattice, const uint8_t *present)
{
#pragma omp parallel for
    for (int row = 0; row < qd_extent_rows(lattice->extent); row++) {
        const qd_voxel first =
            qd_voxel_sum(lattice->origin, qd_voxel_in_row(lattice->extent, 0, row));
        const uint8_t *marks = present + qd_voxel_index(lattice->whole, first);
        const qd_voxel_row labels = qd_row_of_voxels(lattice, &lattice->labels, row, 0);
        for (int odd = 0; odd < 2; odd++) {
            uint8_t *half = labels.halves[odd];
            for (int i = 0, end = (lattice->extent.width + 1 - odd) / 2; i < end; i++)
                half[i] = marks[2 * i + odd] ? 0 : QD_VOID;
        }
    }
}

bool qd_lattice_for(const qd_presence_rule *rule, bool may_crop, qd_gl *gl, int classes,
                    int neighbours, qd_lattice *lattice, size_t *count)
{
    const qd_extent whole = rule->extent;
    const size_t all = qd_extent_count(whole);
    uint8_t *present = all_take_part(rule) ? NULL : qd_large_array(all, 1);
    if (!present && !all_take_part(rule))
        return false;
    size_t marked = present ? 0 : all;
#pragma omp parallel for reduction(+ : marked) if (present)
    for (int row = 0; row < (present ? qd_extent_rows(whole) : 0); row++)
        marked += mark_row(rule, row, present + (size_t)row * (size_t)whole.width);
    qd_voxel origin = {0};
    const bool crops = may_crop && whole.depth > 1 && marked > 0 && marked < all;
    *lattice = qd_lattice_of_volume(gl, crops ? find_box(whole, present, &origin) : whole, classes,
                                    neighbours != QD_AUTO ? neighbours
                                    : rule->is_volume     ? 6
                                                          : 8);
    lattice->whole = whole;
    lattice->origin = origin;
    lattice->is_volume = rule->is_volume;
    const bool has_memory = qd_lattice_start_labels(lattice);
    if (has_memory && marked < all)
        void_the_rest(lattice, present);
    qd_drop_pages(present, all);
    free(present);
    *count = marked;
    return has_memory;
}

/* Where few take part, a random voxel would seldom be one of them. */
static int take_evenly(const qd_lattice *lattice, size_t present, int count, qd_voxel *voxels)
{
    size_t seen = 0;
    int taken = 0;
    for (int row = 0; row < qd_extent_rows(lattice->extent); row++) {
        const qd_voxel_row labels = qd_row_of_voxels(lattice, &lattice->labels, row, 0);
        for (int x = 0; x < lattice->extent.width && taken < count; x++)
            if (QD_IN_ROW(uint8_t, labels, x) != QD_VOID &&
                seen++ * (size_t)count >= (size_t)taken * present)
                voxels[taken++] = qd_voxel_in_row(lattice->extent, x, row);
    }
    return taken;
}

int qd_lattice_draw(const qd_lattice *lattice, size_t present, qd_random *random, int count,
                    qd_voxel *voxels)
{
    const qd_extent extent = lattice->extent;
    if (present > 0 && present < qd_extent_count(extent) / 32)
        return take_evenly(lattice, present, count, voxels);
    for (int taken = 0; taken < count;) {
        const int x = (int)qd_random_below(random, (uint32_t)extent.width);
        const int row = (int)qd_random_below(random, (uint32_t)qd_extent_rows(extent));
        voxels[taken] = qd_voxel_in_row(extent, x, row);
        taken += present == 0 || *qd_voxel_label(lattice, voxels[taken]) != QD_VOID;
    }
    return count;
}
