#include "methods/vertebrae/discs.h"

#include <math.h>
#include <stdlib.h>

#include "core/simd.h"
#include "methods/vertebrae/steps.h"

/* In rows, of which the spine is 48 wide. A pitch is the way from one disc to the next. */
enum { THINNEST = 2, THICKEST = 8, SHORTEST = 19, PITCHES = 32, USUAL_PITCH = 33 };

#define NEVER (-1e9F)
#define TILT_COST 0.006F
#define UNSEEN_SCORE 0.05F
#define ODD_PITCH_COST 0.7F
#define PITCH_CHANGE_COST 5.0F
#define VERTEBRA_COST 0.1F
#define WALL_WEIGHT 0.01F
#define MOST_END_TURN (7 * M_PI / 180)

typedef struct chain {
    const float *profiles;
    const qd_curve *curve;
    int rows;
    float *scores;            /* of a disc at each row */
    float *walls;             /* their sum over the rows before */
    float (*totals)[PITCHES]; /* of the best chain that ends at a row, by its last pitch */
    float (*onward)[PITCHES]; /* likewise by the pitch that follows; or of a first disc */
    float changes[PITCHES][PITCHES];
} chain;

static const float *profile_near(const chain *self, int row)
{
    return self->profiles + qd_min(qd_max(row, 0), self->rows - 1) * QD_PROFILE_COLUMNS;
}

/* ---- Single discs --------------------------------------------------------------------------- */

typedef struct disc {
    int row, gap, tilt;
    float score;
} disc;

static const float *upper_plate(const chain *self, disc one)
{
    return profile_near(self, one.row - one.gap / 2);
}

static const float *lower_plate(const chain *self, disc one)
{
    return profile_near(self, one.row - one.gap / 2 + one.gap);
}

/* A disc is a step to dark and, a gap further on, a step to light. The weaker counts for most. */
static disc best_disc(const chain *self, int row)
{
    disc best = {.score = NEVER};
    for (int gap = THINNEST; gap <= THICKEST; gap++) {
        const float *upper = upper_plate(self, (disc){row, gap});
        const float *lower = lower_plate(self, (disc){row, gap});
        for (int tilt = 0; tilt < QD_TILTS; tilt++) {
            const int lean = tilt - QD_TILTS / 2;
            const float score = 0.8F * qd_least(-upper[tilt], lower[tilt]) +
                                0.2F * qd_most(-upper[tilt], lower[tilt]) -
                                TILT_COST * (float)(lean * lean);
            if (score > best.score)
                best = (disc){row, gap, tilt, score};
        }
    }
    return best;
}

/* How much brighter a band of the profiles is round a row than `reach` above and below it. */
static float bump(const chain *self, int band, int row, int reach)
{
    float sum = 0;
    for (int n = -2; n <= 2; n++)
        sum +=
            profile_near(self, row + n - reach)[band] - profile_near(self, row + n + reach)[band];
    return sum / 5;
}

/* In the chest the discs are faint. Ribs leave the spine at their height, and pedicles lie just
 * below them. A score counts by how far it stands out from those nearby. */
static void score_discs(const chain *self)
{
    enum { NEARBY = 24 };
    float *own = self->walls; /* until those are summed */
    for (int row = 0; row < self->rows; row++)
        own[row] = best_disc(self, row).score + 0.2F * bump(self, QD_PEDICLES, row + 8, 5) +
                   0.2F * bump(self, QD_RIBS, row + 2, 7);
    for (int row = 0; row < self->rows; row++) {
        float sum = 0;
        for (int n = -NEARBY; n <= NEARBY; n++)
            sum += own[qd_min(qd_max(row + n, 0), self->rows - 1)];
        const bool is_seen = row >= QD_UNSEEN_ROWS && row < self->rows - QD_UNSEEN_ROWS;
        self->scores[row] = is_seen ? own[row] - sum / (2 * NEARBY + 1) : UNSEEN_SCORE;
    }
    self->walls[0] = 0;
    for (int row = 1; row < self->rows; row++)
        self->walls[row] =
            self->walls[row - 1] + (float)self->curve->knots[row][QD_KNOT_WALLS] - 0.1F;
}

/* ---- The chain ------------------------------------------------------------------------------ */

/* A Markov chain over row and pitch, which may start and end anywhere. */
QD_VECTORISED static void add_up(chain *self)
{
    float logs[PITCHES];
    float costs[PITCHES];
    for (int p = 0; p < PITCHES; p++) {
        logs[p] = logf((float)(SHORTEST + p) / USUAL_PITCH);
        costs[p] = VERTEBRA_COST + ODD_PITCH_COST * logs[p] * logs[p];
    }
    for (int p = 0; p < PITCHES; p++)
        for (int q = 0; q < PITCHES; q++)
            self->changes[p][q] = PITCH_CHANGE_COST * (logs[p] - logs[q]) * (logs[p] - logs[q]);
    for (int row = 0; row < self->rows; row++) {
        float onward[PITCHES];
        for (int p = 0; p < PITCHES; p++) {
            const int above = row - SHORTEST - p;
            onward[p] = self->scores[row];
            self->totals[row][p] = above < 0
                                       ? NEVER
                                       : self->onward[above][p] + self->scores[row] - costs[p] +
                                             WALL_WEIGHT * (self->walls[row] - self->walls[above]);
        }
        for (int p = 0; p < PITCHES; p++) {
#pragma omp simd
            for (int q = 0; q < PITCHES; q++)
                onward[q] = qd_most(onward[q], self->totals[row][p] - self->changes[p][q]);
        }
        memcpy(self->onward[row], onward, sizeof onward);
    }
}

/* -1 if the chain starts at that row. */
static int pitch_before(const chain *self, int row, int next)
{
    float best = self->scores[row];
    int pitch = -1;
    for (int p = 0; p < PITCHES; p++) {
        const float total = self->totals[row][p] - self->changes[p][next];
        if (total > best) {
            best = total;
            pitch = p;
        }
    }
    return pitch;
}

/* From the bottom up. Returns how many. */
static int trace_back(const chain *self, disc *discs)
{
    int row = 0;
    int pitch = 0;
    for (int r = 0; r < self->rows; r++) {
        for (int p = 0; p < PITCHES; p++) {
            if (self->totals[r][p] > self->totals[row][pitch]) {
                row = r;
                pitch = p;
            }
        }
    }
    int count = 0;
    discs[count++] = best_disc(self, row);
    while (pitch >= 0 && row >= SHORTEST) {
        row -= SHORTEST + pitch;
        discs[count++] = best_disc(self, row);
        pitch = pitch_before(self, row, pitch);
    }
    return count;
}

static double mean_of(const chain *self, qd_knot_field field, int top, int bottom)
{
    double sum = 0;
    for (int row = top; row <= bottom; row++)
        sum += self->curve->knots[row][field];
    return sum / (bottom - top + 1);
}

/* Of the vertebra above a disc. */
static double clarity(const chain *self, const disc *below)
{
    return (self->scores[below[0].row] + self->scores[below[1].row]) / 2 +
           mean_of(self, QD_KNOT_WALLS, below[1].row, below[0].row);
}

/* A chain runs on through noise. This keeps the run that is clearest beside the chain's own mean.
 */
static const disc *trim(const chain *self, const disc *discs, int *count)
{
    const int vertebrae = *count - 1;
    double least = 0;
    for (int i = 0; i < vertebrae; i++)
        least += 0.5 * clarity(self, discs + i) / vertebrae;
    const disc *kept = discs;
    double best = 0;
    double run = 0;
    for (int i = 0, first = 0; i < vertebrae; i++) {
        run += clarity(self, discs + i) - least;
        if (run > best) {
            best = run;
            kept = discs + first;
            *count = i - first + 2;
        } else if (run < 0) {
            run = 0;
            first = i + 1;
        }
    }
    return kept;
}

/* ---- Vertebrae ------------------------------------------------------------------------------ */

/* In radians: the mean of the tilts, each weighted by how well it fits the two end plates. */
static double tilt_of(const chain *self, disc one)
{
    const float *upper = upper_plate(self, one);
    const float *lower = lower_plate(self, one);
    double sum = 0;
    double total = 0;
    for (int tilt = 0; tilt < QD_TILTS; tilt++) {
        const int lean = tilt - QD_TILTS / 2;
        const double weight =
            exp(15.0 * (lower[tilt] - upper[tilt] - TILT_COST * (float)(lean * lean)));
        sum += weight * lean;
        total += weight;
    }
    return qd_curve_tilt(self->curve, one.row) + atan(QD_TILT_STEP * sum / total);
}

/* The mean of its two discs' tilts, in degrees. Past the spine's ends the curve wanders, so the
 * first and the last disc count only as far as they agree with the next. */
static double angle_of(const chain *self, const disc *discs, int count, int below)
{
    double lower = tilt_of(self, discs[below]);
    double upper = tilt_of(self, discs[below + 1]);
    if (below == 0)
        lower = fmin(fmax(lower, upper - MOST_END_TURN), upper + MOST_END_TURN);
    if (below == count - 2)
        upper = fmin(fmax(upper, lower - MOST_END_TURN), lower + MOST_END_TURN);
    return (lower + upper) * 90 / M_PI;
}

static qd_vertebra between(const chain *self, disc above, disc below, double angle)
{
    const int top = above.row - above.gap / 2 + above.gap;
    const int bottom = below.row - below.gap / 2;
    const double *upper = self->curve->knots[(top + bottom) / 2];
    const double *lower = self->curve->knots[(top + bottom + 1) / 2];
    const double width = mean_of(self, QD_KNOT_WIDTH, top, bottom);
    return (qd_vertebra){(float)(upper[QD_KNOT_X] + lower[QD_KNOT_X]) / 2,
                         (float)(upper[QD_KNOT_Y] + lower[QD_KNOT_Y]) / 2, (float)width,
                         (float)((bottom - top) * upper[QD_KNOT_SCALE] / (2 * QD_DISC_HALF)),
                         (float)angle};
}

/* Both discs and walls must be clear, over many vertebrae, but no more than a person has. Discs
 * that go on beside the walls, and further walls, are signs of a grid. The constants are about what
 * chance gives. */
static double score_of(const chain *self, const disc *discs, int count)
{
    double inside = 0;
    double beside = 0;
    for (int i = 0; i < count; i++) {
        inside += self->scores[discs[i].row];
        beside += lower_plate(self, discs[i])[QD_RIBS] - upper_plate(self, discs[i])[QD_RIBS];
    }
    const int top = discs[count - 1].row;
    const double clutter = fmax(mean_of(self, QD_KNOT_CLUTTER, top, discs->row) - 0.35, 0);
    const double of_walls = mean_of(self, QD_KNOT_WALLS, top, discs->row) - 0.35 - 1.5 * clutter;
    const double of_discs = inside / count - 0.2 - 2 * fmax(beside / count - 0.1, 0);
    const double counted = qd_clamp(2 * (33 - count), 0, qd_min(count, 18));
    return sqrt(fmax(of_discs, 0) * fmax(of_walls, 0) * counted);
}

static void describe(const chain *self, const disc *discs, int count, qd_spine *spine)
{
    for (int round = 0; round < 2 && count > 1; round++)
        discs = trim(self, discs, &count);
    spine->count = count - 1;
    for (int i = 0; i < spine->count; i++)
        spine->vertebrae[i] = between(self, discs[count - 1 - i], discs[count - 2 - i],
                                      angle_of(self, discs, count, count - 2 - i));
    spine->score = score_of(self, discs, count);
}

bool qd_chain_discs(const float *profiles, const qd_curve *curve, qd_spine *spine)
{
    const size_t rows = (size_t)curve->count;
    chain self = {profiles, curve, curve->count, calloc(2 * rows, sizeof(float)),
                  .totals = malloc(2 * rows * sizeof *self.totals)};
    disc *discs = calloc(rows / SHORTEST + 1, sizeof *discs);
    spine->vertebrae = calloc(rows / SHORTEST + 1, sizeof *spine->vertebrae);
    const bool has_memory = self.scores && self.totals && discs && spine->vertebrae;
    if (has_memory) {
        self.walls = self.scores + rows;
        self.onward = self.totals + rows;
        score_discs(&self);
        add_up(&self);
        describe(&self, discs, trace_back(&self, discs), spine);
    }
    free(self.scores);
    free(self.totals);
    free(discs);
    return has_memory;
}
