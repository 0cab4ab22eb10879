/* Starting the engine on a context, entering and leaving it, and turning GL errors into statuses.
 */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/numeric.h"
#include "gl/engine.h"
#include "gl/headless.h"
#include "platform/machine.h"

static const char GLX_HINT[] = "; if a GLX context is current, adopt it or use another thread";

/* GLEW's pointers are process-wide, so load them once. Debian's GLEW is built for GLX, and under
 * EGL it reports a missing GLX display after it has loaded everything that we need. */
static bool load_functions(void)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    if (!GLEW_VERSION_3_3) {
        glewExperimental = GL_TRUE;
        glewInit();
    }
    const bool loaded = GLEW_VERSION_3_3;
    pthread_mutex_unlock(&lock);
    return loaded;
}

/* Returns the first one. The bound is for a lost context, which may report errors for ever. */
static GLenum drain_errors(void)
{
    const GLenum first = glGetError();
    for (int i = 0; first != GL_NO_ERROR && i < 16; i++)
        glGetError();
    return first;
}

/* OpenGL may report a reset only once, so it is remembered. It replaces an earlier failure, which
 * may be only a symptom. */
static void check_for_reset(qd_gl *gl, GLenum error)
{
    const bool can_ask = gl->is_current && gl->features & QD_GL_ROBUSTNESS;
    gl->is_lost |=
        error == GL_CONTEXT_LOST || (can_ask && glGetGraphicsResetStatusARB() != GL_NO_ERROR);
    if (gl->is_lost)
        gl->status =
            qd_fail(gl->context, QD_ERROR_GL,
                    "the driver reset the OpenGL device, and its work is lost: it may have "
                    "been busy for too long, or faulted");
}

/* The context is current. */
static qd_status start(qd_gl *gl)
{
    const char *version = (const char *)glGetString(GL_VERSION);
    if (!version)
        return qd_fail(gl->context, QD_ERROR_GL, "no OpenGL context is current");
    if (strverscmp(version, "3.3") < 0 || strstr(version, "OpenGL ES") || !load_functions())
        return qd_fail(gl->context, QD_ERROR_GL, "OpenGL 3.3 is needed, and this is %s", version);
    snprintf(gl->renderer, sizeof gl->renderer, "%s", (const char *)glGetString(GL_RENDERER));
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &gl->max_side);
    gl->features = qd_gl_features();
    glGenVertexArrays(1, &gl->vertex_array);
    return QD_OK;
}

static qd_status start_headless(qd_gl *gl, int index)
{
    QD_TRY(qd_headless_create(gl->context, index, &gl->headless));
    if (!qd_headless_bind(gl->headless, &gl->counts.binds))
        return qd_fail(gl->context, QD_ERROR_GL, "device gl:%d cannot be made current%s", index,
                       GLX_HINT);
    const qd_status status = start(gl);
    if (status == QD_OK)
        qd_gl_reset_state(gl->features);
    qd_headless_unbind(gl->headless, false);
    return status;
}

static qd_status create(qd_context *context, bool adopt, int index, qd_gl **gl)
{
    qd_gl *made = calloc(1, sizeof *made);
    if (!made)
        return qd_out_of_memory(context);
    made->context = context;
    const qd_status status = adopt ? start(made) : start_headless(made, index);
    if (status != QD_OK) {
        qd_headless_destroy(made->headless);
        free(made);
        return status;
    }
    *gl = made;
    return QD_OK;
}

int qd_gl_device_count(void)
{
    return qd_headless_count().all;
}

int qd_gl_gpu_count(void)
{
    return qd_has_gpu_node("") ? qd_headless_count().gpus : 0;
}

bool qd_gl_explain_missing_gpu(char *sentence, size_t room)
{
    const qd_device_counts seen = qd_headless_count();
    const char *reason = qd_why_gpu_is_missing("", seen.gpus > 0, seen.nvidia > 0);
    snprintf(sentence, room, "%s", reason ? reason : "");
    return reason != NULL;
}

qd_status qd_gl_open(qd_context *context, int index, qd_gl **gl)
{
    return create(context, false, index, gl);
}

qd_status qd_gl_adopt(qd_context *context, qd_gl **gl)
{
    return create(context, true, 0, gl);
}

void qd_gl_close(qd_gl *gl)
{
    if (!gl)
        return;
    gl->stays_current = false;
    qd_gl_enter(gl);
    qd_gl_empty_pool(gl);
    qd_gl_delete_programs(gl);
    if (gl->is_current)
        glDeleteVertexArrays(1, &gl->vertex_array);
    qd_gl_leave(gl);
    qd_headless_destroy(gl->headless);
    free(gl);
}

int qd_gl_max_side(const qd_gl *gl)
{
    return gl->max_side;
}

bool qd_gl_packs_densely(const qd_gl *gl)
{
    return gl->packing_is_set ? gl->packs_densely : qd_gl_is_software(gl);
}

void qd_gl_set_packing(qd_gl *gl, bool densely)
{
    gl->packing_is_set = true;
    gl->packs_densely = densely;
}

void qd_gl_reject(qd_gl *gl, const char *what)
{
    qd_gl_fail(gl, QD_ERROR_GL, "the OpenGL device got the %s wrong", what);
}

const char *qd_gl_renderer(const qd_gl *gl)
{
    return gl->renderer;
}

bool qd_gl_is_software(const qd_gl *gl)
{
    /* Zink and ANGLE give their own name, and then that of the Vulkan device beneath. */
    static const char *const names[] = {"llvmpipe", "softpipe",    "lavapipe",
                                        "swrast",   "SwiftShader", "Software Rasterizer"};
    for (int i = 0; i < QD_COUNT(names); i++)
        if (strcasestr(gl->renderer, names[i]))
            return true;
    return false;
}

qd_gl_counts qd_gl_count(const qd_gl *gl)
{
    return gl->counts;
}

void qd_gl_stay_current(qd_gl *gl)
{
    gl->stays_current = true;
}

void qd_gl_enter(qd_gl *gl)
{
    if (gl->depth++ > 0)
        return;
    gl->status = QD_OK;
    gl->is_current = gl->headless ? qd_headless_bind(gl->headless, &gl->counts.binds)
                                  : glGetString(GL_VERSION) != 0;
    if (!gl->is_current) {
        qd_gl_fail(gl, QD_ERROR_GL, "the OpenGL context is not available on this thread%s",
                   gl->headless ? GLX_HINT : "");
        return;
    }
    if (!gl->headless) {
        qd_gl_save_state(&gl->saved, gl->features);
        qd_gl_reset_state(gl->features);
    }
    check_for_reset(gl, drain_errors());
}

void qd_gl_leave(qd_gl *gl)
{
    if (--gl->depth > 0 || !gl->is_current)
        return;
    qd_gl_collect_compile_times(gl);
    if (gl->stays_current)
        glFlush(); /* as unbinding does */
    if (gl->headless)
        qd_headless_unbind(gl->headless, gl->stays_current);
    else
        qd_gl_restore_state(&gl->saved, gl->features);
    gl->is_current = false;
}

void qd_gl_enter_second(qd_gl *gl, qd_gl *second)
{
    qd_gl_flush(gl);
    qd_gl_enter(second);
    if (gl->status != QD_OK)
        second->status = gl->status;
}

void qd_gl_leave_second(qd_gl *gl, qd_gl *second)
{
    if (qd_gl_status(second) != QD_OK)
        qd_gl_fail(gl, second->status, "gl:%d: %s", qd_max(second->context->params.gl_index, 0),
                   second->context->error);
    qd_gl_leave(second);
}

qd_status qd_gl_status(qd_gl *gl)
{
    const GLenum error = gl->is_current ? drain_errors() : GL_NO_ERROR;
    check_for_reset(gl, error);
    if (error == GL_OUT_OF_MEMORY)
        qd_gl_fail(gl, QD_ERROR_MEMORY, "the OpenGL device is out of memory");
    else if (error != GL_NO_ERROR)
        qd_gl_fail(gl, QD_ERROR_GL, "OpenGL reported error 0x%04x", error);
    return gl->status;
}

void qd_gl_flush(qd_gl *gl)
{
    if (gl->status == QD_OK)
        glFlush();
}

void qd_gl_finish(qd_gl *gl)
{
    if (gl->status != QD_OK)
        return;
    gl->counts.waits++;
    glFinish();
    qd_gl_collect_compile_times(gl);
}
