#include "methods/refine/map.h"

#include <math.h>
#include <stdlib.h>

#include "core/context.h"
#include "core/memory.h"
#include "core/simd.h"

/* A class is dropped unless it is somewhere within these log odds of the likeliest. */
static const float LIKELY = 1.5F;

typedef struct reading {
    qd_bands bands;
    int classes;
    bool are_logits;
    float white;
} reading;

/* How far two shapes' proportions are apart, as a factor. */
static double distortion(double width, double height, const qd_image *photo)
{
    return exp(fabs(log(width * photo->height / (height * photo->width))));
}

/* A map has the photo's proportions, or is square as many networks make it. */
static qd_status check_shape(qd_context *context, const qd_bands *bands, bool first,
                             const qd_image *photo)
{
    const qd_bands other = qd_other_order(bands, first);
    const double own = distortion(bands->width, bands->height, photo);
    const bool fits_other =
        distortion(other.width, other.height, photo) < 1.1 || other.width == other.height;
    if (!bands->is_flat && bands->width != bands->height && own > 1.25 && fits_other)
        return qd_fail(context, QD_ERROR_ARGUMENT,
                       "a map of %dx%d with %d classes does not fit a photo of %dx%d; %s",
                       bands->width, bands->height, bands->count, photo->width, photo->height,
                       qd_order_hint(first));
    if (bands->count > QD_MAX_LABELS)
        return qd_fail(context, QD_ERROR_ARGUMENT, "there can be up to %d classes, not %d; %s",
                       QD_MAX_LABELS, bands->count, qd_order_hint(first));
    if (bands->count >= 8 && bands->width != bands->height && fits_other)
        qd_notice(context, "the map is read as %dx%d with %d classes; %s", bands->width,
                  bands->height, bands->count, qd_order_hint(first));
    else if (bands->width != bands->height && own > 1.25 && qd_min(bands->width, bands->height) > 4)
        qd_notice(context, "the map of %dx%d is stretched over a photo of other proportions, %dx%d",
                  bands->width, bands->height, photo->width, photo->height);
    return QD_OK;
}

static bool is_allowed(const reading *self, float value)
{
    const float slack = 0.25F; /* for a map that was resized with overshoot */
    return self->are_logits ? !isnan(value)
                            : value >= -slack * self->white && value <= (1 + slack) * self->white;
}

typedef struct range {
    float least, largest;   /* with 0 among the values */
    float largest_unmarked; /* leaving out 255, the usual mark of a pixel to ignore */
} range;

static range range_of(const qd_bands *bands)
{
    const size_t count = (size_t)bands->width * (size_t)bands->height * (size_t)bands->count;
    range found = {0};
    for (size_t i = 0; i < count; i++) {
        const float value = bands->values[i];
        found.least = qd_least(value, found.least);
        found.largest = qd_most(value, found.largest);
        found.largest_unmarked = qd_most(value == UINT8_MAX ? 0 : value, found.largest_unmarked);
    }
    return found;
}

static void notice_probabilities_as_logits(qd_context *context, range values)
{
    if (values.least == 0 && values.largest > 0 && values.largest <= 1)
        qd_notice(context, "the logits are all from 0 to 1; for probabilities, leave out --logits");
}

/* The least of 1, 255 and 65535 that holds them, or else their type's largest value. */
static float white_of_integers(qd_context *context, const qd_bands *bands, qd_sample given_as)
{
    enum { FEW_CLASSES = 64 };
    const range values = range_of(bands);
    if (bands->count == 1 && values.largest > 1 && values.largest_unmarked > 0 &&
        values.largest_unmarked <= FEW_CLASSES)
        qd_notice(context, "the map seems to hold class numbers, and is read as probabilities out "
                           "of 255; give each class a band");
    return values.largest <= 1            ? 1
           : values.largest <= UINT8_MAX  ? UINT8_MAX
           : values.largest <= UINT16_MAX ? UINT16_MAX
                                          : (float)qd_full_scale(given_as);
}

static qd_status check_values(qd_context *context, const reading *self)
{
    const qd_bands *bands = &self->bands;
    const size_t pixels = (size_t)bands->width * (size_t)bands->height;
    const size_t count = pixels * (size_t)bands->count;
    for (size_t i = 0; i < count; i++) {
        const float value = bands->values[i];
        if (is_allowed(self, value))
            continue;
        const size_t pixel = i / bands->pixel_step % pixels;
        const size_t place[] = {pixel / (size_t)bands->width, pixel % (size_t)bands->width};
        if (isnan(value))
            return qd_fail(context, QD_ERROR_ARGUMENT, "a value is NaN at row %zu, column %zu",
                           place[0], place[1]);
        return qd_fail(
            context, QD_ERROR_ARGUMENT,
            "%g at row %zu, column %zu is no probability from 0 to 1; for logits, give --logits",
            (double)value, place[0], place[1]);
    }
    return QD_OK;
}

static float finite_value(const reading *self, int x, int y, int band)
{
    return qd_least(qd_most(*qd_band_value(&self->bands, x, y, band), -1e30F), 1e30F);
}

/* A pixel's logits, or its probabilities up to a common factor. Returns the largest. */
static float read_pixel(const reading *self, int x, int y, float *values)
{
    const bool has_one = self->bands.count == 1;
    float largest = values[0] = !has_one           ? finite_value(self, x, y, 0)
                                : self->are_logits ? 0
                                                   : self->white - finite_value(self, x, y, 0);
    for (int k = 1; k < self->classes; k++) {
        values[k] = finite_value(self, x, y, k - has_one);
        largest = qd_most(values[k], largest);
    }
    return largest;
}

static void choose_classes(const reading *self, qd_class_map *map)
{
    const float likely_share = expf(-LIKELY);
    uint8_t is_likely[QD_MAX_LABELS] = {0};
#pragma omp parallel for reduction(| : is_likely[:QD_MAX_LABELS])
    for (int y = 0; y < map->height; y++) {
        for (int x = 0; x < map->width; x++) {
            float values[QD_MAX_LABELS];
            const float largest = read_pixel(self, x, y, values);
            const float least = self->are_logits ? largest - LIKELY : largest * likely_share;
            /* Where no class has any probability, none is likely. */
            const int end = self->are_logits || largest > 0 ? self->classes : 0;
            for (int k = 0; k < end; k++)
                is_likely[k] |= values[k] >= least;
        }
    }
    for (int k = 0; k < self->classes; k++)
        if (is_likely[k] || self->classes == 2)
            map->numbers[map->classes++] = (uint8_t)k;
    map->classes = qd_max(map->classes, 1);
}

static void fill_row(const reading *self, float limit, const qd_class_map *map, int y)
{
    const float least_share = expf(-limit);
    for (int x = 0; x < map->width; x++) {
        float values[QD_MAX_LABELS];
        const float largest = read_pixel(self, x, y, values);
        for (int k = 0; k < map->classes; k++) {
            const float value = values[map->numbers[k]];
            qd_class_map_row(map, k, y)[x] = self->are_logits ? qd_least(largest - value, limit)
                                             : value >= largest || largest <= 0 ? 0
                                             : value <= largest * least_share
                                                 ? limit
                                                 : logf(largest / value);
        }
    }
}

static void measure_classes(qd_class_map *map, float limit)
{
    const size_t count = (size_t)map->width * (size_t)map->height;
    size_t wins[QD_MAX_LABELS] = {0};
    double margins = 0;
    for (size_t i = 0; i < count; i++) {
        float margin = limit;
        int winners = 0;
        for (int k = 0; k < map->classes; k++) {
            const float cost = map->costs[(size_t)k * count + i];
            wins[k] += cost == 0;
            winners += cost == 0;
            margin = qd_least(cost > 0 ? cost : limit, margin);
        }
        margins += winners > 1 ? 0 : margin;
    }
    for (int k = 0; k < map->classes; k++)
        map->shares[k] = (float)wins[k] / (float)count;
    map->margin = (float)(margins / (double)count);
}

qd_status qd_class_map_create(qd_context *context, const qd_value *input, const qd_image *photo,
                              const qd_refine_params *params, qd_class_map *map)
{
    reading self = {.are_logits = params->logits, .white = 1};
    const qd_bands *bands = &self.bands;
    QD_TRY(qd_array_as_bands(context, &input->array, (qd_order){false, params->channels_first},
                             "probabilities", &self.bands));
    QD_TRY(check_shape(context, bands, params->channels_first, photo));
    if (self.are_logits)
        notice_probabilities_as_logits(context, range_of(bands));
    else if (qd_full_scale(input->given_as) > 1)
        self.white = white_of_integers(context, bands, input->given_as);
    QD_TRY(check_values(context, &self));
    self.classes = qd_max(bands->count, 2);
    *map = (qd_class_map){bands->width, bands->height, self.classes, bands->count == 1,
                          bands->is_flat};
    choose_classes(&self, map);
    map->costs = qd_large_array((size_t)map->classes * (size_t)map->height,
                                (size_t)map->width * sizeof(float));
    if (!map->costs)
        return qd_out_of_memory(context);
#pragma omp parallel for
    for (int y = 0; y < map->height; y++)
        fill_row(&self, (float)params->max_logit, map, y);
    measure_classes(map, (float)params->max_logit);
    return QD_OK;
}
