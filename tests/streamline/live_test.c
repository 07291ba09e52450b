/* `tilemeter run --streamline` on a GL scene: `live_test SCENES`. */
#include "tests/gles/harness/driver.h"
#include "tests/streamline/listener.h"
#include "tests/support/files.h"

#include <poll.h>
#include <string.h>
#include <unistd.h>

static const char *scenes;

/* Returns the report. */
static json_t *run_scene(struct listener listener, const char *flag, const char *warning)
{
    struct text scratch = scratch_create("streamline"), port = text_format("%u", listener.port);
    const struct launch_info info = {BY_TOOL, LLVMPIPE, .scratch = scratch.chars};
    struct strings environment = {0};
    select_gl_driver(&environment, info);
    struct process process =
        tool_run(capture_directory(info).chars, STRINGS("--streamline-port", port.chars, flag),
                 (struct command){STRINGS(scenes, "draw", "primitives_on_gles"),
                                  .environment = environment.items});
    assert_status(&process, 0);
    if (warning)
        assert_contains(process.err, warning);
    json_t *report = tool_report(capture_directory(info).chars, NULL);
    assert_boolean(only_stream(report), "complete", true);
    process_free(&process);
    strings_free(&environment);
    scratch_remove(scratch.chars);
    return report;
}

static void jobs_have_the_ids_of_the_report(void **state)
{
    (void)state;
    struct listener listener = listener_on_free_port();
    listener_listen(listener);
    json_t *report = run_scene(listener, "--streamline", NULL);
    const json_t *stream = only_stream(report), *pass = element(stream, "passes", 0);

    struct heard heard = listener_hear(listener_accept(listener), false);
    assert_int_equal(heard.process, integer_of(stream, "pid"));
    assert_int_equal(heard.markers, 1);
    assert_contains(heard.jobs[0].text, text_format("%s ", string_of(pass, "id")).chars);
    assert_int_equal(heard.jobs[0].duration_ns, integer_of(pass, "gpu_ns"));
    require(heard.totals[1] >= 64L * 48 * 4);
    json_decref(report);
    close(listener.socket);
}

static void the_app_runs_without_a_listener(void **state)
{
    (void)state;
    struct listener listener = listener_on_free_port();
    json_decref(run_scene(listener, "--streamline", "gatord is not listening"));
    close(listener.socket);
}

static void it_is_off_unless_asked_for(void **state)
{
    (void)state;
    struct listener listener = listener_on_free_port();
    listener_listen(listener);
    json_decref(run_scene(listener, NULL, NULL));
    assert_int_equal(poll(&(struct pollfd){listener.socket, POLLIN, 0}, 1, 0), 0);
    close(listener.socket);
}

int main(int argc, char **argv)
{
    require(argc == 2);
    scenes = argv[1];
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(jobs_have_the_ids_of_the_report),
        cmocka_unit_test(the_app_runs_without_a_listener),
        cmocka_unit_test(it_is_off_unless_asked_for),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
