#include "gl/state.h"

#include <string.h>

/* Depth and stencil tests are not here: they always pass on a framebuffer without those buffers. */
static const GLenum switches[QD_GL_SWITCHES] = {GL_SCISSOR_TEST,
                                                GL_CULL_FACE,
                                                GL_RASTERIZER_DISCARD,
                                                GL_COLOR_LOGIC_OP,
                                                GL_DITHER,
                                                GL_CLIP_DISTANCE0,
                                                GL_CLIP_DISTANCE1,
                                                GL_CLIP_DISTANCE2,
                                                GL_CLIP_DISTANCE3,
                                                GL_CLIP_DISTANCE4,
                                                GL_CLIP_DISTANCE5,
                                                GL_CLIP_DISTANCE0 + 6,
                                                GL_CLIP_DISTANCE0 + 7,
                                                GL_PROGRAM_POINT_SIZE};

/* The two alignments come first. */
static const GLenum pixel_stores[QD_GL_PIXEL_STORES] = {
    GL_PACK_ALIGNMENT,  GL_UNPACK_ALIGNMENT,  GL_PACK_ROW_LENGTH,     GL_UNPACK_ROW_LENGTH,
    GL_PACK_SKIP_ROWS,  GL_UNPACK_SKIP_ROWS,  GL_PACK_SKIP_PIXELS,    GL_UNPACK_SKIP_PIXELS,
    GL_PACK_SWAP_BYTES, GL_UNPACK_SWAP_BYTES, GL_UNPACK_IMAGE_HEIGHT, GL_UNPACK_SKIP_IMAGES};

static const GLenum blend_settings[QD_GL_BLEND_SETTINGS] = {
    GL_BLEND_SRC_RGB,   GL_BLEND_DST_RGB,      GL_BLEND_SRC_ALPHA,
    GL_BLEND_DST_ALPHA, GL_BLEND_EQUATION_RGB, GL_BLEND_EQUATION_ALPHA};

void qd_gl_save_state(qd_gl_state *state)
{
    for (int i = 0; i < QD_GL_BLEND_SETTINGS; i++)
        glGetIntegerv(blend_settings[i], (GLint *)&state->blending[i]);
    glGetFloatv(GL_POINT_SIZE, &state->point_size);
    glGetIntegerv(GL_CURRENT_PROGRAM, &state->program);
    glGetIntegerv(GL_VERTEX_ARRAY_BINDING, &state->vertex_array);
    glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &state->draw_framebuffer);
    glGetIntegerv(GL_READ_FRAMEBUFFER_BINDING, &state->read_framebuffer);
    glGetIntegerv(GL_PIXEL_PACK_BUFFER_BINDING, &state->pack_buffer);
    glGetIntegerv(GL_PIXEL_UNPACK_BUFFER_BINDING, &state->unpack_buffer);
    glGetIntegerv(GL_VIEWPORT, state->viewport);
    glGetIntegerv(GL_POLYGON_MODE, state->polygon_mode);
    glGetIntegerv(GL_CLAMP_READ_COLOR, &state->clamp_read);
    glGetIntegerv(GL_ACTIVE_TEXTURE, &state->active_unit);
    for (GLuint unit = 0; unit < QD_MAX_INPUTS; unit++) {
        glActiveTexture(GL_TEXTURE0 + unit);
        glGetIntegerv(GL_TEXTURE_BINDING_2D, &state->flat[unit]);
        glGetIntegerv(GL_TEXTURE_BINDING_2D_ARRAY, &state->layered[unit]);
        glGetIntegerv(GL_SAMPLER_BINDING, &state->samplers[unit]);
    }
    for (int i = 0; i < QD_GL_PIXEL_STORES; i++)
        glGetIntegerv(pixel_stores[i], &state->pixel_stores[i]);
    for (int i = 0; i < QD_GL_SWITCHES; i++)
        state->switches[i] = glIsEnabled(switches[i]);
    for (GLuint buffer = 0; buffer < QD_MAX_TARGET_LAYERS; buffer++) {
        state->blends[buffer] = glIsEnabledi(GL_BLEND, buffer);
        glGetBooleani_v(GL_COLOR_WRITEMASK, buffer, state->colour_masks[buffer]);
    }
}

void qd_gl_restore_state(const qd_gl_state *state)
{
    const GLenum *blending = state->blending;
    glBlendFuncSeparate(blending[0], blending[1], blending[2], blending[3]);
    glBlendEquationSeparate(blending[4], blending[5]);
    glPointSize(state->point_size);
    glUseProgram((GLuint)state->program);
    glBindVertexArray((GLuint)state->vertex_array);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, (GLuint)state->draw_framebuffer);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, (GLuint)state->read_framebuffer);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, (GLuint)state->pack_buffer);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, (GLuint)state->unpack_buffer);
    glViewport(state->viewport[0], state->viewport[1], state->viewport[2], state->viewport[3]);
    glPolygonMode(GL_FRONT_AND_BACK, (GLenum)state->polygon_mode[0]);
    glClampColor(GL_CLAMP_READ_COLOR, (GLenum)state->clamp_read);
    for (GLuint unit = 0; unit < QD_MAX_INPUTS; unit++) {
        glActiveTexture(GL_TEXTURE0 + unit);
        glBindTexture(GL_TEXTURE_2D, (GLuint)state->flat[unit]);
        glBindTexture(GL_TEXTURE_2D_ARRAY, (GLuint)state->layered[unit]);
        glBindSampler(unit, (GLuint)state->samplers[unit]);
    }
    glActiveTexture((GLenum)state->active_unit);
    for (int i = 0; i < QD_GL_PIXEL_STORES; i++)
        glPixelStorei(pixel_stores[i], state->pixel_stores[i]);
    for (int i = 0; i < QD_GL_SWITCHES; i++)
        (state->switches[i] ? glEnable : glDisable)(switches[i]);
    for (GLuint buffer = 0; buffer < QD_MAX_TARGET_LAYERS; buffer++) {
        const GLboolean *mask = state->colour_masks[buffer];
        (state->blends[buffer] ? glEnablei : glDisablei)(GL_BLEND, buffer);
        glColorMaski(buffer, mask[0], mask[1], mask[2], mask[3]);
    }
}

void qd_gl_reset_state(void)
{
    qd_gl_state plain = {.polygon_mode = {GL_FILL},
                         .active_unit = GL_TEXTURE0,
                         .clamp_read = GL_FIXED_ONLY,
                         .blending = {GL_ONE, GL_ONE, GL_ONE, GL_ONE, GL_FUNC_ADD, GL_FUNC_ADD},
                         .point_size = 1,
                         .pixel_stores = {1, 1}};
    memset(plain.colour_masks, GL_TRUE, sizeof plain.colour_masks);
    qd_gl_restore_state(&plain);
}
