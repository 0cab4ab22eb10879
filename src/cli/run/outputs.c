#include "cli/run/outputs.h"

#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "cli/run/interrupt.h"
#include "cli/run/paths.h"
#include "media/arrays/array_file.h"
#include "media/arrays/nifti.h"
#include "media/arrays/npy.h"
#include "media/video/video.h"

bool is_standard_output(const char *path)
{
    return strcmp(path, QD_STANDARD_OUTPUT) == 0;
}

bool is_output(const request *asked, int index)
{
    return asked->options[index] && asked->command->options[index].kind >= OPTION_OUTPUT;
}

bool is_pictorial(const request *asked, int index)
{
    const char *path = asked->options[index];
    const option_kind kind = asked->command->options[index].kind;
    if (path && (kind == OPTION_FINDINGS || kind == OPTION_FIELD) && qd_is_npy_name(path))
        return false; /* that name asks for the numbers, though it can hold a picture */
    if (path && kind == OPTION_FINDINGS && !is_standard_output(path))
        return qd_is_video_name(path) ||
               qd_check_picture_name(NULL, path, QD_NEED_NOTHING) == QD_OK;
    if (path && kind == OPTION_FIELD)
        return !strrchr(path, '.') ||
               strcasecmp(strrchr(path, '.') + 1, asked->command->options[index].extension) != 0;
    return path && kind >= OPTION_PICTURE;
}

bool is_raster(const request *asked, int index)
{
    return is_pictorial(asked, index) ||
           (asked->options[index] && asked->command->options[index].kind == OPTION_BANDS);
}

qd_status check_volume_outputs(qd_context *context, const request *asked)
{
    for (int i = 0; i < MAX_OPTIONS; i++)
        if (is_raster(asked, i))
            QD_TRY(qd_check_volume_name(context, asked->options[i]));
    return QD_OK;
}

static qd_status check_name(qd_context *context, const request *asked, const char *path,
                            qd_need need)
{
    if (qd_nifti_extension(path) && asked->command->takes_volumes)
        return QD_OK;
    if (qd_is_video_name(path) && asked->command->takes_video)
        return qd_check_video_name(context, path, need);
    const qd_status status = qd_check_picture_name(context, path, need);
    const bool is_unknown = qd_check_picture_name(NULL, path, QD_NEED_NOTHING) != QD_OK;
    if (asked->command->takes_volumes && is_unknown)
        qd_set_error(context, "%s; .nii or .nii.gz", context->error);
    if (asked->command->takes_video && is_unknown)
        qd_set_error(context, "%s; or for a video, .mp4, .mov, .webm, .mkv, .avi or .nut",
                     context->error);
    return status;
}

qd_status check_not_replaced(qd_context *context, const request *asked, const char *input)
{
    for (int i = 0; i < MAX_OPTIONS; i++)
        if (is_output(asked, i) && is_same_file(asked->options[i], input))
            return qd_fail(context, QD_ERROR_ARGUMENT, "%s: an output would replace this input",
                           asked->options[i]);
    return QD_OK;
}

static qd_status check_distinct(qd_context *context, const request *asked, int index)
{
    const char *path = asked->options[index];
    const option *options = asked->command->options;
    for (int i = 0; i < MAX_OPTIONS; i++)
        if (i != index && asked->options[i] && options[i].kind >= OPTION_INPUT &&
            is_same_file(path, asked->options[i]))
            return qd_fail(context, QD_ERROR_ARGUMENT, "%s: named by both --%s and --%s", path,
                           options[index].name, options[i].name);
    return QD_OK;
}

static qd_status check_standard_output(qd_context *context, const request *asked,
                                       const option *output)
{
    if (asked->common[COMMON_JSON])
        return qd_fail(context, QD_ERROR_ARGUMENT,
                       "--json and --%s cannot both go to standard output", output->name);
    if ((output->kind >= OPTION_FIELD || output->kind == OPTION_BANDS) && isatty(STDOUT_FILENO))
        return qd_fail(context, QD_ERROR_ARGUMENT,
                       "standard output is a terminal: redirect it, or name a file");
    return QD_OK;
}

static qd_status check_output(qd_context *context, const request *asked, int index)
{
    const option *output = &asked->command->options[index];
    const char *path = asked->options[index];
    if (!*path)
        return qd_fail(context, QD_ERROR_ARGUMENT, "--%s needs a file's name", output->name);
    if (strrchr(path, '.') && strcasecmp(strrchr(path, '.'), ".gz") == 0 &&
        !(qd_nifti_extension(path) && is_raster(asked, index)))
        return qd_fail(context, QD_ERROR_ARGUMENT,
                       "%s: outputs are not compressed; write to - and pipe that to gzip", path);
    QD_TRY(check_distinct(context, asked, index));
    if (is_standard_output(path))
        QD_TRY(check_standard_output(context, asked, output));
    if (output->port && output->port->fixed_point)
        QD_TRY(qd_check_fixed_point_name(context, path));
    else if (output->kind >= OPTION_PICTURE)
        QD_TRY(check_name(context, asked, path, (qd_need)(output->kind - OPTION_PICTURE)));
    else if (is_raster(asked, index))
        QD_TRY(check_name(context, asked, path, QD_NEED_NOTHING));
    return qd_check_writable(context, &command_drafts, path);
}

qd_status check_has_output(qd_context *context, const request *asked)
{
    const command *chosen = asked->command;
    bool has_output = asked->common[COMMON_JSON] || !chosen->needs_output;
    for (int i = 0; i < MAX_OPTIONS; i++)
        has_output |= is_output(asked, i) || (asked->options[i] && chosen->options[i].prints);
    return has_output
               ? QD_OK
               : qd_fail(context, QD_ERROR_ARGUMENT, "no output is named; usage: quadrille %s %s",
                         chosen->name, chosen->synopsis);
}

qd_status check_outputs(qd_context *context, const request *asked)
{
    for (int i = 0; i < asked->operand_count; i++)
        QD_TRY(check_not_replaced(context, asked, asked->operands[i]));
    for (int i = 0; i < MAX_OPTIONS; i++)
        if (is_output(asked, i))
            QD_TRY(check_output(context, asked, i));
    return check_has_output(context, asked);
}
