/* Video, beyond what quadrille.h offers. Errors name the file. */
#ifndef QD_MEDIA_VIDEO_VIDEO_H
#define QD_MEDIA_VIDEO_VIDEO_H

#include "media/pictures/picture.h"
#include "platform/output.h"

#define QD_LEAST_RATE 0.001
#define QD_MOST_RATE 1000.0
enum { QD_MOST_SLOWDOWN = 64 };

/* By the first bytes of a regular file, or of standard input, from which it takes nothing. */
bool qd_looks_like_video(const char *path);

/* By its extension. */
bool qd_is_video_name(const char *path);

/* Fails if the name's format would lose what is needed. */
qd_status qd_check_video_name(qd_context *context, const char *path, qd_need need);

/* The seconds for which the latest frame is shown. It is exact once the decoder is ready. */
double qd_decoder_interval(qd_decoder *decoder);

/* Has the file wait among `drafts` when it is finished. Call it before the first frame. */
void qd_encoder_defer(qd_encoder *encoder, qd_drafts *drafts);

/* Says that the frames are cropped, from that row of the source's: an odd one swaps the fields. */
void qd_encoder_set_top_row(qd_encoder *encoder, int row);

/* As qd_encoder_put(), but it takes the frame over, which is packed. */
qd_status qd_encoder_give(qd_encoder *encoder, qd_image *frame);

#endif
