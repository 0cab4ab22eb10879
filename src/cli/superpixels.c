/* quadrille superpixels */
#include "cli/drive.h"

enum { OUTPUT, LABELS, TRACE };

static qd_status create_job(qd_context *context, const request *asked, const qd_image *image,
                            qd_job **job)
{
    return qd_name_file(context, asked->operands[0],
                        qd_superpixels_create(context, image, &asked->params.superpixels, job));
}

static int count_regions(const qd_image *labels)
{
    int last = 0;
    for (int i = 0; i < labels->width * labels->height; i++)
        last = qd_max(last, ((const uint16_t *)labels->data)[i]);
    return last + 1;
}

static qd_status conclude(qd_context *context, const request *asked, qd_job *job, json_t *report)
{
    (void)context;
    if (!asked->common[COMMON_JSON])
        return QD_OK;
    qd_image labels;
    QD_TRY(qd_superpixels_labels(job, &labels));
    json_object_set_new(report, "superpixels", json_integer(count_regions(&labels)));
    qd_image_free(&labels);
    return QD_OK;
}

static int run(const request *asked)
{
    static const job_command method = {
        .create = create_job,
        .pictures = {[OUTPUT] = qd_job_picture, [LABELS] = qd_superpixels_labels},
        .conclude = conclude,
        .traced = TRACE_ENERGY};
    return run_job(asked, &method);
}

const command superpixels_command = {
    .name = "superpixels",
    .synopsis = "INPUT -o outlines.png [flags]",
    .summary = "Divide a picture into small connected regions that follow its edges",
    .notes = "Example:\n"
             "  quadrille superpixels photo.jpg -o outlines.png --labels labels.png -n 1000\n",
    .least_operands = 1,
    .most_operands = 1,
    .needs_output = true,
    .takes_video = true,
    .options =
        {
            [OUTPUT] = {"output", OPTION_PICTURE, "FILE",
                        "write the picture with the regions outlined", 'o'},
            [LABELS] = {"labels", OPTION_DEEP_PICTURE, "FILE",
                        "write the regions' numbers, from 0, as 16-bit grey"},
            [TRACE] = {"trace", OPTION_TRACE, "FILE.csv", "write the energy of each iteration"},
        },
    .table = &qd_superpixels_table,
    .run = run,
};
