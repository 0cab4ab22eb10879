/* Telling NIfTI from other files, which needs no library. */
#include <string.h>
#include <strings.h>

#include "core/context.h"
#include "media/arrays/nifti.h"
#include "platform/gzip.h"

bool qd_is_nifti(const qd_source *file)
{
    const bool is_packed = qd_source_has(file, 0, QD_GZIP_MAGIC);
    rewind(file->stream);
    FILE *stream = is_packed ? qd_gzip_reader(file->stream) : file->stream;
    uint32_t size = 0; /* of its header, in either byte order */
    const bool is_read = stream && fread(&size, sizeof size, 1, stream) == 1;
    if (stream && is_packed)
        fclose(stream);
    size = size > UINT16_MAX ? __builtin_bswap32(size) : size;
    return is_read && (size == 348 || size == 540);
}

const char *qd_nifti_extension(const char *path)
{
    static const char *const extensions[] = {".nii", ".nii.gz"};
    for (int i = 0; i < QD_COUNT(extensions); i++) {
        const size_t length = strlen(extensions[i]);
        if (strlen(path) >= length && strcasecmp(path + strlen(path) - length, extensions[i]) == 0)
            return path + strlen(path) - length;
    }
    return NULL;
}

const char *qd_extension_of(const char *path)
{
    const char *nifti = qd_nifti_extension(path);
    return nifti ? nifti : strrchr(basename(path), '.');
}
