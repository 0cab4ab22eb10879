/* Times each step of segmentation on each back end and in plain serial C, and prints one JSON
 * object of seconds. Usage: bench_segment_steps IMAGE CLASSES [GL_DEVICE]
 *
 * Steps are timed as a caller sees them, through qd_job_step(). Each figure is the median step of
 * the fastest of a few runs, which keeps shader compilation and other programs out of it. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/numeric.h"
#include "support/oracle.h"

enum { RUNS = 3, STEPS = 5 };
typedef enum step { KMEANS, ICE, ICM, SA, MEANFIELD, STEP_KINDS } step;
static const char *const step_names[] = {"kmeans", "ice", "icm", "sa", "meanfield"};

typedef struct scene {
    qd_image image;
    qd_model model;
    qd_image labels; /* K-means's */
} scene;

static void check(const qd_context *context, qd_status status)
{
    if (status != QD_OK) {
        fprintf(stderr, "%s\n", qd_context_error(context));
        exit(EXIT_FAILURE);
    }
}

static int compare(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double *times, int count)
{
    qsort(times, (size_t)count, sizeof *times, compare);
    return times[count / 2];
}

static qd_segment_params params_for(const scene *input, step kind, qd_statistics statistics)
{
    qd_segment_params params;
    qd_segment_defaults(&params, sizeof params, QD_PRESET_BEST);
    params.classes = input->model.count;
    params.statistics = statistics;
    params.tolerance = 0;
    params.kmeans_iterations = kind == KMEANS ? 10 : 0;
    params.start = &input->labels;
    params.model = kind > ICE ? &input->model : NULL;
    params.sa_start = 1;
    params.optimize = kind == ICM         ? QD_OPTIMIZE_ICM
                      : kind == SA        ? QD_OPTIMIZE_SA
                      : kind == MEANFIELD ? QD_OPTIMIZE_MEANFIELD
                                          : QD_OPTIMIZE_NONE;
    return params;
}

static double time_step(qd_context *context, const scene *input, step kind,
                        qd_statistics statistics)
{
    const qd_segment_params params = params_for(input, kind, statistics);
    double best = INFINITY;
    for (int run = 0; run < RUNS; run++) {
        qd_job *job;
        check(context, qd_segment_create(context, &input->image, &params, &job));
        double times[STEPS] = {0};
        int count = 0;
        for (; count < STEPS && qd_job_report(job)->stop == QD_STOP_NONE; count++) {
            const double start = qd_now();
            check(context, qd_job_step(job));
            times[count] = qd_now() - start;
        }
        best = fmin(best, median(times, count));
        qd_job_destroy(job);
    }
    return best;
}

static double time_plain_step(const scene *input, step kind)
{
    double best = INFINITY;
    for (int run = 0; run < RUNS; run++) {
        oracle *plain = oracle_create(&input->image, &input->model, 1);
        oracle_set_labels(plain, &input->labels);
        double times[STEPS];
        for (int i = 0; i < STEPS; i++) {
            const double start = qd_now();
            if (kind == KMEANS)
                oracle_nearest(plain);
            else
                oracle_sweep(plain, kind == ICM ? 0 : 1);
            if (kind <= ICE)
                oracle_estimate(plain, kind == ICE);
            times[i] = qd_now() - start;
        }
        best = fmin(best, median(times, STEPS));
        oracle_destroy(plain);
    }
    return best;
}

/* From an image in memory to labels in memory: set-up, upload and readback included. */
static double time_call(qd_context *context, const scene *input, bool kmeans_only)
{
    qd_segment_params params;
    qd_segment_defaults(&params, sizeof params, QD_PRESET_BEST);
    params.classes = input->model.count;
    if (kmeans_only) {
        params.estimate = QD_ESTIMATE_KMEANS;
        params.optimize = QD_OPTIMIZE_NONE;
        params.tolerance = 0;
    }
    double best = INFINITY;
    for (int run = 0; run < RUNS; run++) {
        qd_image labels;
        const double start = qd_now();
        check(context, qd_segment(context, &input->image, &params, NULL, NULL, NULL, &labels));
        best = fmin(best, qd_now() - start);
        qd_image_free(&labels);
    }
    return best;
}

static void prepare(qd_context *context, const char *path, int classes, scene *input)
{
    qd_segment_params params;
    qd_segment_defaults(&params, sizeof params, QD_PRESET_BEST);
    params.classes = classes;
    params.estimate = QD_ESTIMATE_KMEANS;
    params.optimize = QD_OPTIMIZE_NONE;
    qd_job *job;
    check(context, qd_image_load(context, path, &input->image));
    check(context, qd_segment_create(context, &input->image, &params, &job));
    check(context, qd_job_run(job, NULL, NULL));
    check(context, qd_segment_model(job, &input->model));
    check(context, qd_segment_labels(job, &input->labels));
    qd_job_destroy(job);
}

static void print_back_end(const char *name, qd_context *context, const scene *input)
{
    printf("\"%s\": {", name);
    for (step kind = 0; kind < STEP_KINDS; kind++)
        printf("\"%s\": %g, ", step_names[kind],
               time_step(context, input, kind, QD_STATISTICS_AUTO));
    printf("\"kmeans10\": %g, ", time_call(context, input, true));
    printf("\"default\": %g},\n", time_call(context, input, false));
}

static qd_context *open_context(qd_device device, int gl_index)
{
    qd_context_params params;
    qd_context_defaults(&params, sizeof params);
    params.device = device;
    params.gl_index = gl_index;
    qd_context *context;
    const qd_status status = qd_context_create(&params, &context);
    check(context, status);
    return context;
}

int main(int argc, char **argv)
{
    if (argc < 3) {
        fputs("usage: bench_segment_steps IMAGE CLASSES [GL_DEVICE]\n", stderr);
        return 2;
    }
    qd_context *cpu = open_context(QD_DEVICE_CPU, -1);
    qd_context *gl = open_context(QD_DEVICE_GL, argc > 3 ? (int)strtol(argv[3], NULL, 10) : -1);
    scene input;
    prepare(cpu, argv[1], (int)strtol(argv[2], NULL, 10), &input);

    printf("{");
    print_back_end("cpu", cpu, &input);
    print_back_end("gl", gl, &input);
    for (qd_statistics sums = QD_STATISTICS_TILES; sums <= QD_STATISTICS_READBACK; sums++)
        printf("\"%s\": {\"kmeans\": %g, \"ice\": %g},\n",
               sums == QD_STATISTICS_TILES ? "tiles" : "readback",
               time_step(gl, &input, KMEANS, sums), time_step(gl, &input, ICE, sums));
    printf("\"plain\": {");
    for (step kind = 0; kind <= SA; kind++)
        printf("\"%s\": %g%s", step_names[kind], time_plain_step(&input, kind),
               kind < SA ? ", " : "}}\n");

    qd_image_free(&input.image);
    qd_image_free(&input.labels);
    qd_context_destroy(gl);
    qd_context_destroy(cpu);
    return EXIT_SUCCESS;
}
