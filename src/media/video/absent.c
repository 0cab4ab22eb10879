/* The video calls of a build without FFmpeg's headers. No video opens, so the rest get only NULL.
 */
#include <math.h>

#include "core/context.h"
#include "media/video/video.h"

static qd_status refuse(qd_context *context, const char *path)
{
    return qd_name_file(context, path,
                        qd_fail(context, QD_ERROR_FILE,
                                "this build has no video; install FFmpeg's headers (libavformat, "
                                "libswscale and libswresample), and build again"));
}

qd_status qd_decoder_open(qd_context *context, const char *path, int first, int last,
                          unsigned flags, qd_decoder **decoder)
{
    (void)first, (void)last, (void)flags;
    if (!context || !path || !decoder)
        return qd_null_argument(context);
    *decoder = NULL;
    return refuse(context, path);
}

qd_status qd_encoder_open(qd_context *context, const char *path, qd_decoder *source, double rate,
                          unsigned flags, qd_encoder **encoder)
{
    (void)source, (void)rate, (void)flags;
    if (!context || !path || !encoder)
        return qd_null_argument(context);
    *encoder = NULL;
    return refuse(context, path);
}

#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters)
// clang-format off
qd_status qd_decoder_next(qd_decoder *decoder, qd_image *frame) { return QD_ERROR_ARGUMENT; }
int qd_decoder_is_ready(qd_decoder *decoder) { return 1; }
void qd_decoder_stop(qd_decoder *decoder) {}
const qd_video_info *qd_decoder_info(const qd_decoder *decoder) { return NULL; }
double qd_decoder_time(const qd_decoder *decoder, int frame) { return NAN; }
double qd_decoder_interval(qd_decoder *decoder) { return 0; }
void qd_decoder_close(qd_decoder *decoder) {}
qd_status qd_encoder_retime(qd_encoder *encoder, int factor, double rate) { return QD_ERROR_ARGUMENT; }
int qd_encoder_is_due(const qd_encoder *encoder, int frames, int has_ended, double *at) { return 0; }
void qd_encoder_defer(qd_encoder *encoder, qd_drafts *drafts) {}
void qd_encoder_set_top_row(qd_encoder *encoder, int row) {}
qd_status qd_encoder_give(qd_encoder *encoder, qd_image *frame) { return QD_ERROR_ARGUMENT; }
qd_status qd_encoder_put(qd_encoder *encoder, const qd_image *frame) { return QD_ERROR_ARGUMENT; }
qd_status qd_encoder_finish(qd_encoder *encoder) { return QD_ERROR_ARGUMENT; }
void qd_encoder_close(qd_encoder *encoder) {}
// clang-format on
// NOLINTEND(misc-unused-parameters)
