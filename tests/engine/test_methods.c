/* What must hold for every method in the list, which here has the toy too. */
#include <math.h>
#include <pthread.h>

#include "engine/job.h"
#include "gl/engine.h"
#include "support/any_method.h"
#include "support/scenes.h"

static const qd_method *method;

static sample photo_sample(int width, int height)
{
    qd_image photo = load_image(ASSET("astronaut.jpg"));
    const qd_image part = qd_image_part(&photo, 150, 60, width + 8, height);
    qd_image scene;
    assert_ok(qd_image_copy(context, &part, &scene));
    qd_image_free(&photo);
    return sample_of(scene, width);
}

static outputs results_of(qd_context *on, const sample *given, qd_progress_fn progress)
{
    outputs taken = {0};
    qd_job *job = create_job(on, method, NULL, 0);
    if (run_on_sample(job, method, given, progress, NULL) != QD_OK ||
        take_outputs(job, method, &taken) != QD_OK)
        fail_msg("%s: %s", method->name, qd_context_error(on));
    qd_job_destroy(job);
    return taken;
}

TEST(every_description_is_complete)
{
    EACH_METHOD (method) {
        assert_ptr_equal(qd_method_find(method->name), method);
        assert_true(method->group && method->summary && qd_method_output(method, 0));
        assert_int_equal(qd_method_input(method, 0)->presence, QD_REQUIRED);
        assert_null(qd_method_param(method, QD_MAX_PARAMS));
        const qd_param *param;
        for (int i = 0; (param = qd_method_param(method, i)); i++) {
            assert_int_equal(qd_method_find_param(method, param->name), i);
            assert_true(param->help && (!param->needs || qd_input_index(method, param->needs) > 0));
        }
        const qd_port *port;
        for (int i = 0; (port = qd_method_input(method, i)); i++)
            assert_true(port->help && qd_input_index(method, port->name) == i);
        for (int i = 0; (port = qd_method_output(method, i)); i++) {
            assert_true(port->help && (port->kind == QD_KIND_TABLE) == (port->columns != NULL));
            /* The command has files for these kinds. */
            assert_true(!port->flag || qd_is_image_kind(port->kind) ||
                        port->kind == QD_KIND_TABLE || port->kind == QD_KIND_MODEL ||
                        port->kind == QD_KIND_BANDS);
        }
        assert_true(!method->usage || strcmp(qd_method_output(method, 0)->flag, "output") == 0);
    }
    assert_non_null(qd_method_find("toy"));
}

static int stop_early(void *user, qd_job *job)
{
    (void)user;
    return qd_job_report(job)->iterations >= 12;
}

/* False if the parameters exclude each other. */
static bool run_with(const void *params, const sample *given, outputs *taken)
{
    qd_job *job;
    double energy = 0;
    assert_ok(qd_job_new(context, qd_description_of(method), params, &job));
    const qd_status status = run_on_sample(job, method, given, stop_early, NULL);
    const bool is_excluded = status == QD_ERROR_ARGUMENT && method->one_of;
    if (status != QD_OK && !is_excluded)
        fail_msg("%s: %s", method->name, qd_context_error(context));
    if (!is_excluded && qd_method_can(method, QD_HAS_ENERGY))
        assert_ok(qd_job_energy(job, &energy));
    if (!is_excluded)
        assert_ok(take_outputs(job, method, taken));
    assert_true(isfinite(energy));
    qd_job_destroy(job);
    return !is_excluded;
}

static void assert_finite(const outputs *taken)
{
    for (int n = 0; n < taken->count; n++) {
        const qd_array *array = &taken->arrays[n];
        const double *values = array->data;
        const char *name = qd_method_output(method, n)->name;
        /* A class that has no pixels has no mean. Its count is the second column. */
        const size_t width = strcmp(name, "class_table") == 0 ? (size_t)array->shape[1] : 0;
        for (size_t i = 0; i < qd_array_count(array); i++)
            if (!isfinite(values[i]) && !(width > 0 && values[i / width * width + 1] == 0))
                fail_msg("%s: the output '%s' is not finite", method->name, name);
    }
}

TEST(random_sizes_and_parameters_give_finite_results_that_repeat)
{
    qd_random random = {1};
    for (int turn = 0; turn < (context->gl ? 3 : 40); turn++) { /* most turns compile new shaders */
        EACH_METHOD (method) {
            uint64_t params[64];
            assert_true(table_of(method->name)->size <= sizeof params);
            random_params(table_of(method->name), params, &random);
            if (method == qd_method_find("colorize")) /* the dots are a layer */
                ((qd_colorize_params *)params)->marks = QD_MARKS_LAYER;
            for (int i = 0; i < 2; i++) { /* the sample is a picture, with its channels last */
                const int order = qd_method_find_param(method, i ? "volume" : "channels-first");
                if (order >= 0)
                    qd_param_parse(qd_method_param(method, order), "0", params);
            }
            qd_image scene = random_image(&random);
            const sample given = sample_of(scene, scene.width);
            outputs taken[2];
            if (run_with(params, &given, &taken[0]) && run_with(params, &given, &taken[1])) {
                assert_finite(taken);
                assert_same_outputs(method, &taken[0], &taken[1]);
            }
            qd_image_free(&scene);
        }
    }
}

/* The share of values that are over a level apart, or for other units a thousandth of the largest.
 */
static double share_apart(const qd_array *one, const qd_array *other)
{
    const double *a = one->data;
    const double *b = other->data;
    const size_t count = qd_array_count(one);
    double largest = 0;
    double apart = 0;
    for (size_t i = 0; i < count; i++)
        largest = fmax(largest, fabs(a[i]));
    for (size_t i = 0; i < count && count == qd_array_count(other); i++)
        apart +=
            !(fabs(a[i] - b[i]) <= (one->sample == QD_U8 && largest > 32 ? 1 : largest / 1000));
    return count == qd_array_count(other) ? apart / fmax((double)count, 1) : 1;
}

TEST(shaders_give_what_the_cpu_gives)
{
    if (!context->gl)
        skip();
    sample given = photo_sample(120, 90);
    qd_context *cpu = open_context(QD_DEVICE_CPU);
    EACH_METHOD (method) {
        outputs taken[] = {results_of(cpu, &given, NULL), results_of(context, &given, NULL)};
        for (int i = 0; i < taken->count; i++) {
            const double share = share_apart(&taken[0].arrays[i], &taken[1].arrays[i]);
            if (share > 0.01)
                fail_msg("%s: %.1f%% of '%s' differs", method->name, 100 * share,
                         qd_method_output(method, i)->name);
        }
        free_outputs(&taken[0]);
        free_outputs(&taken[1]);
    }
    qd_context_destroy(cpu);
    qd_image_free(&given.scene);
}

static int look(void *user, qd_job *job)
{
    (void)user;
    outputs taken = {0};
    if (!qd_method_can(method, QD_ITERATES) || qd_job_report(job)->iterations % 32 == 2)
        assert_ok(take_outputs(job, method, &taken));
    free_outputs(&taken);
    return 0;
}

TEST(looking_never_changes_the_outcome)
{
    sample given = photo_sample(120, 90);
    EACH_METHOD (method) {
        outputs unseen = results_of(context, &given, NULL);
        outputs seen = results_of(context, &given, look);
        assert_same_outputs(method, &unseen, &seen);
    }
    qd_image_free(&given.scene);
}

/* After two feeds, of images or of frames. */
static outputs results_from(const sample *given, bool as_frame)
{
    qd_job *job = create_job(context, method, NULL, 0);
    qd_frame *frame;
    assert_ok(qd_frame_create(context, &frame));
    assert_ok(teach(job, method, given));
    for (int n = 0; n < 2; n++) {
        const qd_image image = sample_frame(given, n);
        const qd_input input = {qd_method_input(method, 0)->name, .frame = frame};
        assert_ok(qd_frame_write(frame, &image));
        assert_ok(feed_sample(job, method, given, n, as_frame ? &input : NULL));
        assert_ok(qd_frame_write(frame, &(qd_image){1, 1, 1, QD_U8, 1, (uint8_t[]){0}}));
        assert_ok(qd_job_run(job, NULL, NULL));
    }
    outputs taken;
    assert_ok(take_outputs(job, method, &taken));
    for (int i = 0;
         as_frame && i < taken.count && qd_is_image_kind(qd_method_output(method, i)->kind); i++) {
        qd_image images[2];
        assert_ok(qd_job_output_frame(job, qd_method_output(method, i)->name, frame));
        assert_ok(qd_frame_read(frame, &images[0]));
        assert_ok(qd_job_output_image(job, qd_method_output(method, i)->name, &images[1]));
        assert_true(agreement(&images[0], &images[1]) > 0.995); /* rounding may differ */
        qd_image_free(&images[0]);
        qd_image_free(&images[1]);
    }
    qd_frame_destroy(frame);
    qd_job_destroy(job);
    return taken;
}

TEST(a_job_that_is_fed_again_starts_afresh)
{
    sample given = photo_sample(120, 90);
    EACH_METHOD (method) {
        if (method->feeding == QD_FEEDING_SEQUENCE)
            continue;
        outputs taken[2];
        for (int feeds = 1; feeds <= 2; feeds++) {
            qd_job *job = create_job(context, method, NULL, 0);
            for (int n = feeds - 1; n >= 0; n--) {
                assert_ok(feed_sample(job, method, &given, 8 * n, NULL));
                assert_ok(qd_job_run(job, NULL, NULL));
            }
            assert_ok(take_outputs(job, method, &taken[feeds - 1]));
            qd_job_destroy(job);
        }
        assert_same_outputs(method, &taken[0], &taken[1]);
    }
    qd_image_free(&given.scene);
}

TEST(frames_give_what_images_give)
{
    sample given = photo_sample(120, 90);
    EACH_METHOD (method) {
        if (!qd_is_image_kind(qd_method_input(method, 0)->kind))
            continue;
        outputs from_images = results_from(&given, false);
        outputs from_frames = results_from(&given, true);
        assert_same_outputs(method, &from_images, &from_frames);
    }
    qd_image_free(&given.scene);
}

static void refuse_textures(qd_gl *gl)
{
    qd_gl_enter(gl);
    qd_gl_empty_pool(gl);
    qd_gl_leave(gl);
    gl->max_side = 0;
}

/* From that feed on, the device refuses every texture. */
static outputs results_when_gl_fails(qd_device device, const sample *given, int failing,
                                     qd_status expected)
{
    qd_context *own = open_context(device);
    qd_job *job = create_job(own, method, NULL, 0);
    outputs taken = {0};
    qd_status status = QD_OK;
    for (int n = 0; status == QD_OK && n < 3; n++) {
        if (n == failing && own->gl)
            refuse_textures(own->gl);
        status = n == 0 ? teach(job, method, given) : QD_OK;
        status = status == QD_OK ? feed_sample(job, method, given, n, NULL) : status;
        status = status == QD_OK ? qd_job_run(job, NULL, NULL) : status;
    }
    assert_int_equal(status, expected);
    assert_true(status != QD_OK || (qd_job_report(job)->device == QD_DEVICE_CPU &&
                                    take_outputs(job, method, &taken) == QD_OK));
    qd_job_destroy(job);
    qd_context_destroy(own);
    return taken;
}

TEST(the_cpu_takes_over_at_the_first_frame_and_at_the_second)
{
    if (!context->gl)
        skip();
    sample given = photo_sample(64, 48);
    EACH_METHOD (method) {
        /* A method that learns is past its second frame by then, and segment would start afresh. */
        const bool has_second = method->feeding != QD_FEEDING_SINGLE &&
                                qd_input_index(method, "normal") < 0 &&
                                !qd_description_of(method)->follows_frames;
        for (int failing = 0; failing <= has_second; failing++) {
            outputs expected = results_when_gl_fails(QD_DEVICE_CPU, &given, failing, QD_OK);
            outputs rescued = results_when_gl_fails(QD_DEVICE_PREFER_GL, &given, failing, QD_OK);
            assert_same_outputs(method, &expected, &rescued);
        }
        results_when_gl_fails(QD_DEVICE_GL, &given, 0, QD_ERROR_MEMORY);
    }
    qd_image_free(&given.scene);
}

TEST(the_cpu_does_not_take_over_without_the_model_of_an_earlier_feed)
{
    if (!context->gl)
        skip();
    qd_context *own = open_context(QD_DEVICE_PREFER_GL);
    qd_job *job = create_job(own, qd_method_find("segment"), NULL, 0);
    qd_image small = noise_image(16, 16, 1, QD_U8, &(qd_random){1});
    qd_image large = noise_image(32, 32, 1, QD_U8, &(qd_random){2});
    const qd_array two = {3, QD_F64, QD_SHAPE(2, 2, 1), NULL, (double[]){60, 900, 190, 900}};
    const qd_input inputs[] = {{"image", &small}, {"model", .array = &two}};
    assert_int_equal(qd_job_feed_inputs(job, inputs, 2), QD_OK);
    refuse_textures(own->gl);
    assert_int_equal(qd_job_feed(job, &large), QD_ERROR_MEMORY);
    qd_image_free(&small);
    qd_image_free(&large);
    qd_job_destroy(job);
    qd_context_destroy(own);
}

typedef struct thread_work {
    sample given;
    outputs results[64];
} thread_work;

/* cmocka's checks are for one thread, so a failure only leaves its outputs empty. */
static void *run_all(void *user)
{
    thread_work *self = user;
    qd_context *own;
    qd_context_create(&context->params, &own);
    for (int m = 0; qd_method_at(m) && m < QD_COUNT(self->results); m++) {
        qd_job *job = create_job(own, qd_method_at(m), NULL, 0);
        if (run_on_sample(job, qd_method_at(m), &self->given, stop_early, NULL) == QD_OK)
            take_outputs(job, qd_method_at(m), &self->results[m]);
        qd_job_destroy(job);
    }
    qd_context_destroy(own);
    return NULL;
}

TEST(two_threads_with_a_context_each_get_what_one_does)
{
    thread_work together[2] = {{photo_sample(120, 90)}, {photo_sample(64, 48)}};
    pthread_t threads[2];
    for (int i = 0; i < 2; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, run_all, &together[i]), 0);
    for (int i = 0; i < 2; i++)
        pthread_join(threads[i], NULL);
    for (int i = 0; i < 2; i++) {
        thread_work alone = {together[i].given};
        run_all(&alone);
        for (int m = 0; qd_method_at(m); m++)
            assert_same_outputs(qd_method_at(m), &alone.results[m], &together[i].results[m]);
        qd_image_free(&alone.given.scene);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_description_is_complete),
        cmocka_unit_test(random_sizes_and_parameters_give_finite_results_that_repeat),
        cmocka_unit_test(shaders_give_what_the_cpu_gives),
        cmocka_unit_test(looking_never_changes_the_outcome),
        cmocka_unit_test(a_job_that_is_fed_again_starts_afresh),
        cmocka_unit_test(frames_give_what_images_give),
        cmocka_unit_test(the_cpu_takes_over_at_the_first_frame_and_at_the_second),
        cmocka_unit_test(the_cpu_does_not_take_over_without_the_model_of_an_earlier_feed),
        cmocka_unit_test(two_threads_with_a_context_each_get_what_one_does),
    };
    return RUN_TESTS(tests);
}
