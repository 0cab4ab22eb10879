#include "cli/batch/plan.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "cli/files.h"
#include "cli/outputs.h"

static bool is_folder(const char *path)
{
    struct stat info;
    return stat(path, &info) == 0 && S_ISDIR(info.st_mode);
}

/* Resolves as much of its start as exists, within its first `length` bytes. */
static void resolve_start(const char *path, size_t length, char resolved[PATH_MAX])
{
    char start[PATH_MAX];
    char real[PATH_MAX] = "";
    for (; length > 0; length--) {
        snprintf(start, sizeof start, "%.*s", (int)length, path);
        if ((!path[length] || path[length - 1] == '/') && realpath(start, real))
            break;
    }
    if (length == 0 && !realpath(".", real))
        real[0] = '\0';
    size_t used = (size_t)snprintf(resolved, PATH_MAX, "%s", strcmp(real, "/") ? real : "");
    snprintf(start, sizeof start, "%s", path + length);
    for (char *rest = start, *part; used < PATH_MAX && (part = strtok_r(rest, "/", &rest));)
        if (strcmp(part, ".") != 0)
            used += (size_t)snprintf(resolved + used, PATH_MAX - used, "/%s", part);
}

void resolve_path(const char *path, char resolved[PATH_MAX])
{
    resolve_start(path, strlen(path) - (is_folder(path) ? 0 : strlen(basename(path))), resolved);
}

static const char *extension_for(const batch_plan *self, const batch_item *item, int index)
{
    const request *asked = self->asked;
    const option *flag = &asked->command->options[index];
    const bool is_moving =
        (item->is_video || asked->common[COMMON_FRAMES]) &&
        asked->frames.last - asked->frames.first > asked->command->compares_frames;
    if (flag->kind < OPTION_FINDINGS)
        return strrchr(flag->placeholder, '.') + 1;
    if (index == 0 && self->format) {
        char name[16];
        snprintf(name, sizeof name, ".%s", self->format);
        if (qd_is_video_name(name) == is_moving)
            return self->format;
    }
    if (flag->kind == OPTION_FINDINGS)
        return "csv";
    if (!is_moving)
        return flag->kind == OPTION_FIELD ? "flo" : "png";
    return flag->kind > OPTION_PICTURE ? "mkv" : "mp4";
}

bool plan_output(const batch_plan *self, const batch_item *item, int index, char path[PATH_MAX])
{
    if (!is_output(self->asked, index))
        return false;
    const char *folder = self->asked->options[index];
    snprintf(path, PATH_MAX, "%s%s%.*s.%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/",
             item->length, item->name, extension_for(self, item, index));
    return true;
}

typedef struct planner {
    qd_context *context;
    batch_plan *plan;
    qd_names avoided, others;
    int folders; /* among the operands */
} planner;

static double weigh(const char *path, bool is_video)
{
    struct stat info;
    const double pixels = is_video ? 0 : qd_guess_pixels(path);
    const double bytes = stat(path, &info) == 0 ? (double)info.st_size : 0;
    return 1 + (pixels > 0 ? pixels : is_video ? 50 * bytes : bytes);
}

/* A folder's files keep their places in it. Of several folders, each keeps its own name too. */
static qd_status add_files(planner *self, const char *operand, const qd_names *files)
{
    batch_plan *plan = self->plan;
    batch_item *grown =
        reallocarray(plan->items, (size_t)plan->count + (size_t)files->count + 1, sizeof *grown);
    if (!grown)
        return qd_out_of_memory(self->context);
    plan->items = grown;
    char root[PATH_MAX];
    resolve_path(operand, root);
    const bool keeps_name = self->folders > 1 || !is_folder(operand);
    for (int i = 0; i < files->count; i++) {
        const char *inside = files->names[i] + strlen(operand);
        inside += strspn(inside, "/");
        batch_item *item = &plan->items[plan->count++];
        *item = (batch_item){strdup(files->names[i])};
        if (asprintf(&item->place, "%s%s%s", root, *inside ? "/" : "", inside) < 0)
            item->place = NULL;
        if (!item->input || !item->place)
            return qd_out_of_memory(self->context);
        item->name =
            item->place + (keeps_name || !*inside ? basename(root) - root : (long)strlen(root) + 1);
    }
    return QD_OK;
}

static qd_status list_operands(planner *self)
{
    const request *asked = self->plan->asked;
    for (int i = 0; i < MAX_OPTIONS; i++)
        if (is_output(asked, i))
            QD_TRY(qd_names_add(self->context, &self->avoided, asked->options[i]));
    for (int i = 0; i < asked->operand_count; i++) {
        self->folders += is_folder(asked->operands[i]);
        for (int j = 0; j < self->avoided.count; j++)
            if (is_same_file(asked->operands[i], self->avoided.names[j]))
                return qd_fail(self->context, QD_ERROR_ARGUMENT,
                               "%s: the outputs need a folder of their own, or the next run would "
                               "take them as inputs",
                               self->avoided.names[j]);
    }
    qd_status status = QD_OK;
    for (int i = 0; status == QD_OK && i < asked->operand_count; i++) {
        qd_names files = {0};
        status =
            list_files(self->context, asked->operands[i], &self->avoided, &files, &self->others);
        if (status == QD_OK)
            status = add_files(self, asked->operands[i], &files);
        qd_names_free(&files);
    }
    return status;
}

static int by_place(const void *one, const void *other)
{
    const batch_item *a = one;
    const batch_item *b = other;
    const int order = strcmp(a->place, b->place);
    return order ? order : strcmp(a->name, b->name);
}

static int by_output(const void *one, const void *other)
{
    const batch_item *a = one;
    const batch_item *b = other;
    const int order = strncmp(a->name, b->name, (size_t)qd_min(a->length, b->length));
    return order ? order : a->length - b->length;
}

static void free_item(batch_item *item)
{
    free(item->input);
    free(item->place);
}

static void drop_repeats(batch_plan *self)
{
    qsort(self->items, (size_t)self->count, sizeof *self->items, by_place);
    int kept = 1;
    for (int i = 1; i < self->count; i++) {
        if (strcmp(self->items[i].place, self->items[kept - 1].place) == 0)
            free_item(&self->items[i]);
        else
            self->items[kept++] = self->items[i];
    }
    self->count = kept;
}

static void sort_by_stems(batch_plan *self)
{
    for (batch_item *item = self->items; item < self->items + self->count; item++) {
        const char *dot = strrchr(basename(item->name), '.');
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

static int list_claims(const batch_plan *self, claim *claims)
{
    int count = 0;
    for (int i = 0; i < self->count; i++) {
        claims[count++] = (claim){qd_hash_text(QD_HASH_START, self->items[i].place), i, -1};
        for (int index = 0; index < MAX_OPTIONS; index++) {
            char path[PATH_MAX];
            char place[PATH_MAX];
            if (!plan_output(self, &self->items[i], index, path))
                continue;
            resolve_path(path, place);
            claims[count++] = (claim){qd_hash_text(QD_HASH_START, place), i, index};
        }
    }
    return count;
}

/* Output folders can overlap each other, or hold inputs. */
static qd_status check_overlaps(const planner *self)
{
    const batch_plan *plan = self->plan;
    claim *claims = calloc((size_t)plan->count * (1 + (size_t)self->avoided.count), sizeof *claims);
    if (!claims)
        return qd_out_of_memory(self->context);
    const int count = list_claims(plan, claims);
    qsort(claims, (size_t)count, sizeof *claims, by_claim);
    char path[PATH_MAX];
    qd_status status = QD_OK;
    for (int i = 1; status == QD_OK && i < count; i++)
        if (claims[i].place == claims[i - 1].place && claims[i].option >= 0 &&
            plan_output(plan, &plan->items[claims[i].item], claims[i].option, path))
            status = qd_fail(self->context, QD_ERROR_ARGUMENT,
                             "%s: %s; give each output flag a "
                             "folder of its own",
                             path,
                             claims[i - 1].option < 0 ? "an output would replace this input"
                                                      : "two outputs would be this file");
    free(claims);
    return status;
}

static qd_status make_plan(planner *self)
{
    batch_plan *plan = self->plan;
    QD_TRY(list_operands(self));
    mention_others(self->context, &self->others);
    if (plan->count == 0)
        return qd_fail(self->context, QD_ERROR_FILE, "%s: there are no pictures or videos",
                       plan->asked->operands[0]);
    drop_repeats(plan);
    sort_by_stems(plan);
    while (part_names(plan))
        continue;
    for (batch_item *item = plan->items; item < plan->items + plan->count; item++) {
        /* Looking into a pipe would take its bytes. */
        struct stat info;
        const bool is_file = stat(item->input, &info) == 0 && S_ISREG(info.st_mode);
        item->is_video = is_file && is_video_file(item->input);
        item->weight = is_file ? weigh(item->input, item->is_video) : 1;
    }
    return check_overlaps(self);
}

qd_status plan_batch(qd_context *context, batch_plan *self)
{
    planner working = {context, self};
    const qd_status status = make_plan(&working);
    qd_names_free(&working.avoided);
    qd_names_free(&working.others);
    return status;
}

void plan_keep_shard(batch_plan *self, int index, int count)
{
    int kept = 0;
    for (int i = 0; i < self->count; i++) {
        if (i % count == index)
            self->items[kept++] = self->items[i];
        else
            free_item(&self->items[i]);
    }
    self->count = kept;
}

void plan_free(batch_plan *self)
{
    for (int i = 0; i < self->count; i++)
        free_item(&self->items[i]);
    free(self->items);
}
