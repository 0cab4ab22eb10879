/* Forgiving a stroke that slips over a line, which would otherwise fill the region beyond. */
#ifndef QD_METHODS_COLORIZE_SLIPS_H
#define QD_METHODS_COLORIZE_SLIPS_H

#include "methods/colorize/regions.h"

/* Unmarks the slips, and says whether there were any. False when out of memory. */
bool qd_remove_slips(const qd_image *layer, const qd_regions *regions, bool *had_any);

#endif
