/* Offscreen replays against the stored frames in this folder. After a change that is meant to alter
 * them, run this with QUADRILLE_STORE=1, and look at them. */
#include <math.h>
#include <stdlib.h>

#include "core/context.h"
#include "support/check.h"
#include "support/program.h"
#include "support/scenes.h"

/* The renderer's name and the time per iteration differ from machine to machine. */
static const double PIXEL_TOLERANCE = 0.005; /* the share that may differ by more than: */
static const double LEVEL_TOLERANCE = 16;

static const char *const replays[][2] = {
    {STORED("view-split.png"), "3 ] tab drag:200,100,130,100"},
    {STORED("view-outlines.png"), "space 1 . . v v wheel:200,330,4 drag:100,100,140,90"},
    {STORED("view-help.png"), "2 p up v h"},
    {STORED("view-bad-file.png"), "5 r right"},
    {STORED("view-colorize.png"), "6 drag:150,200,280,210 x x up drag:40,380,300,400"},
    {STORED("view-superpixels.png"), "7 down down down v v"},
    {STORED("view-graph.png"), "7 down down v v v wheel:170,280,2 tab"},
    {STORED("view-cutout.png"), "7 v"},
    {STORED("view-edges.png"), "8 down down [ wheel:170,280,2"},
};

static double differing_share(const qd_image *a, const qd_image *b)
{
    assert_true(a->width == b->width && a->height == b->height);
    int count = 0;
    for (int y = 0; y < a->height; y++) {
        for (int x = 0; x < a->width; x++) {
            double most = 0;
            for (int c = 0; c < 3; c++)
                most = fmax(most, fabs(qd_image_get(a, x, y, c) - qd_image_get(b, x, y, c)));
            count += most > LEVEL_TOLERANCE;
        }
    }
    return (double)count / a->width / a->height;
}

TEST(frames_match_the_stored_ones)
{
    save_crop(ASSET("coffee.png"), 240, 200, "cup.png");
    for (int i = 0; i < QD_COUNT(replays); i++) {
        const char *path = getenv("QUADRILLE_STORE") ? replays[i][0] : "frame.png";
        assert_success(quadrille("view", "cup.png", "none.png", "--size", "640x560", "--keys",
                                 replays[i][1], "--screenshot", path));
        qd_image frame = load_image(path);
        qd_image stored = load_image(replays[i][0]);
        assert_near(differing_share(&frame, &stored), 0, PIXEL_TOLERANCE);
        qd_image_free(&stored);
        qd_image_free(&frame);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(frames_match_the_stored_ones)};
    return RUN_TESTS(tests);
}
