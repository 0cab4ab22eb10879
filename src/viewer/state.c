#include "viewer/state.h"

#include <stdlib.h>
#include <string.h>

#include "viewer/saver.h"

/* The most pixels that still take only a few hundredths of a second for an iteration. */
enum { SOFTWARE_PIXELS = 1 << 20, GPU_PIXELS = 1 << 24 };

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
    const qd_status status = source_load(self->context, path, self->most_pixels, &loaded);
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
    self->wants_restart = self->wants_frame = true;
    return QD_OK;
}

static bool append_file(viewer_state *self, const char *path)
{
    char **grown = realloc(self->files, ((size_t)self->file_count + 1) * sizeof *grown);
    if (!grown)
        return false;
    self->files = grown;
    grown[self->file_count] = strdup(path);
    if (!grown[self->file_count])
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
        if (open_source(self, self->files[index]) == QD_OK)
            return;
    }
}

void state_next_file(viewer_state *self, int direction)
{
    if (self->file_count == 0)
        return;
    self->file_index = (self->file_index + direction + self->file_count) % self->file_count;
    if (self->files[self->file_index] != self->source.path)
        open_source(self, self->files[self->file_index]);
}

qd_status state_start(viewer_state *self, qd_context *context, const viewer_options *options)
{
    *self =
        (viewer_state){.options = options,
                       .context = context,
                       .most_pixels = qd_gl_is_software(context->gl) ? SOFTWARE_PIXELS : GPU_PIXELS,
                       .settings = settings_start(options->preset, &options->params),
                       .divider = 0.5,
                       .saver = saver_create(&options->device)};
    if (!self->saver)
        return qd_out_of_memory(context);
    state_add_files(self, options->file_count, (const char *const *)options->files);
    return self->source.image.data ? QD_OK : open_source(self, NULL);
}

void state_free(viewer_state *self)
{
    saver_destroy(self->saver);
    source_free(&self->source);
    for (int i = 0; i < self->file_count; i++)
        free(self->files[i]);
    free(self->files);
}
