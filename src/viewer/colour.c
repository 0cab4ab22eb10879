#include "viewer/colour.h"

#include <math.h>

#include "core/numeric.h"

/* Vivid colours, then the muted ones that photos are mostly made of. Grey means no colour. */
const uint32_t palette[SWATCHES] = {
    0xc8322d, 0xe8792b, 0xf0c830, 0x9cc43c, 0x3c9a46, 0x2aa79b, 0x4a9fe0, 0x2f55b8, 0x7a4bb5,
    0xc8489c, 0xf08ca0, 0x909090, 0x7e2c26, 0x7a4a2a, 0xb5834f, 0xe2ac8a, 0xf0dcb4, 0xa89a52,
    0x5c7038, 0x46705f, 0xa4c4e4, 0x4c6482, 0x7c6884, 0xc08078, 0xffffff, 0x000000};

hsv hsv_of(uint32_t colour)
{
    const double red = colour_channel(colour, 0);
    const double green = colour_channel(colour, 1);
    const double blue = colour_channel(colour, 2);
    const double most = fmax(red, fmax(green, blue));
    const double range = most - fmin(red, fmin(green, blue));
    if (range == 0)
        return (hsv){0, 0, most};
    const double sixths = most == red     ? 6 + (green - blue) / range
                          : most == green ? 2 + (blue - red) / range
                                          : 4 + (red - green) / range;
    return (hsv){fmod(sixths / 6, 1), range / most, most};
}

uint32_t rgb_of(hsv colour)
{
    uint32_t packed = 0;
    for (int c = 0; c < 3; c++) {
        const double sixths = fmod(5 - 2 * c + 6 * colour.hue, 6);
        const double loss = colour.saturation * qd_clamp(fmin(sixths, 4 - sixths), 0, 1);
        packed = packed << 8 | (uint32_t)lround(255 * colour.value * (1 - loss));
    }
    return packed;
}

double distinct_colour(int k, int count, int channel)
{
    const double hue = 4.2 + 2.39996 * k;
    return 0.42 + 0.3 * k / qd_max(count - 1, 1) + 0.27 * cos(hue - channel * 2 * M_PI / 3);
}
