/* Loading volumes and bands: choosing the reader, and stacking several files. */
#include <math.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>

#include "core/image.h"
#include "core/params.h"
#include "engine/context.h"
#include "media/arrays/array_file.h"
#include "media/arrays/codecs.h"
#include "media/arrays/nifti.h"
#include "media/arrays/npy.h"

/* Bytes with a fourth channel are RGBA, as they are to every Python library. */
static bool npy_has_bands(const qd_source *file, bool wants_alpha)
{
    int64_t shape[QD_MAX_DIMENSIONS];
    qd_array array;
    rewind(file->stream);
    if (qd_peek_npy(NULL, file->stream, shape, &array) != QD_OK || array.dimensions < 3)
        return false;
    const bool is_rgba = wants_alpha && shape[2] == 4 && array.sample == QD_U8;
    return array.dimensions > 3 || (shape[2] != 1 && shape[2] != 3 && !is_rgba);
}

bool qd_looks_like_array(const char *path, bool wants_alpha)
{
    qd_source file;
    if (!qd_is_plain_file(path) || qd_source_open(NULL, path, &file) != QD_OK)
        return false;
    const bool does = qd_is_tiff(&file) ? qd_tiff_has_bands(&file, wants_alpha)
                      : qd_source_has(&file, 0, QD_NPY_MAGIC)
                          ? npy_has_bands(&file, wants_alpha)
                          : qd_is_nifti(&file) || qd_nifti_extension(path);
    qd_source_close(&file);
    return does;
}

/* Makes the array a packed copy of the view. */
static qd_status repack(qd_context *context, qd_stack *stack)
{
    qd_array before = stack->array;
    stack->array = (qd_array){0};
    const qd_status status = qd_raster_keep(context, &stack->raster, &stack->array);
    qd_array_free(&before);
    return status;
}

static qd_status read_npy(qd_reading *reading, qd_stack *stack)
{
    qd_context *context = reading->context;
    const qd_source *file = reading->file;
    const qd_order order = {reading->params.volume, reading->params.channels_first};
    int64_t shape[QD_MAX_DIMENSIONS];
    qd_array header;
    rewind(file->stream);
    QD_TRY(qd_peek_npy(context, file->stream, shape, &header));
    const qd_status fits = qd_array_as_raster(context, &header, order, "array", &stack->raster);
    const bool may_be_volume = header.dimensions == 3 && !order.is_volume && !order.channels_first;
    if (fits != QD_OK && may_be_volume)
        qd_set_error(context, "%s; a volume needs --volume", qd_context_error(context));
    QD_TRY(fits);
    if (qd_has_doubtful_bands(&header, order))
        qd_remark(reading, QD_DOUBTFUL_BANDS);
    rewind(file->stream);
    QD_TRY(qd_read_npy(context, file->stream, file->size, &stack->array));
    QD_TRY(qd_array_as_raster(context, &stack->array, order, "array", &stack->raster));
    return order.channels_first ? repack(context, stack) : QD_OK;
}

/* As floats from `first_band` on, with NaN where it has no data. */
static void copy_as_floats(const qd_raster *from, double nodata, const qd_raster *to,
                           int first_band)
{
#pragma omp parallel for
    for (int row = 0; row < qd_extent_rows(from->extent); row++) {
        for (int x = 0; x < from->extent.width; x += QD_CHUNK) {
            const qd_voxel first = qd_voxel_in_row(from->extent, x, row);
            const int count = qd_min(QD_CHUNK, from->extent.width - x);
            double values[QD_CHUNK];
            uint8_t has_data[QD_CHUNK];
            qd_raster_find_data(from, nodata, first, count, has_data);
            for (int band = 0; band < from->bands; band++) {
                float *place = qd_raster_place(to, first, first_band + band);
                qd_raster_read(from, first, band, count, values);
                for (int i = 0; i < count; i++)
                    place[i * to->bands] = has_data[i] ? (float)values[i] : NAN;
            }
        }
    }
}

static bool has_transparency(const qd_image *image)
{
    for (int y = 0; qd_has_alpha(image) && y < image->height; y++)
        for (int x = 0; x < image->width; x++)
            if (!qd_is_visible(image, x, y))
                return true;
    return false;
}

static qd_status take_picture(qd_reading *reading, qd_stack *stack)
{
    const qd_raster given = qd_image_as_raster(&reading->image);
    const bool has_holes = has_transparency(&reading->image);
    stack->raster = (qd_raster){given.extent, given.bands, reading->params.volume,
                                .sample = has_holes ? QD_F32 : given.sample};
    QD_TRY(qd_raster_create(reading->context, &stack->raster, &stack->array));
    if (has_holes)
        copy_as_floats(&given, NAN, &stack->raster, 0);
    else
        qd_raster_copy(&given, &stack->raster, 0);
    return QD_OK;
}

/* It names its file in an error. */
static qd_status read_picture(qd_reading *reading, qd_stack *stack)
{
    qd_load_params params = reading->params;
    qd_metadata *metadata;
    params.nodata = NULL;
    QD_TRY(qd_image_read(reading->context, reading->file, &params, &reading->image, &metadata));
    reading->metadata = *metadata;
    free(metadata);
    const qd_status status = take_picture(reading, stack);
    qd_image_free(&reading->image);
    return status;
}

static qd_status decode(qd_reading *reading, qd_stack *stack)
{
    const qd_source *file = reading->file;
    qd_status status;
    if (qd_is_tiff(file))
        status = qd_read_tiff_stack(reading, stack);
    else if (qd_source_has(file, 0, QD_NPY_MAGIC))
        status = read_npy(reading, stack);
    else if (qd_is_nifti(file))
        status = qd_read_nifti(reading, stack);
    else if (qd_nifti_extension(file->name))
        status = qd_fail(reading->context, QD_ERROR_FORMAT, "it is damaged, or is no NIfTI");
    else
        return read_picture(reading, stack);
    if (status == QD_OK)
        qd_say_remarks(reading);
    return qd_name_file(reading->context, file->name, status);
}

static bool has_value(const qd_raster *raster, double value)
{
    for (int row = 0; row < qd_extent_rows(raster->extent); row++) {
        for (int x = 0; x < raster->extent.width; x += QD_CHUNK) {
            const int count = qd_min(QD_CHUNK, raster->extent.width - x);
            uint8_t has_data[QD_CHUNK];
            qd_raster_find_data(raster, value, qd_voxel_in_row(raster->extent, x, row), count,
                                has_data);
            if (memchr(has_data, 0, (size_t)count))
                return true;
        }
    }
    return false;
}

/* Both results need freeing even after a failure. */
static qd_status read_stack(qd_context *context, const qd_source *file,
                            const qd_load_params *params, qd_stack *stack, qd_metadata *metadata)
{
    qd_reading reading = {context, file, *params, .metadata.pages = 1};
    const qd_status status = decode(&reading, stack);
    const qd_raster *raster = &stack->raster;
    *metadata = reading.metadata;
    metadata->shape =
        (qd_image){raster->extent.width, raster->extent.height, raster->bands, raster->sample};
    metadata->is_array = true;
    metadata->is_volume = raster->is_volume;
    if (params->nodata) {
        metadata->has_nodata = !isnan(*params->nodata);
        metadata->nodata = *params->nodata;
        if (status == QD_OK && metadata->has_nodata && !has_value(raster, metadata->nodata))
            qd_notice(context, "%s: no pixel has the no-data value", file->name);
    }
    return status;
}

typedef struct band_file {
    qd_stack stack;
    qd_metadata metadata;
} band_file;

/* Takes the file's array and metadata over, if `status` is a success, and else frees them. */
static qd_status hand_over(qd_context *context, qd_status status, band_file *file, qd_array *array,
                           qd_metadata **metadata)
{
    if (status == QD_OK && metadata && !(*metadata = malloc(sizeof **metadata)))
        status = qd_out_of_memory(context);
    if (status == QD_OK && metadata)
        **metadata = file->metadata;
    else
        qd_metadata_clear(&file->metadata);
    if (status != QD_OK)
        qd_array_free(&file->stack.array);
    *array = file->stack.array;
    return status;
}

qd_status qd_array_read(qd_context *context, const qd_source *file, const qd_load_params *params,
                        qd_array *array, qd_metadata **metadata)
{
    band_file read = {0};
    const qd_status status = read_stack(context, file, params, &read.stack, &read.metadata);
    return hand_over(context, status, &read, array, metadata);
}

void qd_mention_disagreement(qd_context *context, const char *path, const qd_metadata *metadata,
                             const qd_metadata *first)
{
    if (metadata && first && !qd_metadata_agree(metadata, first))
        qd_notice(context,
                  "%s: it lies elsewhere in space than the first input, and is not resampled",
                  path);
}

static qd_status load_file(qd_context *context, const char *path, const qd_load_params *params,
                           const band_file *first, band_file *file)
{
    qd_source source;
    char sizes[2][QD_EXTENT_TEXT];
    if (!path)
        return qd_null_argument(context);
    QD_TRY(qd_source_open(context, path, &source));
    const qd_status status = read_stack(context, &source, params, &file->stack, &file->metadata);
    qd_source_close(&source);
    QD_TRY(status);
    if (!qd_same_extent(file->stack.raster.extent, first->stack.raster.extent))
        return qd_fail(context, QD_ERROR_FORMAT, "%s: it is %s, and the first input is %s", path,
                       qd_extent_text(file->stack.raster.extent, sizes[0]),
                       qd_extent_text(first->stack.raster.extent, sizes[1]));
    qd_mention_disagreement(context, path, &file->metadata, &first->metadata);
    return QD_OK;
}

/* Files of several types, or with no-data of their own, become floats with NaN. */
static qd_status join(qd_context *context, band_file *files, int count)
{
    qd_stack all = {.raster = files->stack.raster};
    bool are_alike = true;
    all.raster.bands = 0;
    for (const band_file *file = files; file < files + count; file++) {
        are_alike &= file->stack.raster.sample == all.raster.sample && !file->metadata.has_nodata;
        all.raster.bands += file->stack.raster.bands;
    }
    const qd_extent extent = all.raster.extent;
    all.raster.sample = are_alike ? all.raster.sample : QD_F32;
    QD_TRY(
        qd_check_raster_size(context, extent.width, extent.height, extent.depth, all.raster.bands));
    QD_TRY(qd_raster_create(context, &all.raster, &all.array));
    for (int i = 0, band = 0; i < count; band += files[i++].stack.raster.bands) {
        if (are_alike)
            qd_raster_copy(&files[i].stack.raster, &all.raster, band);
        else
            copy_as_floats(&files[i].stack.raster, qd_metadata_nodata(&files[i].metadata),
                           &all.raster, band);
        qd_array_free(&files[i].stack.array);
    }
    files->stack = all;
    files->metadata.shape.sample = all.raster.sample;
    return QD_OK;
}

static qd_status load_files(qd_context *context, const char *const *paths, int count,
                            const qd_load_params *given, band_file *files)
{
    qd_load_params params;
    qd_load_defaults(&params, sizeof params);
    QD_TRY(qd_params_overlay(context, given, &params, sizeof params));
    for (int i = 0; i < count; i++)
        QD_TRY(load_file(context, paths[i], &params, files, &files[i]));
    if (count == 1)
        return QD_OK;
    QD_TRY(join(context, files, count));
    files->metadata.has_nodata = false;
    return QD_OK;
}

qd_status qd_array_load(qd_context *context, const char *const *paths, int count,
                        const qd_load_params *params, qd_array *array, qd_metadata **metadata)
{
    if (metadata)
        *metadata = NULL;
    if (!paths || !array)
        return qd_null_argument(context);
    *array = (qd_array){0};
    if (count < 1 || count > QD_MAX_BANDS)
        return qd_fail(context, QD_ERROR_ARGUMENT, "there must be 1 to %d files, not %d",
                       QD_MAX_BANDS, count);
    band_file *files = calloc((size_t)count, sizeof *files);
    if (!files)
        return qd_out_of_memory(context);
    const int threads = qd_limit_threads(context);
    const qd_status status = hand_over(context, load_files(context, paths, count, params, files),
                                       files, array, metadata);
    omp_set_num_threads(threads);
    for (int i = 1; i < count; i++) {
        qd_array_free(&files[i].stack.array);
        qd_metadata_clear(&files[i].metadata);
    }
    free(files);
    return status;
}

qd_status qd_array_crop(qd_context *context, const int box[4], qd_array *array,
                        qd_metadata *metadata)
{
    qd_stack stack = {*array};
    qd_extent *extent = &stack.raster.extent;
    QD_TRY(qd_array_as_raster(context, array, (qd_order){metadata->is_volume}, "array",
                              &stack.raster));
    if (box[0] + box[2] > extent->width || box[1] + box[3] > extent->height)
        return qd_fail(context, QD_ERROR_ARGUMENT, "--crop reaches beyond its %dx%d pixels",
                       extent->width, extent->height);
    stack.raster.data = qd_raster_place(&stack.raster, (qd_voxel){box[0], box[1]}, 0);
    *extent = (qd_extent){box[2], box[3], extent->depth};
    qd_metadata_crop(metadata, box[0], box[1], box[2], box[3]);
    const qd_status status = repack(context, &stack);
    *array = stack.array;
    return status;
}
