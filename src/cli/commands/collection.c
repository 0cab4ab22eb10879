#include "cli/commands/collection.h"

#include <stdlib.h>
#include <string.h>

#include "cli/run/files.h"
#include "cli/run/messages.h"
#include "cli/run/report.h"
#include "core/array.h"
#include "media/indexes/index_file.h"

typedef struct entry {
    const char *path;
    int64_t stamp[2];
    qd_image photo; /* empty for a video */
    qd_job *job;
    qd_array descriptor;
} entry;

static qd_status feed_video(qd_context *context, qd_job *job, const char *path)
{
    qd_decoder *decoder;
    QD_TRY(qd_decoder_open(context, path, 0, INT_MAX, 0, &decoder));
    qd_image frame;
    qd_status status;
    while ((status = qd_decoder_next(decoder, &frame)) == QD_OK && frame.data) {
        status = qd_name_file(context, path, qd_job_feed(job, &frame));
        qd_image_free(&frame);
        if (status != QD_OK)
            break;
    }
    qd_decoder_close(decoder);
    return status;
}

/* The files are alike enough for each to stand for all in the choice of a device. */
static qd_status describe(const collection *self, qd_context *context, entry *file, int files)
{
    const qd_method *method = qd_method_find(file->photo.data ? "describe" : "describe_video");
    QD_TRY(qd_job_create(context, method, QD_PRESET_BEST, &(qd_setting){"structure", "1"},
                         self->has_structure && file->photo.data, &file->job));
    qd_job_expect_feeds(file->job, files);
    QD_TRY(file->photo.data
               ? qd_name_file(context, file->path, qd_job_feed(file->job, &file->photo))
               : feed_video(context, file->job, file->path));
    return qd_job_output_array(file->job, "descriptor", &file->descriptor);
}

static qd_status load(qd_context *context, entry *file)
{
    if (is_video_file(file->path))
        return QD_OK;
    const qd_status status = qd_image_load(context, file->path, &file->photo);
    if (status != QD_OK && qd_looks_like_index(file->path))
        qd_set_error(context, "%s: saved descriptors are only for `search`, after its query",
                     file->path);
    return status;
}

/* All that can be done beside other files. `own` is this thread's context, on the CPU. */
static qd_status prepare(const collection *self, qd_context *own, entry *file)
{
    if (self->check)
        QD_TRY(self->check(own, self->asked, file->path));
    qd_stamp_file(file->path, file->stamp); /* first, so that a change during the read shows */
    QD_TRY(load(own, file));
    return self->is_on_cpu ? describe(self, own, file, 1) : QD_OK;
}

static void take(collection *self, const entry *file, float *descriptor)
{
    const qd_report *report = qd_job_report(file->job);
    memset(descriptor, 0, sizeof(float[QD_STRUCTURED_LENGTH]));
    memcpy(descriptor, file->descriptor.data, qd_array_count(&file->descriptor) * sizeof(float));
    self->seconds += report->seconds;
    if (self->index.names.count == 0)
        describe_work(report, self->report);
}

static qd_status keep(collection *self, entry *file, int files)
{
    const size_t place = (size_t)self->index.names.count;
    if (!file->job) {
        QD_TRY(describe(self, self->context, file, files));
        self->is_on_cpu = qd_job_report(file->job)->device == QD_DEVICE_CPU;
    }
    take(self, file, self->index.descriptors + place * QD_STRUCTURED_LENGTH);
    memcpy(self->index.stamps + 2 * place, file->stamp, sizeof file->stamp);
    return qd_names_add(self->context, &self->index.names, file->path);
}

/* Decoding takes the longest, so each thread has a file, and they take turns at OpenGL. */
qd_status describe_files(collection *self, const qd_names *files)
{
    const int count = files->count;
    self->index.descriptors = calloc((size_t)count, sizeof(float[QD_STRUCTURED_LENGTH]));
    self->index.stamps = calloc((size_t)count, sizeof(int64_t[2]));
    if (!self->index.descriptors || !self->index.stamps)
        return qd_out_of_memory(self->context);
    progress_bar bar = progress_start(self->asked->common[COMMON_QUIET] != NULL);
#pragma omp parallel for ordered schedule(dynamic)
    for (int i = 0; i < count; i++) {
        qd_context *own;
        const qd_status created =
            qd_context_create(&(qd_context_params){sizeof(qd_context_params), QD_DEVICE_CPU,
                                                   .log = say_notice, .threads = 1},
                              &own);
        entry file = {files->names[i]};
        const bool is_ready = created == QD_OK && prepare(self, own, &file) == QD_OK;
#pragma omp ordered
        {
            if (!is_ready || keep(self, &file, count) != QD_OK)
                say("%s; left out", qd_context_error(is_ready ? self->context : own));
            progress_files(&bar, i + 1, count, (i + 1.0) / count);
            qd_job_destroy(file.job);
        }
        qd_image_free(&file.photo);
        qd_array_free(&file.descriptor);
        qd_context_destroy(own);
    }
    progress_end(&bar);
    self->failed = count - self->index.names.count;
    return QD_OK;
}

qd_status describe_file(collection *self, const char *path, float descriptor[QD_STRUCTURED_LENGTH])
{
    entry file = {path};
    qd_status status = load(self->context, &file);
    if (status == QD_OK)
        status = describe(self, self->context, &file, 1);
    if (status == QD_OK)
        take(self, &file, descriptor);
    qd_job_destroy(file.job);
    qd_image_free(&file.photo);
    qd_array_free(&file.descriptor);
    return status;
}

void report_collection(const collection *self, int items)
{
    json_object_update_new(self->report, json_pack("{sf si si}", "seconds", self->seconds, "items",
                                                   items, "failed", self->failed));
}
