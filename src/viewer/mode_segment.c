/* Segmentation in the viewer. */
#include <math.h>

#include "viewer/input.h"
#include "viewer/mode.h"

enum { CLASS_MEANS, DISTINCT_COLOURS, OUTLINES };

static const double betas[] = {0, 0.1, 0.2, 0.3, 0.5, 0.75, 1, 1.5, 2, 3, 5, 8, 12, 20};

static qd_status create(qd_context *context, const inputs *given, const qd_any_params *params,
                        qd_job **job)
{
    return qd_segment_create(context, given->image, &params->segment, job);
}

static void shorten(qd_any_params *params)
{
    qd_segment_params *own = &params->segment;
    own->kmeans_iterations = own->ice_iterations = own->icm_iterations = own->meanfield_iterations =
        1;
    own->resplit_iterations = 0;
    own->seed = 0;
    own->beta = 1;
    own->sa_end = own->sa_start;
}

/* Hues a golden angle apart keep any two classes apart, and lightness rises as the classes' does.
 */
static void distinct_colour(int k, int count, float colour[3])
{
    const double hue = 4.2 + 2.39996 * k;
    const double lightness = 0.42 + 0.3 * k / qd_max(count - 1, 1);
    for (int c = 0; c < 3; c++)
        colour[c] = (float)(lightness + 0.27 * cos(hue - c * 2 * M_PI / 3));
}

static qd_status present(qd_job *job, int view, result *shown)
{
    qd_model model;
    QD_TRY(qd_segment_model(job, &model));
    shown->look = view == OUTLINES ? LOOK_OUTLINES : LOOK_CLASSES;
    shown->colour_count = model.count;
    shown->stretched = view != DISTINCT_COLOURS;
    for (int k = 0; k < model.count; k++) {
        for (int c = 0; c < 3; c++)
            shown->colours[k][c] = (float)(model.classes[k].mean[c % model.channels] / 255);
        if (view == DISTINCT_COLOURS)
            distinct_colour(k, model.count, shown->colours[k]);
    }
    return qd_segment_labels_texture(job, &shown->texture);
}

const method segment_method = {
    .command = "segment",
    .table = &qd_segment_table,
    .shader = "viewer/labels.frag",
    .most_pixels = {1 << 21, 1 << 24},
    .views = {[CLASS_MEANS] = "class means",
              [DISTINCT_COLOURS] = "distinct colours",
              [OUTLINES] = "outlines"},
    .knobs = {{"classes", "Classes", "↓ ↑", KEY_DOWN, KEY_UP},
              {"beta", "Smoothness β", "[ ]", '[', ']', betas, QD_COUNT(betas)}},
    .create = create,
    .follow = qd_segment_follow,
    .shorten = shorten,
    .present = present,
};
