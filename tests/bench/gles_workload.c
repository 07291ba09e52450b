/* A GLES app that draws the same frame again and again. workloads.h has its command line. */
#include "tests/bench/workload_program.h"
#include "tests/gles/client/drawing.h"

enum {
    MAX_PASSES = 400,
    PROGRAMS = 8,
    MATERIALS = 64,
    SMALLEST_TARGET = 32,
    TARGET_SIZES = 5,
};

static const char vertex_source[] =
    "#version 100\n"
    "attribute vec2 position;\n"
    "uniform vec4 placement;\n"
    "varying mediump vec2 place;\n"
    "void main() {\n"
    "    place = position;\n"
    "    gl_Position = vec4(position * placement.xy, placement.zw);\n"
    "}\n";

static struct workload_settings settings;
static GLuint framebuffers[MAX_PASSES], programs[PROGRAMS], textures[MATERIALS];
static GLint placements[PROGRAMS];

static int size_of(int pass)
{
    return SMALLEST_TARGET + 8 * (pass % TARGET_SIZES);
}

/* Every pass has a target of its own. The last one draws to the surface. */
static void create_objects(void)
{
    for (int pass = 0; pass < settings.passes - 1; pass++) {
        framebuffers[pass] = framebuffer_create();
        int size = size_of(pass);
        attach_texture(GL_COLOR_ATTACHMENT0, texture_sized(GL_RGBA8, size, size, 1), 0);
        attach_texture(GL_DEPTH_ATTACHMENT, texture_sized(D16, size, size, 1), 0);
        require_complete();
    }
    for (int i = 0; i < PROGRAMS; i++) {
        programs[i] = program_link(vertex_source, sampling_fragment_source);
        placements[i] = glGetUniformLocation(programs[i], "placement");
    }
    for (int i = 0; i < MATERIALS; i++)
        textures[i] = texture_sized(GL_RGBA8, 4, 4, 1);
    glEnable(GL_DEPTH_TEST);
}

/* A texture and a uniform for each draw stand for the Vulkan workload's descriptor set. */
static void draw_pass(int pass)
{
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffers[pass]);
    glViewport(0, 0, size_of(pass), size_of(pass));
    glClear(EVERYTHING);
    for (int i = 0, program = 0; i < settings.draws; i++) {
        if (i == 0 || settings.pipeline_per_draw) {
            program = (pass + i) % PROGRAMS;
            glUseProgram(programs[program]);
        }
        glBindTexture(GL_TEXTURE_2D, textures[(pass + i) % MATERIALS]);
        glUniform4f(placements[program], 0.01F, 0.01F, (float)i / (float)settings.draws, 1);
        draw();
    }
    if (framebuffers[pass])
        INVALIDATE(GL_DEPTH_ATTACHMENT);
}

int main(int argc, char **argv)
{
    settings = workload_read_settings(argc, argv);
    require(settings.passes <= MAX_PASSES && settings.threads == 1);
    struct gl *gl = gl_open((struct gl_info){.depth_stencil = true});
    create_objects();
    workload_announce((const char *)glGetString(GL_RENDERER));

    for (int frame = 0; frame < settings.frames; frame++) {
        for (int pass = 0; pass < settings.passes; pass++)
            draw_pass(pass);
        gl_swap(gl);
        /* Swapping a pbuffer submits nothing. */
        glFlush();
    }
    glFinish();
    require(glGetError() == GL_NO_ERROR);
    gl_close(gl);
    return 0;
}
