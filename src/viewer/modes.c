#include <stdlib.h>
#include <string.h>

#include "core/context.h"
#include "viewer/mode.h"
#include "viewer/viewer.h"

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
    {'1', "kmeans", "K-means", SEGMENTATION("kmeans", "none")},
    {'2', "ice", "ICE", SEGMENTATION("ice", "none")},
    {'3', "icm", "ICM", SEGMENTATION("ice", "icm")},
    {'4', "sa", "Simulated annealing", SEGMENTATION("ice", "sa"), .short_title = "Annealing"},
    {'5', "meanfield", "Mean field", SEGMENTATION("ice", "meanfield")},
    {'6', "colorize", "Colorize", "colorize", .paints = PAINTS_COLOURS, .strokes = "marks",
     .tools = {{'f', "Brush", TOOL_BRUSH}, {'e', "Eraser", TOOL_ERASER},
               {'i', "Dropper", TOOL_EYEDROPPER}},
     .switches = {{'t', "recolor", "Recolour photo"}, {'l', "flat", "Fill line art"}},
     .most_pixels = {1 << 19, 1 << 19}, /* each stroke builds the factor anew, on the CPU */
     .views = {{"with strokes", "picture", LOOK_COLOURS},
               {"result alone", "picture", LOOK_COLORIZED},
               {"strokes alone", NULL, LOOK_STROKES}},
     .knobs[BRACKET_KNOB] = {"beta", "Edge strength β", STOPS(0, 10, 25, 50, 100, 200, 400, 800)},
     .warmup = {{"iterations", "1"}, {"seed", "0"}, {"beta", "1"}}},
    {'7', "saliency", "Saliency", "saliency", .most_pixels = {1 << 19, 1 << 22},
     .views = {{"solution", "map", LOOK_COLOURS},
               {"cut-out", "map", LOOK_CUTOUT, .final_output = "cutout"},
               {"superpixels", "superpixels", LOOK_OUTLINES},
               {"graph", NULL, LOOK_DIMMED, .graph = "graph"},
               {"control map", "control", LOOK_COLOURS}},
     .knobs = {{"superpixels", "Superpixels", STOPS(50, 100, 200, 300, 450, 600, 1000, 2000)},
               {"lambda", "Fidelity λ", STOPS(0.1, 0.25, 0.5, 0.75, 1, 1.5, 2, 3, 5)}},
     .warmup = {{"slic-iterations", "1"}, {"iterations", "1"}, {"lambda", "1"}}},
    {'8', "edges", "Edges and corners", "edges", .points_method = "corners", .stage = "Deriche",
     .short_title = "Edges, corners", .most_pixels = {1 << 21, 1 << 24},
     .views = {{"edges and corners", "edges", LOOK_DIMMED, .points = "points"},
               {"edges", "edges", LOOK_LINES},
               {"corners", NULL, LOOK_DIMMED, .points = "points"}},
     .knobs = {{"high", "Threshold", STOPS(10, 15, 20, 30, 40, 50, 70, 100, 150), .half = "low"},
               {"alpha", "Sharpness α", STOPS(0.2, 0.35, 0.5, 0.75, 1, 1.5, 2, 3)}},
     .warmup = {{"alpha", "1"}, {"low", "25"}, {"high", "50"}}},
    {'9', "motion", "Motion", "silhouette", .needs_video = true,
     .most_pixels = {1 << 18, 1 << 21},
     .views = {{"silhouette", "silhouette", LOOK_DIMMED},
               {"track", "drawn", LOOK_PHOTO, .method = "track"},
               {"flow", "drawn", LOOK_COLOURS, .method = "flow"},
               {"occlusion", "occlusion", LOOK_DIMMED, .method = "flow"}},
     .knobs = {{"deviations", "Deviations", STOPS(2, 2.5, 3, 3.5, 4, 5, 7, 10)}},
     .warmup = {{"deviations", "1"}}},
    {'b', "convex", "Convex, with a bound", SEGMENTATION("ice", "convex"), .short_title = "Convex"},
};

/* It follows the plain modes, so that scripts reach those with as many presses of M as ever. */
static const mode cutout = {
    'o', "cutout", "Cut-out", "cutout", .paints = PAINTS_HINTS, .strokes = "strokes",
    .tools = {{'f', "Keep", TOOL_BRUSH, 0x00ff00}, {'x', "Remove", TOOL_BRUSH, 0xff0000},
              {'t', "Unsure", TOOL_BRUSH, 0x0000ff}, {'c', "Box", TOOL_BOX},
              {'e', "Eraser", TOOL_ERASER}},
    /* On fewer pixels the cut can take another course, and would not be the one that is saved. */
    .most_pixels = {1 << 25, 1 << 25}, .defers_finals = true,
    .views = {{"with strokes", "preview", LOOK_CUTOUT_HINTS, .final_output = "cutout"},
              {"result alone", "preview", LOOK_CUTOUT, .final_output = "cutout"},
              {"opacity", "preview", LOOK_COLOURS, .final_output = "alpha"}},
    .knobs[BRACKET_KNOB] = {"beta", "Smoothness β", STOPS(2, 5, 10, 25, 50, 100, 200)}};

/* Disparities are in pixels, so a preview on fewer would not search the range that is saved. */
static const mode stereo = {
    0, "stereo", "Stereo", "stereo", .takes_pair = true, .most_pixels = {1 << 24, 1 << 24},
    .views = {{"disparity", "drawn", LOOK_COLOURS},
              {"failed the check", "occlusion", LOOK_DIMMED}},
    .knobs = {{"disparities", "Disparities", STOPS(16, 32, 48, 64, 96, 128, 192, 256, 384, 512, 1024)},
              {"jump-penalty", "Jump penalty", STOPS(10, 20, 40, 60, 80, 120, 160, 200)}}};
// clang-format on

static bool is_called(const qd_method *method, const char *name)
{
    return name && strcmp(method->name, name) == 0;
}

static bool has_own_mode(const qd_method *method)
{
    bool found = is_called(method, cutout.method);
    for (const mode *one = numbered; one < numbered + NUMBERED_MODES; one++) {
        found |= is_called(method, one->method) || is_called(method, one->points_method);
        for (int i = 0; i < MAX_VIEWS; i++)
            found |= is_called(method, one->views[i].method);
    }
    return found;
}

int first_with_final_output(const mode *self, int view)
{
    const char *wanted = self->views[view].final_output;
    for (int i = 0; i < view; i++)
        if (self->views[i].final_output && strcmp(self->views[i].final_output, wanted) == 0)
            return i;
    return view;
}

const qd_port *picture_output(const qd_method *method)
{
    int i = 0;
    while (qd_method_output(method, i) && qd_method_output(method, i)->kind > QD_KIND_LAYER)
        i++;
    return qd_method_output(method, i);
}

/* Whether it has a command that needs so many pictures and nothing else, and makes a picture. What
 * lies between two frames is best seen on a pair, where the time can be stepped through. */
static bool makes_picture_of(const qd_method *method, int pictures)
{
    if (qd_method_can(method, QD_SEEKS))
        return pictures == 2;
    const qd_port *port;
    int i = 0;
    for (; (port = qd_method_input(method, i)); i++)
        if (i < pictures ? port->kind != QD_KIND_PICTURE || port->presence != QD_REQUIRED
                         : port->presence != QD_OPTIONAL)
            return false;
    return i >= pictures && method->usage && picture_output(method);
}

static mode plain_mode(const qd_method *method)
{
    static const look looks[] = {[QD_KIND_PICTURE] = LOOK_PHOTO,
                                 [QD_KIND_LABELS] = LOOK_OUTLINES,
                                 [QD_KIND_LAYER] = LOOK_LAYER,
                                 [QD_KIND_REGIONS] = LOOK_OUTLINES,
                                 [QD_KIND_FIELD] = LOOK_FIELD};
    mode made = {0,
                 method->name,
                 method->name,
                 method->name,
                 .most_pixels = {1 << 19, 1 << 22},
                 .needs_video =
                     method->feeding == QD_FEEDING_SEQUENCE && !makes_picture_of(method, 2),
                 .takes_pair = makes_picture_of(method, 2)};
    const qd_port *port;
    for (int i = 0, count = 0; count < MAX_VIEWS && (port = qd_method_output(method, i)); i++)
        if (port->kind <= QD_KIND_FIELD)
            made.views[count++] = (mode_view){port->name, port->name, looks[port->kind]};
    const qd_param *param;
    for (int i = 0, count = 0; count < KNOBS && (param = qd_method_param(method, i)); i++)
        if (param->type <= QD_PARAM_REAL && !param->needs)
            made.knobs[count++] = (knob){param->name, param->name};
    static const double eighths[] = {0, 0.125, 0.25, 0.375, 0.5, 0.625, 0.75, 0.875, 1};
    if (qd_method_can(method, QD_SEEKS))
        made.knobs[ARROW_KNOB] = (knob){"at", "Time", eighths, QD_COUNT(eighths)};
    if (qd_method_can(method, QD_ITERATES))
        made.warmup[0] = (qd_setting){"iterations", "1"};
    return made;
}

mode *modes_create(int *count)
{
    int methods = 0;
    while (qd_method_at(methods))
        methods++;
    mode *modes = calloc((size_t)methods + NUMBERED_MODES + 1, sizeof *modes);
    if (!modes)
        return NULL;
    memcpy(modes, numbered, sizeof numbered);
    *count = NUMBERED_MODES;
    for (int i = 0; i < methods; i++) {
        const qd_method *method = qd_method_at(i);
        if (makes_picture_of(method, 1) && !has_own_mode(method))
            modes[(*count)++] = plain_mode(method);
    }
    modes[(*count)++] = cutout;
    for (int i = 0; i < methods; i++) {
        const qd_method *method = qd_method_at(i);
        if (makes_picture_of(method, 2) && !has_own_mode(method))
            modes[(*count)++] = is_called(method, stereo.method) ? stereo : plain_mode(method);
    }
    return modes;
}

qd_status viewer_check_mode(qd_context *errors, const char *name)
{
    int count;
    mode *modes = modes_create(&count);
    if (!modes)
        return qd_out_of_memory(errors);
    char names[1024] = "";
    bool found = false;
    for (int i = 0; i < count; i++) {
        found |= strcmp(modes[i].name, name) == 0;
        snprintf(names + strlen(names), sizeof names - strlen(names), "%s%s",
                 i == 0          ? ""
                 : i + 1 < count ? ", "
                                 : " or ",
                 modes[i].name);
    }
    free(modes);
    return found ? QD_OK
                 : qd_fail(errors, QD_ERROR_ARGUMENT, "--mode must be %s, not '%s'", names, name);
}
