/* NIfTI, beyond reading and writing it. */
#ifndef QD_MEDIA_ARRAYS_NIFTI_H
#define QD_MEDIA_ARRAYS_NIFTI_H

#include "platform/input.h"

/* By its first bytes, under any gzip. */
bool qd_is_nifti(const qd_source *file);

/* The extension that says so, as .nii.gz; or NULL. */
const char *qd_nifti_extension(const char *path);

/* That, or else from the last dot of the file's own name; or NULL. */
const char *qd_extension_of(const char *path);

/* Of headers as a qd_metadata keeps them: whether their voxels lie in the same places; and moving
 * the first voxel to another of its slice. */
bool qd_nifti_agree(qd_bytes one, qd_bytes other);
void qd_nifti_crop(qd_bytes header_bytes, int x, int y);

#endif
