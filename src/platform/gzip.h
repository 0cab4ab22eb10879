/* Streams that undo or apply gzip on another stream. Closing one leaves that other open. */
#ifndef QD_PLATFORM_GZIP_H
#define QD_PLATFORM_GZIP_H

#include <stdio.h>

#define QD_GZIP_MAGIC "\x1f\x8b"

/* NULL when out of memory. Damage, and an end that comes too soon, set the error flag. */
FILE *qd_gzip_reader(FILE *packed);

/* Likewise. It is fast rather than thorough, and is whole once it is closed. */
FILE *qd_gzip_writer(FILE *packed);

#endif
