/* Choosing the matches among the peaks: the best first, and none that overlaps a better one. */
#include <math.h>
#include <stdlib.h>

#include "methods/match/match.h"

#define GOOD_SCORE 0.8F

typedef struct candidate {
    float score;
    int cell;
} candidate;

typedef struct choice {
    const qd_matcher *matcher;
    int columns, rows;    /* of cells */
    qd_match_peak *peaks; /* one that is ruled out loses its score */
} choice;

typedef struct pixel {
    int x, y;
} pixel;

static pixel pixel_of(const choice *self, int cell)
{
    const int width = self->matcher->across.cell;
    const int place = (int)self->peaks[cell].place;
    return (pixel){cell % self->columns * width + place % width,
                   cell / self->columns * self->matcher->down.cell + place / width};
}

static void rule_out_round(const choice *self, int cell, double overlap)
{
    const int width = self->matcher->template.width;
    const int height = self->matcher->template.height;
    const int across = (int)(width * (1 - overlap)) / self->matcher->across.cell + 1;
    const int down = (int)(height * (1 - overlap)) / self->matcher->down.cell + 1;
    const int column = cell % self->columns;
    const int row = cell / self->columns;
    const pixel kept = pixel_of(self, cell);
    for (int y = qd_max(row - down, 0); y <= qd_min(row + down, self->rows - 1); y++) {
        for (int x = qd_max(column - across, 0); x <= qd_min(column + across, self->columns - 1);
             x++) {
            const pixel other = pixel_of(self, y * self->columns + x);
            if (qd_max(width - abs(other.x - kept.x), 0) * (height - abs(other.y - kept.y)) >
                overlap * width * height)
                self->peaks[y * self->columns + x].score = 0;
        }
    }
}

static bool is_on_data(const choice *self, int cell, const qd_image *mask)
{
    const qd_match_template *template = &self->matcher->template;
    const pixel corner = pixel_of(self, cell);
    return mask->width == 0 || qd_image_get(mask, corner.x + template->width / 2,
                                            corner.y + template->height / 2, 0) > 0;
}

static int best_first(const void *one, const void *other)
{
    const candidate *a = one;
    const candidate *b = other;
    return a->score != b->score ? (a->score > b->score ? -1 : 1) : a->cell - b->cell;
}

static int list_candidates(const choice *self, const qd_image *mask, const qd_match_params *params,
                           candidate *candidates)
{
    float best = 0;
    for (int cell = 0; cell < self->columns * self->rows; cell++) {
        if (!is_on_data(self, cell, mask))
            self->peaks[cell].score = 0;
        best = self->peaks[cell].score > best ? self->peaks[cell].score : best;
    }
    const bool has_limit = params->threshold > 0 || params->count != QD_AUTO;
    const float least = has_limit ? (float)params->threshold : fminf(best, GOOD_SCORE);
    int count = 0;
    for (int cell = 0; cell < self->columns * self->rows; cell++)
        if (self->peaks[cell].score > 0 && self->peaks[cell].score >= least)
            candidates[count++] = (candidate){self->peaks[cell].score, cell};
    qsort(candidates, (size_t)count, sizeof *candidates, best_first);
    return count;
}

static bool keep_the_best(const choice *self, const candidate *candidates, int count,
                          const qd_match_params *params, qd_match_list *list)
{
    const int most = params->count == QD_AUTO ? count : qd_min(params->count, count);
    list->matches = calloc((size_t)most + 1, sizeof *list->matches);
    for (int i = 0; list->matches && i < count && list->count < most; i++) {
        const qd_match_peak peak = self->peaks[candidates[i].cell];
        if (peak.score == 0)
            continue;
        const pixel corner = pixel_of(self, candidates[i].cell);
        list->matches[list->count++] =
            (qd_match_place){(float)corner.x + peak.right, (float)corner.y + peak.down, peak.score};
        rule_out_round(self, candidates[i].cell, params->overlap);
    }
    return list->matches != NULL;
}

bool qd_matcher_choose(const qd_matcher *self, const qd_frame *scores, const qd_image *mask,
                       const qd_match_params *params, qd_match_list *list)
{
    choice made = {self, qd_match_cells(&self->across), qd_match_cells(&self->down)};
    const size_t cells = (size_t)made.columns * (size_t)made.rows;
    made.peaks = calloc(cells, sizeof *made.peaks);
    candidate *candidates = calloc(cells, sizeof *candidates);
    qd_match_list_free(list);
    bool has_memory = made.peaks && candidates;
    if (has_memory) {
        (self->gl ? &qd_match_gl : &qd_match_cpu)->find_peaks(self, scores, made.peaks);
        const int count = list_candidates(&made, mask, params, candidates);
        has_memory = keep_the_best(&made, candidates, count, params, list);
    }
    free(candidates);
    free(made.peaks);
    return has_memory;
}

void qd_match_list_free(qd_match_list *list)
{
    if (!list)
        return;
    free(list->matches);
    *list = (qd_match_list){0};
}
