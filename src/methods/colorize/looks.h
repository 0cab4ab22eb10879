/* Recognising the pictures that need a switch. These only choose a message, never a result. */
#ifndef QD_METHODS_COLORIZE_LOOKS_H
#define QD_METHODS_COLORIZE_LOOKS_H

#include <stdbool.h>

#include "methods/colorize/ink.h"

bool qd_looks_like_line_art(const qd_image *image);
bool qd_looks_like_colour_photo(const qd_image *image);
/* Whether much of the ink is neither lines nor solid black, as in a photo. */
bool qd_has_broad_tones(const qd_image *image, const qd_ink *ink);
/* No more than a palette holds. */
bool qd_has_few_colours(const qd_image *image);

#endif
