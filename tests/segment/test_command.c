/* `quadrille segment` on volumes and bands, as a scientist would use it. */
#include <stdlib.h>

#include "support/files.h"
#include "support/program.h"
#include "support/volumes.h"

#define SEGMENT "quadrille segment "

static void save(const char *path, volume *values)
{
    const qd_save_params params = {sizeof params, .quality = 95,
                                   .volume = values->raster.is_volume};
    assert_ok(qd_array_save(context, path, &values->array, &params));
    qd_array_free(&values->array);
}

/* truth.npy, its noisy values, the same much brighter, and a prior that prefers the other label. */
static void save_scene(int depth, const char *name)
{
    qd_random random = {1};
    volume truth = cell_labels(30, 20, depth, 2, 10, &random);
    volume values = noisy_bands(&truth, 1, QD_U16, (double[]){1000, 2000}, 100, &random);
    volume bright = noisy_bands(&truth, 1, QD_U16, (double[]){5000, 9000}, 100, &random);
    volume prior = noisy_bands(&truth, 2, QD_F32, (double[]){1, 0, 0, 1}, 0, &random);
    save(name, &values);
    save("bright.npy", &bright);
    save("prior.npy", &prior);
    save("truth.npy", &truth);
}

static void assert_starts_with(const char *path, const char *start)
{
    char *text = read_file(path, NULL);
    assert_memory_equal(text, start, strlen(start));
    free(text);
}

TEST(a_stack_gives_labels_and_tables)
{
    save_scene(6, "a.tif");
    json_t *report =
        report_of(shell(SEGMENT "a.tif --volume -k auto --labels l.npy --class-table c.csv "
                                "--regions r.csv --spacing 1,1,0.5 --json"));
    assert_int_equal(json_integer_value(json_object_get(report, "depth")), 6);
    assert_int_equal(json_integer_value(json_object_get(report, "classes")), 2);
    json_decref(report);
    assert_true(same_files("l.npy", "truth.npy"));
    assert_starts_with("c.csv", "class,count,share,size,mean_0,deviation_0\n0,");
    assert_starts_with(
        "r.csv", "region,class,count,size,x,y,z,left,top,front,width,height,depth,mean_0\n1,");
    assert_success(shell("awk -F, 'NR > 1 { sum += $4 } END { exit sum != 1800 }' c.csv"));
    assert_success(
        shell(SEGMENT "a.tif bright.npy --volume -k 2 --class-table c.csv --crop 0,0,10,10"));
    assert_starts_with("c.csv", "class,count,share,size,mean_0,deviation_0,mean_1,deviation_1\n");
    assert_success(shell("awk -F, 'NR > 1 { sum += $2 } END { exit sum != 600 }' c.csv"));
    assert_contains(shell(SEGMENT "a.tif --volume --nodata 7 -o b.tif").err,
                    "no pixel has the no-data value");
    assert_refusal(shell(SEGMENT "a.tif --volume -o a.png"), 1,
                   "a.png: this format holds no volume");
    assert_refusal(shell(SEGMENT "a.tif --volume --frames 1 -o b.tif"), 1, "--frames");
    assert_refusal(shell(SEGMENT "a.tif --bias-field b.tif"), 2,
                   "--bias-field goes with --shading");
    assert_refusal(shell(SEGMENT "a.tif --spacing 1,0 -o b.tif"), 2, "two or three lengths");
}

TEST(nifti_goes_in_and_out_of_segment_label_and_batch)
{
    if (!QUADRILLE_NIFTI)
        skip();
    save_scene(6, "a.nii.gz");
    assert_success(
        shell(SEGMENT "a.nii.gz -k 2 --labels l.nii.gz --probabilities p.nii && " SEGMENT
                      "a.nii.gz --start l.nii.gz --labels l.npy && mkdir in && cp a.nii.gz in && "
                      "quadrille batch segment in -k 2 --labels out --quiet && "
                      "quadrille label p.nii --mask l.nii.gz --beta 0 --labels m.npy"));
    assert_true(same_files("l.npy", "truth.npy") && same_files("l.nii.gz", "out/a.nii.gz"));
    qd_array labels[2];
    const qd_load_params params = {sizeof params, .volume = 1};
    assert_ok(qd_array_load(context, &(const char *){"m.npy"}, 1, &params, &labels[0], NULL));
    assert_ok(qd_array_load(context, &(const char *){"l.npy"}, 1, &params, &labels[1], NULL));
    for (size_t i = 0; i < qd_array_count(labels); i++) /* as costs, the likelier is dearer */
        assert_int_equal(((uint8_t *)labels[0].data)[i],
                         ((uint8_t *)labels[1].data)[i] ? 0 : QD_NO_LABEL);
    qd_array_free(&labels[0]);
    qd_array_free(&labels[1]);
    assert_refusal(shell("quadrille edges a.nii.gz -o e.png"), 1, "NIfTI volume");
}

TEST(a_model_that_does_not_fit_earns_a_notice)
{
    save_scene(0, "a.png");
    assert_success(shell(SEGMENT "a.png -k 2 --save-model m.json"));
    assert_string_equal(shell(SEGMENT "a.png --model m.json -o b.png").err, "");
    assert_contains(shell(SEGMENT "bright.npy --model m.json -o b.png").err, "does not fit: 100%");
    assert_refusal(shell(SEGMENT "a.png a.png --model m.json -o b.png"), 1,
                   "1 band, and the input has 2");
}

/* A picture, and a.tif, which has its channels and two more. */
static void save_with_extra_channels(int colours, const char *picture)
{
    qd_random random = {2};
    qd_image image = blank_image(30, 20, colours, QD_U8);
    uint8_t samples[600 * 5];
    for (int i = 0; i < 600 * (colours + 2); i++)
        samples[i] = (uint8_t)qd_random_below(&random, 256);
    for (int i = 0; i < 600; i++)
        for (int c = 0; c < colours; c++)
            qd_image_set(&image, i % 30, i / 30, c, samples[i * (colours + 2) + c]);
    assert_ok(qd_image_save(context, picture, &image));
    qd_image_free(&image);
    end_tiff(begin_tiff("w", 30, 20, colours + 2, 8,
                        colours == 3 ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK),
             samples, 600 * (size_t)(colours + 2));
}

/* 0.1.0 made such models of these files. */
TEST(a_pictures_model_takes_the_first_channels_of_a_tiff)
{
    for (int colours = 1; colours <= 3; colours += 2) {
        save_with_extra_channels(colours, "a.png");
        assert_success(shell(SEGMENT "a.png --save-model m.json"));
        assert_success(shell(SEGMENT "a.png --model m.json --crop 1,2,25,15 --labels a.npy"));
        assert_contains(shell("cat m.json | " SEGMENT
                              "a.tif --model /dev/stdin --crop 1,2,25,15 --labels b.npy")
                            .err,
                        colours == 3 ? "only the red, green and blue" : "only the first channel");
        assert_true(same_files("a.npy", "b.npy"));
        assert_success(shell(SEGMENT "a.tif --save-model m.json"));
        assert_string_equal(shell(SEGMENT "a.tif --model m.json --labels b.npy").err, "");
    }
}

TEST(a_prior_alone_gives_the_classes_their_numbers)
{
    save_scene(0, "a.png");
    const outcome result =
        shell(SEGMENT "a.png --prior prior.npy --crop 1,1,28,18 --class-table c.csv");
    assert_contains(result.err, "taken as energies");
    assert_success(shell("awk -F, 'NR == 2 { exit $5 < 1900 }' c.csv"));
    assert_refusal(shell(SEGMENT "a.png --prior prior.npy -k 3 -o b.png"), 1,
                   "prior.npy: the prior has 2 classes");
}

TEST(strokes_may_be_colours_on_a_layer)
{
    save_scene(0, "a.png");
    qd_image truth = load_image("truth.npy");
    qd_image layer = blank_image(30, 20, 4, QD_U8);
    for (int i = 0; i < 600; i += 7)
        memcpy(qd_image_part(&layer, i % 30, i / 30, 1, 1).data,
               label_at(&truth, i % 30, i / 30) ? "\xff\xff\xff\xff" : "\xff\0\0\xff", 4);
    assert_ok(qd_image_save(context, "layer.png", &layer));
    assert_success(shell(SEGMENT "a.png --start layer.png --labels l.npy"));
    assert_true(same_files("l.npy", "truth.npy"));
    assert_refusal(shell(SEGMENT "a.png --start layer.png -k 3 -o b.png"), 1,
                   "2 classes, and 3 are asked for");
    assert_refusal(shell(SEGMENT "a.png --start bright.npy -o b.png"), 1,
                   "whole numbers from 0 to 255");
    qd_image_free(&layer);
    qd_image_free(&truth);
}

TEST(a_model_keeps_the_strokes_numbers)
{
    save_scene(0, "a.png");
    qd_image strokes = load_image("truth.npy");
    qd_image mask = load_image("truth.npy");
    uint8_t *marks = strokes.data;
    for (int i = 0; i < 600; i++) {
        marks[i] = i == 1 ? 9 : i % 7 ? 0 : (uint8_t)(5 - 3 * marks[i]);
        ((uint8_t *)mask.data)[i] = i != 1;
    }
    assert_ok(qd_image_save(context, "s.png", &strokes));
    assert_ok(qd_image_save(context, "mask.png", &mask));
    assert_contains(
        shell(
            SEGMENT
            "a.png --mask mask.png --start s.png --unlabeled 0 --labels l.png --save-model m.json")
            .err,
        "a class is left out");
    assert_success(
        shell(SEGMENT
              "a.png --mask mask.png --model m.json --labels m.png --class-table c.csv && " SEGMENT
              "a.png --mask mask.png --model m.json --start l.png --labels n.png"));
    assert_true(same_files("l.png", "m.png") && same_files("l.png", "n.png"));
    assert_starts_with("c.csv", "class,count,share,size,mean_0,deviation_0\n2,");
    qd_image_free(&mask);
    qd_image_free(&strokes);
}

TEST(a_video_has_a_confidence_and_a_table_for_each_frame)
{
    if (!QUADRILLE_VIDEO)
        skip();
    save_scene(3, "a.tif");
    assert_success(shell(SEGMENT
                         "a.tif --frames : -k 2 --confidence c.mkv --class-table c.csv --quiet && "
                         "test $(wc -l < c.csv) = 7"));
    assert_starts_with("c.csv", "frame,class,count,share,size,mean_0,deviation_0\n0,0,");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stack_gives_labels_and_tables),
        cmocka_unit_test(nifti_goes_in_and_out_of_segment_label_and_batch),
        cmocka_unit_test(a_model_that_does_not_fit_earns_a_notice),
        cmocka_unit_test(a_pictures_model_takes_the_first_channels_of_a_tiff),
        cmocka_unit_test(a_prior_alone_gives_the_classes_their_numbers),
        cmocka_unit_test(a_model_keeps_the_strokes_numbers),
        cmocka_unit_test(a_video_has_a_confidence_and_a_table_for_each_frame),
        cmocka_unit_test(strokes_may_be_colours_on_a_layer)};
    return RUN_TESTS(tests);
}
