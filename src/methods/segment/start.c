#include "methods/segment/start.h"

#include <math.h>
#include <stdlib.h>

#include "core/context.h"

/* A mark is a colour as 0xRRGGBB, so a grey value is a multiple of GREY. */
enum { GREY = 0x010101, NO_MARK = -1, BAD_MARK = -2, UNMARKED_SITE = QD_VOID - 1 };

/* A few pixels say little about a spread, so each covariance leans on the common one. */
static const double PRIOR_PIXELS = 10;

qd_start qd_plain_start(int classes)
{
    qd_start made = {classes};
    for (int k = 0; k < classes; k++)
        made.numbers[k] = (uint8_t)k;
    return made;
}

static qd_status refuse_label(qd_context *context, qd_voxel at, int label, int classes)
{
    return qd_fail(context, QD_ERROR_ARGUMENT,
                   "the starting label at (%d, %d) is %d, and there are %d classes", at.x, at.y,
                   label, classes);
}

qd_status qd_lay_start(qd_context *context, const qd_raster *map, qd_lattice *lattice)
{
    if (map->bands != 1 || map->has_alpha || map->sample != QD_U8)
        return qd_fail(context, QD_ERROR_ARGUMENT, "the starting label map must be 8-bit grey");
    for (int y = 0; y < lattice->extent.height; y++) {
        const uint8_t *given = qd_raster_place(map, (qd_voxel){0, y}, 0);
        const qd_voxel_row labels = qd_row_of_voxels(lattice, &lattice->labels, y, 0);
        for (int x = 0; x < lattice->extent.width; x++) {
            const uint8_t label = given[x] == QD_NO_LABEL ? 0 : given[x];
            if (label >= lattice->classes)
                return refuse_label(context, (qd_voxel){x, y}, label, lattice->classes);
            if (QD_IN_ROW(uint8_t, labels, x) != QD_VOID)
                QD_IN_ROW(uint8_t, labels, x) = label;
        }
    }
    return QD_OK;
}

typedef struct reader {
    qd_context *context;
    const qd_raster *map;
    qd_lattice *lattice;
    int unlabeled;             /* the mark that says nothing */
    int marks[QD_MAX_CLASSES]; /* in the order in which they were met */
    qd_voxel firsts[QD_MAX_CLASSES];
    size_t sizes[QD_MAX_CLASSES], marked, unmarked;
    int count;
} reader;

static bool is_clear(const qd_raster *map, qd_voxel at)
{
    return map->has_alpha && qd_raster_value(map, at, map->bands) < qd_full_scale(map->sample) / 2;
}

static bool is_layer(const qd_raster *map)
{
    for (int row = 0; map->has_alpha && row < qd_extent_rows(map->extent); row++)
        for (int x = 0; x < map->extent.width; x++)
            if (is_clear(map, qd_voxel_in_row(map->extent, x, row)))
                return true;
    return false;
}

static int mark_at(const reader *self, qd_voxel at)
{
    int mark = 0;
    for (int band = 0; band < self->map->bands; band++) {
        const double value = qd_raster_value(self->map, at, band);
        if (isnan(value) || is_clear(self->map, at))
            return NO_MARK;
        if (!(value >= 0 && value <= UINT8_MAX) || value != floor(value))
            return BAD_MARK;
        mark = self->map->bands == 1 ? (int)value * GREY : mark << 8 | (int)value;
    }
    return mark == self->unlabeled ? NO_MARK : mark;
}

/* The list's count, if the mark is not in it. */
static int place_of(const reader *self, int mark)
{
    int place = 0;
    while (place < self->count && self->marks[place] != mark)
        place++;
    return place;
}

/* The site's label becomes the place of its mark in the list. */
static qd_status read_site(reader *self, qd_voxel site)
{
    uint8_t *label = qd_voxel_label(self->lattice, site);
    if (*label == QD_VOID)
        return QD_OK;
    const qd_voxel at = qd_voxel_sum(self->lattice->origin, site);
    const int mark = mark_at(self, at);
    if (mark == BAD_MARK)
        return qd_fail(self->context, QD_ERROR_ARGUMENT,
                       "the starting labels must be whole numbers from 0 to 255");
    *label = UNMARKED_SITE;
    ++*(mark == NO_MARK ? &self->unmarked : &self->marked);
    if (mark == NO_MARK)
        return QD_OK;
    *label = (uint8_t)place_of(self, mark);
    if (*label == QD_MAX_CLASSES)
        return qd_fail(self->context, QD_ERROR_ARGUMENT,
                       "the starting labels have more than %d values or colours; draw them with a "
                       "hard brush, and save them without loss",
                       QD_MAX_CLASSES);
    self->count += *label == self->count;
    self->marks[*label] = mark;
    if (self->sizes[*label]++ == 0)
        self->firsts[*label] = at;
    return QD_OK;
}

static bool are_numbers(const reader *self)
{
    bool all = true;
    for (int i = 0; i < self->count; i++)
        all &= self->marks[i] % GREY == 0 && self->marks[i] / GREY != QD_NO_LABEL;
    return all;
}

/* For a map that has fewer or more values than there must be classes. */
static qd_status match_classes(const reader *self, qd_start_rule rule, int *labels)
{
    for (int i = 0; are_numbers(self) && i < self->count; i++) {
        const int number = self->marks[i] / GREY;
        while (labels[i] < rule.classes &&
               (rule.model ? qd_class_number(rule.model, labels[i]) : labels[i]) != number)
            labels[i]++;
        if (labels[i] == rule.classes)
            return refuse_label(self->context, self->firsts[i], number, rule.classes);
    }
    if (are_numbers(self) && rule.model)
        return QD_OK;
    return qd_fail(self->context, QD_ERROR_ARGUMENT,
                   "the starting labels have %d classes, and %d are asked for", self->count,
                   rule.classes);
}

/* Gives each mark its label: they go by their values. */
static qd_status choose_labels(const reader *self, qd_start_rule rule, qd_start *start, int *labels)
{
    if (self->count < 2 && !rule.model)
        return qd_fail(self->context, QD_ERROR_ARGUMENT,
                       "the starting labels have %s, and need two or more; %d stands for no label",
                       self->count == 1 ? "one class" : "no class", rule.unlabeled);
    *start = qd_plain_start(rule.classes > 0 ? rule.classes : self->count);
    for (int k = 0; rule.model && k < rule.classes; k++)
        start->numbers[k] = (uint8_t)qd_class_number(rule.model, k);
    if (start->classes != self->count ||
        (rule.model && rule.model->has_numbers && are_numbers(self)))
        return match_classes(self, rule, labels);
    for (int i = 0; i < self->count; i++) {
        for (int other = 0; other < self->count; other++)
            labels[i] += self->marks[other] < self->marks[i];
        if (are_numbers(self))
            start->numbers[labels[i]] = (uint8_t)(self->marks[i] / GREY);
        start->is_mostly_zero |=
            self->marks[i] == 0 && self->unmarked == 0 && self->sizes[i] > self->marked / 10 * 9;
    }
    return QD_OK;
}

static bool has_unlisted_mark(const reader *self)
{
    const qd_extent extent = self->map->extent;
    for (int row = 0; row < qd_extent_rows(extent); row++) {
        for (int x = 0; x < extent.width; x++) {
            const int mark = mark_at(self, qd_voxel_in_row(extent, x, row));
            if (mark >= 0 && place_of(self, mark) == self->count)
                return true;
        }
    }
    return false;
}

static void relabel(const qd_lattice *lattice, const int *labels, qd_start *start)
{
    for (int row = 0; row < qd_extent_rows(lattice->extent); row++) {
        const qd_voxel_row sites = qd_row_of_voxels(lattice, &lattice->labels, row, 0);
        for (int x = 0; x < lattice->extent.width; x++) {
            uint8_t *label = &QD_IN_ROW(uint8_t, sites, x);
            if (*label < UNMARKED_SITE && start->strokes)
                start->strokes[start->stroke_pixels++] =
                    (qd_stroke_pixel){qd_voxel_in_row(lattice->extent, x, row), labels[*label]};
            if (*label != QD_VOID)
                *label = *label == UNMARKED_SITE ? 0 : (uint8_t)labels[*label];
        }
    }
}

qd_status qd_start_read(qd_context *context, const qd_raster *map, qd_start_rule rule,
                        qd_lattice *lattice, qd_start *start)
{
    if (map->bands != 1 && map->bands != 3)
        return qd_fail(context, QD_ERROR_ARGUMENT,
                       "the starting labels have %d bands, and must have one, or be in colour",
                       map->bands);
    reader self = {context, map, lattice, is_layer(map) ? NO_MARK : rule.unlabeled * GREY};
    int labels[QD_MAX_CLASSES] = {0};
    for (int row = 0; row < qd_extent_rows(lattice->extent); row++)
        for (int x = 0; x < lattice->extent.width; x++)
            QD_TRY(read_site(&self, qd_voxel_in_row(lattice->extent, x, row)));
    QD_TRY(choose_labels(&self, rule, start, labels));
    if (self.unmarked > 0 && !(start->strokes = calloc(self.marked + 1, sizeof *start->strokes)))
        return qd_out_of_memory(context);
    relabel(lattice, labels, start);
    start->has_lost_class = start->strokes && !rule.model &&
                            self.marked + self.unmarked < qd_extent_count(map->extent) &&
                            has_unlisted_mark(&self);
    return QD_OK;
}

void qd_pin_strokes(const qd_start *start, const qd_lattice *lattice)
{
    for (size_t i = 0; i < start->stroke_pixels; i++)
        for (int k = 0; k < lattice->classes; k++)
            *(float *)qd_voxel_value(lattice, &lattice->costs, start->strokes[i].at, k) =
                k == start->strokes[i].label ? 0 : 1e20F;
}

static void sum_strokes(const qd_start *start, const qd_pixels *pixels, const qd_classes *classes,
                        qd_moments *moments)
{
    qd_gaussian centres[QD_MAX_CLASSES];
    qd_prepare_means(classes, pixels, centres);
    memset(moments, 0, QD_MAX_CLASSES * sizeof *moments);
    for (size_t n = 0; n < start->stroke_pixels; n++) {
        const int k = start->strokes[n].label;
        const qd_site site = qd_pixels_site(pixels, start->strokes[n].at);
        double d[QD_MAX_COMPONENTS];
        moments[k].count++;
        for (int i = 0; i < pixels->channels.count; i++) {
            moments[k].sums[i] += d[i] = site.samples[i] - (double)centres[k].mean[i];
            for (int j = 0; j <= i; j++)
                moments[k].products[qd_triangle_index(i, j)] += d[i] * d[j];
        }
    }
}

void qd_learn_from_strokes(const qd_start *start, const qd_pixels *pixels,
                           const double *level_steps, qd_covariance covariance, qd_classes *classes)
{
    qd_moments moments[QD_MAX_CLASSES];
    for (int round = 0; round < 2; round++) { /* the second sums about the true means */
        sum_strokes(start, pixels, classes, moments);
        qd_update_means(classes, pixels, moments);
    }
    qd_update_covariances(classes, pixels, moments, level_steps);
    qd_pool_covariances(classes, covariance == QD_COVARIANCE_SHARED ? INFINITY : PRIOR_PIXELS);
}
