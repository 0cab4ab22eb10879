#include "viewer/app.h"

#include <math.h>
#include <string.h>

#include "gl/gl.h"
#include "media/video/video.h"
#include "viewer/input.h"
#include "viewer/overlay.h"
#include "viewer/saver.h"
#include "viewer/startup.h"

qd_status app_open(app *self, const viewer_options *options)
{
    *self = (app){0};
    qd_context_params adopting = options->device;
    adopting.device = QD_DEVICE_CURRENT_GL;
    QD_TRY(qd_context_create(&adopting, &self->context));
    /* A stroke must show at once, and the CPU back end is quicker than a software renderer. */
    if (options->device.device == QD_DEVICE_AUTO && qd_gl_is_software(self->context->gl)) {
        qd_context_params on_cpu = options->device;
        on_cpu.device = QD_DEVICE_CPU;
        if (qd_context_create(&on_cpu, &self->cpu) != QD_OK)
            return qd_out_of_memory(self->context);
    }
    self->finals = final_outputs_create(&options->device);
    if (!self->finals)
        return qd_out_of_memory(self->context);
    QD_TRY(canvas_create(self->context, &self->pad));
    QD_TRY(state_start(&self->state, self->context, options));
    return follow_options(&self->state);
}

qd_status app_close(app *self, qd_status status, qd_context *errors)
{
    const viewer_state *state = &self->state;
    if (status != QD_OK)
        qd_set_error(errors, "%s", qd_context_error(self->context));
    else if (state->file_count > 0 && !state->source.path)
        status = qd_fail(errors, QD_ERROR_FILE, "no file could be opened");
    else if (self->run_failed)
        status = qd_fail(errors, QD_ERROR_ARGUMENT, "the last run failed");
    else if (self->save_failed)
        status = qd_fail(errors, QD_ERROR_FILE, "a result was not saved");
    if (self->running.job && state->options->on_close)
        state->options->on_close(state->options->user, state->settings.mode->name,
                                 &self->running.report);
    final_outputs_destroy(self->finals);
    shader_warmup_destroy(self->shader_warmup);
    run_end(&self->running);
    stroke_layer_free(&self->layer);
    state_free(&self->state);
    if (self->context && self->context->gl)
        viewport_free(&self->picture);
    canvas_destroy(self->pad);
    qd_context_destroy(self->cpu);
    qd_context_destroy(self->context);
    return status;
}

/* A run that fails leaves its message, and the viewer goes on. */
static void check_run(app *self, qd_status status)
{
    if (status == QD_OK)
        return;
    self->run_failed = true;
    if (self->cpu && self->cpu->error[0]) {
        qd_set_error(self->context, "%s", self->cpu->error);
        self->cpu->error[0] = '\0';
    }
    qd_name_file(self->context, source_name(&self->state.source), status);
    state_tell(&self->state, true, "The run stopped", qd_context_error(self->context));
    run_end(&self->running);
}

static void collect_saves(app *self)
{
    viewer_state *state = &self->state;
    state->wants_frame |= app_is_saving(self);
    saved outcome;
    while (saver_poll(state->saver, &outcome)) {
        if (outcome.status != QD_OK) {
            self->save_failed = true;
            if (outcome.lost_strokes && !state->is_scripted) /* the user decides again */
                state->wants_quit = false;
            state_tell(state, true, "Cannot save", outcome.text);
            continue;
        }
        char headline[sizeof state->message.headline];
        snprintf(headline, sizeof headline, "Saved %.500s", outcome.text);
        state_tell(state, false, headline, outcome.command ? outcome.command : "");
        if (state->options->on_saved)
            state->options->on_saved(state->options->user, outcome.text, outcome.command);
    }
}

static bool is_starting(const app *self)
{
    return self->state.wants_restart || self->start != STARTED;
}

static bool has_more_to_do(const app *self)
{
    return run_is_going(&self->running) || (self->running.job && state_has_frames(&self->state));
}

static bool awaits_finals(const app *self)
{
    return self->running.awaits_finals && !run_is_going(&self->running) && !is_starting(self);
}

bool app_is_iterating(const app *self)
{
    const viewer_state *state = &self->state;
    const bool may_go = !state->wants_quit && (!state->paused || state->wanted_steps > 0);
    return is_starting(self) || (has_more_to_do(self) && may_go) ||
           (awaits_finals(self) && !state->wants_quit);
}

bool app_is_saving(const app *self)
{
    return saver_is_busy(self->state.saver);
}

static qd_status redraw_strokes(app *self)
{
    viewer_state *state = &self->state;
    state->strokes_changed = false;
    if (state->settings.mode->paints)
        QD_TRY(stroke_layer_update(&self->layer, self->context, state_strokes(state),
                                   &state->source.image, state->source.step));
    else
        stroke_layer_free(&self->layer);
    viewport_show_strokes(&self->picture, stroke_layer_preview(&self->layer), self->layer.changed);
    return QD_OK;
}

static int most_pixels(const app *self)
{
    return self->state.settings.mode->most_pixels[!qd_gl_is_software(self->context->gl)];
}

/* Rounded outward, so that no box vanishes. */
static box reduce_box(box full, int step)
{
    box reduced = {floor(full.x / step), floor(full.y / step)};
    reduced.width = ceil((full.x + full.width) / step) - reduced.x;
    reduced.height = ceil((full.y + full.height) / step) - reduced.y;
    return reduced;
}

static inputs preview_inputs(const app *self)
{
    const viewer_state *state = &self->state;
    const source *shown = &state->source;
    const mode *chosen = state->settings.mode;
    return (inputs){.image = source_preview(shown),
                    .strokes = stroke_layer_preview(&self->layer),
                    .view = state->view,
                    .metadata = shown->volume.array.data ? NULL : shown->metadata,
                    .bounds = reduce_box(strokes_box(state_strokes(state)), shown->step),
                    .elsewhere = chosen->paints || chosen->takes_pair ? self->cpu : NULL,
                    .second = source_preview(&state->second)};
}

static qd_status start_run(app *self, const qd_image *previous)
{
    const double slices = 8; /* a volume is mostly void, and is worth a longer wait */
    source *shown = &self->state.source;
    inputs given = preview_inputs(self);
    given.previous = previous;
    if (state_works_on_array(&self->state)) {
        given.array = slicer_reduce(
            &shown->volume, most_pixels(self) * (shown->volume.raster.is_volume ? slices : 1));
        given.metadata = shown->metadata;
    }
    QD_TRY(run_start(&self->running, self->context, &given, &self->state.settings));
    /* A review tells of a pair that is swapped, or is none. */
    return self->state.settings.mode->takes_pair ? qd_job_review(self->running.job) : QD_OK;
}

static qd_status follow_shader_warmup(app *self)
{
    if (self->start == TO_WARM_UP) /* a warm-up that is still going is for older settings */
        shader_warmup_cancel(self->shader_warmup);
    if (self->start == TO_WARM_UP && !shader_warmup_is_busy(self->shader_warmup)) {
        const inputs given = preview_inputs(self);
        shader_warmup_begin(self->shader_warmup, &self->state.settings, &given);
        self->start = WARMING_UP;
    }
    if (self->start == TO_WARM_UP || shader_warmup_is_busy(self->shader_warmup))
        return QD_OK;
    self->start = STARTED;
    return start_run(self, NULL);
}

static qd_status reduce_source(app *self)
{
    if (self->state.second.image.data)
        QD_TRY(source_reduce(self->context, most_pixels(self), false, &self->state.second));
    return source_reduce(self->context,
                         state_works_on_array(&self->state) ? QD_MAX_PIXELS : most_pixels(self),
                         settings_is_on(&self->state.settings, "flat"), &self->state.source);
}

/* No frame is skipped: a slow mode plays slowly. With no limit on its time, it never waits. */
static void play(app *self, double seconds)
{
    const double longest_frame = 20; /* as a multiple of an update's time */
    viewer_state *state = &self->state;
    source *video = &state->source;
    const bool is_ready = qd_decoder_is_ready(video->decoder);
    const double interval = qd_decoder_interval(video->decoder);
    if (isfinite(seconds) && (!is_ready || qd_now() < self->frame_shown_at + interval))
        return;
    self->frame_shown_at = fmax(self->frame_shown_at + interval, qd_now() - interval);
    state->wanted_steps = qd_max(state->wanted_steps - 1, 0);
    if (source_advance(video) != QD_OK) {
        self->run_failed = true;
        state_tell(state, true, "The video stopped", qd_context_error(self->context));
    }
    if (video->has_ended)
        return;
    self->run_serial = ++state->source_serial;
    qd_status status = reduce_source(self);
    if (status == QD_OK)
        status = run_next_frame(&self->running, source_preview(video), longest_frame * seconds);
    check_run(self, status);
}

/* Whether the run is of the picture and the mode on show, and the strokes have changed. */
static bool follows_strokes(const app *self)
{
    const viewer_state *state = &self->state;
    return state->strokes_moved && self->running.job && self->run_serial == state->source_serial &&
           self->running.settings.mode == state->settings.mode;
}

/* The cut-out's job keeps what it has learnt of the picture, if it is fed again. */
static bool can_feed_again(const app *self)
{
    const settings *chosen = &self->state.settings;
    return follows_strokes(self) && chosen->mode->paints == PAINTS_HINTS &&
           memcmp(chosen->values, self->running.settings.values, sizeof chosen->values) == 0;
}

static qd_status feed_again(app *self)
{
    self->state.wants_restart = self->state.strokes_moved = false;
    QD_TRY(redraw_strokes(self));
    const inputs given = preview_inputs(self);
    return run_feed(&self->running, &given);
}

static qd_status restart(app *self, qd_image *previous)
{
    viewer_state *state = &self->state;
    const mode *chosen = state->settings.mode;
    state_rewind(state);
    const qd_status paired = state_open_pair(state);
    /* After a stroke, the colour spreads from where it was. */
    if (follows_strokes(self) && chosen->paints == PAINTS_COLOURS)
        QD_TRY(qd_job_picture(self->running.job, previous));
    state->wants_restart = state->strokes_moved = self->run_failed = false;
    self->start = STARTED;
    self->run_serial = state->source_serial;
    run_end(&self->running);
    QD_TRY(paired);
    QD_TRY(reduce_source(self));
    QD_TRY(redraw_strokes(self));
    if ((chosen->paints == PAINTS_COLOURS && !has_marks(stroke_layer_preview(&self->layer))) ||
        (chosen->needs_video && !state->source.decoder) ||
        (chosen->takes_pair && !state->second.image.data))
        return QD_OK;
    if (previous->data || !self->shader_warmup || state_works_on_array(state) ||
        preview_inputs(self).elsewhere)
        return start_run(self, previous->data ? previous : NULL);
    self->start = TO_WARM_UP;
    self->restarted_at = qd_now();
    return follow_shader_warmup(self);
}

/* Not during a stroke, whose layer is no longer the run's. */
static void fetch_finals(app *self, double seconds)
{
    if (self->state.dragging == DRAG_STROKE)
        return;
    const inputs given = preview_inputs(self);
    check_run(self, final_outputs_update(self->finals, self->context, &self->running, &given,
                                         !isfinite(seconds)));
    self->state.wants_frame |= !self->running.awaits_finals;
}

void app_update(app *self, double seconds)
{
    viewer_state *state = &self->state;
    collect_saves(self);
    if (!app_is_iterating(self)) {
        state->wanted_steps = 0;
        return;
    }
    if (awaits_finals(self)) {
        fetch_finals(self, seconds);
        return;
    }
    state->wants_frame = true;
    final_outputs_forget(self->finals);
    if (state->wants_restart && can_feed_again(self)) {
        check_run(self, feed_again(self));
    } else if (state->wants_restart) {
        qd_image previous = {0};
        check_run(self, restart(self, &previous));
        qd_image_free(&previous);
    } else if (self->start != STARTED) {
        check_run(self, follow_shader_warmup(self));
    } else if (!run_is_going(&self->running)) {
        play(self, seconds);
    } else {
        check_run(self, run_advance(&self->running, state->paused ? 0 : seconds));
        state->wanted_steps = qd_max(state->wanted_steps - 1, 0);
    }
}

static waiting awaited(const app *self)
{
    const double noticeable = 0.4;
    if (self->start != STARTED)
        return qd_now() > self->restarted_at + noticeable ? FOR_SHADERS : FOR_NOTHING;
    const viewer_state *state = &self->state;
    const bool lacks_strokes = !self->running.job || strokes_are_empty(state_strokes(state));
    return state->settings.mode->paints && lacks_strokes && !self->run_failed &&
                   state->dragging == DRAG_NONE
               ? FOR_STROKES
               : FOR_NOTHING;
}

/* The eyedropper takes the colour that is on show, before anything is drawn over it. */
static void sample_colour(viewer_state *state)
{
    uint32_t colour;
    if (state->wants_sample && viewport_colour_at(state, state->sampled_at, &colour))
        state->brush.colour = hsv_of(colour);
    state->wants_sample = false;
}

static void draw_controls(app *self)
{
    viewer_state *state = &self->state;
    state->clickable.count = 0;
    draw_tools(self->pad, state);
    draw_panel(self->pad, state, &self->running);
    draw_cards(self->pad, state, awaited(self));
}

void app_button(app *self, bool primary, bool pressed)
{
    if (pressed && self->state.wants_frame) { /* the frame that is due covers this drawing */
        canvas_begin(self->pad, &self->state.camera);
        draw_controls(self);
        canvas_end(self->pad);
    }
    input_button(&self->state, primary, pressed);
}

qd_status app_draw(app *self)
{
    viewer_state *state = &self->state;
    if (state->strokes_changed)
        check_run(self, redraw_strokes(self));
    check_run(self, run_present(&self->running, state->view));
    if (!state->wants_restart) /* or the result may be of another file */
        check_run(self, run_present_slice(&self->running, self->context, &state->source.volume,
                                          state->source_serial));
    QD_TRY(viewport_draw(&self->picture, state, &self->running));
    sample_colour(state);
    canvas_begin(self->pad, &state->camera);
    draw_lines(self->pad, state, &self->running.shown);
    draw_controls(self);
    canvas_end(self->pad);
    state->wants_frame = false;
    return QD_OK;
}

void app_title(const app *self, char *title, size_t size)
{
    const viewer_state *state = &self->state;
    const char *status = "done";
    if (state->question != ASKS_NOTHING)
        status = "asking";
    else if (app_is_saving(self))
        status = "saving";
    else if (is_starting(self) || has_more_to_do(self) || awaits_finals(self))
        status = state->paused ? "paused" : "running";
    else if (self->run_failed)
        status = "failed";
    snprintf(title, size, "Quadrille - %s - %s%s - %s", source_name(&state->source),
             state->settings.mode->title,
             state->settings.preset == QD_PRESET_PAPER ? " (paper)" : "", status);
}
