/* Recognising the pictures that need a switch. These only choose a notice, never a result. */
#ifndef QD_METHODS_COLORIZE_LOOKS_H
#define QD_METHODS_COLORIZE_LOOKS_H

#include <stdbool.h>

#include "quadrille.h"

bool qd_looks_like_line_art(const qd_image *image);
bool qd_looks_like_colour_photo(const qd_image *image);

#endif
