/* A shader's textures, uniforms and buffers in GL. */
#pragma once
#include "tools/bench/backend.h"
#include "tools/gpu/gl.h"

/* Both work on `program`, which is in use. */
void gl_resources_make_textures(struct bench_run *run, const struct gpu_gl *gl, GLuint program);
void gl_resources_set_values(struct bench_run *run, const struct gpu_gl *gl, GLuint program);

/* Leaves it bound to `target`. */
GLuint gl_resources_make_buffer(const struct gpu_gl *gl, GLenum target, const void *data,
                                size_t size);
