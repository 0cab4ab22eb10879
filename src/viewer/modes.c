#include <stdlib.h>
#include <string.h>

#include "core/context.h"
#include "viewer/mode.h"

#define STOPS(...) (const double[]){__VA_ARGS__}, QD_COUNT(((const double[]){__VA_ARGS__}))

// clang-format off
#define SEGMENTATION(estimate, optimize)                                                           \
    "segment", {{"estimate", estimate}, {"optimize", optimize}},                                   \
    .most_pixels = {1 << 21, 1 << 24},                                                             \
    .views = {{"class means", "labels", LOOK_CLASS_MEANS, "model"},                                \
              {"distinct colours", "labels", LOOK_CLASS_HUES, "model"},                            \
              {"outlines", "labels", LOOK_OUTLINES, "model"},                                      \
              {"low confidence", "confidence", LOOK_DOUBT}},                                       \
    .knobs = {{"classes", "Classes"},                                                              \
              {"beta", "Smoothness β",                                                             \
               STOPS(0, 0.1, 0.2, 0.3, 0.5, 0.75, 1, 1.5, 2, 3, 5, 8, 12, 20)}},                   \
    .warmup = {{"kmeans-iterations", "1"}, {"ice-iterations", "1"}, {"icm-iterations", "1"},       \
               {"meanfield-iterations", "1"}, {"resplit-iterations", "0"}, {"sa-start", "10"},     \
               {"sa-end", "10"}, {"seed", "0"}, {"beta", "1"}, {"convex-iterations", "1"}}

static const mode numbered[NUMBERED_MODES] = {
    {"kmeans", "K-means", SEGMENTATION("kmeans", "none")},
    {"ice", "ICE", SEGMENTATION("ice", "none")},
    {"icm", "ICM", SEGMENTATION("ice", "icm")},
    {"sa", "Simulated annealing", SEGMENTATION("ice", "sa")},
    {"meanfield", "Mean field", SEGMENTATION("ice", "meanfield")},
    {"colorize", "Colorize", "colorize", .paints = true,
     .most_pixels = {1 << 19, 1 << 19}, /* each stroke builds the factor anew, on the CPU */
     .views = {{"with strokes", "picture", LOOK_COLOURS},
               {"result alone", "picture", LOOK_COLORIZED},
               {"strokes alone", NULL, LOOK_STROKES}},
     .knobs[BRACKET_KNOB] = {"beta", "Edge strength β", STOPS(0, 10, 25, 50, 100, 200, 400, 800)},
     .warmup = {{"iterations", "1"}, {"seed", "0"}, {"beta", "1"}}},
    {"saliency", "Saliency", "saliency", .most_pixels = {1 << 19, 1 << 22},
     .views = {{"solution", "map", LOOK_COLOURS},
               {"cut-out", "map", LOOK_CUTOUT, .final_output = "mask"},
               {"superpixels", "superpixels", LOOK_OUTLINES},
               {"graph", NULL, LOOK_DIMMED, .graph = "graph"},
               {"control map", "control", LOOK_COLOURS}},
     .knobs = {{"superpixels", "Superpixels", STOPS(50, 100, 200, 300, 450, 600, 1000, 2000)},
               {"lambda", "Fidelity λ", STOPS(0.1, 0.25, 0.5, 0.75, 1, 1.5, 2, 3, 5)}},
     .warmup = {{"slic-iterations", "1"}, {"iterations", "1"}, {"lambda", "1"}}},
    {"edges", "Edges and corners", "edges", .points_method = "corners", .stage = "Deriche",
     .most_pixels = {1 << 21, 1 << 24},
     .views = {{"edges and corners", "edges", LOOK_DIMMED, .points = "points"},
               {"edges", "edges", LOOK_LINES},
               {"corners", NULL, LOOK_DIMMED, .points = "points"}},
     .knobs = {{"high", "Threshold", STOPS(10, 15, 20, 30, 40, 50, 70, 100, 150), .half = "low"},
               {"alpha", "Sharpness α", STOPS(0.2, 0.35, 0.5, 0.75, 1, 1.5, 2, 3)}},
     .warmup = {{"alpha", "1"}, {"low", "25"}, {"high", "50"}}},
    {"motion", "Motion", "silhouette", .video_arguments = "VIDEO -o out.mp4",
     .most_pixels = {1 << 18, 1 << 21},
     .views = {{"silhouette", "silhouette", LOOK_DIMMED},
               {"track", "drawn", LOOK_PHOTO, .method = "track"},
               {"flow", "colours", LOOK_COLOURS, .method = "flow"}},
     .knobs = {{"deviations", "Deviations", STOPS(2, 2.5, 3, 3.5, 4, 5, 7, 10)}},
     .warmup = {{"deviations", "1"}}},
    {"convex", "Convex, with a bound", SEGMENTATION("ice", "convex")},
};
// clang-format on

static bool is_called(const qd_method *method, const char *name)
{
    return name && strcmp(method->name, name) == 0;
}

static bool is_in_numbered_mode(const qd_method *method)
{
    bool found = false;
    for (const mode *one = numbered; one < numbered + NUMBERED_MODES; one++) {
        found |= is_called(method, one->method) || is_called(method, one->points_method);
        for (int i = 0; i < MAX_VIEWS; i++)
            found |= is_called(method, one->views[i].method);
    }
    return found;
}

const qd_port *picture_output(const qd_method *method)
{
    int i = 0;
    while (qd_method_output(method, i) && qd_method_output(method, i)->kind > QD_KIND_LAYER)
        i++;
    return qd_method_output(method, i);
}

static bool makes_picture_of_picture(const qd_method *method)
{
    const qd_port *port;
    for (int i = 0; (port = qd_method_input(method, i)); i++)
        if (i == 0 ? port->kind != QD_KIND_PICTURE : port->presence != QD_OPTIONAL)
            return false;
    return picture_output(method) != NULL;
}

static mode plain_mode(const qd_method *method)
{
    static const look looks[] = {[QD_KIND_PICTURE] = LOOK_PHOTO,
                                 [QD_KIND_LABELS] = LOOK_OUTLINES,
                                 [QD_KIND_LAYER] = LOOK_LAYER,
                                 [QD_KIND_REGIONS] = LOOK_OUTLINES,
                                 [QD_KIND_FIELD] = LOOK_FIELD};
    mode made = {method->name, method->name, method->name, .most_pixels = {1 << 19, 1 << 22},
                 .video_arguments = method->feeding == QD_FEEDING_SEQUENCE ? method->usage : NULL};
    const qd_port *port;
    for (int i = 0, count = 0; count < MAX_VIEWS && (port = qd_method_output(method, i)); i++)
        if (port->kind <= QD_KIND_FIELD)
            made.views[count++] = (mode_view){port->name, port->name, looks[port->kind]};
    const qd_param *param;
    for (int i = 0, count = 0; count < KNOBS && (param = qd_method_param(method, i)); i++)
        if (param->type <= QD_PARAM_REAL && !param->needs)
            made.knobs[count++] = (knob){param->name, param->name};
    if (qd_method_can(method, QD_ITERATES))
        made.warmup[0] = (qd_setting){"iterations", "1"};
    return made;
}

mode *modes_create(int *count)
{
    int methods = 0;
    while (qd_method_at(methods))
        methods++;
    mode *modes = calloc((size_t)methods + NUMBERED_MODES, sizeof *modes);
    if (!modes)
        return NULL;
    memcpy(modes, numbered, sizeof numbered);
    *count = NUMBERED_MODES;
    for (int i = 0; i < methods; i++) {
        const qd_method *method = qd_method_at(i);
        if (method->usage && makes_picture_of_picture(method) && !is_in_numbered_mode(method))
            modes[(*count)++] = plain_mode(method);
    }
    return modes;
}
