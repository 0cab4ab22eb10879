/* A picture's spectrum on the CPU. */
#include <math.h>
#include <stdlib.h>

#include "core/memory.h"
#include "core/simd.h"
#include "methods/spectrum/spectrum.h"

static double mean_of(const qd_image *image, int channel)
{
    double sum = 0;
    for (int y = 0; y < image->height; y++) {
        double parts[4] = {0}; /* so that no addition waits for the last */
        for (int x = 0; x < image->width; x++)
            parts[x % 4] += qd_stored_sample(image, x, y, channel);
        sum += parts[0] + parts[1] + parts[2] + parts[3];
    }
    return sum / image->width / image->height;
}

static void load(const qd_image *image, int channel, double mean, qd_fft_lanes *plane)
{
#pragma omp parallel for
    for (int y = 0; y < image->height; y++) {
        for (int x = 0; x < image->width; x += QD_FFT_LANES) {
            qd_fft_lanes *lanes = plane + qd_fft_place(image->height, x, y);
            *lanes = (qd_fft_lanes){0};
            for (int i = 0; i < qd_min(QD_FFT_LANES, image->width - x); i++)
                lanes->re[i] = (float)(qd_stored_sample(image, x + i, y, channel) - mean);
        }
    }
}

static void store(const qd_spectrum_state *self, int channel, const qd_fft_lanes *transposed)
{
#pragma omp parallel for
    for (int y = 0; y < self->height; y++) {
        const qd_fft_lanes *strip = transposed + qd_fft_place(self->width, y, 0);
        qd_complex *row = self->values + (size_t)y * (size_t)(self->width * self->channels);
        for (int x = 0; x < self->width; x++)
            row[x * self->channels + channel] =
                (qd_complex){strip[x].re[y % QD_FFT_LANES], strip[x].im[y % QD_FFT_LANES]};
    }
}

static size_t count_of(const qd_spectrum_state *self)
{
    return (size_t)self->width * (size_t)self->height * (size_t)self->channels;
}

static bool transform(qd_spectrum_state *self, const qd_frame *picture)
{
    self->values = qd_large_array(count_of(self), sizeof *self->values);
    qd_fft_lanes *plane = qd_fft_plane_create(self->width, self->height);
    qd_fft_lanes *transposed = qd_fft_plane_create(self->width, self->height);
    bool has_memory = self->values && plane && transposed;
    for (int c = 0; has_memory && c < self->channels; c++) {
        const double mean = mean_of(&picture->image, c);
        load(&picture->image, c, mean, plane);
        has_memory = qd_fft_plane_cpu(&self->across, &self->down, plane, transposed);
        store(self, c, transposed);
        self->values[c] = (qd_complex){(float)(mean * self->width * self->height)};
    }
    free(plane);
    free(transposed);
    return has_memory;
}

static bool read_values(const qd_spectrum_state *self, qd_complex *values)
{
    memcpy(values, self->values, count_of(self) * sizeof *values);
    return true;
}

/* The root mean square over the channels, in levels. */
static float magnitude_at(const qd_spectrum_state *self, int pixel)
{
    const qd_complex *values = self->values + (size_t)pixel * (size_t)self->channels;
    double power = 0;
    for (int c = 0; c < self->channels; c++)
        power += (double)values[c].re * values[c].re + (double)values[c].im * values[c].im;
    return (float)(sqrt(power / self->channels) / self->level);
}

static void paint(const qd_spectrum_state *self, const qd_frame *magnitude)
{
    const int width = self->width;
    const int height = self->height;
    float largest = 1;
#pragma omp parallel for reduction(max : largest)
    for (int i = 0; i < width * height; i++)
        largest = qd_most(magnitude_at(self, i), largest);
    const float gain = 1 / logf(1 + largest);
#pragma omp parallel for
    for (int y = 0; y < height; y++) {
        uint8_t *row = qd_image_row(&magnitude->image, (y + height / 2) % height);
        for (int x = 0; x < width; x++) {
            const float shade = qd_saturate(gain * logf(1 + magnitude_at(self, y * width + x)));
            row[(x + width / 2) % width] = (uint8_t)(255 * shade + 0.5F);
        }
    }
}

const qd_spectrum_steps qd_spectrum_cpu = {transform, read_values, paint};
