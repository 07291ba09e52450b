/* However a run ends, the device ends up as it was. */
#include "tests/phone/phone.h"

#include <signal.h>
#include <stdlib.h>

/* Someone else's layers, odd values of every kind, and a copy of our layer installed by hand. */
static void create_used_phone(void)
{
    phone_create();
    phone_write("settings/gpu_debug_app", "null");
    phone_write("settings/gpu_debug_layers", "VK_LAYER_theirs:it's \"$(odd)\" \\n\n two  ");
    phone_write("settings/gpu_debug_layers_gles", "");
    phone_write("properties/debug.tilemeter.output", "/sdcard/my 'captures'");
    phone_write(APP_DIRECTORY "/libVkLayer_tilemeter.so", "an older layer");
    phone_remember();
}

/* $PPID is the tool. */
static void on_call(const char *part, const char *action)
{
    phone_write("hook", text_format("case $* in *'%s'*) %s; esac", part, action).chars);
}

static void reconnect(void)
{
    phone_script("rm -f hook unplugged");
}

static void old_values_return_exactly(void **state)
{
    (void)state;
    create_used_phone();
    ignore_output(ANDROID(0, RUN_GAME, BRIEFLY));
    assert_contains(phone_read("seen").chars, "layer for arm64-v8a");
    phone_assert_unchanged();
    assert_says(ANDROID(0, "clean"), "nothing to put back");
    phone_assert_unchanged();
    phone_destroy();
}

static void a_signal_ends_the_recording_and_keeps_it(void **state)
{
    (void)state;
    static const struct {
        const char *action, *seconds;
        int status;
    } signals[] = {
        {"kill -INT $PPID", "0", 0},
        {"kill -INT -$PPID", "3600", 128 + SIGINT}, /* to the group, as a terminal does */
        {"kill -TERM $PPID", "0", 128 + SIGTERM},
        {"kill -HUP $PPID", "0", 128 + SIGHUP},
    };
    signal(SIGHUP, SIG_DFL);
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        create_used_phone();
        /* It comes again while the device is being restored. */
        phone_write("hook", text_format("case $* in *'ps -A'*) : >signalled; %s;; "
                                        "*'|| sh '*) [ ! -e signalled ] || %s; esac",
                                        signals[i].action, signals[i].action)
                                .chars);
        assert_prints(ANDROID(signals[i].status, RUN_GAME, "--seconds", signals[i].seconds),
                      "castle");
        phone_assert_unchanged();
        phone_destroy();
    }
}

enum mishap { FAILURE, INTERRUPTION, CABLE, KILL, MISHAPS };

/* Returns false if `call` is past the start of the app. */
static bool survives(int call, enum mishap mishap)
{
    static const struct {
        const char *action;
        int status;
    } mishaps[MISHAPS] = {
        [FAILURE] = {"echo 'adb: error: closed' >&2; exit 1", 2},
        [INTERRUPTION] = {"kill -TERM $PPID", 128 + SIGTERM},
        [CABLE] = {": >unplugged; exit 255", 2},
        [KILL] = {"kill -KILL $PPID; exit", 128 + SIGKILL},
    };
    create_used_phone();
    phone_write("hook",
                text_format("case $* in *printf*) echo 0 >count; esac\n"
                            "[ -e count ] && read -r n <count && echo $((n + 1)) >count &&"
                            "[ $n = %d ] && { case $* in *'am start'*) : >last; esac; %s; }",
                            call, mishaps[mishap].action)
                    .chars);
    ignore_output(ANDROID(mishaps[mishap].status, RUN_GAME, BRIEFLY));
    reconnect();
    if (mishap == CABLE || mishap == KILL)
        ignore_output(ANDROID(0, "clean"));
    phone_assert_unchanged();
    bool is_last = phone_count("last") > 0;
    phone_destroy();
    return !is_last;
}

/* Each call that changes something meets one mishap; with ALL_MISHAPS set, every one. */
static void a_mishap_at_any_step_is_undone(void **state)
{
    (void)state;
    int call = 0;
    for (bool more = true; more; call++)
        for (int mishap = 0; mishap < MISHAPS; mishap++)
            if (mishap == call % MISHAPS || getenv("ALL_MISHAPS"))
                more = survives(call, mishap);
    assert_true(call > 2 + 4); /* the libraries and the settings, at least */
}

static void clean_recovers_after_a_pulled_cable(void **state)
{
    (void)state;
    create_used_phone();
    on_call("ps -A", ": >unplugged");
    assert_says(ANDROID(2, RUN_GAME), "run 'tilemeter android clean'");
    assert_string_equal(phone_read("settings/gpu_debug_app").chars, PACKAGE);
    assert_complains(ANDROID(2, "clean"), "no Android device");

    /* A first attempt that fails in part must leave the means for a second. */
    reconnect();
    phone_write("refuses", "");
    assert_complains(ANDROID(2, "clean"), "cannot put the device's settings back");
    phone_script("rm refuses; mv data/user/0 data/user/locked");
    assert_complains(ANDROID(2, "clean"), "connected and unlocked");
    phone_script("mv data/user/locked data/user/0");
    assert_says(ANDROID(0, "clean"), "'tilemeter android pull " PACKAGE "'");
    assert_prints(ANDROID(0, "pull", PACKAGE, "-o", "out"), "Pulled 2 files");
    phone_assert_unchanged();
    phone_destroy();
}

static void the_next_run_recovers_from_a_killed_one(void **state)
{
    (void)state;
    create_used_phone();
    on_call("am start", "kill -KILL $PPID; exit");
    ignore_output(ANDROID(128 + SIGKILL, RUN_GAME));
    reconnect();
    assert_says(ANDROID(0, RUN_GAME, BRIEFLY), "put back the settings");
    phone_assert_unchanged();
    phone_destroy();
}

static void clean_copes_with_a_restart_and_an_uninstalled_app(void **state)
{
    (void)state;
    const char *restart_and_uninstall = "rm -rf properties/debug.* packages/* data/user/0/*";
    create_used_phone();
    phone_script("mkdir before; cp -r properties packages data before");
    phone_script(restart_and_uninstall);
    phone_remember();
    phone_script("cp -r before/* .");
    on_call("ps -A", ": >unplugged");
    ignore_output(ANDROID(2, RUN_GAME));
    reconnect();
    phone_script(restart_and_uninstall);
    ignore_output(ANDROID(0, "clean"));
    phone_assert_unchanged();
    phone_destroy();
}

static void a_second_tool_leaves_a_running_one_alone(void **state)
{
    (void)state;
    create_used_phone();
    on_call("am start", "\"$TOOL\" android clean 2>second");
    assert_prints(ANDROID(0, RUN_GAME, BRIEFLY), "castle");
    assert_contains(phone_read("second").chars, "another 'tilemeter android' is using PHONE1");
    phone_assert_unchanged();
    phone_destroy();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(old_values_return_exactly),
        cmocka_unit_test(a_signal_ends_the_recording_and_keeps_it),
        cmocka_unit_test(a_mishap_at_any_step_is_undone),
        cmocka_unit_test(clean_recovers_after_a_pulled_cable),
        cmocka_unit_test(the_next_run_recovers_from_a_killed_one),
        cmocka_unit_test(clean_copes_with_a_restart_and_an_uninstalled_app),
        cmocka_unit_test(a_second_tool_leaves_a_running_one_alone),
    };
    return cmocka_run_group_tests(tests, phone_install_tool, phone_remove_tool);
}
