#include "methods/segment/runs.h"

#include <stdlib.h>

/* Returns how many the row has. `list` may be NULL. */
static int scan_row(const qd_lattice *lattice, int row, qd_run *list)
{
    const qd_voxel_row labels = qd_row_of_voxels(lattice, &lattice->labels, row, 0);
    int count = 0;
    for (int first = 0, end = 0; first < lattice->extent.width; first = end) {
        const int label = QD_IN_ROW(uint8_t, labels, first);
        while (end < lattice->extent.width && QD_IN_ROW(uint8_t, labels, end) == label)
            end++;
        if (list && label != QD_VOID)
            list[count] = (qd_run){first, end, label};
        count += label != QD_VOID;
    }
    return count;
}

bool qd_runs_find(const qd_lattice *lattice, qd_runs *runs)
{
    const int rows = qd_extent_rows(lattice->extent);
    *runs = (qd_runs){.starts = calloc((size_t)rows + 1, sizeof *runs->starts)};
    if (!runs->starts)
        return false;
#pragma omp parallel for
    for (int row = 0; row < rows; row++)
        runs->starts[row + 1] = scan_row(lattice, row, NULL);
    for (int row = 0; row < rows; row++)
        runs->starts[row + 1] += runs->starts[row];
    runs->list = calloc((size_t)runs->starts[rows] + 1, sizeof *runs->list);
#pragma omp parallel for
    for (int row = 0; row < (runs->list ? rows : 0); row++)
        scan_row(lattice, row, runs->list + runs->starts[row]);
    return runs->list;
}

void qd_runs_free(qd_runs *runs)
{
    free(runs->list);
    free(runs->starts);
}

/* While they are being joined, a run's `region` is an earlier run of its region, or itself. */
static int first_run(qd_run *list, int run)
{
    while (list[run].region != run)
        run = list[run].region = list[list[run].region].region;
    return run;
}

/* With a `reach` of 1, runs that touch at a corner are joined too. */
static void join_rows(const qd_runs *runs, int row, int earlier, int reach)
{
    qd_run *list = runs->list;
    const int end = runs->starts[earlier + 1];
    for (int run = runs->starts[row], next = runs->starts[earlier]; run < runs->starts[row + 1];
         run++) {
        while (next < end && list[next].end + reach <= list[run].first)
            next++;
        for (int other = next; other < end && list[other].first < list[run].end + reach; other++) {
            if (list[other].label != list[run].label)
                continue;
            const int ours = first_run(list, run);
            const int theirs = first_run(list, other);
            list[qd_max(ours, theirs)].region = qd_min(ours, theirs);
        }
    }
}

int qd_runs_connect(const qd_lattice *lattice, qd_runs *runs)
{
    const int height = lattice->extent.height;
    const int rows = qd_extent_rows(lattice->extent);
    qd_run *list = runs->list;
    for (int run = 0; run < runs->starts[rows]; run++)
        list[run].region = run;
    for (int row = 0; row < rows; row++) {
        if (row % height > 0)
            join_rows(runs, row, row - 1, lattice->neighbours == 8);
        if (row >= height && lattice->neighbours == 6)
            join_rows(runs, row, row - height, 0);
    }
    int count = 0;
    for (int run = 0; run < runs->starts[rows]; run++)
        list[run].region = list[run].region == run ? count++ : list[list[run].region].region;
    return count;
}
