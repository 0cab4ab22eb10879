/* The scores on the CPU, a pair of tiles at a time. The windows' sums come from summed-area tables
 * in double, which are exact for whole samples. */
#include <math.h>
#include <omp.h>
#include <stdlib.h>

#include "core/simd.h"
#include "methods/match/match.h"

enum { LANES = QD_FFT_LANES, SPAN = 64, CORNERS_AT_ONCE = 4 };

/* A window's sum is that of the table at the corners of the template's opaque part, with signs. */
typedef struct corner {
    int x, y;
    double sign;
} corner;

typedef struct scoring {
    const qd_matcher *matcher;
    const qd_image *picture;
    qd_match_scale scale;
    const qd_frame *scores;
    corner *corners; /* and then some with no sign */
    int corner_count;
} scoring;

/* A thread's memory. */
typedef struct workspace {
    float *tiles[2]; /* channels x rows x columns, and a span to spare */
    float *row;      /* of correlations */
    /* The last rows of the tables, as a ring. A pixel has its channels, and then their squares. */
    double *tables;
    double *sums; /* of a row of windows, likewise */
    qd_fft_lanes *plane, *spectrum, *product;
} workspace;

/* Its first place, and how many it scores. */
typedef struct tile {
    int left, top, width, height;
} tile;

static tile tile_at(const qd_matcher *self, int index)
{
    const int left = index % self->across.tiles * self->across.step;
    const int top = index / self->across.tiles * self->down.step;
    return (tile){left, top, qd_min(self->across.step, self->across.places - left),
                  qd_min(self->down.step, self->down.places - top)};
}

static float *tile_row(const qd_matcher *self, float *values, int channel, int y)
{
    return values + (size_t)(channel * self->down.tile + y) * (size_t)self->across.tile;
}

/* Adds the samples less their centre, times the gain. The constant steps let it vectorise. */
QD_INLINE void add_samples(qd_sample sample, int step, const void *from, int count, float centre,
                           float gain, float *restrict to)
{
    for (int x = 0; x < count; x++) {
        const float value = sample == QD_U8    ? (float)((const uint8_t *)from)[x * step]
                            : sample == QD_U16 ? (float)((const uint16_t *)from)[x * step]
                                               : ((const float *)from)[x * step];
        to[x] += (value - centre) * gain;
    }
}

QD_VECTORISED static void add_channel(const qd_image *part, int y, int channel, float centre,
                                      float gain, float *to)
{
    const void *from =
        (char *)qd_image_row(part, y) + (size_t)channel * qd_sample_size(part->sample);
    if (part->sample == QD_U8 && part->channels == 1)
        add_samples(QD_U8, 1, from, part->width, centre, gain, to);
    else if (part->sample == QD_U8 && part->channels == 3)
        add_samples(QD_U8, 3, from, part->width, centre, gain, to);
    else
        add_samples(part->sample, part->channels, from, part->width, centre, gain, to);
}

/* A median of five samples is one of the picture's own values, and ignores a hot pixel. */
static float centre_of(const qd_image *part, int channel)
{
    float at[5];
    for (int i = 0; i < 5; i++)
        at[i] = (float)qd_stored_sample(part, part->width * (2 * i + 1) / 10,
                                        part->height * (2 * (2 * i % 5) + 1) / 10, channel);
    return qd_median_of_five(at[0], at[1], at[2], at[3], at[4]);
}

/* Beyond the picture it has zeros. */
static void load(const scoring *self, tile at, float *values)
{
    const qd_matcher *matcher = self->matcher;
    const int channels = matcher->template.channels;
    memset(values, 0, (size_t)(tile_row(matcher, values, channels, 0) - values) * sizeof *values);
    if (at.height <= 0)
        return;
    const qd_image part =
        qd_image_part(self->picture, at.left, at.top, at.width + matcher->template.width - 1,
                      at.height + matcher->template.height - 1);
    const bool is_luma = channels < qd_colour_channels(&part);
    for (int c = 0; c < qd_colour_channels(&part); c++) {
        const float centre = centre_of(&part, c);
        const float share = is_luma ? (float)qd_luma(c == 0, c == 1, c == 2) : 1;
        for (int y = 0; y < part.height; y++)
            add_channel(&part, y, c, centre, share * self->scale.gain,
                        tile_row(matcher, values, c % channels, y));
    }
}

QD_INLINE void extend_table(int channels, const float *row, size_t plane, int width,
                            const double *restrict above, double *restrict table)
{
    double sums[4] = {0};
    for (int x = 0; x < width; x++) {
        double squares = 0;
        for (int c = 0; c < channels; c++) {
            const double value = row[(size_t)c * plane + (size_t)x];
            sums[c] += value;
            squares += value * value;
        }
        sums[channels] += squares;
        for (int c = 0; c <= channels; c++)
            table[(x + 1) * (channels + 1) + c] = above[(x + 1) * (channels + 1) + c] + sums[c];
    }
}

static double *table_row(const qd_matcher *self, const workspace *room, int y)
{
    return room->tables + (size_t)(y % (self->template.height + 1)) *
                              (size_t)((self->across.tile + 1) * (self->template.channels + 1));
}

QD_INLINE void sum_windows(const scoring *self, int channels, const workspace *room, int y,
                           int width, float *restrict squares)
{
    double *restrict sums = room->sums;
    const double share = 1.0 / self->matcher->template.pixels;
    for (int first = 0; first < self->corner_count; first += CORNERS_AT_ONCE) {
        const corner *at = self->corners + first;
        const double *tables[CORNERS_AT_ONCE];
        for (int k = 0; k < CORNERS_AT_ONCE; k++)
            tables[k] = table_row(self->matcher, room, y + at[k].y) + at[k].x * (channels + 1);
        QD_INDEPENDENT_ITERATIONS
        for (int i = 0; i < width * (channels + 1); i++)
            sums[i] = (first > 0 ? sums[i] : 0) +
                      (at[0].sign * tables[0][i] + at[1].sign * tables[1][i]) +
                      (at[2].sign * tables[2][i] + at[3].sign * tables[3][i]);
    }
    for (int x = 0; x < width; x++) {
        double of_means = 0;
        for (int c = 0; c < channels; c++)
            of_means += sums[x * (channels + 1) + c] * sums[x * (channels + 1) + c];
        squares[x] = (float)(sums[x * (channels + 1) + channels] - share * of_means);
    }
}

QD_INLINE double measure(const scoring *self, int channels, const workspace *room, tile at,
                         float *values)
{
    const qd_matcher *matcher = self->matcher;
    const int width = at.width + matcher->template.width - 1;
    const int height = at.height + matcher->template.height - 1;
    const size_t plane = (size_t)matcher->across.tile * (size_t)matcher->down.tile;
    memset(room->tables, 0, (size_t)((width + 1) * (channels + 1)) * sizeof *room->tables);
    for (int y = 0; y < height; y++) {
        extend_table(channels, tile_row(matcher, values, 0, y), plane, width,
                     table_row(matcher, room, y), table_row(matcher, room, y + 1));
        const int top = y + 1 - matcher->template.height;
        if (top >= 0)
            sum_windows(self, channels, room, top, at.width,
                        qd_frame_row(self->scores, at.top + top) + at.left);
    }
    return table_row(matcher, room, height)[width * (channels + 1) + channels] / width / height;
}

/* Leaves each window's sum of squares about its means in the place of its score. Returns the mean
 * square of the tile. */
QD_VECTORISED static double measure_windows(const scoring *self, const workspace *room, tile at,
                                            float *values)
{
    if (at.height <= 0)
        return 0;
    return self->matcher->template.channels == 1 ? measure(self, 1, room, at, values)
                                                 : measure(self, 3, room, at, values);
}

QD_WIDELY_VECTORISED static void correlate_row(const qd_matcher *self, float *values, int y,
                                               int width, float *restrict correlations)
{
    const qd_match_template *template = &self->template;
    for (int first = 0; first < width; first += SPAN) {
        float total[SPAN] = {0};
        for (int line = 0; line < template->channels * template->height; line++) {
            const int c = line / template->height;
            const float *row = tile_row(self, values, c, y + line % template->height) + first;
            const float *weights = template->weights[line % template->height * template->width] + c;
            float sums[SPAN] = {0};
            for (int x = 0; x < template->width; x++)
                for (int i = 0; i < SPAN; i++)
                    sums[i] += weights[4 * x] * row[x + i];
            for (int i = 0; i < SPAN; i++)
                total[i] += sums[i];
        }
        memcpy(correlations + first, total, sizeof total);
    }
}

static void pack(const qd_matcher *self, const workspace *room, int channel)
{
    for (int y = 0; y < self->down.tile; y++) {
        for (int x = 0; x < self->across.tile; x += LANES) {
            qd_fft_lanes *lanes = room->plane + qd_fft_place(self->down.tile, x, y);
            memcpy(lanes->re, tile_row(self, room->tiles[0], channel, y) + x, sizeof lanes->re);
            memcpy(lanes->im, tile_row(self, room->tiles[1], channel, y) + x, sizeof lanes->im);
        }
    }
}

QD_VECTORISED static void add_products(const qd_fft_lanes *restrict tiles,
                                       const qd_fft_lanes *restrict template, size_t count,
                                       qd_fft_lanes *restrict sums)
{
    for (size_t k = 0; k < count; k++) {
#pragma GCC unroll 1
        for (int i = 0; i < LANES; i++) {
            sums[k].re[i] +=
                tiles[k].re[i] * template[k].re[i] + tiles[k].im[i] * template[k].im[i];
            sums[k].im[i] +=
                tiles[k].re[i] * template[k].im[i] - tiles[k].im[i] * template[k].re[i];
        }
    }
}

/* Leaves the conjugate of the pair's correlation in the plane. */
static bool correlate_by_fft(const qd_matcher *self, const workspace *room)
{
    const size_t count = qd_fft_place(self->down.tile, self->across.tile, 0);
    memset(room->product, 0, count * sizeof *room->product);
    for (int c = 0; c < self->template.channels; c++) {
        pack(self, room, c);
        if (!qd_fft_plane_cpu(&self->across.fft, &self->down.fft, room->plane, room->spectrum))
            return false;
        add_products(room->spectrum, self->spectra[c], count, room->product);
    }
    return qd_fft_plane_cpu(&self->down.fft, &self->across.fft, room->product, room->plane);
}

/* A NaN, from values near the largest float, becomes 0. */
QD_VECTORISED static void normalise_row(const float *restrict correlations, float sign, int width,
                                        float flat, float *restrict scores)
{
    for (int x = 0; x < width; x++) {
        const float score = sign * correlations[x] / sqrtf(qd_most(scores[x], flat));
        const float bounded = qd_least(qd_most(score, -1), 1);
        scores[x] = ((scores[x] > flat) & (fabsf(score) < 2)) ? bounded : 0;
    }
}

static bool score_pair(const scoring *self, const workspace *room, int pair)
{
    const qd_matcher *matcher = self->matcher;
    const tile tiles[] = {tile_at(matcher, 2 * pair), tile_at(matcher, 2 * pair + 1)};
    double mean_square = 0;
    for (int half = 0; half < 2; half++) {
        load(self, tiles[half], room->tiles[half]);
        mean_square += measure_windows(self, room, tiles[half], room->tiles[half]) / 2;
    }
    if (!matcher->is_direct && !correlate_by_fft(matcher, room))
        return false;
    const double flat = mean_square * QD_FLAT_SHARE * QD_FLAT_SHARE * matcher->template.pixels;
    for (int half = 0; half < 2; half++) {
        const tile at = tiles[half];
        for (int y = 0; y < at.height; y++) {
            if (matcher->is_direct)
                correlate_row(matcher, room->tiles[half], y, at.width, room->row);
            for (int x = 0; !matcher->is_direct && x < at.width; x += LANES) {
                const qd_fft_lanes *lanes = room->plane + qd_fft_place(matcher->down.tile, x, y);
                memcpy(room->row + x, half ? lanes->im : lanes->re, sizeof lanes->re);
            }
            normalise_row(room->row, half && !matcher->is_direct ? -1 : 1, at.width,
                          (float)fmax(flat, 1e-30),
                          qd_frame_row(self->scores, at.top + y) + at.left);
        }
    }
    return true;
}

static bool open_workspace(const qd_matcher *self, workspace *room)
{
    const size_t width = (size_t)self->across.tile;
    const size_t channels = (size_t)self->template.channels;
    const size_t values = channels * width * (size_t)self->down.tile + SPAN;
    const size_t table_width = (width + 1) * (channels + 1);
    *room = (workspace){{calloc(values, sizeof(float)), calloc(values, sizeof(float))},
                        calloc(width + SPAN, sizeof(float)),
                        calloc(table_width * (size_t)(self->template.height + 1), sizeof(double)),
                        calloc(table_width, sizeof(double))};
    if (!self->is_direct) {
        room->plane = qd_fft_plane_create(self->across.tile, self->down.tile);
        room->spectrum = qd_fft_plane_create(self->across.tile, self->down.tile);
        room->product = qd_fft_plane_create(self->across.tile, self->down.tile);
    }
    return room->tiles[0] && room->tiles[1] && room->row && room->tables && room->sums &&
           (self->is_direct || (room->plane && room->spectrum && room->product));
}

static void close_workspace(workspace *room)
{
    void *const parts[] = {room->tiles[0], room->tiles[1], room->row,      room->tables,
                           room->sums,     room->plane,    room->spectrum, room->product};
    for (int i = 0; i < QD_COUNT(parts); i++)
        free(parts[i]);
}

static int is_opaque(const qd_match_template *template, int x, int y)
{
    return x >= 0 && y >= 0 && x < template->width && y < template->height &&
           template->weights[y * template->width + x][3] != 0;
}

/* Returns their number. `corners` may be NULL. */
static int list_corners(const qd_match_template *template, corner *corners)
{
    int count = 0;
    for (int y = 0; y <= template->height; y++) {
        for (int x = 0; x <= template->width; x++) {
            const int sign = is_opaque(template, x, y) - is_opaque(template, x - 1, y) -
                             is_opaque(template, x, y - 1) + is_opaque(template, x - 1, y - 1);
            if (sign != 0 && corners)
                corners[count] = (corner){x, y, sign};
            count += sign != 0;
        }
    }
    return count;
}

static bool score(const qd_matcher *matcher, const qd_frame *picture, qd_match_scale scale,
                  const qd_frame *scores)
{
    scoring self = {
        matcher, &picture->image, scale, scores,
        calloc((size_t)list_corners(&matcher->template, NULL) + CORNERS_AT_ONCE, sizeof(corner))};
    if (!self.corners)
        return false;
    self.corner_count = list_corners(&matcher->template, self.corners);
    const int pairs = qd_divide_up(matcher->across.tiles * matcher->down.tiles, 2);
    bool has_memory = true;
    /* With one pair, the threads share its transforms. */
#pragma omp parallel num_threads(qd_min(pairs, omp_get_max_threads())) reduction(&& : has_memory)
    {
        workspace room;
        has_memory = open_workspace(matcher, &room);
#pragma omp for schedule(dynamic)
        for (int pair = 0; pair < pairs; pair++)
            has_memory = has_memory && score_pair(&self, &room, pair);
        close_workspace(&room);
    }
    free(self.corners);
    return has_memory;
}

static bool prepare(qd_matcher *self)
{
    if (self->is_direct)
        return true;
    const qd_match_template *template = &self->template;
    const int width = self->across.tile;
    const int height = self->down.tile;
    qd_fft_lanes *plane = qd_fft_plane_create(width, height);
    bool has_memory = plane != NULL;
    for (int c = 0; has_memory && c < template->channels; c++) {
        memset(plane, 0, qd_fft_place(height, width, 0) * sizeof *plane);
        for (int y = 0; y < template->height; y++)
            for (int x = 0; x < template->width; x++)
                plane[qd_fft_place(height, x, y)].re[x % LANES] =
                    template->weights[y * template->width + x][c] / ((float)width * (float)height);
        self->spectra[c] = qd_fft_plane_create(width, height);
        has_memory = self->spectra[c] &&
                     qd_fft_plane_cpu(&self->across.fft, &self->down.fft, plane, self->spectra[c]);
    }
    free(plane);
    return has_memory;
}

const qd_match_steps qd_match_cpu = {{1, 1}, 0.5, prepare, score, qd_match_peaks_cpu};
