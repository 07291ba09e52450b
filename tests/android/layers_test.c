/* Both libraries in their Android form, under the stand-in loaders, on lavapipe and llvmpipe. */
#include "tests/android/phone/phone.h"
#include "tests/gles/loading/frames.h"
#include "tests/support/files.h"
#include "tests/support/tool.h"

#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct phone {
    struct text data;
    struct process app;
    json_t *report;
};

static void install(const struct phone *phone, const char *library, const char *name)
{
    size_t size;
    char *bytes = file_read(library, &size);
    file_write(text_format("%s/%s", phone->data.chars, name).chars, bytes, size);
    free(bytes);
}

static struct phone start(const char *app, const char *const *settings)
{
    struct phone phone = {.data = scratch_create("phone")};
    install(&phone, LIBRARIES "/libVkLayer_tilemeter.so", "libVkLayer_tilemeter.so");
    install(&phone, LIBRARIES "/libtilemeter_gles.so", "libtilemeter_gles.so");
    install(&phone, ANY_LIBRARY, "libOpenCL.so");

    struct strings environment = {0};
    strings_add(&environment, PHONE_APP_DATA "=%s", phone.data.chars);
    strings_add(&environment, PHONE_LOGCAT "=%s/logcat", phone.data.chars);
    strings_add(&environment, "TILEMETER_OUTPUT=%s/from-the-environment", phone.data.chars);
    strings_add_all(&environment,
                    STRINGS(PHONE_VULKAN_LAYER "=VK_LAYER_TILEMETER_capture",
                            PHONE_GLES_LAYER "=libtilemeter_gles.so",
                            PHONE_VULKAN_DRIVER "=libvulkan_lvp.so", "LD_LIBRARY_PATH=" LOADERS,
                            "EGL_PLATFORM=surfaceless", "LIBGL_ALWAYS_SOFTWARE=1",
                            "GALLIUM_DRIVER=llvmpipe", "MESA_SHADER_CACHE_DISABLE=true",
                            "ASAN_OPTIONS=detect_leaks=0"));
    strings_add_all(&environment, settings);
    /* Not the data directory, which on a phone is not the current one either. */
    struct text elsewhere = text_format("%s/elsewhere", phone.data.chars);
    require(mkdir(elsewhere.chars, 0700) == 0);
    phone.app = process_start((struct command){.arguments = STRINGS(APP, app),
                                               .environment = environment.items,
                                               .directory = elsewhere.chars});
    strings_free(&environment);
    return phone;
}

static void wait_and_read(struct phone *phone, int status, const char *output)
{
    process_wait(&phone->app);
    assert_status(&phone->app, status);
    assert_null(strstr(phone->app.err, "tilemeter"));
    phone->report = tool_report(text_format("%s/%s", phone->data.chars, output).chars, NULL);
}

static struct phone run(const char *app, const char *const *settings)
{
    struct phone phone = start(app, settings);
    wait_and_read(&phone, 0, "tilemeter-capture");
    assert_int_equal(file_count(text_format("%s/logcat", phone.data.chars).chars), 0);
    return phone;
}

static void finish(struct phone *phone)
{
    json_decref(phone->report);
    process_free(&phone->app);
    scratch_remove(phone->data.chars);
}

static json_t *expect_pass(const struct phone *phone, int executions, int store_bytes)
{
    json_t *stream = only_stream(phone->report), *pass = element(stream, "passes", 0);
    assert_string(stream, "process", "android_app");
    assert_boolean(stream, "complete", true);
    assert_integer(pass, "executions", executions);
    assert_integer(pass, "load_bytes", 0);
    assert_integer(pass, "store_bytes", store_bytes);
    return pass;
}

static void the_vulkan_layer_survives_being_closed_between_instances(void **state)
{
    (void)state;
    struct phone phone = run("vulkan_twice", NULL);
    assert_integer(expect_pass(&phone, 2 * FRAMES, WIDTH * WIDTH * 4), "timed_executions",
                   2 * FRAMES);
    assert_contains(string_of(only_stream(phone.report), "device"), "llvmpipe");
    finish(&phone);
}

static void an_extension_that_the_loader_drops_in_silence_is_not_used(void **state)
{
    (void)state;
    struct phone phone = run("vulkan", STRINGS(PHONE_VULKAN_DRIVER "=" NULL_DRIVER,
                                               "NULL_DRIVER_HIDE=VK_EXT_debug_utils"));
    expect_pass(&phone, FRAMES, WIDTH * WIDTH * 4);
    assert_string_equal(phone.app.err, "");
    finish(&phone);
}

static void settings_come_from_properties_and_complaints_go_to_logcat(void **state)
{
    (void)state;
    struct phone phone =
        start("vulkan", STRINGS("debug.tilemeter.output=files/boss", "debug.tilemeter.run=monday",
                                "debug.tilemeter.frame-on=submit", "debug.tilemeter.frames=1-",
                                "debug.tilemeter.gpu-time=maybe"));
    wait_and_read(&phone, 0, "files/boss");
    expect_pass(&phone, FRAMES - 1, WIDTH * WIDTH * 4);
    assert_int_equal(file_count(text_format("%s/files/boss/monday.*", phone.data.chars).chars), 1);
    char *log = file_read(text_format("%s/logcat", phone.data.chars).chars, NULL);
    assert_string_equal(log,
                        "tilemeter: ignoring debug.tilemeter.gpu-time, which must be on or off\n");
    free(log);
    finish(&phone);
}

static json_t *expect_gles_frames(const struct phone *phone)
{
    json_t *pass = expect_pass(phone, FRAMES, WIDTH * HEIGHT * 4);
    assert_integer(only_stream(phone->report), "frames", FRAMES);
    assert_integer(pass, "draws", DRAWS);
    assert_length(pass, "shaders", 2);
    assert_string_equal(phone->app.out, "pixel ff00ff\npixel ff00ff\npixel ff00ff\n");
    return pass;
}

static void the_shim_is_a_gles_layer(void **state)
{
    (void)state;
    struct phone phone = run("gles", NULL);
    assert_true(integer_of(expect_gles_frames(&phone), "timed_executions") > 0);
    finish(&phone);
}

static void only_the_last_terminate_destroys_contexts_and_surfaces(void **state)
{
    (void)state;
    struct phone phone = run("gles_on_a_shared_display", NULL);
    expect_gles_frames(&phone);
    finish(&phone);
}

/* In this version the shim's own debug groups need the extension too, and must not reach a hook. */
static void extensions_arrive_when_they_are_looked_up(void **state)
{
    (void)state;
    struct phone phone = run("gles_with_extensions", STRINGS("MESA_GLES_VERSION_OVERRIDE=3.0"));
    assert_string(expect_gles_frames(&phone), "label", "sky");
    finish(&phone);
}

static void opencl_may_read_what_gl_stores(void **state)
{
    (void)state;
    struct phone phone = start("gles_with_opencl", NULL);
    wait_and_read(&phone, 0, "tilemeter-capture");
    char *text = json_dumps(only_stream(phone.report), 0);
    assert_contains(text, "share GL images with OpenCL");
    free(text);
    finish(&phone);
}

static bool has_all_frames(const struct phone *phone)
{
    struct text capture = text_format("%s/tilemeter-capture", phone->data.chars);
    struct process tool = process_run(
        (struct command){.arguments = STRINGS(TILEMETER_TOOL, "report", capture.chars, "--json")});
    json_t *report = json_loads(tool.out, 0, NULL), *stream;
    size_t i, whole = 0;
    json_array_foreach (json_object_get(report, "streams"), i, stream)
        whole += length_of(stream, "passes") > 0 &&
                 integer_of(element(stream, "passes", 0), "executions") == FRAMES;
    json_decref(report);
    process_free(&tool);
    return whole == 2;
}

static void everything_is_written_without_an_exit(void **state)
{
    (void)state;
    struct phone phone = start("both_until_killed", STRINGS("debug.tilemeter.run=both"));
    for (int tries = 0; tries < 500 && !has_all_frames(&phone); tries++)
        usleep(100000);
    kill(phone.app.pid, SIGKILL);
    wait_and_read(&phone, 128 + SIGKILL, "tilemeter-capture");
    assert_true(has_all_frames(&phone));
    assert_boolean(element_with(phone.report, "streams", "api", "vulkan"), "complete", false);
    finish(&phone);
}

static bool has_states(const struct phone *phone, const char *states)
{
    struct process cat = process_run(
        (struct command){.arguments = STRINGS("sh", "-c", "cat tilemeter-capture/.*.state"),
                         .directory = phone->data.chars});
    bool matches = strcmp(cat.out, states) == 0;
    process_free(&cat);
    return matches;
}

/* A letter for each stream: GLES, then Vulkan. */
static void await_states(const struct phone *phone, const char *states)
{
    for (int tries = 0; tries < 500 && !has_states(phone, states); tries++)
        usleep(100000);
    assert_true(has_states(phone, states));
}

static void a_stopped_recording_is_complete_though_the_app_is_killed(void **state)
{
    (void)state;
    struct phone phone = start("idle_vulkan_and_busy_gles", STRINGS("debug.tilemeter.run=both"));
    await_states(&phone, "rr");
    file_write(text_format("%s/debug.tilemeter.stop", phone.data.chars).chars, "both", 4);
    await_states(&phone, "ff");
    kill(phone.app.pid, SIGKILL);
    wait_and_read(&phone, 128 + SIGKILL, "tilemeter-capture");
    json_t *vulkan = element_with(phone.report, "streams", "api", "vulkan");
    assert_boolean(vulkan, "complete", true);
    assert_integer(element(vulkan, "passes", 0), "executions", FRAMES);
    assert_boolean(element_with(phone.report, "streams", "api", "gles"), "complete", true);
    finish(&phone);
}

static void the_state_tells_a_passed_range_from_a_closed_device(void **state)
{
    (void)state;
    struct phone phone = start("idle_vulkan_and_busy_gles",
                               STRINGS("debug.tilemeter.run=both", "debug.tilemeter.frames=0-19",
                                       "debug.tilemeter.stop=an-earlier-run"));
    await_states(&phone, "fr");
    kill(phone.app.pid, SIGKILL);
    wait_and_read(&phone, 128 + SIGKILL, "tilemeter-capture");
    assert_integer(element_with(phone.report, "streams", "api", "gles"), "frames", 20);
    finish(&phone);

    phone = run("vulkan", NULL);
    assert_true(has_states(&phone, "c"));
    finish(&phone);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_vulkan_layer_survives_being_closed_between_instances),
        cmocka_unit_test(an_extension_that_the_loader_drops_in_silence_is_not_used),
        cmocka_unit_test(settings_come_from_properties_and_complaints_go_to_logcat),
        cmocka_unit_test(the_shim_is_a_gles_layer),
        cmocka_unit_test(only_the_last_terminate_destroys_contexts_and_surfaces),
        cmocka_unit_test(extensions_arrive_when_they_are_looked_up),
        cmocka_unit_test(opencl_may_read_what_gl_stores),
        cmocka_unit_test(everything_is_written_without_an_exit),
        cmocka_unit_test(a_stopped_recording_is_complete_though_the_app_is_killed),
        cmocka_unit_test(the_state_tells_a_passed_range_from_a_closed_device),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
