/* The OpenGL state that passes depend on or change: saved and restored around an adopted context.
 */
#ifndef QD_GL_STATE_H
#define QD_GL_STATE_H

#include <GL/glew.h>

#include "gl/gl.h"

enum { QD_GL_SWITCHES = 14, QD_GL_BLEND_SETTINGS = 6, QD_GL_PIXEL_STORES = 12 };

typedef struct qd_gl_state {
    GLint program, vertex_array, draw_framebuffer, read_framebuffer, pack_buffer, unpack_buffer;
    GLint viewport[4], polygon_mode[2], active_unit, clamp_read;
    GLint flat[QD_MAX_INPUTS], layered[QD_MAX_INPUTS], samplers[QD_MAX_INPUTS];
    GLint pixel_stores[QD_GL_PIXEL_STORES];
    GLboolean switches[QD_GL_SWITCHES];
    GLboolean blends[QD_MAX_TARGET_LAYERS], colour_masks[QD_MAX_TARGET_LAYERS][4];
    GLenum blending[QD_GL_BLEND_SETTINGS];
    GLfloat point_size;
} qd_gl_state;

void qd_gl_save_state(qd_gl_state *state);
void qd_gl_restore_state(const qd_gl_state *state);

/* Sets the state that passes expect. */
void qd_gl_reset_state(void);

#endif
