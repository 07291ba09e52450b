/* Images, framebuffers, programs and draws in the current context. */
#pragma once
#include "tests/gles/client/context.h"

#define COLOR GL_COLOR_BUFFER_BIT
#define DEPTH GL_DEPTH_BUFFER_BIT
#define STENCIL GL_STENCIL_BUFFER_BIT
#define EVERYTHING (COLOR | DEPTH | STENCIL)

#define D16 GL_DEPTH_COMPONENT16
#define D24S8 GL_DEPTH24_STENCIL8

/* Each leaves the new object bound. Its contents are undefined. */
GLuint texture_sized(GLenum format, int width, int height, int levels);
GLuint texture_create(GLenum format);
GLuint texture_layered(GLenum target, int layers); /* RGBA8 */
GLuint renderbuffer_create(GLenum format, int samples);
GLuint framebuffer_create(void);
GLuint buffer_create(GLenum target, GLsizeiptr size, const void *contents);

/* A framebuffer of W x H. Colour is a texture unless it is multisampled. */
struct target_info {
    GLenum color; /* 0 for RGBA8 */
    GLenum depth; /* 0 for none; the format of a depth, stencil or packed renderbuffer */
    int samples;  /* 0 for one */
};

struct target {
    GLuint framebuffer, color, depth;
};

/* Leaves the framebuffer bound, and no texture. */
#define TARGET(...) target_create((struct target_info){__VA_ARGS__})
struct target target_create(struct target_info info);
struct target plain_target(void);
void target_bind(struct target target);
void attach_texture(GLenum attachment, GLuint texture, int level);
void require_complete(void);

/* GLSL ES 1.00, which desktop contexts accept too. Attribute 0 is the position. */
extern const char plain_vertex_source[], plain_fragment_source[], sampling_fragment_source[];

GLuint shader_compile(GLenum type, const char *source);
GLuint program_of_shaders(const GLuint *shaders); /* the list ends with 0 */
GLuint program_link(const char *vertex_source, const char *fragment_source);
GLuint compute_program(const char *source);
void require_linked(GLuint program);
void drawing_prepare(GLuint program, bool needs_vertex_array);

/* One triangle over the whole viewport. */
void draw(void);
void clear_and_draw(void);
/* Between the whole of two framebuffers, which stay bound. */
void blit(GLuint from, GLuint to, GLbitfield mask);
void read_all_pixels(void);

#define ENUMS(...) COUNT_OF(((GLenum[]){__VA_ARGS__})), ((GLenum[]){__VA_ARGS__})
#define INVALIDATE(...) glInvalidateFramebuffer(GL_FRAMEBUFFER, ENUMS(__VA_ARGS__))

/* The call must fail with exactly this error. */
#define REJECTED(error, call) ((call), require(glGetError() == (error)))
