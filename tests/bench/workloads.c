#include "tests/bench/workloads.h"

#include "tests/bench/workload_program.h"
#include "tests/gles/fake_driver/fake_driver.h"
#include "tests/gles/harness/driver.h"
#include "tests/mali/fake_mali.h"
#include "tests/null_driver/null_driver.h"
#include "tests/streamline/listener.h"
#include "tests/support/counted.h"
#include "tests/support/files.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { TIME_LIMIT_S = 600 };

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
    struct subject subject =
        api == API_GLES
            ? subject_preload("tilemeter", TILEMETER_SHIM)
            : subject_vulkan_layer("tilemeter", "VK_LAYER_TILEMETER_capture",
                                   TILEMETER_BUILD_DIR "/share/vulkan/explicit_layer.d");
    subject.is_tilemeter = true;
    return subject;
}

struct subject subject_floor(void)
{
    return subject_vulkan_layer("floor", "VK_LAYER_TILEMETER_floor", FLOOR_FOLDER);
}

int workload_frames(const struct workload *workload, const struct conditions *conditions)
{
    return workload->recorded == RECORDS_START_UP ? 1
           : conditions->frames                   ? conditions->frames
           : workload->frames                     ? workload->frames
                                                  : DEFAULT_FRAMES;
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

static void select_features(struct strings *environment, const struct workload *workload,
                            int frames)
{
    if (workload->recorded == RECORDS_FIRST_FRAME || workload->recorded == RECORDS_LAST_FRAME)
        strings_add(environment, "TILEMETER_FRAMES=%d",
                    workload->recorded == RECORDS_LAST_FRAME ? frames - 1 : 0);
    if (workload->counters)
        strings_add(environment, "TILEMETER_COUNTERS=%s", workload->counters);
    if (workload->isolated)
        strings_add(environment, "TILEMETER_COUNTER_METHOD=isolated");

    bool has_mali = workload->counters && strcmp(workload->counters, "mali") == 0;
    if (has_mali) {
        preload_environment(environment, FAKE_MALI_LIBRARY);
        strings_add(environment, FAKE_MALI_VARIABLE "=pattern=1");
    }
    if (workload->isolated)
        strings_add_all(environment, STRINGS("NULL_DRIVER_THREADS=1", "NULL_DRIVER_VENDOR=0x13b5"));
    /* These work by the clock, so the GPU must take its time. */
    else if (has_mali || workload->recorded == RECORDS_TO_STREAMLINE)
        strings_add(environment, "NULL_DRIVER_STEADY=1");
}

static char *text_after(const struct process *process, const char *marker)
{
    assert_contains(process->out, marker);
    return strstr(process->out, marker) + strlen(marker);
}

static struct measurement measurement_of(const struct workload *workload, int frames,
                                         const struct process *process)
{
    char *device, *times = text_after(process, "frame times ");
    double set_up = strtod(text_after(process, "set-up "), &device);
    device += strspn(device, " ");
    struct measurement measurement = {.device =
                                          text_format("%.*s", (int)strcspn(device, "\n"), device)};
    measurement.seconds[FIGURE_CPU] =
        (cpu_seconds_of(process) - (workload->recorded == RECORDS_START_UP ? 0 : set_up)) / frames;
    for (int figure = FIGURE_MEDIAN_FRAME; figure < FIGURE_COUNT; figure++)
        measurement.seconds[figure] = strtod(times, &times);
    return measurement;
}

static struct process run_beside_streamline(struct command command, struct strings *environment,
                                            int frames, int passes)
{
    struct listener listener = listener_on_free_port();
    listener_listen(listener);
    strings_add(environment, "TILEMETER_STREAMLINE=on");
    strings_add(environment, "TILEMETER_STREAMLINE_PORT=%u", listener.port);
    struct process process = process_start(command);
    int connection = listener_accept(listener);
    struct heard heard = listener_hear_to_end(connection);
    process_wait(&process);
    close(connection);
    close(listener.socket);
    assert_int_equal(heard.markers, frames);
    /* The time from one frame's end to the next is a job too. */
    assert_int_equal(heard.job_count, frames * passes + frames - 1);
    return process;
}

struct measurement workload_run(const struct workload *workload, const struct subject *subject,
                                const struct conditions *conditions, const char *directory)
{
    int frames = workload_frames(workload, conditions);
    struct strings arguments = {0};
    strings_add(&arguments, "%s", workload->api == API_GLES ? GLES_WORKLOAD : VULKAN_WORKLOAD);
    strings_add(&arguments, "--frames=%d", frames);
    strings_add(&arguments, "--passes=%d", workload->passes);
    strings_add(&arguments, "--draws=%d", workload->draws);
    strings_add(&arguments, "--new-pipelines=%d", workload->new_pipelines);
    strings_add_all(&arguments, workload->arguments);

    struct strings environment = {0};
    strings_add(&environment, "TILEMETER_OUTPUT=%s", directory);
    /* Where apitrace writes. */
    strings_add(&environment, "TRACE_FILE=%s/peer.trace", directory);
    (workload->api == API_GLES ? select_gles_driver : select_vulkan_driver)(&environment,
                                                                            conditions->driver);
    select_features(&environment, workload, frames);
    strings_add_all(&environment, subject ? subject->environment.items : NULL);

    const struct command command = {arguments.items, environment.items, directory, TIME_LIMIT_S};
    struct process process =
        workload->recorded == RECORDS_TO_STREAMLINE && subject && subject->is_tilemeter
            ? run_beside_streamline(command, &environment, frames, workload->passes)
            : process_run(command);
    assert_status(&process, 0);
    if (strstr(process.err, NULL_DRIVER_COMPLAINT))
        fail_test("%.2000s", process.err);
    struct measurement measurement = measurement_of(workload, frames, &process);
    process_free(&process);
    strings_free(&arguments);
    strings_free(&environment);
    return measurement;
}

static void check_counted(const char *directory, const char *source, int64_t executions)
{
    struct counted counted = counted_read(directory, "*.tmc", source);
    assert_int_equal(counted.execution_count, executions);
    for (uint32_t i = 0; i < counted.execution_count; i++)
        assert_int_equal(counted.executions[i].why, CAP_COUNTED);
    counted_free(&counted);
}

int64_t workload_check_capture(const struct workload *workload, const struct conditions *conditions,
                               const char *directory)
{
    bool has_one_frame =
        workload->recorded == RECORDS_FIRST_FRAME || workload->recorded == RECORDS_LAST_FRAME;
    int frames = has_one_frame ? 1 : workload_frames(workload, conditions);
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
        require(!workload->counters || json_object_size(member(pass, "counter_methods")) > 0);
    }
    json_decref(report);

    int64_t executions = (int64_t)frames * workload->passes;
    if (workload->counter_source)
        check_counted(directory, workload->counter_source, executions);
    if (workload->api == API_VULKAN)
        assert_int_equal(file_count(text_format("%s/shaders/*.frag.spv", directory).chars),
                         WORKLOAD_PIPELINES + frames * workload->new_pipelines);
    return executions;
}
