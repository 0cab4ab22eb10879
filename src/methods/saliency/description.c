/* Saliency as a job: its parameters, inputs and outputs, and its typed calls. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/image.h"
#include "methods/saliency/mask.h"
#include "methods/saliency/saliency.h"
#include "methods/saliency/saliency_gl.h"
#include "solvers/cut/trimap.h"
#include "solvers/slic/slic_cpu.h"
#include "solvers/slic/slic_gl.h"

#define FIELD(name) offsetof(qd_saliency_params, name)

// clang-format off
static const qd_param declared[] = {
    /* Neighbours are found among all pairs. */
    {"superpixels", FIELD(superpixels), QD_PARAM_INT, 300, 300, 1, 10000, .letter = 'n',
     .help = "about how many superpixels"},
    {"compactness", FIELD(compactness), QD_PARAM_REAL, 20, 10, 0.01, 1000,
     .help = "more gives squarer superpixels, less follows the colours"},
    {"slic-iterations", FIELD(slic_iterations), QD_PARAM_INT, 5, 5, 0, 1000,
     .help = "iterations that shape the superpixels"},
    {"neighbors", FIELD(neighbors), QD_PARAM_INT, 4, 5, 1, QD_MAX_NEIGHBOURS, .letter = 'k',
     .help = "edges that leave each superpixel"},
    {"color-weight", FIELD(color_weight), QD_PARAM_REAL, 0.7, 0.9, 0, 100,
     .help = "weight of colour in the distance between superpixels, where position has 1"},
    {"texture-weight", FIELD(texture_weight), QD_PARAM_REAL, 0.6, 0, 0, 100,
     .help = "weight of texture in that distance"},
    {"variance", FIELD(variance), QD_PARAM_REAL, 0.05, 0.05, 1e-4, 100,
     .help = "an edge weighs exp(-distance^2 / (2 variance))"},
    {"control", FIELD(control), QD_PARAM_CHOICE, QD_CONTROL_BORDER, QD_CONTROL_CONTRAST,
     .choices = "contrast|border",
     .help = "the first guess: what is unlike its surroundings, or unlike the picture's border"},
    {"lambda", FIELD(lambda), QD_PARAM_REAL, 1, 1, 0, 1000,
     .help = "weight of the control map; less gives a smoother map"},
    {"alpha", FIELD(alpha), QD_PARAM_REAL, 1.5, 1.5, 0.01, 1000,
     .help = "divides that weight, and its square divides the saliency term"},
    {"delta", FIELD(delta), QD_PARAM_REAL, 0.2, 0.2, 0, 100,
     .help = "threshold of the saliency term; more pushes weak responses to 0"},
    {"huber", FIELD(huber), QD_PARAM_REAL, 0.08, 0, 0, 100,
     .help = "gradients below this cost their square, which keeps the map from going flat"},
    {"adjoint", FIELD(adjoint), QD_PARAM_CHOICE, QD_ADJOINT_EXACT, QD_ADJOINT_MUTUAL,
     .choices = "mutual|exact",
     .help = "whether the divergence sees all incoming edges, or only those that are returned"},
    {"dual-step", FIELD(dual_step), QD_PARAM_REAL, 0.2, 0.33, 1e-6, 100,
     .help = "step of the dual variable"},
    {"primal-step", FIELD(primal_step), QD_PARAM_REAL, 0.3, 0.3, 1e-6, 100,
     .help = "step of the solution"},
    {"iterations", FIELD(iterations), QD_PARAM_INT, 100, 100, 0, 1e9,
     .help = "most iterations; 0 gives the control map"},
    {"tolerance", FIELD(tolerance), QD_PARAM_REAL, 0, 0, 0, 1000,
     .help = "end once an iteration changes the energy by no more, such as 1e-5; 0 never does"},
    {"check-every", FIELD(check_every), QD_PARAM_INT, 10, 10, 1, 1e6,
     .help = "iterations from one such check to the next"},
    {"projection", FIELD(projection), QD_PARAM_CHOICE, QD_PROJECTION_BILATERAL, QD_PROJECTION_FLAT,
     .choices = "flat|bilateral",
     .help = "a pixel takes its superpixel's value, or a mean of those nearby that are like it"},
    {"sharpness", FIELD(sharpness), QD_PARAM_REAL, 15, 0, 0, 60,
     .help = "gain of a sigmoid that parts the object from the rest; 0 for none"},
    {"mask-beta", FIELD(mask_beta), QD_PARAM_REAL, 4, 4, 0, 1000,
     .help = "smoothness of the mask and the cut-out"},
    {"mask-method", FIELD(mask_method), QD_PARAM_CHOICE, QD_MASK_CUTOUT, QD_MASK_GAUSSIANS,
     .choices = "gaussians|cutout",
     .help = "two Gaussian classes with a hard edge, or as `cutout` does it, with a soft one"},
    QD_BAND_PARAM(FIELD),
};
// clang-format on

enum { MAP, MASK, CUTOUT };

static qd_status feed(qd_job *job, const qd_value *inputs)
{
    (void)inputs;
    return qd_job_done(job, qd_saliency_job_begin((qd_saliency_job *)job));
}

static void clear(qd_job *job)
{
    qd_saliency_job_end((qd_saliency_job *)job);
    qd_matte_free(&((qd_saliency_job *)job)->matte);
}

static void step(qd_job *job)
{
    qd_saliency_job *self = (qd_saliency_job *)job;
    qd_matte_free(&self->matte);
    qd_saliency_job_step(self);
}

static double energy(qd_job *job)
{
    const qd_saliency_job *self = (qd_saliency_job *)job;
    return self->steps->energy(self->backend);
}

static qd_status paint_map(qd_saliency_job *self, qd_painting how, qd_image *map)
{
    QD_TRY(qd_image_create(self->job.context, self->job.width, self->job.height, 1, QD_F32, map));
    self->steps->paint(self->backend, how, map);
    return QD_OK;
}

static qd_status make_picture(qd_job *job, qd_painting how, qd_value *out)
{
    if (out->wants_texture) {
        qd_frame_reserve(&out->frame, job->gl,
                         (qd_image){job->width, job->height, 1, job->input.image.sample});
        qd_saliency_gl_draw(((qd_saliency_job *)job)->backend, how, out->frame.texture);
        return QD_OK;
    }
    qd_image map;
    QD_TRY(paint_map((qd_saliency_job *)job, how, &map));
    const qd_status status =
        qd_image_convert(job->context, &map, 1, job->input.image.sample, &out->frame.image);
    qd_image_free(&map);
    return status;
}

static qd_status make_map(qd_job *job, qd_value *out)
{
    return make_picture(job, qd_saliency_job_painting((qd_saliency_job *)job), out);
}

static qd_status make_control(qd_job *job, qd_value *out)
{
    return make_picture(job, (qd_painting){.control = true}, out);
}

/* The map with the image's opacity taken out again, as a mask needs it. */
static qd_status paint_prior(qd_saliency_job *self, qd_image *map)
{
    qd_frame *input = &self->job.input;
    QD_TRY(qd_frame_download(self->job.context, input));
    QD_TRY(paint_map(self, qd_saliency_job_painting(self), map));
    for (int y = 0; y < map->height; y++) {
        float *values = qd_image_row(map, y);
        for (int x = 0; x < map->width; x++)
            values[x] = values[x] > 0 ? fminf(values[x] / qd_opacity(&input->image, x, y), 1) : 0;
    }
    return QD_OK;
}

static qd_status segment_map(qd_saliency_job *self, const qd_image *map)
{
    qd_job *job = &self->job;
    /* The engine is left meanwhile, so that the segmentation can fail, or fall back, by itself. */
    if (job->gl) {
        QD_TRY(qd_gl_status(job->gl));
        qd_gl_leave(job->gl);
    }
    const qd_status status = qd_mask_from_map(job->context, job, &job->input.image, map,
                                              self->params.mask_beta, &self->matte.trimap);
    if (job->gl)
        qd_gl_enter(job->gl);
    return status;
}

static qd_status cut_from_map(qd_saliency_job *self, const qd_image *map)
{
    qd_job *job = &self->job;
    if (job->gl)
        qd_frame_upload(&job->input, job->gl, NULL);
    const qd_hints hints = {.prior = *map};
    qd_cut cut = {job->gl, &job->input, fmax(QD_CUT_BETA * self->params.mask_beta / 4, 0.01),
                  QD_CUT_ROUNDS};
    bool has_memory = qd_cut_begin(&cut, &hints, false);
    while (has_memory && cut.stage != QD_CUT_DONE)
        has_memory = qd_cut_step(&cut);
    const qd_status status =
        has_memory ? qd_cut_matte(job->context, &cut, self->params.soft_edge, &self->matte)
                   : qd_out_of_memory(job->context);
    qd_cut_free(&cut);
    return status;
}

static qd_status find_matte(qd_saliency_job *self)
{
    if (self->matte.trimap.data)
        return QD_OK;
    qd_image map;
    QD_TRY(paint_prior(self, &map));
    const qd_status status =
        (self->params.mask_method == QD_MASK_CUTOUT ? cut_from_map : segment_map)(self, &map);
    qd_image_free(&map);
    return status;
}

static qd_status make_mask(qd_job *job, qd_value *out)
{
    qd_saliency_job *self = (qd_saliency_job *)job;
    QD_TRY(find_matte(self));
    return qd_matte_mask(job->context, &self->matte, &job->input.image, &out->frame.image);
}

static qd_status make_cutout(qd_job *job, qd_value *out)
{
    qd_saliency_job *self = (qd_saliency_job *)job;
    const qd_image *cutout = &out->frame.image;
    QD_TRY(find_matte(self));
    if (self->params.mask_method == QD_MASK_CUTOUT)
        return qd_matte_object(job->context, &self->matte, &job->input, &out->frame);
    QD_TRY(qd_image_convert(job->context, &job->input.image, 4, job->input.image.sample,
                            &out->frame.image));
    const size_t size = qd_pixel_size(cutout);
    for (int y = 0; y < cutout->height; y++) {
        const uint8_t *inside = qd_image_row(&self->matte.trimap, y);
        for (size_t x = 0; x < (size_t)cutout->width; x++)
            if (!inside[x])
                memset((char *)qd_image_row(cutout, y) + x * size, 0, size);
    }
    return QD_OK;
}

static qd_status make_superpixels(qd_job *job, qd_value *out)
{
    const qd_slic *slic = &((qd_saliency_job *)job)->slic;
    if (!qd_frame_reserve(&out->frame, job->gl, (qd_image){job->width, job->height, 1, QD_U16}))
        return qd_out_of_memory(job->context);
    if (job->gl)
        qd_slic_gl_labels(slic->backend, out->frame.texture);
    else
        slic->steps->labels(slic->backend, &out->frame.image);
    return QD_OK;
}

/* `places` has four floats for each node, which begin with its centre. */
static void find_centres(const qd_saliency_job *self, float (*places)[4])
{
    if (self->job.gl)
        qd_gl_read(self->job.gl, ((qd_slic_gl *)self->slic.backend)->superpixels.front, 1, places,
                   0);
    for (int p = 0; !self->job.gl && p < self->graph.nodes; p++) {
        const qd_superpixel *node = &((qd_slic_cpu *)self->slic.backend)->superpixels[p];
        memcpy(places[p], (float[]){node->x, node->y}, sizeof(float[2]));
    }
}

static qd_status list_edges(qd_job *job, qd_value *out)
{
    const qd_knn_graph *graph = &((qd_saliency_job *)job)->graph;
    int count = 0;
    for (int edge = 0; edge < graph->nodes * graph->degree; edge++)
        count += graph->edges[edge].to != edge / graph->degree;
    QD_TRY(qd_table_create(job->context, count, 5, &out->array));
    float(*places)[4] = calloc((size_t)graph->nodes, sizeof *places);
    if (!places)
        return qd_out_of_memory(job->context);
    find_centres((qd_saliency_job *)job, places);
    double(*row)[5] = out->array.data;
    for (int edge = 0; edge < graph->nodes * graph->degree; edge++) {
        const float *from = places[edge / graph->degree];
        const float *to = places[graph->edges[edge].to];
        const double root = graph->edges[edge].root;
        if (from != to)
            memcpy(row++, (double[]){from[0], from[1], to[0], to[1], root * root}, sizeof *row);
    }
    free(places);
    return QD_OK;
}

static void review(qd_job *job)
{
    const qd_saliency_params *params = job->params;
    if (params->soft_edge != QD_AUTO && params->mask_method != QD_MASK_CUTOUT)
        qd_notice(job->context, "--soft-edge changes nothing without --mask-method cutout");
    if (job->report.stop == QD_STOP_LIMIT)
        qd_notice(job->context,
                  "--iterations ran out before the energy settled within --tolerance");
}

static const qd_column columns[] = {{"x0", 2}, {"y0", 2},      {"x1", 2},
                                    {"y1", 2}, {"weight", -1}, {0}};

const qd_description qd_saliency_description = {
    .method = {.name = "saliency",
               .group = "Regions and colour",
               .summary = "Find a photo's main object",
               .usage = "INPUT -o map.png [flags]",
               .notes = "Examples:\n"
                        "  quadrille saliency photo.jpg -o map.png --cutout object.png\n"
                        "  quadrille saliency photo.jpg -o map.png --paper --superpixels 600\n",
               .feeding = QD_FEEDING_FRAMES},
    .table = {declared, QD_COUNT(declared), sizeof(qd_saliency_params)},
    .inputs = {{{"image", QD_KIND_PICTURE, .help = "the picture"}, QD_AS_GIVEN}},
    .outputs =
        {[MAP] = {{"map", QD_KIND_PICTURE, "output", "the map, white where salient", .is_map = 1},
                  make_map,
                  .is_timed = true},
         [MASK] = {{"mask", QD_KIND_LABELS, "mask", "the object as white on black"},
                   make_mask,
                   .is_timed = true},
         [CUTOUT] = {{"cutout", QD_KIND_LAYER, "cutout",
                      "the object alone, on a transparent ground"},
                     make_cutout,
                     .is_timed = true},
         {{"control", QD_KIND_PICTURE, .help = "the first guess at the map", .is_map = 1},
          make_control},
         {{"superpixels", QD_KIND_REGIONS, .help = "the graph's nodes", .nodata = UINT16_MAX},
          make_superpixels},
         {{"graph", QD_KIND_TABLE, .help = "its edges, from centre to centre", .columns = columns},
          list_edges}},
    .feed = feed,
    .clear = clear,
    .step = step,
    .energy = energy,
    .review = review,
    .keeps_input = true,
    QD_JOB_STRUCT(qd_saliency_job),
};

void qd_saliency_defaults(qd_saliency_params *params, size_t size, qd_preset preset)
{
    qd_params_defaults(&qd_saliency_description.table, params, size, preset);
}

qd_status qd_saliency_create(qd_context *context, const qd_image *image,
                             const qd_saliency_params *params, qd_job **job)
{
    QD_TRY(qd_job_new(context, &qd_saliency_description, params, job));
    return qd_job_start(job, &(qd_input){"image", image}, 1);
}

qd_status qd_saliency_beside(qd_job *other, const qd_frame *image, qd_image *map)
{
    qd_frame view = qd_frame_view(image);
    view.context = other->context;
    qd_job *job;
    QD_TRY(qd_job_new(other->context, &qd_saliency_description, NULL, &job));
    qd_job_join(job, other);
    QD_TRY(qd_job_start(&job, &(qd_input){"image", .frame = &view}, 1));
    qd_status status = QD_OK;
    while (status == QD_OK && job->report.stop == QD_STOP_NONE) /* a run would wait at its end */
        status = qd_job_step(job);
    if (status == QD_OK)
        status = paint_prior((qd_saliency_job *)job, map);
    qd_job_destroy(job);
    return status;
}

qd_status qd_saliency_mask(qd_job *job, qd_image *mask)
{
    return qd_job_image(job, &qd_saliency_description, MASK, mask);
}

qd_status qd_saliency_cutout(qd_job *job, qd_image *cutout)
{
    return qd_job_image(job, &qd_saliency_description, CUTOUT, cutout);
}

static const qd_texture *draw_map(qd_job *job)
{
    const qd_saliency_gl *backend = ((qd_saliency_job *)job)->backend;
    qd_saliency_gl_draw(backend, qd_saliency_job_painting((qd_saliency_job *)job), backend->map);
    return backend->map;
}

qd_status qd_saliency_map_texture(qd_job *job, unsigned *texture)
{
    return qd_job_texture(job, &qd_saliency_description, draw_map, texture);
}

qd_status qd_saliency(qd_context *context, const qd_image *image, const qd_saliency_params *params,
                      qd_progress_fn progress, void *user, qd_image *map, qd_image *mask)
{
    qd_job *job = NULL;
    const qd_status started = qd_saliency_create(context, image, params, &job);
    return qd_job_complete(job, started, progress, user, map, mask);
}
