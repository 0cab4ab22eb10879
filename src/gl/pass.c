/* The pass runner: this shader, these inputs, these uniforms, that target. */
#include <string.h>

#include "core/numeric.h"
#include "gl/engine.h"

static bool set_uniform(const qd_variable *variable, const void *values)
{
    const GLint at = variable->location;
    const GLint count = variable->count;
    // clang-format off
    switch (variable->type) {
    case GL_FLOAT:             glUniform1fv(at, count, values); return true;
    case GL_FLOAT_VEC2:        glUniform2fv(at, count, values); return true;
    case GL_FLOAT_VEC3:        glUniform3fv(at, count, values); return true;
    case GL_FLOAT_VEC4:        glUniform4fv(at, count, values); return true;
    case GL_INT:               glUniform1iv(at, count, values); return true;
    case GL_INT_VEC2:          glUniform2iv(at, count, values); return true;
    case GL_INT_VEC3:          glUniform3iv(at, count, values); return true;
    case GL_UNSIGNED_INT_VEC3: glUniform3uiv(at, count, values); return true;
    default:                   return false;
    }
    // clang-format on
}

static bool bind_variable(qd_gl *gl, const qd_pass *pass, const qd_variable *variable)
{
    for (int unit = 0; unit < QD_MAX_INPUTS && pass->inputs[unit].name; unit++) {
        const qd_texture *texture = pass->inputs[unit].texture;
        if (!texture || strcmp(pass->inputs[unit].name, variable->name) != 0)
            continue;
        /* llvmpipe gets away with this, and GPUs do not. */
        if (texture == pass->target)
            qd_gl_fail(gl, QD_ERROR_GL, "shader %s reads its own target", pass->shader);
        glActiveTexture(GL_TEXTURE0 + (GLenum)unit);
        glBindTexture(qd_texture_kind(texture), texture->name);
        glUniform1i(variable->location, unit);
        return true;
    }
    for (int i = 0; i < QD_MAX_UNIFORMS && pass->uniforms[i].name; i++)
        if (strcmp(pass->uniforms[i].name, variable->name) == 0)
            return set_uniform(variable, pass->uniforms[i].values);
    return false;
}

static void draw_quad(int width, qd_rows rows)
{
    glViewport(0, rows.first, width, rows.end - rows.first);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

/* Drivers finish compiling at the first draw, so give them one texel that the pass will draw again.
 * Points cannot be drawn twice, since they add up. */
static void warm_up(qd_program *program, const qd_pass *pass)
{
    if (pass->points == 0)
        draw_quad(1, (qd_rows){pass->rows.first, pass->rows.first + 1});
    qd_gl_end_compiling(program);
}

/* A driver resets a GPU that is busy with one draw for some seconds. */
static void draw_in_strips(const qd_pass *pass)
{
    const double most_fetches = 5e8;
    const int width = pass->target->width;
    const qd_rows all = pass->rows.end > 0 ? pass->rows : (qd_rows){0, pass->target->height};
    const int step = (int)qd_clamp(most_fetches / width / qd_max(pass->fetches, 1), 1, QD_MAX_SIDE);
    for (int first = all.first; first < all.end; first += step) {
        if (first > all.first)
            glFlush();
        draw_quad(width, (qd_rows){first, qd_min(first + step, all.end)});
    }
}

static void scatter(const qd_pass *pass)
{
    enum { AT_ONCE = 1 << 20 }; /* a software renderer keeps all of a draw's vertices */
    glViewport(0, 0, pass->target->width, pass->target->height);
    glEnable(GL_BLEND);
    for (int first = 0; first < pass->points; first += AT_ONCE)
        glDrawArrays(GL_POINTS, first, qd_min(AT_ONCE, pass->points - first));
    glDisable(GL_BLEND);
}

void qd_gl_run(qd_gl *gl, const qd_pass *pass)
{
    if (!qd_gl_bind_framebuffer(gl, pass->target, pass->first_layer))
        return;
    qd_program *program = qd_gl_program(gl, pass->shader, pass->defines ? pass->defines : "");
    if (!program)
        return;
    glUseProgram(program->name);
    glBindVertexArray(gl->vertex_array);
    for (int i = 0; i < program->variable_count; i++)
        if (!bind_variable(gl, pass, &program->variables[i]))
            qd_gl_fail(gl, QD_ERROR_GL, "shader %s needs `%s`", pass->shader,
                       program->variables[i].name);
    if (gl->status != QD_OK)
        return;
    if (program->compile_end == 0)
        warm_up(program, pass);
    gl->counts.passes++;
    if (pass->points > 0)
        scatter(pass);
    else
        draw_in_strips(pass);
}
