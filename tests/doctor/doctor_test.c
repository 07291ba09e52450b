/* `tilemeter doctor` and `tilemeter counters --list`, on good, missing and bad drivers. */
#include "tests/gles/harness/driver.h"
#include "tests/support/files.h"

#include <string.h>

#define DRIVERS(manifests) "VK_DRIVER_FILES=" manifests, "VK_ICD_FILENAMES=" manifests
#define NO_GLES "__EGL_VENDOR_LIBRARY_FILENAMES=/nonexistent"
#define PATIENT "doctor", "--timeout", "240"

static struct text home, tool;

static int create_home(void **state)
{
    (void)state;
    home = scratch_create("doctor");
    tool = text_format(TILEMETER_TOOL);
    return 0;
}

static int remove_home(void **state)
{
    (void)state;
    scratch_remove(home.chars);
    return 0;
}

static void prepare(const char *script)
{
    struct process shell = process_run(
        (struct command){.arguments = STRINGS("sh", "-ec", script), .directory = home.chars});
    assert_status(&shell, 0);
    process_free(&shell);
}

/* On lavapipe and llvmpipe unless `changes` say otherwise, and with no optional tool. */
static struct process run(int status, const char *const *changes, const char *const *arguments)
{
    struct strings environment = {0}, command = {0};
    select_gl_driver(&environment, (struct launch_info){.scratch = home.chars});
    strings_add_all(&environment, STRINGS("PATH=.", "ANDROID_HOME", "ANDROID_SDK_ROOT", "TMPDIR=.",
                                          "WAYLAND_DISPLAY"));
    strings_add_all(&environment, changes);
    strings_add(&command, "%s", tool.chars);
    strings_add_all(&command, arguments);
    struct process process = process_run((struct command){.arguments = command.items,
                                                          .environment = environment.items,
                                                          .directory = home.chars,
                                                          .time_limit_s = 600});
    strings_free(&environment);
    strings_free(&command);
    assert_status(&process, status);
    assert_int_equal(file_count(text_format("%s/tilemeter-*", home.chars).chars), 0);
    return process;
}

static json_t *run_json(int status, const char *const *changes, const char *const *arguments)
{
    struct process process = run(status, changes, arguments);
    json_t *document = json_loads(process.out, 0, NULL);
    require(document);
    process_free(&process);
    return document;
}

/* In a section whose title starts so. `detail` and `fix` are parts, and may be NULL. */
static void expect(const json_t *report, const char *title, const char *name, const char *state,
                   const char *detail, const char *fix)
{
    size_t i, j;
    json_t *section, *check;
    json_array_foreach (member(report, "sections"), i, section) {
        if (strncmp(string_of(section, "title"), title, strlen(title)) != 0)
            continue;
        json_array_foreach (member(section, "checks"), j, check)
            if (strcmp(string_of(check, "name"), name) == 0 &&
                strcmp(string_of(check, "state"), state) == 0 &&
                (!detail || strstr(string_of(check, "detail"), detail)) &&
                (!fix || strstr(string_of(check, "fix"), fix)))
                return;
    }
    fail_test("'%s' is not as expected (%s) in %s", name, state,
              json_dumps(report, JSON_INDENT(1)));
}

static void software_drivers_are_healthy(void **state)
{
    (void)state;
    /* The user's own settings would leave the test pass out. */
    json_t *report = run_json(0, STRINGS("TILEMETER_FRAMES=100-", "TILEMETER_GPU_TIME=off"),
                              STRINGS(PATIENT, "--json"));
    assert_boolean(report, "healthy", true);
    expect(report, "Vulkan", "loader", "ok", "version 1.", NULL);
    expect(report, "Vulkan on llvmpipe", "driver", "ok", "Mesa", NULL);
    expect(report, "Vulkan on llvmpipe", "layer", "ok", NULL, NULL);
    expect(report, "Vulkan on llvmpipe", "timers", "ok", NULL, NULL);
    expect(report, "Vulkan on llvmpipe", "counters", "ok", "stats", NULL);
    expect(report, "OpenGL ES", "driver", "ok", "llvmpipe", NULL);
    expect(report, "OpenGL ES", "shim", "ok", NULL, NULL);
    expect(report, "OpenGL ES", "timers", "ok", NULL, NULL);
    expect(report, "Compilers", "malioc", "missing", NULL, "PATH");
    expect(report, "Other", "adb", "missing", NULL, "apt install adb");
    expect(report, "Other", "display", "missing", NULL, "xvfb");
    json_decref(report);
}

static void what_is_present_is_found(void **state)
{
    (void)state;
    prepare("printf '#!/bin/sh\\n[ $1 = version ] && echo Bridge 1.0.41\\n' >adb; chmod +x adb;"
            "cp adb xvfb-run");
    json_t *report = run_json(0,
                              STRINGS(DRIVERS(NULL_DRIVER_MANIFEST), NO_GLES, "NULL_DRIVER_BITS=0",
                                      "XDG_DATA_DIRS=" TILEMETER_BUILD_DIR "/share"),
                              STRINGS(PATIENT, "--json"));
    expect(report, "Vulkan on Null GPU", "timers", "missing", NULL, "timestamp");
    expect(report, "Vulkan on Null GPU", "implicit layer", "ok", NULL, NULL);
    expect(report, "OpenGL ES", "driver", "missing", NULL, "libegl-mesa0");
    expect(report, "Other", "adb", "ok", "Bridge 1.0.41", NULL);
    expect(report, "Other", "display", "ok", "xvfb-run", NULL);
    json_decref(report);
}

static void run_lists_the_counters_of_its_app(void **state)
{
    (void)state;
    struct process app =
        run(0, NULL, STRINGS("run", "-o", "out", "--counters", "list", "--", GLES_APP));
    assert_contains(app.err, "gles on llvmpipe");
    assert_contains(app.err, "    primitives  count  ");
    process_free(&app);
}

static void no_driver_fails_with_the_fix(void **state)
{
    (void)state;
    struct process doctor = run(1, STRINGS(DRIVERS("/nonexistent"), NO_GLES), STRINGS(PATIENT));
    assert_contains(doctor.out, "Fix: correct or unset VK_DRIVER_FILES");
    assert_contains(doctor.out, "No app on this machine can be captured");
    process_free(&doctor);
}

static void a_bad_driver_is_survived(void **state)
{
    (void)state;
    prepare("echo '{\"file_format_version\": \"1.0.0\", \"ICD\": {\"library_path\": \"" BAD_DRIVER
            "\", \"api_version\": \"1.3.0\"}}' >bad.json");
    struct process doctor = run(1, STRINGS(DRIVERS("./bad.json")), STRINGS(PATIENT));
    assert_contains(doctor.out, "crashed (Aborted): bad driver: last \\x1b[2J words");
    assert_contains(doctor.out, "Capturing works only in part");
    process_free(&doctor);

    json_t *report = run_json(1, STRINGS(DRIVERS("./bad.json"), NO_GLES, "BAD_DRIVER=hang"),
                              STRINGS("doctor", "--timeout", "1", "--json"));
    expect(report, "Vulkan", "driver", "broken", "did not answer in 1 s", "VK_DRIVER_FILES");
    expect(report, "Other", "adb", "missing", NULL, NULL);
    json_decref(report);
}

static void damaged_libraries_are_blamed_and_not_the_driver(void **state)
{
    (void)state;
    prepare(
        "mkdir -p p/bin p/lib p/share; cp '" TILEMETER_TOOL "' p/bin;"
        "cp -r '" TILEMETER_BUILD_DIR "/share/vulkan' p/share;"
        "echo x >p/lib/libVkLayer_tilemeter.so; echo x >p/lib/libtilemeter_gles.so;"
        "mkdir -p p/lib/tilemeter/android/x86_64; cp p/lib/*.so p/lib/tilemeter/android/x86_64");
    tool = text_format("%s/p/bin/tilemeter", home.chars);
    json_t *report =
        run_json(1, STRINGS(DRIVERS(NULL_DRIVER_MANIFEST)), STRINGS(PATIENT, "--json"));
    expect(report, "Vulkan on Null GPU", "driver", "ok", NULL, NULL);
    expect(report, "Vulkan on Null GPU", "layer", "broken", NULL, "install tilemeter again");
    expect(report, "OpenGL ES", "driver", "ok", NULL, NULL);
    expect(report, "OpenGL ES", "shim", "broken", NULL, "install tilemeter again");
    expect(report, "Other", "Android layers", "ok", "built for x86_64", NULL);
    json_decref(report);
}

static void counters_are_listed_or_explained(void **state)
{
    (void)state;
    json_t *list = run_json(0, STRINGS(NO_GLES), STRINGS("counters", "--list", "--json"));
    json_t *vulkan = element_with(list, "devices", "api", "vulkan");
    assert_contains(string_of(vulkan, "device"), "llvmpipe");
    json_t *stats = element_with(vulkan, "sources", "source", "stats");
    assert_string(element_with(stats, "counters", "name", "vertices"), "unit", "count");
    json_t *mali = element_with(vulkan, "sources", "source", "mali");
    assert_length(mali, "counters", 0);
    assert_contains(string_of(mali, "problem"), "/dev/mali0");
    assert_contains(string_of(element_with(list, "devices", "api", "gles"), "problem"),
                    "no EGL driver");
    json_decref(list);

    struct process text = run(0,
                              STRINGS(DRIVERS(NULL_DRIVER_MANIFEST), NO_GLES,
                                      "LD_PRELOAD=" FAKE_MALI, "FAKE_MALI=pattern=1"),
                              STRINGS("counters", "--list"));
    assert_contains(text.out, "vulkan on Null GPU\n");
    assert_contains(text.out, "external_write_bytes");
    process_free(&text);
}

int main(void)
{
#define TEST(name) cmocka_unit_test_setup_teardown(name, create_home, remove_home)
    const struct CMUnitTest tests[] = {
        TEST(software_drivers_are_healthy),
        TEST(what_is_present_is_found),
        TEST(no_driver_fails_with_the_fix),
        TEST(a_bad_driver_is_survived),
        TEST(damaged_libraries_are_blamed_and_not_the_driver),
        TEST(counters_are_listed_or_explained),
        TEST(run_lists_the_counters_of_its_app),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
