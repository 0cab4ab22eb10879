/* The small steps of variational flow on the CPU, and the table of all. */
#include <math.h>

#include "solvers/variational/steps.h"

QD_INLINE float link_for(float step)
{
    return 0.05F + 0.95F * qd_exp2_negative(-0.115F * fabsf(step));
}

/* In memory a row has its links to the right, and then those down. */
QD_VECTORISED static void link_row(const qd_flow_level *level, const qd_frame *detail, int y)
{
    const int width = detail->image.width;
    const float *lumas[] = {qd_frame_row(&level->luma, y), qd_frame_near(&level->luma, 0, y + 1)};
    const float *details[] = {qd_frame_row(detail, y), qd_frame_near(detail, 0, y + 1)};
    const float has_below = y + 1 < detail->image.height ? 1 : 0;
    float *restrict links = qd_frame_row(&level->links, y);
#pragma omp simd
    for (int x = 0; x < width - 1; x++)
        links[x] = link_for((lumas[0][x + 1] - details[0][x + 1]) - (lumas[0][x] - details[0][x]));
    links[width - 1] = 0;
#pragma omp simd
    for (int x = 0; x < width; x++)
        links[width + x] =
            has_below * link_for((lumas[1][x] - details[1][x]) - (lumas[0][x] - details[0][x]));
}

static bool describe(const qd_frame *detail, bool is_searched, qd_flow_level *level)
{
    if (!qd_frame_reserve(&level->links, NULL,
                          (qd_image){detail->image.width, detail->image.height, 2, QD_F32}))
        return false;
#pragma omp parallel for
    for (int y = 0; y < detail->image.height; y++)
        link_row(level, detail, y);
    return !is_searched || qd_lay_out_patches_cpu(detail, &level->patches);
}

QD_VECTORISED static void enlarge_row(const float *near, const float *far, int width,
                                      float *restrict row)
{
    row[0] = (3 * near[0] + far[0]) / 2;
    for (int x = 0; x < (width - 1) / 2; x++) {
        const float left = 3 * near[x] + far[x];
        const float right = 3 * near[x + 1] + far[x + 1];
        row[2 * x + 1] = (3 * left + right) / 8;
        row[2 * x + 2] = (left + 3 * right) / 8;
    }
    if (width % 2 == 0)
        row[width - 1] = (3 * near[width / 2 - 1] + far[width / 2 - 1]) / 2;
}

static void enlarge(const qd_frame *coarse, const qd_frame *flows)
{
#pragma omp parallel for
    for (int y = 0; y < flows->image.height; y++) {
        const int far = qd_min(qd_max(y / 2 + (y % 2 ? 1 : -1), 0), coarse->image.height - 1);
        for (int c = 0; c < 4; c++)
            enlarge_row(qd_moves(coarse, y / 2, c % 2, c / 2), qd_moves(coarse, far, c % 2, c / 2),
                        flows->image.width, qd_moves(flows, y, c % 2, c / 2));
    }
}

static void take_field(const qd_frame *flows, int direction, const qd_frame *field)
{
#pragma omp parallel for
    for (int y = 0; y < flows->image.height; y++) {
        const float *right = qd_moves(flows, y, direction, 0);
        const float *down = qd_moves(flows, y, direction, 1);
        float *row = qd_frame_row(field, y);
        for (int x = 0; x < flows->image.width; x++) {
            row[2 * x] = right[x];
            row[2 * x + 1] = down[x];
        }
    }
}

const qd_variational_steps qd_variational_cpu_steps = {describe,     enlarge,       qd_search_cpu,
                                                       qd_adopt_cpu, qd_refine_cpu, take_field};
