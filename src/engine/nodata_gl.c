/* Hiding and restoring no-data in shaders. */
#include "core/simd.h"
#include "engine/nodata_steps.h"

static const int RGBA = 4;

static qd_texture *pull(qd_gl *gl, const qd_texture *fine, const int *channels)
{
    qd_texture *coarse = qd_gl_texture(gl, QD_RGBA32F, qd_divide_up(fine->width, 2),
                                       qd_divide_up(fine->height, 2), 0);
    qd_gl_run(gl, &(qd_pass){.shader = "nodata/pull.frag",
                             .inputs = {{"image", fine}},
                             .uniforms = {{"channels", channels}},
                             .target = coarse});
    return coarse;
}

/* Releases `coarse`. */
static void push(const qd_frame *fine, qd_texture *coarse, qd_hiding how, qd_texture *filled)
{
    qd_gl_run(fine->gl, &(qd_pass){.shader = "nodata/push.frag",
                                   .inputs = {{"image", fine->texture}, {"coarse", coarse}},
                                   .uniforms = {{"channels", &fine->image.channels},
                                                {"isGrey", QD_INTS(fine->image.channels < 3)},
                                                {"isMasked", QD_INTS(how.is_masked)},
                                                {"isOpaque", QD_INTS(how.is_opaque)}},
                                   .target = filled});
    qd_gl_release(fine->gl, coarse);
}

void qd_hide_nodata_gl(const qd_frame *image, qd_hiding how, qd_texture *mask, qd_texture *hidden)
{
    qd_gl *gl = image->gl;
    qd_gl_run(gl, &(qd_pass){.shader = "nodata/mask.frag",
                             .inputs = {{"image", image->texture}},
                             .uniforms = {{"channels", &image->image.channels},
                                          {"isMasked", QD_INTS(how.is_masked)}},
                             .target = mask});
    qd_texture *levels[QD_MOST_HALVINGS] = {pull(gl, image->texture, &image->image.channels)};
    int top = 0;
    for (; levels[top] && levels[top]->width * levels[top]->height > 1; top++)
        levels[top + 1] = pull(gl, levels[top], &RGBA);
    for (; top > 0; top--) {
        qd_texture *holed = levels[top - 1];
        levels[top - 1] = qd_gl_texture(gl, QD_RGBA32F, holed->width, holed->height, 0);
        push(&(qd_frame){{.channels = RGBA}, gl, holed}, levels[top], (qd_hiding){true, true},
             levels[top - 1]);
        qd_gl_release(gl, holed);
    }
    push(image, levels[0], how, hidden);
}

void qd_mask_by_opacity_gl(const qd_frame *image, float least, qd_texture *mask)
{
    qd_gl_run(image->gl,
              &(qd_pass){.shader = "nodata/opaque.frag",
                         .inputs = {{"image", image->texture}},
                         .uniforms = {{"channels", &image->image.channels}, {"least", &least}},
                         .target = mask});
}

void qd_restore_nodata_gl(const qd_frame *image, const qd_texture *mask, qd_restoring how,
                          qd_texture *restored)
{
    static const float whites[] = {[QD_U8] = 255, [QD_U16] = 65535, [QD_F32] = 1};
    const int missing = (int)qd_bits_of(how.missing / whites[image->image.sample]);
    qd_gl_run(image->gl, &(qd_pass){.shader = "nodata/restore.frag",
                                    .inputs = {{"image", image->texture}, {"mask", mask}},
                                    .uniforms = {{"channels", &image->image.channels},
                                                 {"missing", &missing},
                                                 {"isOpaque", QD_INTS(how.is_opaque)}},
                                    .target = restored});
}
