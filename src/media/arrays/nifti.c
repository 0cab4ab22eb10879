/* NIfTI-1 and NIfTI-2 in one file. nifti_clib interprets and makes the headers. Its own reading
 * takes no stream, prints its complaints and fills a cut file with zeros, so the voxels are read
 * here, and it sees only headers that are sound. */
#include "media/arrays/nifti.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/context.h"
#include "core/image.h"
#include "media/arrays/codecs.h"
#include "platform/gzip.h"

#if QUADRILLE_NIFTI
#include <nifti2_io.h>

static const int TYPES[] = {
    [QD_U8] = DT_UINT8,   [QD_U16] = DT_UINT16, [QD_F32] = DT_FLOAT32, [QD_F64] = DT_FLOAT64,
    [QD_BOOL] = DT_UINT8, [QD_I8] = DT_INT8,    [QD_I16] = DT_INT16,   [QD_I32] = DT_INT32,
    [QD_I64] = DT_INT64,  [QD_U32] = DT_UINT32, [QD_U64] = DT_UINT64};

typedef struct header {
    union {
        nifti_1_header one;
        nifti_2_header two;
    };
    int version;
    bool is_swapped;
    /* From either version. */
    double sizes[8], offset;
    int type;
} header;

#define damaged(context) qd_fail(context, QD_ERROR_FORMAT, "the file is cut short or damaged")

static size_t header_size(int version)
{
    return version == 2 ? sizeof(nifti_2_header) : sizeof(nifti_1_header);
}

static qd_status read_header(qd_context *context, FILE *stream, header *self)
{
    const size_t first = sizeof self->one;
    if (fread(&self->one, first, 1, stream) != 1)
        return qd_cut_short(context);
    self->is_swapped = (uint32_t)self->one.sizeof_hdr > UINT16_MAX;
    self->version = self->one.sizeof_hdr == 348 || self->one.sizeof_hdr == 0x5c010000 ? 1 : 2;
    if (self->version == 2 &&
        fread((char *)&self->two + first, sizeof self->two - first, 1, stream) != 1)
        return qd_cut_short(context);
    const bool is_new = self->version == 2;
    if (memcmp(is_new ? self->two.magic : self->one.magic, is_new ? "n+2" : "n+1", 4) != 0)
        return qd_fail(
            context, QD_ERROR_FORMAT,
            "this is Analyze, half of an .hdr and .img pair, or damaged; save it as .nii");
    if (self->is_swapped)
        swap_nifti_header(self, self->version);
    for (int i = 0; i < 8; i++)
        self->sizes[i] = is_new ? (double)self->two.dim[i] : self->one.dim[i];
    self->offset = is_new ? (double)self->two.vox_offset : self->one.vox_offset;
    self->type = is_new ? self->two.datatype : self->one.datatype;
    return QD_OK;
}

/* Every dimension after the third counts bands. */
static qd_status describe(qd_context *context, header *self, qd_raster *stored)
{
    double *sizes = self->sizes;
    bool is_sound = sizes[0] >= 1 && sizes[0] <= 7 && self->offset >= 0 && self->offset < 1e9;
    for (int i = 1; i < 8; i++) {
        sizes[i] = i <= sizes[0] ? sizes[i] : 1;
        is_sound &= sizes[i] >= 1 && sizes[i] < 1e15;
    }
    if (!is_sound)
        return qd_fail(context, QD_ERROR_FORMAT,
                       "the NIfTI header is damaged: its sizes are wrong");
    const double bands = fmin(sizes[4] * sizes[5] * sizes[6] * sizes[7], 1e15);
    QD_TRY(qd_check_raster_size(context, (int64_t)sizes[1], (int64_t)sizes[2], (int64_t)sizes[3],
                                (int64_t)bands));
    *stored = (qd_raster){{(int)sizes[1], (int)sizes[2], (int)sizes[3]}, (int)bands, true};
    for (; (int)stored->sample < QD_COUNT(TYPES); stored->sample++)
        if (TYPES[stored->sample] == self->type)
            return QD_OK;
    return qd_fail(context, QD_ERROR_FORMAT,
                   "its voxels are of type %d (%s); save them as integers or floats", self->type,
                   nifti_datatype_string(self->type));
}

/* The metadata gets it as a nifti_image, which points to nothing. */
static qd_status keep_header(qd_reading *reading, const header *self)
{
    nifti_image *image = self->version == 2 ? nifti_convert_n2hdr2nim(self->two, NULL)
                                            : nifti_convert_n1hdr2nim(self->one, NULL);
    if (!image)
        return qd_fail(reading->context, QD_ERROR_FORMAT, "the NIfTI header is damaged");
    const double sides[] = {image->dx, image->dy, image->dz};
    for (int axis = 0; axis < 3; axis++)
        reading->metadata.sides[axis] = isfinite(sides[axis]) ? fabs(sides[axis]) : 0;
    image->nifti_type = self->version == 2 ? NIFTI_FTYPE_NIFTI2_1 : NIFTI_FTYPE_NIFTI1_1;
    const bool has_memory = qd_bytes_set(&reading->metadata.nifti, image, sizeof *image);
    nifti_image_free(image);
    return has_memory ? QD_OK : qd_out_of_memory(reading->context);
}

static const nifti_image *image_in(qd_bytes kept)
{
    return (const void *)kept.data;
}

static bool is_scaled(const nifti_image *image)
{
    return image->scl_slope != 0 && (image->scl_slope != 1 || image->scl_inter != 0);
}

/* Scaled integers may miss the no-data value, so the nearest of them stands for it. */
static void scale_slice(const nifti_image *image, double nodata, const qd_raster *from,
                        const qd_raster *to)
{
    const bool is_real = from->sample == QD_F32 || from->sample == QD_F64;
    const double absent = is_real ? NAN : round((nodata - image->scl_inter) / image->scl_slope);
    for (int y = 0; y < from->extent.height; y++) {
        for (int x = 0; x < from->extent.width; x += QD_CHUNK) {
            const int count = qd_min(QD_CHUNK, from->extent.width - x);
            double values[QD_CHUNK];
            qd_raster_read(from, (qd_voxel){x, y}, 0, count, values);
            for (int i = 0; i < count; i++)
                *(float *)qd_raster_place(to, (qd_voxel){x + i, y}, 0) =
                    (float)(values[i] == absent ? nodata
                                                : values[i] * image->scl_slope + image->scl_inter);
        }
    }
}

/* Each goes through `slice`. False if the file ends. */
static bool read_slices(FILE *stream, const nifti_image *image, bool is_swapped, double nodata,
                        const qd_raster *slice, const qd_raster *all)
{
    const size_t count = qd_extent_count(slice->extent);
    const size_t size = qd_sample_size(slice->sample);
    for (int i = 0; i < all->bands * all->extent.depth; i++) {
        const qd_raster place = qd_slice_of(all, i % all->extent.depth, i / all->extent.depth);
        if (fread(slice->data, size, count, stream) != count)
            return false;
        if (is_swapped && size > 1)
            nifti_swap_Nbytes((int64_t)count, (int)size, slice->data);
        if (is_scaled(image))
            scale_slice(image, nodata, slice, &place);
        else
            qd_raster_copy(slice, &place, 0);
    }
    return true;
}

static qd_status read_stream(qd_reading *reading, FILE *stream, qd_stack *stack)
{
    qd_context *context = reading->context;
    header found = {0};
    qd_stack slice = {0};
    QD_TRY(read_header(context, stream, &found));
    QD_TRY(describe(context, &found, &stack->raster));
    QD_TRY(keep_header(reading, &found));
    const double bytes = (double)qd_extent_count(stack->raster.extent) * stack->raster.bands *
                         (double)qd_sample_size(stack->raster.sample);
    const double most_packing = stream == reading->file->stream ? 1 : 1032; /* Deflate's */
    if (bytes > most_packing * (double)reading->file->size)
        return damaged(context);
    const nifti_image *image = image_in(reading->metadata.nifti);
    slice.raster = qd_slice_of(&stack->raster, 0, 0);
    stack->raster.sample = is_scaled(image) ? QD_F32 : stack->raster.sample;
    /* Four bytes follow the header, and then any extensions. */
    const int skipped = qd_max((int)found.offset - (int)header_size(found.version), 4);
    for (int i = 0; i < skipped; i++)
        if (getc(stream) == EOF)
            return damaged(context);
    QD_TRY(qd_raster_create(context, &stack->raster, &stack->array));
    QD_TRY(qd_raster_create(context, &slice.raster, &slice.array));
    const bool is_whole = read_slices(stream, image, found.is_swapped,
                                      reading->params.nodata ? *reading->params.nodata : NAN,
                                      &slice.raster, &stack->raster);
    qd_array_free(&slice.array);
    if (is_whole && getc(stream) != EOF) /* gzip checks its sum at the end */
        qd_remark(reading, "it has more data than its header describes");
    return is_whole && !ferror(stream) ? QD_OK : damaged(context);
}

qd_status qd_read_nifti(qd_reading *reading, qd_stack *stack)
{
    const qd_source *file = reading->file;
    const bool is_packed = qd_source_has(file, 0, QD_GZIP_MAGIC);
    rewind(file->stream);
    FILE *stream = is_packed ? qd_gzip_reader(file->stream) : file->stream;
    if (!stream)
        return qd_out_of_memory(reading->context);
    const qd_status status = read_stream(reading, stream, stack);
    if (is_packed)
        fclose(stream);
    return status;
}

static int unit_of(const qd_resolution *resolution)
{
    const double to_a_metre = round(qd_pixels_per_metre(resolution, 1));
    return to_a_metre == 1e6   ? NIFTI_UNITS_MICRON
           : to_a_metre == 1e3 ? NIFTI_UNITS_MM
                               : NIFTI_UNITS_UNKNOWN;
}

/* With the source's geometry and units, and nothing that it says of its values. */
static nifti_image image_for(const qd_stack_content *content)
{
    const qd_raster *raster = &content->raster;
    double sides[3];
    qd_metadata_spacing(&content->metadata, sides);
    nifti_image made = {.dx = sides[0],
                        .dy = sides[1],
                        .dz = sides[2],
                        .qfac = 1,
                        .nifti_type = NIFTI_FTYPE_NIFTI1_1};
    if (content->metadata.nifti.data) {
        made = *image_in(content->metadata.nifti);
    } else { /* the place of a voxel is its indices times its sides */
        made.qform_code = NIFTI_XFORM_ALIGNED_ANAT;
        made.xyz_units = unit_of(&content->metadata.resolution);
    }
    made.ndim = raster->bands > 1 ? 4 : 3;
    made.nx = raster->extent.width;
    made.ny = raster->extent.height;
    made.nz = raster->extent.depth;
    made.nt = raster->bands;
    made.nu = made.nv = made.nw = 1;
    made.dt = 1;
    made.datatype = TYPES[raster->sample];
    made.nbyper = (int)qd_sample_size(raster->sample);
    made.scl_slope = 1;
    made.scl_inter = made.cal_min = made.cal_max = made.toffset = 0;
    made.intent_code = made.time_units = 0;
    made.descrip[0] = made.aux_file[0] = made.intent_name[0] = '\0';
    if (qd_max(qd_max((int)made.nx, (int)made.ny), (int)made.nz) > INT16_MAX)
        made.nifti_type = NIFTI_FTYPE_NIFTI2_1;
    made.iname_offset = (int64_t)header_size(made.nifti_type == NIFTI_FTYPE_NIFTI2_1 ? 2 : 1) + 4;
    return made;
}

static qd_status write_stream(qd_context *context, FILE *stream, const qd_stack_content *content)
{
    const nifti_image image = image_for(content);
    const qd_raster *all = &content->raster;
    header made = {.version = image.nifti_type == NIFTI_FTYPE_NIFTI2_1 ? 2 : 1};
    if (made.version == 2 ? nifti_convert_nim2n2hdr(&image, &made.two)
                          : nifti_convert_nim2n1hdr(&image, &made.one))
        return qd_fail(context, QD_ERROR_FORMAT, "NIfTI cannot hold this geometry");
    if (made.version == 2) /* nifti_clib 3.0 gives it the sign of a pair of files */
        memcpy(made.two.magic, "n+2\0\r\n\032\n", sizeof made.two.magic);
    fwrite(&made, header_size(made.version), 1, stream);
    fwrite(&(uint32_t){0}, sizeof(uint32_t), 1, stream); /* no extensions */
    qd_stack slice = {.raster = qd_slice_of(all, 0, 0)};
    QD_TRY(qd_raster_create(context, &slice.raster, &slice.array));
    for (int i = 0; i < all->bands * all->extent.depth; i++) {
        const qd_raster place = qd_slice_of(all, i % all->extent.depth, i / all->extent.depth);
        qd_raster_copy(&place, &slice.raster, 0);
        fwrite(slice.array.data, (size_t)image.nbyper, qd_extent_count(place.extent), stream);
    }
    qd_array_free(&slice.array);
    return QD_OK;
}

qd_status qd_write_nifti(qd_context *context, FILE *stream, const void *content)
{
    const bool is_packed = ((const qd_stack_content *)content)->is_compressed;
    FILE *target = is_packed ? qd_gzip_writer(stream) : stream;
    if (!target)
        return qd_out_of_memory(context);
    const qd_status status = write_stream(context, target, content);
    if (is_packed)
        fclose(target);
    return status;
}

static const nifti_dmat44 *affine_of(const nifti_image *image)
{
    return image->sform_code > 0 ? &image->sto_xyz : &image->qto_xyz;
}

bool qd_nifti_agree(qd_bytes one, qd_bytes other)
{
    const nifti_dmat44 *ours = affine_of(image_in(one));
    const nifti_dmat44 *theirs = affine_of(image_in(other));
    for (int i = 0; i < 12; i++)
        if (fabs(ours->m[i / 4][i % 4] - theirs->m[i / 4][i % 4]) >
            fabs(image_in(one)->dx) * (i % 4 == 3 ? 0.1 : 0.001))
            return false;
    return true;
}

void qd_nifti_crop(qd_bytes header_bytes, int x, int y)
{
    nifti_image *image = (void *)header_bytes.data;
    for (int row = 0; row < 3; row++) {
        double *rows[] = {image->sto_xyz.m[row], image->qto_xyz.m[row]};
        for (int i = 0; i < 2; i++)
            rows[i][3] += rows[i][0] * x + rows[i][1] * y;
    }
    image->qoffset_x = image->qto_xyz.m[0][3];
    image->qoffset_y = image->qto_xyz.m[1][3];
    image->qoffset_z = image->qto_xyz.m[2][3];
}

#else

static qd_status refuse(qd_context *context)
{
    return qd_fail(context, QD_ERROR_FORMAT, "this build has no NIfTI: it needs nifti_clib");
}

qd_status qd_read_nifti(qd_reading *reading, qd_stack *stack)
{
    (void)stack;
    return refuse(reading->context);
}

qd_status qd_write_nifti(qd_context *context, FILE *stream, const void *content)
{
    (void)stream;
    (void)content;
    return refuse(context);
}

/* No metadata has a header then. */

bool qd_nifti_agree(qd_bytes one, qd_bytes other)
{
    return one.data == other.data;
}

void qd_nifti_crop(qd_bytes header_bytes, int x, int y)
{
    (void)header_bytes;
    (void)x;
    (void)y;
}

#endif
