#include "tests/gles/harness/steps.h"

#include <stdio.h>

#include <xxhash.h>

static bool in_step;
static uint64_t shown;

static void end_step(void)
{
    if (in_step)
        glPopDebugGroup();
    in_step = false;
}

void step(const char *label)
{
    end_step();
    glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, label);
    in_step = true;
}

static void add_to_shown(PFNGLREADPIXELSPROC read_pixels)
{
    GLubyte pixels[BYTES];
    read_pixels(0, 0, W, H, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    shown = XXH3_64bits_withSeed(pixels, sizeof pixels, shown);
}

void finish_frame(int frames_done)
{
    end_step();
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    add_to_shown(UNSEEN(glReadPixels));
    end_frame();
    if (frames_done == FRAMES)
        printf("shown %s\n", hash_text(&shown, sizeof shown).chars);
}

void draw_afresh(const char *label, struct target target)
{
    step(label);
    target_bind(target);
    clear_and_draw();
}

/* Half of the target keeps what it had. */
void draw_more(const char *label, struct target target)
{
    step(label);
    target_bind(target);
    glViewport(0, 0, W / 2, H);
    draw();
    glViewport(0, 0, W, H);
}

void show(struct target target)
{
    target_bind(target);
    add_to_shown(glReadPixels);
}

void show_through(const char *label, GLuint program)
{
    static struct target scratch;
    if (!scratch.framebuffer) {
        scratch.framebuffer = framebuffer_create();
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER,
                                  renderbuffer_create(GL_RGBA8, 0));
    }
    glUseProgram(program);
    draw_afresh(label, scratch);
    glUseProgram(scene_gl->program);
    show(scratch);
}

void sample(const char *label, GLenum kind, GLuint texture, GLuint program)
{
    glBindTexture(kind, texture);
    show_through(text_format("reader of %s", label).chars, program);
    glBindTexture(kind, 0);
}

static GLuint reader_of_2d(void)
{
    static GLuint program;
    return program =
               program ? program : program_link(plain_vertex_source, sampling_fragment_source);
}

void sample_2d(const char *label, GLuint texture)
{
    sample(label, GL_TEXTURE_2D, texture, reader_of_2d());
}

void sample_samples(const char *label, GLuint texture)
{
    static GLuint program;
    if (!program)
        program = reader_of("sampler2DMS", "texelFetch(image, ivec2(gl_FragCoord), 1)");
    sample(label, GL_TEXTURE_2D_MULTISAMPLE, texture, program);
}

void draw_sampling(GLuint texture)
{
    glBindTexture(GL_TEXTURE_2D, texture);
    glUseProgram(reader_of_2d());
    draw();
    glUseProgram(scene_gl->program);
    glBindTexture(GL_TEXTURE_2D, 0);
}

GLuint program_with(const char *declarations, const char *colour)
{
    static const char vertex_source[] = "#version 320 es\n"
                                        "in vec2 position;\n"
                                        "out highp vec2 place;\n"
                                        "void main() {\n"
                                        "    place = position * 0.5 + 0.5;\n"
                                        "    gl_Position = vec4(position, 0.0, 1.0);\n"
                                        "}\n";
    return program_link(vertex_source, text_format("#version 320 es\n%s\n"
                                                   "precision highp float;\n"
                                                   "in vec2 place;\n"
                                                   "layout(location = 0) out vec4 result;\n"
                                                   "void main() { result = vec4(%s); }\n",
                                                   declarations, colour)
                                           .chars);
}

GLuint reader_of(const char *sampler_type, const char *colour)
{
    return program_with(text_format("uniform highp %s image;", sampler_type).chars, colour);
}

struct target target_on(GLenum attachment, GLuint texture, int level, int layer)
{
    struct target target = {framebuffer_create(), .color = texture};
    if (layer < 0)
        attach_texture(attachment, texture, level);
    else
        glFramebufferTextureLayer(GL_FRAMEBUFFER, attachment, texture, level, layer);
    require_complete();
    return target;
}

static GLuint attach_samples(GLenum attachment, GLenum format)
{
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D_MULTISAMPLE, texture);
    glTexStorage2DMultisample(GL_TEXTURE_2D_MULTISAMPLE, 4, format, W, H, GL_TRUE);
    glFramebufferTexture2D(GL_FRAMEBUFFER, attachment, GL_TEXTURE_2D_MULTISAMPLE, texture, 0);
    return texture;
}

struct target target_of_sample_textures(void)
{
    struct target target = {.framebuffer = framebuffer_create()};
    target.color = attach_samples(GL_COLOR_ATTACHMENT0, GL_RGBA8);
    target.depth = attach_samples(GL_DEPTH_ATTACHMENT, D16);
    require_complete();
    return target;
}

void fix_by_invalidating(GLsizei count, const GLenum *attachments)
{
    if (!scene_is_fixed)
        return;
    glInvalidateFramebuffer(GL_FRAMEBUFFER, count, attachments);
    PFNGLCLEARBUFFERFVPROC scribble = UNSEEN(glClearBufferfv);
    for (const GLenum *each = attachments; each < attachments + count; each++) {
        GLint color = *each == GL_COLOR ? 0 : (GLint)(*each - GL_COLOR_ATTACHMENT0);
        if (*each == GL_DEPTH || *each == GL_DEPTH_ATTACHMENT)
            scribble(GL_DEPTH, 0, (GLfloat[]){0});
        else if (*each == GL_STENCIL || *each == GL_STENCIL_ATTACHMENT)
            UNSEEN(glClearBufferiv)(GL_STENCIL, 0, (GLint[]){0x55});
        else
            scribble(GL_COLOR, color, (GLfloat[]){1, 0, 1, 0});
    }
}

void expect_message(const json_t *stream, const char *rule, const char *pass, const char *part)
{
    assert_contains(string_of(finding_in(stream, rule, pass), "message"), part);
}
