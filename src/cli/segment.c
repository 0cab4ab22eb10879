/* quadrille segment */
#include "cli/drive.h"

enum { OUTPUT, LABELS, MODEL, SAVE_MODEL, TRACE };

static qd_status load_model(qd_context *context, const request *asked, qd_model *model)
{
    const char *path = asked->options[MODEL];
    QD_TRY(qd_model_load(context, path, model));
    if (request_has(asked, "classes") && asked->params.segment.classes != model->count)
        return qd_fail(context, QD_ERROR_ARGUMENT, "%s: the model has %d classes, and -k says %d",
                       path, model->count, asked->params.segment.classes);
    return QD_OK;
}

static qd_status create_job(qd_context *context, const request *asked, const qd_image *image,
                            qd_job **job)
{
    qd_segment_params params = asked->params.segment;
    qd_model model;
    if (asked->options[MODEL]) {
        QD_TRY(load_model(context, asked, &model));
        params.model = &model;
    }
    return qd_name_file(context, asked->operands[0],
                        qd_segment_create(context, image, &params, job));
}

static int count_classes(const qd_image *labels)
{
    bool used[QD_NO_LABEL + 1] = {false};
    for (int y = 0; y < labels->height; y++) {
        const uint8_t *row = qd_image_row(labels, y);
        for (int x = 0; x < labels->width; x++)
            used[row[x]] = true;
    }
    int count = 0;
    for (int k = 0; k < QD_MAX_CLASSES; k++)
        count += used[k];
    return count;
}

static qd_status describe_labels(qd_context *context, const request *asked, qd_job *job,
                                 json_t *report)
{
    qd_image labels;
    QD_TRY(qd_segment_labels(job, &labels));
    const int used = count_classes(&labels);
    json_object_set_new(report, "classes", json_integer(used));
    if (!asked->options[MODEL] && used < asked->params.segment.classes)
        qd_notice(context, "%s: only %d of the %d classes %s used", asked->operands[0], used,
                  asked->params.segment.classes, used == 1 ? "is" : "are");
    qd_image_free(&labels);
    return QD_OK;
}

static qd_status conclude(qd_context *context, const request *asked, qd_job *job, json_t *report)
{
    /* The simultaneous update never settles, so there the limit is no news. */
    const qd_segment_params *params = &asked->params.segment;
    if (qd_job_report(job)->stop == QD_STOP_LIMIT && params->update == QD_UPDATE_PHASED &&
        params->optimize != QD_OPTIMIZE_NONE)
        qd_notice(context, "ICM reached --icm-iterations before it converged");
    if (asked->options[SAVE_MODEL]) {
        qd_model model;
        QD_TRY(qd_segment_model(job, &model));
        QD_TRY(qd_model_save(context, asked->options[SAVE_MODEL], &model));
    }
    return describe_labels(context, asked, job, report);
}

static double cost(const request *asked)
{
    return asked->params.segment.classes / 4.0;
}

static int run(const request *asked)
{
    static const job_command method = {
        .create = create_job,
        .follow = qd_segment_follow,
        .pictures = {[OUTPUT] = qd_job_picture, [LABELS] = qd_segment_labels},
        .conclude = conclude,
        .traced = TRACE_TEMPERATURE};
    return run_job(asked, &method);
}

const command segment_command = {
    .name = "segment",
    .synopsis = "INPUT -o painted.png [flags]",
    .summary = "Divide a picture into classes of like colour, in smooth regions",
    .notes = "Examples:\n"
             "  quadrille segment photo.jpg -o painted.png -k 6\n"
             "  quadrille segment first.png --save-model tissue.json\n"
             "  quadrille segment second.png --model tissue.json --labels labels.png\n"
             "  quadrille segment clip.mp4 -o painted.mp4 --labels labels.mkv\n",
    .least_operands = 1,
    .most_operands = 1,
    .needs_output = true,
    .takes_video = true,
    .options =
        {
            [OUTPUT] = {"output", OPTION_PICTURE, "FILE",
                        "write the picture painted in class means", 'o'},
            [LABELS] = {"labels", OPTION_EXACT_PICTURE, "FILE",
                        "write the class numbers as grey values, from 0 for the darkest class"},
            [MODEL] = {"model", OPTION_INPUT, "FILE.json",
                       "use these classes, in their order, and estimate nothing"},
            [SAVE_MODEL] = {"save-model", OPTION_OUTPUT, "FILE.json",
                            "write the classes' means and covariances"},
            [TRACE] = {"trace", OPTION_TRACE, "FILE.csv", "write the energy of each iteration"},
        },
    .table = &qd_segment_table,
    .cost = cost,
    .run = run,
};
