/* Headless contexts on EGL's device platform, which needs no display server. */
#include "gl/headless.h"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <stdlib.h>
#include <string.h>

#include "core/context.h"

enum { MAX_DEVICES = 32 };

struct qd_headless {
    EGLDisplay display;
    EGLContext context;
    struct {
        EGLenum api;
        EGLDisplay display;
        EGLContext context;
        EGLSurface draw, read;
    } before;
};

static bool is_software(EGLDeviceEXT device)
{
    const PFNEGLQUERYDEVICESTRINGEXTPROC query =
        (PFNEGLQUERYDEVICESTRINGEXTPROC)eglGetProcAddress("eglQueryDeviceStringEXT");
    const char *extensions = query ? query(device, EGL_EXTENSIONS) : NULL;
    return extensions && strstr(extensions, "EGL_MESA_device_software");
}

/* EGL promises no order, so put the GPUs first. */
static int list_devices(EGLDeviceEXT devices[MAX_DEVICES])
{
    const PFNEGLQUERYDEVICESEXTPROC query =
        (PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT");
    EGLDeviceEXT found[MAX_DEVICES];
    EGLint count = 0;
    if (!query || !query(MAX_DEVICES, found, &count))
        return 0;
    int listed = 0;
    for (int software = 0; software <= 1; software++)
        for (int i = 0; i < count; i++)
            if (is_software(found[i]) == software)
                devices[listed++] = found[i];
    return listed;
}

int qd_headless_count(bool gpus_only)
{
    EGLDeviceEXT devices[MAX_DEVICES];
    int count = list_devices(devices);
    while (gpus_only && count > 0 && is_software(devices[count - 1]))
        count--;
    return count;
}

static EGLContext create_context(EGLDisplay display)
{
    // clang-format off
    static const EGLint attributes[] = {
        EGL_CONTEXT_MAJOR_VERSION, 3,
        EGL_CONTEXT_MINOR_VERSION, 3,
        EGL_CONTEXT_OPENGL_PROFILE_MASK, EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
        EGL_NONE};
    // clang-format on
    const EGLenum api = eglQueryAPI();
    EGLContext made = EGL_NO_CONTEXT;
    if (eglInitialize(display, NULL, NULL) && eglBindAPI(EGL_OPENGL_API))
        made = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes);
    eglBindAPI(api);
    return made;
}

qd_status qd_headless_create(qd_context *context, int index, qd_headless **headless)
{
    EGLDeviceEXT devices[MAX_DEVICES];
    const int count = list_devices(devices);
    if (count == 0)
        return qd_fail(context, QD_ERROR_GL, "no OpenGL driver was found");
    if (index < 0 || index >= count)
        return qd_fail(context, QD_ERROR_GL, "there is no OpenGL device gl:%d; the last is gl:%d",
                       index, count - 1);
    qd_headless *made = calloc(1, sizeof *made);
    if (!made)
        return qd_out_of_memory(context);
    made->display = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, devices[index], NULL);
    made->context = create_context(made->display);
    if (made->context == EGL_NO_CONTEXT) {
        free(made);
        return qd_fail(context, QD_ERROR_GL, "device gl:%d cannot start OpenGL 3.3", index);
    }
    *headless = made;
    return QD_OK;
}

/* The display stays initialised: every context on the device shares it, and EGL counts no users. */
void qd_headless_destroy(qd_headless *headless)
{
    if (headless)
        eglDestroyContext(headless->display, headless->context);
    free(headless);
}

bool qd_headless_bind(qd_headless *headless)
{
    headless->before.api = eglQueryAPI();
    headless->before.display = eglGetCurrentDisplay();
    headless->before.context = eglGetCurrentContext();
    headless->before.draw = eglGetCurrentSurface(EGL_DRAW);
    headless->before.read = eglGetCurrentSurface(EGL_READ);
    eglBindAPI(EGL_OPENGL_API);
    if (eglMakeCurrent(headless->display, EGL_NO_SURFACE, EGL_NO_SURFACE, headless->context))
        return true;
    eglBindAPI(headless->before.api);
    return false;
}

void qd_headless_unbind(qd_headless *headless)
{
    eglMakeCurrent(headless->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglBindAPI(headless->before.api);
    if (headless->before.context != EGL_NO_CONTEXT)
        eglMakeCurrent(headless->before.display, headless->before.draw, headless->before.read,
                       headless->before.context);
}
