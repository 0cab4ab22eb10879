#include "viewer/state.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "media/pictures/picture.h"
#include "viewer/saver.h"

enum { FIRST_BRUSH_SIZE = 8 };

void state_tell(viewer_state *self, bool is_error, const char *headline, const char *detail)
{
    self->message.is_error = is_error;
    snprintf(self->message.headline, sizeof self->message.headline, "%s", headline);
    snprintf(self->message.detail, sizeof self->message.detail, "%s", detail);
    self->wants_frame = true;
    if (is_error)
        qd_notice(self->context, "%s", detail);
}

static bool is_asked_for(const viewer_options *options, const char *name)
{
    bool found = false;
    for (int i = 0; i < options->setting_count; i++)
        found |= strcmp(options->settings[i].name, name) == 0;
    return found;
}

static qd_status load_source(const viewer_state *self, const char *path, source *loaded)
{
    const qd_load_params loading = {sizeof loading, self->options->nodata, -1,
                                    .volume = is_asked_for(self->options, "volume"),
                                    is_asked_for(self->options, "channels-first")};
    return source_load(self->context, path, (reading_flags){loading, self->options->spacing},
                       loaded);
}

static qd_status open_source(viewer_state *self, const char *path)
{
    source loaded;
    const qd_status status = load_source(self, path, &loaded);
    if (status != QD_OK) {
        state_tell(self, true, "Cannot open the file", qd_context_error(self->context));
        return status;
    }
    /* Pictures of one size are often compared, so those keep the zoom. */
    if (loaded.image.width != self->source.image.width ||
        loaded.image.height != self->source.image.height)
        camera_fit(&self->camera);
    source_free(&self->source);
    self->source = loaded;
    self->source_serial++;
    self->dragging = DRAG_NONE;
    self->wants_restart = self->wants_frame = true;
    state_reset_tool(self);
    return QD_OK;
}

static bool append_file(viewer_state *self, const char *path)
{
    entry *grown = realloc(self->files, ((size_t)self->file_count + 1) * sizeof *grown);
    if (!grown)
        return false;
    self->files = grown;
    const entry added = {strdup(path), calloc(PAINTINGS, sizeof(strokes))};
    if (!added.path || !added.painted) {
        free(added.path);
        free(added.painted);
        return false;
    }
    grown[self->file_count] = added;
    self->file_count++;
    if (self->picture_count < 2 && qd_looks_like_picture(path) && ++self->picture_count == 2)
        self->mode_count = self->all_mode_count;
    return true;
}

void state_add_files(viewer_state *self, int count, const char *const *paths)
{
    const int first = self->file_count;
    for (int i = 0; i < count; i++)
        if (!append_file(self, paths[i]))
            state_tell(self, true, "Cannot open the file", "out of memory");
    for (int index = first; index < self->file_count; index++) {
        self->file_index = index;
        if (open_source(self, self->files[index].path) == QD_OK)
            return;
    }
}

void state_next_file(viewer_state *self, int direction)
{
    if (self->file_count == 0)
        return;
    const int step = self->settings.mode->takes_pair ? 2 : 1;
    const int places = qd_divide_up(self->file_count, step);
    self->file_index = (self->file_index / step + direction + places) % places * step;
    if (self->files[self->file_index].path != self->source.path)
        open_source(self, self->files[self->file_index].path);
}

qd_status state_open_pair(viewer_state *self)
{
    const int first = self->file_index / 2 * 2;
    const bool takes_pair = self->settings.mode->takes_pair && first < self->file_count;
    const char *path =
        takes_pair && first + 1 < self->file_count ? self->files[first + 1].path : NULL;
    if (path != self->second.path)
        source_free(&self->second);
    if (!takes_pair)
        return QD_OK;
    self->file_index = first;
    if (self->files[first].path != self->source.path)
        QD_TRY(open_source(self, self->files[first].path));
    if (path && !self->second.image.data)
        QD_TRY(load_source(self, path, &self->second));
    if (self->source.decoder || self->source.volume.array.data || self->second.decoder ||
        self->second.volume.array.data)
        return qd_fail(self->context, QD_ERROR_ARGUMENT,
                       "this mode takes two pictures, and no video or volume");
    return QD_OK;
}

bool state_has_frames(const viewer_state *self)
{
    return self->source.decoder && !self->source.has_ended && !self->settings.mode->paints;
}

void state_rewind(viewer_state *self)
{
    if (self->source.has_ended && !self->settings.mode->paints &&
        strcmp(self->source.path, QD_STANDARD_INPUT) != 0)
        open_source(self, self->source.path);
}

bool state_works_on_array(const viewer_state *self)
{
    return self->source.volume.array.data &&
           qd_method_input(self->settings.method, 0)->takes_volumes;
}

void state_show_slice(viewer_state *self, bool has_changed)
{
    const qd_image before = self->source.image;
    if (!has_changed)
        return;
    if (source_reslice(self->context, &self->source) != QD_OK)
        state_tell(self, true, "Cannot show the slice", qd_context_error(self->context));
    if (before.width != self->source.image.width || before.height != self->source.image.height)
        camera_fit(&self->camera);
    self->source_serial++;
    self->wants_restart |= !state_works_on_array(self);
}

const entry *state_entry(const viewer_state *self, int index)
{
    return index < 0 ? &self->sample : &self->files[index];
}

strokes *state_strokes(const viewer_state *self)
{
    int index = self->file_count - 1;
    while (index >= 0 && self->files[index].path != self->source.path)
        index--;
    return &state_entry(self, index)->painted[self->settings.mode->paints];
}

const mode *state_painter(const viewer_state *self, painting kind)
{
    const mode *found = self->modes;
    while (found->paints != kind && found + 1 < self->modes + self->mode_count)
        found++;
    return found;
}

void state_reset_tool(viewer_state *self)
{
    self->brush.tool = 0;
    for (int i = 0; i < MAX_TOOLS; i++)
        if (self->settings.mode->tools[i].action == TOOL_BOX &&
            strokes_are_empty(state_strokes(self)))
            self->brush.tool = i;
    self->brush.main_tool = self->brush.tool;
}

box state_dragged_box(const viewer_state *self)
{
    const double *from = self->box_drag.fixed;
    const double *to = self->box_drag.moving;
    return (box){fmin(from[0], to[0]), fmin(from[1], to[1]), fabs(to[0] - from[0]),
                 fabs(to[1] - from[1])};
}

bool state_shows_cutout(const viewer_state *self)
{
    const look shown = self->settings.mode->views[self->view].look;
    return shown == LOOK_CUTOUT || shown == LOOK_CUTOUT_HINTS;
}

static settings *remembered_for(viewer_state *self, const mode *wanted)
{
    int first = 0;
    while (strcmp(self->modes[first].method, wanted->method) != 0)
        first++;
    return &self->remembered[first];
}

const settings *state_settings(viewer_state *self, const mode *wanted)
{
    const bool is_on_show = strcmp(wanted->method, self->settings.mode->method) == 0;
    return is_on_show ? &self->settings : remembered_for(self, wanted);
}

void state_choose_mode(viewer_state *self, const mode *chosen)
{
    if (strcmp(chosen->method, self->settings.mode->method) != 0) {
        const qd_preset preset = self->settings.preset;
        const settings *earlier = remembered_for(self, chosen);
        *remembered_for(self, self->settings.mode) = self->settings;
        self->settings = earlier->mode ? *earlier : settings_of(chosen, preset);
        if (self->settings.preset != preset)
            settings_toggle_preset(&self->settings);
        self->view = 0;
        self->dragging = DRAG_NONE;
        self->shows_picker = false;
        state_reset_tool(self);
    }
    if (chosen->takes_pair)
        self->mode_count = self->all_mode_count;
    self->settings.mode = chosen;
    settings_apply(&self->settings, chosen->fixed, MAX_FIXED);
    self->wants_restart = true;
}

/* Takes the command line's parameters, and the mode of segmentation that suits them best. */
static void choose_first_mode(viewer_state *self)
{
    self->settings = settings_of(self->modes, self->options->preset);
    settings_apply(&self->settings, self->options->settings, self->options->setting_count);
    int most = 0;
    for (const mode *one = self->modes; one->fixed[0].name; one++) {
        int score = 0; /* the optimiser, which comes second, says more than the estimator */
        for (int i = 0; i < MAX_FIXED; i++)
            if (strcmp(settings_get(&self->settings, one->fixed[i].name), one->fixed[i].value) == 0)
                score += i + 1;
        if (score > most)
            self->settings.mode = one;
        most = qd_max(most, score);
    }
}

qd_status state_start(viewer_state *self, qd_context *context, const viewer_options *options)
{
    *self = (viewer_state){.options = options,
                           .context = context,
                           .brush = {.size = FIRST_BRUSH_SIZE, .colour = hsv_of(palette[0])},
                           .backdrop = {.value = 1},
                           .sample.painted = calloc(PAINTINGS, sizeof(strokes)),
                           .divider = 0.5,
                           .saver = saver_create(&options->device, options->drafts)};
    self->modes = modes_create(&self->all_mode_count);
    self->remembered = self->modes ? calloc((size_t)self->all_mode_count, sizeof(settings)) : NULL;
    if (!self->saver || !self->remembered || !self->sample.painted)
        return qd_out_of_memory(context);
    while (self->mode_count < self->all_mode_count && !self->modes[self->mode_count].takes_pair)
        self->mode_count++;
    choose_first_mode(self);
    state_add_files(self, options->file_count, options->files);
    return self->source.image.data ? QD_OK : open_source(self, NULL);
}

void state_free(viewer_state *self)
{
    saver_destroy(self->saver);
    source_free(&self->source);
    source_free(&self->second);
    for (int i = -1; i < self->file_count; i++) {
        const entry *file = state_entry(self, i);
        for (int kind = 0; file->painted && kind < PAINTINGS; kind++)
            strokes_free(&file->painted[kind]);
        free(file->painted);
        free(file->path);
    }
    free(self->files);
    free(self->remembered);
    free(self->modes);
}
