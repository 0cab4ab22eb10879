#include "cli/batch/naming.h"

#include <stdlib.h>
#include <string.h>

#include "cli/run/outputs.h"
#include "cli/run/paths.h"
#include "core/hash.h"
#include "media/arrays/nifti.h"

static int by_output(const void *one, const void *other)
{
    const batch_item *a = one;
    const batch_item *b = other;
    const int order = strncmp(a->name, b->name, (size_t)qd_min(a->length, b->length));
    return order ? order : a->length - b->length;
}

static void sort_by_stems(batch_plan *self)
{
    for (batch_item *item = self->items; item < self->items + self->count; item++) {
        const char *dot = qd_extension_of(item->name);
        item->length =
            dot && dot > basename(item->name) ? (int)(dot - item->name) : (int)strlen(item->name);
    }
    qsort(self->items, (size_t)self->count, sizeof *self->items, by_output);
}

static bool have_one_root(const batch_item *a, const batch_item *b)
{
    return a->name - a->place == b->name - b->place &&
           strncmp(a->place, b->place, (size_t)(a->name - a->place)) == 0;
}

/* As for a/1.png and b/1.png: all names then start from the folder that holds all the files. */
static void widen_root(batch_plan *self)
{
    const char *first = self->items[0].place;
    size_t shared = strlen(first);
    for (int i = 0; i < self->count; i++)
        while (first[shared - 1] != '/' || strncmp(first, self->items[i].place, shared) != 0)
            shared--;
    for (int i = 0; i < self->count; i++)
        self->items[i].name = self->items[i].place + shared;
    sort_by_stems(self);
}

/* Makes some names that are alike differ. False if none are alike. */
static bool part_names(batch_plan *self)
{
    bool has_parted = false;
    for (int first = 0, end = 1; first < self->count; first = end++) {
        for (; end < self->count && by_output(&self->items[first], &self->items[end]) == 0; end++) {
            if (!have_one_root(&self->items[first], &self->items[end])) {
                widen_root(self);
                return true;
            }
        }
        /* As for 1.jpg and 1.png: both keep their extensions. */
        for (int i = first; end - first > 1 && i < end; i++)
            self->items[i].length = (int)strlen(self->items[i].name);
        has_parted |= end - first > 1;
    }
    qsort(self->items, (size_t)self->count, sizeof *self->items, by_output);
    return has_parted;
}

void name_outputs(batch_plan *plan)
{
    sort_by_stems(plan);
    while (part_names(plan))
        continue;
}

typedef struct claim {
    uint64_t place;
    int item, option; /* an input's is -1 */
} claim;

static int by_claim(const void *one, const void *other)
{
    const claim *a = one;
    const claim *b = other;
    return a->place != b->place ? (a->place > b->place ? 1 : -1) : a->option - b->option;
}

/* Through a link too: that is what would be read, or replaced. */
static uint64_t hash_target(const char *path)
{
    char place[PATH_MAX];
    char target[PATH_MAX];
    resolve_path(path, place);
    return qd_hash_text(QD_HASH_START, realpath(place, target) ? target : place);
}

static int list_claims(const batch_plan *self, claim *claims)
{
    int count = 0;
    char path[PATH_MAX];
    for (int i = 0; i < self->count; i++) {
        claims[count++] = (claim){hash_target(self->items[i].input), i, -1};
        for (int index = 0; index < MAX_OPTIONS; index++)
            if (plan_output(self, &self->items[i], index, path))
                claims[count++] = (claim){hash_target(path), i, index};
    }
    return count;
}

static qd_status check_claims(qd_context *context, const batch_plan *plan)
{
    claim *claims = calloc((size_t)plan->count * (1 + MAX_OPTIONS), sizeof *claims);
    if (!claims)
        return qd_out_of_memory(context);
    const int count = list_claims(plan, claims);
    qsort(claims, (size_t)count, sizeof *claims, by_claim);
    char path[PATH_MAX];
    qd_status status = QD_OK;
    for (int i = 1; status == QD_OK && i < count; i++)
        if (claims[i].place == claims[i - 1].place && claims[i].option >= 0 &&
            plan_output(plan, &plan->items[claims[i].item], claims[i].option, path))
            status = qd_fail(context, QD_ERROR_ARGUMENT,
                             "%s: %s; give each output flag a folder of its own", path,
                             claims[i - 1].option < 0 ? "an output would replace an input"
                                                      : "two outputs would be this file");
    free(claims);
    return status;
}

static bool lies_under(const char *path, const char *resolved_folder)
{
    char place[PATH_MAX];
    resolve_path(path, place);
    const size_t length = strlen(resolved_folder);
    return strncmp(place, resolved_folder, length) == 0 && place[length] == '/';
}

/* An output folder within an input folder is passed over. Any other way in is not. */
static qd_status check_apart(qd_context *context, const batch_plan *plan, const char *folder)
{
    char root[PATH_MAX];
    char path[PATH_MAX];
    resolve_path(folder, root);
    for (int index = 0; index < MAX_OPTIONS; index++) {
        if (!is_output(plan->asked, index) || lies_under(plan->asked->options[index], root))
            continue;
        for (int i = 0; i < plan->count; i++)
            if (plan_output(plan, &plan->items[i], index, path) && lies_under(path, root))
                return qd_fail(context, QD_ERROR_ARGUMENT,
                               "%s: the outputs need a folder of their own, or the next run would "
                               "take them as inputs",
                               path);
    }
    return QD_OK;
}

qd_status check_overlaps(qd_context *context, const batch_plan *plan)
{
    for (int i = 0; i < plan->asked->operand_count; i++)
        if (is_folder(plan->asked->operands[i]))
            QD_TRY(check_apart(context, plan, plan->asked->operands[i]));
    return check_claims(context, plan);
}
