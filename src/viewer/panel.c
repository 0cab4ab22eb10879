#include <math.h>
#include <string.h>

#include "gl/gl.h"
#include "viewer/overlay.h"
#include "viewer/viewport.h"

enum { PADDING = 18, ROW = 24, MODE_ROW = 20, KEY_COLUMN = 46, INNER = PANEL_WIDTH - 2 * PADDING };

/* Lays things out from the top down. */
typedef struct column {
    canvas *pad;
    double left, y;
} column;

void draw_key(canvas *pad, double x, double y, const char *name, bool lit)
{
    const double width = fmax(18, canvas_text_width(pad, TEXT_SMALL, name) + 10);
    canvas_box(pad, (box){x, y - 9, width, 18}, 4, lit ? COLOUR_ACCENT : COLOUR_RAISED);
    canvas_text(pad, x + width / 2, y,
                (style){TEXT_SMALL, lit ? COLOUR_WELL : COLOUR_TEXT, ALIGN_CENTRE}, name);
}

static void add_line(column *at, double size, rgba colour, const char *text)
{
    canvas_text(at->pad, at->left, at->y + 0.75 * size, (style){size, colour, ALIGN_LEFT, INNER},
                text);
    at->y += 1.5 * size;
}

static void add_rule(column *at)
{
    canvas_box(at->pad, (box){at->left, at->y + 8, INNER, 1}, 0, COLOUR_RAISED);
    at->y += 17;
}

/* `key` may be NULL. */
static void add_row(column *at, const char *key, const char *label, const char *value)
{
    const double height = key ? ROW : ROW - 4;
    const double y = at->y + height / 2;
    const double indent = key ? KEY_COLUMN : 0;
    const double room = INNER - indent - canvas_text_width(at->pad, TEXT_BODY, label) - 8;
    if (key)
        draw_key(at->pad, at->left, y, key, false);
    canvas_text(at->pad, at->left + indent, y, (style){TEXT_BODY, COLOUR_FAINT}, label);
    canvas_text(at->pad, at->left + INNER, y, (style){TEXT_BODY, COLOUR_TEXT, ALIGN_RIGHT, room},
                value);
    at->y += height;
}

static void describe_array(const slicer *volume, const char *place, char *text, size_t room)
{
    const qd_raster *all = &volume->raster;
    char depth[24] = "";
    if (all->is_volume)
        snprintf(depth, sizeof depth, " × %d", all->extent.depth);
    snprintf(text, room, "%d × %d%s · %d band%s%s", all->extent.width, all->extent.height, depth,
             all->bands, all->bands == 1 ? "" : "s", place);
}

static void add_slice(column *at, const slicer *volume)
{
    char text[64];
    snprintf(text, sizeof text, "%c = %d of 0–%d", "xyz"[volume->axis],
             volume -> places[volume->axis], slicer_length(volume, volume->axis) - 1);
    if (volume->raster.extent.depth > 1)
        add_row(at, "J K A", "Slice", text);
    snprintf(text, sizeof text, "%d, %d, %d in colour", volume->bands[0], volume->bands[1],
             volume->bands[2]);
    if (volume->band >= 0)
        snprintf(text, sizeof text, "%d", volume->band);
    if (volume->raster.bands > 1)
        add_row(at, "N", "Band", text);
}

static void add_file(column *at, const viewer_state *state)
{
    static const char *const depths[] = {"8-bit", "16-bit", "float"};
    const source *picture = &state->source;
    const qd_image *image = &picture->image;
    char text[128];
    char place[64] = "";
    add_line(at, TEXT_LARGE, COLOUR_TEXT, source_name(picture));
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

/* As many rows as there are numbered modes, scrolled just far enough to show the current one. */
static void add_modes(column *at, const viewer_state *state)
{
    const int current = (int)(state->settings.mode - state->modes);
    const int first = qd_max(current + 1 - NUMBERED_MODES, 0);
    for (int i = first; i < first + NUMBERED_MODES; i++, at->y += MODE_ROW) {
        const bool lit = i == current;
        const char key[] = {(char)(i < NUMBERED_MODES ? MODE_KEYS[i] : 'M'), '\0'};
        const double y = at->y + MODE_ROW / 2.0;
        if (lit)
            canvas_box(at->pad, (box){at->left - 4, at->y, INNER + 8, MODE_ROW}, 6, COLOUR_RAISED);
        draw_key(at->pad, at->left, y, key, lit);
        canvas_text(at->pad, at->left + KEY_COLUMN, y,
                    (style){TEXT_BODY, lit ? COLOUR_TEXT : COLOUR_FAINT}, state->modes[i].title);
    }
}

static void add_settings(column *at, const viewer_state *state)
{
    const settings *chosen = &state->settings;
    static const char *const keys[] = {[ARROW_KNOB] = "↓ ↑", [BRACKET_KNOB] = "[ ]"};
    const mode *shown = chosen->mode;
    for (int i = 0; i < KNOBS; i++)
        if (shown->knobs[i].param)
            add_row(at, keys[i], shown->knobs[i].label,
                    settings_get(chosen, shown->knobs[i].param));
    if (qd_method_can(chosen->method, QD_HAS_PAPER_PRESET))
        add_row(at, "P", "Version", chosen->preset == QD_PRESET_PAPER ? "the paper's" : "best");
    if (settings_get(chosen, "seed"))
        add_row(at, "R", "Seed", settings_get(chosen, "seed"));
    if (shown->paints) {
        char value[16];
        snprintf(value, sizeof value, "%d", state->brush.size);
        add_row(at, "↓ ↑", state->brush.erases ? "Eraser size" : "Brush size", value);
    }
    add_row(at, "V", "View", shown->views[state->view].title);
    add_slice(at, &state->source.volume);
}

static void add_legend(column *at, const source *picture, const result *shown)
{
    float colours[QD_MAX_CLASSES][3];
    const int count = class_colours(picture, shown, colours);
    for (int k = 0; k < count; k++) {
        const double width = (double)INNER / count;
        rgba packed = 255;
        for (int c = 0; c < 3; c++)
            packed |= (rgba)lroundf(255 * colours[k][c]) << (24 - 8 * c);
        canvas_box(at->pad, (box){at->left + k * width, at->y + 6, width, 12}, 0, packed);
    }
    at->y += 20;
}

static const char *status_of(const viewer_state *state, const qd_report *report)
{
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
    const rgba colour = report->stop == QD_STOP_NONE ? COLOUR_ACCENT : COLOUR_GOOD;
    char text[64];
    canvas_text(at->pad, at->left + INNER, at->y + 10,
                (style){TEXT_BODY, COLOUR_FAINT, ALIGN_RIGHT}, running->job ? report->stage : "");
    add_line(at, TEXT_BODY, colour, running->job ? status_of(state, report) : "Idle");
    canvas_box(at->pad, (box){at->left, at->y + 3, INNER, 4}, 2, COLOUR_RAISED);
    canvas_box(at->pad, (box){at->left, at->y + 3, fmax(4, INNER * report->fraction), 4}, 2,
               colour);
    at->y += 13;
    snprintf(text, sizeof text, "%d", report->iterations);
    add_row(at, NULL, "Iteration", text);
    const char *traced = state->settings.method->traced;
    const bool solves = traced && strcmp(traced, "residual") == 0;
    const double measure = solves ? report->residual : report->temperature;
    snprintf(text, sizeof text, "%.3g", measure);
    if (running->sample_count && isfinite(report->lower_bound)) {
        snprintf(text, sizeof text, "%.0f", report->lower_bound);
        add_row(at, NULL, "Lower bound (green)", text);
    } else {
        add_row(at, NULL, solves ? "Residual" : "Temperature", measure > 0 ? text : "–");
    }
    snprintf(text, sizeof text, "%.2f ms", 1000 * running->step_seconds);
    add_row(at, NULL, "Time per iteration", running->sample_count ? text : "–");
    const double energy =
        running->sample_count ? running->samples[running->sample_count - 1].energy : 0;
    snprintf(text, sizeof text, "%.*f", fabs(energy) < 1000 ? 3 : 0, energy);
    add_row(at, NULL, "Energy (log plot)", energy != 0 ? text : "–");
}

static void add_footer(column *at, const viewer_state *state)
{
    static const char *const hints[][2] = {{"H", "Help"}, {"S", "Save"}, {"Q", "Quit"}};
    for (int i = 0; i < QD_COUNT(hints); i++) {
        const double x = at->left + i * INNER / 3.0;
        draw_key(at->pad, x, at->y + 9, hints[i][0], false);
        canvas_text(at->pad, x + 26, at->y + 9, (style){TEXT_BODY, COLOUR_FAINT}, hints[i][1]);
    }
    at->y += ROW;
    add_line(at, TEXT_SMALL, COLOUR_FAINT, qd_gl_renderer(state->context->gl));
}

void draw_panel(canvas *pad, const viewer_state *state, const run *running)
{
    enum { FOOTER = 52, TALLEST_PLOT = 260 };
    const double left = camera_viewport(&state->camera).width / state->camera.unit;
    const double height = state->camera.height / state->camera.unit;
    canvas_box(pad, (box){left, 0, PANEL_WIDTH + 1, height}, 0, COLOUR_PANEL);
    column at = {pad, left + PADDING, 12};
    add_file(&at, state);
    add_rule(&at);
    add_modes(&at, state);
    add_rule(&at);
    add_settings(&at, state);
    if (!state->settings.mode->paints)
        add_legend(&at, &state->source, &running->shown);
    add_rule(&at);
    add_progress(&at, state, running);
    const double room = height - FOOTER - at.y - 18;
    draw_plot(pad, (box){at.left, at.y + 6, INNER, fmin(room, TALLEST_PLOT)}, running);
    at.y = height - FOOTER;
    add_footer(&at, state);
}
