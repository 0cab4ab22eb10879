#include "cli/batch/plan.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "cli/batch/naming.h"
#include "cli/run/files.h"
#include "cli/run/outputs.h"
#include "cli/run/paths.h"
#include "media/arrays/nifti.h"
#include "media/video/video.h"

static const char *extension_for(const batch_plan *self, const batch_item *item, int index)
{
    const request *asked = self->asked;
    const option *flag = &asked->command->options[index];
    const bool is_moving =
        (item->is_video || asked->common[COMMON_FRAMES]) &&
        asked->frames.last - asked->frames.first > asked->command->compares_frames;
    if (is_raster(asked, index) && qd_nifti_extension(item->input) && !(index == 0 && self->format))
        return "nii.gz";
    if (flag->kind < OPTION_FINDINGS)
        return flag->extension;
    if (index == 0 && self->format) {
        char name[16];
        snprintf(name, sizeof name, ".%s", self->format);
        if (qd_is_video_name(name) == is_moving)
            return self->format;
    }
    if (flag->kind == OPTION_FINDINGS)
        return flag->extension;
    if (!is_moving)
        return flag->extension ? flag->extension : request_has(asked, "volume") ? "tif" : "png";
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
    qd_names others;
    int folders; /* among the operands */
} planner;

static double weigh(const char *path, bool is_video)
{
    struct stat info;
    if (stat(path, &info) != 0)
        return 1;
    const double pixels = is_video ? 0 : qd_guess_pixels(path);
    const double bytes = (double)info.st_size;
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
    char places[MAX_OPTIONS][PATH_MAX]; /* a name such as new/../old leads nowhere yet */
    const char *outputs[MAX_OPTIONS] = {0};
    for (int i = 0; i < MAX_OPTIONS; i++) {
        if (!is_output(asked, i))
            continue;
        resolve_path(asked->options[i], places[i]);
        outputs[i] = places[i];
    }
    const avoided_folders avoided = {outputs, self->plan->is_among_inputs, MAX_OPTIONS};
    for (int i = 0; i < asked->operand_count; i++)
        self->folders += is_folder(asked->operands[i]);
    qd_status status = QD_OK;
    for (int i = 0; status == QD_OK && i < asked->operand_count; i++) {
        qd_names files = {0};
        status = list_files(self->context, asked->operands[i], &avoided, &files, &self->others);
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

static qd_status make_plan(planner *self)
{
    batch_plan *plan = self->plan;
    QD_TRY(list_operands(self));
    mention_others(self->context, &self->others);
    if (plan->count == 0)
        return qd_fail(self->context, QD_ERROR_FILE, "%s: there are no pictures or videos",
                       plan->asked->operands[0]);
    drop_repeats(plan);
    name_outputs(plan);
    for (batch_item *item = plan->items; item < plan->items + plan->count; item++) {
        item->is_video = is_video_file(item->input);
        item->weight = weigh(item->input, item->is_video);
    }
    return check_overlaps(self->context, plan);
}

qd_status plan_batch(qd_context *context, batch_plan *self)
{
    planner working = {context, self};
    const qd_status status = make_plan(&working);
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
