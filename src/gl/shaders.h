/* The files of glsl/, embedded at build time with their includes expanded. */
#ifndef QD_GL_SHADERS_H
#define QD_GL_SHADERS_H

typedef struct qd_shader_file {
    const char *path; /* NULL ends the table */
    const unsigned char *text;
} qd_shader_file;

extern const qd_shader_file qd_shader_files[];

#endif
