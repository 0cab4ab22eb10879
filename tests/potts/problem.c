#include "potts/problem.h"

#include <math.h>
#include <stdlib.h>

problem random_problem(int width, int height, int labels, qd_random *random)
{
    const int count = width * height * labels;
    problem made = {width, height, labels, calloc((size_t)count, sizeof(float))};
    qd_label_defaults(&made.params, sizeof made.params, QD_PRESET_BEST);
    made.params.neighbors = 8;
    for (int i = 0; i < count; i++)
        made.costs[i] = (float)(4 * qd_random_unit(random) - 1);
    return made;
}

problem patchy_problem(int width, int height, int labels, qd_random *random)
{
    problem made = random_problem(width, height, labels, random);
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++)
            costs_at(&made, x, y)[labels - 1 - ((x + y / 3) / 19 * 7 + y / 17 * 11) % labels] -= 2;
    return made;
}

void add_weights(problem *self, qd_random *random)
{
    const int count = self->width * self->height * self->params.neighbors / 2;
    self->weights = calloc((size_t)count, sizeof(float));
    for (int i = 0; i < count; i++)
        self->weights[i] = (float)fmax(2.5 * qd_random_unit(random) - 0.5, 0);
}

void add_mask(problem *self, qd_random *random)
{
    self->mask = blank_image(self->width, self->height, 1, QD_U8);
    for (int i = 0; i < self->width * self->height; i++)
        qd_image_set(&self->mask, i % self->width, i / self->width, 0,
                     i == 0 || qd_random_below(random, 5) > 0);
}

void forbid_some(problem *self, qd_random *random)
{
    for (int i = 0; i < self->width * self->height; i++) {
        const int kept = (int)qd_random_below(random, (uint32_t)self->labels);
        for (int k = 0; k < self->labels; k++)
            if (k != kept && qd_random_below(random, 3) == 0)
                self->costs[i * self->labels + k] = INFINITY;
    }
}

void problem_free(problem *self)
{
    free(self->costs);
    free(self->weights);
    qd_image_free(&self->mask);
}

bool takes_part(const problem *self, int x, int y)
{
    return x >= 0 && x < self->width && y < self->height &&
           (!self->mask.data || label_at(&self->mask, x, y));
}

static double borders_at(const problem *self, const qd_image *labels, int x, int y)
{
    static const int steps[][2] = {{1, 0}, {0, 1}, {1, 1}, {-1, 1}};
    const int edges = self->params.neighbors / 2;
    double sum = 0;
    for (int e = 0; e < edges; e++) {
        const int to[] = {x + steps[e][0], y + steps[e][1]};
        if (takes_part(self, to[0], to[1]) &&
            label_at(labels, to[0], to[1]) != label_at(labels, x, y))
            sum += self->weights ? self->weights[(y * self->width + x) * edges + e] : 1;
    }
    return sum;
}

double energy_of(const problem *self, const qd_image *labels)
{
    double sum = 0;
    for (int y = 0; y < self->height; y++)
        for (int x = 0; x < self->width; x++)
            if (takes_part(self, x, y))
                sum += costs_at(self, x, y)[label_at(labels, x, y)] +
                       self->params.beta * borders_at(self, labels, x, y);
    return sum;
}

double least_costs(const problem *self)
{
    double sum = 0;
    for (int i = 0; i < self->width * self->height; i++) {
        float least = INFINITY;
        for (int k = 0; k < self->labels; k++)
            least = fminf(least, self->costs[i * self->labels + k]);
        sum += takes_part(self, i % self->width, i / self->width) ? least : 0;
    }
    return sum;
}

double optimum_of(const problem *self)
{
    const int count = self->width * self->height;
    uint8_t digits[32] = {0};
    const qd_image labels = {self->width, self->height, 1, QD_U8, (size_t)self->width, digits};
    double best = INFINITY;
    for (int carried = 0; carried < count;) {
        best = fmin(best, energy_of(self, &labels));
        for (carried = 0; carried < count && ++digits[carried] == self->labels; carried++)
            digits[carried] = 0;
    }
    return best;
}

double best_single_label(const problem *self)
{
    qd_image labels = blank_image(self->width, self->height, 1, QD_U8);
    double best = INFINITY;
    for (int k = 0; k < self->labels; k++) {
        memset(labels.data, k, labels.stride * (size_t)labels.height);
        best = fmin(best, energy_of(self, &labels));
    }
    qd_image_free(&labels);
    return best;
}

qd_status create_label_job(qd_context *on, const problem *self, qd_job **job)
{
    const int64_t shapes[][3] = {{self->height, self->width, self->labels},
                                 {self->height, self->width, self->params.neighbors / 2}};
    const qd_array weights = {3, QD_F32, shapes[1], NULL, self->weights};
    qd_label_params params = self->params;
    params.weights = self->weights ? &weights : params.weights;
    params.mask = self->mask.data ? &self->mask : NULL;
    return qd_label_create(on, &(qd_array){3, QD_F32, shapes[0], NULL, self->costs}, &params, job);
}

static void assert_labels_are_allowed(const problem *self, const qd_image *labels)
{
    for (int y = 0; y < self->height; y++) {
        for (int x = 0; x < self->width; x++) {
            const int label = label_at(labels, x, y);
            assert_true(takes_part(self, x, y)
                            ? label < self->labels && isfinite(costs_at(self, x, y)[label])
                            : label == QD_NO_LABEL);
        }
    }
}

solution solve(qd_context *on, const problem *self)
{
    qd_job *job;
    solution found;
    double reported;
    assert_ok(create_label_job(on, self, &job));
    assert_ok(qd_job_run(job, NULL, NULL));
    assert_ok(qd_label_labels(job, &found.labels));
    assert_ok(qd_job_energy(job, &reported));
    assert_labels_are_allowed(self, &found.labels);
    found.energy = energy_of(self, &found.labels);
    found.bound = qd_job_report(job)->lower_bound;
    found.stop = qd_job_report(job)->stop;
    assert_near(reported, found.energy, 1e-5 * (fabs(found.energy) + self->width * self->height));
    qd_job_destroy(job);
    return found;
}

solution figures_of(const problem *self)
{
    solution found = solve(context, self);
    qd_image_free(&found.labels);
    return found;
}
