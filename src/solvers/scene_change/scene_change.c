/* The change between two thumbnails.
 *
 * Each block of one looks for its best correlation with the other's detail, near its own place and
 * near where the whole picture has moved to. Motion and light then count for little. A block with
 * no detail goes by its colour, and has less say. The change is the square of the share of both
 * pictures that finds no match.
 */
#include "solvers/scene_change/scene_change.h"

#include <math.h>
#include <stdlib.h>

#include "core/numeric.h"

enum { WIDTH = QD_THUMBNAIL_WIDTH, HEIGHT = QD_THUMBNAIL_HEIGHT };
enum { BLOCK = 8, ROW = 3 * BLOCK, SEARCH = 4, PAN_X = WIDTH / 4, PAN_Y = HEIGHT / 4 };

static const float MATCH = 0.85F, MISMATCH = 0.55F; /* correlations */
static const float OTHER_COLOUR = 40;               /* levels */
static const float PLAIN_WEIGHT = 0.08F;
static const float SURE_CUT = 0.6F; /* a change that no motion gives, even among other cuts */

typedef struct place {
    int x, y;
} place;

typedef struct block {
    float detail[BLOCK][ROW];
    float energy; /* its mean square */
    float noise;  /* as much of that as may be chance */
} block;

/* Faint edges have as much say in the picture's move as strong ones. */
static void find_signs(const qd_thumbnail *picture, int8_t *out, int pitch)
{
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            const float *detail = picture->detail[y][x];
            const float sum = detail[0] + detail[1] + detail[2];
            out[y * pitch + x] = (int8_t)((sum > 3) - (sum < -3));
        }
    }
}

QD_VECTORISED static place whole_move(const qd_thumbnail *from, const qd_thumbnail *to)
{
    enum { PITCH = WIDTH + 2 * PAN_X };
    int8_t own[HEIGHT * WIDTH];
    int8_t padded[(HEIGHT + 2 * PAN_Y) * PITCH] = {0};
    find_signs(from, own, WIDTH);
    find_signs(to, padded + PAN_Y * PITCH + PAN_X, PITCH);
    place best = {0, 0};
    int most = 0;
    for (int v = 0; v <= 2 * PAN_Y; v++) {
        for (int u = 0; u <= 2 * PAN_X; u++) {
            int8_t columns[WIDTH] = {0};
            for (int y = 0; y < HEIGHT; y++)
                for (int x = 0; x < WIDTH; x++)
                    columns[x] =
                        (int8_t)(columns[x] + own[y * WIDTH + x] * padded[(y + v) * PITCH + x + u]);
            int sum = 0;
            for (int x = 0; x < WIDTH; x++)
                sum += columns[x];
            if (sum > most) {
                most = sum;
                best = (place){u - PAN_X, v - PAN_Y};
            }
        }
    }
    return best;
}

static void open_block(block *self, const qd_thumbnail *picture, place at)
{
    self->energy = 0;
    self->noise = 0.5F;
    for (int y = 0; y < BLOCK; y++) {
        memcpy(self->detail[y], picture->detail[at.y + y][at.x], sizeof self->detail[y]);
        for (int i = 0; i < ROW; i++)
            self->energy += self->detail[y][i] * self->detail[y][i] / (BLOCK * ROW);
        for (int x = 0; x < BLOCK; x++)
            self->noise +=
                picture->cells[at.y + y][at.x + x][3] * picture->sampling_error / (BLOCK * BLOCK);
    }
}

/* With the block at `at`, moved by half a cell in each direction in which `half` is not 0. */
QD_INLINE float correlation(const block *self, const qd_thumbnail *other, place at, place half)
{
    float products[BLOCK] = {0};
    float squares[BLOCK] = {0};
    const int across = 3 * half.x;
    const int down = 3 * WIDTH * half.y;
    for (int y = 0; y < BLOCK; y++) {
        const float *row = (const float *)other->detail + 3 * ((at.y + y) * WIDTH + at.x);
        for (int first = 0; first < ROW; first += BLOCK) {
#pragma omp simd
            for (int n = 0; n < BLOCK; n++) {
                const float *p = row + first + n;
                const float value =
                    across || down ? (p[0] + p[across] + p[down] + p[across + down]) / 4 : p[0];
                products[n] += value * self->detail[y][first + n];
                squares[n] += value * value;
            }
        }
    }
    float product = 0;
    float square = 0;
    for (int n = 0; n < BLOCK; n++) {
        product += products[n];
        square += squares[n];
    }
    return (product / (BLOCK * ROW) + self->noise) /
           sqrtf((self->energy + self->noise) * (square / (BLOCK * ROW) + self->noise));
}

static bool holds_block(int x, int y)
{
    return x >= 0 && y >= 0 && x <= WIDTH - BLOCK && y <= HEIGHT - BLOCK;
}

QD_VECTORISED static float best_correlation(const block *self, const qd_thumbnail *other,
                                            place near)
{
    float most = -1;
    place best = near;
    for (int y = near.y - SEARCH; y <= near.y + SEARCH; y++) {
        for (int x = near.x - SEARCH; x <= near.x + SEARCH; x++) {
            const float found =
                holds_block(x, y) ? correlation(self, other, (place){x, y}, (place){0, 0}) : -1;
            if (found > most) {
                most = found;
                best = (place){x, y};
            }
        }
    }
    for (int n = 0; most > -1 && n < 9; n++) {
        const place half = {n % 3 - 1, n / 3 - 1};
        if ((half.x || half.y) && holds_block(best.x + half.x, best.y + half.y))
            most = qd_most(most, correlation(self, other, best, half));
    }
    return most;
}

static float colour_gap(const qd_thumbnail *one, const qd_thumbnail *other, place at)
{
    float sum = 0;
    for (int y = at.y; y < at.y + BLOCK; y++)
        for (int x = at.x; x < at.x + BLOCK; x++)
            for (int c = 0; c < 3; c++)
                sum += fabsf(one->cells[y][x][c] - other->cells[y][x][c]);
    return sum / (BLOCK * ROW);
}

static float block_mismatch(const block *self, const qd_thumbnail *other, place at, place move)
{
    float most = correlation(self, other, at, (place){0, 0});
    if (most < MATCH)
        most = best_correlation(self, other, at);
    if (most < MATCH && (move.x || move.y))
        most = qd_most(most, best_correlation(self, other, (place){at.x + move.x, at.y + move.y}));
    return qd_saturate((MATCH - most) / (MATCH - MISMATCH));
}

/* Adds to the weight of the blocks that find no match, and to that of all. */
static void match_blocks(const qd_thumbnail *from, const qd_thumbnail *to, place move,
                         float *unmatched, float *total)
{
    for (place at = {0, 0}; at.y < HEIGHT; at.y += BLOCK) {
        for (at.x = 0; at.x < WIDTH; at.x += BLOCK) {
            if (qd_min(at.x + BLOCK, WIDTH - at.x) <= from->margin_x ||
                qd_min(at.y + BLOCK, HEIGHT - at.y) <= from->margin_y)
                continue;
            block own;
            open_block(&own, from, at);
            const float weight = own.energy / (own.energy + 4 * own.noise);
            const float plain = PLAIN_WEIGHT * (1 - weight);
            *unmatched += weight * block_mismatch(&own, to, at, move) +
                          plain * qd_saturate(colour_gap(from, to, at) / OTHER_COLOUR);
            *total += weight + plain;
        }
    }
}

float qd_change_between(const qd_thumbnail *one, const qd_thumbnail *other)
{
    const place move = whole_move(one, other);
    float unmatched = 0;
    float total = 0;
    match_blocks(one, other, move, &unmatched, &total);
    match_blocks(other, one, (place){-move.x, -move.y}, &unmatched, &total);
    return unmatched * unmatched / (total * total);
}

bool qd_scene_change_feed(qd_scene_change *self, qd_gl *gl, const qd_frame *frame, bool *is_cut)
{
    *is_cut = false;
    if (!self->latest)
        self->latest = malloc(2 * sizeof *self->latest);
    if (!self->latest)
        return false;
    const int n = self->frames++;
    qd_thumbnail_of(gl, frame, &self->latest[n % 2]);
    if (n > 0) {
        const float change = qd_change_between(&self->latest[(n - 1) % 2], &self->latest[n % 2]);
        *is_cut = change > QD_CUT_THRESHOLD &&
                  change > qd_least(QD_CUT_RATIO * qd_usual_change(self->changes), SURE_CUT);
        self->changes[n % QD_CUT_HISTORY] = change;
    }
    return true;
}

void qd_scene_change_free(qd_scene_change *self)
{
    free(self->latest);
    *self = (qd_scene_change){0};
}
