/* Driving the viewer directly, on a headless context. */
#ifndef TESTS_VIEWER_DRIVING_H
#define TESTS_VIEWER_DRIVING_H

#include <math.h>

#include "gl/engine.h"
#include "support/check.h"
#include "support/scenes.h"
#include "viewer/app.h"
#include "viewer/input.h"

static qd_drafts drafts;
static const char *files[] = {"a.png", "broken.png", "b.png"};
static viewer_options options;
static app viewer;

static inline int open_viewer(void **state)
{
    (void)state;
    save_crop(ASSET("coffee.png"), 96, 64, "a.png");
    save_crop(ASSET("camera.png"), 50, 70, "b.png");
    write_text("broken.png", "not a picture");
    options = (viewer_options){.files = files, .drafts = &drafts, .file_count = QD_COUNT(files)};
    qd_context_defaults(&options.device, sizeof options.device);
    qd_gl_enter(context->gl);
    assert_ok(app_open(&viewer, &options));
    camera_resize(&viewer.state.camera, 1280, 760, 1);
    return 0;
}

static inline int close_viewer(void **state)
{
    (void)state;
    assert_ok(app_close(&viewer, QD_OK, context));
    qd_gl_leave(context->gl);
    return 0;
}

static inline void press(int key)
{
    input_key(&viewer.state, key, false);
    while (app_is_iterating(&viewer))
        app_update(&viewer, INFINITY);
}

static inline const char *title(void)
{
    static char text[256];
    app_title(&viewer, text, sizeof text);
    return text;
}

static inline const char *setting(const char *name)
{
    return settings_get(&viewer.state.settings, name);
}

static inline void paint(double x, double y, double to_x, double to_y)
{
    input_move(&viewer.state, x, y);
    input_button(&viewer.state, true, true);
    input_move(&viewer.state, to_x, to_y);
    input_button(&viewer.state, true, false);
    press('0');
}

static inline int layer_value(int x, int y, int channel)
{
    return (int)qd_image_get(stroke_layer_preview(&viewer.layer), x, y, channel);
}

#define VIEWER_TEST(name) cmocka_unit_test_setup_teardown(name, open_viewer, close_viewer)

#endif
