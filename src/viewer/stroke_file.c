#include "viewer/stroke_file.h"

#include <stdlib.h>
#include <string.h>

#include "media/pictures/picture.h"
#include "viewer/painting.h"
#include "viewer/stroke_layer.h"

/* A painted copy is transparent only where the picture is. */
static bool is_layer(const qd_image *file, const qd_image *picture)
{
    for (int y = 0; qd_has_alpha(file) && y < file->height; y++)
        for (int x = 0; x < file->width; x++)
            if (qd_opacity(file, x, y) <= 0.5 && qd_opacity(picture, x, y) > 0.5)
                return true;
    return false;
}

static bool is_of_same_size(const qd_image *a, const qd_image *b)
{
    return a->width == b->width && a->height == b->height;
}

/* The method finds the strokes, as it would for the command. It does so as it is fed, on the CPU,
 * where a picture of any size fits. */
static qd_status find_strokes(viewer_state *state, const mode *painter, const qd_input *file,
                              qd_image *found)
{
    qd_context_params device = state->options->device;
    device.device = QD_DEVICE_CPU;
    const qd_method *method = qd_method_find(painter->method);
    const qd_input all[] = {{qd_method_input(method, 0)->name, &state->source.image,
                             .flags = qd_metadata_flags(state->source.metadata)},
                            *file};
    qd_context *context;
    qd_job *job = NULL;
    qd_status status = qd_context_create(&device, &context);
    if (status == QD_OK) /* the paper's colorization has no factor to build */
        status = qd_job_create(context, method, QD_PRESET_PAPER, NULL, 0, &job);
    if (status == QD_OK)
        status = qd_job_feed_inputs(job, all, QD_COUNT(all));
    if (status == QD_OK)
        status = qd_job_output_image(job, painter->strokes, found);
    if (status != QD_OK)
        qd_set_error(state->context, "%s", qd_context_error(context));
    qd_job_destroy(job);
    qd_context_destroy(context);
    return status;
}

static qd_status make_layer(qd_context *context, const qd_image *found, qd_image *layer)
{
    QD_TRY(qd_image_convert(context, found, 4, QD_U8, layer));
    for (int y = 0; y < layer->height; y++) {
        uint8_t *pixel = qd_image_row(layer, y);
        for (int x = 0; x < layer->width; x++, pixel += 4) {
            if (pixel[3] > 127)
                pixel[3] = 255;
            else
                memset(pixel, 0, 4);
        }
    }
    return QD_OK;
}

static qd_status read_layer(viewer_state *state, const mode *painter, const qd_input *file,
                            qd_image *layer)
{
    const qd_image *picture = &state->source.image;
    if (!is_of_same_size(file->image, picture))
        return qd_fail(state->context, QD_ERROR_ARGUMENT,
                       "the strokes are %dx%d, but the picture is %dx%d", file->image->width,
                       file->image->height, picture->width, picture->height);
    /* Colours need no finding on a layer, which spares a large picture a wait. */
    if (painter->paints == PAINTS_COLOURS && is_layer(file->image, picture))
        return make_layer(state->context, file->image, layer);
    qd_image found;
    QD_TRY(find_strokes(state, painter, file, &found));
    const qd_status status = make_layer(state->context, &found, layer);
    qd_image_free(&found);
    return status;
}

qd_status load_strokes(viewer_state *state, painting kind, const char *path)
{
    const mode *painter = state_painter(state, kind);
    qd_image image;
    qd_metadata *metadata;
    QD_TRY(qd_image_load_with(state->context, path, NULL, &image, &metadata));
    const qd_input file = {painter->strokes, &image, .flags = qd_metadata_flags(metadata)};
    edit loaded = {EDIT_REPLACE};
    const qd_status status = read_layer(state, painter, &file, &loaded.layer);
    qd_metadata_destroy(metadata);
    qd_image_free(&image);
    QD_TRY(qd_name_file(state->context, path, status));
    if (kind == PAINTS_HINTS)
        loaded.bounds = take_box(&loaded.layer);
    state_choose_mode(state, painter);
    painting_add(state, loaded);
    state_strokes(state)->saved_serial = strokes_serial(state_strokes(state));
    state_reset_tool(state);
    return QD_OK;
}

void load_dropped_strokes(viewer_state *state, painting kind, const char *path)
{
    if (load_strokes(state, kind, path) != QD_OK)
        state_tell(state, true, "Cannot load the strokes", qd_context_error(state->context));
    else
        state_tell(state, false, "Loaded the strokes. U brings back what was there.", path);
}

/* By the names that S gives: STEM-marks.png or STEM-strokes.png, perhaps with a number. */
static painting kind_by_name(const viewer_state *state, const char *path)
{
    for (painting kind = PAINTS_COLOURS; kind < PAINTINGS; kind++) {
        const char *suffix = state_painter(state, kind)->strokes;
        for (const char *dash = strchr(path, '-'); dash; dash = strchr(dash + 1, '-')) {
            if (strncmp(dash + 1, suffix, strlen(suffix)) != 0)
                continue;
            const char *rest = dash + 1 + strlen(suffix);
            if (strcmp(rest + strspn(rest, "-0123456789"), ".png") == 0)
                return kind;
        }
    }
    return PAINTS_NOTHING;
}

/* In a mode that paints, a layer of the picture's size is strokes. Another picture of that size may
 * be a painted copy, or the camera's next photo. */
static void drop_while_painting(viewer_state *state, const char *path)
{
    const qd_image *picture = &state->source.image;
    qd_image image = {0};
    if (qd_looks_like_picture(path))
        qd_image_load(state->context, path, &image);
    if (is_of_same_size(&image, picture) && is_layer(&image, picture)) {
        load_dropped_strokes(state, state->settings.mode->paints, path);
    } else if (is_of_same_size(&image, picture)) {
        snprintf(state->dropped, sizeof state->dropped, "%s", path);
        state->question = ASKS_ABOUT_DROP;
    } else {
        if (image.data && qd_has_alpha(&image))
            state_tell(state, false, "Opened as a picture.",
                       "As strokes, it would need the size of the picture that was on show.");
        state_add_files(state, 1, &path);
    }
    qd_image_free(&image);
}

void drop_files(viewer_state *state, int count, const char *const *paths)
{
    if (state->wants_quit)
        return;
    const char **pictures = calloc((size_t)count, sizeof *pictures);
    int picture_count = 0;
    for (int i = 0; pictures && i < count; i++)
        if (!kind_by_name(state, paths[i]))
            pictures[picture_count++] = paths[i];
    state->question = ASKS_NOTHING;
    state_tell(state, false, "", "");
    if (count == 1 && picture_count == 1 && state->settings.mode->paints)
        drop_while_painting(state, paths[0]);
    else
        state_add_files(state, picture_count, pictures);
    free(pictures);
    for (int i = 0; i < count; i++)
        if (kind_by_name(state, paths[i]))
            load_dropped_strokes(state, kind_by_name(state, paths[i]), paths[i]);
}
