#include "support/oracle_variational.h"

#include <stdbool.h>

#include "support/oracle_plane.h"

/* One direction's. */
typedef struct flow {
    plane u, v;
} flow;

typedef struct move {
    double x, y;
} move;

static move move_near(flow of, double x, double y)
{
    const int column = (int)floor(x + 0.5);
    const int row = (int)floor(y + 0.5);
    return (move){*at(of.u, column, row), *at(of.v, column, row)};
}

static double insideness(plane of, double x, double y)
{
    const double beyond = fmax(fmax(-x, x - (of.width - 1)), fmax(-y, y - (of.height - 1)));
    return clamp(1 - 2 * beyond, 0, 1);
}

/* Of the pixel nearest to a place. */
static double visibility(flow own, flow back, double x, double y, double tolerance)
{
    const move there = move_near(own, x, y);
    x = clamp(floor(x + 0.5), 0, own.u.width - 1) + there.x;
    y = clamp(floor(y + 0.5), 0, own.u.height - 1) + there.y;
    const move home = move_near(back, x, y);
    return insideness(own.u, x, y) /
           (1 + pow(hypot(there.x + home.x, there.y + home.y) / tolerance, 4));
}

/* ---- The search ----------------------------------------------------------------------------- */

static plane bytes_of(plane luma)
{
    const plane detail = blurred(luma, 1, 2);
    plane variance = new_plane(luma.width, luma.height);
    EACH_SITE (luma) {
        *at(detail, x, y) = *at(luma, x, y) - *at(detail, x, y);
        *at(variance, x, y) = *at(detail, x, y) * *at(detail, x, y);
    }
    replace(&variance, blurred(variance, 1, 2));
    EACH_SITE (luma)
        *at(detail, x, y) =
            clamp(floor(128.5 + 50 * *at(detail, x, y) / sqrt(*at(variance, x, y) + 9)), 0, 255);
    free(variance.values);
    return detail;
}

static int corner_of(int cell, int length)
{
    return (int)clamp(4 * cell - 2, 0, length - 8);
}

static double patch_cost(plane own, plane other, int x, int y, move by)
{
    const int left = corner_of(x, own.width);
    const int top = corner_of(y, own.height);
    if (left + by.x < 0 || top + by.y < 0 || left + by.x + 8 > own.width ||
        top + by.y + 8 > own.height)
        return INFINITY;
    double cost = 0;
    for (int j = top; j < top + 8; j++)
        for (int i = left; i < left + 8; i++)
            cost += fabs(*at(own, i, j) - *at(other, i + (int)by.x, j + (int)by.y));
    return cost;
}

static move better(plane own, plane other, int x, int y, move best, move tried)
{
    return patch_cost(own, other, x, y, tried) < patch_cost(own, other, x, y, best) ? tried : best;
}

static flow search_round(plane own, plane other, flow start, int jump)
{
    const int columns = (own.width + 3) / 4;
    const int rows = (own.height + 3) / 4;
    const flow matches = {new_plane(columns, rows), new_plane(columns, rows)};
    EACH_SITE (matches.u) {
        move first =
            jump ? move_near(start, x, y)
                 : move_near(start, corner_of(x, own.width) + 4, corner_of(y, own.height) + 4);
        move best = first = (move){floor(first.x + 0.5), floor(first.y + 0.5)};
        const int side = jump ? 3 : 11;
        for (int n = 0; n < side * side; n++) {
            const int i = n % side - side / 2;
            const int j = n / side - side / 2;
            best = better(own, other, x, y, best,
                          jump ? move_near(start, x + jump * i, y + jump * j)
                               : (move){first.x + 6 * i + 2 * (x % 3 - 1),
                                        first.y + 6 * j + 2 * (y % 3 - 1)});
        }
        const move middle = best;
        for (int j = -1; j <= 1; j++)
            for (int i = -1; i <= 1; i++)
                best = better(own, other, x, y, best, (move){middle.x + i, middle.y + j});
        *at(matches.u, x, y) = best.x;
        *at(matches.v, x, y) = best.y;
    }
    return matches;
}

static void replace_flow(flow *old, flow by)
{
    free(old->u.values);
    free(old->v.values);
    *old = by;
}

static double misfit(plane own, plane other, int x, int y, move by)
{
    if (insideness(own, x + by.x, y + by.y) < 1)
        return 0.3;
    return fmin(fabs(bilinear(other, x + by.x, y + by.y) - *at(own, x, y)) / 50, 1);
}

static move proposal(flow matches, flow returns, flow own, int x, int y)
{
    const int column = x / 4;
    const int row = y / 4;
    const move match = move_near(matches, column, row);
    const move back = move_near(returns, floor((corner_of(column, own.u.width) + 4 + match.x) / 4),
                                floor((corner_of(row, own.u.height) + 4 + match.y) / 4));
    return fabs(match.x + back.x) <= 1 && fabs(match.y + back.y) <= 1 ? match
                                                                      : move_near(own, x, y);
}

static void adopt(plane own, plane other, flow matches, flow returns, flow found)
{
    plane gains = new_plane(own.width, own.height);
    EACH_SITE (own)
        *at(gains, x, y) = misfit(own, other, x, y, move_near(found, x, y)) -
                           misfit(own, other, x, y, proposal(matches, returns, found, x, y));
    replace(&gains, blurred(gains, INFINITY, 3));
    EACH_SITE (own) {
        const move chosen = *at(gains, x, y) > 0.15 ? proposal(matches, returns, found, x, y)
                                                    : move_near(found, x, y);
        *at(found.u, x, y) = chosen.x;
        *at(found.v, x, y) = chosen.y;
    }
    free(gains.values);
}

static void search(const plane lumas[2], const flow flows[2])
{
    const plane bytes[] = {bytes_of(lumas[0]), bytes_of(lumas[1])};
    flow matches[2];
    for (int d = 0; d < 2; d++) {
        matches[d] = search_round(bytes[d], bytes[!d], flows[d], 0);
        for (int jump = 8; jump > 0; jump /= 2)
            replace_flow(&matches[d], search_round(bytes[d], bytes[!d], matches[d], jump));
    }
    for (int d = 0; d < 2; d++)
        adopt(bytes[d], bytes[!d], matches[d], matches[!d], flows[d]);
    for (int d = 0; d < 2; d++)
        replace_flow(&matches[d], (flow){0});
    free_planes(bytes, 2);
}

/* ---- The energy ----------------------------------------------------------------------------- */

/* A pixel's equations for the change of its flow, and its links. */
typedef struct equations {
    double xx, xy, yy, x, y, right, down;
} equations;

/* residual + slope . change = 0 */
typedef struct constraint {
    double residual, x, y;
} constraint;

static void add_constraints(equations *to, const constraint *list, int count, double weight)
{
    double square = 0;
    for (const constraint *c = list; c < list + count; c++)
        square += c->residual * c->residual / (c->x * c->x + c->y * c->y + 4);
    weight /= sqrt(square + 0.0025) * (1 + 0.2 * square);
    for (const constraint *c = list; c < list + count; c++) {
        const double own = weight / (c->x * c->x + c->y * c->y + 4);
        to->xx += own * c->x * c->x;
        to->xy += own * c->x * c->y;
        to->yy += own * c->y * c->y;
        to->x -= own * c->x * c->residual;
        to->y -= own * c->y * c->residual;
    }
}

static equations data_term(plane mean, plane change, int x, int y, double seen)
{
    const double xx = (*at(mean, x + 2, y) + *at(mean, x - 2, y) - 2 * *at(mean, x, y)) / 4;
    const double yy = (*at(mean, x, y + 2) + *at(mean, x, y - 2) - 2 * *at(mean, x, y)) / 4;
    const double xy = (slope(mean, x, y + 1, 1, 0) - slope(mean, x, y - 1, 1, 0)) / 2;
    const constraint all[] = {{*at(change, x, y), slope(mean, x, y, 1, 0), slope(mean, x, y, 0, 1)},
                              {slope(change, x, y, 1, 0), xx, xy},
                              {slope(change, x, y, 0, 1), xy, yy}};
    equations made = {.xx = 1e-3, .yy = 1e-3};
    add_constraints(&made, all, 1, 0.03 * seen);
    add_constraints(&made, all + 1, 2, seen);
    return made;
}

static double step_of(plane of, int x, int y, int dx, int dy)
{
    return *at(of, x + dx, y + dy) - *at(of, x, y);
}

static equations *linearise(plane own, plane other, flow found, flow back, double smoothness)
{
    const plane planes[] = {new_plane(own.width, own.height), new_plane(own.width, own.height),
                            blurred(own, 1, 2)};
    EACH_SITE (own) {
        const double warped = bicubic(other, x + *at(found.u, x, y), y + *at(found.v, x, y));
        *at(planes[0], x, y) = (warped + *at(own, x, y)) / 2;
        *at(planes[1], x, y) = warped - *at(own, x, y);
    }
    equations *all = calloc((size_t)own.width * (size_t)own.height, sizeof *all);
    EACH_SITE (own) {
        equations *made = &all[y * own.width + x];
        *made = data_term(planes[0], planes[1], x, y, visibility(found, back, x, y, 1.5));
        const double across = hypot(step_of(found.u, x, y, 1, 0), step_of(found.v, x, y, 1, 0));
        const double down = hypot(step_of(found.u, x, y, 0, 1), step_of(found.v, x, y, 0, 1));
        const double weight = smoothness / hypot(hypot(across, down), 0.05);
        made->right = weight * (0.05 + 0.95 * exp2(-0.115 * fabs(step_of(planes[2], x, y, 1, 0))));
        made->down = weight * (0.05 + 0.95 * exp2(-0.115 * fabs(step_of(planes[2], x, y, 0, 1))));
    }
    free_planes(planes, 3);
    return all;
}

static void relax(const equations *all, flow start, flow now, int x, int y)
{
    const int width = now.u.width;
    const equations *own = &all[y * width + x];
    const double links[] = {x > 0 ? own[-1].right : 0, x + 1 < width ? own->right : 0,
                            y > 0 ? own[-width].down : 0, y + 1 < now.u.height ? own->down : 0};
    const move first = move_near(start, x, y);
    equations sum = *own;
    for (int n = 0; n < 4; n++) {
        const move other = move_near(now, x + (n == 1) - (n == 0), y + (n == 3) - (n == 2));
        sum.xx += links[n];
        sum.yy += links[n];
        sum.x += links[n] * (other.x - first.x);
        sum.y += links[n] * (other.y - first.y);
    }
    const double determinant = sum.xx * sum.yy - sum.xy * sum.xy;
    *at(now.u, x, y) +=
        1.8 * (first.x + (sum.yy * sum.x - sum.xy * sum.y) / determinant - *at(now.u, x, y));
    *at(now.v, x, y) +=
        1.8 * (first.y + (sum.xx * sum.y - sum.xy * sum.x) / determinant - *at(now.v, x, y));
}

static flow refined(plane own, plane other, flow found, flow back, double smoothness, int sweeps)
{
    equations *all = linearise(own, other, found, back, smoothness);
    flow made = {blurred(found.u, 1, 0), blurred(found.v, 1, 0)};
    for (int pass = 0; pass < 2 * sweeps; pass++)
        EACH_SITE (own)
            if ((x + y) % 2 == pass % 2)
                relax(all, found, made, x, y);
    free(all);
    replace_flow(&made, (flow){median_along(made.u, 0, 1), median_along(made.v, 0, 1)});
    replace_flow(&made, (flow){median_along(made.u, 1, 0), median_along(made.v, 1, 0)});
    return made;
}

static void solve_level(const plane lumas[2], double smoothness, int iterations, flow flows[2])
{
    const bool is_small = lumas->width * lumas->height <= 30000;
    for (int i = 0; i < (is_small ? 3 : 1) * iterations; i++) {
        flow next[2];
        for (int d = 0; d < 2; d++)
            next[d] =
                refined(lumas[d], lumas[!d], flows[d], flows[!d], smoothness, is_small ? 8 : 5);
        for (int d = 0; d < 2; d++)
            replace_flow(&flows[d], next[d]);
    }
}

void oracle_variational(const qd_image frames[2], double smoothness, int iterations,
                        double *const fields[2])
{
    plane levels[16][2];
    for (int d = 0; d < 2; d++)
        levels[0][d] = luma_of(&frames[d]);
    int top = 0;
    for (; levels[top]->width >= 28 && levels[top]->height >= 28; top++)
        for (int d = 0; d < 2; d++)
            levels[top + 1][d] = halved(levels[top][d]);
    flow flows[] = {{new_plane(1, 1), new_plane(1, 1)}, {new_plane(1, 1), new_plane(1, 1)}};
    for (int level = top; level >= 0; level--) {
        const plane *lumas = levels[level];
        for (int d = 0; d < 2; d++)
            replace_flow(&flows[d],
                         (flow){enlarged(flows[d].u, *lumas), enlarged(flows[d].v, *lumas)});
        if (level > 0 && level < top)
            search(lumas, flows);
        solve_level(lumas, smoothness, iterations, flows);
        free_planes(lumas, 2);
    }
    for (int d = 0; d < 2; d++) {
        for (int i = 0; i < 2 * frames->width * frames->height; i++)
            fields[d][i] = (i % 2 ? flows[d].v : flows[d].u).values[i / 2];
        replace_flow(&flows[d], (flow){0});
    }
}

/* ---- In-between frames ---------------------------------------------------------------------- */

static double keys(double distance)
{
    const double t = fabs(distance);
    return t < 1 ? (1.25 * t - 2.25) * t * t + 1 : -0.75 * (((t - 5) * t + 8) * t - 4);
}

static double sharp_colour(const qd_image *frame, move place, int channel)
{
    const double x = clamp(place.x, 0, frame->width - 1);
    const double y = clamp(place.y, 0, frame->height - 1);
    double sum = 0;
    for (int v = (int)y - 1; v <= (int)y + 2; v++)
        for (int u = (int)x - 1; u <= (int)x + 2; u++)
            sum += keys(u - x) * keys(v - y) *
                   colour(frame, (int)clamp(u, 0, frame->width - 1),
                          (int)clamp(v, 0, frame->height - 1), channel);
    return sum;
}

static void splat(const flow flows[2], int d, double time, const plane sums[3])
{
    const plane whole = flows[d].u;
    EACH_SITE (sums[0]) {
        const move by = move_near(flows[d], 2 * x, 2 * y);
        const move end = {2 * x + fabs(time - d) * by.x, 2 * y + fabs(time - d) * by.y};
        const double weight = (insideness(whole, end.x, end.y) > 0) * hypot(1, hypot(by.x, by.y)) *
                              (visibility(flows[d], flows[!d], 2 * x, 2 * y, 3) + 0.01);
        const double terms[] = {d ? -by.x : by.x, d ? -by.y : by.y, 1};
        for (int i = 0; i < 3; i++)
            *at(sums[i], (int)floor(end.x + 0.5) / 2, (int)floor(end.y + 0.5) / 2) +=
                weight * terms[i];
    }
}

/* Adds three weighted colours, and their weight. */
static void gather(const qd_image frames[2], const flow flows[2], const move ends[2], double time,
                   double sums[4])
{
    double colours[2][3];
    double gap = 0;
    for (int c = 0; c < 3; c++) {
        for (int d = 0; d < 2; d++)
            colours[d][c] = sharp_colour(&frames[d], ends[d], c);
        gap += pow((colours[0][c] - colours[1][c]) / 30, 2);
    }
    for (int d = 0; d < 2; d++) {
        const double weight =
            fabs(time - !d) * (insideness(flows->u, ends[d].x, ends[d].y) + 1e-3) *
            (visibility(flows[!d], flows[d], ends[!d].x, ends[!d].y, 3) + 0.3) / (1 + gap);
        for (int c = 0; c < 4; c++)
            sums[c] += weight * (c < 3 ? colours[d][c] : 1);
    }
}

/* Returns how many differ. */
static int find_moves(const flow flows[2], const plane sums[3], int x, int y, double time,
                      move moves[2])
{
    const double weight = *at(sums[2], x / 2, y / 2);
    for (int d = 0; d < 2; d++) {
        const double sign = d ? -1 : 1;
        const move own = move_near(flows[d], x, y);
        const move guess = weight > 0 ? (move){*at(sums[0], x / 2, y / 2) / weight,
                                               *at(sums[1], x / 2, y / 2) / weight}
                                      : (move){sign * own.x, sign * own.y};
        const move found = move_near(flows[d], x + (d - time) * guess.x, y + (d - time) * guess.y);
        moves[d] = (move){sign * found.x, sign * found.y};
    }
    if (hypot(moves[0].x - moves[1].x, moves[0].y - moves[1].y) >= 0.5)
        return 2;
    moves[0] = (move){(moves[0].x + moves[1].x) / 2, (moves[0].y + moves[1].y) / 2};
    return 1;
}

void oracle_between(const qd_image frames[2], double *const fields[2], double time, double *samples)
{
    const int width = frames->width;
    flow flows[2];
    plane sums[3];
    for (int i = 0; i < 3; i++)
        sums[i] = new_plane((width + 1) / 2, (frames->height + 1) / 2);
    for (int d = 0; d < 2; d++) {
        flows[d] = (flow){new_plane(width, frames->height), new_plane(width, frames->height)};
        for (int i = 0; i < 2 * width * frames->height; i++)
            (i % 2 ? flows[d].v : flows[d].u).values[i / 2] = fields[d][i];
    }
    for (int d = 0; d < 2; d++)
        splat(flows, d, time, sums);
    for (int i = 0; i < 3; i++)
        replace(&sums[i], blurred(sums[i], INFINITY, 1));
    EACH_SITE (flows->u) {
        move moves[2];
        double total[4] = {0};
        for (const move *by = moves, *end = moves + find_moves(flows, sums, x, y, time, moves);
             by < end; by++)
            gather(frames, flows,
                   (move[]){{x - time * by->x, y - time * by->y},
                            {x + (1 - time) * by->x, y + (1 - time) * by->y}},
                   time, total);
        for (int c = 0; c < frames->channels; c++)
            *samples++ = clamp(total[c] / total[3], 0, 255);
    }
    for (int d = 0; d < 2; d++)
        replace_flow(&flows[d], (flow){0});
    free_planes(sums, 3);
}
