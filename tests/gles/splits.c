/* What ends a render pass, and what does not. */
#include "tests/gles/harness/scene.h"

#define READBACK TRANSFER("readback"), .load = PIXELS * 4, .store = PIXELS * 4

static void there_and_back(void)
{
    struct target a = plain_target(), b = plain_target();
    target_bind(a);
    clear_and_draw();
    target_bind(b);
    clear_and_draw();
    target_bind(a);
    draw();
}
SCENE(there_and_back, PASSES({FRESH, .ended_by = "framebuffer"}, {FRESH, .ended_by = "framebuffer"},
                             {RELOADED, .ended_by = "swap"}));

static void binds_without_work(void)
{
    struct target other = plain_target(), target = plain_target();
    clear_and_draw();
    target_bind(target);
    draw();
    target_bind(other);
    target_bind(target);
    draw();
    framebuffer_create();
    attach_texture(GL_COLOR_ATTACHMENT0, target.color, 0);
    draw();
    gl_make_current(scene_gl);
    draw();
}
SCENE(binds_without_work, ZINK_ALSO(SPLITS_AT_REBIND(PIXELS * 4)),
      PASSES({.draws = 5, .store = PIXELS * 4}));

static void flushes_and_fences(void)
{
    clear_and_draw();
    glFlush();
    draw();
    glFinish();
    draw();
    require(eglWaitClient());
    draw();
    glDeleteSync(glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0));
    draw();
    EGLDisplay display = scene_gl->display;
    require(eglDestroySync(display, eglCreateSync(display, EGL_SYNC_FENCE, NULL)));
    draw();
    require(eglDestroySync(display, PROC(eglCreateSyncKHR)(display, EGL_SYNC_FENCE, NULL)));
}
SCENE(flushes_and_fences, PASSES({FRESH, .ended_by = "flush"}, {RELOADED, .ended_by = "finish"},
                                 {RELOADED, .ended_by = "finish"}, {RELOADED, .ended_by = "fence"},
                                 {RELOADED, .ended_by = "fence"}, {RELOADED, .ended_by = "fence"}));

static void read_back(void)
{
    plain_target();
    clear_and_draw();
    read_all_pixels();
    draw();
    buffer_create(GL_PIXEL_PACK_BUFFER, PIXELS * 4, NULL);
    glReadPixels(0, 0, W, H, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
}
SCENE(read_back, ZINK_ALSO(DRAWS_A_TRANSFER(0)),
      PASSES({FRESH, .ended_by = "readback"}, {READBACK}, {RELOADED, .ended_by = "readback"},
             {READBACK}));

static void upload_one_pixel(GLuint texture)
{
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, (GLubyte[4]){0});
    glBindTexture(GL_TEXTURE_2D, 0);
}

static void uploads(void)
{
    GLuint unrelated = texture_create(GL_RGBA8);
    struct target target = plain_target();
    clear_and_draw();
    upload_one_pixel(unrelated);
    draw();
    upload_one_pixel(target.color);
    draw();
}
SCENE(uploads, PASSES({.draws = 2, .store = PIXELS * 4, .ended_by = "upload"}, {RELOADED}));

static void new_storage(void)
{
    GLuint color = renderbuffer_create(GL_RGBA8, 0);
    framebuffer_create();
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, color);
    draw();
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGB565, W / 2, H);
    draw();
}
SCENE(new_storage, PASSES({FRESH, .ended_by = "upload"},
                          {.draws = 1, .store = W / 2 * H * 2, .loads = "undefined"}));

/* Reading depth while it is not written is a loop that drivers allow. */
static void sampled_attachment(void)
{
    GLuint sampling = program_link(plain_vertex_source, sampling_fragment_source);
    plain_target();
    GLuint depth = texture_create(D16);
    attach_texture(GL_DEPTH_ATTACHMENT, depth, 0);
    clear_and_draw();
    glBindTexture(GL_TEXTURE_2D, depth);
    draw(); /* bound, but this program has no sampler */
    glUseProgram(sampling);
    draw();
}
SCENE(sampled_attachment, ZINK_ALSO(LOADS_UNUSED(PIXELS * 2)),
      PASSES({.draws = 2, .store = PIXELS * (4 + 2), .ended_by = "sampled"}, {RELOADED}));

static void attachment_on_another_unit(void)
{
    GLuint sampling = program_link(plain_vertex_source, sampling_fragment_source);
    GLuint source = FILLED_TARGET(.color = GL_RGBA8).color;
    glBindTexture(GL_TEXTURE_2D, plain_target().color);
    glActiveTexture(GL_TEXTURE3);
    glBindTexture(GL_TEXTURE_2D, source);
    glUseProgram(sampling);
    glUniform1i(glGetUniformLocation(sampling, "image"), 3);
    clear_and_draw();
    draw();
}
SCENE(attachment_on_another_unit, PASSES(FILLING(4), {.draws = 2, .store = PIXELS * 4}));

static void timer_queries(void)
{
    GLuint queries[2];
    glGenQueries(2, queries);
    clear_and_draw();
    PROC(glQueryCounterEXT)(queries[0], GL_TIMESTAMP_EXT);
    draw();
    glBeginQuery(GL_TIME_ELAPSED_EXT, queries[1]);
    draw();
    glEndQuery(GL_TIME_ELAPSED_EXT);
    draw();
}
SCENE(timer_queries,
      PASSES({FRESH, .ended_by = "timer_query"}, {RELOADED, .ended_by = "timer_query"},
             {RELOADED, .ended_by = "timer_query"}, {RELOADED, .ended_by = "swap"}));

static void occlusion_query(void)
{
    GLuint query, passed;
    glGenQueries(1, &query);
    clear_and_draw();
    glBeginQuery(GL_ANY_SAMPLES_PASSED, query);
    draw();
    glEndQuery(GL_ANY_SAMPLES_PASSED);
    draw();
    glGetQueryObjectuiv(query, GL_QUERY_RESULT, &passed);
    require(passed);
    draw();
    glGetQueryObjectuiv(query, GL_QUERY_RESULT, &passed);
    draw();
}
SCENE(occlusion_query, ZINK_ALSO(SPLITS_AT_QUERY(PIXELS * 4), SPLITS_AT_QUERY(PIXELS * 4)),
      PASSES({.draws = 3, .store = PIXELS * 4, .ended_by = "query_result"},
             {.draws = 2, .load = PIXELS * 4, .store = PIXELS * 4}));

static void barriers(void)
{
    clear_and_draw();
    glMemoryBarrierByRegion(GL_SHADER_IMAGE_ACCESS_BARRIER_BIT);
    draw();
    glMemoryBarrier(GL_ALL_BARRIER_BITS);
    draw();
}
SCENE(barriers, ZINK_ALSO(SPLITS_AT_BARRIER(PIXELS * 4)),
      PASSES({.draws = 2, .store = PIXELS * 4, .ended_by = "barrier"}, {RELOADED}));

static void dispatches(void)
{
    GLuint compute = compute_program("#version 310 es\nlayout(local_size_x = 2) in;\n"
                                     "void main() {}\n");
    buffer_create(GL_DISPATCH_INDIRECT_BUFFER, 3 * sizeof(GLuint), (GLuint[]){1, 1, 1});
    clear_and_draw();
    glUseProgram(compute);
    glDispatchCompute(2, 3, 4);
    glDispatchComputeIndirect(0);
    glUseProgram(scene_gl->program);
    draw();
}
SCENE(dispatches,
      PASSES({FRESH, .ended_by = "compute"}, {COMPUTE(2 * 3 * 4)}, {COMPUTE(UNKNOWN)}, {RELOADED}));
