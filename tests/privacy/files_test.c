/* Each test works in a scratch directory that holds a capture, "in", and a folder, "outside". */
#include "capture/files.h"
#include "tests/shaders/game.h"
#include "tools/trial/picture.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define SECRET FRAGMENT("a studio's secret")
#define NOT_FOLLOWED "a symbolic link is in the way"
#define PRINT_THE_PLANS_MODE "--", "sh", "-c", "stat -c 'mode %a' \"$TILEMETER_TRIAL\" >&2"

static struct text scratch;

static void add_game(const char *directory, const char *run)
{
    require(cap_files_make_directory(directory) == 0);
    game_add(directory,
             (struct game){MATERIALS({PLAIN_VERTEX, SECRET, .pass = "a", .pass_ns = 999}),
                           .api = CAP_API_GLES, .run = run});
}

static struct process shell(const char *script)
{
    return tilemeter_with(0, STRINGS("sh", "-ec", script));
}

static void finish(struct process process)
{
    process_free(&process);
}

static void assert_output(const char *script, const char *expected)
{
    struct process process = shell(script);
    assert_string_equal(process.out, expected);
    process_free(&process);
}

static void assert_says(struct process process, const char *part)
{
    assert_contains(process.err, part);
    process_free(&process);
}

static int set_up(void **state)
{
    (void)state;
    scratch = scratch_create("privacy");
    require(chdir(scratch.chars) == 0);
    add_game("in", NULL);
    finish(shell("mkdir -m 700 outside; printf mine >outside/file; chmod 600 outside/file;"
                 "printf 'time_ns,reads\\n1,0\\n1000,5\\n' >counts.csv; chmod 600 counts.csv"));
    return 0;
}

static int outside_is_untouched(void **state)
{
    (void)state;
    assert_output("ls -A outside; cat outside/file", "file\nmine");
    scratch_remove(scratch.chars);
    return 0;
}

static struct process record(void)
{
    return tilemeter_with(0, STRINGS("env", "TILEMETER_OUTPUT=new/out", "TILEMETER_RUN=r", GUEST));
}

static struct process try_without_recording(void)
{
    struct text wasteful = wasteful_capture(100, true);
    script_add(wasteful.chars,
               (struct script){STEPS({.size = 9, .image = 1}), .frames = 3, .run = "b"});
    struct process process =
        TILEMETER(2, "try", wasteful.chars, "-o", "tried", "--run", "r", PRINT_THE_PLANS_MODE);
    scratch_remove(wasteful.chars);
    return process;
}

static bool write_picture(const char *path)
{
    const struct output_log output = {.width = 1, .height = 1, .pixel_bytes = 3, .format = "RGB8"};
    return picture_write_png(path, &output, (uint8_t[3]){0});
}

static void all_is_private_whatever_the_umask(void **state)
{
    (void)state;
    finish(record());
    require(cap_files_write("new/out", "programs/1", "note", 4) == 0);
    require(write_picture("in/frame.png"));
    assert_says(try_without_recording(), "mode 600");
    finish(TILEMETER(0, "counters", "in", "--import", "counts.csv"));
    finish(TILEMETER(0, "shaders", "stats", "in", "--compiler", "malioc"));
    finish(TILEMETER(0, "shaders", "export", "in", "--shader-db", "corpus/game"));
    finish(TILEMETER(0, "export", "in", "--perfetto", "passes.pftrace"));
    file_write("old.html", "", 0);
    finish(TILEMETER(0, "report", "in", "--html", "old.html"));
    finish(TILEMETER(0, "report", "in", "--html", "new.html"));
    /* The test itself wrote the one capture file in "in". */
    assert_output(
        "ls in/imports/* in/sums/* in/statistics/* corpus/game/* new/out/*.tmc new/out/*/* | wc -l;"
        "rm in/*.tmc; find . -perm /077",
        "7\n");
}

static void the_libraries_write_through_no_link(void **state)
{
    (void)state;
    finish(shell(
        "mkdir -p new/out; cd new/out; ln -s ../../outside shaders; ln -s ../../outside programs"));
    assert_says(record(), NOT_FOLLOWED);
    assert_int_equal(cap_files_write("new/out", "programs/file", "note", 4), ELOOP);
    assert_int_equal(cap_files_read("new/out", "programs/file", (char[4]){0}, &(size_t){4}), ELOOP);
    cap_files_remove("new/out", "programs/file");

    finish(shell("cd new/out; rm *; mkdir shaders; ln -s ../../../outside/file "
                 "shaders/0000000000000001.vert"));
    finish(record());
    assert_output("cat new/out/shaders/*", "code");
}

static void planted_names_are_passed_over(void **state)
{
    (void)state;
    const struct cap_process process = {.run = "r", .name = "../a", .pid = 1};
    char path[PATH_MAX];
    require(symlink("../outside/new", "in/r.___a.1-0.vulkan.tmc") == 0);
    assert_int_equal(cap_files_create("in", &process, "", 0, path), 0);
    assert_string_equal(path, "in/r.___a.1-1.vulkan.tmc");
    require(unlink(path) == 0 && symlink("../outside/file", path) == 0);
    assert_int_equal(cap_files_append(path, "more", 4), ELOOP);

    require(link("outside/file", text_format("in/.writing-%d-0", (int)gettid()).chars) == 0);
    assert_int_equal(cap_files_replace("in", "plan", "text", 4), 0);
    assert_output("cat in/plan", "text");
}

static void the_tool_writes_through_no_linked_folder(void **state)
{
    (void)state;
    finish(shell("ln -s ../outside in/imports; ln -s ../outside in/statistics;"
                 "echo >outside/.importing-1"));
    assert_says(TILEMETER(0, "counters", "in", "--import", "counts.csv"), NOT_FOLLOWED);
    assert_says(TILEMETER(0, "shaders", "stats", "in", "--compiler", "malioc"), NOT_FOLLOWED);
    assert_int_equal(unlink("outside/.importing-1"), 0);
    finish(shell("rm -rf in/imports in/sums; ln -s ../outside in/sums"));
    finish(TILEMETER(0, "counters", "in", "--import", "counts.csv"));
}

static void the_tool_replaces_a_link_that_has_the_name_of_its_file(void **state)
{
    (void)state;
    for (int round = 0; round < 2; round++) {
        finish(shell("mkdir -p tried; ln -sf ../outside/file tried/r.plan;"
                     "find . -name '*.tm[is]' -o -name '*.json' -o -name '*.shader_test' |"
                     "xargs -r -n 1 ln -sf \"$PWD/outside/file\""));
        assert_says(try_without_recording(), "mode 600");
        finish(TILEMETER(0, "counters", "in", "--import", "counts.csv"));
        finish(TILEMETER(0, "shaders", "stats", "in", "--compiler", "malioc"));
        finish(TILEMETER(0, "shaders", "export", "in", "--shader-db", "corpus"));
    }
    assert_output("find . -type l", "");
}

static void an_output_goes_through_a_link_only_to_a_stream(void **state)
{
    (void)state;
    finish(shell("ln -s outside/file link; ln -s outside/new dangling; ln outside/file hard"));
    assert_complains(TILEMETER(2, "report", "in", "--html", "link"), NOT_FOLLOWED);
    assert_complains(TILEMETER(2, "report", "in", "--html", "dangling"), NOT_FOLLOWED);
    assert_complains(TILEMETER(2, "export", "in", "--perfetto", "link"), NOT_FOLLOWED);
    assert_false(write_picture("link"));
    finish(TILEMETER(0, "report", "in", "--html", "hard"));
    assert_prints(TILEMETER(0, "report", "in", "--html", "/dev/stdout"), "</html>");
}

static void nothing_is_read_through_a_link(void **state)
{
    (void)state;
    struct text hash = hash_of(SECRET);
    finish(TILEMETER(0, "counters", "in", "--import", "counts.csv"));
    finish(TILEMETER(0, "shaders", "stats", "in", "--compiler", "malioc"));
    const char *look =
        "'" TILEMETER_TOOL "' report $0 --html - | "
        "grep -o -e \"studio's secret\" -e counts.csv -e 'malioc [0-9]' | sort -u | wc -l";
    assert_prints(tilemeter_with(0, STRINGS("sh", "-c", look, "in")), "3");

    finish(shell(
        "mkdir folders all; cp in/*.tmc folders; ln -s \"$PWD\"/in/*[a-z]s folders;"
        "cp -rs \"$PWD\"/in files; rm files/*.tmc; cp in/*.tmc files; ln -s \"$PWD\"/in/* all"));
    for (const char *const *each = STRINGS("folders", "files"); *each; each++) {
        assert_prints(tilemeter_with(0, STRINGS("sh", "-c", look, *each)), "0");
        assert_complains(TILEMETER(2, "shaders", "show", *each, hash.chars), NOT_FOLLOWED);
    }
    assert_complains(TILEMETER(2, "report", "all"), NOT_FOLLOWED);

    require(symlink("in", "named") == 0);
    assert_prints(TILEMETER(0, "shaders", "show", "named", hash.chars), "secret");
}

static void a_runs_name_cannot_lead_outside(void **state)
{
    (void)state;
    add_game("sly", "../../outside/x");
    finish(TILEMETER(0, "counters", "sly", "--import", "counts.csv"));
    finish(TILEMETER(0, "shaders", "stats", "sly", "--compiler", "malioc"));
    assert_output("ls -A sly/imports; ls -A sly/statistics",
                  ".._.._outside_x.counts.csv.tmi\n.._.._outside_x.malioc.json\n");
    assert_complains(TILEMETER(2, "run", "-o", "in", "--run", "../outside/x", "--", GUEST),
                     "--run must be");
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, outside_is_untouched)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(all_is_private_whatever_the_umask),
        TEST(the_libraries_write_through_no_link),
        TEST(planted_names_are_passed_over),
        TEST(the_tool_writes_through_no_linked_folder),
        TEST(the_tool_replaces_a_link_that_has_the_name_of_its_file),
        TEST(an_output_goes_through_a_link_only_to_a_stream),
        TEST(nothing_is_read_through_a_link),
        TEST(a_runs_name_cannot_lead_outside),
    };
    umask(0);
    use_malioc_stand_in();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
