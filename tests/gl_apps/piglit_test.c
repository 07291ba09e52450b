/* A few of piglit's GLES and EGL tests must print the same with and without the shim. They are
 * chosen for the calls that the shim hooks. For the whole set, under an X server:
 *
 *     export PIGLIT_NO_FAST_SKIP=1
 *     tests=(-p x11_egl -t gles -t 'opengl es' -t glsl-es -t @oes_ -t @egl -t khr_debug)
 *     piglit run all "${tests[@]}" alone
 *     LD_PRELOAD=PREFIX/lib/libtilemeter_gles.so TILEMETER_OUTPUT=DIR \
 *         piglit run all "${tests[@]}" shim
 *     piglit summary console -d alone shim
 *
 * On llvmpipe 22.3, egl_khr_fence_sync crashes in some runs with or without the shim. */
#include "tests/gles/harness/driver.h"
#include "tests/support/files.h"

/* The build system defines PIGLIT_DIR. */

static const char *const *const commands[] = {
    STRINGS("arb_base_instance-drawarrays_gles3"),
    STRINGS("arb_texture_view-clear-into-view-layered_gles3"),
    STRINGS("arb_texture_view-copytexsubimage-layers_gles3"),
    STRINGS("arb_texture_view-rendering-levels_gles3"),
    STRINGS("arb_viewport_array-clear_gles3"),
    STRINGS("draw_buffers_gles2"),
    STRINGS("egl-surfaceless-context-viewport"),
    STRINGS("egl-terminate-then-unbind-context"),
    STRINGS("egl-create-msaa-pbuffer-surface"),
    STRINGS("egl_khr_get_all_proc_addresses"),
    STRINGS("egl_khr_gl_renderbuffer_image-clear-shared-image", "GL_RGBA"),
    STRINGS("ext_color_buffer_float-draw_gles3"),
    STRINGS("fbo_discard_gles2"),
    STRINGS("gles-3.0-transform-feedback-uniform-buffer-object"),
    STRINGS("glx-egl-switch-context"),
    STRINGS("khr_debug-object-label_gles3"),
    STRINGS("khr_debug-push-pop-group_gles2"),
    STRINGS("khr_debug-push-pop-group_gles3"),
    STRINGS("khr_parallel_shader_compile-basic_gles2"),
    STRINGS("link-no-vsfs_gles2"),
    STRINGS("multiple-shader-objects_gles2"),
    STRINGS("oes_packed_depth_stencil-depth-stencil-texture_gles1"),
    STRINGS("oes_packed_depth_stencil-depth-stencil-texture_gles2"),
    STRINGS("read_depth_gles3"),
    STRINGS("s3tc-errors_gles2"),
    STRINGS("texture-immutable-levels_gles3"),
};

static void gives_the_same_result(void **state)
{
    const char *const *words = *state;
    struct strings arguments = {0};
    strings_add(&arguments, "%s/bin/%s", PIGLIT_DIR, words[0]);
    strings_add_all(&arguments, words + 1);
    strings_add(&arguments, "-auto");
    struct command command = {.arguments = arguments.items,
                              .environment = STRINGS("PIGLIT_PLATFORM=x11_egl")};

    struct text scratch = scratch_create("piglit");
    struct launch_info info = {.scratch = scratch.chars, .needs_display = true};
    struct process alone = launch_program(info, command);
    /* One that skips would show nothing. */
    assert_contains(alone.out, "PIGLIT: {\"result\": \"pass\" }");
    info.launch = BY_PRELOAD;
    struct process with_shim = launch_program(info, command);
    assert_same_text(with_shim.out, alone.out);

    process_free(&alone);
    process_free(&with_shim);
    strings_free(&arguments);
    scratch_remove(scratch.chars);
}

int main(void)
{
    struct CMUnitTest tests[COUNT_OF(commands)];
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        tests[i] = (struct CMUnitTest){commands[i][0], gives_the_same_result,
                                       .initial_state = (void *)commands[i]};
    return cmocka_run_group_tests(tests, NULL, launch_stop_display) != 0;
}
