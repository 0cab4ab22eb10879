#include <math.h>
#include <string.h>

#include "gl/gl.h"
#include "viewer/column.h"
#include "viewer/input.h"
#include "viewer/viewport.h"

static void describe_array(const slicer *volume, const char *place, char *text, size_t room)
{
    const qd_raster *all = &volume->raster;
    char depth[24] = "";
    if (all->is_volume)
        snprintf(depth, sizeof depth, " × %d", all->extent.depth);
    snprintf(text, room, "%d × %d%s · %d band%s%s", all->extent.width, all->extent.height, depth,
             all->bands, all->bands == 1 ? "" : "s", place);
}

/* With buttons for the other files, if there are any. */
static void add_name(column *at, const viewer_state *state)
{
    enum { BUTTONS = 44 };
    const bool has_others = state->file_count > 1;
    canvas_text(at->pad, at->left, at->y + 12,
                (style){TEXT_LARGE, COLOUR_TEXT, ALIGN_LEFT, PANEL_INNER - has_others * BUTTONS},
                source_name(&state->source));
    if (has_others) {
        add_small_button(at, BUTTONS / 2.0, KEY_LEFT, "←");
        add_small_button(at, 0, KEY_RIGHT, "→");
    }
    at->y += 24;
}

static void add_file(column *at, const viewer_state *state)
{
    static const char *const depths[] = {"8-bit", "16-bit", "float"};
    const source *picture = &state->source;
    const qd_image *image = &picture->image;
    char text[128];
    char place[64] = "";
    add_name(at, state);
    for (int i = 0; state->file_count > 1 && i < state->file_count; i++)
        if (state->files[i].path == picture->path)
            snprintf(place, sizeof place, " · file %d of %d", i + 1, state->file_count);
    if (picture->decoder)
        snprintf(place + strlen(place), sizeof place - strlen(place), " · frame %d",
                 picture->frame);
    snprintf(text, sizeof text, "%d × %d · %s %s%s", image->width, image->height,
             depths[image->sample], image->channels >= 3 ? "colour" : "grey", place);
    if (picture->volume.array.data)
        describe_array(&picture->volume, place, text, sizeof text);
    add_line(at, TEXT_SMALL, COLOUR_FAINT, text);
    const int step = state_works_on_array(state) ? picture->volume.step : picture->step;
    if (step > 1) {
        snprintf(text, sizeof text, "Preview at 1/%d size; S saves in full", step);
        add_line(at, TEXT_SMALL, COLOUR_ACCENT, text);
    }
    if (picture->levels.black != 0 || picture->levels.white != 1) {
        const double full = image->sample == QD_U16 ? 65535 : 1;
        snprintf(text, sizeof text, "Display stretched from %.5g to %.5g",
                 picture->levels.black * full, picture->levels.white * full);
        add_line(at, TEXT_SMALL, COLOUR_ACCENT, text);
    }
}

static void add_legend(column *at, const source *picture, const result *shown)
{
    float colours[QD_MAX_CLASSES][3];
    const int count = class_colours(picture, shown, colours);
    for (int k = 0; k < count; k++) {
        const double width = (double)PANEL_INNER / count;
        rgba packed = 255;
        for (int c = 0; c < 3; c++)
            packed |= (rgba)lroundf(255 * colours[k][c]) << (24 - 8 * c);
        canvas_box(at->pad, (box){at->left + k * width, at->y + 6, width, 12}, 0, packed);
    }
    at->y += count > 0 ? 20 : 0;
}

static const char *status_of(const viewer_state *state, const run *running)
{
    const qd_report *report = &running->report;
    if (report->stop != QD_STOP_NONE && running->awaits_finals)
        return "Softening the edge";
    if (report->stop != QD_STOP_NONE && state_has_frames(state))
        return state->paused ? "Paused" : "Playing";
    if (report->stop == QD_STOP_NONE)
        return state->paused ? "Paused" : "Running";
    if (report->stop == QD_STOP_LIMIT)
        return "Done, at the limit";
    return report->stop == QD_STOP_CONVERGED ? "Converged" : "Done";
}

static void add_progress(column *at, const viewer_state *state, const run *running)
{
    const qd_report *report = &running->report;
    const rgba colour =
        report->stop == QD_STOP_NONE || running->awaits_finals ? COLOUR_ACCENT : COLOUR_GOOD;
    draw_hover(at->pad, at->state, (box){at->left - 4, at->y, PANEL_INNER + 8, 31}, ' ');
    canvas_text(at->pad, at->left + PANEL_INNER, at->y + 10,
                (style){TEXT_BODY, COLOUR_FAINT, ALIGN_RIGHT}, running->job ? report->stage : "");
    add_line(at, TEXT_BODY, colour, running->job ? status_of(state, running) : "Idle");
    canvas_box(at->pad, (box){at->left, at->y + 3, PANEL_INNER, 4}, 2, COLOUR_RAISED);
    canvas_box(at->pad, (box){at->left, at->y + 3, fmax(4, PANEL_INNER * report->fraction), 4}, 2,
               colour);
    at->y += 13;
}

static void add_figures(column *at, const viewer_state *state, const run *running)
{
    const qd_report *report = &running->report;
    char text[64];
    snprintf(text, sizeof text, "%d", report->iterations);
    add_figure(at, "Iteration", text);
    const char *traced = state->settings.method->traced;
    const bool solves = traced && strcmp(traced, "residual") == 0;
    const double measure = solves ? report->residual : report->temperature;
    snprintf(text, sizeof text, "%.3g", measure);
    if (running->sample_count && isfinite(report->lower_bound)) {
        snprintf(text, sizeof text, "%.0f", report->lower_bound);
        add_figure(at, "Lower bound (green)", text);
    } else if (traced) {
        add_figure(at, solves ? "Residual" : "Temperature", measure > 0 ? text : "–");
    }
    snprintf(text, sizeof text, "%.2f ms", 1000 * running->step_seconds);
    add_figure(at, "Time per iteration", running->sample_count ? text : "–");
    const double energy =
        running->sample_count ? running->samples[running->sample_count - 1].energy : 0;
    snprintf(text, sizeof text, "%.*f", fabs(energy) < 1000 ? 3 : 0, energy);
    if (qd_method_can(state->settings.method, QD_HAS_ENERGY))
        add_figure(at, "Energy (log plot)", energy != 0 ? text : "–");
}

static void add_footer(column *at, const viewer_state *state)
{
    const labelled_key all[] = {
        {' ', "␣", state->paused ? "Go on" : "Pause"},
        {'.', NULL, "Step"},
        {KEY_TAB, "Tab", "Split", state->split},
        {'-', "−", "Smaller", .is_idle = state->camera.zoom == 1},
        {'+', NULL, "Larger"},
        {'0', NULL, "Fit"},
        {'h', NULL, "Help", state->help},
        {'s', NULL, strokes_are_unsaved(state_strokes(state)) ? "Save •" : "Save"},
        {'q', NULL, "Quit"}};
    add_buttons(at, all, QD_COUNT(all), 3);
    at->y += 2;
    add_line(at, TEXT_SMALL, COLOUR_FAINT, qd_gl_renderer(state->context->gl));
}

/* The figures and the plot take the room that the controls leave. */
void draw_panel(canvas *pad, viewer_state *state, const run *running)
{
    enum { FOOTER = 94, FIGURES = 80, LOWEST_PLOT = 56, TALLEST_PLOT = 260 };
    const double left = camera_viewport(&state->camera).width / state->camera.unit;
    const double height = state->camera.height / state->camera.unit;
    canvas_box(pad, (box){left, 0, PANEL_WIDTH + 1, height}, 0, COLOUR_PANEL);
    column at = {pad, state, left + PANEL_PADDING, 12};
    add_file(&at, state);
    add_rule(&at);
    add_controls(&at);
    add_legend(&at, &state->source, &running->shown);
    add_rule(&at);
    add_progress(&at, state, running);
    if (at.y + FIGURES <= height - FOOTER)
        add_figures(&at, state, running);
    const double room = height - FOOTER - at.y - 14;
    if (room >= LOWEST_PLOT && qd_method_can(state->settings.method, QD_HAS_ENERGY))
        draw_plot(pad, (box){at.left, at.y + 6, PANEL_INNER, fmin(room, TALLEST_PLOT)}, running);
    at.y = height - FOOTER;
    add_footer(&at, state);
}
