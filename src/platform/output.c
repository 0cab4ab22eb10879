#include "platform/output.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/context.h"
#include "core/hash.h"
#include "core/numeric.h"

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
    int stream; /* the standard stream that it is, or -1 */
} destination;

static void find_folder(const char *path, char folder[PATH_MAX])
{
    char copy[PATH_MAX];
    snprintf(copy, sizeof copy, "%s", path);
    snprintf(folder, PATH_MAX, "%s", dirname(copy));
}

static int standard_stream(const struct stat *file)
{
    struct stat stream;
    for (int fd = STDOUT_FILENO; fd <= STDERR_FILENO; fd++)
        if (fstat(fd, &stream) == 0 && stream.st_dev == file->st_dev &&
            stream.st_ino == file->st_ino)
            return fd;
    return -1;
}

/* Pipes, devices and the files behind our own streams must not be replaced. */
static bool takes_draft(const destination *to)
{
    return to->stream < 0 && (!to->exists || S_ISREG(to->old.st_mode));
}

/* Returns an errno value. */
static int locate(const char *path, destination *to)
{
    /* By its descriptor: if that is closed, the name is a dead link. */
    if (strcmp(path, QD_STANDARD_OUTPUT) == 0) {
        *to = (destination){.stream = STDOUT_FILENO};
        const int flags = fcntl(STDOUT_FILENO, F_GETFL);
        return flags < 0 || (flags & O_ACCMODE) == O_RDONLY ? EBADF : 0;
    }
    if (!realpath(path, to->path) && snprintf(to->path, PATH_MAX, "%s", path) >= PATH_MAX)
        return ENAMETOOLONG;
    find_folder(to->path, to->folder);
    to->exists = stat(to->path, &to->old) == 0;
    if (!to->exists && (errno != ENOENT || !*path))
        return errno;
    if (!to->exists && lstat(to->path, &to->old) == 0) /* a dead link is not ours to replace */
        return ENOENT;
    to->stream = to->exists ? standard_stream(&to->old) : -1;
    if (to->stream >= 0)
        return 0;
    if (to->exists && S_ISDIR(to->old.st_mode))
        return EISDIR;
    if (to->exists && access(to->path, W_OK) != 0)
        return errno;
    return takes_draft(to) && access(to->folder, W_OK | X_OK) != 0 ? errno : 0;
}

static void name_fixed_draft(const destination *to, char name[QD_DRAFT_NAME])
{
    const char *slash = strrchr(to->path, '/');
    snprintf(name, QD_DRAFT_NAME, "%s/.quadrille-%016llx", to->folder,
             (unsigned long long)qd_hash_text(QD_HASH_START, slash ? slash + 1 : to->path));
}

void qd_draft_forget(const char *path)
{
    destination to;
    char name[QD_DRAFT_NAME];
    if (locate(path, &to) != 0 || !takes_draft(&to))
        return;
    name_fixed_draft(&to, name);
    const int draft = open(name, O_WRONLY | O_CLOEXEC);
    if (draft < 0)
        return;
    if (flock(draft, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK)
        unlink(name);
    close(draft);
}

/* Through a descriptor of its own, so that the lock outlasts the draft's stream. */
static int lock_draft(const char *name)
{
    const int lock = open(name, O_WRONLY | O_CLOEXEC);
    if (lock >= 0)
        flock(lock, LOCK_EX | LOCK_NB);
    return lock;
}

/* Unlike mkstemp(), this leaves the permissions to the user's umask. The draft is listed before it
 * exists, so that no interruption can miss it; the list's address keeps other threads' names apart.
 */
static FILE *create_draft(qd_drafts *drafts, const destination *to)
{
    const int slot = drafts->count;
    errno = EMFILE;
    for (int attempt = 0; slot < QD_MAX_DRAFTS && attempt < 1000; attempt++) {
        char *name = drafts->files[slot].beside;
        if (drafts->has_fixed_names && attempt == 0)
            name_fixed_draft(to, name);
        else
            snprintf(name, QD_DRAFT_NAME, "%s/.quadrille-%d-%x-%d", to->folder, (int)getpid(),
                     (unsigned)(uintptr_t)name, attempt);
        memcpy(drafts->files[slot].place, to->path, PATH_MAX);
        drafts->files[slot].lock = -1;
        drafts->count = slot + 1;
        FILE *file = fopen(name, "w+bxe"); /* libtiff reads a page back to link the next */
        if (file && drafts->has_fixed_names)
            drafts->files[slot].lock = lock_draft(name);
        if (file && to->exists)
            fchmod(fileno(file), to->old.st_mode & 0777);
        if (file)
            return file;
        drafts->count = slot;
        if (errno != EEXIST)
            break;
    }
    return NULL;
}

const char *qd_draft_of(const qd_drafts *drafts, const char *path)
{
    destination to;
    const bool has_draft = locate(path, &to) == 0 && takes_draft(&to);
    for (int i = 0; has_draft && i < drafts->count; i++)
        if (strcmp(drafts->files[i].place, to.path) == 0)
            return drafts->files[i].beside;
    return NULL;
}

static void discard_from(qd_drafts *drafts, int first)
{
    for (int i = first; i < drafts->count; i++) {
        unlink(drafts->files[i].beside);
        if (drafts->files[i].lock >= 0)
            close(drafts->files[i].lock);
    }
    drafts->count = first;
}

void qd_drafts_discard(qd_drafts *drafts)
{
    discard_from(drafts, 0);
}

qd_status qd_drafts_publish(qd_context *context, qd_drafts *drafts)
{
    qd_status status = QD_OK;
    for (int i = 0; status == QD_OK && i < drafts->count; i++) {
        if (rename(drafts->files[i].beside, drafts->files[i].place) != 0)
            status = qd_fail_to(context, "write", drafts->files[i].place, errno);
        else
            drafts->files[i].beside[0] = '\0'; /* the name is free for others now */
    }
    qd_drafts_discard(drafts);
    return status;
}

/* Permissions do not tell all: root passes them, on a file system that takes no files. The trial is
 * among the caller's drafts, so that an interruption removes it. */
qd_status qd_check_writable(qd_context *context, qd_drafts *drafts, const char *path)
{
    destination to;
    qd_drafts own = {0};
    qd_drafts *list = drafts ? drafts : &own;
    int error = locate(path, &to);
    if (!error && takes_draft(&to)) {
        const int kept = list->count;
        FILE *file = create_draft(list, &to);
        error = file ? 0 : errno;
        discard_from(list, kept);
        if (file)
            fclose(file);
    }
    return error ? qd_fail_to(context, "write", path, error) : QD_OK;
}

qd_status qd_draft_open(qd_context *context, qd_drafts *drafts, const char *path, FILE **stream)
{
    destination to;
    const int error = locate(path, &to);
    if (error)
        return qd_fail_to(context, "write", path, error);
    if (takes_draft(&to))
        *stream = create_draft(drafts, &to);
    else if (to.stream >= 0)
        *stream = fdopen(fcntl(to.stream, F_DUPFD_CLOEXEC, 0), "wb");
    else
        *stream = fopen(path, "wbe");
    return *stream ? QD_OK : qd_fail_to(context, "write", path, errno);
}

qd_status qd_draft_close(qd_context *context, const char *path, FILE *stream)
{
    const bool failed = ferror(stream);
    return fclose(stream) != 0 || failed ? qd_fail_to(context, "write", path, errno) : QD_OK;
}

static qd_status fill_and_close(qd_context *context, const char *path, FILE *stream,
                                qd_write_fn write, const void *content)
{
    const locale_t locale = qd_use_c_locale();
    const qd_status status = qd_name_file(context, path, write(context, stream, content));
    qd_restore_locale(locale);
    QD_TRY(qd_draft_close(context, path, stream));
    return status;
}

qd_status qd_write_file(qd_context *context, qd_drafts *drafts, const char *path, qd_write_fn write,
                        const void *content)
{
    qd_drafts own = {0};
    FILE *stream = NULL;
    QD_TRY(qd_draft_open(context, drafts ? drafts : &own, path, &stream));
    const qd_status status = fill_and_close(context, path, stream, write, content);
    if (status == QD_OK)
        return qd_drafts_publish(context, &own);
    qd_drafts_discard(&own);
    return status;
}

/* Returns an errno value. Network file systems lack the flag, and FAT lacks links. */
static int rename_unless_taken(const char *from, const char *to)
{
    if (renameat2(AT_FDCWD, from, AT_FDCWD, to, RENAME_NOREPLACE) == 0)
        return 0;
    return errno != EINVAL || link(from, to) != 0 ? errno : 0;
}

qd_status qd_write_new_file(qd_context *context, qd_drafts *drafts, const char *stem,
                            const char *extension, qd_write_fn write, const void *content,
                            char *path)
{
    char name[PATH_MAX];
    destination to = {.exists = false};
    snprintf(name, sizeof name, "%s%s", stem, extension);
    find_folder(name, to.folder);
    FILE *stream = create_draft(drafts, &to);
    if (!stream)
        return qd_fail_to(context, "write", name, errno);
    qd_status status = fill_and_close(context, name, stream, write, content);
    const char *beside = drafts->files[drafts->count - 1].beside;
    int error = 0;
    for (int number = 2; status == QD_OK && (error = rename_unless_taken(beside, name)) == EEXIST;
         number++)
        snprintf(name, sizeof name, "%s-%d%s", stem, number, extension);
    if (error)
        status = qd_fail_to(context, "write", name, error);
    if (status == QD_OK)
        memcpy(path, name, sizeof name);
    qd_drafts_discard(drafts);
    return status;
}
