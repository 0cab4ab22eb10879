/* Colours that the user chooses. */
#ifndef QD_VIEWER_COLOUR_H
#define QD_VIEWER_COLOUR_H

#include <stdint.h>

/* The keys go round the first PALETTE_SIZE. White and black follow, to be clicked. */
enum { PALETTE_SIZE = 24, SWATCHES = PALETTE_SIZE + 2 };
extern const uint32_t palette[SWATCHES]; /* 0xRRGGBB, as all colours here */

/* Each is from 0 to 1. A grey keeps its hue in this form, which a picker needs. */
typedef struct hsv {
    double hue, saturation, value;
} hsv;

hsv hsv_of(uint32_t colour);
uint32_t rgb_of(hsv colour);

/* Red, green or blue, from 0 to 1. */
static inline float colour_channel(uint32_t colour, int channel)
{
    return (float)(colour >> (16 - 8 * channel) & 255) / 255;
}

/* Hues a golden angle apart keep any two classes apart; lightness rises as the classes' does. */
double distinct_colour(int k, int count, int channel);

#endif
