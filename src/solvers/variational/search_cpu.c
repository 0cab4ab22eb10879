/* The search for large moves on the CPU. A pixel of `patches` has its own detail and that of the
 * seven below, in a byte each, so that a patch is 64 bytes in a row. */
#include <math.h>
#include <stdlib.h>

#include "core/numeric.h"
#include "solvers/variational/steps.h"

enum { MID_BYTE = 128, BYTES_A_DEVIATION = 50 };

typedef struct scaling {
    const qd_frame *detail, *patches;
    qd_blur window;
} scaling;

static void load_squares(const void *user, int y, void *row)
{
    const qd_frame *detail = ((const scaling *)user)->detail;
    const float *values = qd_frame_row(detail, y);
    for (int x = 0; x < detail->image.width; x++)
        ((float *)row)[x] = values[x] * values[x];
}

static uint8_t *patch_at(const qd_frame *patches, int x, int y)
{
    return (uint8_t *)qd_image_row(&patches->image, y) + x * QD_PATCH;
}

QD_VECTORISED static void emit_bytes(const void *user, int y, const void *const *rows,
                                     void *const scratch[2])
{
    const scaling *self = user;
    const int width = self->detail->image.width;
    const float *variances = qd_blur_row(&self->window, width, 1, rows, scratch);
    const float *detail = qd_frame_row(self->detail, y);
    uint8_t *restrict bytes = scratch[0];
    for (int x = 0; x < width; x++) {
        const float level = MID_BYTE + BYTES_A_DEVIATION * detail[x] / sqrtf(variances[x] + 9);
        bytes[x] = (uint8_t)(int32_t)qd_least(qd_most(level + 0.5F, 0), 255);
    }
    for (int up = 0; up < qd_min(QD_PATCH, y + 1); up++) {
        uint8_t *column = patch_at(self->patches, 0, y - up) + up;
        for (int x = 0; x < width; x++)
            column[x * QD_PATCH] = bytes[x];
    }
}

bool qd_lay_out_patches_cpu(const qd_frame *detail, qd_frame *patches)
{
    const qd_image shape = {detail->image.width, detail->image.height, QD_PATCH, QD_U8};
    const scaling self = {detail, patches, qd_detail_window()};
    return qd_frame_reserve(patches, NULL, shape) &&
           qd_run_stencil(&(qd_stencil){shape.width, shape.height, sizeof(float),
                                        self.window.radius, load_squares, emit_bytes, &self});
}

static int corner_of(int cell, int length)
{
    return qd_min(qd_max(QD_CELL * cell - (QD_PATCH - QD_CELL) / 2, 0), length - QD_PATCH);
}

typedef struct searcher {
    const qd_frame *other;
    const uint8_t *patch;
    int left, top;
    int right, down, cost; /* the best so far */
} searcher;

QD_INLINE void try_move(searcher *self, int right, int down)
{
    const int x = self->left + right;
    const int y = self->top + down;
    if (x < 0 || y < 0 || x > self->other->image.width - QD_PATCH ||
        y > self->other->image.height - QD_PATCH)
        return;
    const uint8_t *there = patch_at(self->other, x, y);
    int cost = 0;
    for (int i = 0; i < QD_PATCH * QD_PATCH; i++)
        cost += abs(self->patch[i] - there[i]);
    if (cost < self->cost)
        *self = (searcher){self->other, self->patch, self->left, self->top, right, down, cost};
}

QD_INLINE void try_lattice(searcher *self, int right, int down, int radius, int spacing)
{
    for (int j = -radius; j <= radius; j++)
        for (int i = -radius; i <= radius; i++)
            try_move(self, right + spacing * i, down + spacing * j);
}

QD_INLINE void try_afar(searcher *self, const qd_frame *flows, int direction, int x, int y)
{
    enum { RADIUS = 5, SPACING = 6, NO_MATCH = 1 << 20 };
    const int row = self->top + QD_PATCH / 2;
    const int column = self->left + QD_PATCH / 2;
    const int right = self->right = (int)floorf(qd_moves(flows, row, direction, 0)[column] + 0.5F);
    const int down = self->down = (int)floorf(qd_moves(flows, row, direction, 1)[column] + 0.5F);
    self->cost = NO_MATCH;
    try_move(self, right, down);
    try_lattice(self, right + 2 * (x % 3 - 1), down + 2 * (y % 3 - 1), RADIUS, SPACING);
}

QD_INLINE void try_neighbours(searcher *self, const qd_frame *earlier, int jump, int x, int y)
{
    const float *own = qd_frame_near(earlier, x, y);
    self->right = (int)own[0];
    self->down = (int)own[1];
    self->cost = (int)own[2];
    for (int j = -jump; j <= jump; j += jump) {
        for (int i = -jump; i <= jump; i += jump) {
            const float *match = qd_frame_near(earlier, x + i, y + j);
            if (match[0] != own[0] || match[1] != own[1])
                try_move(self, (int)match[0], (int)match[1]);
        }
    }
}

QD_VECTORISED static void search_row(const qd_flow_level pair[2], int direction,
                                     const qd_frame *flows, int jump, const qd_frame *earlier,
                                     const qd_frame *matches, int y)
{
    const qd_frame other = pair[!direction].patches;
    float *match = qd_frame_row(matches, y);
    for (int x = 0; x < matches->image.width; x++, match += 4) {
        searcher self = {&other, .left = corner_of(x, other.image.width),
                         .top = corner_of(y, other.image.height)};
        self.patch = patch_at(&pair[direction].patches, self.left, self.top);
        if (jump == 0)
            try_afar(&self, flows, direction, x, y);
        else
            try_neighbours(&self, earlier, jump, x, y);
        try_lattice(&self, self.right, self.down, 1, 1);
        memcpy(match, (float[]){(float)self.right, (float)self.down, (float)self.cost, 0},
               4 * sizeof *match);
    }
}

void qd_search_cpu(const qd_flow_level pair[2], int direction, const qd_frame *flows, int jump,
                   const qd_frame *earlier, const qd_frame *matches)
{
#pragma omp parallel for
    for (int y = 0; y < matches->image.height; y++)
        search_row(pair, direction, flows, jump, earlier, matches, y);
}

typedef struct adoption {
    const qd_flow_level *pair;
    const qd_frame *matches, *flows, *adopted;
    int direction;
} adoption;

enum { ADOPTION_RADIUS = 3 };

/* The cell's match, or NULL unless the patch where it ends points back within a pixel. */
static const float *mutual_match(const adoption *self, int x, int y)
{
    const qd_image *shape = &self->flows->image;
    const float *match = qd_frame_near(&self->matches[self->direction], x, y);
    const float *back =
        qd_frame_near(&self->matches[!self->direction],
                      (corner_of(x, shape->width) + QD_PATCH / 2 + (int)match[0]) / QD_CELL,
                      (corner_of(y, shape->height) + QD_PATCH / 2 + (int)match[1]) / QD_CELL);
    return fabsf(match[0] + back[0]) <= 1 && fabsf(match[1] + back[1]) <= 1 ? match : NULL;
}

/* How far the other frame's detail at that place is from `own`, in deviations, up to one. */
QD_INLINE float misfit(const qd_frame *other, float own, float x, float y)
{
    const int last_x = other->image.width - 1;
    const int last_y = other->image.height - 1;
    if (!(x >= 0 && y >= 0 && x <= (float)last_x && y <= (float)last_y))
        return 0.3F;
    const int left = qd_min((int)x, last_x - 1);
    const int top = qd_min((int)y, last_y - 1);
    const uint8_t *corner = patch_at(other, left, top);
    const float across = x - (float)left;
    const float upper = (float)corner[0] + across * (float)(corner[QD_PATCH] - corner[0]);
    const float lower = (float)corner[1] + across * (float)(corner[QD_PATCH + 1] - corner[1]);
    const float there = upper + (y - (float)top) * (lower - upper);
    return qd_least(fabsf(there - own) * (1.0F / BYTES_A_DEVIATION), 1);
}

static void load_gains(const void *user, int y, void *row)
{
    const adoption *self = user;
    const int width = self->flows->image.width;
    const qd_frame other = self->pair[!self->direction].patches;
    const uint8_t *bytes = patch_at(&self->pair[self->direction].patches, 0, y);
    const float *right = qd_moves(self->flows, y, self->direction, 0);
    const float *down = qd_moves(self->flows, y, self->direction, 1);
    const float *match = NULL;
    for (int x = 0; x < width; x++) {
        match = x % QD_CELL ? match : mutual_match(self, x / QD_CELL, y / QD_CELL);
        const float own = bytes[x * QD_PATCH];
        ((float *)row)[x] = !match
                                ? 0
                                : misfit(&other, own, (float)x + right[x], (float)y + down[x]) -
                                      misfit(&other, own, (float)x + match[0], (float)y + match[1]);
    }
}

static void emit_choice(const void *user, int y, const void *const *rows, void *const scratch[2])
{
    const float least_gain = 0.15F;
    const adoption *self = user;
    const int width = self->flows->image.width;
    const qd_blur box = qd_blur_of(ADOPTION_RADIUS, 0);
    const float *gains = qd_blur_row(&box, width, 1, rows, scratch);
    for (int axis = 0; axis < 2; axis++) {
        const float *moves = qd_moves(self->flows, y, self->direction, axis);
        float *adopted = qd_moves(self->adopted, y, self->direction, axis);
        for (int x = 0; x < width; x++) {
            const float *match =
                gains[x] > least_gain ? mutual_match(self, x / QD_CELL, y / QD_CELL) : NULL;
            adopted[x] = match ? match[axis] : moves[x];
        }
    }
}

bool qd_adopt_cpu(const qd_flow_level pair[2], const qd_frame matches[2], const qd_frame *flows,
                  const qd_frame *adopted)
{
    bool done = true;
    for (int direction = 0; done && direction < 2; direction++)
        done = qd_run_stencil(&(qd_stencil){flows->image.width, flows->image.height, sizeof(float),
                                            ADOPTION_RADIUS, load_gains, emit_choice,
                                            &(adoption){pair, matches, flows, adopted, direction}});
    return done;
}
