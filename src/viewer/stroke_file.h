/* Reading strokes from files: those of the command line, and those dropped on the window. */
#ifndef QD_VIEWER_STROKE_FILE_H
#define QD_VIEWER_STROKE_FILE_H

#include "viewer/state.h"

/* Goes to the mode that paints so, and replaces its strokes by the file's, as one edit. The file is
 * a layer, or a painted copy of the picture. */
qd_status load_strokes(viewer_state *state, painting kind, const char *path);

/* Likewise, but the outcome is a message. */
void load_dropped_strokes(viewer_state *state, painting kind, const char *path);

/* Opens the pictures, and then loads the strokes. It asks about a file that could be either. */
void drop_files(viewer_state *state, int count, const char *const *paths);

#endif
