#include "tests/guest/guest.h"

#include "tests/support/files.h"

#include <fnmatch.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_REGISTERED = 32 };

static struct {
    const char *name;
    guest_app *run;
} apps[MAX_REGISTERED];
static struct CMUnitTest tests[MAX_REGISTERED];
static size_t app_count, test_count;
static char own_path[PATH_MAX];

void guest_register_app(const char *name, guest_app *app)
{
    require(app_count < MAX_REGISTERED);
    apps[app_count].name = name;
    apps[app_count++].run = app;
}

void guest_register_test(struct CMUnitTest test)
{
    require(test_count < MAX_REGISTERED);
    tests[test_count++] = test;
}

int main(int argc, char **argv)
{
    if (argc > 2 && strcmp(argv[1], "--app") == 0) {
        for (size_t i = 0; i < app_count; i++) {
            if (strcmp(apps[i].name, argv[2]) == 0) {
                apps[i].run(argv[3]);
                return 0;
            }
        }
        fail_test("no app is called %s", argv[2]);
    }
    require(realpath("/proc/self/exe", own_path));
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return _cmocka_run_group_tests("guest", tests, test_count, NULL, NULL);
}

static const char *name_of(guest_app *app)
{
    for (size_t i = 0; i < app_count; i++)
        if (apps[i].run == app)
            return apps[i].name;
    fail_test("not a GUEST_APP");
}

static struct strings environment_for(const struct guest *guest,
                                      const struct guest_options *options)
{
    struct strings environment = {0};
    strings_add_all(&environment,
                    STRINGS("VK_DRIVER_FILES=" NULL_DRIVER_MANIFEST, "NODEVICE_SELECT=1"));
    if (!options->like_benchmark)
        strings_add_all(&environment, STRINGS("NULL_DRIVER_STEADY=1", "NULL_DRIVER_TRACE=trace"));
    if (options->leaks)
        strings_add(&environment, "LSAN_OPTIONS=detect_leaks=0");
    if (!options->without_layer && !options->launcher) {
        strings_add(&environment, "VK_LAYER_PATH=%s/share/vulkan/explicit_layer.d:%s",
                    TILEMETER_BUILD_DIR, TEST_LAYERS);
        strings_add(&environment, "VK_INSTANCE_LAYERS=VK_LAYER_TILEMETER_capture");
        strings_add(&environment, "TILEMETER_OUTPUT=%s", guest->capture.chars);
    }
    strings_add_all(&environment, options->environment);
    return environment;
}

static int count_warnings(const char *text)
{
    int count = 0;
    for (const char *found = text; (found = strstr(found, "tilemeter: ")); found++)
        count += found == text || found[-1] == '\n';
    return count;
}

static void read_trace(struct guest *guest)
{
    struct text path = text_format("%s/trace", guest->directory.chars);
    if (access(path.chars, F_OK) != 0)
        return;
    size_t size;
    guest->trace = file_read(path.chars, &size);
    guest->lines = calloc(size + 1, sizeof *guest->lines);
    require(guest->lines);
    for (char *rest = guest->trace; rest && *rest;)
        guest->lines[guest->line_count++] = strsep(&rest, "\n");
}

struct guest *guest_run_with(guest_app *app, struct guest_options options)
{
    struct guest *guest = calloc(1, sizeof *guest);
    require(guest);
    guest->directory = scratch_create(name_of(app));
    guest->capture = text_format("%s/capture", guest->directory.chars);

    struct strings environment = environment_for(guest, &options);
    const char *starter = getenv("GUEST_STARTER"); /* runs the app of another build */
    const struct command command = {
        .arguments = STRINGS(starter ? starter : own_path, "--app", name_of(app), options.argument),
        .environment = environment.items,
        .directory = guest->directory.chars,
    };
    guest->process = options.launcher ? tool_run(guest->capture.chars, options.launcher, command)
                                      : process_run(command);
    strings_free(&environment);

    assert_status(&guest->process, options.status);
    if (strstr(guest->process.err, NULL_DRIVER_COMPLAINT))
        fail_test("%.2000s", guest->process.err);
    guest->warnings = count_warnings(guest->process.err);
    if (!options.launcher && options.warnings != GUEST_ANY && guest->warnings != options.warnings)
        fail_test("expected %d warnings, got:\n%s", options.warnings, guest->process.err);

    read_trace(guest);
    if (!options.without_layer && !options.no_report) {
        guest->report = tool_report(guest->capture.chars, NULL);
        guest->stream = element(guest->report, "streams", 0);
    }
    return guest;
}

void guest_free(struct guest *guest)
{
    scratch_remove(guest->directory.chars);
    process_free(&guest->process);
    json_decref(guest->report);
    free(guest->lines);
    free(guest->trace);
    free(guest);
}

json_t *guest_frame(const struct guest *guest, int frame)
{
    json_t *report =
        tool_report(guest->capture.chars, STRINGS("--frame", text_format("%d", frame).chars));
    json_t *stream = json_incref(only_stream(report));
    json_decref(report);
    return stream;
}

json_t *guest_pass(const struct guest *guest, size_t index)
{
    return element(guest->stream, "passes", index);
}

json_t *guest_only_pass(const struct guest *guest)
{
    assert_length(guest->stream, "passes", 1);
    return guest_pass(guest, 0);
}

void assert_executions(const json_t *pass, int executions, int timed)
{
    assert_integer(pass, "executions", executions);
    assert_integer(pass, "timed_executions", timed);
    if (timed == 0)
        assert_unknown(pass, "gpu_ns");
}

void assert_gpu_time(const json_t *pass, double nanoseconds)
{
    assert_in_range(integer_of(pass, "gpu_ns"), 0.99 * nanoseconds, 1.01 * nanoseconds);
}

void assert_unknown(const json_t *pass, const char *figure)
{
    assert_json_null(pass, figure);
    assert_string_not_equal(string_of(member(pass, "unknown"), figure), "");
}

size_t trace_count(const struct guest *guest, const char *pattern)
{
    size_t count = 0;
    for (size_t i = 0; i < guest->line_count; i++)
        count += fnmatch(pattern, guest->lines[i], 0) == 0;
    return count;
}

size_t trace_find(const struct guest *guest, const char *pattern, size_t occurrence)
{
    for (size_t i = 0, seen = 0; i < guest->line_count; i++)
        if (fnmatch(pattern, guest->lines[i], 0) == 0 && seen++ == occurrence)
            return i;
    fail_test("no match %zu of \"%s\" in %s/trace", occurrence, pattern, guest->directory.chars);
}

void assert_trace_includes(const struct guest *layered, const struct guest *alone)
{
    size_t matched = 0;
    for (size_t i = 0; i < layered->line_count && matched < alone->line_count; i++)
        matched += strcmp(layered->lines[i], alone->lines[matched]) == 0;
    if (matched < alone->line_count)
        fail_test("\"%s\" is missing from %s/trace", alone->lines[matched],
                  layered->directory.chars);
}
