#include "tests/phone/phone.h"

#include "tests/unit/synthetic.h"

#include <stdlib.h>
#include <string.h>

static struct text prefix, root;
static struct process remembered;

static struct process run_script(const char *directory, const char *script)
{
    struct text libraries = text_format("LIBRARIES=%s/lib/tilemeter/android", prefix.chars);
    struct process shell = process_run((struct command){.arguments = STRINGS("sh", "-ec", script),
                                                        .environment = STRINGS(libraries.chars),
                                                        .directory = directory});
    assert_status(&shell, 0);
    return shell;
}

void ignore_output(struct process process)
{
    process_free(&process);
}

void assert_says(struct process process, const char *part_of_standard_error)
{
    assert_contains(process.err, part_of_standard_error);
    process_free(&process);
}

int phone_install_tool(void **state)
{
    (void)state;
    prefix = scratch_create("prefix");
    ignore_output(run_script(prefix.chars,
                             "mkdir -p bin \"$LIBRARIES\"; cp '" TILEMETER_TOOL "' bin;"
                             "cd \"$LIBRARIES\"; mkdir x86_64;"
                             "ln -s '" LAYER "' '" SHIM "' x86_64;"
                             "for abi in arm64-v8a armeabi-v7a; do mkdir $abi;"
                             "echo layer for $abi >$abi/libVkLayer_tilemeter.so;"
                             "echo shim for $abi >$abi/libtilemeter_gles.so; done"));
    return 0;
}

int phone_remove_tool(void **state)
{
    (void)state;
    scratch_remove(prefix.chars);
    return 0;
}

struct text phone_path(const char *relative)
{
    return text_format("%s/%s", root.chars, relative);
}

void phone_write(const char *relative, const char *text)
{
    file_write(phone_path(relative).chars, text, strlen(text));
}

struct text phone_read(const char *relative)
{
    char *contents = file_read(phone_path(relative).chars, NULL);
    struct text text = text_format("%s", contents);
    free(contents);
    return text;
}

size_t phone_count(const char *pattern)
{
    return file_count(phone_path(pattern).chars);
}

void phone_script(const char *script)
{
    ignore_output(run_script(root.chars, script));
}

void phone_create(void)
{
    root = scratch_create("phone");
    phone_script("mkdir -p settings properties running perfetto capture/shaders data/local/tmp "
                 "data/misc/perfetto-traces packages/" PACKAGE " " APP_DIRECTORY);
    phone_write("devices", "PHONE1\tdevice\n");
    phone_write("user", "0");
    phone_write("log", "");
    phone_write("settings/adb_enabled", "1");
    phone_write("properties/ro.build.version.sdk", "34");
    phone_write("properties/ro.product.cpu.abi", "arm64-v8a");
    phone_write("packages/" PACKAGE "/debuggable", "");
    phone_write("packages/" PACKAGE "/abi", "arm64-v8a");
    phone_write("packages/" PACKAGE "/activities",
                PACKAGE "/.Game$Main\n" PACKAGE "/leakcanary.Launcher\n");
    phone_write(APP_DIRECTORY "/saved-game", "level 3");
    phone_write("app", "{ cat lib*.so; cd \"$PHONE\"; grep -H '' settings/* properties/*; cd -; } "
                       ">\"$PHONE/seen\"\n"
                       "[ \"$(settings get global enable_gpu_debug_layers)\" = 1 ] || exit\n"
                       "output=$(getprop debug.tilemeter.output)\n"
                       "mkdir -p \"$output\" && cp -dr \"$PHONE\"/capture/* \"$output\"\n");

    phone_write("capture/shaders/00000000000000b2.frag", "void main() {}\n");
    struct synthetic *capture = synthetic_start("r1", 1);
    for (int frame = 0; frame < 3; frame++) {
        synthetic_pass(capture, synthetic_color(1, 100, 50), "castle", 1);
        synthetic_frame(capture);
        const uint64_t start_ns = (frame + 1) * UINT64_C(100000000);
        cap_encode_times(&capture->encoder, frame,
                         &(struct cap_time){start_ns, start_ns + 10000000}, 1);
    }
    synthetic_finish(capture, phone_path("capture/" CAPTURE_FILE).chars);
}

void phone_destroy(void)
{
    process_free(&remembered);
    scratch_remove(root.chars);
}

static struct process describe(void)
{
    return run_script(root.chars, "set -- settings properties running data;"
                                  "{ find \"$@\"; grep -r '' \"$@\"; } | sort");
}

void phone_remember(void)
{
    process_free(&remembered);
    remembered = describe();
}

void phone_assert_unchanged(void)
{
    struct process now = describe();
    assert_string_equal(now.out, remembered.out);
    process_free(&now);
}

struct process phone_tool(int status, const char *const *environment, const char *const *arguments)
{
    struct strings command = {0}, variables = {0};
    strings_add(&command, "%s/bin/tilemeter", prefix.chars);
    strings_add(&command, "android");
    strings_add_all(&command, arguments);
    strings_add_all(&variables, STRINGS("PATH=" HOST_BIN, "PHONE_BIN=" PHONE_BIN, "ANDROID_HOME",
                                        "ANDROID_SDK_ROOT", "ANDROID_SERIAL"));
    strings_add(&variables, "PHONE=%s", root.chars);
    strings_add(&variables, "HOME=%s", root.chars);
    strings_add(&variables, "XDG_RUNTIME_DIR=%s", root.chars);
    strings_add(&variables, "TOOL=%s", command.items[0]);
    strings_add_all(&variables, environment);
    struct process tool = process_run((struct command){.arguments = command.items,
                                                       .environment = variables.items,
                                                       .directory = root.chars,
                                                       .time_limit_s = 300});
    strings_free(&command);
    strings_free(&variables);
    assert_status(&tool, status);
    return tool;
}
