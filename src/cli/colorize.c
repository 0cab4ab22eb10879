/* quadrille colorize */
#include "cli/drive.h"

enum { OUTPUT, SAVE_MARKS, TRACE };

/* The library can only guess from the pixels that they went through JPEG; the file says so. */
static qd_status load_marks(qd_context *context, const char *path, qd_image *marks, qd_marks *kind)
{
    qd_source file;
    QD_TRY(qd_source_open(context, path, &file));
    if (*kind == QD_MARKS_AUTO && qd_source_has(&file, 0, "\xff\xd8"))
        *kind = QD_MARKS_JPEG;
    const qd_status status = qd_image_read(context, &file, marks);
    qd_source_close(&file);
    return status;
}

static qd_status create_job(qd_context *context, const request *asked, const qd_image *gray,
                            qd_job **job)
{
    qd_colorize_params params = asked->params.colorize;
    qd_image marks;
    QD_TRY(load_marks(context, asked->operands[1], &marks, &params.marks));
    const qd_status status = qd_colorize_create(context, gray, &marks, &params, job);
    qd_image_free(&marks);
    return qd_name_file(context, asked->operands[1], status);
}

static qd_status conclude(qd_context *context, const request *asked, qd_job *job, json_t *report)
{
    (void)context;
    (void)asked;
    const qd_report *ended = qd_job_report(job);
    if (ended->stop == QD_STOP_LIMIT) /* a wrong result is worth a line even under --quiet */
        say("stopped at the limit of %d iterations, before it converged; raise --iterations",
            ended->iterations);
    json_object_set_new(report, "residual", json_real(ended->residual));
    return QD_OK;
}

static int run(const request *asked)
{
    static const job_command method = {
        .create = create_job,
        .pictures = {[OUTPUT] = qd_job_picture, [SAVE_MARKS] = qd_colorize_marks},
        .conclude = conclude,
        .traced = TRACE_RESIDUAL};
    return run_job(asked, &method);
}

const command colorize_command = {
    .name = "colorize",
    .synopsis = "GRAY MARKS -o color.png [flags]",
    .summary = "Colour a grey photo from a few strokes",
    .notes =
        "MARKS is a copy of GRAY with strokes painted on it, or a transparent layer of strokes.\n"
        "White or grey strokes mean no colour here. A colour GRAY gives only its luminance.\n\n"
        "Example:\n"
        "  quadrille colorize gray.png marked.png -o color.png --save-marks found.png\n",
    .least_operands = 2,
    .most_operands = 2,
    .needs_output = true,
    .options =
        {
            [OUTPUT] = {"output", OPTION_PICTURE, "FILE",
                        "write the coloured picture; - is PNG on standard output", 'o'},
            [SAVE_MARKS] = {"save-marks", OPTION_LAYER, "FILE",
                            "write the marks that were found, as a layer that can be MARKS"},
            [TRACE] = {"trace", OPTION_TRACE, "FILE.csv",
                       "write the residual and the energy of each iteration"},
        },
    .table = &qd_colorize_table,
    .run = run,
};
