/* A line to draw over a picture. */
#ifndef QD_CORE_LINE_H
#define QD_CORE_LINE_H

/* In pixels. With both ends alike, it is a dot. */
typedef struct qd_line {
    float x0, y0, x1, y1;
    float strength; /* from 0 to 1 */
} qd_line;

#endif
