/* The viewer in a real window. This is the only file that knows GLFW. */
#include <GL/glew.h>
#include <GLFW/glfw3.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "viewer/app.h"
#include "viewer/input.h"
#include "viewer/stroke_file.h"

/* In seconds: the shortest frame while iterating, so that the eye can follow; the most work in a
 * frame; and how often a save's progress is shown. */
static const double FRAME = 1.0 / 30, WORK = 0.025, SAVE_POLL = 0.1;

typedef struct host {
    GLFWwindow *window;
    app viewer;
    int key; /* the latest, as GLFW names it */
    bool key_is_repeating;
    char title[512];
} host;

static viewer_state *state_of(GLFWwindow *window)
{
    return &((host *)glfwGetWindowUserPointer(window))->viewer.state;
}

/* A layout of another script has no Latin letters, so there a key counts as on a US keyboard. */
static int latin_of(unsigned code, int key)
{
    const unsigned first_greek = 0x370;
    return code >= first_greek && key >= GLFW_KEY_A && key <= GLFW_KEY_Z ? key - GLFW_KEY_A + 'a'
                                                                         : (int)code;
}

/* With Ctrl held no character is typed, so the layout is asked for the key's. */
static int letter_of(int key, int scancode)
{
    const unsigned char *name = (const unsigned char *)glfwGetKeyName(key, scancode);
    if (!name || name[0] < 0x80)
        return name ? name[0] : 0;
    /* Of UTF-8 beyond two bytes, this is not the character, but is as surely not Latin. */
    return latin_of((name[0] & 0x3fU) << 6 | (name[1] & 0x3fU), key);
}

static bool is_held(GLFWwindow *window, int left, int right)
{
    return glfwGetKey(window, left) == GLFW_PRESS || glfwGetKey(window, right) == GLFW_PRESS;
}

/* Keys that type a character come to on_character(), which follows the keyboard's layout. */
static void on_key(GLFWwindow *window, int key, int scancode, int action, int modifiers)
{
    static const int named[][2] = {
        {GLFW_KEY_UP, KEY_UP},           {GLFW_KEY_DOWN, KEY_DOWN},
        {GLFW_KEY_LEFT, KEY_LEFT},       {GLFW_KEY_RIGHT, KEY_RIGHT},
        {GLFW_KEY_PAGE_UP, KEY_PAGE_UP}, {GLFW_KEY_PAGE_DOWN, KEY_PAGE_DOWN},
        {GLFW_KEY_TAB, KEY_TAB},         {GLFW_KEY_ESCAPE, KEY_ESCAPE},
        {GLFW_KEY_ENTER, KEY_ENTER},     {GLFW_KEY_KP_ENTER, KEY_ENTER},
        {GLFW_KEY_DELETE, KEY_DELETE}};
    host *self = glfwGetWindowUserPointer(window);
    viewer_state *state = state_of(window);
    const bool holds_control = is_held(window, GLFW_KEY_LEFT_CONTROL, GLFW_KEY_RIGHT_CONTROL);
    if (state->dragging == DRAG_NONE) { /* a drag keeps its tool */
        state->wants_frame |= state->holds_control != holds_control;
        state->holds_control = holds_control;
    }
    self->key = key;
    self->key_is_repeating = action == GLFW_REPEAT;
    if (action == GLFW_RELEASE || modifiers & (GLFW_MOD_ALT | GLFW_MOD_SUPER))
        return;
    if (modifiers & GLFW_MOD_CONTROL)
        input_key(state, input_shortcut(letter_of(key, scancode), modifiers & GLFW_MOD_SHIFT),
                  self->key_is_repeating);
    for (int i = 0; i < QD_COUNT(named); i++)
        if (key == named[i][0])
            input_key(state, named[i][1], self->key_is_repeating);
}

static void on_character(GLFWwindow *window, unsigned code)
{
    const host *self = glfwGetWindowUserPointer(window);
    input_key(state_of(window), latin_of(code, self->key), self->key_is_repeating);
}

static void on_move(GLFWwindow *window, double x, double y)
{
    /* The pointer is in screen coordinates, which on some systems are not pixels. */
    viewer_state *state = state_of(window);
    int width;
    glfwGetWindowSize(window, &width, NULL);
    const double pixels = (double)state->camera.width / qd_max(width, 1);
    input_move(state, x * pixels, y * pixels);
}

static void on_button(GLFWwindow *window, int which, int action, int modifiers)
{
    app *viewer = &((host *)glfwGetWindowUserPointer(window))->viewer;
    viewer->state.holds_shift = modifiers & GLFW_MOD_SHIFT;
    viewer->state.holds_control = modifiers & GLFW_MOD_CONTROL;
    app_button(viewer, which == GLFW_MOUSE_BUTTON_LEFT, action == GLFW_PRESS);
}

static void on_wheel(GLFWwindow *window, double sideways, double notches)
{
    (void)sideways;
    input_wheel(state_of(window), notches);
}

static void on_drop(GLFWwindow *window, int count, const char **paths)
{
    drop_files(state_of(window), count, paths);
}

static void on_damage(GLFWwindow *window)
{
    state_of(window)->wants_frame = true;
}

static void on_close(GLFWwindow *window)
{
    input_key(state_of(window), KEY_CLOSE, false);
}

static void connect_input(host *self)
{
    glfwSetWindowUserPointer(self->window, self);
    glfwSetKeyCallback(self->window, on_key);
    glfwSetCharCallback(self->window, on_character);
    glfwSetCursorPosCallback(self->window, on_move);
    glfwSetMouseButtonCallback(self->window, on_button);
    glfwSetScrollCallback(self->window, on_wheel);
    glfwSetDropCallback(self->window, on_drop);
    glfwSetWindowRefreshCallback(self->window, on_damage);
    glfwSetWindowCloseCallback(self->window, on_close);
}

static void follow_size(host *self)
{
    viewer_state *state = &self->viewer.state;
    const camera before = state->camera;
    int width;
    int height;
    float density;
    glfwGetFramebufferSize(self->window, &width, &height);
    glfwGetWindowContentScale(self->window, &density, NULL);
    camera_resize(&state->camera, width, height,
                  state->options->scale > 0 ? state->options->scale : density);
    state->wants_frame |= before.width != state->camera.width ||
                          before.height != state->camera.height ||
                          before.unit != state->camera.unit;
}

static qd_status show(host *self)
{
    if (self->viewer.state.wants_frame) {
        QD_TRY(app_draw(&self->viewer));
        glfwSwapBuffers(self->window);
    }
    char title[sizeof self->title];
    app_title(&self->viewer, title, sizeof title);
    if (strcmp(title, self->title) != 0)
        glfwSetWindowTitle(self->window, memcpy(self->title, title, sizeof title));
    return QD_OK;
}

static qd_status loop(host *self)
{
    app *viewer = &self->viewer;
    double next_update = 0;
    while (!viewer->state.wants_quit || app_is_saving(viewer)) {
        follow_size(self);
        /* After a change, the old job's texture must not be drawn with the new settings. */
        if (qd_now() >= next_update || viewer->state.wants_restart) {
            next_update = qd_now() + FRAME;
            app_update(viewer, WORK);
        }
        QD_TRY(show(self));
        if (app_is_iterating(viewer))
            glfwWaitEventsTimeout(fmax(next_update - qd_now(), 1e-4));
        else if (app_is_saving(viewer))
            glfwWaitEventsTimeout(SAVE_POLL);
        else if (!viewer->state.wants_quit)
            glfwWaitEvents();
    }
    return QD_OK;
}

static GLFWwindow *create_window(const viewer_options *options)
{
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE);
    glfwWindowHint(GLFW_DEPTH_BITS, 0);
    glfwWindowHint(GLFW_STENCIL_BITS, 0);
    glfwWindowHint(GLFW_SCALE_TO_MONITOR, options->scale == 0);
    glfwWindowHintString(GLFW_X11_CLASS_NAME, "Quadrille");
    glfwWindowHintString(GLFW_X11_INSTANCE_NAME, "quadrille");
#ifdef GLFW_WAYLAND_APP_ID
    glfwWindowHintString(GLFW_WAYLAND_APP_ID, "quadrille");
#endif
    const double scale = options->scale > 0 ? options->scale : 1;
    return glfwCreateWindow((int)(options->width * scale), (int)(options->height * scale),
                            "Quadrille", NULL, NULL);
}

static qd_status fail_to_open(qd_context *errors, const char *what)
{
    const char *cause;
    glfwGetError(&cause);
    return qd_fail(errors, QD_ERROR_GL,
                   "%s (%s); `quadrille segment` and `quadrille view --screenshot` need none", what,
                   cause ? cause : "no cause is given");
}

qd_status viewer_open_window(qd_context *errors, const viewer_options *options)
{
    if (!glfwInit())
        return fail_to_open(errors, "there is no display");
    host self = {.window = create_window(options)};
    qd_status status = self.window ? QD_OK : fail_to_open(errors, "cannot open an OpenGL window");
    if (status == QD_OK) {
        glfwMakeContextCurrent(self.window);
        /* On Wayland, a hidden window would wait for its next frame for ever. */
        glfwSwapInterval(getenv("WAYLAND_DISPLAY") ? 0 : 1);
        status = app_open(&self.viewer, options);
        if (status == QD_OK) {
            self.viewer.shader_warmup = shader_warmup_create(&options->device);
            connect_input(&self);
            status = loop(&self);
        }
        status = app_close(&self.viewer, status, errors);
    }
    glfwTerminate();
    return status;
}
