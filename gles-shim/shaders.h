/* Shader objects, and the ways in which code gets into a program. All but the last three are for
 * after a call that the driver accepted. */
#pragma once
#include "gles-shim/context.h"

void shim_shader_source(struct shim_context *context, GLuint name, GLsizei count,
                        const GLchar *const *strings, const GLint *lengths);
void shim_compile_shader(struct shim_context *context, GLuint name);
void shim_shader_binary(struct shim_context *context, GLsizei count, const GLuint *names,
                        GLenum format, const void *binary, GLsizei size);
void shim_delete_shader(struct shim_context *context, GLuint name);

void shim_link_program(struct shim_context *context, GLuint name);
void shim_create_shader_program(struct shim_context *context, GLuint name, GLenum type,
                                GLsizei count, const GLchar *const *strings);

/* Tells the stream of the code. */
struct cap_shader shim_record_shader(struct shim_context *context, enum cap_stage stage,
                                     enum cap_origin origin, const void *code, size_t size);

/* For a name that glCreateShader has just returned, and that may have been another shader's. */
void shim_forget_shader(struct shim_context *context, GLuint name);
void shim_shader_free(void *object);
