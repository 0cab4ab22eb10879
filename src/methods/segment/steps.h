/* The steps that estimation adds to the Potts solver's. segment_gl.c and segment_cpu.c each fill
 * them in. The classes are the lattice's Gaussians, of which only the means count here. */
#ifndef QD_METHODS_SEGMENT_STEPS_H
#define QD_METHODS_SEGMENT_STEPS_H

#include "methods/segment/gaussian.h"

typedef struct qd_segment_steps {
    /* Gives each site the class with the nearest mean. */
    void (*nearest)(qd_lattice *lattice);
    /* Each class's sums about its mean; the second-order ones only with `products`. */
    void (*moments)(qd_lattice *lattice, bool products, qd_moments *moments);
    /* Makes the samples anew: those observed, divided by the gain. */
    void (*correct)(qd_pixels *pixels);
} qd_segment_steps;

/* With the second, the CPU sums labels that are read back, so the samples must be in memory too. */
extern const qd_segment_steps qd_segment_gl_steps, qd_segment_readback_steps, qd_segment_cpu_steps;

#endif
