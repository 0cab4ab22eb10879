/* The median on the CPU, without branches, for many samples at once. */
#include "core/image.h"
#include "core/simd.h"
#include "methods/filter/filter.h"

#define KEY int8_t
#define NAME(name) name##_8
#include "methods/filter/median_loops.h"

#define KEY int16_t
#define NAME(name) name##_16
#include "methods/filter/median_loops.h"

#define KEY int32_t
#define NAME(name) name##_32
#include "methods/filter/median_loops.h"

static const struct {
    void (*recode)(const void *from, int count, void *to);
    void (*of_few)(const void *const *rows, int span, int step, int count, void *samples);
    void (*of_many)(const void *const *rows, int span, int step, int count, void *medians);
} loops[] = {[QD_U8] = {recode_8, of_few_8, of_many_8},
             [QD_U16] = {recode_16, of_few_16, of_many_16},
             [QD_F32] = {recode_32, of_few_32, of_many_32}};

typedef struct task {
    const qd_image *in, *out;
    int radius;
} task;

static void load(const void *user, int y, void *row)
{
    const qd_image *in = ((const task *)user)->in;
    loops[in->sample].recode(qd_image_row(in, y), in->width * in->channels, row);
}

static void emit(const void *user, int y, const void *const *rows, void *const scratch[2])
{
    const task *self = user;
    const qd_image *out = self->out;
    const int count = out->width * out->channels;
    const int span = 2 * self->radius + 1;
    if (span == 3 || span == 5) {
        loops[out->sample].of_few(rows, span, out->channels, count, qd_image_row(out, y));
        return;
    }
    loops[out->sample].of_many(rows, span, out->channels, count, scratch[0]);
    loops[out->sample].recode(scratch[0], count, qd_image_row(out, y));
}

bool qd_median_cpu(const qd_frame *in, int radius, const qd_image *out)
{
    const task self = {&in->image, out, radius};
    if (out->sample == QD_U8 && self.radius > 7) {
        qd_median_bytes_cpu(self.in, self.radius, out);
        return true;
    }
    return qd_run_stencil(
        &(qd_stencil){out->width, out->height, qd_pixel_size(out), self.radius, load, emit, &self});
}
