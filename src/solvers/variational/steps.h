/* The steps of variational flow, which variational_gl.c and the *_cpu.c files fill in. Each is as
 * the shader of its name. `pair` is a level of the earlier frame and of the later. */
#ifndef QD_SOLVERS_VARIATIONAL_STEPS_H
#define QD_SOLVERS_VARIATIONAL_STEPS_H

#include "solvers/variational/variational.h"

/* A patch is centred on each cell. Its match is four floats: right, down, the cost and a zero. */
enum { QD_CELL = 4, QD_PATCH = 8 };

typedef struct qd_refinement {
    float smoothness;
    int sweeps;
} qd_refinement;

/* Those that return false are out of memory. Each fills its last argument. */
typedef struct qd_variational_steps {
    /* Makes the level's links and, if it is searched, its patches. */
    bool (*describe)(const qd_frame *detail, bool is_searched, qd_flow_level *level);
    void (*enlarge)(const qd_frame *coarse, const qd_frame *flows);
    /* One round. With a `jump` of 0 it starts from the flows, and otherwise from `earlier`. */
    void (*search)(const qd_flow_level pair[2], int direction, const qd_frame *flows, int jump,
                   const qd_frame *earlier, const qd_frame *matches);
    bool (*adopt)(const qd_flow_level pair[2], const qd_frame matches[2], const qd_frame *flows,
                  const qd_frame *adopted);
    /* Warps, linearises, sweeps and takes the median. */
    bool (*refine)(const qd_flow_level pair[2], qd_refinement how, const qd_frame *flows,
                   const qd_frame *refined);
    void (*field)(const qd_frame *flows, int direction, const qd_frame *field);
} qd_variational_steps;

extern const qd_variational_steps qd_variational_gl_steps, qd_variational_cpu_steps;

/* The window that detail and its contrast are taken over. */
static inline qd_blur qd_detail_window(void)
{
    return qd_blur_of(2, 0.5);
}

/* Parts of the CPU's table. */
bool qd_lay_out_patches_cpu(const qd_frame *detail, qd_frame *patches);
void qd_search_cpu(const qd_flow_level pair[2], int direction, const qd_frame *flows, int jump,
                   const qd_frame *earlier, const qd_frame *matches);
bool qd_adopt_cpu(const qd_flow_level pair[2], const qd_frame matches[2], const qd_frame *flows,
                  const qd_frame *adopted);
bool qd_refine_cpu(const qd_flow_level pair[2], qd_refinement how, const qd_frame *flows,
                   const qd_frame *refined);

#endif
