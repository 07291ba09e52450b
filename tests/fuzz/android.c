/* All that a device says during `android run` and `android pull`. An input takes the place of one
 * answer, which may be the archive. No program is started: the linker sends program_run() here. */
#include "tests/attribution/packets.h"
#include "tests/fuzz/harness.h"
#include "tests/fuzz/mutate.h"
#include "tests/fuzz/tar.h"
#include "tools/android/libraries.h"
#include "tools/android/session.h"

#include <ftw.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define PACKAGE "com.example.game"

enum { ARCHIVE, SERVICE_STATE };

/* The first whose `question` is in the command counts. Any other command succeeds in silence. */
static const struct answer {
    const char *question, *sound;
    bool fails; /* an input for it is what it printed as it failed */
} answers[] = {
    [ARCHIVE] = {"tar -cf", .sound = ""},
    [SERVICE_STATE] = {"--query-raw", .sound = ""},
    {"printf", .sound = ""}, /* the undo script, which quotes other commands */
    {"devices", .sound = "List of devices attached\nemulator-5554\tdevice\n\n"},
    {"|| sh ", .sound = PACKAGE "\n"},
    {"ro.build.version.sdk", .sound = "34\n"},
    {"get-current-user", .sound = "0\n"},
    {"dumpsys package", .sound = "Packages:\n    primaryCpuAbi=null\n"},
    {"ro.product.cpu.abi", .sound = "arm64-v8a\n"},
    {"query-activities", .sound = "Activities found:\n  Activity:\n    " PACKAGE "/.Main$1\n"},
    {"|| echo yes", .sound = "yes\n"},
    {"command -v", .sound = "yes\n"},
    {"getprop", .sound = "it's old\n"},
    {"settings get", .sound = "null\n"},
    {"settings list", .sound = "\nadb_enabled=1\ngpu_debug_app=null\n"},
    {"date ", .sound = "1700000000.000\n"},
    {"am start", .sound = "Starting: Intent { cmp=" PACKAGE "/.Main }\n"},
    {"ps -A", .sound = "NAME\ninit\n" PACKAGE ":game\n"},
    {"ls -l", .sound = "fc\ntotal 8\n-rw------- 1 u0_a1 u0_a1 512 2024-01-01 00:00 a.tmc\n"},
    {"logcat", .sound = "--------- beginning of main\nthe disk is full\n"},
    {"du -sk", .sound = "8\ttilemeter-capture/run-one\n"},
    {"-c 'true'", "run-as: package not debuggable: " PACKAGE "\n", true},
    {"settings put", "\nException occurred:\njava.lang.SecurityException\n\tat X(X.java:1)\n",
     true},
};

enum way { RUN, RUN_WITH_COUNTER_NAMES, PULL, WAYS };

static GString *sound[COUNT_OF(answers)], *given;
static const struct answer *replaced;
static struct text output;

struct program_result __wrap_program_run(const struct program *program);
char *__wrap_android_libraries(const char *abi);
void __wrap_g_usleep(gulong microseconds);

static const struct answer *answer_to(const char *command)
{
    for (size_t i = 0; i < COUNT_OF(answers); i++)
        if (strstr(command, answers[i].question) && (!answers[i].fails || &answers[i] == replaced))
            return &answers[i];
    return NULL;
}

struct program_result __wrap_program_run(const struct program *program)
{
    const char *command = program->arguments[g_strv_length((char **)program->arguments) - 1];
    /* What a device said comes back in commands, where it must not end a quotation. */
    INSIST(g_shell_parse_argv(command, NULL, NULL, NULL));
    const struct answer *answer = answer_to(command);
    const GString *said = !answer              ? &(GString){.str = (char[]){""}}
                          : answer == replaced ? given
                                               : sound[answer - answers];
    if (answer && answer->fails)
        return (struct program_result){1, g_strdup("exited with status 1"), g_strdup(""),
                                       g_strdup(said->str), 0};
    if (program->output) {
        INSIST(write(program->output, said->str, said->len) == (ssize_t)said->len);
        program->watch(program->context, said->len);
    }
    size_t size = program->output ? 0 : said->len;
    return (struct program_result){
        .out = memcpy(g_malloc0(size + 1), said->str, size), .err = g_strdup(""), .out_size = size};
}

char *__wrap_android_libraries(const char *abi)
{
    return g_strdup(abi);
}

void __wrap_g_usleep(gulong microseconds)
{
    (void)microseconds;
}

static GString *service_state(void)
{
    GString *counters = MESSAGE(5, SPEC(3, "Busy", wire_number(7, PERCENT), wire_number(9, 1)),
                                SPEC(146, "Write Total", wire_number(7, BYTE)),
                                wire_number(3, 700000), wire_number(4, 9000000));
    GString *state = MESSAGE(2, MESSAGE(1, wire_text(1, "linux.ftrace")));
    wire_append(state, MESSAGE(2, MESSAGE(1, wire_text(1, "gpu.counters.adreno"), counters)));
    return state;
}

static GString *archive(void)
{
    GString *tar = g_string_new(NULL);
    tar_add(tar, TAR_FOLDER, "tilemeter-capture/run-one/", "");
    tar_add(tar, TAR_FILE, "tilemeter-capture/run-one/one.7-0.gles.tmc", "records");
    tar_add(tar, TAR_FILE, "tilemeter-capture/run-one/.one.state", "f");
    tar_add(tar, TAR_LINK, "tilemeter-capture/run-one/shaders", "..");
    tar_add(tar, TAR_LONG_NAME, "././@LongLink", "tilemeter-capture/shaders/00.frag");
    tar_add(tar, TAR_FILE, "tilemeter-capture/sha", "void main() {}");
    tar_add(tar, TAR_ATTRIBUTES, "attributes", "31 path=tilemeter-capture/../a\n");
    tar_add(tar, TAR_FILE, "a", "");
    return tar;
}

static void prepare(const char *directory, GPtrArray *seeds)
{
    /* It need only be found. */
    struct text adb = text_format("%s/adb", directory);
    file_write(adb.chars, "", 0);
    require(chmod(adb.chars, 0700) == 0);
    setenv("PATH", directory, true);
    setenv("XDG_RUNTIME_DIR", directory, true);
    unsetenv("ANDROID_SERIAL");
    output = text_format("%s/around/out", directory);

    for (unsigned i = 0; i < COUNT_OF(answers); i++) {
        sound[i] = i == ARCHIVE         ? archive()
                   : i == SERVICE_STATE ? service_state()
                                        : g_string_new(answers[i].sound);
        for (unsigned way = 0; way < (i <= SERVICE_STATE ? WAYS : 1); way++)
            g_ptr_array_add(seeds, seed_of(i + way * (unsigned)COUNT_OF(answers), sound[i]->str,
                                           sound[i]->len));
    }
}

static bool record(bool names_counters)
{
    char *counters = names_counters ? (char[]){"write*, busy"} : NULL;
    /* One look at the app. */
    const struct android_options options = {.seconds = 1.5e-6, .perfetto = {TRUE, counters}};
    struct android_session session = {0};
    g_auto(CaptureRequest) request = {0};
    capture_request_set(&request, "output", output.chars);
    capture_request_set(&request, "run", "one");
    capture_request_set(&request, "frames", "1-2");
    INSIST(capture_request_settle(&request));
    bool recorded = android_open(&session, PACKAGE, &options) && android_record(&session, &request);
    android_close(&session);
    return recorded;
}

static int check_and_remove(const char *path, const struct stat *status, int kind,
                            struct FTW *place)
{
    (void)kind;
    INSIST(place->level != 1 || g_str_equal(path, output.chars));
    INSIST(S_ISDIR(status->st_mode) || (S_ISREG(status->st_mode) && status->st_nlink == 1));
    INSIST(path[place->base] != '.' && (status->st_mode & 07077) == 0);
    INSIST(S_ISDIR(status->st_mode) || (size_t)status->st_size <= MAX(given->len, TAR_BLOCK));
    return remove(path);
}

static bool run(const char *directory, const GString *input)
{
    unsigned choice = input_choice(input, WAYS * COUNT_OF(answers));
    enum way way = choice / COUNT_OF(answers);
    replaced = &answers[choice % COUNT_OF(answers)];
    given = g_string_new_len(input->str + 1, (gssize)input->len - 1);
    if (replaced == &answers[ARCHIVE])
        tar_mend_checksums(given);

    struct text around = text_format("%s/around", directory);
    INSIST(mkdir(around.chars, 0700) == 0);
    bool done = way == PULL ? COMMAND("android", "pull", PACKAGE, "-o", output.chars) == 0
                            : record(way == RUN_WITH_COUNTER_NAMES);
    INSIST(nftw(around.chars, check_and_remove, 8, FTW_DEPTH | FTW_PHYS) == 0);
    g_string_free(given, TRUE);
    return done || replaced->fails;
}

/* GLib compares most of these, where libFuzzer cannot learn them. */
static void mutate_answer(GString *input, GRand *random)
{
    static const char *const phrases[] = {
        "\tunauthorized\n",        "\toffline\n", "\tno permissions ",
        " primaryCpuAbi=armeabi ", "\nError: ",   "unknown package",
        "not an application",      "'",           "\r\n"};
    if (random_below(random, 4)) {
        mutate_text(input, random);
        return;
    }
    size_t at = 1 + random_below(random, input->len);
    g_string_insert(g_rand_boolean(random) ? g_string_truncate(input, at) : input, (gssize)at,
                    phrases[random_below(random, COUNT_OF(phrases))]);
}

static void mutate(GString *input, GRand *random)
{
    unsigned answer = input_choice(input, COUNT_OF(answers));
    (answer == ARCHIVE         ? tar_mutate
     : answer == SERVICE_STATE ? mutate_protobuf
                               : mutate_answer)(input, random);
}

const struct harness android_harness = {"android", prepare, run, mutate};
