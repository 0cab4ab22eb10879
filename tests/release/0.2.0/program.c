/* A program written for release 0.2.0. It sees only that header, and calls every function that is
 * new in it. RELEASE names this folder. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "quadrille.h" /* the one beside this file */

#include <cmocka.h>

#define TEST(name) static void name(void **state __attribute__((unused)))
#define assert_ok(call) \
    assert_string_equal((call) == QD_OK ? "ok" : qd_context_error(context), "ok")
#define assert_near(value, expected, tolerance) \
    assert_true(fabs((double)(value) - (expected)) <= (tolerance))

/* A struct that ends where the memory does, so that reading or writing past it crashes. */
#define GUARDED(type) ((type *)(guard - sizeof(type)))

/* The scene is a bright square on a dark ground, with a grain that moves along. */
enum { WIDTH = 64, HEIGHT = 48, LEFT = 20, TOP = 14, SIDE = 20, IN = 24 * WIDTH + 30, OUT = 325 };

static qd_context *context;
static char *guard;
static char scratch[] = "/tmp/quadrille-test-XXXXXX";
static uint8_t pixels[2][HEIGHT][WIDTH];
static const int64_t SHAPE[] = {HEIGHT, WIDTH, 2};
static const qd_image scene = {WIDTH, HEIGHT, 1, QD_U8, WIDTH, pixels[0]};
static const qd_image moved = {WIDTH, HEIGHT, 1, QD_U8, WIDTH, pixels[1]}; /* 2 to the left */
static const qd_array values = {2, QD_U8, SHAPE, NULL, pixels[0]};

static void draw_scenes(void)
{
    for (int i = 0; i < 2 * HEIGHT * WIDTH; i++) {
        const int n = i / (HEIGHT * WIDTH);
        const int y = i / WIDTH % HEIGHT;
        const int x = i % WIDTH + 2 * n;
        const bool is_in = y >= TOP && y < TOP + SIDE && x >= LEFT && x < LEFT + SIDE;
        pixels[n][y][i % WIDTH] =
            (uint8_t)((is_in ? 200 : 40) + (x * x * 7 + y * y * 3 + x * y) % 23);
    }
}

/* Checks the last channel of 8-bit pixels inside and outside the square. Frees the image. */
static void check_image(qd_image *image, int inside, int outside)
{
    assert_true(image->width == WIDTH && image->height == HEIGHT && image->sample == QD_U8);
    const uint8_t *last = (uint8_t *)image->data + image->channels - 1;
    assert_int_equal(last[IN * image->channels], inside);
    assert_int_equal(last[OUT * image->channels], outside);
    qd_image_free(image);
}

/* It lasts until the next call. */
static const char *stored(const char *name)
{
    static char path[4096];
    snprintf(path, sizeof path, "%s/%s", getenv("RELEASE"), name);
    return path;
}

static const qd_port *port_at(const qd_method *method, char side, int index)
{
    return side == '<' ? qd_method_input(method, index) : qd_method_output(method, index);
}

static bool has(const qd_method *method, char side, const char *name, long kind)
{
    if (side == '=') {
        const qd_param *param = qd_method_param(method, qd_method_find_param(method, name));
        return param && param->type == kind;
    }
    const qd_port *port;
    for (int i = 0; (port = port_at(method, side, i)); i++)
        if (strcmp(port->name, name) == 0)
            return port->kind == kind;
    return false;
}

/* Python's functions, keywords and results have these names too. Each line of the list is a method,
 * and then its inputs (<), outputs (>) and parameters (=), each with its kind or type. */
TEST(the_methods_keep_their_names)
{
    FILE *list = fopen(stored("methods.list"), "r");
    assert_non_null(list);
    const qd_method *method = qd_method_at(0);
    int count = 0;
    for (char word[64]; fscanf(list, "%63s", word) == 1; count++) {
        char *colon = strchr(word, ':');
        if (!colon) {
            method = qd_method_find(word);
            assert_non_null(method);
            continue;
        }
        *colon = '\0';
        if (!has(method, *word, word + 1, strtol(colon + 1, NULL, 10)))
            fail_msg("%s has lost %s", method->name, word);
    }
    assert_true(count > 200);
    fclose(list);
}

TEST(a_job_is_made_by_name)
{
    const qd_method *method = qd_method_find("segment");
    assert_true(qd_method_can(method, QD_ITERATES));
    qd_job *job;
    assert_ok(
        qd_job_create(context, method, QD_PRESET_BEST, &(qd_setting){"classes", "2"}, 1, &job));
    qd_job_expect_feeds(job, 1);
    assert_ok(qd_job_skip_output(job, "regions"));
    assert_int_equal(qd_job_share_channels(job, 0), QD_ERROR_ARGUMENT);
    qd_input *input = GUARDED(qd_input);
    *input = (qd_input){"image", .array = &values};
    assert_ok(qd_job_feed_inputs(job, input, 1));
    while (qd_job_report(job)->stop == QD_STOP_NONE)
        assert_ok(qd_job_run_for(job, 0.1));
    assert_ok(qd_job_wait(job));
    assert_ok(qd_job_review(job));
    int size[2];
    qd_job_size(job, &size[0], &size[1]);
    assert_true(size[0] == WIDTH && size[1] == HEIGHT && qd_job_depth(job) == 0);
    qd_image labels;
    assert_ok(qd_job_output_image(job, "labels", &labels));
    check_image(&labels, 1, 0);
    qd_frame *frame;
    assert_ok(qd_frame_create(context, &frame));
    assert_ok(qd_job_output_frame(job, "labels", frame));
    assert_ok(qd_frame_read(frame, &labels));
    check_image(&labels, 1, 0);
    qd_frame_destroy(frame);
    qd_job_destroy(job);
}

static void note_cpu(void *found, const qd_device_info *device)
{
    *(bool *)found = device->gl_index == -1;
}

/* The transcripts have these at work, on OpenGL. */
TEST(devices_are_listed_and_misuse_is_refused)
{
    bool ends_with_cpu = false;
    assert_ok(qd_list_devices(context, note_cpu, &ends_with_cpu));
    assert_true(ends_with_cpu);
    assert_int_equal(qd_calibrate(NULL, NULL, NULL), QD_ERROR_ARGUMENT);
    qd_multi_device *devices = NULL;
    assert_int_equal(qd_multi_device_create(NULL, NULL, 0, &devices), QD_ERROR_ARGUMENT);
    assert_int_equal(qd_multi_device_feed(devices, NULL, 0, NULL, 0, NULL), QD_ERROR_ARGUMENT);
    assert_null(qd_multi_device_report(devices, 0));
    qd_multi_device_destroy(devices);
}

TEST(pictures_and_arrays_keep_their_values)
{
    qd_save_params *saving = GUARDED(qd_save_params);
    qd_save_defaults(saving, sizeof *saving);
    assert_ok(qd_image_save_with(context, "scene.tif", &scene, saving));
    assert_ok(qd_array_save(context, "scene.npy", &values, saving));
    qd_load_params *loading = GUARDED(qd_load_params);
    qd_load_defaults(loading, sizeof *loading);
    qd_image image;
    qd_metadata *metadata;
    assert_ok(qd_image_load_with(context, "scene.tif", loading, &image, &metadata));
    assert_memory_equal(image.data, pixels[0], sizeof pixels[0]);
    qd_image_free(&image);
    qd_metadata_crop(metadata, 0, 0, 8, 8);
    qd_metadata_strip(metadata);
    double sides[3];
    qd_metadata_spacing(metadata, sides);
    assert_true(qd_metadata_pages(metadata) == 1 && qd_metadata_flags(metadata) == 0);
    assert_true(sides[2] == 1 && isnan(qd_metadata_nodata(metadata)));
    qd_metadata_destroy(metadata);
    qd_array array;
    assert_ok(qd_array_load(context, (const char *[]){"scene.npy"}, 1, loading, &array, NULL));
    assert_memory_equal(array.data, pixels[0], sizeof pixels[0]);
    qd_array_free(&array);
    assert_int_equal(remove("scene.tif") | remove("scene.npy"), 0);
}

TEST(a_video_is_written_and_slowed)
{
    qd_encoder *encoder;
    if (qd_encoder_open(context, "clip.nut", NULL, 5, 0, &encoder) != QD_OK && !getenv("CI"))
        skip(); /* a build without FFmpeg */
    assert_ok(qd_encoder_put(encoder, &scene));
    assert_ok(qd_encoder_put(encoder, &moved));
    assert_ok(qd_encoder_finish(encoder));
    qd_encoder_close(encoder);
    qd_decoder *decoder;
    assert_ok(qd_decoder_open(context, "clip.nut", 0, 9, 0, &decoder));
    assert_ok(qd_encoder_open(context, "slow.nut", decoder, 0, 0, &encoder));
    assert_ok(qd_encoder_retime(encoder, 2, 0));
    qd_image frame;
    for (int n = 0; n < 2; n++) {
        assert_ok(qd_decoder_next(decoder, &frame));
        assert_memory_equal(frame.data, pixels[n], sizeof pixels[n]);
        qd_image_free(&frame);
    }
    assert_true(qd_encoder_is_due(encoder, 2, 0, &(double){0}));
    assert_int_equal(qd_decoder_info(decoder)->rate_numerator, 5);
    assert_near(qd_decoder_time(decoder, 1), 0.2, 1e-6);
    qd_decoder_stop(decoder);
    assert_ok(qd_decoder_next(decoder, &frame));
    assert_true(!frame.data && qd_decoder_is_ready(decoder));
    qd_encoder_close(encoder);
    qd_decoder_close(decoder);
    assert_int_equal(remove("clip.nut"), 0);
}

TEST(an_array_gives_a_model)
{
    qd_segment_params *params = GUARDED(qd_segment_params);
    qd_segment_defaults(params, sizeof *params, QD_PRESET_BEST);
    params->classes = 2;
    qd_job *job;
    assert_ok(qd_segment_create_array(context, &values, params, &job));
    assert_ok(qd_job_run(job, NULL, NULL));
    qd_array table;
    assert_ok(qd_job_output_array(job, "class_table", &table));
    assert_near(((double *)table.data)[table.shape[1] + 1], SIDE * SIDE, 0);
    qd_array_free(&table);
    qd_band_model *model;
    assert_ok(qd_job_output_model(job, "model", &model));
    assert_ok(qd_band_model_classes(context, model, &table));
    assert_near(((double *)table.data)[2], 211, 2);
    qd_array_free(&table);
    qd_band_model_destroy(model);
    qd_job_destroy(job);
}

TEST(a_stored_model_of_format_2_opens_whole)
{
    static const double classes[] = {
        -0.8471057823902948, 3.8989706727238627,   2.078491421519843,    -2.2232022525899366,
        -2.2232022525899366, 2.5412554239873604,   3.7310185690571194,   7.703488865567928,
        0.19778194087896286, -0.15092755676734124, -0.15092755676734124, 0.2773645616692553};
    static const double projection[] = {0.009118134219649767,  0.003373054456065757,
                                        -0.024243971046470244, 0.008227193864202391,
                                        0.0038693600262641576, 0.026798896389531982};
    qd_band_model *model;
    qd_array arrays[2];
    assert_ok(qd_band_model_load(context, stored("model.json"), &model));
    assert_int_equal(qd_band_model_format(model), 2);
    assert_ok(qd_band_model_classes(context, model, &arrays[0]));
    assert_ok(qd_band_model_projection(context, model, &arrays[1]));
    assert_memory_equal(arrays[0].data, classes, sizeof classes);
    assert_memory_equal(arrays[1].data, projection, sizeof projection);
    qd_band_model_destroy(model);
    assert_ok(qd_band_model_create(context, &arrays[0], &arrays[1], &model));
    assert_ok(qd_band_model_save(context, "model.json", model));
    assert_int_equal(remove("model.json"), 0);
    qd_band_model_destroy(model);
    qd_array_free(&arrays[0]);
    qd_array_free(&arrays[1]);
}

static qd_array pairs_of(float for_dark)
{
    static float pairs[HEIGHT * WIDTH][2];
    for (int i = 0; i < HEIGHT * WIDTH; i++) {
        pairs[i][0] = pixels[0][i / WIDTH][i % WIDTH] < 128 ? for_dark : 1 - for_dark;
        pairs[i][1] = 1 - pairs[i][0];
    }
    return (qd_array){3, QD_F32, SHAPE, NULL, pairs};
}

TEST(costs_are_labelled)
{
    const qd_array costs = pairs_of(0);
    qd_label_params *params = GUARDED(qd_label_params);
    qd_label_defaults(params, sizeof *params, QD_PRESET_BEST);
    qd_image labels;
    assert_ok(qd_label(context, &costs, params, NULL, NULL, &labels));
    check_image(&labels, 1, 0);
    qd_job *job;
    assert_ok(qd_label_create(context, &costs, params, &job));
    assert_ok(qd_job_run(job, NULL, NULL));
    assert_ok(qd_label_labels(job, &labels));
    check_image(&labels, 1, 0);
    qd_job_destroy(job);
}

TEST(probabilities_are_refined)
{
    const qd_array rough = pairs_of(0.9F);
    qd_refine_params *params = GUARDED(qd_refine_params);
    qd_refine_defaults(params, sizeof *params, QD_PRESET_BEST);
    qd_image labels;
    assert_ok(qd_refine(context, &scene, &rough, params, NULL, NULL, &labels));
    check_image(&labels, 1, 0);
    qd_job *job;
    assert_ok(qd_refine_create(context, &scene, &rough, params, &job));
    assert_ok(qd_job_run(job, NULL, NULL));
    assert_ok(qd_refine_labels(job, &labels));
    check_image(&labels, 1, 0);
    qd_array refined;
    assert_ok(qd_refine_probabilities(job, &refined));
    assert_near(((float *)refined.data)[2 * IN + 1], 1, 0.05);
    qd_array_free(&refined);
    qd_job_destroy(job);
}

TEST(the_square_is_cut_out)
{
    qd_cutout_params *params = GUARDED(qd_cutout_params);
    qd_cutout_defaults(params, sizeof *params, QD_PRESET_BEST);
    params->box = &(qd_box){LEFT - 4, TOP - 4, SIDE + 8, SIDE + 8};
    qd_image made[2];
    assert_ok(qd_cutout(context, &scene, params, NULL, NULL, &made[0], &made[1]));
    check_image(&made[0], 255, 0);
    check_image(&made[1], 255, 0);
    qd_job *job;
    assert_ok(qd_cutout_create(context, &scene, params, &job));
    assert_ok(qd_cutout_add_stroke(job, QD_STROKE_KEEP, (double[]){5, 5}, 1, 3));
    assert_ok(qd_job_run(job, NULL, NULL));
    assert_ok(qd_cutout_mask(job, made));
    check_image(made, 255, 255);
    assert_ok(qd_cutout_set_strokes(job, NULL));
    assert_ok(qd_job_run(job, NULL, NULL));
    assert_ok(qd_cutout_alpha(job, made));
    check_image(made, 255, 0);
    qd_job_destroy(job);
}

TEST(the_square_is_matched_and_is_no_spine)
{
    qd_match_params *matching = GUARDED(qd_match_params);
    qd_match_defaults(matching, sizeof *matching, QD_PRESET_BEST);
    qd_match_list list;
    const qd_image corner = {12, 12, 1, QD_U8, WIDTH, &pixels[0][9][15]};
    assert_ok(qd_match(context, &scene, &corner, matching, &list, NULL));
    assert_true(list.count > 0 && list.matches->x == 15 && list.matches->y == 9);
    qd_match_list_free(&list);
    qd_array transform;
    assert_ok(qd_spectrum(context, &scene, &transform, NULL));
    assert_near(*(float *)transform.data / (WIDTH * HEIGHT), 72, 2);
    qd_array_free(&transform);
    qd_vertebrae_params *finding = GUARDED(qd_vertebrae_params);
    qd_vertebrae_defaults(finding, sizeof *finding, QD_PRESET_BEST);
    qd_spine spine;
    assert_ok(qd_vertebrae(context, &scene, finding, &spine));
    assert_int_equal(spine.count, 0);
    qd_spine_free(&spine);
}

TEST(a_move_is_followed)
{
    qd_interpolate_params *params = GUARDED(qd_interpolate_params);
    qd_interpolate_defaults(params, sizeof *params, QD_PRESET_BEST);
    qd_job *jobs[2];
    assert_ok(qd_interpolate_create(context, params, &jobs[0]));
    assert_ok(qd_flow_create(context, NULL, &jobs[1]));
    for (int i = 0; i < 4; i++)
        assert_ok(qd_job_feed(jobs[i / 2], i % 2 ? &moved : &scene));
    qd_image made;
    assert_ok(qd_job_seek(jobs[0], 1));
    assert_ok(qd_job_picture(jobs[0], &made));
    check_image(&made, pixels[1][24][30], pixels[1][5][5]);
    assert_ok(qd_flow_occlusion(jobs[1], &made));
    check_image(&made, 0, 0);
    qd_job_destroy(jobs[0]);
    qd_job_destroy(jobs[1]);
}

TEST(a_move_is_a_disparity)
{
    qd_stereo_params *params = GUARDED(qd_stereo_params);
    qd_stereo_defaults(params, sizeof *params, QD_PRESET_BEST);
    qd_image disparity;
    qd_image occlusion;
    assert_ok(qd_stereo(context, &scene, &moved, params, &disparity, &occlusion));
    assert_near(((float *)disparity.data)[IN], 2, 0.3);
    qd_image_free(&disparity);
    check_image(&occlusion, 0, 0);
    qd_frame *frames[3];
    for (int i = 0; i < 3; i++) {
        assert_ok(qd_frame_create(context, &frames[i]));
        assert_ok(qd_frame_write(frames[i], i ? &moved : &scene));
    }
    assert_ok(qd_stereo_frame(frames[0], frames[1], params, frames[2]));
    assert_int_equal(qd_frame_shape(frames[2]).sample, QD_F32);
    for (int i = 0; i < 3; i++)
        qd_frame_destroy(frames[i]);
}

/* Descriptors that were stored must stay comparable with new ones. */
TEST(stored_descriptors_find_the_scene)
{
    qd_index *index = GUARDED(qd_index);
    assert_ok(qd_index_load(context, stored("photos.qdi"), index));
    assert_int_equal(index->names.count, 2);
    assert_string_equal(index->names.names[1], "scene.png");
    float query[QD_STRUCTURED_LENGTH];
    float distances[2];
    assert_ok(qd_describe_structure(context, &scene, query));
    for (int i = 0; i < QD_STRUCTURED_LENGTH; i++)
        assert_near(query[i], index->descriptors[QD_STRUCTURED_LENGTH + i], 1e-3);
    assert_ok(qd_search(context, query, index->descriptors, 2, distances));
    assert_true(distances[1] < distances[0]);
    assert_ok(qd_index_save(context, "again.qdi", index));
    assert_int_equal(remove("again.qdi"), 0);
    qd_index_free(index);
}

TEST(udlf_files_are_written_and_read)
{
    qd_matrix matrix;
    assert_ok(qd_matrix_save(context, "d.txt", &(qd_matrix){2, (float[]){0, 3, 3, 0}}));
    assert_ok(qd_matrix_load(context, "d.txt", &matrix));
    assert_true(matrix.count == 2 && matrix.values[1] == 3);
    qd_matrix_free(&matrix);
    qd_names names;
    assert_ok(qd_names_save(context, "d.txt",
                            &(qd_names){(char *[]){(char[]){"0:a"}, (char[]){"1:b"}}, 2}));
    assert_ok(qd_names_load(context, "d.txt", 2, &names));
    assert_string_equal(names.names[1], "1:b");
    int classes[2];
    assert_ok(qd_classes_load(context, "d.txt", NULL, 2, classes));
    assert_int_not_equal(classes[0], classes[1]);
    assert_ok(qd_ranks_save(context, "d.txt", &(qd_ranks){2, 1, (int[]){0, 1}}, &names));
    qd_names_free(&names);
    assert_int_equal(remove("d.txt"), 0);
}

static int start(void **state __attribute__((unused)))
{
    enum { ROOM = 65536 }; /* a whole number of pages, of any size */
    guard = mmap(NULL, 2 * ROOM, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (guard == MAP_FAILED || mprotect(guard += ROOM, ROOM, PROT_NONE) != 0)
        return -1;
    draw_scenes();
    qd_context_params *params = GUARDED(qd_context_params);
    qd_context_defaults(params, sizeof *params);
    params->device = QD_DEVICE_CPU;
    return qd_context_create(params, &context) == QD_OK && mkdtemp(scratch) ? chdir(scratch) : -1;
}

static int end(void **state __attribute__((unused)))
{
    qd_context_destroy(context);
    return rmdir(scratch);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_methods_keep_their_names),
        cmocka_unit_test(a_job_is_made_by_name),
        cmocka_unit_test(devices_are_listed_and_misuse_is_refused),
        cmocka_unit_test(pictures_and_arrays_keep_their_values),
        cmocka_unit_test(a_video_is_written_and_slowed),
        cmocka_unit_test(an_array_gives_a_model),
        cmocka_unit_test(a_stored_model_of_format_2_opens_whole),
        cmocka_unit_test(costs_are_labelled),
        cmocka_unit_test(probabilities_are_refined),
        cmocka_unit_test(the_square_is_cut_out),
        cmocka_unit_test(the_square_is_matched_and_is_no_spine),
        cmocka_unit_test(a_move_is_followed),
        cmocka_unit_test(a_move_is_a_disparity),
        cmocka_unit_test(stored_descriptors_find_the_scene),
        cmocka_unit_test(udlf_files_are_written_and_read),
    };
    return cmocka_run_group_tests(tests, start, end);
}
