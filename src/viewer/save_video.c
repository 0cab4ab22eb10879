/* Saving in a mode that compares frames. A frame's result depends on those before it, so the video
 * is played again from its start: the result is a video, and the view is the frame on show. */
#include <string.h>
#include <unistd.h>

#include "media/video/video.h"
#include "viewer/save_task.h"

typedef struct playback {
    save_task *task;
    save_tools *tools;
    const qd_port *port; /* that is encoded; NULL, with the encoder, if only the view is saved */
    qd_decoder *decoder;
    qd_encoder *encoder;
    run running;
    qd_image view; /* of the frame on show, once that has been played */
} playback;

static void find_free_name(const save_task *task, char name[PATH_MAX])
{
    char ending[32] = ".mp4";
    for (int number = 2;; number++) {
        save_task_name(task, task->settings.mode->name, ending, name);
        if (access(name, F_OK) != 0)
            return;
        snprintf(ending, sizeof ending, "-%d.mp4", number);
    }
}

static qd_status take_frame(playback *self, const qd_image *frame, int number)
{
    qd_context *context = self->tools->context;
    const inputs given = {frame, .view = self->task->view};
    QD_TRY(number == 0 ? run_start(&self->running, context, &given, &self->task->settings)
                       : run_feed(&self->running, &given));
    QD_TRY(qd_job_run(self->running.job, NULL, NULL));
    if (number == self->task->frame)
        QD_TRY(drawing_make(&self->task->drawn, context, &self->running, frame, &self->view));
    if (!self->encoder)
        return QD_OK;
    qd_image picture;
    QD_TRY(qd_job_output_image(self->running.job, self->port->name, &picture));
    const qd_status status = qd_encoder_put(self->encoder, &picture);
    qd_image_free(&picture);
    return status;
}

static qd_status play(playback *self)
{
    for (int number = 0; !self->tools->cancelled; number++) {
        qd_image frame;
        QD_TRY(qd_decoder_next(self->decoder, &frame));
        if (!frame.data)
            return QD_OK;
        const qd_status status = take_frame(self, &frame, number);
        qd_image_free(&frame);
        QD_TRY(status);
        const int frames = qd_decoder_info(self->decoder)->frames;
        self->tools->percent = frames > 0 ? (int)qd_clamp(100.0 * number / frames, 0, 100) : 0;
    }
    return qd_fail(self->tools->context, QD_CANCELLED, "the save was given up");
}

static qd_status play_and_encode(playback *self)
{
    qd_context *context = self->tools->context;
    char name[PATH_MAX];
    find_free_name(self->task, name);
    QD_TRY(qd_encoder_open(context, name, self->decoder, 0, 0, &self->encoder));
    qd_drafts *drafts = self->tools->drafts;
    qd_encoder_defer(self->encoder, drafts);
    QD_TRY(play(self));
    QD_TRY(qd_encoder_finish(self->encoder));
    QD_TRY(qd_drafts_publish(context, drafts));
    memcpy(self->task->path, name, sizeof name);
    return QD_OK;
}

qd_status save_video(save_task *self, save_tools *tools)
{
    playback all = {self, tools, save_task_port(self)};
    QD_TRY(qd_decoder_open(tools->context, self->input, 0, all.port ? INT_MAX : self->frame, 0,
                           &all.decoder));
    qd_status status = all.port ? play_and_encode(&all) : play(&all);
    qd_encoder_close(all.encoder);
    qd_drafts_discard(tools->drafts);
    if (status == QD_OK && all.view.data)
        status = save_task_view(self, tools, &all.view);
    qd_image_free(&all.view);
    qd_decoder_close(all.decoder);
    run_end(&all.running);
    return status;
}
