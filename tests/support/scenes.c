#include "support/scenes.h"

#include <math.h>

#include "support/check.h"

qd_image blank_image(int width, int height, int channels, qd_sample sample)
{
    qd_image image;
    assert_ok(qd_image_create(context, width, height, channels, sample, &image));
    return image;
}

qd_image load_image(const char *path)
{
    qd_image image;
    assert_ok(qd_image_load(context, path, &image));
    return image;
}

qd_image convert_image(const qd_image *image, int channels, qd_sample sample)
{
    qd_image converted;
    assert_ok(qd_image_convert(context, image, channels, sample, &converted));
    return converted;
}

void save_crop(const char *photo, int width, int height, const char *path)
{
    qd_image whole = load_image(photo);
    qd_image crop = whole;
    crop.width = width;
    crop.height = height;
    crop.data = (char *)qd_image_row(&whole, (whole.height - height) / 2) +
                (size_t)(whole.width - width) / 2 * qd_pixel_size(&whole);
    assert_ok(qd_image_save(context, path, &crop));
    qd_image_free(&whole);
}

qd_image noise_image(int width, int height, int channels, qd_sample sample, qd_random *random)
{
    const qd_image image = blank_image(width, height, channels, sample);
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++)
            for (int c = 0; c < channels; c++)
                qd_image_set(&image, x, y, c, 255 * qd_random_unit(random));
    return image;
}

qd_image random_labels(int width, int height, int classes, qd_random *random)
{
    const qd_image labels = blank_image(width, height, 1, QD_U8);
    for (int i = 0; i < width * height; i++)
        ((uint8_t *)labels.data)[i] = (uint8_t)qd_random_below(random, (uint32_t)classes);
    return labels;
}

qd_image blob_labels(int side, int across, const double *shares, qd_random *random)
{
    enum { MOST = 256 };
    const int count = side * side / (across * across);
    assert_in_range(count, 1, MOST);
    double centres[MOST][2] = {{0}};
    int classes[MOST] = {0};
    for (int i = 0; i < count; i++) {
        centres[i][0] = side * qd_random_unit(random);
        centres[i][1] = side * qd_random_unit(random);
        for (double rest = (i + 0.5) / count; rest > shares[classes[i]];)
            rest -= shares[classes[i]++];
    }
    const qd_image labels = blank_image(side, side, 1, QD_U8);
    for (int site = 0; site < side * side; site++) {
        const int x = site % side;
        const int y = site / side;
        double least = INFINITY;
        for (int i = 0; i < count; i++) {
            const double distance = pow(x - centres[i][0], 2) + pow(y - centres[i][1], 2);
            if (distance < least)
                ((uint8_t *)labels.data)[site] = (uint8_t)classes[i];
            least = fmin(least, distance);
        }
    }
    return labels;
}

qd_image noisy_levels(const qd_image *labels, double sigma, qd_random *random)
{
    const qd_image image = blank_image(labels->width, labels->height, 1, QD_U8);
    for (int y = 0; y < image.height; y++) {
        for (int x = 0; x < image.width; x++) {
            const double radius = sqrt(-2 * log(1 - qd_random_unit(random)));
            const double normal = radius * cos(2 * M_PI * qd_random_unit(random));
            qd_image_set(&image, x, y, 0, 60 + 45 * label_at(labels, x, y) + sigma * normal);
        }
    }
    return image;
}

qd_model random_model(int channels, int classes, qd_random *random)
{
    qd_model model = {.channels = channels, .count = classes};
    for (qd_class *gaussian = model.classes; gaussian < model.classes + classes; gaussian++) {
        double axis[3];
        for (int i = 0; i < channels; i++) {
            gaussian->mean[i] = 255 * qd_random_unit(random);
            axis[i] = 120 * qd_random_unit(random) - 60;
            for (int j = 0; j <= i; j++)
                gaussian->covariance[i][j] = gaussian->covariance[j][i] = axis[i] * axis[j];
            gaussian->covariance[i][i] += 900 + 2000 * qd_random_unit(random);
        }
    }
    return model;
}

double agreement(const qd_image *a, const qd_image *b)
{
    assert_int_equal(a->width, b->width);
    assert_int_equal(a->height, b->height);
    assert_int_equal(a->channels, b->channels);
    assert_int_equal(a->sample, b->sample);
    const size_t size = qd_pixel_size(a);
    int equal = 0;
    for (int y = 0; y < a->height; y++)
        for (size_t x = 0; x < (size_t)a->width; x++)
            equal += memcmp((char *)qd_image_row(a, y) + x * size,
                            (char *)qd_image_row(b, y) + x * size, size) == 0;
    return (double)equal / a->width / a->height;
}

double worst_difference(const qd_image *a, const qd_image *b)
{
    double worst = 0;
    for (int y = 0; y < a->height; y++) {
        for (int i = 0; i < 3 * a->width; i++) {
            const double gap = qd_image_get(a, i / 3, y, i % 3) - qd_image_get(b, i / 3, y, i % 3);
            worst = isnan(gap) ? INFINITY : fmax(worst, fabs(gap));
        }
    }
    return worst;
}

bool on_disc(int width, int height, int x, int y)
{
    return hypot(x - 0.55 * width, y - 0.45 * height) < 0.25 * fmin(width, height);
}

qd_image disc_scene(int width, int height, qd_random *random)
{
    static const double colours[2][3] = {{70, 130, 80}, {200, 60, 50}};
    qd_image image = blank_image(width, height, 3, QD_U8);
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++)
            for (int c = 0; c < 3; c++)
                qd_image_set(&image, x, y, c,
                             colours[on_disc(width, height, x, y)][c] +
                                 40 * (qd_random_unit(random) - 0.5));
    return image;
}

qd_image random_image(qd_random *random)
{
    const int width = (int)pow(70, qd_random_unit(random));
    const int height = (int)pow(70, qd_random_unit(random));
    const int channels = 1 + (int)qd_random_below(random, 4);
    return noise_image(width, height, channels, (qd_sample)qd_random_below(random, 3), random);
}

static void randomise(const qd_param *param, void *params, qd_random *random)
{
    void *field = (char *)params + param->offset;
    const double shares[] = {0, 1, pow(qd_random_unit(random), 8)};
    const double value =
        param->min + shares[qd_random_below(random, 3)] * (param->max - param->min);
    uint32_t choices = 1;
    for (const char *c = param->choices; c && *c; c++)
        choices += *c == '|';
    if (param->type == QD_PARAM_SEED)
        *(uint64_t *)field = qd_random_next(random);
    else if (param->type == QD_PARAM_REAL)
        *(double *)field = fmin(value, param->max);
    else
        *(int *)field = param->type == QD_PARAM_CHOICE ? (int)qd_random_below(random, choices)
                        : param->choices && qd_random_below(random, 4) == 0 ? QD_AUTO
                                                                            : (int)value;
}

void random_params(const qd_param_table *table, void *params, qd_random *random)
{
    do {
        qd_params_defaults(table, params, table->size, (qd_preset)qd_random_below(random, 2));
        for (int i = 0; i < table->count; i++)
            if (qd_random_below(random, 2))
                randomise(&table->params[i], params, random);
    } while (table->check && table->check(NULL, params) != QD_OK);
}

bool is_finite(const qd_image *image)
{
    for (int y = 0; y < image->height; y++)
        for (int i = 0; i < image->width * image->channels; i++)
            if (!isfinite(qd_image_get(image, i / image->channels, y, i % image->channels)))
                return false;
    return true;
}
