/* The apps of layers_test.c, which the argument names. Most draw FRAMES frames of one pass. */
#include "tests/android/phone/phone.h"
#include "tests/gles/loading/frames.h"
#include "tests/null_driver/client/client.h"

#include <GLES2/gl2ext.h>
#include <dlfcn.h>
#include <string.h>
#include <unistd.h>

#define GL(name) ((__typeof__(&(name)))phone_gl_function(#name))

static struct client *draw_with_vulkan(void)
{
    struct client *client = client_open((struct client_options){0});
    require(!vkGetInstanceProcAddr(client->instance, "vkCmdBeginDebugUtilsLabelEXT"));
    VkRenderPass pass = client_render_pass(client, VK_IMAGE_LAYOUT_GENERAL);
    struct client_target target = client_target(client, pass, WIDTH, VK_NULL_HANDLE);
    for (int frame = 0; frame < FRAMES; frame++) {
        VkCommandBuffer commands = client_record(client, client->family);
        client_begin_pass(commands, &target, VK_SUBPASS_CONTENTS_INLINE, NULL);
        vkCmdEndRenderPass(commands);
        client_finish(client, commands);
        VK_CHECK(vkQueueWaitIdle(client->queue));
    }
    return client;
}

static void vulkan(void)
{
    client_close(draw_with_vulkan());
}

static void vulkan_twice(void)
{
    vulkan();
    vulkan();
}

static void gles(void)
{
    draw_frames_with_egl(phone_gl_function, EGL_OPENGL_ES_API);
    require(GL(eglGetError)() == EGL_SUCCESS);
}

static void gles_with_opencl(void)
{
    require(dlopen(text_format("%s/libOpenCL.so", getenv(PHONE_APP_DATA)).chars, RTLD_NOW));
    gles();
}

/* What another user of the display does, such as the UI toolkit, just before the app's switch. */
static EGLBoolean make_current_after_a_terminate(EGLDisplay display, EGLSurface draw,
                                                 EGLSurface read, EGLContext context)
{
    require(GL(eglInitialize)(display, NULL, NULL) && GL(eglTerminate)(display));
    return GL(eglMakeCurrent)(display, draw, read, context);
}

static function look_up_with_shared_display(const char *name)
{
    return strcmp(name, "eglMakeCurrent") == 0 ? (function)make_current_after_a_terminate
                                               : phone_gl_function(name);
}

static void gles_on_a_shared_display(void)
{
    draw_frames_with_egl(look_up_with_shared_display, EGL_OPENGL_ES_API);
}

static void clear_in_a_group(GLbitfield mask)
{
    PFNGLPUSHDEBUGGROUPKHRPROC push =
        (PFNGLPUSHDEBUGGROUPKHRPROC)GL(eglGetProcAddress)("glPushDebugGroupKHR");
    push(GL_DEBUG_SOURCE_APPLICATION_KHR, 0, -1, "sky");
    GL(glClear)(mask);
}

static EGLBoolean swap_after_the_group(EGLDisplay display, EGLSurface surface)
{
    GL(eglGetProcAddress)("glPopDebugGroupKHR")();
    GLint depth = 0;
    GL(glGetIntegerv)(GL_DEBUG_GROUP_STACK_DEPTH_KHR, &depth);
    require(depth == 1);
    return GL(eglSwapBuffers)(display, surface);
}

static function look_up_with_groups(const char *name)
{
    if (strcmp(name, "eglSwapBuffers") == 0)
        return (function)swap_after_the_group;
    return strcmp(name, "glClear") == 0 ? (function)clear_in_a_group : phone_gl_function(name);
}

static void gles_with_extensions(void)
{
    draw_frames_with_egl(look_up_with_groups, EGL_OPENGL_ES_API);
}

static EGLBoolean never_terminate(EGLDisplay display)
{
    (void)display;
    pause();
    return EGL_FALSE;
}

static function look_up_without_teardown(const char *name)
{
    return strcmp(name, "eglTerminate") == 0 ? (function)never_terminate : phone_gl_function(name);
}

static void both_until_killed(void)
{
    draw_with_vulkan();
    draw_frames_with_egl(look_up_without_teardown, EGL_OPENGL_ES_API);
}

static EGLBoolean swap_for_ever(EGLDisplay display, EGLSurface surface)
{
    while (GL(eglSwapBuffers)(display, surface)) {
        GL(glClear)(GL_COLOR_BUFFER_BIT);
        usleep(10000);
    }
    return EGL_FALSE;
}

static function look_up_without_end(const char *name)
{
    return strcmp(name, "eglSwapBuffers") == 0 ? (function)swap_for_ever : phone_gl_function(name);
}

static void idle_vulkan_and_busy_gles(void)
{
    draw_with_vulkan();
    draw_frames_with_egl(look_up_without_end, EGL_OPENGL_ES_API);
}

int main(int argc, char **argv)
{
    require(argc == 2);
#define APP(name)                    \
    if (strcmp(argv[1], #name) == 0) \
        return (name)(), 0;
    APP(vulkan)
    APP(vulkan_twice)
    APP(gles)
    APP(gles_with_opencl)
    APP(gles_on_a_shared_display)
    APP(gles_with_extensions)
    APP(both_until_killed)
    APP(idle_vulkan_and_busy_gles)
    fail_test("no app is called %s", argv[1]);
}
