#include "viewer/viewport.h"

#include <GL/glew.h>
#include <math.h>

#include "gl/gl.h"

void viewport_free(viewport *self)
{
    glDeleteTextures(1, &self->photo);
    glDeleteTextures(1, &self->strokes);
    glDeleteVertexArrays(1, &self->vertex_array);
}

/* Into the bound texture. False if the device cannot hold it. */
static bool upload(const qd_image *image)
{
    static const GLenum layouts[] = {GL_RED, GL_RG, GL_RGB, GL_RGBA};
    static const GLenum types[] = {GL_UNSIGNED_BYTE, GL_UNSIGNED_SHORT, GL_FLOAT};
    static const GLint formats[][4] = {{GL_R8, GL_RG8, GL_RGBA8, GL_RGBA8},
                                       {GL_R16, GL_RG16, GL_RGBA16, GL_RGBA16},
                                       {GL_R32F, GL_RG32F, GL_RGBA32F, GL_RGBA32F}};
    const GLint grey[] = {GL_RED, GL_RED, GL_RED, qd_has_alpha(image) ? GL_GREEN : GL_ONE};
    const GLint colour[] = {GL_RED, GL_GREEN, GL_BLUE, GL_ALPHA};
    glTexParameteriv(GL_TEXTURE_2D, GL_TEXTURE_SWIZZLE_RGBA, image->channels < 3 ? grey : colour);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glTexImage2D(GL_TEXTURE_2D, 0, formats[image->sample][image->channels - 1], image->width,
                 image->height, 0, layouts[image->channels - 1], types[image->sample], image->data);
    return glGetError() == GL_NO_ERROR;
}

static void load_photo(viewport *self, const source *picture)
{
    glDeleteTextures(1, &self->photo);
    glGenTextures(1, &self->photo);
    glBindTexture(GL_TEXTURE_2D, self->photo);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    if (!upload(&picture->image))
        upload(source_preview(picture));
    glGenerateMipmap(GL_TEXTURE_2D);
}

void viewport_show_strokes(viewport *self, const qd_image *layer, box changed)
{
    if (!self->strokes)
        glGenTextures(1, &self->strokes);
    glBindTexture(GL_TEXTURE_2D, self->strokes);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    if (!layer->data || (changed.width == layer->width && changed.height == layer->height)) {
        upload(layer->data ? layer : &(qd_image){1, 1, 4, QD_U8, 4, (uint8_t[4]){0}});
    } else if (changed.width > 0 && changed.height > 0) { /* whole rows need no other unpacking */
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, (int)changed.y, layer->width, (int)changed.height,
                        GL_RGBA, GL_UNSIGNED_BYTE, qd_image_row(layer, (int)changed.y));
    }
}

/* NaN if the class has no mean in the band that the channel shows. */
static double level_of(const source *picture, const double *mean, int channels, int channel)
{
    const qd_levels levels = picture->levels;
    const slicer *volume = &picture->volume;
    if (!volume->array.data)
        return (mean[channel % channels] / 255 - levels.black) / (levels.white - levels.black);
    return channels == volume->raster.bands
               ? slicer_level(volume, channel, mean[volume->bands[channel]])
               : NAN;
}

int class_colours(const source *picture, const result *shown, float colours[QD_MAX_CLASSES][3])
{
    const int64_t *shape = shown->model.shape;
    const int count = shown->model.data ? qd_min((int)shape[0], QD_MAX_CLASSES) : 0;
    for (int k = 0; k < count; k++) {
        const double *mean = (const double *)shown->model.data + k * shape[1] * shape[2];
        for (int c = 0; c < 3; c++) {
            const double level = level_of(picture, mean, (int)shape[2], c);
            colours[k][c] = (float)qd_clamp(shown->look == LOOK_CLASS_HUES || isnan(level)
                                                ? distinct_colour(k, count, c)
                                                : level,
                                            0, 1);
        }
    }
    return count;
}

/* The uniforms of viewer/frame.glsl. */
static void set_frame(GLuint program, const viewer_state *state, box picture)
{
    const camera *view = &state->camera;
    const double divider = state->split ? state->divider * camera_viewport(view).width : 0;
    glUniform4f(glGetUniformLocation(program, "picture"), (float)picture.x, (float)picture.y,
                (float)picture.width, (float)picture.height);
    glUniform1f(glGetUniformLocation(program, "windowTop"), (float)view->height);
    glUniform1f(glGetUniformLocation(program, "unit"), (float)view->unit);
    glUniform1f(glGetUniformLocation(program, "divider"), (float)divider);
    glUniform2f(glGetUniformLocation(program, "range"), state->source.levels.black,
                state->source.levels.white);
}

static void set_result(GLuint program, const viewer_state *state, const result *shown, GLuint layer)
{
    const source *picture = &state->source;
    float colours[QD_MAX_CLASSES][3] = {{0}};
    class_colours(picture, shown, colours);
    glUniform3fv(glGetUniformLocation(program, "colours"), QD_MAX_CLASSES, colours[0]);
    const look wanted = state->settings.mode->views[state->view].look;
    glUniform1i(glGetUniformLocation(program, "look"),
                (int)(state_shows_cutout(state) ? wanted : shown->look));
    glUniform1i(glGetUniformLocation(program, "channels"), shown->shape.channels);
    /* A result of a size of its own, such as a thumbnail, is spread over the picture. */
    const qd_image *preview = source_preview(picture);
    const bool has_own_size = shown->texture && (shown->shape.width != preview->width ||
                                                 shown->shape.height != preview->height);
    const qd_image *size = has_own_size ? &shown->shape : &picture->image;
    const float step = has_own_size ? 1 : (float)picture->step;
    glUniform2f(glGetUniformLocation(program, "resultScale"), (float)size->width / step,
                (float)size->height / step);
    glUniform1i(glGetUniformLocation(program, "result"), 1);
    glActiveTexture(GL_TEXTURE1);
    glBindTexture(GL_TEXTURE_2D, shown->texture);
    glUniform1i(glGetUniformLocation(program, "hasResult"), shown->texture != 0);
    glUniform1i(glGetUniformLocation(program, "strokes"), 2);
    glActiveTexture(GL_TEXTURE2);
    glBindTexture(GL_TEXTURE_2D, layer);
    glActiveTexture(GL_TEXTURE0);
}

/* Those of viewer/colours.frag and viewer/cutout.frag. */
static void set_choices(GLuint program, const viewer_state *state)
{
    const uint32_t backdrop = rgb_of(state->backdrop);
    glUniform4f(glGetUniformLocation(program, "backdrop"), colour_channel(backdrop, 0),
                colour_channel(backdrop, 1), colour_channel(backdrop, 2), state->has_backdrop);
    glUniform1i(glGetUniformLocation(program, "recolours"),
                settings_is_on(&state->settings, "recolor"));
    glUniform1i(glGetUniformLocation(program, "isFlat"), settings_is_on(&state->settings, "flat"));
}

static const char *shader_for(const viewer_state *state, const result *shown)
{
    if (state->settings.mode->paints == PAINTS_COLOURS)
        return "viewer/colours.frag";
    if (state_shows_cutout(state))
        return "viewer/cutout.frag";
    return shown->look >= LOOK_CLASS_MEANS ? "viewer/labels.frag" : "viewer/map.frag";
}

/* Draws the part of the picture that is on the viewport; a very thin one still gets a pixel. */
static void draw_visible(const camera *view, box picture)
{
    const box room = camera_viewport(view);
    const int left = (int)lround(fmax(picture.x, 0));
    const int top = (int)lround(fmax(picture.y, 0));
    const int right = (int)lround(fmin(picture.x + picture.width, room.width));
    const int bottom = (int)lround(fmin(picture.y + picture.height, room.height));
    glViewport(left, view->height - bottom, qd_max(right - left, 1), qd_max(bottom - top, 1));
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glViewport(0, 0, view->width, view->height);
}

qd_status viewport_draw(viewport *self, const viewer_state *state, const run *running)
{
    GLuint program;
    QD_TRY(qd_gl_link(state->context->gl, shader_for(state, &running->shown), &program));
    if (!self->vertex_array)
        glGenVertexArrays(1, &self->vertex_array);
    if (self->source_serial != state->source_serial)
        load_photo(self, &state->source);
    self->source_serial = state->source_serial;

    glClearColor(0.067F, 0.071F, 0.082F, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    glUseProgram(program);
    glBindVertexArray(self->vertex_array);
    glBindTexture(GL_TEXTURE_2D, self->photo);
    const box picture = camera_picture(&state->camera, &state->source.image);
    /* Slightly enlarged, square pixels look uneven; much enlarged, they are what one wants to see.
     */
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER,
                    picture.width < 4 * state->source.image.width ? GL_LINEAR : GL_NEAREST);
    set_frame(program, state, picture);
    set_result(program, state, &running->shown, self->strokes);
    set_choices(program, state);
    draw_visible(&state->camera, picture);
    return QD_OK;
}

bool viewport_colour_at(const viewer_state *state, const double place[2], uint32_t *colour)
{
    const box picture = camera_picture(&state->camera, &state->source.image);
    const box room = camera_viewport(&state->camera);
    const double x = floor(place[0]) + 0.5;
    const double y = floor(place[1]) + 0.5;
    if (x < fmax(picture.x, 0) || x > fmin(picture.x + picture.width, room.width) ||
        y < fmax(picture.y, 0) || y > fmin(picture.y + picture.height, room.height))
        return false;
    uint8_t pixel[4] = {0};
    glReadPixels((int)x, state->camera.height - 1 - (int)y, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixel);
    *colour = (uint32_t)(pixel[0] << 16 | pixel[1] << 8 | pixel[2]);
    return true;
}
