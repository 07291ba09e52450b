#include "tests/bench/workloads.h"

#include "tests/gles/fake_driver/fake_driver.h"
#include "tests/gles/harness/driver.h"
#include "tests/null_driver/null_driver.h"

#include <stdlib.h>
#include <string.h>

enum { TIME_LIMIT_S = 600 };

const struct workload workloads[] = {
    {"40x125", VULKAN_WORKLOAD, API_VULKAN, .passes = 40, .draws = 125, .threads = 1},
    {"40x125-threads", VULKAN_WORKLOAD, API_VULKAN, .passes = 40, .draws = 125, .threads = 2},
    {"400x2", VULKAN_WORKLOAD, API_VULKAN, .passes = 400, .draws = 2, .threads = 1},
    {"gles-40x125", GLES_WORKLOAD, API_GLES, .passes = 40, .draws = 125, .threads = 1},
};
const size_t workload_count = COUNT_OF(workloads);

struct subject subject_vulkan_layer(const char *name, const char *layer, const char *folder)
{
    struct subject subject = {.name = name, .api = API_VULKAN};
    strings_add(&subject.environment, "VK_LAYER_PATH=%s", folder);
    strings_add(&subject.environment, "BENCH_VULKAN_LAYER=%s", layer);
    return subject;
}

struct subject subject_preload(const char *name, const char *library)
{
    struct subject subject = {.name = name, .api = API_GLES};
    preload_environment(&subject.environment, library);
    return subject;
}

struct subject subject_tilemeter(enum api api)
{
    if (api == API_GLES)
        return subject_preload("tilemeter", TILEMETER_SHIM);
    return subject_vulkan_layer("tilemeter", "VK_LAYER_TILEMETER_capture",
                                TILEMETER_BUILD_DIR "/share/vulkan/explicit_layer.d");
}

double cpu_seconds_of(const struct process *process)
{
    const struct rusage *usage = &process->usage;
    return (double)(usage->ru_utime.tv_sec + usage->ru_stime.tv_sec) +
           (double)(usage->ru_utime.tv_usec + usage->ru_stime.tv_usec) / 1e6;
}

static void select_gles_driver(struct strings *environment, const char *driver)
{
    strings_add(environment, "EGL_PLATFORM=surfaceless");
    if (strcmp(driver, "null") == 0) {
        strings_add_all(environment, STRINGS("LIBGL_ALWAYS_SOFTWARE=1", "GALLIUM_NOOP=1"));
        driver = NULL_GL_MANIFEST;
    }
    if (strcmp(driver, "system") != 0)
        strings_add(environment, "__EGL_VENDOR_LIBRARY_FILENAMES=%s", driver);
}

static void select_vulkan_driver(struct strings *environment, const char *driver)
{
    strings_add(environment, "VK_LOADER_LAYERS_DISABLE=~implicit~");
    if (strcmp(driver, "system") != 0)
        strings_add(environment, "VK_DRIVER_FILES=%s",
                    strcmp(driver, "null") == 0 ? NULL_DRIVER_MANIFEST : driver);
}

static struct measurement measurement_of(const struct process *process)
{
    static const char marker[] = "set-up ";
    assert_contains(process->out, marker);
    char *device;
    double set_up = strtod(strstr(process->out, marker) + strlen(marker), &device);
    device += strspn(device, " ");
    return (struct measurement){cpu_seconds_of(process) - set_up,
                                text_format("%.*s", (int)strcspn(device, "\n"), device)};
}

struct measurement workload_run(const struct workload *workload, const struct subject *subject,
                                const struct conditions *conditions, const char *directory)
{
    struct strings arguments = {0};
    strings_add(&arguments, "%s", workload->program);
    strings_add(&arguments, "--frames=%d", conditions->frames);
    strings_add(&arguments, "--passes=%d", workload->passes);
    strings_add(&arguments, "--draws=%d", workload->draws);
    strings_add(&arguments, "--threads=%d", workload->threads);
    strings_add_all(&arguments, conditions->variants);

    struct strings environment = {0};
    strings_add(&environment, "TILEMETER_OUTPUT=%s", directory);
    /* Where apitrace writes. */
    strings_add(&environment, "TRACE_FILE=%s/peer.trace", directory);
    (workload->api == API_GLES ? select_gles_driver : select_vulkan_driver)(&environment,
                                                                            conditions->driver);
    strings_add_all(&environment, subject ? subject->environment.items : NULL);

    struct process process = process_run((struct command){
        .arguments = arguments.items,
        .environment = environment.items,
        .directory = directory,
        .time_limit_s = TIME_LIMIT_S,
    });
    assert_status(&process, 0);
    if (strstr(process.err, NULL_DRIVER_COMPLAINT))
        fail_test("%.2000s", process.err);
    struct measurement measurement = measurement_of(&process);
    process_free(&process);
    strings_free(&arguments);
    strings_free(&environment);
    return measurement;
}

void workload_check_capture(const struct workload *workload, int frames, const char *directory)
{
    json_t *report = tool_report(directory, NULL);
    json_t *stream = only_stream(report);
    assert_boolean(stream, "complete", true);
    assert_integer(stream, "frames", frames);
    assert_length(stream, "passes", workload->passes);
    for (int i = 0; i < workload->passes; i++) {
        json_t *pass = element(stream, "passes", i);
        assert_integer(pass, "executions", frames);
        assert_integer(pass, "timed_executions", frames);
        assert_integer(pass, "draws", workload->draws);
    }
    json_decref(report);
}
