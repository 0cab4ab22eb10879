/* Parameter tables. Each parameter is declared once; defaults, validation, flags and help follow.
 */
#ifndef QD_CORE_PARAMS_H
#define QD_CORE_PARAMS_H

#include <stdbool.h>

#include "quadrille.h"

typedef enum qd_param_type {
    QD_PARAM_INT,
    QD_PARAM_REAL,   /* a double */
    QD_PARAM_CHOICE, /* an enum that counts from 0 */
    QD_PARAM_SEED    /* any uint64_t */
} qd_param_type;

typedef struct qd_param {
    const char *name; /* the flag, without its dashes */
    size_t offset;
    qd_param_type type;
    double best, paper; /* the defaults of the two presets */
    double min, max;
    const char *choices; /* the enum's names in order, as "one|two" */
    const char *help;
    char letter; /* the short flag, or 0 */
} qd_param;

/* Describes a struct whose first field is its own size. */
typedef struct qd_param_table {
    const qd_param *params;
    int count;
    size_t size;
    /* Checks what must hold between parameters, or is NULL. */
    qd_status (*check)(qd_context *context, const void *params);
} qd_param_table;

enum { QD_PARAM_TEXT = 96 }; /* room for any value, or any description of a range */

/* NULL if there is none of that name. */
const qd_param *qd_param_find(const qd_param_table *table, const char *name);

/* Whether the presets differ. */
bool qd_has_paper(const qd_param_table *table);

/* Fills in as much of the struct as the caller's `size` covers. */
void qd_params_defaults(const qd_param_table *table, void *params, size_t size, qd_preset preset);

/* Lays a caller's struct, which may be shorter than ours or NULL, over `ours`. */
qd_status qd_params_overlay(qd_context *context, const void *given, void *ours, size_t our_size);

/* Makes a complete, checked struct from a caller's. */
qd_status qd_params_import(qd_context *context, const qd_param_table *table, const void *given,
                           void *ours);

/* False, with the struct unchanged, if the text is not a value that the parameter allows. */
bool qd_param_parse(const qd_param *param, const char *text, void *params);

/* The value, in a form that parses back exactly. */
void qd_param_format(const qd_param *param, const void *params, char text[QD_PARAM_TEXT]);

/* What the parameter allows, as in "a whole number from 2 to 32". */
void qd_param_describe(const qd_param *param, char text[QD_PARAM_TEXT]);

#endif
