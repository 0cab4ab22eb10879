#include "methods/segment/regroup.h"

#include <math.h>

enum { LEAST_MEMBERS = 4, ROUNDS = 6 };

/* For a pixel: the least gain that is worth an ICE, and the most loss. */
static const double LEAST_GAIN = 0.01, MOST_LOSS = 0.1;

/* The last is a cut for each channel, since the way that means vary most may be a mere trend. */
enum { BY_MEAN, BY_SPREAD, BY_FARTHEST, BY_CHANNEL };

typedef struct search {
    const qd_patches *all;
    qd_component components[QD_MAX_CLASSES + 1];
    int count;
    qd_patches members; /* of the component that is being split */
    qd_white_patch *white;
} search;

static double dot(const double *one, const double *other)
{
    double sum = 0;
    for (int c = 0; c < QD_MAX_COMPONENTS; c++)
        sum += one[c] * other[c];
    return sum;
}

/* Returns the mean of their spreads. */
static double list_members(search *self, int k)
{
    const qd_patches *all = self->all;
    qd_square lower;
    double spreads = 0;
    qd_class_factor(&self->components[k].normal, all->channels, lower);
    self->members.count = 0;
    for (const qd_patch *patch = all->list; patch < all->list + all->count; patch++) {
        if (qd_patch_choice(all, patch, self->components, self->count) != k)
            continue;
        qd_white_patch *white = &self->white[self->members.count];
        *white = qd_patch_whiten(all, patch, &self->components[k], lower);
        spreads += white->spread;
        self->members.list[self->members.count++] = *patch;
    }
    return spreads / qd_max(self->members.count, 1);
}

static void start_search(search *self, const qd_patches *all, const qd_classes *classes)
{
    *self = (search){all, .members = *all, .white = all->white};
    self->members.list = all->list + all->count;
    for (int k = 0; k < classes->model.count; k++)
        if (!classes->empty[k])
            self->components[self->count++] = qd_component_of(all, &classes->model.classes[k]);
}

bool qd_is_noisy(const qd_patches *patches, const qd_classes *classes)
{
    search self;
    start_search(&self, patches, classes);
    for (int k = 0; k < self.count; k++)
        if (list_members(&self, k) > 0.75 && 10 * self.members.count > patches->count)
            return true;
    return false;
}

/* The mean of the farthest member; or, by power iteration from that, the way that they vary most.
 */
static void find_direction(const search *self, int rounds, double *direction)
{
    const qd_white_patch *end = self->white + self->members.count;
    const qd_white_patch *farthest = self->white;
    for (const qd_white_patch *one = self->white; one < end; one++)
        farthest = dot(one->mean, one->mean) > dot(farthest->mean, farthest->mean) ? one : farthest;
    memcpy(direction, farthest->mean, sizeof farthest->mean);
    for (int round = 0; round < rounds; round++) {
        double next[QD_MAX_COMPONENTS] = {0};
        for (const qd_white_patch *one = self->white; one < end; one++) {
            const double along = dot(one->mean, direction);
            for (int c = 0; c < QD_MAX_COMPONENTS; c++)
                next[c] += along * one->mean[c] / self->members.count;
        }
        memcpy(direction, next, sizeof next);
    }
}

/* Returns the members' cost in two halves; infinity if one is too small. */
static double try_cut(const search *self, int way, double usual_spread, qd_component halves[2])
{
    const qd_patches *members = &self->members;
    double direction[QD_MAX_COMPONENTS];
    find_direction(self, way == BY_MEAN && members->channels > 1 ? ROUNDS : 0, direction);
    for (int c = 0; way >= BY_CHANNEL && c < QD_MAX_COMPONENTS; c++)
        direction[c] = c == way - BY_CHANNEL;
    const double middle = way == BY_FARTHEST ? dot(direction, direction) / 2 : 0;
    memset(halves, 0, 2 * sizeof *halves);
    for (int i = 0; i < members->count; i++) {
        const bool side = way == BY_SPREAD ? self->white[i].spread > usual_spread
                                           : dot(self->white[i].mean, direction) > middle;
        qd_component_add(members, &halves[side], &members->list[i], 1);
    }
    if (fmin(halves[0].patches, halves[1].patches) < 1)
        return INFINITY;
    qd_component_fit(members, &halves[0]);
    qd_component_fit(members, &halves[1]);
    const double cost = qd_patches_fit(members, halves, 2, ROUNDS);
    return fmin(halves[0].patches, halves[1].patches) < LEAST_MEMBERS ? INFINITY : cost;
}

/* False if no class can be split. */
static bool split_best(search *self)
{
    qd_component best[2];
    const int cuts = BY_CHANNEL + (self->all->channels > 1 ? self->all->channels : 0);
    int chosen = -1;
    double most = 0;
    for (int k = 0; k < self->count; k++) {
        const double spread = list_members(self, k);
        qd_component halves[2] = {self->components[k]};
        if (self->members.count < 2 * LEAST_MEMBERS)
            continue;
        const double whole = qd_patches_fit(&self->members, halves, 1, 1);
        for (int way = 0; way < cuts; way++) {
            const double gain = whole - try_cut(self, way, spread, halves);
            if (!(gain > most))
                continue;
            most = gain;
            chosen = k;
            memcpy(best, halves, sizeof best);
        }
    }
    if (chosen < 0)
        return false;
    self->components[chosen] = best[0];
    self->components[self->count++] = best[1];
    qd_patches_fit(self->all, self->components, self->count, ROUNDS);
    return true;
}

static double merged_cost(const search *self, int k, int other, qd_component *both)
{
    *both = self->components[k];
    if (other != k) {
        qd_component_add(self->all, both, &self->components[other].members, 1);
        both->patches += self->components[other].patches - 1;
    }
    return qd_component_fit(self->all, both);
}

static void merge_best(search *self)
{
    double alone[QD_MAX_CLASSES + 1];
    double least = INFINITY;
    int pair[2] = {0, 1};
    qd_component both;
    for (int k = 0; k < self->count; k++) {
        alone[k] = merged_cost(self, k, k, &both);
        for (int other = 0; other < k; other++) {
            const double loss = merged_cost(self, other, k, &both) - alone[k] - alone[other];
            if (!(loss < least))
                continue;
            least = loss;
            pair[0] = other;
            pair[1] = k;
        }
    }
    merged_cost(self, pair[0], pair[1], &both);
    self->components[pair[0]] = both;
    self->components[pair[1]] = self->components[--self->count];
}

static void give_back(const search *self, qd_classes *classes)
{
    for (int k = 0; k < classes->model.count; k++) {
        classes->empty[k] = k >= self->count;
        if (classes->empty[k])
            continue;
        classes->model.classes[k] = self->components[k].normal;
        for (int c = 0; c < self->all->channels; c++)
            classes->model.classes[k].mean[c] += self->all->centre[c];
    }
}

/* Whether each component has mostly the patches of one of those `before`, and each of another. */
static bool is_as_before(const search *self, const qd_component *before)
{
    const qd_patches *all = self->all;
    int shared[QD_MAX_CLASSES][QD_MAX_CLASSES] = {{0}};
    int sizes[QD_MAX_CLASSES] = {0};
    for (const qd_patch *patch = all->list; patch < all->list + all->count; patch++) {
        const int now = qd_patch_choice(all, patch, self->components, self->count);
        shared[qd_patch_choice(all, patch, before, self->count)][now]++;
        sizes[now]++;
    }
    for (int old = 0; old < self->count; old++) {
        int heirs = 0;
        for (int now = 0; now < self->count; now++)
            heirs += 3 * shared[old][now] > 2 * sizes[now];
        if (heirs != 1)
            return false;
    }
    return true;
}

static bool regroup(search *self, qd_move move, qd_classes *classes)
{
    const qd_patches *all = self->all;
    if ((move == QD_MOVE_ADD && self->count == classes->model.count) ||
        (move != QD_MOVE_ADD && self->count < 2))
        return false;
    qd_patches_share(all, self->components, self->count); /* which finds their shares */
    const double before = qd_patches_share(all, self->components, self->count);
    qd_component first[QD_MAX_CLASSES];
    memcpy(first, self->components, sizeof first);
    if (move != QD_MOVE_DROP && !split_best(self))
        return false;
    if (move != QD_MOVE_ADD)
        merge_best(self);
    const double after = qd_patches_fit(all, self->components, self->count, ROUNDS);
    double pixels = 0;
    for (int k = 0; k < self->count; k++)
        pixels += self->components[k].members.sums[0];
    if (!((before - after) / pixels > (move == QD_MOVE_DROP ? -MOST_LOSS : LEAST_GAIN)))
        return false;
    /* Components have covariances of their own, which alone makes them fit better than those. */
    if (classes->share_covariance && move == QD_MOVE_SWAP && is_as_before(self, first))
        return false;
    give_back(self, classes);
    return true;
}

bool qd_regroup(const qd_patches *patches, qd_move move, qd_classes *classes)
{
    search self;
    start_search(&self, patches, classes);
    return patches->count >= 2 * LEAST_MEMBERS && regroup(&self, move, classes);
}
