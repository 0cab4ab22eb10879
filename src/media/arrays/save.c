/* Saving volumes and bands: choosing the format. */
#include <math.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "core/image.h"
#include "core/params.h"
#include "engine/context.h"
#include "media/arrays/array_file.h"
#include "media/arrays/codecs.h"
#include "media/arrays/nifti.h"
#include "media/arrays/npy.h"

typedef struct saving {
    qd_context *context;
    qd_drafts *drafts;
    const char *path;
    char *new_path; /* receives the name, if no file may be replaced; or NULL */
    qd_save_params params;
    qd_array array; /* packed */
    qd_stack_content content;
} saving;

static bool is_tiff_name(const char *path)
{
    const char *dot = strrchr(path, '.');
    return dot && (strcasecmp(dot, ".tif") == 0 || strcasecmp(dot, ".tiff") == 0);
}

static bool is_npy_target(const char *path)
{
    return qd_is_npy_name(path) || strcmp(path, QD_STANDARD_OUTPUT) == 0;
}

qd_status qd_check_volume_name(qd_context *context, const char *path)
{
    return qd_nifti_extension(path) || is_tiff_name(path) || is_npy_target(path)
               ? QD_OK
               : qd_fail(context, QD_ERROR_ARGUMENT,
                         "%s: this format holds no volume; use .nii.gz, .tif or .npy", path);
}

static qd_status put(const saving *self, qd_write_fn write, const void *content)
{
    if (!self->new_path)
        return qd_write_file(self->context, self->drafts, self->path, write, content);
    const char *extension = qd_extension_of(self->path);
    char stem[PATH_MAX];
    snprintf(stem, sizeof stem, "%.*s", (int)(extension - self->path), self->path);
    return qd_write_new_file(self->context, self->drafts, stem, extension, write, content,
                             self->new_path);
}

static qd_status write_npy(qd_context *context, FILE *stream, const void *array)
{
    (void)context;
    qd_write_npy(stream, array);
    return QD_OK;
}

static qd_status write_complex_npy(qd_context *context, FILE *stream, const void *array)
{
    const qd_array *pairs = array;
    if (pairs->sample != QD_F32 || pairs->dimensions != 3 || pairs->shape[2] % 2 != 0)
        return qd_fail(context, QD_ERROR_ARGUMENT,
                       "complex values must be height x width x pairs of floats");
    qd_write_complex_npy(stream, pairs);
    return QD_OK;
}

/* The geometry holds for any array of the source's size, and its no-data only for its own values.
 */
static qd_metadata select_metadata(const saving *self)
{
    const qd_port *port = self->params.port;
    const qd_extent extent = self->content.raster.extent;
    qd_metadata kept = self->params.metadata ? *self->params.metadata : (qd_metadata){0};
    const bool marks_none = kept.has_nodata || qd_metadata_is_placed(&kept);
    kept.profile = kept.exif = (qd_bytes){0};
    kept.is_signed = false;
    /* Other bands than a picture's are painted in hues. */
    const bool is_alike = self->content.raster.bands == kept.shape.channels &&
                          (self->array.sample != QD_U8 || kept.shape.sample == QD_U8);
    kept.has_nodata &=
        kept.is_array && (!port || (port->kind == QD_KIND_PICTURE && !port->is_map && is_alike));
    if (port && port->nodata) {
        kept.has_nodata = marks_none;
        kept.nodata = port->nodata;
    }
    if (kept.shape.width == extent.width && kept.shape.height == extent.height)
        return kept;
    if (kept.nifti.data || qd_metadata_is_placed(&kept))
        qd_notice(self->context, "%s: the geometry is left out; it is for another size",
                  self->path);
    return (qd_metadata){0};
}

static qd_status write_tiff(saving *self)
{
    qd_metadata *metadata = &self->content.metadata;
    if (metadata->nifti.data)
        qd_notice(self->context, "%s: the volume's place in space is left out; NIfTI would keep it",
                  self->path);
    if (self->content.raster.is_volume && metadata->sides[0] > 0 && metadata->sides[1] > 0) {
        const qd_resolution given = metadata->resolution;
        metadata->resolution.unit = given.x > 0 ? given.unit : QD_UNIT_NONE;
        metadata->resolution.x = 1 / metadata->sides[0];
        metadata->resolution.y = 1 / metadata->sides[1];
    }
    return put(self, qd_write_tiff_stack, &self->content);
}

/* Whether a format for pictures holds it. Three classes' probabilities are no colours. */
static bool is_picture(const saving *self)
{
    const qd_raster *raster = &self->content.raster;
    const bool are_numbers = self->params.port && self->params.port->kind == QD_KIND_BANDS;
    return raster->extent.depth == 1 &&
           (raster->bands == 1 || (raster->bands == 3 && !are_numbers));
}

static qd_status write_picture(saving *self)
{
    const qd_raster *raster = &self->content.raster;
    QD_TRY(qd_check_picture_name(self->context, self->path, QD_NEED_NOTHING));
    if (raster->extent.depth > 1)
        return qd_check_volume_name(self->context, self->path);
    if (!is_picture(self))
        return qd_fail(self->context, QD_ERROR_ARGUMENT,
                       "%s: a picture holds only one band; use .npy or .tif", self->path);
    const qd_image image = {raster->extent.width, raster->extent.height,  raster->bands,
                            raster->sample,       (size_t)raster->y_step, raster->data};
    qd_save_params params = self->params;
    self->content.metadata.has_nodata = false;
    params.metadata =
        params.metadata && params.metadata->is_array ? &self->content.metadata : params.metadata;
    return qd_image_write(self->context, self->drafts, self->path, &image, &params);
}

static qd_status write_packed(saving *self)
{
    const qd_port *port = self->params.port;
    const char *nifti = qd_nifti_extension(self->path);
    QD_TRY(qd_array_as_raster(self->context, &self->array, (qd_order){self->params.volume}, "array",
                              &self->content.raster));
    self->content.metadata = select_metadata(self);
    self->content.is_compressed = nifti && strlen(nifti) > strlen(".nii");
    if (nifti)
        return put(self, qd_write_nifti, &self->content);
    if (is_tiff_name(self->path))
        return write_tiff(self);
    const bool is_shown = port && qd_is_image_kind(port->kind) && is_picture(self);
    if (qd_is_npy_name(self->path) || (is_npy_target(self->path) && !is_shown))
        return put(self, port && port->is_complex ? write_complex_npy : write_npy, &self->array);
    return write_picture(self);
}

static qd_status save(saving self, const qd_array *array, const qd_save_params *params)
{
    qd_context *context = self.context;
    const char *path = self.path;
    if (!path || !array)
        return qd_null_argument(context);
    qd_save_defaults(&self.params, sizeof self.params);
    QD_TRY(qd_params_overlay(context, params, &self.params, sizeof self.params));
    QD_TRY(qd_check_array(context, array, "array"));
    const bool keeps_type = qd_nifti_extension(path) || is_npy_target(path);
    const qd_sample sample = array->sample <= QD_F32 || keeps_type ? array->sample : QD_F32;
    QD_TRY(qd_array_pack(context, array, sample, &self.array));
    const qd_status status = write_packed(&self);
    if (self.array.data != array->data)
        free(self.array.data);
    return status;
}

qd_status qd_array_write(qd_context *context, qd_drafts *drafts, const char *path,
                         const qd_array *array, const qd_save_params *params)
{
    return save((saving){context, drafts, path}, array, params);
}

qd_status qd_array_write_new(qd_context *context, qd_drafts *drafts, const char *wanted,
                             const qd_array *array, const qd_save_params *params, char *path)
{
    return save((saving){context, drafts, wanted, path}, array, params);
}

qd_status qd_array_save(qd_context *context, const char *path, const qd_array *array,
                        const qd_save_params *params)
{
    const int threads = qd_limit_threads(context);
    const qd_status status = qd_array_write(context, NULL, path, array, params);
    omp_set_num_threads(threads);
    return status;
}
