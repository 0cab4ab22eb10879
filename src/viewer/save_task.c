#include "viewer/save_task.h"

#include <string.h>

#include "media/arrays/array_file.h"
#include "media/arrays/nifti.h"
#include "media/pictures/picture.h"
#include "viewer/command_line.h"
#include "viewer/embedded.h"

static const qd_method *method_of(const save_task *self)
{
    const char *other = self->drawn.view->method;
    return other ? qd_method_find(other) : self->settings.method;
}

/* The output on show, or NULL if the view has none. Class means are the painted picture. */
static const qd_port *shown_port(const save_task *self)
{
    const mode_view *view = self->drawn.view;
    if (view->look == LOOK_CLASS_MEANS || view->look == LOOK_STROKES)
        return picture_output(method_of(self));
    const qd_port *port = NULL;
    for (int i = 0; view_output(view) && (port = qd_method_output(method_of(self), i)); i++)
        if (strcmp(port->name, view_output(view)) == 0)
            break;
    return port;
}

/* A volume has no drawn view, so its labels or its confidence stand for that. */
static bool result_is_on_show(const save_task *self)
{
    const qd_port *port = shown_port(self);
    return port && port->flag && (self->kind == SAVE_ARRAY || drawing_is_plain(&self->drawn));
}

const qd_port *save_task_port(const save_task *self)
{
    const bool is_cutout = self->drawn.has_backdrop;
    const qd_port *port =
        result_is_on_show(self) || is_cutout ? shown_port(self) : picture_output(method_of(self));
    return port->flag ? port : NULL;
}

void save_task_name(const save_task *self, const char *suffix, const char *ending,
                    char name[PATH_MAX])
{
    const char *file = source_name(&(source){.path = self->input});
    const char *dot = qd_extension_of(file);
    snprintf(name, PATH_MAX, "%.*s-%s%s",
             (int)(dot && dot != file ? (size_t)(dot - file) : strlen(file)), file, suffix, ending);
}

static qd_status write_picture(const save_task *self, save_tools *tools, const char *stem,
                               const qd_port *port, const qd_image *picture, char *path)
{
    const qd_save_params params = {sizeof params, &self->metadata, port, QD_JPEG_QUALITY,
                                   .stretch = 1};
    return qd_image_write_new(tools->context, tools->drafts, stem, picture, &params, path);
}

qd_status save_task_view(save_task *self, save_tools *tools, const qd_image *picture)
{
    static const qd_port map_port = {.kind = QD_KIND_PICTURE, .is_map = 1};
    /* On a colour, a cut-out is still a photo, and needs the photo's colour profile. */
    const bool is_photo = self->drawn.has_backdrop && qd_colour_channels(&self->image) == 3;
    char stem[PATH_MAX];
    save_task_name(self, self->settings.mode->name, "-view", stem);
    return write_picture(self, tools, stem, is_photo ? NULL : &map_port, picture, self->view_path);
}

static qd_status write_image_result(save_task *self, save_tools *tools, qd_job *job,
                                    const qd_port *port)
{
    char stem[PATH_MAX];
    save_task_name(self, self->settings.mode->name, "", stem);
    qd_image picture;
    QD_TRY(qd_job_output_image(job, port->name, &picture));
    const qd_status status = write_picture(self, tools, stem, port, &picture, self->path);
    qd_image_free(&picture);
    return status;
}

static qd_status write_array_result(save_task *self, save_tools *tools, qd_job *job,
                                    const qd_port *port)
{
    char wanted[PATH_MAX];
    save_task_name(self, self->settings.mode->name, self->metadata.nifti.data ? ".nii.gz" : ".tif",
                   wanted);
    const qd_save_params params = {sizeof params, &self->metadata, port, QD_JPEG_QUALITY,
                                   .volume = self->metadata.is_volume};
    qd_array array;
    QD_TRY(qd_job_output_array(job, port->name, &array));
    const qd_status status =
        qd_array_write_new(tools->context, tools->drafts, wanted, &array, &params, self->path);
    qd_array_free(&array);
    return status;
}

static int note_progress(void *user, qd_job *job)
{
    save_tools *tools = user;
    tools->percent = (int)(100 * qd_job_report(job)->fraction);
    return tools->cancelled;
}

static qd_status compute(const save_task *self, save_tools *tools, run *full)
{
    qd_array array = {0};
    if (self->kind == SAVE_ARRAY)
        QD_TRY(qd_array_load(tools->context, &self->input, 1, &self->loading.params, &array, NULL));
    const inputs given = {&self->image,
                          &self->layer,
                          .view = self->view,
                          &self->metadata,
                          array.data ? &array : NULL,
                          .second = &self->second};
    const qd_status status = run_start(full, tools->context, &given, &self->settings);
    qd_array_free(&array);
    return status == QD_OK ? qd_job_run(full->job, note_progress, tools) : status;
}

static qd_status save_still(save_task *self, save_tools *tools, const char *input)
{
    const qd_port *port = save_task_port(self);
    run full = {0};
    qd_status status = qd_name_file(tools->context, input, compute(self, tools, &full));
    if (status == QD_OK && port)
        status = (self->kind == SAVE_ARRAY ? write_array_result
                                           : write_image_result)(self, tools, full.job, port);
    qd_image view = {0};
    if (status == QD_OK && !result_is_on_show(self))
        status = drawing_make(&self->drawn, tools->context, &full, &self->image, &view);
    if (view.data)
        status = save_task_view(self, tools, &view);
    qd_image_free(&view);
    run_end(&full);
    return status;
}

static qd_status write_inputs(save_task *self, save_tools *tools)
{
    static const qd_port layer_port = {.kind = QD_KIND_LAYER, .is_map = 1};
    /* A command needs a file to read, so the sample is written out too, once. */
    const qd_bytes sample = {(char *)embedded_sample, embedded_sample_size};
    if (!self->input && !tools->sample_path[0])
        QD_TRY(qd_write_new_file(tools->context, tools->drafts, "sample", ".png", qd_write_bytes,
                                 &sample, tools->sample_path));
    if (!self->layer.data)
        return QD_OK;
    char stem[PATH_MAX];
    save_task_name(self, self->settings.mode->strokes, "", stem);
    return write_picture(self, tools, stem, &layer_port, &self->layer, self->strokes_path);
}

static qd_status describe(save_task *self, const save_tools *tools, const char *input)
{
    if (self->kind == SAVE_SLICE || (self->kind != SAVE_STROKES && !self->path[0]))
        return QD_OK;
    const command_files files = {input, self->strokes_path[0] ? self->strokes_path : NULL,
                                 self->path, self->kind == SAVE_VIDEO ? -1 : self->frame,
                                 self->second_input};
    if (self->kind == SAVE_STROKES) {
        self->command = command_to_reopen(&self->settings, &files);
    } else {
        const settings ran = settings_in_view(&self->settings, self->view);
        self->command =
            command_to_write(&ran, save_task_port(self), &tools->device, &self->loading, &files);
    }
    return self->command ? QD_OK : qd_out_of_memory(tools->context);
}

qd_status save_task_run(save_task *self, save_tools *tools)
{
    if (!tools->context)
        QD_TRY(qd_context_create(&tools->device, &tools->context));
    QD_TRY(write_inputs(self, tools));
    const char *input = self->input ? self->input : tools->sample_path;
    if (self->kind == SAVE_VIDEO)
        QD_TRY(save_video(self, tools));
    else if (self->kind != SAVE_STROKES)
        QD_TRY(save_still(self, tools, input));
    return describe(self, tools, input);
}
