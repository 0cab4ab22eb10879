/* Measurements of the classes and of their connected regions, from the input's own values. */
#include <math.h>

#include "methods/segment/outputs.h"
#include "methods/segment/runs.h"
#include "solvers/potts/paint.h"

enum { EXACT = -2 };

const qd_column qd_class_columns[] = {{"class"},       {"count"},        {"share", EXACT},
                                      {"size", EXACT}, {"mean_", EXACT}, {"deviation_", EXACT},
                                      {NULL}};
enum { CLASS_NUMBER, CLASS_COUNT, CLASS_SHARE, CLASS_SIZE, CLASS_BANDS };

const qd_column qd_region_columns[] = {
    {"region"},   {"class"},    {"count"}, {"size", EXACT},  {"x", EXACT},
    {"y", EXACT}, {"z", EXACT}, {"left"},  {"top"},          {"front"},
    {"width"},    {"height"},   {"depth"}, {"mean_", EXACT}, {NULL}};
enum {
    REGION_NUMBER,
    REGION_CLASS,
    REGION_COUNT,
    REGION_SIZE,
    REGION_CENTRE,
    REGION_CORNER = REGION_CENTRE + 3,
    REGION_SIDES = REGION_CORNER + 3,
    REGION_BANDS = REGION_SIDES + 3
};

typedef struct measurement {
    qd_lattice *lattice;
    qd_raster input;
    qd_numbering numbering;
    qd_runs runs;
    double pixel_size;
    qd_array *table;
    int places[QD_MAX_CLASSES]; /* each label's row in the table of classes */
} measurement;

static double *table_row(const measurement *self, int row)
{
    return (double *)self->table->data + row * self->table->shape[1];
}

/* `first` is the run's first voxel, in the whole input. */
typedef void visitor(const measurement *self, const qd_run *run, qd_voxel first);

static void visit_runs(const measurement *self, visitor *visit)
{
    const qd_lattice *lattice = self->lattice;
    const qd_run *run = self->runs.list;
    for (int row = 0; row < qd_extent_rows(lattice->extent); row++)
        for (; run < self->runs.list + self->runs.starts[row + 1]; run++)
            visit(self, run,
                  qd_voxel_sum(lattice->origin, qd_voxel_in_row(lattice->extent, run->first, row)));
}

/* Of the values along a run; or, given a mean, of their squared distances from it. */
static double sum_run(const measurement *self, const qd_run *run, qd_voxel at, int band,
                      const double *mean)
{
    double sum = 0;
    for (int left = run->end - run->first; left > 0; left -= QD_CHUNK, at.x += QD_CHUNK) {
        const int count = qd_min(left, QD_CHUNK);
        double values[QD_CHUNK];
        qd_raster_read(&self->input, at, band, count, values);
        for (int i = 0; i < count; i++)
            sum += mean ? (values[i] - *mean) * (values[i] - *mean) : values[i];
    }
    return sum;
}

static void add_to_class(const measurement *self, const qd_run *run, qd_voxel first)
{
    double *row = table_row(self, self->places[run->label]);
    row[CLASS_COUNT] += run->end - run->first;
    for (int band = 0; band < self->input.bands; band++)
        row[CLASS_BANDS + 2 * band] += sum_run(self, run, first, band, NULL);
}

static void add_to_spread(const measurement *self, const qd_run *run, qd_voxel first)
{
    double *row = table_row(self, self->places[run->label]);
    double *mean = row + CLASS_BANDS;
    for (int band = 0; band < self->input.bands; band++, mean += 2)
        mean[1] += sum_run(self, run, first, band, mean);
}

static qd_status measure_classes(qd_context *context, measurement *self)
{
    const int classes = self->numbering.count;
    const int end = CLASS_BANDS + 2 * self->input.bands;
    QD_TRY(qd_table_create(context, classes, end, self->table));
    for (int i = 0; i < classes; i++)
        self->places[self->numbering.labels[i]] = i;
    visit_runs(self, add_to_class);
    double all = 0;
    for (int i = 0; i < classes; i++) {
        double *row = table_row(self, i);
        all += row[CLASS_COUNT];
        for (int column = CLASS_BANDS; column < end; column += 2)
            row[column] /= row[CLASS_COUNT];
    }
    visit_runs(self, add_to_spread);
    for (int i = 0; i < classes; i++) {
        double *row = table_row(self, i);
        row[CLASS_NUMBER] = self->numbering.numbers[self->numbering.labels[i]];
        row[CLASS_SHARE] = row[CLASS_COUNT] / fmax(all, 1);
        row[CLASS_SIZE] = row[CLASS_COUNT] * self->pixel_size;
        for (int column = CLASS_BANDS + 1; column < end; column += 2)
            row[column] = sqrt(row[column] / row[CLASS_COUNT]);
    }
    return QD_OK;
}

/* The sides hold the far corner for now. */
static void add_to_region(const measurement *self, const qd_run *run, qd_voxel first)
{
    double *row = table_row(self, run->region);
    const int length = run->end - run->first;
    const double corner[] = {first.x, first.y, first.z};
    for (int axis = 0; axis < 3; axis++) {
        const int side = axis == 0 ? length : 1;
        row[REGION_CENTRE + axis] += length * (corner[axis] + (side - 1) / 2.0);
        if (row[REGION_COUNT] == 0 || corner[axis] < row[REGION_CORNER + axis])
            row[REGION_CORNER + axis] = corner[axis];
        row[REGION_SIDES + axis] = fmax(row[REGION_SIDES + axis], corner[axis] + side);
    }
    row[REGION_CLASS] = self->numbering.numbers[run->label];
    row[REGION_COUNT] += length;
    for (int band = 0; band < self->input.bands; band++)
        row[REGION_BANDS + band] += sum_run(self, run, first, band, NULL);
}

static qd_status measure_regions(qd_context *context, measurement *self)
{
    const int regions = qd_runs_connect(self->lattice, &self->runs);
    QD_TRY(qd_table_create(context, regions, REGION_BANDS + self->input.bands, self->table));
    visit_runs(self, add_to_region);
    for (int i = 0; i < regions; i++) {
        double *row = table_row(self, i);
        row[REGION_NUMBER] = i + 1;
        row[REGION_SIZE] = row[REGION_COUNT] * self->pixel_size;
        for (int axis = 0; axis < 3; axis++) {
            row[REGION_CENTRE + axis] /= row[REGION_COUNT];
            row[REGION_SIDES + axis] -= row[REGION_CORNER + axis];
        }
        for (int band = 0; band < self->input.bands; band++)
            row[REGION_BANDS + band] /= row[REGION_COUNT];
    }
    return QD_OK;
}

static qd_status make_table(qd_job *job, qd_status (*measure)(qd_context *, measurement *),
                            qd_value *out)
{
    qd_segmentation *self = (qd_segmentation *)job;
    const double *sides = self->sides;
    measurement work = {qd_segmentation_lattice(self), .numbering = qd_segmentation_numbering(self),
                        .pixel_size = sides[0] * sides[1] * (self->input.is_volume ? sides[2] : 1),
                        .table = &out->array};
    QD_TRY(qd_segmentation_input(self, &work.input));
    const qd_status status =
        qd_lattice_fetch_labels(work.lattice) && qd_runs_find(work.lattice, &work.runs)
            ? measure(job->context, &work)
            : qd_out_of_memory(job->context);
    qd_runs_free(&work.runs);
    return status;
}

qd_status qd_segmentation_class_table(qd_job *job, qd_value *out)
{
    return make_table(job, measure_classes, out);
}

qd_status qd_segmentation_regions(qd_job *job, qd_value *out)
{
    return make_table(job, measure_regions, out);
}
