/* Loading pictures: choosing the reader by the file's first bytes. */
#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>

#include "core/context.h"
#include "core/image.h"
#include "core/params.h"
#include "engine/context.h"
#include "media/arrays/nifti.h"
#include "media/arrays/npy.h"
#include "media/pictures/codecs.h"
#include "media/pictures/exif.h"
#include "media/pictures/nodata_value.h"
#include "media/pictures/orientation.h"
#include "media/pictures/picture.h"

/* stb would swap the bytes of a 16-bit PNM, and ignore its maximum value. */
static bool is_pnm(const qd_source *file)
{
    char magic[2];
    return qd_source_read(file, 0, magic, 2) && magic[0] == 'P' && magic[1] >= '1' &&
           magic[1] <= '7';
}

static bool has_brand(const qd_source *file, const char *brand)
{
    return qd_source_has(file, 4, "ftyp") && qd_source_has(file, 8, brand);
}

static bool is_heif(const qd_source *file)
{
    return has_brand(file, "hei") || has_brand(file, "mif1") || has_brand(file, "avif");
}

/* Those that are not told by a TIFF's tags: Canon's, Olympus's, Panasonic's and Fujifilm's. */
static bool is_camera_raw(const qd_source *file)
{
    return (qd_source_has(file, 0, "II*") && qd_source_has(file, 8, "CR\2")) ||
           has_brand(file, "crx") || qd_source_has(file, 0, "IIR") ||
           qd_source_has(file, 0, "MMOR") || qd_source_has(file, 0, "IIU") ||
           qd_source_has(file, 0, "FUJIFILM");
}

bool qd_is_tiff(const qd_source *file)
{
    return qd_source_has(file, 0, "II") || qd_source_has(file, 0, "MM");
}

static bool is_picture(const qd_source *file)
{
    static const char *const signs[] = {"\x89PNG", "\xff\xd8\xff", "II*", "II+",
                                        "MM",      "GIF8",         "BM"};
    bool found = is_pnm(file) || qd_is_pfm(file) || is_heif(file) || qd_source_has(file, 8, "WEBP");
    for (int i = 0; i < QD_COUNT(signs); i++)
        found |= qd_source_has(file, 0, signs[i]);
    return found;
}

static bool looks_like(const char *path, bool (*test)(const qd_source *file))
{
    qd_source file;
    if (!qd_is_plain_file(path) || qd_source_open(NULL, path, &file) != QD_OK)
        return false;
    const bool found = test(&file);
    qd_source_close(&file);
    return found;
}

bool qd_looks_like_picture(const char *path)
{
    return looks_like(path, is_picture);
}

bool qd_looks_like_tiff(const char *path)
{
    return looks_like(path, qd_is_tiff);
}

void qd_remark(qd_reading *reading, const char *remark)
{
    int i = 0;
    while (i < QD_COUNT(reading->remarks) - 1 && reading->remarks[i] &&
           reading->remarks[i] != remark)
        i++;
    reading->remarks[i] = remark;
}

void qd_remark_animation(qd_reading *reading)
{
    if (reading->params.page < 0)
        qd_remark(reading, "only the first frame is read");
}

static qd_status decode(qd_reading *self)
{
    const qd_source *file = self->file;
    if (is_camera_raw(file))
        return qd_camera_raw(self->context);
    if (qd_is_tiff(file))
        return qd_read_tiff(self);
    if (qd_is_nifti(file))
        return qd_fail(
            self->context, QD_ERROR_FORMAT,
            "this is a NIfTI volume, and no picture; segment and label take it, and from "
            "a pipe with --volume");
    if (self->params.page > 0)
        return qd_fail(self->context, QD_ERROR_ARGUMENT, "only a TIFF has pages");
    if (qd_source_has(file, 0, "\xff\xd8"))
        return qd_read_jpeg(self);
    if (qd_source_has(file, 0, QD_NPY_MAGIC))
        return qd_read_npy_picture(self);
    if (is_heif(file))
        return qd_read_heif(self);
    if (qd_source_has(file, 0, "RIFF") && qd_source_has(file, 8, "WEBP"))
        return qd_read_webp(self);
    if (qd_is_pfm(file))
        return qd_read_pfm(self);
    return is_pnm(file) ? qd_read_pnm(self) : qd_read_stb(self);
}

static qd_status turn_upright(qd_reading *self)
{
    qd_resolution *resolution = &self->metadata.resolution;
    const int of_exif = qd_exif_read(&self->metadata);
    const int orientation = self->orientation ? self->orientation : of_exif;
    if (orientation >= 5 && orientation <= 8) {
        const double across = resolution->x;
        resolution->x = resolution->y;
        resolution->y = across;
    }
    return qd_turn_upright(self->context, orientation, &self->image);
}

static qd_status apply_nodata(qd_reading *self)
{
    const double *given = self->params.nodata;
    qd_metadata *metadata = &self->metadata;
    if (given && !qd_set_nodata(metadata, &self->image, *given) && !isnan(*given))
        qd_remark(self, "its samples cannot hold the no-data value, so no pixel has it");
    if (!metadata->has_nodata || !qd_has_nodata_pixel(metadata, &self->image))
        return QD_OK;
    return qd_decode_nodata(self->context, metadata, &self->image);
}

/* That of a.tif is a.tfw, a.tifw or a.wld, with the extension in either case. */
static bool has_world_file(const char *path)
{
    const char *dot = strrchr(basename(path), '.');
    if (!dot || !dot[1])
        return false;
    char endings[3][8] = {{dot[1], dot[strlen(dot) - 1], 'w'}, "", "wld"};
    snprintf(endings[1], sizeof endings[1], "%.6sw", dot + 1);
    for (int i = 0; i < 2 * QD_COUNT(endings); i++) {
        char name[PATH_MAX];
        for (char *c = endings[i / 2]; *c; c++)
            *c = (char)(i % 2 ? toupper : tolower)((unsigned char)*c);
        snprintf(name, sizeof name, "%.*s.%s", (int)(dot - path), path, endings[i / 2]);
        if (qd_is_plain_file(name))
            return true;
    }
    return false;
}

void qd_say_remarks(qd_reading *reading)
{
    if (!qd_metadata_is_placed(&reading->metadata) && has_world_file(reading->file->name))
        qd_remark(reading, "its world file is not read, so outputs have no place on the map");
    for (int i = 0; i < QD_COUNT(reading->remarks) && reading->remarks[i]; i++)
        qd_notice(reading->context, "%s: %s", reading->file->name, reading->remarks[i]);
}

static qd_status read_all(qd_reading *self)
{
    qd_image *image = &self->image;
    self->metadata.pages = 1;
    QD_TRY(decode(self));
    if (self->params.no_alpha && qd_has_alpha(image))
        QD_TRY(qd_image_set_channels(self->context, image, image->channels - 1));
    QD_TRY(turn_upright(self));
    QD_TRY(apply_nodata(self));
    self->metadata.shape = (qd_image){image->width, image->height, image->channels, image->sample};
    qd_say_remarks(self);
    return QD_OK;
}

/* `metadata` may be NULL. */
static qd_status read_picture(qd_reading self, qd_image *image, qd_metadata **metadata)
{
    const int threads = qd_limit_threads(self.context);
    qd_status status = read_all(&self);
    omp_set_num_threads(threads);
    if (status == QD_OK && metadata && !(*metadata = malloc(sizeof **metadata)))
        status = qd_out_of_memory(self.context);
    if (status == QD_OK && metadata)
        **metadata = self.metadata;
    else
        qd_metadata_clear(&self.metadata);
    if (status != QD_OK)
        qd_image_free(&self.image);
    *image = self.image;
    return qd_name_file(self.context, self.file->name, status);
}

void qd_load_defaults(qd_load_params *params, size_t size)
{
    const qd_load_params defaults = {size, .page = -1};
    if (params)
        memcpy(params, &defaults, size < sizeof defaults ? size : sizeof defaults);
}

/* For a caller that reads no other page of the file. */
static qd_status read_once(qd_reading reading, qd_image *image, qd_metadata **metadata)
{
    qd_page_list pages = {0};
    reading.pages = &pages;
    const qd_status status = read_picture(reading, image, metadata);
    free(pages.offsets);
    return status;
}

qd_status qd_image_read(qd_context *context, const qd_source *file, const qd_load_params *params,
                        qd_image *image, qd_metadata **metadata)
{
    qd_reading reading = {context, file};
    qd_load_defaults(&reading.params, sizeof reading.params);
    if (params)
        reading.params = *params;
    return read_once(reading, image, metadata);
}

qd_status qd_image_decode(qd_context *context, qd_bytes file, qd_image *image,
                          qd_metadata **metadata)
{
    qd_source source = {"the picture in memory", fmemopen(file.data, file.size, "rb"), file.size};
    if (!source.stream)
        return qd_out_of_memory(context);
    const qd_status status = read_once((qd_reading){context, &source}, image, metadata);
    qd_source_close(&source);
    return status;
}

qd_status qd_image_load_page(qd_context *context, const char *path, const qd_load_params *params,
                             qd_page_list *pages, qd_image *image, qd_metadata **metadata)
{
    if (image)
        *image = (qd_image){0};
    if (metadata)
        *metadata = NULL;
    if (!path || !image)
        return qd_fail(context, QD_ERROR_ARGUMENT, "the file's name or the image is NULL");
    qd_source file;
    qd_reading reading = {context, &file, .pages = pages};
    qd_load_defaults(&reading.params, sizeof reading.params);
    QD_TRY(qd_params_overlay(context, params, &reading.params, sizeof reading.params));
    QD_TRY(qd_source_open(context, path, &file));
    const qd_status status = read_picture(reading, image, metadata);
    qd_source_close(&file);
    return status;
}

qd_status qd_image_load_with(qd_context *context, const char *path, const qd_load_params *params,
                             qd_image *image, qd_metadata **metadata)
{
    qd_page_list pages = {0};
    const qd_status status = qd_image_load_page(context, path, params, &pages, image, metadata);
    free(pages.offsets);
    return status;
}

qd_status qd_image_load(qd_context *context, const char *path, qd_image *image)
{
    return qd_image_load_with(context, path, NULL, image, NULL);
}
