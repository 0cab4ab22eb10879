#include "methods/segment/channels.h"

#include <math.h>
#include <stdlib.h>

#include "methods/segment/components.h"

enum { USUAL_COMPONENTS = 6, HEADROOM = 4 };

/* Of the values that take part; and of those that have a like value next to them in their row. */
typedef struct range {
    double low, high, paired_low, paired_high;
} range;

typedef struct filling {
    qd_channels *channels;
    const qd_raster *values;
    qd_lattice *lattice;
} filling;

static bool is_narrow(qd_sample sample)
{
    return qd_sample_size(sample) <= 2;
}

void qd_channels_start(qd_channels *self, const qd_raster *values, int count)
{
    const qd_sample sample = values->sample;
    const bool is_byte = qd_sample_size(sample) == 1;
    const bool is_signed = sample == QD_I8 || sample == QD_I16 || values->offset != 0;
    self->count = count;
    self->gain = is_byte ? 1 : is_narrow(sample) ? 1.0 / QD_BYTE_LEVEL : 255;
    self->shift = is_signed ? self->gain * (is_byte ? 128 : 32768) : 0;
    self->are_alike = true;
    self->finest_gap = is_byte ? QD_BYTE_LEVEL : 1;
    for (int c = 0; c < QD_MAX_COMPONENTS; c++) {
        self->offset[c] = 0;
        self->scale[c] = 1.0 / QD_BYTE_LEVEL;
        self->least[c] = -INFINITY;
        self->most[c] = INFINITY;
    }
}

void qd_channels_set_range(qd_channels *self, double low, double high)
{
    for (int c = 0; c < QD_MAX_COMPONENTS; c++) {
        self->offset[c] = high >= low ? low : self->offset[c];
        self->scale[c] = high > low ? (high - low) / (QD_SAMPLE_LEVELS - 1) : self->scale[c];
    }
}

static qd_voxel voxel_of(const filling *self, int x, int row)
{
    return qd_voxel_sum(self->lattice->origin, qd_voxel_in_row(self->lattice->extent, x, row));
}

/* Every channel's values along a part of a row, on the working scale. */
QD_INLINE void read_channels(const filling *self, qd_voxel first, int count,
                             double values[][QD_CHUNK])
{
    const qd_channels *channels = self->channels;
    const qd_band_weights *projection = &channels->projection;
    for (int c = 0; c < channels->count; c++) {
        if (projection->bands > 0)
            memset(values[c], 0, sizeof values[c]);
        else
            qd_raster_read(self->values, first, c % self->values->bands, count, values[c]);
    }
    for (int band = 0; band < projection->bands; band++) {
        double own[QD_CHUNK];
        qd_raster_read(self->values, first, band, count, own);
        for (int c = 0; c < channels->count; c++)
            for (int i = 0; i < count; i++)
                values[c][i] += projection->weights[c][band] * own[i];
    }
    for (int c = 0; c < channels->count; c++)
        for (int i = 0; i < count; i++)
            values[c][i] = channels->gain * values[c][i] + channels->shift;
}

static range join(range one, range other)
{
    return (range){fmin(one.low, other.low), fmax(one.high, other.high),
                   fmin(one.paired_low, other.paired_low),
                   fmax(one.paired_high, other.paired_high)};
}

static const range NO_RANGE = {INFINITY, -INFINITY, INFINITY, -INFINITY};

QD_INLINE range range_of(const double *values, const uint8_t *present, int count)
{
    double lows[QD_CHUNK + 1];
    double highs[QD_CHUNK + 1];
    for (int i = 0; i < count; i++) {
        lows[i] = present[i] ? values[i] : INFINITY;
        highs[i] = present[i] ? values[i] : -INFINITY;
    }
    double low = lows[count] = INFINITY;
    double high = highs[count] = -INFINITY;
    double paired_low = low;
    double paired_high = high;
#pragma omp simd reduction(min : low, paired_low) reduction(max : high, paired_high)
    for (int i = 0; i < count; i++) {
        const double pair_low = lows[i] > lows[i + 1] ? lows[i] : lows[i + 1];
        const double pair_high = highs[i] < highs[i + 1] ? highs[i] : highs[i + 1];
        low = lows[i] < low ? lows[i] : low;
        high = highs[i] > high ? highs[i] : high;
        paired_low = pair_low < paired_low ? pair_low : paired_low;
        paired_high = pair_high > paired_high ? pair_high : paired_high;
    }
    return (range){low, high, paired_low, paired_high};
}

QD_INLINE void read_presence(qd_voxel_row labels, int x, int count, uint8_t *present)
{
    for (int odd = 0; odd < 2; odd++) {
        const uint8_t *half = (const uint8_t *)labels.halves[odd] + x / 2;
        for (int i = 0; i < (count + 1 - odd) / 2; i++)
            present[2 * i + odd] = half[i] != QD_VOID;
    }
}

QD_VECTORISED static void measure_row(const filling *self, int row, range *ranges)
{
    const qd_lattice *lattice = self->lattice;
    const qd_voxel_row labels = qd_row_of_voxels(lattice, &lattice->labels, row, 0);
    for (int x = 0; x < lattice->extent.width; x += QD_CHUNK) {
        const int count = qd_min(QD_CHUNK, lattice->extent.width - x);
        double values[QD_MAX_COMPONENTS][QD_CHUNK];
        uint8_t present[QD_CHUNK] = {0};
        read_channels(self, voxel_of(self, x, row), count, values);
        read_presence(labels, x, count, present);
        for (int c = 0; c < self->channels->count; c++)
            ranges[c] = join(ranges[c], range_of(values[c], present, count));
    }
}

static void measure(const filling *self, range ranges[QD_MAX_COMPONENTS])
{
    for (int c = 0; c < QD_MAX_COMPONENTS; c++)
        ranges[c] = NO_RANGE;
#pragma omp parallel
    {
        range own[QD_MAX_COMPONENTS];
        for (int c = 0; c < QD_MAX_COMPONENTS; c++)
            own[c] = NO_RANGE;
#pragma omp for
        for (int row = 0; row < qd_extent_rows(self->lattice->extent); row++)
            measure_row(self, row, own);
#pragma omp critical(qd_channel_ranges)
        for (int c = 0; c < QD_MAX_COMPONENTS; c++)
            ranges[c] = join(ranges[c], own[c]);
    }
}

/* A lone value that lies several times the others' range beyond them is a hot pixel. */
static void leave_out_outliers(qd_channels *self, int c, range *found)
{
    const double reach = 3 * (found->paired_high - found->paired_low);
    if (reach > 0 && found->low < found->paired_low - reach)
        self->least[c] = found->low = found->paired_low;
    if (reach > 0 && found->high > found->paired_high + reach)
        self->most[c] = found->high = found->paired_high;
}

static void add_headroom(const qd_channels *self, range *found)
{
    const double low = found->low - self->shift;
    const double high = found->high - self->shift;
    found->low = self->shift + fmin(low * HEADROOM, low / HEADROOM);
    found->high = self->shift + fmax(high * HEADROOM, high / HEADROOM);
}

/* K-means measures in samples, so a step of each channel is the same share of its unit. */
static void scale_by_units(qd_channels *self, const range *ranges, const double *units)
{
    double widest = 0;
    for (int c = 0; c < self->count; c++)
        widest = fmax(widest, (ranges[c].high - ranges[c].low) / units[c]);
    for (int c = 0; c < self->count; c++) {
        self->offset[c] = ranges[c].low;
        self->scale[c] = (widest > 0 ? widest : 1) * units[c] / (QD_SAMPLE_LEVELS - 1);
    }
}

static void choose_scales(const filling *self, qd_channel_choices choices, const double *units)
{
    qd_channels *channels = self->channels;
    const bool are_exact =
        is_narrow(self->values->sample) && channels->are_alike && !choices.has_headroom;
    if (are_exact && !choices.clips_outliers)
        return;
    range ranges[QD_MAX_COMPONENTS];
    range all = NO_RANGE;
    measure(self, ranges);
    for (int c = 0; c < channels->count; c++) {
        if (choices.clips_outliers)
            leave_out_outliers(channels, c, &ranges[c]);
        if (choices.has_headroom)
            add_headroom(channels, &ranges[c]);
        all = join(all, ranges[c]);
    }
    if (are_exact)
        return;
    channels->finest_gap = 1;
    if (channels->are_alike)
        qd_channels_set_range(channels, all.low, all.high);
    else
        scale_by_units(channels, ranges, units);
}

/* Returns how many outliers it clipped. */
QD_VECTORISED static int convert_row(const filling *self, int row)
{
    const qd_lattice *lattice = self->lattice;
    const qd_channels *channels = self->channels;
    const qd_voxel_row labels = qd_row_of_voxels(lattice, &lattice->labels, row, 0);
    int outliers = 0;
    for (int x = 0; x < lattice->extent.width; x += QD_CHUNK) {
        const int count = qd_min(QD_CHUNK, lattice->extent.width - x);
        double values[QD_MAX_COMPONENTS][QD_CHUNK];
        bool was_clipped[QD_CHUNK] = {false};
        read_channels(self, voxel_of(self, x, row), count, values);
        for (int c = 0; c < channels->count; c++) {
            const qd_voxel_row samples = qd_row_of_voxels(lattice, &lattice->samples, row, c);
            const bool clips = isfinite(channels->least[c]) || isfinite(channels->most[c]);
            for (int i = 0; clips && i < count; i++) {
                const double held = qd_clamp(values[c][i], channels->least[c], channels->most[c]);
                const bool is_clipped =
                    held != values[c][i] && QD_IN_ROW(uint8_t, labels, x + i) != QD_VOID;
                outliers += is_clipped && !was_clipped[i];
                was_clipped[i] |= is_clipped;
                values[c][i] = held;
            }
            for (int odd = 0; odd < 2; odd++) {
                uint16_t *half = (uint16_t *)samples.halves[odd] + x / 2;
                for (int i = 0; i < (count + 1 - odd) / 2; i++)
                    half[i] = qd_nearest_sample(channels, c, values[c][2 * i + odd]);
            }
        }
    }
    return outliers;
}

/* The usual picture needs no arithmetic. */
static void copy_row(const filling *self, int row)
{
    const qd_lattice *lattice = self->lattice;
    const int64_t step = 2 * self->values->x_step;
    const bool is_byte = self->values->sample == QD_U8;
    for (int c = 0; c < self->channels->count; c++) {
        const qd_voxel_row samples = qd_row_of_voxels(lattice, &lattice->samples, row, c);
        for (int odd = 0; odd < qd_min(lattice->extent.width, 2); odd++) {
            const uint8_t *from =
                qd_raster_place(self->values, voxel_of(self, odd, row), c % self->values->bands);
            uint16_t *half = samples.halves[odd];
            const int count = (lattice->extent.width + 1 - odd) / 2;
            for (int i = 0; is_byte && i < count; i++)
                half[i] = (uint16_t)(from[i * step] * QD_BYTE_LEVEL);
            for (int i = 0; !is_byte && i < count; i++)
                memcpy(&half[i], from + i * step, sizeof *half);
        }
    }
}

static bool can_copy(const filling *self)
{
    const qd_channels *channels = self->channels;
    bool can = self->values->sample <= QD_U16 && channels->projection.bands == 0;
    for (int c = 0; c < channels->count; c++)
        can &= channels->offset[c] == 0 && channels->scale[c] == 1.0 / QD_BYTE_LEVEL &&
               isinf(channels->least[c]) && isinf(channels->most[c]);
    return can;
}

static bool is_grey(const filling *self)
{
    const qd_lattice *lattice = self->lattice;
    for (int row = 0; row < qd_extent_rows(lattice->extent); row++) {
        const qd_voxel_row labels = qd_row_of_voxels(lattice, &lattice->labels, row, 0);
        for (int x = 0; x < lattice->extent.width; x += QD_CHUNK) {
            const int count = qd_min(QD_CHUNK, lattice->extent.width - x);
            double values[3][QD_CHUNK];
            for (int c = 0; c < 3; c++)
                qd_raster_read(self->values, voxel_of(self, x, row), c, count, values[c]);
            for (int i = 0; i < count; i++)
                if ((values[0][i] != values[1][i] || values[2][i] != values[1][i]) &&
                    QD_IN_ROW(uint8_t, labels, x + i) != QD_VOID)
                    return false;
        }
    }
    return true;
}

qd_status qd_channels_follow(qd_context *context, qd_channels *self, int bands,
                             const qd_band_model *model)
{
    const int wanted = qd_model_bands(model);
    const bool is_plain = model->projection.bands == 0;
    self->count = model->mixture.channels;
    self->projection = model->projection;
    if (wanted == bands || (is_plain && wanted == 3 && bands == 1))
        return QD_OK;
    if (wanted == 1 && bands == 3)
        return qd_fail(context, QD_ERROR_ARGUMENT,
                       "the model is for grey images, and this one is in colour");
    return qd_fail(context, QD_ERROR_ARGUMENT, "the model is for %d band%s, and the input has %d",
                   wanted, wanted == 1 ? "" : "s", bands);
}

/* Colours share a scale, as a picture's always do, unless their noise shows them to be in other
 * units. */
static bool are_like_colours(const double *noise, int bands)
{
    return bands == 3 &&
           fmax(fmax(noise[0], noise[1]), noise[2]) <= 4 * fmin(fmin(noise[0], noise[1]), noise[2]);
}

/* `units` gets each channel's noise, where they differ. */
static qd_status choose_channels(qd_context *context, const filling *self,
                                 qd_channel_choices choices, size_t present, double *units)
{
    qd_channels *channels = self->channels;
    const bool wants_colour = choices.model && qd_model_bands(choices.model) == 3;
    const int bands =
        self->values->bands == 3 && !wants_colour && is_grey(self) ? 1 : self->values->bands;
    const int components = choices.components != QD_AUTO ? qd_min(choices.components, bands)
                           : bands > QD_MAX_COMPONENTS   ? USUAL_COMPONENTS
                                                         : bands;
    qd_channels_start(channels, self->values, components);
    if (choices.model)
        QD_TRY(qd_channels_follow(context, channels, bands, choices.model));
    const bool projects = !choices.model && components < bands;
    double noise[QD_MAX_BANDS];
    if (projects || (bands > 1 && channels->projection.bands == 0 && !choices.has_one_unit)) {
        if (!qd_study_bands(self->values, self->lattice, present, projects ? components : 0, noise,
                            &channels->projection))
            return qd_out_of_memory(context);
        channels->are_alike = are_like_colours(noise, bands);
        for (int c = 0; !projects && c < bands; c++)
            units[c] = noise[c];
    }
    if (channels->projection.bands > 0) {
        channels->gain = 1;
        channels->shift = 0;
        channels->are_alike = false;
    }
    return QD_OK;
}

qd_status qd_channels_fill(qd_context *context, qd_channels *self, const qd_raster *values,
                           qd_channel_choices choices, qd_lattice *lattice, size_t present)
{
    const filling work = {self, values, lattice};
    double units[QD_MAX_COMPONENTS] = {1, 1, 1, 1, 1, 1, 1, 1};
    QD_TRY(choose_channels(context, &work, choices, present, units));
    if (!qd_planes_create(lattice, &lattice->samples, self->count, sizeof(uint16_t)))
        return qd_out_of_memory(context);
    choose_scales(&work, choices, units);
    const bool copies = can_copy(&work);
    int outliers = 0;
#pragma omp parallel for reduction(+ : outliers)
    for (int row = 0; row < qd_extent_rows(lattice->extent); row++) {
        if (copies)
            copy_row(&work, row);
        else
            outliers += convert_row(&work, row);
    }
    self->outliers = outliers;
    return QD_OK;
}
