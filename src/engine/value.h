/* A job's inputs and outputs, as methods see them. */
#ifndef QD_ENGINE_VALUE_H
#define QD_ENGINE_VALUE_H

#include "core/model.h"
#include "core/raster.h"
#include "engine/frame.h"

/* It starts zeroed. */
typedef struct qd_value {
    qd_frame frame; /* for the kinds of image */
    /* For the others, packed; and for an image that is a volume or has other bands than a picture,
     * which as an input is just as the caller has it. */
    qd_array array;
    qd_band_model *model; /* in place of the array, for that kind */
    bool wants_texture;   /* of an output: it goes into a frame on the job's OpenGL device */

    /* Of an input. */
    bool is_given, is_lossy, follows, is_masked, is_signed;
    qd_order order;       /* of the array, by its flags and the job's parameters */
    qd_sample given_as;   /* the type of the array before it was packed */
    void *copy;           /* the array's data, unless it is borrowed */
    int64_t layout[2][3]; /* its shape and strides, if it was given as an image */
} qd_value;

/* Checks a caller's input, and brings it into the form of the port's kind. It borrows what it can,
 * and needs releasing even after a failure. */
qd_status qd_value_import(qd_context *context, const qd_port *port, const qd_input *input,
                          qd_order order, qd_value *value);
void qd_value_release(qd_value *value);

/* An input of a kind of image, which is in memory. It stays empty if none is given. */
qd_status qd_value_as_raster(qd_context *context, const qd_value *value, const char *role,
                             qd_raster *raster);

/* The same for one that must be of that extent. */
qd_status qd_value_as_map(qd_context *context, const qd_value *value, const char *role,
                          qd_extent extent, qd_raster *raster);

/* An input of QD_KIND_SPACING; ones if none is given. */
qd_status qd_value_as_spacing(qd_context *context, const qd_value *value, double sides[3]);

/* Makes an output of a kind of image, with zeros: a frame if it can be one, and otherwise an array.
 * The raster has its extent, bands and type, and becomes a view of it. */
qd_status qd_value_create(qd_context *context, qd_raster *raster, qd_value *value);

#endif
