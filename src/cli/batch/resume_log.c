/* A finished file is one hash, of the settings and of the names, sizes and times of its input and
 * outputs. So any change, and any damage to the record, only means doing that file again. */
#include "cli/batch/resume_log.h"

#include <errno.h>
#include <sys/file.h>

#include "cli/run/outputs.h"
#include "core/hash.h"

static uint64_t hash_file(uint64_t hash, const char *path)
{
    return hash_state(hash_place(hash, path), path);
}

static uint64_t hash_settings(const request *asked)
{
    const command *chosen = asked->command;
    uint64_t hash = qd_hash_text(qd_hash_text(QD_HASH_START, qd_version()), chosen->name);
    for (int i = 0; qd_method_param(chosen->method, i); i++) {
        char value[QD_PARAM_TEXT];
        request_value(asked, i, value);
        hash = qd_hash_text(hash, value);
    }
    for (int i = 0; i < MAX_OPTIONS; i++) {
        const option_kind kind = chosen->options[i].kind;
        if (kind == OPTION_INPUT && asked->options[i])
            hash = hash_file(hash, asked->options[i]);
        else if (kind < OPTION_INPUT)
            hash = qd_hash_text(hash, asked->options[i]);
    }
    for (const chosen_point *at = asked->points; at < asked->points + asked->point_count; at++)
        hash = qd_hash(hash, (double[]){at->x, at->y, at->frame}, sizeof(double[3]));
    for (int i = COMMON_NODATA; i <= COMMON_TIMES; i++)
        if (asked->common[i])
            hash = qd_hash_text(qd_hash_text(hash, common_options[i].name), asked->common[i]);
    hash = qd_hash(hash, asked->devices, sizeof asked->devices[0] * (size_t)asked->device_count);
    return qd_hash(qd_hash_text(hash, asked->common[COMMON_FRAMES]), asked->crop,
                   sizeof asked->crop);
}

uint64_t resume_log_stamp(const resume_log *self, const batch_item *item)
{
    return hash_file(self->settings, item->input);
}

static uint64_t mark_of(const resume_log *self, const batch_item *item, uint64_t stamp)
{
    char path[PATH_MAX];
    for (int i = 0; i < MAX_OPTIONS; i++)
        if (plan_output(self->plan, item, i, path))
            stamp = hash_file(qd_hash(stamp, &i, sizeof i), path);
    return stamp;
}

static qd_status open_finished(resume_log *self, qd_context *context, uint64_t writer)
{
    const request *asked = self->plan->asked;
    uint64_t set = QD_HASH_START;
    for (int i = 0; i < MAX_OPTIONS; i++)
        if (is_output(asked, i))
            set = hash_place(set, asked->options[i]);
    if (set == QD_HASH_START)
        return QD_OK;
    QD_TRY(mark_log_open(&self->finished, context, set, writer));
    if (flock(self->finished.file, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        qd_notice(context, "waiting for another run of this batch to end");
        flock(self->finished.file, LOCK_EX);
    }
    return mark_log_read(&self->finished, context, set);
}

static qd_status open_logs(resume_log *self, qd_context *context, uint64_t writer)
{
    const request *asked = self->plan->asked;
    QD_TRY(open_finished(self, context, writer));
    for (int i = 0; i < MAX_OPTIONS; i++) {
        if (!is_output(asked, i))
            continue;
        const uint64_t set = hash_place(qd_hash_text(QD_HASH_START, "written"), asked->options[i]);
        QD_TRY(mark_log_open(&self->written[i], context, set, writer));
        if (self->plan->is_among_inputs[i])
            QD_TRY(mark_log_read(&self->written[i], context, set));
    }
    return QD_OK;
}

void resume_log_open(resume_log *self, qd_context *context, const batch_plan *plan,
                     const char *shard)
{
    const request *asked = plan->asked;
    *self = (resume_log){plan, hash_settings(asked), .finished.file = -1};
    for (int i = 0; i < MAX_OPTIONS; i++)
        self->written[i].file = -1;
    uint64_t writer = qd_hash_text(QD_HASH_START, shard);
    for (int i = 0; i < asked->operand_count; i++)
        writer = hash_place(writer, asked->operands[i]);
    if (open_logs(self, context, writer) != QD_OK)
        qd_notice(context, "%s; so another run will not know what is finished", context->error);
}

void resume_log_close(resume_log *self)
{
    mark_log_close(&self->finished);
    for (int i = 0; i < MAX_OPTIONS; i++)
        mark_log_close(&self->written[i]);
}

bool resume_log_has(const resume_log *self, const batch_item *item)
{
    return self->finished.count > 0 &&
           mark_log_has(&self->finished, mark_of(self, item, resume_log_stamp(self, item)));
}

void resume_log_add(const resume_log *self, const batch_item *item, uint64_t stamp)
{
    mark_log_add(&self->finished, mark_of(self, item, stamp));
}

bool resume_log_wrote(const resume_log *self, int index, const char *path)
{
    return mark_log_has(&self->written[index], hash_file(QD_HASH_START, path));
}

void resume_log_add_draft(const resume_log *self, int index, const char *path, const char *draft)
{
    mark_log_add(&self->written[index], hash_state(hash_place(QD_HASH_START, path), draft));
}
