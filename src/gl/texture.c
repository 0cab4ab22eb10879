/* Textures: the pool, their framebuffers, upload and readback. */
#include <stdlib.h>

#include "core/numeric.h"
#include "core/random.h"
#include "gl/engine.h"

/* The pool keeps so much from one job, or one stage of a job, for the next. While a job asks for
 * shapes that it has had before, as it does at each frame of a video, the pool keeps more. */
enum { POOL_TEXTURES = 48, POOL_BYTES = 128 << 20, POOL_TEXTURES_IN_JOB = 512 };

static const struct format {
    GLint internal;
    GLenum layout, type;
    size_t bytes;
} formats[] = {
    [QD_R8UI] = {GL_R8UI, GL_RED_INTEGER, GL_UNSIGNED_BYTE, 1},
    [QD_R16UI] = {GL_R16UI, GL_RED_INTEGER, GL_UNSIGNED_SHORT, 2},
    [QD_R32UI] = {GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT, 4},
    [QD_RG32UI] = {GL_RG32UI, GL_RG_INTEGER, GL_UNSIGNED_INT, 8},
    [QD_RG32F] = {GL_RG32F, GL_RG, GL_FLOAT, 8},
    [QD_R8] = {GL_R8, GL_RED, GL_UNSIGNED_BYTE, 1},
    [QD_RG8] = {GL_RG8, GL_RG, GL_UNSIGNED_BYTE, 2},
    [QD_RGBA8] = {GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE, 4},
    [QD_R16] = {GL_R16, GL_RED, GL_UNSIGNED_SHORT, 2},
    [QD_RG16] = {GL_RG16, GL_RG, GL_UNSIGNED_SHORT, 4},
    [QD_RGBA16] = {GL_RGBA16, GL_RGBA, GL_UNSIGNED_SHORT, 8},
    [QD_R32F] = {GL_R32F, GL_RED, GL_FLOAT, 4},
    [QD_RGBA32UI] = {GL_RGBA32UI, GL_RGBA_INTEGER, GL_UNSIGNED_INT, 16},
    [QD_RGBA32F] = {GL_RGBA32F, GL_RGBA, GL_FLOAT, 16},
};

static size_t row_bytes(const qd_texture *texture)
{
    return formats[texture->format].bytes * (size_t)texture->width;
}

static size_t texture_bytes(const qd_texture *texture)
{
    return row_bytes(texture) * (size_t)texture->height * (size_t)qd_max(texture->layers, 1);
}

static void delete_texture(qd_gl *gl, qd_texture *texture)
{
    if (gl->is_current) {
        glDeleteFramebuffers(1, &texture->framebuffer);
        glDeleteTextures(1, &texture->name);
    }
    free(texture);
}

/* Deletes the textures that were released first. */
static void trim_pool(qd_gl *gl, int count, size_t bytes)
{
    for (qd_texture **link = &gl->pool.idle; *link;) {
        qd_texture *texture = *link;
        if (count > 0 && texture_bytes(texture) <= bytes) {
            count--;
            bytes -= texture_bytes(texture);
            link = &texture->next_idle;
        } else {
            *link = texture->next_idle;
            delete_texture(gl, texture);
        }
    }
}

void qd_gl_empty_pool(qd_gl *gl)
{
    trim_pool(gl, 0, 0);
}

static qd_texture *take_idle(qd_gl *gl, const qd_texture *wanted)
{
    for (qd_texture **link = &gl->pool.idle; *link; link = &(*link)->next_idle) {
        qd_texture *texture = *link;
        if (texture->format == wanted->format && texture->width == wanted->width &&
            texture->height == wanted->height && texture->layers == wanted->layers) {
            *link = texture->next_idle;
            return texture;
        }
    }
    return NULL;
}

/* Before an allocation. A new shape means a new stage, which is unlikely to want what is idle. */
static void make_room(qd_gl *gl, const qd_texture *wanted)
{
    qd_pool *pool = &gl->pool;
    const uint64_t shape = (uint64_t)wanted->width << 40 | (uint64_t)wanted->height << 16 |
                           (uint64_t)wanted->layers << 6 | wanted->format;
    for (int i = 0; i < QD_POOL_SHAPES; i++)
        if (pool->shapes[i] == shape) {
            trim_pool(gl, POOL_TEXTURES_IN_JOB, POOL_BYTES + pool->most_in_use);
            return;
        }
    pool->shapes[pool->next_shape] = shape;
    pool->next_shape = (pool->next_shape + 1) % QD_POOL_SHAPES;
    trim_pool(gl, POOL_TEXTURES, POOL_BYTES);
}

/* Drivers refuse large textures with various errors, well inside their stated limits. */
static bool allocate(qd_texture *texture)
{
    const struct format *format = &formats[texture->format];
    const GLenum kind = qd_texture_kind(texture);
    glGenTextures(1, &texture->name);
    glBindTexture(kind, texture->name);
    glTexParameteri(kind, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(kind, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glTexParameteri(kind, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(kind, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glTexParameteri(kind, GL_TEXTURE_MAX_LEVEL, 0);
    if (texture->layers)
        glTexImage3D(kind, 0, format->internal, texture->width, texture->height, texture->layers, 0,
                     format->layout, format->type, NULL);
    else
        glTexImage2D(kind, 0, format->internal, texture->width, texture->height, 0, format->layout,
                     format->type, NULL);
    return glGetError() == GL_NO_ERROR;
}

static qd_texture *create_texture(qd_gl *gl, const qd_texture *wanted)
{
    const bool fits = wanted->width <= gl->max_side && wanted->height <= gl->max_side;
    qd_texture *texture = fits ? malloc(sizeof *texture) : NULL;
    if (!texture)
        return NULL;
    *texture = *wanted;
    if (!allocate(texture)) {
        delete_texture(gl, texture);
        return NULL;
    }
    gl->counts.allocations++;
    return texture;
}

qd_texture *qd_gl_texture(qd_gl *gl, qd_format format, int width, int height, int layers)
{
    if (gl->status != QD_OK)
        return NULL;
    const qd_texture wanted = {
        .format = format, .width = width, .height = height, .layers = layers};
    qd_texture *texture = take_idle(gl, &wanted);
    if (!texture && qd_gl_status(gl) == QD_OK) {
        make_room(gl, &wanted);
        texture = create_texture(gl, &wanted);
    }
    if (!texture && gl->status == QD_OK && gl->pool.idle) {
        qd_gl_empty_pool(gl);
        qd_gl_finish(gl); /* a driver frees a texture only after the passes that use it */
        texture = create_texture(gl, &wanted);
    }
    if (!texture) {
        qd_gl_fail(gl, QD_ERROR_MEMORY, "the OpenGL device cannot hold a texture of %dx%d (%zu MB)",
                   width, height, texture_bytes(&wanted) >> 20);
        return NULL;
    }
    gl->pool.in_use += texture_bytes(texture);
    if (gl->pool.in_use > gl->pool.most_in_use)
        gl->pool.most_in_use = gl->pool.in_use;
    return texture;
}

void qd_gl_release(qd_gl *gl, qd_texture *texture)
{
    if (!texture)
        return;
    qd_pool *pool = &gl->pool;
    texture->next_idle = pool->idle;
    pool->idle = texture;
    pool->in_use -= texture_bytes(texture);
    /* A job is over when nearly all has come back: the caller may hold on to a result. */
    if (pool->in_use <= pool->most_in_use / 16) {
        *pool = (qd_pool){.idle = texture, .in_use = pool->in_use, .most_in_use = pool->in_use};
        trim_pool(gl, POOL_TEXTURES, POOL_BYTES);
    }
    if (gl->status == QD_ERROR_MEMORY)
        qd_gl_empty_pool(gl);
}

qd_pingpong qd_gl_pingpong(qd_gl *gl, qd_format format, int width, int height, int layers)
{
    qd_pingpong pair;
    pair.front = qd_gl_texture(gl, format, width, height, layers);
    pair.back = qd_gl_texture(gl, format, width, height, layers);
    return pair;
}

void qd_gl_release_pingpong(qd_gl *gl, qd_pingpong *pair)
{
    qd_gl_release(gl, pair->front);
    qd_gl_release(gl, pair->back);
    *pair = (qd_pingpong){0};
}

static void attach_layers(const qd_texture *texture)
{
    if (!texture->layers) {
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture->name,
                               0);
        return;
    }
    GLenum buffers[QD_MAX_TARGET_LAYERS];
    const int count = qd_min(texture->layers - texture->first_attached, QD_MAX_TARGET_LAYERS);
    for (int n = 0; n < qd_min(texture->layers, QD_MAX_TARGET_LAYERS); n++) {
        buffers[n] = GL_COLOR_ATTACHMENT0 + (GLenum)n;
        glFramebufferTextureLayer(GL_FRAMEBUFFER, buffers[n], n < count ? texture->name : 0, 0,
                                  texture->first_attached + n);
    }
    glDrawBuffers(count, buffers);
    glReadBuffer(GL_COLOR_ATTACHMENT0); /* OpenGL 3.3 calls it incomplete if that one is gone */
}

bool qd_gl_bind_framebuffer(qd_gl *gl, qd_texture *texture, int first_layer)
{
    if (gl->status != QD_OK)
        return false;
    const bool is_attached = texture->framebuffer && texture->first_attached == first_layer;
    if (!texture->framebuffer)
        glGenFramebuffers(1, &texture->framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, texture->framebuffer);
    if (is_attached)
        return true;
    texture->first_attached = first_layer;
    attach_layers(texture);
    if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE)
        qd_gl_fail(gl, QD_ERROR_MEMORY, "the OpenGL device cannot draw to a texture of %dx%d",
                   texture->width, texture->height);
    return gl->status == QD_OK;
}

void qd_gl_upload_rows(qd_gl *gl, qd_texture *texture, int layer, qd_rows rows, const void *data,
                       size_t stride)
{
    if (gl->status != QD_OK)
        return;
    const struct format *format = &formats[texture->format];
    gl->counts.bytes_uploaded += row_bytes(texture) * (size_t)(rows.end - rows.first);
    glBindTexture(qd_texture_kind(texture), texture->name);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, (GLint)(stride / format->bytes));
    if (texture->layers)
        glTexSubImage3D(GL_TEXTURE_2D_ARRAY, 0, 0, rows.first, layer, texture->width,
                        rows.end - rows.first, 1, format->layout, format->type, data);
    else
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, rows.first, texture->width, rows.end - rows.first,
                        format->layout, format->type, data);
}

void qd_gl_upload(qd_gl *gl, qd_texture *texture, int layer, const void *data, size_t stride)
{
    if (texture)
        qd_gl_upload_rows(gl, texture, layer, (qd_rows){0, texture->height}, data, stride);
}

void qd_gl_fill(qd_gl *gl, qd_texture *texture, float value)
{
    if (!qd_gl_bind_framebuffer(gl, texture, 0))
        return;
    for (int layer = 0; layer < qd_max(texture->layers, 1); layer++)
        glClearBufferfv(GL_COLOR, layer, QD_FLOATS(value, value, value, value));
}

void qd_gl_upload_list(qd_gl *gl, qd_texture *texture, const void *data, size_t texels)
{
    if (gl->status != QD_OK)
        return;
    const struct format *format = &formats[texture->format];
    const size_t rest = texels % (size_t)texture->width;
    const int rows = (int)(texels / (size_t)texture->width);
    gl->counts.bytes_uploaded += texels * format->bytes;
    glBindTexture(GL_TEXTURE_2D, texture->name);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, texture->width, rows, format->layout, format->type,
                    data);
    if (rest > 0)
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, rows, (int)rest, 1, format->layout, format->type,
                        (const char *)data + (texels - rest) * format->bytes);
}

void qd_gl_copy(qd_gl *gl, qd_texture *from, qd_texture *to, qd_rows rows)
{
    if (!qd_gl_bind_framebuffer(gl, from, 0))
        return;
    glBindTexture(GL_TEXTURE_2D, to->name);
    glCopyTexSubImage2D(GL_TEXTURE_2D, 0, 0, rows.first, 0, rows.first, to->width,
                        rows.end - rows.first);
}

void qd_gl_read_rows(qd_gl *gl, qd_texture *texture, int layer, qd_rows rows, void *data,
                     size_t stride)
{
    const int attachment = layer % QD_MAX_TARGET_LAYERS;
    if (!qd_gl_bind_framebuffer(gl, texture, layer - attachment))
        return;
    const struct format *format = &formats[texture->format];
    gl->counts.reads++;
    gl->counts.bytes_read += row_bytes(texture) * (size_t)(rows.end - rows.first);
    glReadBuffer(GL_COLOR_ATTACHMENT0 + (GLenum)attachment);
    glPixelStorei(GL_PACK_ROW_LENGTH, (GLint)(stride / format->bytes));
    glReadPixels(0, rows.first, texture->width, rows.end - rows.first, format->layout, format->type,
                 data);
}

void qd_gl_read(qd_gl *gl, qd_texture *texture, int layer, void *data, size_t stride)
{
    if (texture)
        qd_gl_read_rows(gl, texture, layer, (qd_rows){0, texture->height}, data, stride);
}

qd_texture *qd_gl_copy_to_second(qd_gl *gl, qd_texture *texture, qd_gl *second)
{
    void *texels = texture ? malloc(texture_bytes(texture)) : NULL;
    if (!texels) {
        qd_gl_fail(gl, QD_ERROR_MEMORY, "out of memory");
        return NULL;
    }
    qd_gl_read(gl, texture, 0, texels, 0);
    qd_gl_enter_second(gl, second);
    qd_texture *copy = qd_gl_texture(second, texture->format, texture->width, texture->height, 0);
    qd_gl_upload(second, copy, 0, texels, 0);
    qd_gl_leave_second(gl, second);
    free(texels);
    return copy;
}

qd_texture *qd_gl_noise(qd_gl *gl, const qd_noise *noise)
{
    qd_texture *texture = qd_gl_texture(gl, QD_R32UI, QD_NOISE_SIDE, QD_NOISE_SIDE, 0);
    qd_gl_upload(gl, texture, 0, noise->words, 0);
    return texture;
}
