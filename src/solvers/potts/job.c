#include "solvers/potts/job.h"

#include "solvers/potts/paint.h"

qd_status qd_potts_job_open(qd_potts_job *self, uint64_t seed)
{
    qd_job_set_extent(&self->job, self->lattice.whole, self->lattice.is_volume);
    self->random.state = seed;
    qd_noise_fill(&self->noise, &self->random);
    return qd_job_done(&self->job, qd_lattice_open(&self->lattice, &self->noise));
}

static void report_fraction(qd_potts_job *self)
{
    const int all = qd_potts_expected(&self->solver);
    self->job.report.fraction = all > 0 ? (double)qd_potts_done(&self->solver) / all : 1;
}

qd_status qd_potts_job_begin(qd_potts_job *self, qd_potts_params params)
{
    qd_job *job = &self->job;
    params.subtracted = self->subtracted;
    if (!qd_potts_open(&self->solver, &self->lattice, params, &self->random, &job->report))
        return qd_out_of_memory(job->context);
    if (job->gl)
        QD_TRY(qd_gl_status(job->gl));
    qd_lattice_take_cheapest(&self->lattice);
    job->report.stage = "start";
    qd_potts_begin(&self->solver, QD_STOP_COMPLETED);
    report_fraction(self);
    return QD_OK;
}

void qd_potts_job_clear(qd_job *job)
{
    qd_potts_free(&((qd_potts_job *)job)->solver);
    qd_lattice_free(&((qd_potts_job *)job)->lattice);
}

void qd_potts_job_step(qd_job *job)
{
    qd_potts_step(&((qd_potts_job *)job)->solver);
    report_fraction((qd_potts_job *)job);
}

double qd_potts_job_energy(qd_job *job)
{
    qd_potts_job *self = (qd_potts_job *)job;
    return qd_potts_energy(&self->solver) + self->subtracted;
}

void qd_potts_job_review(qd_job *job)
{
    qd_potts_review(&((qd_potts_job *)job)->solver, job->context);
}

qd_status qd_potts_job_paint(qd_job *job, qd_value *out)
{
    qd_potts_job *self = (qd_potts_job *)job;
    qd_potts_refresh(&self->solver);
    return qd_lattice_paint_hues(job->context, &self->lattice, self->numbers, out);
}

qd_status qd_potts_job_labels(qd_job *job, qd_value *out)
{
    qd_potts_job *self = (qd_potts_job *)job;
    qd_potts_refresh(&self->solver);
    return qd_lattice_paint_numbers(job->context, &self->lattice, self->numbers, out);
}
