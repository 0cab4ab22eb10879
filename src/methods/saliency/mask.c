/* The paper preset's mask is a segmentation into two classes. Their Gaussians come from the
 * pixels on either side of the map's middle, and the map's log-odds are the prior. So colour
 * decides where the map is unsure, and the Potts term removes specks and ragged edges. */
#include "methods/saliency/mask.h"

#include <math.h>
#include <stdlib.h>

#include "core/context.h"
#include "core/image.h"
#include "methods/segment/segment.h"

/* One Gaussian is a poor model of a background, so the map counts for more than colour. */
static const float TRUST = 3;
static const float DOUBT = 0.01F; /* keeps the odds finite */

/* A large image goes in bands, which bounds the memory. A band's margins hide the seams. */
enum { BAND_PIXELS = 1 << 21, MARGIN = 32 };

typedef struct masking {
    qd_context *context;
    const qd_job *parent;
    const qd_image *image, *map, *mask;
    qd_segment_params params;
} masking;

/* Returns whether any pixel is on the object's side. */
static bool split(const masking *self)
{
    bool any = false;
    for (int y = 0; y < self->map->height; y++) {
        const float *values = qd_image_row(self->map, y);
        uint8_t *sides = qd_image_row(self->mask, y);
        for (int x = 0; x < self->map->width; x++) {
            sides[x] = values[x] > 0.5F;
            any |= sides[x];
        }
    }
    return any;
}

static qd_status fit_sides(masking *self, qd_model *model)
{
    qd_segment_params params = self->params;
    params.estimate = QD_ESTIMATE_KMEANS;
    params.kmeans_iterations = 0;
    params.optimize = QD_OPTIMIZE_NONE;
    params.start = self->mask;
    qd_job *job;
    QD_TRY(qd_segment_beside(self->context, self->parent, self->image, &params, &job));
    const qd_status status = qd_segment_model(job, model);
    qd_job_destroy(job);
    return status;
}

static qd_status create_band(masking *self, int top, int height, qd_job **job)
{
    const int count = self->map->width * height;
    float(*prior)[2] = calloc((size_t)count, sizeof *prior);
    if (!prior)
        return qd_out_of_memory(self->context);
    const float *values = qd_image_row(self->map, top);
#pragma omp parallel for
    for (int i = 0; i < count; i++)
        prior[i][0] = TRUST * logf((values[i] + DOUBT) / (1 - values[i] + DOUBT));
    qd_segment_params params = self->params;
    params.prior = prior[0];
    const qd_image band = qd_image_part(self->image, 0, top, self->image->width, height);
    const qd_status status = qd_segment_beside(self->context, self->parent, &band, &params, job);
    free(prior);
    return status;
}

static qd_status segment_band(masking *self, int first, int end)
{
    const int top = qd_max(first - MARGIN, 0);
    qd_job *job = NULL;
    QD_TRY(create_band(self, top, qd_min(end + MARGIN, self->image->height) - top, &job));
    qd_image labels = {0};
    qd_status status = qd_job_run(job, NULL, NULL);
    if (status == QD_OK)
        status = qd_segment_labels(job, &labels);
    for (int y = first; status == QD_OK && y < end; y++) {
        const uint8_t *found = qd_image_row(&labels, y - top);
        uint8_t *row = qd_image_row(self->mask, y);
        for (int x = 0; x < labels.width; x++)
            row[x] = found[x] == 1 ? 255 : 0;
    }
    qd_image_free(&labels);
    qd_job_destroy(job);
    return status;
}

static qd_status refine(masking *self, qd_model *model)
{
    QD_TRY(fit_sides(self, model));
    self->params.model = model;
    const int height = self->image->height;
    const int rows = qd_divide_up(height, qd_divide_up(self->image->width * height, BAND_PIXELS));
    for (int first = 0; first < height; first += rows)
        QD_TRY(segment_band(self, first, qd_min(first + rows, height)));
    return QD_OK;
}

qd_status qd_mask_from_map(qd_context *context, const qd_job *parent, const qd_image *image,
                           const qd_image *map, double beta, qd_image *mask)
{
    QD_TRY(qd_image_create(context, map->width, map->height, 1, QD_U8, mask));
    masking self = {context, parent, image, map, mask};
    qd_segment_defaults(&self.params, sizeof self.params, QD_PRESET_BEST);
    self.params.classes = 2;
    self.params.beta = beta;
    self.params.meanfield_levels = 1; /* the paper preset's results stay as released */
    qd_model model;
    const qd_status status = split(&self) ? refine(&self, &model) : QD_OK;
    if (status != QD_OK)
        qd_image_free(mask);
    return status;
}
