/* The files that are there and those that are saved go into one list. Sorting it brings the entries
 * of each file together, which shows whether it is new, changed, gone or as it was. */
#include "cli/commands/candidates.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cli/run/files.h"
#include "cli/run/outputs.h"
#include "cli/run/paths.h"
#include "media/indexes/index_file.h"

/* How an operand's saved descriptors differ from its files. */
typedef struct changes {
    bool is_saved;
    int stale, gone;
    char *first_stale, *first_gone;
} changes;

static char *join(const char *folder, const char *name)
{
    char *path;
    if (!folder || *name == '/')
        return strdup(name);
    return asprintf(&path, "%s/%s", strcmp(folder, "/") ? folder : "", name) < 0 ? NULL : path;
}

static char *key_of(candidates *self, const char *name)
{
    const char *slash = strrchr(name, '/');
    const int length = slash ? (int)(slash + 1 - name) : 0;
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s.", length, name);
    if (strcmp(folder, self->folder) != 0)
        resolve_path(memcpy(self->folder, folder, sizeof folder), self->resolved);
    return join(self->resolved, name + length);
}

/* Adds an item for each name. They start from `folder`, unless that is NULL. */
static qd_status add(candidates *self, const char *folder, const qd_names *names, origin from,
                     int operand)
{
    qd_context *context = self->files->context;
    const size_t needed = (size_t)self->count + (size_t)names->count;
    if (needed >= self->room) {
        candidate *grown = reallocarray(self->items, 2 * needed + 1, sizeof *grown);
        if (!grown)
            return qd_out_of_memory(context);
        self->items = grown;
        self->room = 2 * needed + 1;
    }
    for (int i = 0; i < names->count; i++) {
        candidate *item = &self->items[self->count++];
        *item = (candidate){join(folder, names->names[i]), NAN, NULL, from, self->count, operand};
        if (!item->name || !(item->key = key_of(self, item->name)))
            return qd_out_of_memory(context);
        QD_TRY(check_not_replaced(context, self->files->asked, item->name));
    }
    return QD_OK;
}

static qd_status add_listed(candidates *self, const char *path, int operand, qd_names *others)
{
    qd_names names = {0};
    qd_status status = list_files(self->files->context, path, NULL, &names, others);
    if (status == QD_OK)
        status = add(self, NULL, &names, LISTED, operand);
    qd_names_free(&names);
    return status;
}

static qd_status measure(const candidates *self, const qd_index *index, qd_array *distances)
{
    const qd_array query = {1, QD_F32, (int64_t[]){QD_STRUCTURED_LENGTH}, NULL,
                            (void *)self->query};
    const qd_array items = {2, QD_F32, (int64_t[]){index->names.count, QD_STRUCTURED_LENGTH}, NULL,
                            index->descriptors};
    qd_job *job;
    QD_TRY(qd_job_create(self->files->context, qd_method_find("distances"), QD_PRESET_BEST,
                         &(qd_setting){"structure", "1"}, 1, &job));
    qd_status status = qd_job_feed_inputs(
        job, (qd_input[]){{"descriptors", .array = &items}, {"query", .array = &query}}, 2);
    if (status == QD_OK)
        status = qd_job_output_array(job, "distances", distances);
    self->files->seconds += qd_job_report(job)->seconds;
    qd_job_destroy(job);
    return status;
}

static qd_status add_measured(candidates *self, const char *folder, const qd_index *index,
                              origin from, int operand)
{
    const int first = self->count;
    qd_array distances = {0};
    QD_TRY(add(self, folder, &index->names, from, operand));
    QD_TRY(measure(self, index, &distances));
    for (int i = 0; i < index->names.count; i++) {
        self->items[first + i].distance = ((const float *)distances.data)[i];
        memcpy(self->items[first + i].stamp, index->stamps + 2 * (size_t)i, sizeof(int64_t[2]));
    }
    qd_array_free(&distances);
    return QD_OK;
}

static qd_status add_index(candidates *self, const char *path, const qd_index *index, int operand)
{
    const char *folder = is_same_file(index->folder, ".") ? NULL : index->folder;
    const qd_names *sources = index->sources.count > 0 ? &index->sources : &index->names;
    const int before = self->count;
    for (int i = 0; i < sources->count; i++) {
        char *source = join(folder, sources->names[i]);
        qd_status status = source ? QD_OK : qd_out_of_memory(self->files->context);
        if (source && (qd_is_plain_file(source) || is_folder(source)))
            status = add_listed(self, source, operand, NULL);
        free(source);
        QD_TRY(status);
    }
    const bool are_gone = self->count == before;
    QD_TRY(qd_name_file(self->files->context, path,
                        add_measured(self, folder, index, are_gone ? UNCHECKED : SAVED, operand)));
    if (are_gone)
        qd_notice(
            self->files->context,
            "%s: none of its files, such as %s, is there; they are searched as they were saved",
            path, self->items[before].name);
    return QD_OK;
}

static qd_status add_saved(candidates *self, const char *path, int operand)
{
    qd_index index;
    QD_TRY(qd_index_load(self->files->context, path, &index));
    const qd_status status = add_index(self, path, &index, operand);
    qd_index_free(&index);
    return status;
}

/* By its first bytes or, so that a damaged one is refused as such, by its name. */
static bool is_saved_index(const char *path)
{
    const char *dot = strrchr(path, '.');
    return qd_looks_like_index(path) || (dot && strcmp(dot, ".qdi") == 0 && !is_folder(path));
}

static int by_file(const void *one, const void *other)
{
    const candidate *a = one;
    const candidate *b = other;
    const int keys = strcmp(a->key, b->key);
    return keys                     ? keys
           : a->origin != b->origin ? (int)a->origin - (int)b->origin
                                    : a->order - b->order;
}

static void free_item(candidate *item)
{
    free(item->name);
    free(item->key);
}

static void count_change(int *count, char **first, const char *name)
{
    if ((*count)++ == 0)
        *first = strdup(name);
}

/* Gives the first of a file's entries the distance of a saved one that still holds. False if the
 * file is to be left out. */
static bool settle(candidates *self, candidate *file, int entries, changes *noted)
{
    changes *own = &noted[file->operand];
    self->missing += file->origin != LISTED;
    if (file->origin == SAVED)
        count_change(&own->gone, &own->first_gone, file->name);
    if (file->origin != LISTED)
        return file->origin == UNCHECKED;
    qd_stamp_file(file->name, file->stamp);
    for (int i = 1; i < entries; i++)
        if (file[i].origin != LISTED && memcmp(file[i].stamp, file->stamp, sizeof file->stamp) == 0)
            file->distance = file[i].distance;
    own = &noted[file[entries - 1].operand];
    if (isnan(file->distance) && own->is_saved)
        count_change(&own->stale, &own->first_stale, file->name);
    return true;
}

/* Leaves one item for each file that has a distance, and names those that have yet to be read. */
static qd_status merge(candidates *self, changes *noted, qd_names *unread)
{
    qsort(self->items, (size_t)self->count, sizeof *self->items, by_file);
    qd_status status = QD_OK;
    int kept = 0;
    for (int first = 0, end; first < self->count; first = end) {
        candidate *file = &self->items[first];
        for (end = first + 1; end < self->count && strcmp(self->items[end].key, file->key) == 0;)
            end++;
        const bool is_wanted = settle(self, file, end - first, noted);
        const bool is_known = is_wanted && !isnan(file->distance);
        if (is_wanted && !is_known && status == QD_OK)
            status = qd_names_add(self->files->context, unread, file->name);
        for (int i = first + is_known; i < end; i++)
            free_item(&self->items[i]);
        if (is_known)
            self->items[kept++] = *file;
    }
    self->count = kept;
    return status;
}

static void mention(qd_context *context, const char *path, int count, char *first, const char *what)
{
    if (first && count == 1)
        qd_notice(context, "%s is out of date: %s is %s", path, first, what);
    else if (first)
        qd_notice(context, "%s is out of date: %s and %d more are %s", path, first, count - 1,
                  what);
    free(first);
}

static qd_status gather(candidates *self, const char *const *operands, int count, qd_names *unread)
{
    qd_context *context = self->files->context;
    changes *noted = calloc((size_t)count, sizeof *noted);
    if (!noted)
        return qd_out_of_memory(context);
    qd_names others = {0};
    qd_status status = QD_OK;
    for (int i = 0; status == QD_OK && i < count; i++) {
        noted[i].is_saved = is_saved_index(operands[i]);
        status = noted[i].is_saved ? add_saved(self, operands[i], i)
                                   : add_listed(self, operands[i], i, &others);
    }
    mention_others(context, &others);
    qd_names_free(&others);
    if (status == QD_OK)
        status = merge(self, noted, unread);
    for (int i = 0; i < count; i++) {
        mention(context, operands[i], noted[i].stale, noted[i].first_stale,
                "new or changed, and read now");
        mention(context, operands[i], noted[i].gone, noted[i].first_gone, "gone, and left out");
    }
    free(noted);
    return status;
}

qd_status find_candidates(candidates *self, const char *const *operands, int count)
{
    collection *files = self->files;
    qd_names unread = {0};
    qd_status status = gather(self, operands, count, &unread);
    if (status == QD_OK && unread.count > 0)
        status = describe_files(files, &unread);
    qd_names_free(&unread);
    QD_TRY(status);
    if (files->index.names.count > 0)
        QD_TRY(add_measured(self, NULL, &files->index, LISTED, 0));
    if (self->count == 0 && files->failed > 0)
        return qd_fail(files->context, QD_ERROR_FORMAT, "no file could be read");
    if (self->count == 0)
        return qd_fail(files->context, QD_ERROR_ARGUMENT, "%s: there are no pictures or videos",
                       operands[0]);
    return QD_OK;
}

void free_candidates(candidates *self)
{
    for (int i = 0; i < self->count; i++)
        free_item(&self->items[i]);
    free(self->items);
}
