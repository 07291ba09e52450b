/* What `tilemeter android run` sets up and brings back, and what it refuses. */
#include "tests/phone/phone.h"

#include <string.h>

static void assert_run_arrived(const char *directory)
{
    json_t *report = tool_report(phone_path(directory).chars, NULL);
    assert_integer(element(only_stream(report), "passes", 0), "store_bytes", STORED_BYTES);
    json_decref(report);
    assert_string_equal(
        phone_read(text_format("%s/shaders/00000000000000b2.frag", directory).chars).chars,
        "void main() {}\n");
}

static void a_run_sets_up_records_reports_and_restores(void **state)
{
    (void)state;
    phone_create();
    phone_write("properties/debug.tilemeter.gpu-time", "off");
    phone_remember();
    phone_write("running/" PACKAGE, ""); /* without the layers, so it must be restarted */
    phone_write("log", "tilemeter: no \033[2J timers\n");
    struct process tool =
        phone_tool(0, STRINGS("TILEMETER_FRAME_ON=submit"),
                   STRINGS(RUN_GAME, BRIEFLY, "--frames", "2-9", "--counters",
                           "it's $(exit 1); `x` \"*\"", "--", "--es", "level", "a 'b' $HOME;"));
    assert_contains(tool.out, "castle");
    assert_says(tool, "on the device: no \\x1b[2J timers\n");
    assert_run_arrived("out");
    phone_assert_unchanged();

    struct text seen = phone_read("seen");
    const char *const expected[] = {
        "layer for arm64-v8a\n",
        "shim for arm64-v8a\n",
        "settings/enable_gpu_debug_layers:1\n",
        "settings/gpu_debug_app:" PACKAGE "\n",
        "settings/gpu_debug_layers:VK_LAYER_TILEMETER_capture\n",
        "settings/gpu_debug_layers_gles:libtilemeter_gles.so\n",
        "properties/debug.tilemeter.frames:2-9\n",
        "properties/debug.tilemeter.frame-on:submit\n",
        "properties/debug.tilemeter.run:r1\n",
        "properties/debug.tilemeter.counters:it's $(exit 1); `x` \"*\"\n",
    };
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        assert_contains(seen.chars, expected[i]);
    assert_null(strstr(seen.chars, "gpu-time"));
    assert_string_equal(phone_read("started").chars,
                        "-n\n" PACKAGE "/.Game$Main\n--es\nlevel\na 'b' $HOME;\n");

    assert_complains(ANDROID(2, RUN_GAME), "already has a run 'r1'");
    phone_destroy();
}

static void the_abi_user_and_device_are_the_apps(void **state)
{
    (void)state;
    phone_create();
    phone_write("devices", "emulator-5554\tdevice\nPHONE1\tdevice\n");
    phone_write("packages/" PACKAGE "/abi", "armeabi");
    phone_write("user", "10");
    phone_script("mv data/user/0 data/user/10");
    ignore_output(
        ANDROID(0, RUN_GAME, BRIEFLY, "-s", "PHONE1", "--activity", "leakcanary.Launcher"));
    assert_contains(phone_read("seen").chars, "layer for armeabi-v7a");
    assert_string_equal(phone_read("started").chars, "-n\n" PACKAGE "/leakcanary.Launcher\n");

    phone_write("packages/" PACKAGE "/abi", "null");
    phone_script("rm -r out; mkdir -p sdk/platform-tools tools; ln -s '" HOST_BIN "/toybox' tools;"
                 "ln -s '" HOST_BIN "/adb' sdk/platform-tools");
    ignore_output(phone_tool(0,
                             STRINGS("ANDROID_SERIAL=PHONE1",
                                     text_format("PATH=%s", phone_path("tools").chars).chars,
                                     text_format("ANDROID_HOME=%s", phone_path("sdk").chars).chars),
                             STRINGS(RUN_GAME, BRIEFLY)));
    assert_contains(phone_read("seen").chars, "layer for arm64-v8a");
    phone_destroy();
}

static void without_a_time_limit_it_records_until_the_app_ends(void **state)
{
    (void)state;
    phone_create();
    /* The first look finds only a process with a suffix, and the second nothing. */
    phone_write("hook",
                "case $* in *'ps -A'*) cd \"$PHONE/running\";"
                "toybox mv " PACKAGE " " PACKAGE ":unity 2>/dev/null || toybox rm ./*; esac");
    assert_says(ANDROID(0, RUN_GAME), PACKAGE " has ended");
    assert_run_arrived("out");
    phone_script("test $(grep -c 'ps -A' calls) = 2");
    phone_destroy();
}

#define STATE_FILE APP_DIRECTORY "/tilemeter-capture/run-r1/." CAPTURE_FILE ".state"

static void the_layers_finish_before_the_app_is_stopped(void **state)
{
    (void)state;
    phone_create();
    phone_write("capture/state", "r");
    phone_script("echo 'mv \"$output/state\" \"$PHONE/" STATE_FILE "\"' >>app");
    phone_write("properties/debug.tilemeter.stop", "r1"); /* from someone's earlier work */
    phone_remember();
    /* The stream answers at the second look, if it was asked and is still alive. */
    phone_write("hook", "case $* in *.state*) [ -e looked ] && [ -e running/" PACKAGE " ] &&"
                        "[ \"$(toybox cat properties/debug.tilemeter.stop)\" = r1 ] &&"
                        "printf f >" STATE_FILE " && : >finished; : >looked; esac");
    ignore_output(ANDROID(0, RUN_GAME, BRIEFLY));
    assert_null(strstr(phone_read("seen").chars, "tilemeter.stop"));
    assert_int_equal(phone_count("finished"), 1);
    phone_script("test $(grep -cF .state calls) = 2 && test -z \"$(find out -name '.*')\"");
    phone_assert_unchanged();
    phone_destroy();
}

static void a_run_ends_with_its_range_of_frames_once_all_streams_are_quiet(void **state)
{
    (void)state;
    phone_create();
    phone_write("capture/state", "f");
    phone_script("echo 'mv \"$output/state\" \"$PHONE/" STATE_FILE "\"' >>app");
    phone_remember();
    /* Another stream grows until the second look. Three quiet looks follow, and one at the stop. */
    phone_write("hook", "case $* in *.state*) echo >>looks; [ $(toybox wc -l <looks) -gt 2 ] ||"
                        "echo more >>" APP_DIRECTORY "/tilemeter-capture/run-r1/other; esac");
    assert_prints(ANDROID(0, RUN_GAME, "--frames", "0-2"), "castle");
    assert_int_equal(strlen(phone_read("looks").chars), 2 + 3 + 1);
    phone_assert_unchanged();
    phone_destroy();
}

static void each_obstacle_gets_its_advice_and_changes_nothing(void **state)
{
    (void)state;
    static const struct {
        const char *script, *advice;
    } obstacles[] = {
        {": >devices", "turn on USB debugging"},
        {"printf 'B\\toffline\\n' >>devices", "choose one of PHONE1, B with --serial"},
        {"printf 'PHONE1\\tunauthorized\\n' >devices", "allow USB debugging in the dialog"},
        {"printf 'PHONE1\\toffline\\n' >devices", "adb reconnect offline"},
        {"printf 'PHONE1\\tno permissions (user in plugdev group; are your udev rules wrong?)\\n' "
         ">devices",
         "install udev rules"},
        {"printf 'PHONE1\\trecovery\\n' >devices", "restart it into Android"},
        {"printf 28 >properties/ro.build.version.sdk", "GLES layers came with Android 10"},
        {"printf '34\\r' >properties/ro.build.version.sdk", "use one for Linux"},
        {"rm -r packages/*", "pm list packages"},
        {"rm packages/*/debuggable", "android:debuggable=\"true\""},
        {"echo x86 >packages/" PACKAGE "/abi", "runs as x86; install a build of it for one of"},
        {": >packages/" PACKAGE "/activities", "name one with --activity"},
        {": >refuses", "(Security settings)' or 'Disable permission monitoring' in the developer "
                       "options): Exception occurred while executing 'put': "
                       "java.lang.SecurityException: Permission denial\n"},
        {": >app", "nothing was recorded"},
        {": >out", "cannot write to"},
    };
    for (size_t i = 0; i < COUNT_OF(obstacles); i++) {
        phone_create();
        phone_script(obstacles[i].script);
        phone_remember();
        assert_complains(ANDROID(2, RUN_GAME, BRIEFLY), obstacles[i].advice);
        phone_assert_unchanged();
        phone_destroy();
    }
}

static void bad_requests_are_refused(void **state)
{
    (void)state;
    phone_create();
    phone_remember();
    assert_complains(phone_tool(2, STRINGS("PATH=/nonexistent"), STRINGS(RUN_GAME)),
                     "apt install adb");
    assert_complains(ANDROID(2, "run"), "name one package");
    assert_complains(ANDROID(2, "run", "com.a;reboot"), "not a package name");
    assert_complains(ANDROID(2, "run", "com.a\n"), "not a package name");
    assert_complains(ANDROID(2, RUN_GAME, "--seconds", "-1"), "--seconds must be");
    assert_complains(ANDROID(2, RUN_GAME, "--frames", "9-3"), "--frames must be");
    assert_complains(ANDROID(2, RUN_GAME, "--counters", text_format("%092d", 0).chars),
                     "--counters has 92 characters, but an Android property holds at most 91");
    assert_int_equal(phone_count("calls"), 0);

    assert_complains(ANDROID(2, RUN_GAME, "-s", "OTHER"), "no device 'OTHER'");
    assert_complains(
        ANDROID(2, RUN_GAME, "--counters", text_format("%091d", 0).chars, "--activity", ".Missing"),
        "Activity class {" PACKAGE "/.Missing} does not exist");
    phone_script("mv \"$LIBRARIES/arm64-v8a\" away");
    assert_complains(ANDROID(2, RUN_GAME), "cmake --preset android-arm64-v8a");
    phone_script("mv away \"$LIBRARIES/arm64-v8a\"");
    phone_assert_unchanged();
    phone_destroy();
}

/* The tar that the device sends is replaced with one that GNU tar makes here. */
static void what_is_pulled_stays_inside_the_directory(void **state)
{
    (void)state;
    phone_create();
    phone_script(
        "mkdir elsewhere out; echo mine >out/notes; run=tilemeter-capture/run-r1;"
        "mkdir -p tilemeter-capture; cp -r capture $run; echo x >x; ln -s \"$PWD/elsewhere\" "
        "$run/link; ln $run/" CAPTURE_FILE " $run/z-hard; mkfifo $run/fifo; : >$run/.bashrc;"
        "tar --sort=name -cf sent.tar $run;"
        "for name in $run/../escaped $run/../../escaped \"$PWD/escaped\" $run/link/through; do "
        "tar -P -rf sent.tar --transform \"s,^x\\$,$name,\" x; done");
    phone_write("hook", "case $* in *'tar -c'*) exec toybox cat \"$PHONE/sent.tar\"; esac");
    struct process tool = ANDROID(0, RUN_GAME, BRIEFLY);
    assert_contains(tool.err, "left out tilemeter-capture/run-r1/../escaped");
    assert_says(tool, "left out tilemeter-capture/run-r1/link,");
    assert_run_arrived("out");
    phone_script("test -z \"$(find . -name escaped; ls -A elsewhere)\";"
                 "test \"$(find out ! -type d | LC_ALL=C sort | xargs)\" = 'out/link/through "
                 "out/notes out/" CAPTURE_FILE " out/shaders/00000000000000b2.frag'");

    phone_script("rm -r out/* ; ln -s ../elsewhere out/shaders");
    assert_says(ANDROID(2, RUN_GAME, BRIEFLY), "cannot write");
    assert_int_equal(phone_count("elsewhere/*"), 0);

    phone_script("rm -r hook out/*; echo mine >out/notes; echo theirs >capture/notes");
    assert_says(ANDROID(2, RUN_GAME, BRIEFLY), "out/notes: another file has that name");
    assert_string_equal(phone_read("out/notes").chars, "mine\n");
    phone_destroy();
}

static void a_broken_pull_leaves_the_capture_to_be_fetched(void **state)
{
    (void)state;
    phone_create();
    phone_script("mkdir " APP_DIRECTORY "/tilemeter-capture;"
                 "echo by hand >" APP_DIRECTORY "/tilemeter-capture/earlier.txt");
    phone_remember();
    phone_write("hook", "case $* in *'tar -c'*) echo half; exit 255; esac");
    struct process tool = ANDROID(2, RUN_GAME, BRIEFLY);
    assert_contains(tool.err, "the connection to the device was lost");
    assert_says(tool, "'tilemeter android pull " PACKAGE "' fetches it");
    phone_script("test -z \"$(ls -A out)\"");

    phone_write("hook", "case $* in *'tar -c'*) echo no archive; exit 0; esac");
    assert_complains(ANDROID(2, "pull", PACKAGE, "-o", "out"), "arrived damaged");

    phone_write("hook", "");
    assert_prints(ANDROID(0, "pull", PACKAGE, "-o", "out"), "Pulled 3 files");
    assert_run_arrived("out");
    assert_string_equal(phone_read("out/earlier.txt").chars, "by hand\n");
    phone_assert_unchanged();
    phone_destroy();
}

#define BY_HAND APP_DIRECTORY "/tilemeter-capture/a.tmc"

static void a_capture_that_has_grown_is_pulled_again(void **state)
{
    (void)state;
    phone_create();
    phone_script("mkdir " APP_DIRECTORY "/tilemeter-capture; echo start >" BY_HAND);
    assert_prints(ANDROID(0, "pull", PACKAGE, "-o", "out"), "Pulled 1 file");
    phone_script("echo more >>" BY_HAND);
    assert_prints(ANDROID(0, "pull", PACKAGE, "-o", "out"), "Pulled 1 file");
    assert_string_equal(phone_read("out/a.tmc").chars, "start\nmore\n");

    phone_script("echo a longer one, with another start >" BY_HAND);
    assert_complains(ANDROID(2, "pull", PACKAGE, "-o", "out"), "another file has that name");
    assert_string_equal(phone_read("out/a.tmc").chars, "start\nmore\n");
    phone_script("test \"$(ls -A out)\" = a.tmc");
    phone_destroy();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_run_sets_up_records_reports_and_restores),
        cmocka_unit_test(the_abi_user_and_device_are_the_apps),
        cmocka_unit_test(without_a_time_limit_it_records_until_the_app_ends),
        cmocka_unit_test(the_layers_finish_before_the_app_is_stopped),
        cmocka_unit_test(a_run_ends_with_its_range_of_frames_once_all_streams_are_quiet),
        cmocka_unit_test(each_obstacle_gets_its_advice_and_changes_nothing),
        cmocka_unit_test(bad_requests_are_refused),
        cmocka_unit_test(what_is_pulled_stays_inside_the_directory),
        cmocka_unit_test(a_broken_pull_leaves_the_capture_to_be_fetched),
        cmocka_unit_test(a_capture_that_has_grown_is_pulled_again),
    };
    return cmocka_run_group_tests(tests, phone_install_tool, phone_remove_tool);
}
