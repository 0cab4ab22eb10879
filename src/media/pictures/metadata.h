/* What a picture's file holds beside its pixels. */
#ifndef QD_MEDIA_PICTURES_METADATA_H
#define QD_MEDIA_PICTURES_METADATA_H

#include "platform/input.h"

typedef enum qd_unit {
    QD_UNIT_NONE = 1,
    QD_UNIT_INCH,
    QD_UNIT_CENTIMETRE
} qd_unit; /* as in TIFF */

/* Pixels to the unit. Zeros if unknown. */
typedef struct qd_resolution {
    double x, y;
    qd_unit unit;
    char unit_name[32]; /* ImageJ's, where TIFF has no such unit; or empty */
} qd_resolution;

/* GeoTIFF's tags, and a satellite's rational polynomials. */
typedef enum qd_geo_tag {
    QD_GEO_SCALE,
    QD_GEO_TIEPOINTS,
    QD_GEO_TRANSFORM,
    QD_GEO_KEYS,
    QD_GEO_DOUBLES,
    QD_GEO_TEXT,
    QD_GEO_POLYNOMIALS,
    QD_GEO_TAGS
} qd_geo_tag;

struct qd_metadata {
    qd_image shape; /* of the image that it describes, with no data */
    int pages;
    qd_bytes profile; /* ICC */
    qd_bytes exif;    /* with JPEG's "Exif" prefix */
    qd_resolution resolution;
    qd_bytes geo[QD_GEO_TAGS]; /* each tag's values */
    qd_bytes nifti;            /* its header, in the form that arrays/nifti.c keeps */
    double sides[3];           /* of a pixel or a voxel; zeros unless the file is calibrated */
    bool is_array, is_volume;  /* it describes an array in the file's own values, and no image */
    bool has_nodata;
    double nodata;        /* as the image stores it, so shifted if the file is signed */
    bool is_masked;       /* the image has alpha only to mark that value */
    bool has_plain_alpha; /* the file's own alpha hides nothing but that value */
    bool is_signed, is_lossy, has_subsampled_chroma;
};

/* Replaces the bytes by a copy of the data, with a zero after it, or by none if it is empty.
 * False when out of memory. */
bool qd_bytes_set(qd_bytes *bytes, const void *data, size_t size);

/* False when out of memory. The copy needs clearing either way. */
bool qd_metadata_copy(const qd_metadata *self, qd_metadata *copy);

/* Frees what it points to. */
void qd_metadata_clear(qd_metadata *self);

/* Whether it has a place on a map. */
bool qd_metadata_is_placed(const qd_metadata *self);

/* Those above 0 replace the file's. */
void qd_metadata_set_sides(qd_metadata *self, const double sides[3]);

/* Whether the two have their pixels in the same places, or one does not say. */
bool qd_metadata_agree(const qd_metadata *self, const qd_metadata *other);

/* Pixels to the metre; 0 if it has no unit of length. */
double qd_pixels_per_metre(const qd_resolution *resolution, double pixels);

#endif
