/* quadrille index */
#include <stdlib.h>

#include "cli/choice.h"
#include "cli/files.h"
#include "cli/stream.h"

enum { OUTPUT, SAVE_LIST };

typedef struct indexer {
    qd_context *context;
    const request *asked;
    qd_names files, kept;
    qd_descriptor *descriptors; /* of those kept */
    double seconds;
} indexer;

static qd_status feed_video(qd_decoder *decoder, qd_job *job, const char *path)
{
    for (;;) {
        qd_image frame;
        QD_TRY(qd_decoder_next(decoder, &frame));
        if (!frame.data)
            return QD_OK;
        const qd_status status = qd_job_feed(job, &frame);
        qd_image_free(&frame);
        QD_TRY(qd_name_file(job->context, path, status));
    }
}

static qd_status describe_video(indexer *self, const char *path, qd_descriptor *descriptor)
{
    qd_decoder *decoder;
    qd_job *job = NULL;
    qd_status status = qd_decoder_open(self->context, path, QD_ALL_FRAMES, &decoder);
    if (status == QD_OK)
        status = qd_describe_create(self->context, &job);
    if (status == QD_OK)
        status = feed_video(decoder, job, path);
    if (status == QD_OK)
        status = qd_describe_video(job, descriptor);
    self->seconds += job ? qd_job_report(job)->seconds : 0;
    qd_job_destroy(job);
    qd_decoder_close(decoder);
    return status;
}

/* `photo` is empty for a video. */
static qd_status add_file(indexer *self, const char *path, const qd_image *photo)
{
    qd_context *context = self->context;
    qd_descriptor *descriptor = &self->descriptors[self->kept.count];
    if (self->asked->options[SAVE_LIST] && !qd_fits_a_line(path))
        return qd_fail(context, QD_ERROR_ARGUMENT,
                       "%s: a list cannot hold a name with a line break, or a space at its end",
                       path);
    /* The first file stands for all. A video's work is on small thumbnails. */
    settle_device(context, self->asked, (double)photo->width * photo->height, self->files.count);
    if (photo->data) {
        const double start = qd_compute_clock(context);
        QD_TRY(qd_name_file(context, path, qd_describe(context, photo, descriptor)));
        self->seconds += qd_compute_clock(context) - start;
    } else {
        QD_TRY(describe_video(self, path, descriptor));
    }
    return qd_names_add(context, &self->kept, path);
}

/* Decoding takes the longest, so all threads do that, and take turns at the device. */
static void describe_files(indexer *self)
{
    const int count = self->files.count;
    progress_bar bar = progress_start(self->asked->common[COMMON_QUIET] != NULL);
#pragma omp parallel for ordered schedule(dynamic)
    for (int i = 0; i < count; i++) {
        const char *path = self->files.names[i];
        qd_context reader = {self->context->params};
        qd_image photo = {0};
        const bool is_read = is_video_file(path) || qd_image_load(&reader, path, &photo) == QD_OK;
#pragma omp ordered
        {
            if (!is_read || add_file(self, path, &photo) != QD_OK)
                say("%s; left out", is_read ? self->context->error : reader.error);
            progress_files(&bar, i + 1, count, (i + 1.0) / count);
        }
        qd_image_free(&photo);
    }
    progress_end(&bar);
}

static qd_status find_files(indexer *self)
{
    qd_names others = {0};
    qd_status status = QD_OK;
    for (int i = 0; status == QD_OK && i < self->asked->operand_count; i++)
        status = list_files(self->context, self->asked->operands[i], &(qd_names){0}, &self->files,
                            &others);
    mention_others(self->context, &others);
    qd_names_free(&others);
    if (status == QD_OK && self->files.count == 0)
        return qd_fail(self->context, QD_ERROR_ARGUMENT, "%s: there are no pictures or videos",
                       self->asked->operands[0]);
    return status == QD_OK ? qd_check_count(self->context, self->files.count) : status;
}

static qd_status write_outputs(indexer *self)
{
    const char *const *paths = self->asked->options;
    qd_matrix distances;
    const double start = qd_compute_clock(self->context);
    QD_TRY(qd_distances(self->context, self->descriptors, self->kept.count, &distances));
    self->seconds += qd_compute_clock(self->context) - start;
    qd_status status = QD_OK;
    if (paths[OUTPUT])
        status = qd_matrix_save(self->context, paths[OUTPUT], &distances);
    qd_matrix_free(&distances);
    if (status == QD_OK && paths[SAVE_LIST])
        status = qd_names_save(self->context, paths[SAVE_LIST], &self->kept);
    return status;
}

static qd_status build_index(indexer *self)
{
    QD_TRY(find_files(self));
    self->descriptors = calloc((size_t)self->files.count, sizeof *self->descriptors);
    if (!self->descriptors)
        return qd_out_of_memory(self->context);
    describe_files(self);
    if (self->kept.count == 0)
        return qd_fail(self->context, QD_ERROR_FORMAT, "no file could be read");
    return write_outputs(self);
}

static qd_status work(qd_context *context, const request *asked, const void *unused, json_t *report)
{
    (void)unused;
    indexer self = {context, asked};
    const qd_status status = build_index(&self);
    describe_frames(context, context->gl ? QD_DEVICE_GL : QD_DEVICE_CPU, self.seconds, report);
    json_object_update_new(report, json_pack("{si si}", "items", self.kept.count, "failed",
                                             self.files.count - self.kept.count));
    qd_names_free(&self.files);
    qd_names_free(&self.kept);
    free(self.descriptors);
    return status;
}

static int run(const request *asked)
{
    return run_in_context(asked, work, NULL);
}

const command index_command = {
    .name = "index",
    .synopsis = "FILE_OR_FOLDER... -o distances.txt [--save-list names.txt] [flags]",
    .summary = "Measure how unlike each pair of photos or videos is",
    .notes =
        "Files are taken in the order given, and a folder's in name order. One that cannot be\n"
        "read is named and left out, and the exit status is then 1.\n\n"
        "Example:\n"
        "  quadrille index photos/ -o d.txt --save-list names.txt\n"
        "  quadrille rerank d.txt --list names.txt -o ranks.txt\n",
    .least_operands = 1,
    .most_operands = INT_MAX,
    .needs_output = true,
    .takes_whole_files = true,
    .options =
        {
            [OUTPUT] = {"output", OPTION_OUTPUT, "FILE",
                        "write the matrix of distances, as text or as .npy", 'o'},
            [SAVE_LIST] = {"save-list", OPTION_OUTPUT, "FILE",
                           "write the files' names, in the matrix's order"},
        },
    .table = &no_params,
    .run = run,
};
