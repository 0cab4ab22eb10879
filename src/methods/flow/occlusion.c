#include "methods/flow/occlusion.h"

#include <math.h>

static float square_of(float x, float y)
{
    return x * x + y * y;
}

static bool is_hidden(const qd_frame *forward, const qd_frame *backward, int x, int y)
{
    const float *move = qd_frame_near(forward, x, y);
    const float end_x = floorf((float)x + move[0] + 0.5F);
    const float end_y = floorf((float)y + move[1] + 0.5F);
    if (!(end_x >= 0 && end_y >= 0 && end_x < (float)forward->image.width &&
          end_y < (float)forward->image.height))
        return true;
    const float *back = qd_frame_near(backward, (int)end_x, (int)end_y);
    return square_of(move[0] + back[0], move[1] + back[1]) >
           0.01F * (square_of(move[0], move[1]) + square_of(back[0], back[1])) + 0.5F;
}

void qd_mark_occlusion(const qd_frame *forward, const qd_frame *backward, const qd_frame *mask)
{
    if (mask->gl) {
        qd_gl_run(mask->gl, &(qd_pass){.shader = "flow/occlusion.frag",
                                       .inputs = {{"forward", forward->texture},
                                                  {"backward", backward->texture}},
                                       .target = mask->texture});
        return;
    }
#pragma omp parallel for
    for (int y = 0; y < mask->image.height; y++) {
        uint8_t *row = qd_image_row(&mask->image, y);
        for (int x = 0; x < mask->image.width; x++)
            row[x] = is_hidden(forward, backward, x, y) ? 255 : 0;
    }
}
