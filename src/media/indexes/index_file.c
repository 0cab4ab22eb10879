#include "media/indexes/index_file.h"

#include <endian.h>
#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "core/context.h"
#include "media/udlf/names.h"

static const char MAGIC[] = "QDINDEX\n";

enum { MAGIC_SIZE = sizeof MAGIC - 1, LATEST_VERSION = 1 };
enum { VERSION, COUNT, SOURCES, HEADER_NUMBERS };
enum { HEADER_SIZE = MAGIC_SIZE + 8 * HEADER_NUMBERS, CHECKSUM_SIZE = 4 };
enum { ITEM_SIZE = 2 * 8 + 4 * QD_STRUCTURED_LENGTH };

/* A stream, with the CRC-32 of what has gone through it. */
typedef struct checked_stream {
    FILE *stream;
    uLong checksum;
} checked_stream;

/* Between the file's little-endian numbers and the machine's. */
static void order_bytes(void *numbers, size_t size, size_t count)
{
    for (char *each = numbers; BYTE_ORDER == BIG_ENDIAN && count > 0; count--, each += size) {
        for (size_t i = 0; i < size / 2; i++) {
            const char kept = each[i];
            each[i] = each[size - 1 - i];
            each[size - 1 - i] = kept;
        }
    }
}

void qd_stamp_file(const char *path, int64_t stamp[2])
{
    struct stat info;
    const bool is_there = stat(path, &info) == 0;
    stamp[0] = is_there ? info.st_size : -1;
    stamp[1] =
        is_there
            ? (int64_t)((uint64_t)info.st_mtim.tv_sec * 1000000000 + (uint64_t)info.st_mtim.tv_nsec)
            : -1;
}

bool qd_looks_like_index(const char *path)
{
    qd_source source;
    if (strcmp(path, QD_STANDARD_INPUT) == 0) /* a look would use up its first bytes */
        return false;
    if (!qd_is_plain_file(path) || qd_source_open(NULL, path, &source) != QD_OK)
        return false;
    const bool has_magic = qd_source_has(&source, 0, MAGIC);
    qd_source_close(&source);
    return has_magic;
}

void qd_index_free(qd_index *index)
{
    if (!index)
        return;
    qd_names_free(&index->names);
    qd_names_free(&index->sources);
    free(index->descriptors);
    free(index->stamps);
    free(index->folder);
    *index = (qd_index){0};
}

/* ---- Writing -------------------------------------------------------------------------------- */

typedef struct saving {
    const qd_index *index;
    char absolute[PATH_MAX], relative[3 * PATH_MAX]; /* the two ways to the index's folder */
} saving;

static void put(checked_stream *out, const void *numbers, size_t size, size_t count)
{
    char part[4096];
    for (size_t done = 0; done < size * count; done += sizeof part) {
        const size_t bytes = size * count - done < sizeof part ? size * count - done : sizeof part;
        order_bytes(memcpy(part, (const char *)numbers + done, bytes), size, bytes / size);
        out->checksum = crc32_z(out->checksum, (const Bytef *)part, bytes);
        fwrite(part, 1, bytes, out->stream);
    }
}

static void put_text(checked_stream *out, const char *text)
{
    put(out, text, 1, strlen(text) + 1);
}

static qd_status write_index(qd_context *context, FILE *stream, const void *content)
{
    (void)context;
    const saving *self = content;
    const qd_index *index = self->index;
    const size_t count = (size_t)index->names.count;
    checked_stream out = {stream};
    put(&out, MAGIC, 1, MAGIC_SIZE);
    put(&out, (int64_t[]){LATEST_VERSION, index->names.count, index->sources.count}, 8,
        HEADER_NUMBERS);
    put(&out, index->descriptors, 4, count * QD_STRUCTURED_LENGTH);
    put(&out, index->stamps, 8, 2 * count);
    put_text(&out, self->absolute);
    put_text(&out, self->relative);
    for (int i = 0; i < index->sources.count; i++)
        put_text(&out, index->sources.names[i]);
    for (size_t i = 0; i < count; i++)
        put_text(&out, index->names.names[i]);
    put(&out, &(uint32_t){(uint32_t)out.checksum}, CHECKSUM_SIZE, 1);
    return QD_OK;
}

/* Both are absolute, and `from` has no links or dots. */
static void find_way(char *from, const char *to, char *way)
{
    size_t length = strcmp(from, "/") == 0 ? 0 : strlen(from);
    way = stpcpy(way, ".");
    while (strncmp(from, to, length) != 0 || (to[length] && to[length] != '/')) {
        from[length] = '\0';
        length = (size_t)(strrchr(from, '/') - from);
        way = stpcpy(way, "/..");
    }
    stpcpy(way, to + length);
}

static bool has_names(const qd_names *list)
{
    bool has_all = list->count == 0 || (list->count > 0 && list->names);
    for (int i = 0; has_all && i < list->count; i++)
        has_all = list->names[i] && *list->names[i];
    return has_all;
}

/* An absolute folder need not be there: its photos may be on a drive that is not mounted. */
static bool make_absolute(const char *folder, char *absolute)
{
    return realpath(folder, absolute) ||
           (*folder == '/' && snprintf(absolute, PATH_MAX, "%s", folder) < PATH_MAX);
}

qd_status qd_index_write(qd_context *context, qd_drafts *drafts, const char *path,
                         const qd_index *index)
{
    if (!path || !index || !index->descriptors || !index->stamps)
        return qd_null_argument(context);
    if (index->names.count < 1 || !has_names(&index->names) || !has_names(&index->sources))
        return qd_fail(context, QD_ERROR_ARGUMENT,
                       "an index needs at least one item, and no name can be empty");
    saving self = {index};
    char copy[PATH_MAX];
    char home[PATH_MAX];
    const char *folder = index->folder ? index->folder : ".";
    snprintf(copy, sizeof copy, "%s", path);
    if (!make_absolute(folder, self.absolute))
        return qd_fail_to(context, "find the folder", folder, errno);
    if (!realpath(dirname(copy), home))
        return qd_fail_to(context, "write", path, errno);
    find_way(home, self.absolute, self.relative);
    return qd_write_file(context, drafts, path, write_index, &self);
}

qd_status qd_index_save(qd_context *context, const char *path, const qd_index *index)
{
    return qd_index_write(context, NULL, path, index);
}

/* ---- Reading -------------------------------------------------------------------------------- */

static bool take(checked_stream *in, void *numbers, size_t size, size_t count)
{
    if (fread(numbers, size, count, in->stream) != count)
        return false;
    in->checksum = crc32_z(in->checksum, numbers, size * count);
    order_bytes(numbers, size, count);
    return true;
}

static qd_status damaged(qd_context *context, const char *sign)
{
    return qd_fail(context, QD_ERROR_FORMAT,
                   "the saved descriptors are damaged (%s); run `quadrille index` again", sign);
}

static qd_status read_header(qd_context *context, checked_stream *in, size_t size,
                             uint64_t header[HEADER_NUMBERS])
{
    char magic[MAGIC_SIZE];
    if (!take(in, magic, 1, MAGIC_SIZE) || memcmp(magic, MAGIC, MAGIC_SIZE) != 0)
        return qd_fail(context, QD_ERROR_FORMAT, "this is not a file of saved descriptors");
    const bool has_version = take(in, header, 8, 1);
    if (has_version && header[VERSION] > LATEST_VERSION)
        return qd_fail(context, QD_ERROR_FORMAT,
                       "the saved descriptors are of version %llu, and this Quadrille reads up to "
                       "version %d; use a newer one, or run `quadrille index` again",
                       (unsigned long long)header[VERSION], LATEST_VERSION);
    if (!take(in, header + 1, 8, HEADER_NUMBERS - 1) || size < HEADER_SIZE + CHECKSUM_SIZE ||
        header[COUNT] > (size - HEADER_SIZE - CHECKSUM_SIZE) / ITEM_SIZE)
        return damaged(context, "the file is too short");
    if (header[VERSION] == 0 || header[COUNT] == 0 || header[COUNT] > INT_MAX / 2 ||
        header[SOURCES] > INT_MAX / 2)
        return damaged(context, "the header is not valid");
    return QD_OK;
}

static qd_status take_names(qd_context *context, qd_bytes *text, uint64_t count, qd_names *names)
{
    for (; count > 0; count--) {
        const size_t length = strnlen(text->data, text->size);
        if (length == 0 || length == text->size)
            return damaged(context, "a name is missing");
        QD_TRY(qd_names_add(context, names, text->data));
        *text = (qd_bytes){text->data + length + 1, text->size - length - 1};
    }
    return QD_OK;
}

/* Whether any of the names that start from the folder is there. */
static bool holds_any(const char *folder, const qd_names *names)
{
    char path[PATH_MAX];
    for (int i = 0; i < names->count; i++)
        if (names->names[i][0] != '/' &&
            snprintf(path, PATH_MAX, "%s/%s", folder, names->names[i]) < PATH_MAX &&
            access(path, F_OK) == 0)
            return true;
    return false;
}

/* The relative way holds if the file has moved with its photos, and the absolute one if without. */
static char *find_folder(const char *path, const char *absolute, const char *relative,
                         const qd_index *index)
{
    char real[PATH_MAX];
    char way[PATH_MAX];
    const bool is_beside = realpath(path, real) &&
                           snprintf(way, PATH_MAX, "%s/%s", dirname(real), relative) < PATH_MAX &&
                           realpath(way, real) && holds_any(real, &index->names);
    return strdup(is_beside ? real : absolute);
}

static qd_status read_texts(qd_context *context, const char *path, const uint64_t *header,
                            qd_bytes text, qd_index *index)
{
    qd_names ways = {0};
    qd_status status = take_names(context, &text, 2, &ways);
    if (status == QD_OK)
        status = take_names(context, &text, header[SOURCES], &index->sources);
    if (status == QD_OK)
        status = take_names(context, &text, header[COUNT], &index->names);
    if (status == QD_OK && text.size > 0)
        status = damaged(context, "there are too many names");
    if (status == QD_OK &&
        !(index->folder = find_folder(path, ways.names[0], ways.names[1], index)))
        status = qd_out_of_memory(context);
    qd_names_free(&ways);
    return status;
}

static qd_status read_index(qd_context *context, const qd_source *source, qd_index *index)
{
    checked_stream in = {source->stream};
    uint64_t header[HEADER_NUMBERS] = {0};
    QD_TRY(read_header(context, &in, source->size, header));
    const size_t count = (size_t)header[COUNT];
    qd_bytes text = {.size = source->size - HEADER_SIZE - count * ITEM_SIZE - CHECKSUM_SIZE};
    index->descriptors = malloc(count * QD_STRUCTURED_LENGTH * sizeof *index->descriptors);
    index->stamps = malloc(count * 2 * sizeof *index->stamps);
    if (!index->descriptors || !index->stamps || !(text.data = malloc(text.size + 1)))
        return qd_out_of_memory(context);
    bool is_whole = take(&in, index->descriptors, 4, count * QD_STRUCTURED_LENGTH) &&
                    take(&in, index->stamps, 8, 2 * count) && take(&in, text.data, 1, text.size);
    const uLong found = in.checksum;
    uint32_t stored;
    is_whole = is_whole && take(&in, &stored, CHECKSUM_SIZE, 1) && stored == found;
    const qd_status status = is_whole ? read_texts(context, source->name, header, text, index)
                                      : damaged(context, "the checksum is wrong");
    free(text.data);
    return status;
}

qd_status qd_index_load(qd_context *context, const char *path, qd_index *index)
{
    if (!path || !index)
        return qd_null_argument(context);
    *index = (qd_index){0};
    qd_source source;
    QD_TRY(qd_source_open(context, path, &source));
    const qd_status status = qd_name_file(context, path, read_index(context, &source, index));
    qd_source_close(&source);
    if (status != QD_OK)
        qd_index_free(index);
    return status;
}
