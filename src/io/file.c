#include "io/file.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/context.h"

qd_status qd_name_file(qd_context *context, const char *path, qd_status status)
{
    if (status != QD_OK)
        qd_set_error(context, "%s: %s", path, qd_context_error(context));
    return status;
}

static qd_status fail_to(qd_context *context, const char *verb, const char *path, int error)
{
    return qd_fail(context, error == ENOMEM ? QD_ERROR_MEMORY : QD_ERROR_FILE, "%s: cannot %s: %s",
                   path, verb, strerror(error));
}

/* Returns an errno value. Pipes have no size to ask for, so the buffer grows. */
static int read_all(FILE *file, qd_bytes *bytes)
{
    for (size_t capacity = 1 << 16; capacity <= (size_t)INT_MAX + 1; capacity *= 2) {
        char *grown = realloc(bytes->data, capacity);
        if (!grown)
            return ENOMEM;
        bytes->data = grown;
        bytes->size += fread(grown + bytes->size, 1, capacity - bytes->size, file);
        if (bytes->size < capacity)
            return ferror(file) ? errno : 0;
    }
    return EFBIG;
}

qd_status qd_read_file(qd_context *context, const char *path, qd_bytes *bytes)
{
    *bytes = (qd_bytes){0};
    FILE *file = fopen(path, "rbe");
    if (!file)
        return fail_to(context, "read", path, errno);
    const int error = read_all(file, bytes);
    fclose(file);
    if (!error && bytes->size > 0)
        return QD_OK;
    free(bytes->data);
    *bytes = (qd_bytes){0};
    if (error)
        return fail_to(context, "read", path, error);
    return qd_fail(context, QD_ERROR_FORMAT, "%s: the file is empty", path);
}

qd_status qd_write_bytes(qd_context *context, FILE *stream, const void *bytes)
{
    (void)context;
    fwrite(((const qd_bytes *)bytes)->data, 1, ((const qd_bytes *)bytes)->size, stream);
    return QD_OK;
}

/* Where a path leads: a rename must replace the file behind a link, not the link. */
typedef struct destination {
    char path[PATH_MAX], folder[PATH_MAX];
    bool exists;
    struct stat old;
} destination;

static void find_folder(const char *path, char folder[PATH_MAX])
{
    char copy[PATH_MAX];
    snprintf(copy, sizeof copy, "%s", path);
    snprintf(folder, PATH_MAX, "%s", dirname(copy));
}

/* Returns an errno value. */
static int locate(const char *path, destination *to)
{
    if (!realpath(path, to->path) && snprintf(to->path, PATH_MAX, "%s", path) >= PATH_MAX)
        return ENAMETOOLONG;
    find_folder(to->path, to->folder);
    to->exists = stat(to->path, &to->old) == 0;
    if (!to->exists && (errno != ENOENT || !*path))
        return errno;
    if (to->exists && S_ISDIR(to->old.st_mode))
        return EISDIR;
    if (to->exists && access(to->path, W_OK) != 0)
        return errno;
    const bool renames = !to->exists || S_ISREG(to->old.st_mode);
    return renames && access(to->folder, W_OK | X_OK) != 0 ? errno : 0;
}

qd_status qd_check_writable(qd_context *context, const char *path)
{
    destination to;
    const int error = locate(path, &to);
    return error ? fail_to(context, "write", path, error) : QD_OK;
}

/* Unlike mkstemp(), this leaves the permissions to the user's umask. */
static FILE *create_beside(const destination *to, char *name, size_t size)
{
    FILE *file = NULL;
    for (int attempt = 0; !file && attempt < 1000; attempt++) {
        snprintf(name, size, "%s/.quadrille-%d-%d", to->folder, (int)getpid(), attempt);
        file = fopen(name, "wbxe");
        if (!file && errno != EEXIST)
            break;
    }
    if (file && to->exists)
        fchmod(fileno(file), to->old.st_mode & 0777);
    return file;
}

static qd_status write_and_close(qd_context *context, const char *path, FILE *file,
                                 qd_write_fn write, const void *content)
{
    if (!file)
        return fail_to(context, "write", path, errno);
    const qd_status status = qd_name_file(context, path, write(context, file, content));
    const bool failed = ferror(file);
    if (fclose(file) != 0 || failed)
        return fail_to(context, "write", path, errno);
    return status;
}

/* The standard stream that a name such as /dev/stdout leads to, or -1. */
static int standard_stream(const destination *to)
{
    struct stat stream;
    for (int fd = STDOUT_FILENO; to->exists && fd <= STDERR_FILENO; fd++)
        if (fstat(fd, &stream) == 0 && stream.st_dev == to->old.st_dev &&
            stream.st_ino == to->old.st_ino)
            return fd;
    return -1;
}

qd_status qd_write_file(qd_context *context, const char *path, qd_write_fn write,
                        const void *content)
{
    destination to;
    const int error = locate(path, &to);
    if (error)
        return fail_to(context, "write", path, error);
    /* Pipes, devices and the files behind our own streams must not be replaced. */
    if (standard_stream(&to) >= 0)
        return write_and_close(context, path, fdopen(dup(standard_stream(&to)), "wb"), write,
                               content);
    if (to.exists && !S_ISREG(to.old.st_mode))
        return write_and_close(context, path, fopen(path, "wbe"), write, content);

    char beside[PATH_MAX + 64];
    FILE *file = create_beside(&to, beside, sizeof beside);
    qd_status status = write_and_close(context, path, file, write, content);
    if (status == QD_OK && rename(beside, to.path) != 0)
        status = fail_to(context, "write", path, errno);
    if (status != QD_OK && file)
        unlink(beside);
    return status;
}

/* Returns an errno value. Network file systems lack the flag, and FAT lacks links. */
static int rename_unless_taken(const char *from, const char *to)
{
    if (renameat2(AT_FDCWD, from, AT_FDCWD, to, RENAME_NOREPLACE) == 0)
        return 0;
    if (errno != EINVAL || link(from, to) != 0)
        return errno;
    unlink(from);
    return 0;
}

qd_status qd_write_new_file(qd_context *context, const char *stem, const char *extension,
                            qd_write_fn write, const void *content, char *path)
{
    char name[PATH_MAX];
    char beside[PATH_MAX + 64];
    destination to = {.exists = false};
    snprintf(name, sizeof name, "%s%s", stem, extension);
    find_folder(name, to.folder);
    FILE *file = create_beside(&to, beside, sizeof beside);
    qd_status status = write_and_close(context, name, file, write, content);
    int error = 0;
    for (int number = 2; status == QD_OK && (error = rename_unless_taken(beside, name)) == EEXIST;
         number++)
        snprintf(name, sizeof name, "%s-%d%s", stem, number, extension);
    if (error)
        status = fail_to(context, "write", name, error);
    if (status == QD_OK)
        memcpy(path, name, sizeof name);
    else if (file)
        unlink(beside);
    return status;
}
