/* quadrille saliency */
#include "cli/drive.h"
#include "cli/outputs.h"

enum { OUTPUT, MASK, CUTOUT, TRACE };

static qd_status create_job(qd_context *context, const request *asked, const qd_image *image,
                            qd_job **job)
{
    return qd_name_file(context, asked->operands[0],
                        qd_saliency_create(context, image, &asked->params.saliency, job));
}

static qd_status deliver(qd_context *context, const request *asked, qd_job *job, json_t *report)
{
    (void)report;
    if (qd_job_report(job)->stop == QD_STOP_LIMIT)
        qd_notice(context, "--iterations ran out before the energy settled within --tolerance");
    QD_TRY(save_result(context, asked->options[OUTPUT], job, qd_job_picture));
    QD_TRY(save_result(context, asked->options[MASK], job, qd_saliency_mask));
    return save_result(context, asked->options[CUTOUT], job, qd_saliency_cutout);
}

static int run(const request *asked)
{
    return run_job(asked, &(job_command){create_job, deliver, asked->options[TRACE], TRACE_ENERGY});
}

const command saliency_command = {
    .name = "saliency",
    .synopsis = "IMAGE -o map.png [flags]",
    .summary = "Find a photo's main object",
    .notes = "Examples:\n"
             "  quadrille saliency photo.jpg -o map.png --cutout object.png\n"
             "  quadrille saliency photo.jpg -o map.png --paper --superpixels 600\n",
    .least_operands = 1,
    .most_operands = 1,
    .needs_output = true,
    .options =
        {
            [OUTPUT] = {"output", OPTION_PICTURE, "FILE",
                        "write the map, white where salient; - is PNG on standard output", 'o'},
            [MASK] = {"mask", OPTION_EXACT_PICTURE, "FILE", "write the object as white on black"},
            [CUTOUT] = {"cutout", OPTION_LAYER, "FILE",
                        "write the object alone, on a transparent ground"},
            [TRACE] = {"trace", OPTION_OUTPUT, "FILE.csv", "write the energy of each iteration"},
        },
    .table = &qd_saliency_table,
    .run = run,
};
