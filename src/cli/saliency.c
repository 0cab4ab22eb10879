/* quadrille saliency */
#include "cli/drive.h"

enum { OUTPUT, MASK, CUTOUT, TRACE };

static qd_status create_job(qd_context *context, const request *asked, const qd_image *image,
                            qd_job **job)
{
    return qd_name_file(context, asked->operands[0],
                        qd_saliency_create(context, image, &asked->params.saliency, job));
}

static qd_status conclude(qd_context *context, const request *asked, qd_job *job, json_t *report)
{
    (void)asked;
    (void)report;
    if (qd_job_report(job)->stop == QD_STOP_LIMIT)
        qd_notice(context, "--iterations ran out before the energy settled within --tolerance");
    return QD_OK;
}

static int run(const request *asked)
{
    static const job_command method = {
        .create = create_job,
        .pictures =
            {[OUTPUT] = qd_job_picture, [MASK] = qd_saliency_mask, [CUTOUT] = qd_saliency_cutout},
        .conclude = conclude,
        .traced = TRACE_ENERGY};
    return run_job(asked, &method);
}

const command saliency_command = {
    .name = "saliency",
    .synopsis = "INPUT -o map.png [flags]",
    .summary = "Find a photo's main object",
    .notes = "Examples:\n"
             "  quadrille saliency photo.jpg -o map.png --cutout object.png\n"
             "  quadrille saliency photo.jpg -o map.png --paper --superpixels 600\n",
    .least_operands = 1,
    .most_operands = 1,
    .needs_output = true,
    .takes_video = true,
    .options =
        {
            [OUTPUT] = {"output", OPTION_PICTURE, "FILE", "write the map, white where salient",
                        'o'},
            [MASK] = {"mask", OPTION_EXACT_PICTURE, "FILE", "write the object as white on black"},
            [CUTOUT] = {"cutout", OPTION_LAYER, "FILE",
                        "write the object alone, on a transparent ground"},
            [TRACE] = {"trace", OPTION_TRACE, "FILE.csv", "write the energy of each iteration"},
        },
    .table = &qd_saliency_table,
    .run = run,
};
