/* The picture formats. Writers are qd_write_fns whose content is a qd_picture. */
#ifndef QD_MEDIA_PICTURES_CODECS_H
#define QD_MEDIA_PICTURES_CODECS_H

#include "media/pictures/metadata.h"
#include "media/pictures/picture.h"

/* How a TIFF's pages run through its channels, slices and times. */
enum { QD_CHANNEL_AXIS, QD_SLICE_AXIS, QD_TIME_AXIS, QD_PAGE_AXES };
typedef struct qd_page_axes {
    int sizes[QD_PAGE_AXES], steps[QD_PAGE_AXES]; /* zeros if the file does not say */
    bool are_unnamed; /* it says that there are several, but not which */
} qd_page_axes;

/* One file on its way in. A reader fills in the image, as it is stored, and all that it finds. */
typedef struct qd_reading {
    qd_context *context;
    const qd_source *file;
    qd_load_params params;
    qd_page_list *pages;
    qd_image image;
    qd_metadata metadata;
    int orientation;        /* as EXIF counts, from 1 to 8; 0 takes it from the metadata's EXIF */
    const char *remarks[8]; /* notices for if it succeeds, such as what is left unread */
    /* For a TIFF that is to be an array: the image has a channel for each sample, and no alpha. */
    bool wants_bands;
    qd_page_axes axes;
} qd_reading;

void qd_remark(qd_reading *reading, const char *remark);

/* Gives them as notices. */
void qd_say_remarks(qd_reading *reading);

/* Remarks that the later frames are not read, unless the first was asked for by number. */
void qd_remark_animation(qd_reading *reading);

bool qd_is_pfm(const qd_source *file);

/* A reader checks the size before it allocates. */
qd_status qd_read_heif(qd_reading *reading);
qd_status qd_read_jpeg(qd_reading *reading);
qd_status qd_read_npy_picture(qd_reading *reading);
qd_status qd_read_pfm(qd_reading *reading);
qd_status qd_read_pnm(qd_reading *reading);
qd_status qd_read_stb(qd_reading *reading);
qd_status qd_read_tiff(qd_reading *reading);
qd_status qd_read_webp(qd_reading *reading);

/* The profile and the resolution of a PNG whose pixels stb reads. */
qd_status qd_read_png_metadata(qd_reading *reading);

#define qd_cut_short(context) qd_fail(context, QD_ERROR_FORMAT, "the file is cut short")
#define qd_camera_raw(context) \
    qd_fail(context, QD_ERROR_FORMAT, "camera raw cannot be read; develop it as TIFF or JPEG")

/* A packed image that fits the format, and the metadata that goes with it. */
typedef struct qd_picture {
    qd_image image;
    qd_metadata metadata;
    int quality;
    bool has_bands; /* for TIFF: any number of channels, none of which is alpha */
} qd_picture;

qd_status qd_write_bmp(qd_context *context, FILE *stream, const void *picture);
qd_status qd_write_jpeg(qd_context *context, FILE *stream, const void *picture);
qd_status qd_write_npy_picture(qd_context *context, FILE *stream, const void *picture);
qd_status qd_write_pfm(qd_context *context, FILE *stream, const void *picture);
qd_status qd_write_png(qd_context *context, FILE *stream, const void *picture);
qd_status qd_write_pnm(qd_context *context, FILE *stream, const void *picture);
qd_status qd_write_tiff(qd_context *context, FILE *stream, const void *picture);

#endif
