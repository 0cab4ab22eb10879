/* The colours under the transparency come from Gortler's pull-push: means of the data go down a
 * pyramid until no hole is left, and come back up into the holes. */
#include "engine/nodata.h"

#include <math.h>

#include "engine/nodata_steps.h"

static qd_status hide(qd_context *context, qd_gl *gl, const qd_frame *frame, qd_hiding how,
                      qd_frame *mask, qd_frame *hidden)
{
    qd_image shape = frame->image;
    shape.channels = qd_colour_channels(&shape) + 1;
    if (!qd_frame_reserve(mask, gl, (qd_image){shape.width, shape.height, 1, QD_U8}) ||
        !qd_frame_reserve(hidden, gl, shape))
        return qd_out_of_memory(context);
    hidden->levels = frame->levels;
    hidden->levels.has_nodata = false;
    if (!gl)
        return qd_hide_nodata_cpu(context, &frame->image, how, &mask->image, &hidden->image);
    if (qd_gl_status(gl) == QD_OK)
        qd_hide_nodata_gl(frame, how, mask->texture, hidden->texture);
    return qd_gl_status(gl);
}

qd_status qd_nodata_hide(qd_context *context, qd_gl *gl, const qd_description *description,
                         qd_value *input, qd_nodata *found)
{
    qd_frame *frame = &input->frame;
    const bool is_masked = input->is_masked && qd_has_alpha(&frame->image);
    qd_frame_clear(&found->mask);
    found->had_alpha = qd_has_alpha(&frame->image) && !is_masked;
    if (!is_masked && !frame->levels.has_nodata)
        return QD_OK;
    const qd_hiding how = {is_masked, description->finds_steps && !found->had_alpha};
    qd_frame hidden = {0};
    const qd_status status = hide(context, gl, frame, how, &found->mask, &hidden);
    qd_frame_swap(frame, &hidden);
    qd_frame_clear(&hidden);
    return status;
}

bool qd_nodata_follow(qd_nodata *found, const qd_frame *output)
{
    const float least_opacity = 0.25F;
    const qd_image *image = &output->image;
    found->had_alpha = false;
    if (!qd_frame_reserve(&found->mask, output->gl,
                          (qd_image){image->width, image->height, 1, QD_U8}))
        return false;
    if (output->gl)
        qd_mask_by_opacity_gl(output, least_opacity, found->mask.texture);
    else
        qd_mask_by_opacity_cpu(image, least_opacity, &found->mask.image);
    return true;
}

static qd_status restore(qd_context *context, qd_nodata *found, const qd_frame *output,
                         qd_restoring how, qd_frame *restored)
{
    qd_gl *gl = restored->gl;
    if (!gl) {
        QD_TRY(qd_frame_download(context, &found->mask));
        qd_restore_nodata_cpu(&output->image, &found->mask.image, how, &restored->image);
        return QD_OK;
    }
    qd_frame_upload(&found->mask, gl, NULL);
    qd_restore_nodata_gl(output, found->mask.texture, how, restored->texture);
    return qd_gl_status(gl);
}

qd_status qd_nodata_restore(qd_context *context, qd_nodata *found, const qd_port *port,
                            qd_frame *output)
{
    qd_image shape = output->image;
    if (shape.width == 0 || port->kind == QD_KIND_FIELD || shape.width != found->mask.image.width ||
        shape.height != found->mask.image.height)
        return QD_OK;
    const bool is_float = shape.sample == QD_F32;
    const qd_restoring how = {is_float ? NAN : (float)port->nodata,
                              !found->had_alpha && port->kind == QD_KIND_PICTURE};
    if (is_float && how.is_opaque)
        shape.channels = qd_colour_channels(&shape);
    qd_frame restored = {0};
    if (!qd_frame_reserve(&restored, output->texture ? output->gl : NULL, shape))
        return qd_out_of_memory(context);
    restored.levels = output->levels;
    restored.levels.has_nodata = is_float;
    const qd_status status = restore(context, found, output, how, &restored);
    qd_frame_swap(output, &restored);
    qd_frame_clear(&restored);
    return status;
}
