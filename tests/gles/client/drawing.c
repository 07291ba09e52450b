#include "tests/gles/client/drawing.h"

const char plain_vertex_source[] = "#version 100\n"
                                   "attribute vec2 position;\n"
                                   "varying mediump vec2 place;\n"
                                   "void main() {\n"
                                   "    place = position * 0.5 + 0.5;\n"
                                   "    gl_Position = vec4(position, 0.0, 1.0);\n"
                                   "}\n";
const char plain_fragment_source[] = "#version 100\n"
                                     "varying mediump vec2 place;\n"
                                     "void main() { gl_FragColor = vec4(place, 0.25, 1.0); }\n";
const char sampling_fragment_source[] =
    "#version 100\n"
    "varying mediump vec2 place;\n"
    "uniform sampler2D image;\n"
    "void main() { gl_FragColor = texture2D(image, place.yx); }\n";

static GLuint texture_bind_new(GLenum target)
{
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(target, texture);
    glTexParameteri(target, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    return texture;
}

GLuint texture_sized(GLenum format, int width, int height, int levels)
{
    GLuint texture = texture_bind_new(GL_TEXTURE_2D);
    glTexStorage2D(GL_TEXTURE_2D, levels, format, width, height);
    return texture;
}

GLuint texture_create(GLenum format)
{
    return texture_sized(format, W, H, 1);
}

GLuint texture_layered(GLenum target, int layers)
{
    GLuint texture = texture_bind_new(target);
    glTexStorage3D(target, 1, GL_RGBA8, W, H, layers);
    return texture;
}

GLuint renderbuffer_create(GLenum format, int samples)
{
    GLuint renderbuffer;
    glGenRenderbuffers(1, &renderbuffer);
    glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    if (samples)
        glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, W, H);
    else
        glRenderbufferStorage(GL_RENDERBUFFER, format, W, H);
    return renderbuffer;
}

GLuint framebuffer_create(void)
{
    GLuint framebuffer;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    return framebuffer;
}

GLuint buffer_create(GLenum target, GLsizeiptr size, const void *contents)
{
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(target, buffer);
    glBufferData(target, size, contents, GL_STATIC_DRAW);
    return buffer;
}

static GLenum attachment_point(GLenum format)
{
    if (format == D24S8 || format == GL_DEPTH32F_STENCIL8)
        return GL_DEPTH_STENCIL_ATTACHMENT;
    return format == GL_STENCIL_INDEX8 ? GL_STENCIL_ATTACHMENT : GL_DEPTH_ATTACHMENT;
}

struct target target_create(struct target_info info)
{
    struct target target = {.framebuffer = framebuffer_create()};
    GLenum format = info.color ? info.color : GL_RGBA8;
    if (info.samples) {
        target.color = renderbuffer_create(format, info.samples);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER,
                                  target.color);
    } else {
        target.color = texture_create(format);
        attach_texture(GL_COLOR_ATTACHMENT0, target.color, 0);
    }
    if (info.depth) {
        target.depth = renderbuffer_create(info.depth, info.samples);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment_point(info.depth), GL_RENDERBUFFER,
                                  target.depth);
    }
    require_complete();
    return target;
}

struct target plain_target(void)
{
    return TARGET(.color = GL_RGBA8);
}

void target_bind(struct target target)
{
    glBindFramebuffer(GL_FRAMEBUFFER, target.framebuffer);
}

void attach_texture(GLenum attachment, GLuint texture, int level)
{
    glFramebufferTexture2D(GL_FRAMEBUFFER, attachment, GL_TEXTURE_2D, texture, level);
    glBindTexture(GL_TEXTURE_2D, 0);
}

void require_complete(void)
{
    require(glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE);
}

GLuint shader_compile(GLenum type, const char *source)
{
    GLuint shader = glCreateShader(type);
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    return shader;
}

void require_linked(GLuint program)
{
    GLint linked;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (linked)
        return;
    char log[1000];
    glGetProgramInfoLog(program, sizeof log, NULL, log);
    fail_test("the program did not link: %s", log);
}

GLuint program_of_shaders(const GLuint *shaders)
{
    GLuint program = glCreateProgram();
    for (; *shaders; shaders++)
        glAttachShader(program, *shaders);
    glBindAttribLocation(program, 0, "position");
    glLinkProgram(program);
    require_linked(program);
    return program;
}

GLuint program_link(const char *vertex_source, const char *fragment_source)
{
    GLuint vertex = shader_compile(GL_VERTEX_SHADER, vertex_source);
    GLuint fragment = shader_compile(GL_FRAGMENT_SHADER, fragment_source);
    GLuint program = program_of_shaders((GLuint[]){vertex, fragment, 0});
    glDeleteShader(vertex);
    glDeleteShader(fragment);
    return program;
}

GLuint compute_program(const char *source)
{
    return program_of_shaders((GLuint[]){shader_compile(GL_COMPUTE_SHADER, source), 0});
}

void drawing_prepare(GLuint program, bool needs_vertex_array)
{
    static const GLfloat corners[] = {-1, -1, 3, -1, -1, 3};
    if (needs_vertex_array) {
        GLuint array;
        glGenVertexArrays(1, &array);
        glBindVertexArray(array);
    }
    buffer_create(GL_ARRAY_BUFFER, sizeof corners, corners);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(0);
    glUseProgram(program);
    glViewport(0, 0, W, H);
    glClearColor(0.1F, 0.2F, 0.3F, 1);
    glDepthFunc(GL_LEQUAL);
}

void draw(void)
{
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

void clear_and_draw(void)
{
    glClear(EVERYTHING);
    draw();
}

void blit(GLuint from, GLuint to, GLbitfield mask)
{
    glBindFramebuffer(GL_READ_FRAMEBUFFER, from);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, to);
    glBlitFramebuffer(0, 0, W, H, 0, 0, W, H, mask, GL_NEAREST);
}

void read_all_pixels(void)
{
    GLubyte pixels[PIXELS * 4];
    glReadPixels(0, 0, W, H, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
}
