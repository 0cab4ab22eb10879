/* Files that the build compiles into the viewer. */
#ifndef QD_VIEWER_EMBEDDED_H
#define QD_VIEWER_EMBEDDED_H

#include <stddef.h>

extern const unsigned char embedded_font[], embedded_sample[];
extern const size_t embedded_font_size, embedded_sample_size;

#endif
