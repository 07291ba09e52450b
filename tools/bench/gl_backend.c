#include "tools/bench/gl_resources.h"
#include "tools/bench/scene.h"
#include "tools/pipeline/partners.h"
#include "tools/pipeline/pipeline.h"
#include "tools/reflect/glsl.h"

#include <string.h>

enum { SAMPLES_PASSED = 0x8914 /* of desktop GL */ };

struct state {
    struct gpu_gl *gl;
    char *source;
    GLuint program;
    GLuint framebuffers[2]; /* used in turn, so that each draw ends a pass */
    GLenum attachments[PIPELINE_MAX_ATTACHMENTS + 1];
    GLsizei attachment_count, vertex_count;
};

static const char trivial_source[] = "#ifdef GL_ES\n"
                                     "precision mediump float;\n"
                                     "#endif\n"
                                     "varying vec4 color;\n"
                                     "void main() { gl_FragColor = color; }\n";

static char *source_of(struct bench_run *run)
{
    if (!run->shader)
        return g_strdup(trivial_source);
    g_autofree char *source = module_source_of(run->shader, &run->why);
    /* An external texture needs a camera or a decoder behind it. */
    g_autofree char *plain =
        source ? glsl_replace(source, "\\bsamplerExternalOES\\b", "sampler2D") : NULL;
    return plain ? glsl_replace(plain, "(#\\s*extension\\s+GL_OES_EGL_image\\w*\\s*:\\s*)require",
                                "\\1enable")
                 : NULL;
}

static struct gpu_gl *open_context(struct bench_run *run, struct glsl_version version)
{
    const char *device = run->settings->device;
    if (run->api == CAP_API_GLES)
        return gpu_gl_open(GPU_GLES, device, &run->why);
    /* Some drivers have their newer versions in the core profile only. */
    g_autofree char *ignored = NULL;
    struct gpu_gl *gl = gpu_gl_open(GPU_GL_COMPATIBILITY, device, &ignored);
    if (gl && (version.number < 140 || gl->version_number >= MAX(version.number / 10, 32)))
        return gl;
    gpu_gl_close(gl);
    return gpu_gl_open(GPU_GL_CORE, device, &run->why);
}

static void open_gl(struct bench_run *run)
{
    struct state *state = run->state = g_new0(struct state, 1);
    state->source = source_of(run);
    if (state->source)
        run->module = module_of_glsl(CAP_STAGE_FRAGMENT, state->source, &run->why);
    if (run->module)
        state->gl = open_context(run, glsl_version_of(state->source));
    if (!state->gl)
        return;
    g_snprintf(run->result.device, sizeof run->result.device, "%s, %s", state->gl->renderer,
               state->gl->version);
    run->result.software =
        g_regex_match_simple("llvmpipe|softpipe|SwiftShader", state->gl->renderer, G_REGEX_RAW, 0);
    if (state->gl->version_number < 30)
        run->why = g_strdup_printf("the benchmark needs version 3.0, not %s", state->gl->version);
}

/* Logs can start with warnings. */
static char *first_error(const char *what, const char *log)
{
    const char *line = strcasestr(log, "error");
    for (line = line ? line : log; line > log && line[-1] != '\n';)
        line--;
    return g_strdup_printf("%s: %.*s", what, (int)strcspn(line, "\n"), line);
}

static void attach_shader(struct bench_run *run, GLenum stage, const char *source,
                          const char *complaint)
{
    const struct state *state = run->state;
    const struct gpu_gl *gl = state->gl;
    GLuint shader = gl->CreateShader(stage);
    GLint compiled;
    char log[4096] = "";
    gl->ShaderSource(shader, 1, &source, NULL);
    gl->CompileShader(shader);
    gl->GetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    gl->GetShaderInfoLog(shader, sizeof log, NULL, log);
    gl->AttachShader(state->program, shader);
    if (!compiled && !run->why)
        run->why = first_error(complaint, log);
}

static void make_program(struct bench_run *run)
{
    struct state *state = run->state;
    const struct gpu_gl *gl = state->gl;
    g_autofree char *vertex = partner_for_gl(run->module, state->source);
    state->program = gl->CreateProgram();
    attach_shader(run, GL_FRAGMENT_SHADER, state->source, "the driver cannot compile it");
    attach_shader(run, GL_VERTEX_SHADER, vertex, "no vertex shader could be made to fit it");
    if (run->why)
        return;
    GLint linked;
    char log[4096] = "";
    gl->BindAttribLocation(state->program, 0, PARTNER_ATTRIBUTE);
    gl->LinkProgram(state->program);
    gl->GetProgramiv(state->program, GL_LINK_STATUS, &linked);
    gl->GetProgramInfoLog(state->program, sizeof log, NULL, log);
    if (linked)
        gl->UseProgram(state->program);
    else
        run->why = first_error("the driver cannot link it", log);
}

static void attach_texture(const struct bench_run *run, GLenum attachment, GLenum format)
{
    struct state *state = run->state;
    const struct gpu_gl *gl = state->gl;
    GLuint texture;
    gl->GenTextures(1, &texture);
    gl->BindTexture(GL_TEXTURE_2D, texture);
    gl->TexStorage2D(GL_TEXTURE_2D, 1, format, (GLsizei)run->result.size,
                     (GLsizei)run->result.size);
    gl->FramebufferTexture2D(GL_FRAMEBUFFER, attachment, GL_TEXTURE_2D, texture, 0);
    state->attachments[state->attachment_count++] = attachment;
}

static void make_framebuffers(struct bench_run *run)
{
    struct state *state = run->state;
    const struct gpu_gl *gl = state->gl;
    struct pipeline_targets targets;
    if (!pipeline_targets_of(run->module, &targets, &run->why))
        return;
    GLint most;
    gl->GetIntegerv(GL_MAX_DRAW_BUFFERS, &most);
    GLsizei colors = MIN((GLsizei)targets.color_count, most);
    gl->GenFramebuffers(G_N_ELEMENTS(state->framebuffers), state->framebuffers);
    for (size_t i = 0; i < G_N_ELEMENTS(state->framebuffers); i++) {
        gl->BindFramebuffer(GL_FRAMEBUFFER, state->framebuffers[i]);
        state->attachment_count = 0;
        for (GLsizei color = 0; color < colors; color++)
            attach_texture(run, GL_COLOR_ATTACHMENT0 + color,
                           targets.colors[color] == VK_FORMAT_R8G8B8A8_SINT   ? GL_RGBA8I
                           : targets.colors[color] == VK_FORMAT_R8G8B8A8_UINT ? GL_RGBA8UI
                                                                              : GL_RGBA8);
        gl->DrawBuffers(colors, state->attachments);
        if (targets.has_depth)
            attach_texture(run, GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT16);
    }
    if (gl->CheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE)
        run->why = g_strdup_printf("the driver cannot draw to a target of %ux%u", run->result.size,
                                   run->result.size);
    (targets.has_depth ? gl->Enable : gl->Disable)(GL_DEPTH_TEST);
    gl->DepthFunc(GL_ALWAYS);
    gl->Disable(GL_DITHER);
    gl->Viewport(0, 0, (GLsizei)run->result.size, (GLsizei)run->result.size);
}

static void make_vertices(struct bench_run *run)
{
    struct state *state = run->state;
    const struct gpu_gl *gl = state->gl;
    g_autoptr(GArray) vertices = scene_vertices(run);
    GLuint array;
    gl->GenVertexArrays(1, &array);
    gl->BindVertexArray(array);
    gl_resources_make_buffer(gl, GL_ARRAY_BUFFER, vertices->data,
                             vertices->len * sizeof(struct scene_vertex));
    gl->EnableVertexAttribArray(0);
    gl->VertexAttribPointer(0, 4, GL_FLOAT, GL_FALSE, 0, NULL);
    state->vertex_count = (GLsizei)vertices->len / BENCH_PATTERN_COUNT;
}

/* A refused draw takes no time, and must not pass for a fast one. */
static void check(struct bench_run *run, const char *what)
{
    GLenum error = ((struct state *)run->state)->gl->GetError();
    if (error && !run->why)
        run->why = g_strdup_printf("the driver refused %s (GL error %#x)", what, error);
}

static void load(struct bench_run *run)
{
    const struct state *state = run->state;
    make_program(run);
    if (!run->why)
        make_framebuffers(run);
    if (run->why)
        return;
    make_vertices(run);
    gl_resources_make_textures(run, state->gl, state->program);
    check(run, "its textures");
}

static void set_values(struct bench_run *run)
{
    const struct state *state = run->state;
    gl_resources_set_values(run, state->gl, state->program);
    check(run, "its uniforms");
}

static unsigned probe(struct bench_run *run)
{
    const struct state *state = run->state;
    const struct gpu_gl *gl = state->gl;
    GLenum kind = gl->api == GPU_GLES ? GL_ANY_SAMPLES_PASSED : SAMPLES_PASSED;
    GLuint queries[SCENE_PROBES];
    gl->GenQueries(SCENE_PROBES, queries);
    gl->Enable(GL_SCISSOR_TEST);
    for (unsigned i = 0; i < SCENE_PROBES; i++) {
        int32_t x, y;
        scene_probe(run, i, &x, &y);
        gl->Scissor(x, y, 1, 1);
        gl->BeginQuery(kind, queries[i]);
        gl->DrawArrays(GL_TRIANGLES, 0, state->vertex_count);
        gl->EndQuery(kind);
    }
    gl->Disable(GL_SCISSOR_TEST);
    unsigned kept = 0;
    for (unsigned i = 0; i < SCENE_PROBES; i++) {
        GLuint passed = 0;
        gl->GetQueryObjectuiv(queries[i], GL_QUERY_RESULT, &passed);
        kept += passed > 0;
    }
    check(run, "to draw with it");
    return kept;
}

static void draw(struct bench_run *run, enum bench_pattern pattern, unsigned count)
{
    const struct state *state = run->state;
    const struct gpu_gl *gl = state->gl;
    for (unsigned i = 0; i < count; i++) {
        gl->BindFramebuffer(GL_FRAMEBUFFER, state->framebuffers[i % 2]);
        if (gl->api == GPU_GLES || gl->version_number >= 43)
            gl->InvalidateFramebuffer(GL_FRAMEBUFFER, state->attachment_count, state->attachments);
        gl->DrawArrays(GL_TRIANGLES, (GLint)pattern * state->vertex_count, state->vertex_count);
        gl->Flush();
    }
    gl->Finish();
    check(run, "to draw with it");
}

const struct bench_backend bench_gl_backend = {open_gl, load, set_values, probe, draw};
