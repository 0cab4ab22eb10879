/* A TIFF's samples and pages, as bands and slices. */
#include <math.h>
#include <stdlib.h>

#include "core/context.h"
#include "core/image.h"
#include "media/arrays/codecs.h"
#include "media/pictures/nodata_value.h"
#include "media/pictures/tiff_description.h"
#include "media/pictures/tiff_pixels.h"

bool qd_tiff_has_bands(const qd_source *file, bool wants_alpha)
{
    qd_tiff_stream stream = {file->stream, file->size};
    rewind(stream.stream);
    TIFF *tiff = qd_tiff_open(&stream, "rm");
    const bool has = tiff && (qd_tiff_has_spare_samples(tiff, wants_alpha) ||
                              qd_tiff_read_axes(tiff).sizes[QD_CHANNEL_AXIS] > 1);
    if (tiff)
        TIFFClose(tiff);
    return has;
}

/* Where the file does not say what its pages are, the caller does. */
static qd_status settle_axes(qd_reading *reading, qd_page_axes *axes)
{
    const qd_load_params *params = &reading->params;
    const int pages = reading->metadata.pages;
    if (axes->sizes[0] == 0 && params->volume && (params->channels_first || axes->are_unnamed))
        return qd_fail(
            reading->context, QD_ERROR_FORMAT,
            "it is unclear which pages are channels and which are slices; save it as an ImageJ "
            "hyperstack or as OME-TIFF");
    if (axes->sizes[0] == 0)
        *axes = params->channels_first ? (qd_page_axes){{pages, 1, 1}, {1}}
                                       : (qd_page_axes){{1, pages, 1}, {0, 1}};
    const double described = (double)axes->sizes[0] * axes->sizes[1] * axes->sizes[2];
    if (described > pages && pages == 1)
        return qd_fail(
            reading->context, QD_ERROR_FORMAT,
            "it describes %.0f images in one page, as ImageJ does beyond 4 GB; save it as OME-TIFF",
            described);
    if (described > pages)
        return qd_fail(reading->context, QD_ERROR_FORMAT,
                       "it describes %.0f images, and has %d pages", described, pages);
    if (described < pages)
        qd_remark(reading, "the pages after its first stack are not read");
    return QD_OK;
}

static void take_for_slices(qd_page_axes *axes, int axis)
{
    axes->sizes[QD_SLICE_AXIS] = axes->sizes[axis];
    axes->steps[QD_SLICE_AXIS] = axes->steps[axis];
    axes->sizes[axis] = 1;
}

/* Leaves only what is to be read. Stacks are often tagged as times, and by tifffile as channels. */
static void choose_pages(qd_reading *reading, qd_page_axes *axes)
{
    enum { MOST_STAINS = 4 };
    int *sizes = axes->sizes;
    const bool lacks_slices = reading->params.volume && sizes[QD_SLICE_AXIS] == 1;
    if (lacks_slices && sizes[QD_TIME_AXIS] > 1) {
        qd_remark(reading, "it has no slices, so its times are taken for those");
        take_for_slices(axes, QD_TIME_AXIS);
    } else if (lacks_slices && sizes[QD_CHANNEL_AXIS] > MOST_STAINS) {
        qd_remark(reading, "it has no slices, so its channels are taken for those");
        take_for_slices(axes, QD_CHANNEL_AXIS);
    } else if (lacks_slices) {
        qd_remark(reading, "it has only one slice, and any channels are read as bands");
    } else if (sizes[QD_TIME_AXIS] > 1) {
        qd_remark(reading, "only its first time point is read");
    }
    if (!reading->params.volume && sizes[QD_SLICE_AXIS] > 1) {
        qd_remark(reading, "only its first slice is read; --volume reads all");
        sizes[QD_SLICE_AXIS] = 1;
    }
}

static qd_status read_page(qd_reading *reading, int page)
{
    qd_image_free(&reading->image);
    reading->params.page = page;
    return qd_read_tiff(reading);
}

/* A view of the page in its own values, which for signed ones means shifting them back. */
static qd_raster view_page(const qd_reading *reading)
{
    const qd_image *image = &reading->image;
    const size_t size = qd_sample_size(image->sample);
    qd_raster page = qd_image_as_raster(image);
    page.bands = image->channels;
    page.has_alpha = false;
    if (!reading->metadata.is_signed)
        return page;
    for (size_t i = size - 1; i < (size_t)image->height * image->stride; i += size)
        ((uint8_t *)image->data)[i] ^= 0x80;
    page.sample = image->sample == QD_U8 ? QD_I8 : QD_I16;
    return page;
}

static qd_status read_other_pages(qd_reading *reading, const qd_page_axes *axes, qd_raster first,
                                  const qd_raster *all)
{
    const int channels = axes->sizes[QD_CHANNEL_AXIS];
    for (int i = 1; i < channels * all->extent.depth; i++) {
        const int number =
            i % channels * axes->steps[QD_CHANNEL_AXIS] + i / channels * axes->steps[QD_SLICE_AXIS];
        QD_TRY(read_page(reading, number));
        const qd_raster page = view_page(reading);
        if (!qd_same_extent(page.extent, first.extent) || page.bands != first.bands ||
            page.sample != first.sample)
            return qd_fail(reading->context, QD_ERROR_FORMAT,
                           "page %d differs from the first in its size, channels or sample type",
                           number);
        const qd_raster slice = qd_slice_of(all, i / channels, -1);
        qd_raster_copy(&page, &slice, i % channels * page.bands);
    }
    return QD_OK;
}

static qd_status read_pages(qd_reading *reading, qd_stack *stack)
{
    qd_metadata *metadata = &reading->metadata;
    QD_TRY(read_page(reading, 0));
    qd_page_axes axes = reading->axes;
    QD_TRY(settle_axes(reading, &axes));
    choose_pages(reading, &axes);
    const qd_raster first = view_page(reading);
    const bool has_nodata = metadata->has_nodata;
    const double nodata = qd_file_nodata(metadata, reading->image.sample);
    const int64_t bands = (int64_t)first.bands * axes.sizes[QD_CHANNEL_AXIS];
    QD_TRY(qd_check_raster_size(reading->context, first.extent.width, first.extent.height,
                                axes.sizes[QD_SLICE_AXIS], bands));
    stack->raster =
        (qd_raster){first.extent, (int)bands, reading->params.volume, .sample = first.sample};
    stack->raster.extent.depth = axes.sizes[QD_SLICE_AXIS];
    QD_TRY(qd_raster_create(reading->context, &stack->raster, &stack->array));
    qd_raster_copy(&first, &stack->raster, 0);
    QD_TRY(read_other_pages(reading, &axes, first, &stack->raster));
    metadata->is_signed = false;
    metadata->has_nodata = has_nodata;
    metadata->nodata = nodata;
    return QD_OK;
}

qd_status qd_read_tiff_stack(qd_reading *reading, qd_stack *stack)
{
    qd_page_list pages = {0};
    reading->pages = &pages;
    reading->wants_bands = true;
    const qd_status status = read_pages(reading, stack);
    qd_image_free(&reading->image);
    reading->pages = NULL;
    free(pages.offsets);
    return status;
}
