#include "solvers/potts/probabilities.h"

#include "solvers/potts/paint.h"
#include "solvers/potts/span.h"
#include "solvers/potts/steps.h"

QD_VECTORISED static void softmax_row(const qd_lattice *lattice, const qd_planes *planes, int phase,
                                      int y)
{
    const ptrdiff_t stride = qd_plane_stride(lattice);
    for (int x = 0; x < lattice->columns; x += QD_SPAN) {
        float *stored = (float *)qd_plane_row(lattice, planes, phase, 0, y) + x;
        const uint8_t *labels = qd_label_row(lattice, phase, y) + x;
        float values[QD_MAX_LABELS][QD_SPAN];
        float totals[QD_SPAN];
        for (int k = 0; k < lattice->classes; k++)
            memcpy(values[k], stored + k * stride, sizeof values[k]);
        span_to_odds(values, lattice->classes, 1, totals);
        for (int k = 0; k < lattice->classes; k++)
            EACH_SITE (i)
                stored[k * stride + i] = labels[i] == QD_VOID ? 0 : values[k][i] / totals[i];
    }
}

bool qd_lattice_probabilities(qd_lattice *lattice, double beta, qd_planes *probabilities)
{
    if (!qd_lattice_fetch_labels(lattice) ||
        !qd_planes_create(lattice, probabilities, lattice->classes, sizeof(float)))
        return false;
    qd_label_steps_of(lattice)->local_energies(lattice, (float)beta, probabilities);
#pragma omp parallel for
    for (int row = 0; row < QD_PHASES * lattice->rows; row++)
        softmax_row(lattice, probabilities, row % QD_PHASES, row / QD_PHASES);
    return true;
}
