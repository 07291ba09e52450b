#include "tests/cli/cli.h"
#include "tests/support/files.h"

#include <signal.h>
#include <unistd.h>

static void the_status_and_output_are_the_apps(void **state)
{
    (void)state;
    struct text directory = scratch_create("run");
    struct process app = TILEMETER(7, "run", "-o", directory.chars, "--", "sh", "-c",
                                   "echo \"$@\"; exit 7", "sh", "--help", "-o", "a b");
    assert_string_equal(app.out, "--help -o a b\n");
    assert_contains(app.err, "sh failed with status 7");
    assert_contains(app.err, "sh used no graphics API");
    process_free(&app);
    assert_prints(TILEMETER(0, "run", "-o", directory.chars, "echo", "--frames", "--", "x"),
                  "--frames -- x\n");
    assert_complains(
        TILEMETER(128 + SIGKILL, "run", "-o", directory.chars, "--", "sh", "-c", "kill -9 $$"),
        "killed by signal 9");
    assert_int_equal(file_count(text_format("%s/*", directory.chars).chars), 0);
    scratch_remove(directory.chars);
}

static void an_app_that_cannot_start_exits_as_in_a_shell(void **state)
{
    (void)state;
    assert_complains(TILEMETER(127, "run", "--", "no-such-app-anywhere"), "No such file");
    assert_complains(TILEMETER(126, "run", "--", "/dev/null"), "Permission denied");
}

static void bad_settings_are_refused_before_the_app_runs(void **state)
{
    (void)state;
    assert_complains(TILEMETER(2, "run", "--frames", "9-3", "--", "echo", "ran"),
                     "--frames must be a range");
    assert_complains(TILEMETER(2, "run", "--frame-on", "tuesday", "--", "echo", "ran"),
                     "present or submit");
    assert_complains(TILEMETER(2, "run", "--"), "name the app");
}

static void signals_reach_the_app(void **state)
{
    (void)state;
    const int signals[] = {SIGTERM, SIGINT, SIGHUP, SIGUSR1};
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        struct text directory = scratch_create("signal");
        struct text script =
            text_format("trap 'exit 42' %d; touch ready; while :; do sleep 0.01; done", signals[i]);
        signal(signals[i], SIG_DFL); /* a shell cannot trap what it inherits as ignored */
        struct process tool = process_start((struct command){
            .arguments = STRINGS(TILEMETER_TOOL, "run", "--", "sh", "-c", script.chars),
            .directory = directory.chars});
        for (int tries = 0;
             tries < 3000 && !file_count(text_format("%s/ready", directory.chars).chars); tries++)
            usleep(10000);
        kill(tool.pid, signals[i]);
        process_wait(&tool);
        assert_status(&tool, 42);
        process_free(&tool);
        scratch_remove(directory.chars);
    }
}

static void the_users_own_layers_stay_enabled(void **state)
{
    (void)state;
    struct text directory = scratch_create("layers");
    struct command app = {
        .arguments = STRINGS("sh", "-c", "echo $VK_INSTANCE_LAYERS $VK_LAYER_PATH"),
        .environment =
            STRINGS("VK_INSTANCE_LAYERS=VK_LAYER_theirs", "VK_LAYER_PATH=/their/layers")};
    assert_prints(tool_run(directory.chars, NULL, app),
                  "VK_LAYER_TILEMETER_capture:VK_LAYER_theirs " TILEMETER_BUILD_DIR
                  "/share/vulkan/explicit_layer.d:/their/layers\n");
    scratch_remove(directory.chars);
}

static void an_installed_prefix_works_after_a_move(void **state)
{
    (void)state;
    struct text directory = scratch_create("install");
    const char *script = "'" CMAKE_COMMAND "' --install '" TILEMETER_BUILD_DIR
                         "' --prefix \"$PWD/first\" >/dev/null && mv first 'new home' &&"
                         "cd 'new home/share/vulkan/implicit_layer.d' && test -f \"$(grep -o "
                         "'\\.\\./.*\\.so' *.json)\" &&"
                         "../../../bin/tilemeter run -- printenv VK_ADD_LAYER_PATH";
    struct process shell = process_run((struct command){.arguments = STRINGS("sh", "-c", script),
                                                        .environment = STRINGS("VK_LAYER_PATH"),
                                                        .directory = directory.chars});
    assert_status(&shell, 0);
    assert_prints(shell, "/new home/share/vulkan/explicit_layer.d");
    scratch_remove(directory.chars);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_status_and_output_are_the_apps),
        cmocka_unit_test(an_app_that_cannot_start_exits_as_in_a_shell),
        cmocka_unit_test(bad_settings_are_refused_before_the_app_runs),
        cmocka_unit_test(signals_reach_the_app),
        cmocka_unit_test(the_users_own_layers_stay_enabled),
        cmocka_unit_test(an_installed_prefix_works_after_a_move),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
