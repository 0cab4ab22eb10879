/* From the marks on a timeline to the starts of shots.
 *
 * A fade is a valley in the frames' contrast: a fall, any number of blank frames, and a rise. Its
 * sides pass for dissolves or cuts, so all the marks in it become one boundary, at its floor. At
 * either end of the video they become none.
 */
#include <stdlib.h>

#include "core/simd.h"
#include "methods/shots/timeline.h"

enum { LONGEST_GAP = 25 }; /* blank frames between two cuts; more are a shot */

/* The frames at the top of each side, and the first and last of the floor. */
typedef struct valley {
    int first, floor_first, floor_last, last;
} valley;

static bool is_marked(const qd_frame_record *record)
{
    return record->is_cut || record->reach > 0;
}

/* The top of a side, which goes on past a repeated frame. */
static int climb(const qd_timeline *self, int from, int direction)
{
    const qd_frame_record *records = self->records;
    for (int steps = 1; steps <= 2; steps++) {
        const int next = from + steps * direction;
        if (next < 0 || next >= self->count)
            break;
        if (records[next].contrast > records[from].contrast * (1 + 0.03F * (float)steps)) {
            from = next;
            steps = 0;
        }
    }
    return from;
}

static valley valley_at(const qd_timeline *self, int frame)
{
    int last = frame;
    while (last + 1 < self->count && qd_is_blank(&self->records[last]) &&
           qd_is_blank(&self->records[last + 1]))
        last++;
    return (valley){climb(self, frame, -1), frame, last, climb(self, last, 1)};
}

static bool starts_floor(const qd_timeline *self, int frame)
{
    const qd_frame_record *at = &self->records[frame];
    if (at->is_flash && frame > 0)
        return false;
    if (qd_is_blank(at))
        return frame == 0 || !qd_is_blank(at - 1);
    return (frame == 0 || at[-1].contrast > at->contrast) &&
           (frame + 1 == self->count || at[1].contrast >= at->contrast);
}

/* Whether the side goes from the floor to near its top in one frame, or is not there. */
static bool is_sheer(const qd_frame_record *records, int floor, int top)
{
    return records[floor + (top > floor) - (top < floor)].contrast >= 0.8F * records[top].contrast;
}

static bool is_fade(const qd_timeline *self, valley at)
{
    const qd_frame_record *records = self->records;
    const qd_frame_record *floor = &records[(at.floor_first + at.floor_last) / 2];
    if (qd_most(records[at.first].contrast, records[at.last].contrast) <
        qd_most(5 * floor->contrast, 8))
        return false;
    if (!is_sheer(records, at.floor_first, at.first) || !is_sheer(records, at.floor_last, at.last))
        return true;
    const bool is_between_cuts = at.floor_first > 0 && at.floor_last + 1 < self->count;
    return is_between_cuts && qd_is_blank(floor) && at.floor_last - at.floor_first < LONGEST_GAP &&
           (floor->brightness < 32 || floor->brightness > 224);
}

/* A slow fade's side is too gentle to climb to its top. It is known by a dissolve that has its
 * faint end in the valley, whose middle then becomes the top. */
static int widen(const qd_timeline *self, int top, int direction)
{
    const qd_frame_record *records = self->records;
    for (int n = top; n >= 0 && n < self->count && abs(n - top) < self->kept; n += direction) {
        if (!is_marked(&records[n]))
            continue;
        const int reach = direction * records[n].reach;
        const bool is_side = abs(n - top) < records[n].reach &&
                             3 * records[n - reach].contrast < records[n + reach].contrast;
        return is_side ? n + direction : top;
    }
    return top;
}

/* Takes back the starts on the way down, and returns the new count. A fade that is nowhere blank
 * and has no mark is a change of light. */
static int add_fade(const qd_timeline *self, valley at, int count)
{
    const qd_frame_record *records = self->records;
    bool is_boundary = qd_is_blank(&records[at.floor_first]);
    int place = (at.floor_first + at.floor_last + 1) / 2;
    for (int n = at.first + 1; n <= at.last; n++) {
        is_boundary |= is_marked(&records[n]);
        if (records[n].is_cut && !qd_is_blank(&records[at.floor_first]))
            place = n;
    }
    while (self->starts[count - 1] > at.first)
        count--;
    if (is_boundary && at.floor_first > 0 && at.floor_last + 1 < self->count &&
        place > self->starts[count - 1])
        self->starts[count++] = place;
    return count;
}

/* A flash at the very end has no frame after it to tell by. */
static bool may_be_flash(const qd_timeline *self, const qd_shots_params *params, int frame)
{
    return self->records[frame].is_lit && self->count - frame <= params->longest_flash;
}

int qd_list_starts(const qd_timeline *self, const qd_shots_params *params)
{
    int count = 0;
    for (int n = 0; n < self->count; n++) {
        if (n == 0 || (is_marked(&self->records[n]) && !may_be_flash(self, params, n)))
            self->starts[count++] = n;
        if (!starts_floor(self, n))
            continue;
        valley at = valley_at(self, n);
        if (is_fade(self, at)) {
            at.first = widen(self, at.first, -1);
            at.last = widen(self, at.last, 1);
            count = add_fade(self, at, count);
            n = at.last;
        }
    }
    return count;
}
