/* The viewer with no window: a list of keys, and a framebuffer on a headless context. */
#include <GL/glew.h>
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "gl/gl.h"
#include "viewer/app.h"
#include "viewer/input.h"
#include "viewer/stroke_file.h"

typedef struct event {
    enum { EVENT_KEY, EVENT_WHEEL, EVENT_DRAG, EVENT_DROP } kind;
    int key;
    double numbers[4];
    const char *path; /* within the word */
} event;

/* As "PREFIX1,2,3", with exactly `count` numbers. */
static bool parse_numbers(const char *word, const char *prefix, int count, double *numbers)
{
    if (strncmp(word, prefix, strlen(prefix)) != 0)
        return false;
    word += strlen(prefix);
    for (int i = 0; i < count; i++) {
        char *end;
        numbers[i] = strtod(word, &end);
        if (end == word || !(fabs(numbers[i]) < 1e6) || *end != (i + 1 < count ? ',' : '\0'))
            return false;
        word = end + 1;
    }
    return true;
}

static bool parse_event(const char *word, event *parsed)
{
    static const struct {
        const char *name;
        int key;
    } names[] = {{"space", ' '},          {"tab", KEY_TAB},
                 {"up", KEY_UP},          {"down", KEY_DOWN},
                 {"left", KEY_LEFT},      {"right", KEY_RIGHT},
                 {"pageup", KEY_PAGE_UP}, {"pagedown", KEY_PAGE_DOWN},
                 {"esc", KEY_ESCAPE},     {"escape", KEY_ESCAPE},
                 {"period", '.'},         {"bracketleft", '['},
                 {"bracketright", ']'},   {"enter", KEY_ENTER},
                 {"delete", KEY_DELETE}};
    *parsed = (event){.kind = EVENT_KEY, .key = word[1] ? 0 : word[0]};
    for (int i = 0; i < QD_COUNT(names); i++)
        if (strcasecmp(word, names[i].name) == 0)
            parsed->key = names[i].key;
    const bool with_shift = strncasecmp(word, "ctrl+shift+", 11) == 0;
    if (strncasecmp(word, "ctrl+", 5) == 0 && strlen(word) == (with_shift ? 12 : 6))
        parsed->key = input_shortcut(tolower((unsigned char)word[strlen(word) - 1]), with_shift);
    if (parse_numbers(word, "wheel:", 3, parsed->numbers)) {
        parsed->kind = EVENT_WHEEL;
    } else if (parse_numbers(word, "drag:", 4, parsed->numbers)) {
        parsed->kind = EVENT_DRAG;
    } else if (parse_numbers(word, "click:", 2, parsed->numbers)) {
        parsed->kind = EVENT_DRAG;
        memcpy(parsed->numbers + 2, parsed->numbers, 2 * sizeof(double));
    } else if (strncmp(word, "drop:", 5) == 0 && word[5]) {
        *parsed = (event){EVENT_DROP, .path = word + 5};
    }
    return parsed->kind != EVENT_KEY || parsed->key != 0;
}

enum { LONGEST_WORD = PATH_MAX };

/* False at the end of the keys. */
static bool next_word(const char **keys, char word[LONGEST_WORD])
{
    *keys += strspn(*keys, " \t\r\n");
    const size_t length = strcspn(*keys, " \t\r\n");
    snprintf(word, LONGEST_WORD, "%.*s", (int)length, *keys);
    *keys += length;
    return length > 0;
}

qd_status viewer_check_keys(qd_context *errors, const char *keys)
{
    char word[LONGEST_WORD];
    event parsed;
    while (next_word(&keys, word))
        if (!parse_event(word, &parsed))
            return qd_fail(errors, QD_ERROR_ARGUMENT,
                           "'%s' in --keys is not a key; see `quadrille view --help`", word);
    return QD_OK;
}

static void send(app *viewer, const event *one)
{
    viewer_state *state = &viewer->state;
    if (one->kind == EVENT_KEY) {
        input_key(state, one->key, false);
        return;
    }
    if (one->kind == EVENT_DROP) {
        drop_files(state, 1, &one->path);
        return;
    }
    input_move(state, one->numbers[0], one->numbers[1]);
    if (one->kind == EVENT_WHEEL) {
        input_wheel(state, one->numbers[2]);
    } else {
        app_button(viewer, true, true);
        input_move(state, one->numbers[2], one->numbers[3]);
        app_button(viewer, true, false);
    }
}

/* With no deadline, what is drawn does not depend on the machine's speed. */
static qd_status run_until_idle(app *viewer)
{
    do {
        app_update(viewer, INFINITY);
        if (app_is_saving(viewer))
            nanosleep(&(struct timespec){.tv_nsec = 5000000}, NULL);
    } while (app_is_iterating(viewer) || app_is_saving(viewer));
    return app_draw(viewer);
}

static qd_status play(app *viewer, const char *keys)
{
    char word[LONGEST_WORD];
    while (!viewer->state.wants_quit && next_word(&keys, word)) {
        event parsed;
        parse_event(word, &parsed);
        if (parsed.key == 'q' || parsed.key == 'Q' || parsed.key == KEY_ESCAPE)
            QD_TRY(run_until_idle(viewer)); /* in case it is the first key */
        send(viewer, &parsed);
        QD_TRY(run_until_idle(viewer));
    }
    return run_until_idle(viewer);
}

static qd_status read_frame(qd_context *context, const camera *view, qd_image *screenshot)
{
    QD_TRY(qd_image_create(context, view->width, view->height, 3, QD_U8, screenshot));
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    for (int y = 0; y < view->height; y++)
        glReadPixels(0, view->height - 1 - y, view->width, 1, GL_RGB, GL_UNSIGNED_BYTE,
                     qd_image_row(screenshot, y));
    return QD_OK;
}

/* The framebuffer goes when the headless context does. */
static qd_status bind_framebuffer(qd_context *context, const camera *view)
{
    GLuint framebuffer;
    GLuint pixels;
    glGenFramebuffers(1, &framebuffer);
    glGenRenderbuffers(1, &pixels);
    glBindRenderbuffer(GL_RENDERBUFFER, pixels);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, view->width, view->height);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, pixels);
    if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE)
        return qd_fail(context, QD_ERROR_MEMORY, "the OpenGL device cannot draw a frame of %dx%d",
                       view->width, view->height);
    return QD_OK;
}

static qd_status replay(app *viewer, const viewer_options *options, const char *keys,
                        qd_image *screenshot)
{
    QD_TRY(app_open(viewer, options));
    viewer->state.is_scripted = true;
    camera *view = &viewer->state.camera;
    const double scale = options->scale > 0 ? options->scale : 1;
    camera_resize(view, (int)(options->width * scale), (int)(options->height * scale), scale);
    QD_TRY(bind_framebuffer(viewer->context, view));
    QD_TRY(play(viewer, keys));
    return read_frame(viewer->context, view, screenshot);
}

qd_status viewer_replay(qd_context *errors, const viewer_options *options, const char *keys,
                        qd_image *screenshot)
{
    *screenshot = (qd_image){0};
    qd_context_params headless = options->device;
    headless.device = QD_DEVICE_GL;
    qd_context *host;
    qd_status status = qd_context_create(&headless, &host);
    if (status == QD_OK) {
        app viewer;
        qd_gl_enter(host->gl);
        status = app_close(&viewer, replay(&viewer, options, keys, screenshot), errors);
        qd_gl_leave(host->gl);
    } else {
        qd_set_error(errors, "the viewer needs OpenGL: %s", qd_context_error(host));
    }
    qd_context_destroy(host);
    return status;
}
