#include "cli/run/files.h"

#include <errno.h>
#include <fts.h>
#include <string.h>
#include <strings.h>

#include "cli/run/paths.h"
#include "core/context.h"
#include "media/arrays/nifti.h"
#include "media/video/video.h"

/* Some of these cannot be read, and the user must hear of that. */
static const char PICTURE_EXTENSIONS[] =
    " png jpg jpeg jpe tif tiff webp bmp gif tga pnm pbm pgm ppm pam pfm heic heif avif jxl ";
static const char VIDEO_EXTENSIONS[] =
    " mp4 m4v mov webm mkv avi nut y4m mpg mpeg ts mts m2ts wmv flv ogv 3gp mxf dv vob ivf rm ";

static bool has_extension(const char *path, const char *extensions)
{
    char word[16];
    const char *dot = strrchr(path, '.');
    return dot && snprintf(word, sizeof word, " %s ", dot + 1) < (int)sizeof word &&
           !strchr(dot, ' ') && strcasestr(extensions, word);
}

bool is_video_file(const char *path)
{
    return qd_looks_like_video(path) ||
           (has_extension(path, VIDEO_EXTENSIONS) && !qd_looks_like_picture(path));
}

bool may_be_media(const char *path)
{
    return has_extension(path, PICTURE_EXTENSIONS) || has_extension(path, VIDEO_EXTENSIONS) ||
           qd_nifti_extension(path) || qd_looks_like_picture(path) || qd_looks_like_video(path);
}

static int by_name(const FTSENT **one, const FTSENT **other)
{
    return strcmp((*one)->fts_name, (*other)->fts_name);
}

static bool is_passed_over(const FTSENT *entry, const avoided_folders *avoided)
{
    if (entry->fts_level == 0 || entry->fts_name[0] == '.')
        return entry->fts_level > 0;
    bool is_avoided = false;
    for (int i = 0; avoided && entry->fts_info == FTS_D && i < avoided->count; i++)
        if (avoided->paths[i] && is_same_file(entry->fts_path, avoided->paths[i]))
            is_avoided = avoided->were_met[i] = true;
    return is_avoided;
}

/* The list that it belongs in, or NULL. */
static qd_names *list_for(const FTSENT *entry, qd_names *files, qd_names *others)
{
    const int kind = entry->fts_info;
    if (kind == FTS_D || kind == FTS_DP || kind == FTS_DC)
        return NULL;
    if (entry->fts_level == 0 || kind == FTS_DNR || kind == FTS_ERR || kind == FTS_NS)
        return files;
    return kind != FTS_DEFAULT && may_be_media(entry->fts_path) ? files : others;
}

qd_status list_files(qd_context *context, const char *operand, const avoided_folders *avoided,
                     qd_names *files, qd_names *others)
{
    FTS *tree = fts_open((char *[]){(char *)operand, NULL}, FTS_LOGICAL | FTS_NOCHDIR, by_name);
    if (!tree)
        return qd_fail_to(context, "read", operand, errno);
    qd_status status = QD_OK;
    for (FTSENT *entry; status == QD_OK && (entry = fts_read(tree));) {
        if (is_passed_over(entry, avoided)) {
            fts_set(tree, entry, FTS_SKIP);
            continue;
        }
        qd_names *list = list_for(entry, files, others);
        status = list ? qd_names_add(context, list, entry->fts_path) : QD_OK;
    }
    fts_close(tree);
    return status;
}

void mention_others(qd_context *context, const qd_names *others)
{
    if (others->count == 1)
        qd_notice(context, "%s: passed over, as no picture or video", others->names[0]);
    else if (others->count > 1)
        qd_notice(context, "%s and %d more: passed over, as no pictures or videos",
                  others->names[0], others->count - 1);
}
