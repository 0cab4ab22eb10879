/* Tables of numbers in text files. */
#ifndef QD_IO_NUMBERS_H
#define QD_IO_NUMBERS_H

#include "quadrille.h"

/* Reads a row from each line, into float grey. Numbers are in C's notation, or fractions such as
 * 1/9, parted by spaces, tabs, commas or semicolons. Blank lines and whatever follows a # are
 * skipped. Errors name the file and the line. */
qd_status qd_read_numbers(qd_context *context, const char *path, int most_side, qd_image *table);

#endif
