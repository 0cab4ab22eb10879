#include "viewer/state.h"

#include <stdlib.h>
#include <string.h>

#include "viewer/saver.h"

void state_tell(viewer_state *self, bool is_error, const char *headline, const char *detail)
{
    self->message.is_error = is_error;
    snprintf(self->message.headline, sizeof self->message.headline, "%s", headline);
    snprintf(self->message.detail, sizeof self->message.detail, "%s", detail);
    self->wants_frame = true;
    if (is_error)
        qd_notice(self->context, "%s", detail);
}

static qd_status open_source(viewer_state *self, const char *path)
{
    source loaded;
    const qd_status status = source_load(self->context, path, &loaded);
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
    return QD_OK;
}

static bool append_file(viewer_state *self, const char *path)
{
    entry *grown = realloc(self->files, ((size_t)self->file_count + 1) * sizeof *grown);
    if (!grown)
        return false;
    self->files = grown;
    grown[self->file_count] = (entry){.path = strdup(path)};
    if (!grown[self->file_count].path)
        return false;
    self->file_count++;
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
    self->file_index = (self->file_index + direction + self->file_count) % self->file_count;
    if (self->files[self->file_index].path != self->source.path)
        open_source(self, self->files[self->file_index].path);
}

bool state_has_frames(const viewer_state *self)
{
    return self->source.video && !self->source.has_ended && !self->settings.mode->method->paints;
}

void state_rewind(viewer_state *self)
{
    if (self->source.has_ended && !self->settings.mode->method->paints &&
        strcmp(self->source.path, QD_STANDARD_INPUT) != 0)
        open_source(self, self->source.path);
}

strokes *state_strokes(viewer_state *self)
{
    for (int i = 0; i < self->file_count; i++)
        if (self->files[i].path == self->source.path)
            return &self->files[i].painted;
    return &self->sample_strokes;
}

static settings *parking_of(viewer_state *self, const mode *wanted)
{
    int first = 0;
    while (modes[first].method != wanted->method)
        first++;
    return &self->parked[first];
}

void state_choose_mode(viewer_state *self, const mode *chosen)
{
    if (chosen->method != self->settings.mode->method) {
        const qd_preset preset = self->settings.preset;
        const settings *parked = parking_of(self, chosen);
        *parking_of(self, self->settings.mode) = self->settings;
        self->settings = parked->mode ? *parked : settings_of(chosen, preset);
        if (self->settings.preset != preset)
            settings_toggle_preset(&self->settings);
        self->view = 0;
        self->dragging = DRAG_NONE;
    }
    settings_choose_mode(&self->settings, chosen);
    self->wants_restart = true;
}

qd_status state_start(viewer_state *self, qd_context *context, const viewer_options *options)
{
    *self = (viewer_state){.options = options,
                           .context = context,
                           .brush = {.size = FIRST_BRUSH_SIZE},
                           .settings = settings_start(options->preset, &options->params),
                           .divider = 0.5,
                           .saver = saver_create(&options->device, options->drafts)};
    if (!self->saver)
        return qd_out_of_memory(context);
    state_add_files(self, options->file_count, (const char *const *)options->files);
    return self->source.image.data ? QD_OK : open_source(self, NULL);
}

void state_free(viewer_state *self)
{
    saver_destroy(self->saver);
    source_free(&self->source);
    for (int i = 0; i < self->file_count; i++) {
        free(self->files[i].path);
        strokes_free(&self->files[i].painted);
    }
    strokes_free(&self->sample_strokes);
    free(self->files);
}
