/* A GLES app that draws the same frame again and again. workloads.h has its command line. */
#include "tests/bench/workload_program.h"
#include "tests/gles/client/drawing.h"

enum {
    MESHES = 16,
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

static struct gl *gl;
static GLuint framebuffers[MAX_PASSES], attachments[MAX_PASSES][2];
static GLuint programs[WORKLOAD_PIPELINES], textures[MAX_MATERIALS], meshes[MESHES];
static GLint placements[WORKLOAD_PIPELINES];

static int size_of(int pass)
{
    return SMALLEST_TARGET + 8 * (pass % TARGET_SIZES);
}

/* Every pass has a target of its own. The last one draws to the surface. */
static void create_targets(void)
{
    for (int pass = 0; pass < settings.passes - 1; pass++) {
        glDeleteFramebuffers(1, &framebuffers[pass]);
        glDeleteTextures(2, attachments[pass]);
        framebuffers[pass] = framebuffer_create();
        int size = size_of(pass);
        attachments[pass][0] = texture_sized(GL_RGBA8, size, size, 1);
        attachments[pass][1] = texture_sized(D16, size, size, 1);
        attach_texture(GL_COLOR_ATTACHMENT0, attachments[pass][0], 0);
        attach_texture(GL_DEPTH_ATTACHMENT, attachments[pass][1], 0);
        require_complete();
    }
}

static void create_materials(void)
{
    for (int i = 0; i < WORKLOAD_PIPELINES; i++) {
        programs[i] = program_link(vertex_source, sampling_fragment_source);
        placements[i] = glGetUniformLocation(programs[i], "placement");
    }
    for (int i = 0; i < settings.materials; i++)
        textures[i] = texture_sized(GL_RGBA8, 4, 4, 1);
    const GLfloat corners[] = {-1, -1, 3, -1, -1, 3};
    for (int i = 0; i < MESHES; i++)
        meshes[i] = buffer_create(GL_ARRAY_BUFFER, sizeof corners, corners);
    glEnable(GL_DEPTH_TEST);
}

/* Like an engine that neither sorts its draws nor remembers what it has set. */
static void churn_state(unsigned draw_number, int size)
{
    (draw_number & 1 ? glEnable : glDisable)(GL_BLEND);
    (draw_number & 2 ? glEnable : glDisable)(GL_SCISSOR_TEST);
    glScissor(0, 0, size - (int)(draw_number & 7), size);
    glDepthMask(!(draw_number & 1));
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, !(draw_number & 4));
    glBindBuffer(GL_ARRAY_BUFFER, meshes[draw_number % MESHES]);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
}

static void bind_textures(unsigned material)
{
    for (int unit = 0; unit < settings.textures; unit++) {
        if (settings.textures > 1)
            glActiveTexture(GL_TEXTURE0 + unit);
        glBindTexture(GL_TEXTURE_2D,
                      textures[(material * settings.textures + unit) & (settings.materials - 1)]);
    }
}

/* A texture and a uniform for each draw stand for the Vulkan workload's descriptor set. */
static void draw_pass(int pass)
{
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffers[pass]);
    glViewport(0, 0, size_of(pass), size_of(pass));
    if (settings.state_churn)
        churn_state(0, size_of(pass));
    glClear(EVERYTHING);
    for (int i = 0, program = 0; i < settings.draws; i++) {
        if (i == 0 || settings.pipeline_per_draw) {
            program = (pass + i) % WORKLOAD_PIPELINES;
            glUseProgram(programs[program]);
        }
        if (settings.state_churn)
            churn_state(i, size_of(pass));
        bind_textures(pass + i);
        if (settings.uploads)
            glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, &i);
        glUniform4f(placements[program], 0.01F, 0.01F, (float)i / (float)settings.draws, 1);
        draw();
    }
    if (framebuffers[pass])
        INVALIDATE(GL_DEPTH_ATTACHMENT);
}

static void run_frame(int number)
{
    (void)number;
    if (settings.new_targets)
        create_targets();
    for (int pass = 0; pass < settings.passes; pass++)
        draw_pass(pass);
    gl_swap(gl);
    /* Swapping a pbuffer submits nothing. */
    glFlush();
}

int main(int argc, char **argv)
{
    workload_read_settings(argc, argv);
    require(settings.passes <= MAX_PASSES && settings.materials <= MAX_MATERIALS &&
            settings.threads == 1);
    gl = gl_open((struct gl_info){.depth_stencil = true});
    create_targets();
    create_materials();
    workload_run_frames((const char *)glGetString(GL_RENDERER), run_frame);
    glFinish();
    require(glGetError() == GL_NO_ERROR);
    gl_close(gl);
    return 0;
}
