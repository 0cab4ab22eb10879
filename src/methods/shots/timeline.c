/* Cuts, flashes and dissolves, each found at its last frame by looking back.
 *
 *     cut       a change of scene from one frame to the next, well above the usual one.
 *     flash     a few frames that outshine those on both sides, or are blank. Those two are then
 *               compared in their place.
 *     dissolve  two frames of different scenes, and half way between them one that is near their
 *               mean. A mean of unrelated pictures has half the energy of their detail, while
 *               motion keeps it all (Alattar 1993).
 */
#include "methods/shots/timeline.h"

#include <math.h>
#include <stdlib.h>

#include "core/numeric.h"
#include "solvers/scene_change/scene_change.h"

enum { WIDTH = QD_THUMBNAIL_WIDTH, HEIGHT = QD_THUMBNAIL_HEIGHT, CELLS = WIDTH * HEIGHT };

static const float MOST_ENERGY = 0.75F; /* in a dissolve's middle, as a share of that at its ends */
static const float MOST_MISFIT = 1.1F;  /* that share and the residual together */

/* A change over several frames must be so many times a cut's, since motion has longer to act. */
static const float ACROSS_DISSOLVE = 1.3F, ACROSS_FLASH = 1.65F, ACROSS_LIGHT = 1.9F;

static qd_frame_record record_of(const qd_thumbnail *picture)
{
    double sums[3] = {0};
    double squares = 0;
    double energy = 0;
    int count = 0;
    for (int y = picture->margin_y; y < HEIGHT - picture->margin_y; y++) {
        for (int x = picture->margin_x; x < WIDTH - picture->margin_x; x++, count++) {
            for (int c = 0; c < 3; c++) {
                sums[c] += picture->cells[y][x][c];
                squares += picture->cells[y][x][c] * picture->cells[y][x][c];
                energy += picture->detail[y][x][c] * picture->detail[y][x][c];
            }
        }
    }
    squares -= (sums[0] * sums[0] + sums[1] * sums[1] + sums[2] * sums[2]) / count;
    return (qd_frame_record){(float)((sums[0] + sums[1] + sums[2]) / (3 * count)),
                             (float)sqrt(fmax(squares, 0) / (3 * count)),
                             (float)(energy / (3 * count))};
}

static float change_between(const qd_timeline *self, int one, int other)
{
    return qd_change_between(qd_timeline_thumbnail(self, one), qd_timeline_thumbnail(self, other));
}

/* Whether a change from that frame is a cut. */
static bool is_abrupt(const qd_timeline *self, const qd_shots_params *params, float change,
                      int before)
{
    float changes[QD_CUT_HISTORY] = {0};
    for (int n = before, count = 0; n > 0 && count < QD_CUT_HISTORY; n--)
        if (!self->records[n].is_flash && !self->records[n - 1].is_flash)
            changes[count++] = self->records[n].change;
    return change > params->threshold && change > params->ratio * qd_usual_change(changes);
}

/* ---- Flashes -------------------------------------------------------------------------------- */

/* Brighter, and hardly anywhere darker, as another scene would be. */
static bool outshines(const qd_timeline *self, int frame, int other)
{
    enum { LEAST_RISE = 10, NOISE = 4 };
    if (self->records[frame].brightness < self->records[other].brightness + LEAST_RISE)
        return false;
    const float *own = (const float *)qd_timeline_thumbnail(self, frame)->cells;
    const float *theirs = (const float *)qd_timeline_thumbnail(self, other)->cells;
    float rise = 0;
    float fall = 0;
    for (int i = 0; i < 4 * CELLS; i += 4) {
        const float step =
            (own[i] + own[i + 1] + own[i + 2] - theirs[i] - theirs[i + 1] - theirs[i + 2]) / 3;
        rise += qd_most(step - NOISE, 0);
        fall += qd_most(-step - NOISE, 0);
    }
    return fall < 0.08F * rise;
}

/* Whether each frame between those two hides the scene of a third. */
static bool hides(const qd_timeline *self, int before, int after, int scene)
{
    for (int n = before + 1; n < after; n++)
        if (qd_is_blank(&self->records[scene]) ||
            (!qd_is_blank(&self->records[n]) && !outshines(self, n, scene)))
            return false;
    return true;
}

/* The middle of a fade through white outshines both sides too, but is not sudden. */
static bool is_sudden(const qd_frame_record *records, int before, int after)
{
    if (before == 0 || records[before].is_cut || records[before - 1].is_flash)
        return true;
    float most = 0;
    for (int n = before + 1; n < after; n++)
        most = qd_most(most, fabsf(records[n].brightness - records[before].brightness));
    return fabsf(records[before].brightness - records[before - 1].brightness) < most / 4;
}

/* Takes back the marks that rest on the flash's frames. `before` is -1 at the start of a video. */
static void mark_flash(qd_timeline *self, int before, int after)
{
    for (int n = qd_max(after - self->kept, 0); n <= after; n++) {
        qd_frame_record *record = &self->records[n];
        if (n + record->reach > before)
            record->reach = 0;
        if (n > before) {
            record->is_flash = n < after;
            record->is_cut = false;
        }
    }
}

/* For a flash with another scene on each side: at its greatest change, unless it is blank. */
static int place_of_cut(const qd_frame_record *records, int before, int after)
{
    if (qd_is_blank(&records[before + 1]) && qd_is_blank(&records[after - 1]))
        return (before + after + 1) / 2;
    int best = after;
    for (int n = before + 1; n < after; n++)
        if (records[n].change > records[best].change)
            best = n;
    return best;
}

/* Whether the frames between those two are a flash. One frame of any kind is, if the scene then
 * returns. */
static bool take_flash(qd_timeline *self, const qd_shots_params *params, int before, int after)
{
    qd_frame_record *records = self->records;
    const bool hides_later = hides(self, before, after, after);
    if (before < 0 && hides_later)
        mark_flash(self, before, after);
    if (before < 0 || !is_sudden(records, before, after))
        return before < 0 && hides_later;
    /* A flash beside a cut need only outshine its own shot. */
    const bool is_cut_off = records[before + 1].is_cut && records[after].is_cut;
    const bool hides_earlier = (hides_later || is_cut_off) && hides(self, before, after, before);
    const bool is_flash = is_cut_off ? hides_earlier || hides_later : hides_earlier && hides_later;
    if (!is_flash && !(after - before == 2 && records[before + 1].is_cut))
        return false;
    const float change = change_between(self, before, after) / (is_flash ? ACROSS_FLASH : 1);
    const bool has_cut = is_abrupt(self, params, change, before);
    if (has_cut && !is_flash)
        return false;
    mark_flash(self, before, after);
    const int place = !hides_later     ? after
                      : !hides_earlier ? before + 1
                                       : place_of_cut(records, before, after);
    records[place].is_cut = has_cut;
    return true;
}

/* ---- Dissolves ------------------------------------------------------------------------------ */

/* The middle frame's distance from the mean of the ends, as a share of theirs from each other: 0
 * in a dissolve of still pictures, 0.5 beside a cut, and up to 0.87 in motion. */
static float residual_of(const qd_timeline *self, int middle, int reach)
{
    const float *first = (const float *)qd_timeline_thumbnail(self, middle - reach)->cells;
    const float *between = (const float *)qd_timeline_thumbnail(self, middle)->cells;
    const float *last = (const float *)qd_timeline_thumbnail(self, middle + reach)->cells;
    float off[4] = {0};
    float apart[4] = {0};
    for (int i = 0; i < 4 * CELLS; i += 4) {
        for (int c = 0; c < 4; c++) {
            off[c] += fabsf(between[i + c] - (first[i + c] + last[i + c]) / 2);
            apart[c] += fabsf(last[i + c] - first[i + c]);
        }
    }
    return (off[0] + off[1] + off[2] + 1) / (apart[0] + apart[1] + apart[2] + 1);
}

/* Many spans of frames fit one dissolve, and the best stands for it. */
static void mark_dissolve(qd_timeline *self, int middle, int reach, float misfit)
{
    qd_frame_record *records = self->records;
    qd_frame_record *rival = NULL;
    for (int n = qd_max(middle - self->kept, 0); n < self->count; n++) {
        if (records[n].reach == 0 || abs(n - middle) > qd_max(reach, records[n].reach))
            continue;
        if (rival || records[n].misfit <= misfit)
            return;
        rival = &records[n];
    }
    if (rival)
        rival->reach = 0;
    records[middle].reach = reach;
    records[middle].misfit = misfit;
    for (int n = middle - reach + 1; n <= middle + reach; n++)
        records[n].is_cut = false;
}

/* A change of light brings the middle near the mean of the ends too. One is likely if the ends
 * differ much in brightness, or the middle's detail is as strong for its brightness as theirs. */
static bool may_be_light(const qd_frame_record *middle, int reach)
{
    const qd_frame_record *first = middle - reach;
    const qd_frame_record *last = middle + reach;
    if (qd_most(first->brightness, last->brightness) >
        1.5F * qd_least(first->brightness, last->brightness))
        return true;
    return sqrtf(middle->energy) * (first->brightness + last->brightness) >
           0.8F * (sqrtf(first->energy) + sqrtf(last->energy)) * middle->brightness;
}

static void try_dissolve(qd_timeline *self, const qd_shots_params *params, int middle, int reach)
{
    enum { QUICK = 3 }; /* the reach of a dissolve whose steps may pass for cuts */
    const qd_frame_record *at = &self->records[middle];
    const float energy = 2 * at->energy / (at[-reach].energy + at[reach].energy + 1e-3F);
    if (energy > MOST_ENERGY || at[-reach].is_flash || at->is_flash || at[reach].is_flash)
        return;
    bool has_cut = false;
    for (int n = 1 - reach; n <= reach; n++)
        has_cut |= at[n].is_cut;
    if (has_cut && reach > QUICK)
        return;
    const float residual = residual_of(self, middle, reach);
    const float misfit = residual + qd_most(energy, 0.5F);
    if (misfit > MOST_MISFIT || (has_cut && residual > 0.25F))
        return;
    const float change = change_between(self, middle - reach, middle + reach);
    if (change > (may_be_light(at, reach) ? ACROSS_LIGHT : ACROSS_DISSOLVE) * params->threshold)
        mark_dissolve(self, middle, reach, misfit - change);
}

static void find_dissolves(qd_timeline *self, const qd_shots_params *params, int last)
{
    const int longest = qd_min(params->longest_dissolve + 1, last);
    for (int reach = 1; 2 * reach <= longest; reach += 1 + reach / 5)
        try_dissolve(self, params, last - reach, reach);
}

/* ---- Frames --------------------------------------------------------------------------------- */

static bool make_room(qd_timeline *self, const qd_shots_params *params)
{
    if (!self->recent) {
        self->kept = params->longest_dissolve + params->longest_flash + 3;
        self->recent = malloc((size_t)self->kept * sizeof *self->recent);
    }
    if (self->count < self->room)
        return true;
    const size_t room = 2 * (size_t)self->room + 256;
    qd_frame_record *records = realloc(self->records, room * sizeof *records);
    self->records = records ? records : self->records;
    int *starts = realloc(self->starts, room * sizeof *starts);
    self->starts = starts ? starts : self->starts;
    if (!self->recent || !records || !starts)
        return false;
    self->room = (int)room;
    return true;
}

bool qd_timeline_add(qd_timeline *self, qd_gl *gl, const qd_frame *frame,
                     const qd_shots_params *params)
{
    if (!make_room(self, params))
        return false;
    const int n = self->count++;
    qd_thumbnail_of(gl, frame, qd_timeline_thumbnail(self, n));
    qd_frame_record *record = &self->records[n];
    *record = record_of(qd_timeline_thumbnail(self, n));
    if (n == 0)
        return true;
    record->change = change_between(self, n - 1, n);
    record->is_cut = is_abrupt(self, params, record->change, n - 1);
    record->is_lit = !qd_is_blank(record - 1) && outshines(self, n, n - 1);
    int flash = qd_min(params->longest_flash, n);
    while (flash > 0 && !take_flash(self, params, n - flash - 1, n))
        flash--;
    if (flash > 0)
        find_dissolves(self, params, n - flash - 1);
    find_dissolves(self, params, n);
    return true;
}

void qd_timeline_free(qd_timeline *self)
{
    free(self->records);
    free(self->starts);
    free(self->recent);
}
