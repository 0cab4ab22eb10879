/* NTSC's YIQ: luma and two axes of chroma. glsl/colorize/yiq.glsl has the way back too. */
#ifndef QD_METHODS_COLORIZE_YIQ_H
#define QD_METHODS_COLORIZE_YIQ_H

#include "core/image.h"

typedef struct qd_yiq {
    double y, i, q;
} qd_yiq;

/* On the 0-255 scale. A grey pixel has no chroma at all, not even rounding's. */
static inline qd_yiq qd_yiq_at(const qd_image *image, int x, int y)
{
    const double red = qd_image_get(image, x, y, 0);
    if (image->channels < 3)
        return (qd_yiq){red, 0, 0};
    const double green = qd_image_get(image, x, y, 1) - red;
    const double blue = qd_image_get(image, x, y, 2) - red;
    return (qd_yiq){red + qd_luma(0, green, blue), -0.274 * green - 0.322 * blue,
                    -0.523 * green + 0.312 * blue};
}

static inline void qd_yiq_to_rgb(qd_yiq colour, double rgb[3])
{
    rgb[0] = colour.y + 0.95617069 * colour.i + 0.62143257 * colour.q;
    rgb[1] = colour.y - 0.27268860 * colour.i - 0.64681324 * colour.q;
    rgb[2] = colour.y - 1.10374408 * colour.i + 1.70062309 * colour.q;
}

#endif
