/* The steps of a picture's spectrum. */
#ifndef QD_METHODS_SPECTRUM_SPECTRUM_H
#define QD_METHODS_SPECTRUM_SPECTRUM_H

#include "engine/frame.h"
#include "solvers/fft/fft.h"

/* It starts zeroed. */
typedef struct qd_spectrum_state {
    int width, height, channels;
    float level; /* a 255th of the way from black to white, in the picture's units */
    qd_fft across, down;
    qd_complex *values;    /* on the CPU: height x width x channels */
    qd_texture *planes[2]; /* on OpenGL: two channels in each */
} qd_spectrum_state;

/* Those that return a bool give false when out of memory. */
typedef struct qd_spectrum_steps {
    bool (*transform)(qd_spectrum_state *self, const qd_frame *picture);
    bool (*read)(const qd_spectrum_state *self, qd_complex *values);
    void (*paint)(const qd_spectrum_state *self, const qd_frame *magnitude);
} qd_spectrum_steps;

extern const qd_spectrum_steps qd_spectrum_cpu, qd_spectrum_gl;

#endif
