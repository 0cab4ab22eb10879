/* The shader engine, as the methods see it. No OpenGL header is needed to use it.
 *
 * Work happens between qd_gl_enter() and qd_gl_leave(). The first failure sticks: every later call
 * does nothing, and qd_gl_status() reports it. So a method states its passes one after another and
 * checks once, before it trusts what it read back. */
#ifndef QD_GL_GL_H
#define QD_GL_GL_H

#include <stdbool.h>

#include "quadrille.h"

typedef struct qd_gl qd_gl;

/* ---- Devices -------------------------------------------------------------------------------- */

int qd_gl_device_count(void);

/* Loads no driver on a machine that has no GPU's device node. */
int qd_gl_gpu_count(void);

/* If the machine has a GPU that is not among the devices, says why in one sentence. */
bool qd_gl_explain_missing_gpu(char *sentence, size_t room);

/* A headless device by its number, GPUs first. */
qd_status qd_gl_open(qd_context *context, int index, qd_gl **gl);
qd_status qd_gl_adopt(qd_context *context, qd_gl **gl);
void qd_gl_close(qd_gl *gl);

const char *qd_gl_renderer(const qd_gl *gl);
bool qd_gl_is_software(const qd_gl *gl);
int qd_gl_max_side(const qd_gl *gl); /* of a texture */

/* Whether a fragment should take on many pixels. A software renderer pays for each fragment, and a
 * GPU needs many to stay busy. Tests may set it, for the jobs that they create afterwards. */
bool qd_gl_packs_densely(const qd_gl *gl);
void qd_gl_set_packing(qd_gl *gl, bool densely);

/* Fails as the engine does, for a method that finds that the device got its `what` wrong. */
void qd_gl_reject(qd_gl *gl, const char *what);

/* Makes a headless context current, or saves an adopted one's state. Calls nest, and each needs its
 * qd_gl_leave(), even after a failure. The outermost one forgets the last failure. */
void qd_gl_enter(qd_gl *gl);
void qd_gl_leave(qd_gl *gl);

/* For work on a second device while `gl` is entered. Between the two, only `second` may be used. A
 * failure of either is a failure of both. */
void qd_gl_enter_second(qd_gl *gl, qd_gl *second);
void qd_gl_leave_second(qd_gl *gl, qd_gl *second);

/* From now on qd_gl_leave() flushes a headless context and leaves it current, so the context
 * belongs to this thread until it is closed. It still gives way to a context that it found current.
 */
void qd_gl_stay_current(qd_gl *gl);

qd_status qd_gl_status(qd_gl *gl);

/* Has the device start on the passes so far. */
void qd_gl_flush(qd_gl *gl);

/* Waits until all passes have run. */
void qd_gl_finish(qd_gl *gl);

/* ---- Measuring ------------------------------------------------------------------------------ */

/* Running totals of what costs a GPU time. */
typedef struct qd_gl_counts {
    long passes;
    long waits;       /* for the device to finish, other than in a read */
    long reads;       /* that block: into memory, or out of a pixel buffer */
    long allocations; /* of textures that the pool did not have */
    long binds;       /* of a headless context to a thread */
    size_t bytes_read, bytes_uploaded;
} qd_gl_counts;

qd_gl_counts qd_gl_count(const qd_gl *gl);

/* The time that has gone into compiling shaders, for timers to subtract. */
double qd_gl_compile_seconds(const qd_gl *gl);

/* Times calls without waiting for the device. It starts zeroed. Use it between qd_gl_enter() and
 * qd_gl_leave(), or with a NULL `gl` for work on the CPU. */
typedef struct qd_stopwatch {
    /* How long the host or the device worked on the calls between each start and stop, less the
     * compiling of shaders. Until it is settled, it lacks what the device has yet to do. */
    double seconds;
    double earlier;    /* the seconds before the latest interval */
    double begin, end; /* of that interval, by qd_now() */
    unsigned query;    /* for when the device reaches the last stop */
    bool is_pending;   /* that query */
} qd_stopwatch;

void qd_stopwatch_start(qd_stopwatch *watch, qd_gl *gl);
void qd_stopwatch_stop(qd_stopwatch *watch, qd_gl *gl);

/* After a stop: waits for the device, if it is still at work on the timed calls. */
void qd_stopwatch_settle(qd_stopwatch *watch, qd_gl *gl);

/* Keeps `seconds`. Works after a failure too. */
void qd_stopwatch_free(qd_stopwatch *watch, qd_gl *gl);

/* ---- Textures ------------------------------------------------------------------------------- */

typedef enum qd_format {
    QD_R8UI,
    QD_R16UI,
    QD_R32UI,
    QD_RG32UI,
    QD_RG32F,
    QD_R8,
    QD_RG8,
    QD_RGBA8,
    QD_R16,
    QD_RG16,
    QD_RGBA16,
    QD_R32F,
    QD_RGBA32UI,
    QD_RGBA32F,
} qd_format;

enum { QD_MAX_TARGET_LAYERS = 8 }; /* the draw buffers that OpenGL 3.3 promises */

typedef struct qd_texture {
    qd_format format;
    int width, height;
    int layers; /* 0 for a sampler2D, more for a sampler2DArray */
    unsigned name, framebuffer;
    int first_attached; /* of the layers that the framebuffer has */
    struct qd_texture *next_idle;
} qd_texture;

/* Takes a texture from the pool, with undefined contents. NULL after a failure. */
qd_texture *qd_gl_texture(qd_gl *gl, qd_format format, int width, int height, int layers);

/* Returns a texture, or NULL, to the pool. Works after a failure too. */
void qd_gl_release(qd_gl *gl, qd_texture *texture);

/* One layer, top row first. `stride` is in bytes, a multiple of the texel's; 0 means packed. */
void qd_gl_upload(qd_gl *gl, qd_texture *texture, int layer, const void *data, size_t stride);
void qd_gl_read(qd_gl *gl, qd_texture *texture, int layer, void *data, size_t stride);

/* Sets every value of a texture that is not of integers. */
void qd_gl_fill(qd_gl *gl, qd_texture *texture, float value);

/* Fills a flat texture row by row with fewer texels than it has. */
void qd_gl_upload_list(qd_gl *gl, qd_texture *texture, const void *data, size_t texels);

typedef struct qd_rows {
    int first, end;
} qd_rows;

/* As qd_gl_upload() and qd_gl_read(), for some of the rows. `data` is the first of those. */
void qd_gl_upload_rows(qd_gl *gl, qd_texture *texture, int layer, qd_rows rows, const void *data,
                       size_t stride);
void qd_gl_read_rows(qd_gl *gl, qd_texture *texture, int layer, qd_rows rows, void *data,
                     size_t stride);

/* Between flat textures of one format and width. */
void qd_gl_copy(qd_gl *gl, qd_texture *from, qd_texture *to, qd_rows rows);

/* A copy of a flat texture on a second device, which is not entered. NULL after a failure. */
qd_texture *qd_gl_copy_to_second(qd_gl *gl, qd_texture *texture, qd_gl *second);

/* A pass reads `front` and draws `back`; then they swap. */
typedef struct qd_pingpong {
    qd_texture *front, *back;
} qd_pingpong;

qd_pingpong qd_gl_pingpong(qd_gl *gl, qd_format format, int width, int height, int layers);
void qd_gl_release_pingpong(qd_gl *gl, qd_pingpong *pair);

static inline void qd_swap(qd_pingpong *pair)
{
    *pair = (qd_pingpong){.front = pair->back, .back = pair->front};
}

/* The random texture that glsl/common/random.glsl reads. */
struct qd_noise;
qd_texture *qd_gl_noise(qd_gl *gl, const struct qd_noise *noise);

/* ---- Images --------------------------------------------------------------------------------- */

/* A flat texture for an image of that shape. glsl/common/image.glsl reads it. */
qd_texture *qd_gl_image_texture(qd_gl *gl, const qd_image *shape);

/* The same, with the image in it. */
qd_texture *qd_gl_image(qd_gl *gl, const qd_image *image);

/* A pixel buffer object, through which a transfer goes on while the CPU does. It starts as 0. */
typedef unsigned qd_gl_buffer;

void qd_gl_delete_buffer(qd_gl *gl, qd_gl_buffer *buffer);

/* `via` may be NULL. */
void qd_gl_upload_image(qd_gl *gl, qd_texture *texture, const qd_image *image, qd_gl_buffer *via);

/* Into a packed image; or, given `via`, into that buffer, for qd_gl_collect(). */
void qd_gl_read_image(qd_gl *gl, qd_texture *texture, const qd_image *image, qd_gl_buffer *via);
void qd_gl_collect(qd_gl *gl, qd_gl_buffer buffer, const qd_image *image);

/* From a texture that is not the engine's. */
void qd_gl_copy_foreign(qd_gl *gl, unsigned name, qd_texture *to);

/* ---- Passes --------------------------------------------------------------------------------- */

enum { QD_MAX_INPUTS = 16, QD_MAX_UNIFORMS = 14 };

typedef struct qd_sampler {
    const char *name;
    const qd_texture *texture;
} qd_sampler;

/* The shader's declaration says how `values` is read: as floats, ints or unsigned ints, and how
 * many of them. */
typedef struct qd_uniform {
    const char *name;
    const void *values;
} qd_uniform;

#define QD_FLOATS(...) ((const float[]){__VA_ARGS__})
#define QD_INTS(...) ((const int[]){__VA_ARGS__})

/* Inputs and uniforms that the shader does not use are ignored; one that it needs and is not given
 * is a failure. */
typedef struct qd_pass {
    const char *shader;  /* a path under glsl/ */
    const char *defines; /* lines for the top of the shader, or NULL; each set compiles once */
    qd_sampler inputs[QD_MAX_INPUTS];
    qd_uniform uniforms[QD_MAX_UNIFORMS];
    qd_texture *target; /* layer first_layer + n receives the shader's output n */
    int first_layer;    /* a multiple of QD_MAX_TARGET_LAYERS */
    qd_rows rows;       /* of the target, if not all */
    int fetches;        /* about how many a fragment makes, if that can be hundreds */
    /* If not 0, so many points are drawn in place of the quad, and added to what the target holds.
     * The vertex shader of the same name says where each goes. */
    int points;
} qd_pass;

/* Draws one screen-aligned quad over the target. */
void qd_gl_run(qd_gl *gl, const qd_pass *pass);

/* For drawing outside passes: the name of the shader's program, which the engine keeps. A vertex
 * shader of the same name replaces the quad's. */
qd_status qd_gl_link(qd_gl *gl, const char *shader, unsigned *program);

/* Sums a layered RGBA32F texture, cut into `bands` bands of rows, into sums[layer][band][4].
 * Passes add small tiles in float, and the last few values are added in double. */
void qd_gl_sum(qd_gl *gl, qd_texture *texture, int bands, double *sums);

/* Likewise the largest values, or 0 if all are below that. */
void qd_gl_max(qd_gl *gl, qd_texture *texture, int bands, double *largest);

/* A reduction that stays on the device, all in float. Each layer of an RGBA32F texture becomes one
 * texel of `totals`, which is one texel wide, from `row` on. Of the four channels, those that are 1
 * in `largest` take the maximum, and those that are 0 the sum. */
void qd_gl_reduce(qd_gl *gl, const qd_texture *texture, const float largest[4], qd_texture *totals,
                  int row);

#endif
