/* The contact sheet: one query's best results, from a search, or before and after re-ranking. */
#ifndef QD_CLI_COMMANDS_SHEET_H
#define QD_CLI_COMMANDS_SHEET_H

#include <limits.h>

#include "quadrille.h"

enum { SHEET_COLUMNS = 10 };

typedef struct contact_sheet {
    const qd_names *names;
    const char *folder; /* that the names start from, or NULL */
    const int *classes; /* or NULL */
    int length;
    int lists[2][SHEET_COLUMNS]; /* each begins with the query */
} contact_sheet;

/* That the query's picture can be read. It needs no lists yet. */
qd_status check_sheet(qd_context *context, const contact_sheet *sheet, int query);

qd_status draw_sheet(qd_context *context, const contact_sheet *sheet, qd_image *picture);

/* The first of the files is the query, and the rest are its results in order. */
qd_status draw_results(qd_context *context, const qd_names *files, qd_image *picture);

/* The file of that item. */
void sheet_path(const contact_sheet *sheet, int item, char path[PATH_MAX]);

#endif
