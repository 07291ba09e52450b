/* Short ways to write a frame for the tests of findings. */
#pragma once
#include "tests/gles/harness/scene.h"
#include "tests/support/findings.h"

enum { BYTES = PIXELS * 4, FRAMES = 4 };

/* Follows the functions NAME and check_NAME. */
#define FINDINGS_SCENE(name, ...) SCENE(name, .check = check_##name, __VA_ARGS__)
#define PLAIN .has_twin = false
#define WITH_TWIN .has_twin = true

/* Repeats the next statement, with a swap after each. After the last it prints "shown HASH". */
#define EACH_FRAME for (int frame = 0; frame < FRAMES; finish_frame(++frame))
void finish_frame(int frames_done);

/* Labels the passes from here to the next step, or to the end of the frame. */
void step(const char *label);

/* Each is a step of one draw. The first clears the target, and the second loads it. */
void draw_afresh(const char *label, struct target target);
void draw_more(const char *label, struct target target);

/* Reads the target's colour back, and adds it to what was shown. */
void show(struct target target);

/* A step that draws with the program to a target of its own, and shows that. */
void show_through(const char *label, GLuint program);

/* The same, as "reader of LABEL", with a program from reader_of() and the texture on unit 0. */
void sample(const char *label, GLenum kind, GLuint texture, GLuint program);
void sample_2d(const char *label, GLuint texture);
void sample_samples(const char *label, GLuint texture);
void draw_sampling(GLuint texture); /* into the bound framebuffer */

/* GLSL ES 3.20. The fragment shader writes `vec4(colour)`, and can use `place`. */
GLuint program_with(const char *declarations, const char *colour);
GLuint reader_of(const char *sampler_type, const char *colour); /* the sampler is `image` */

/* A new framebuffer with only this. `layer` is -1 for a texture without layers. */
struct target target_on(GLenum attachment, GLuint texture, int level, int layer);

/* RGBA8 and D16 textures with four samples. */
struct target target_of_sample_textures(void);

/* In the twin: invalidates, and then scribbles over the attachments behind the shim's back. Mesa's
 * software drivers keep what is invalidated, which would hide wrong advice. */
#define FIX_BY_INVALIDATING(...) fix_by_invalidating(ENUMS(__VA_ARGS__))
void fix_by_invalidating(GLsizei count, const GLenum *attachments);

void expect_message(const json_t *stream, const char *rule, const char *pass, const char *part);
