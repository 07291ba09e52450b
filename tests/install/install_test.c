/* The main job, outside the checkout, after each way of getting tilemeter. The argument is a
 * pattern of the tests to run. */
#include "tests/gles/loading/frames.h"
#include "tests/support/display.h"
#include "tests/support/files.h"
#include "tests/support/tool.h"

#include <stdlib.h>
#include <string.h>

#define VKCUBE "vkcube --c 3"
#define BY_NAME "VK_INSTANCE_LAYERS=VK_LAYER_TILEMETER_capture "

static struct text scratch;
static struct display display;

/* Runs a script in the scratch directory, as a user whose only prefix is its folder "home dir".
 * The caller frees the output. */
static char *output_of(const char *script)
{
    struct text whole = text_format(
        "export HOME=$PWD XDG_RUNTIME_DIR=$PWD XDG_DATA_DIRS=\"$PWD/home dir/share\";"
        "export VK_DRIVER_FILES=$(ls /usr/share/vulkan/icd.d/lvp_icd*.json | head -n 1);"
        "PATH=\"$PWD/home dir/bin:$PATH\"; %s",
        script);
    struct process shell = process_run((struct command){
        .arguments = STRINGS("sh", "-ec", whole.chars),
        .environment = STRINGS(display.variable.chars, "EGL_PLATFORM=surfaceless",
                               "LIBGL_ALWAYS_SOFTWARE=1", "XDG_DATA_HOME", "XDG_CONFIG_HOME",
                               "VK_LAYER_PATH", "VK_ADD_LAYER_PATH", "GIT_DIR", "GIT_INDEX_FILE",
                               "CMAKE=" CMAKE, "CPACK=" CPACK, "GLES_APP=" GLES_APP,
                               "BUILD=" TILEMETER_BUILD_DIR, "SOURCE=" TILEMETER_SOURCE_DIR),
        .directory = scratch.chars,
        .time_limit_s = 800});
    assert_status(&shell, 0);
    free(shell.err);
    return shell.out;
}

static void shell(const char *script)
{
    free(output_of(script));
}

/* The script must leave one stream in the default directory, which the installed command reads. */
static void expect_capture(const char *script, int executions, int store_bytes)
{
    shell(script);
    assert_int_equal(file_count(text_format("%s/tilemeter-capture/*.tmc", scratch.chars).chars), 1);
    char *text = output_of("tilemeter report tilemeter-capture --json; rm -r tilemeter-capture");
    json_t *report = json_loads(text, 0, NULL), *stream = only_stream(report);
    assert_integer(element(stream, "passes", 0), "executions", executions);
    assert_integer(element(stream, "passes", 0), "store_bytes", store_bytes);
    json_decref(report);
    free(text);
}

static void expect_vkcube(const char *before)
{
    expect_capture(text_format("%s" VKCUBE, before).chars, 3, 500 * 500 * 4);
}

static void expect_the_main_job(void)
{
    shell("test \"$(command -v tilemeter)\" = \"$PWD/home dir/bin/tilemeter\"");
    expect_vkcube("XDG_DATA_DIRS=/nowhere tilemeter run -- ");
    expect_capture("tilemeter run -- \"$GLES_APP\"", FRAMES, WIDTH * HEIGHT * 4);
}

static void expect_everything_installed(void)
{
    expect_the_main_job();
    expect_vkcube("TILEMETER=1 ");
    shell("cd 'home dir/share'; for file in man/man1/tilemeter.1 doc/tilemeter/LICENSE"
          " doc/tilemeter/licenses/glslang-dev doc/tilemeter/licenses/spirv-tools"
          " doc/tilemeter/licenses/libxxhash-dev doc/tilemeter/licenses/Apache-2.0"
          " doc/tilemeter/docs/install.md bash-completion/completions/tilemeter"
          " zsh/vendor-completions/_tilemeter fish/vendor_completions.d/tilemeter.fish;"
          "do test -s $file; done");
}

/* glibc names each library that it opens. */
static void expect_layer_opened(const char *before, bool opened)
{
    char *log = output_of(
        text_format("LD_DEBUG=files %s" VKCUBE " 2>&1; rm -rf tilemeter-capture", before).chars);
    assert_int_equal(strstr(log, "libVkLayer_tilemeter.so") != NULL, opened);
    free(log);
}

static void a_moved_prefix_works_in_every_way(void **state)
{
    (void)state;
    shell("\"$CMAKE\" --install \"$BUILD\" --prefix \"$PWD/first\"; mv first 'home dir'");
    expect_everything_installed();
    expect_vkcube(BY_NAME);
    expect_capture("LD_LIBRARY_PATH=\"home dir/" LIBDIR "\" LD_PRELOAD=libtilemeter_gles.so "
                   "\"$GLES_APP\"",
                   FRAMES, WIDTH * HEIGHT * 4);

    expect_layer_opened("", false);
    expect_layer_opened("TILEMETER=0 ", false);
    expect_layer_opened("TILEMETER=1 TILEMETER_DISABLE=1 ", false);
    expect_layer_opened("TILEMETER=1 ", true);

    expect_vkcube("TILEMETER=1 " BY_NAME);
    expect_vkcube("TILEMETER=1 tilemeter run -- ");

    /* As if it were of another version, the installed layer now writes files that nothing reads. */
    shell("sed -i 's/[.]tmc/.old/' 'home dir/" LIBDIR "/libVkLayer_tilemeter.so';"
          "TILEMETER=1 " VKCUBE "; rm tilemeter-capture/*.old");
    expect_vkcube("\"$BUILD/bin/tilemeter\" run -- ");
    expect_vkcube("TILEMETER=1 \"$BUILD/bin/tilemeter\" run -- ");
}

#define PACKAGE(kind) \
    "umask 077; \"$CPACK\" --config \"$BUILD/CPackConfig.cmake\" -B \"$PWD\" -G " kind ";"

static void the_deb_works_and_names_what_it_needs(void **state)
{
    (void)state;
    shell(PACKAGE("DEB") "dpkg-deb -x tilemeter_" TILEMETER_VERSION "_*.deb .; mv usr 'home dir'");
    expect_everything_installed();
    shell("test -z \"$(find 'home dir' ! -perm -o=r)\"");
    char *depends = output_of("dpkg-deb -f *.deb Depends");
    for (const char *const *name =
             STRINGS("libc6", "libglib2.0-0", "libjansson4", "libcsv3", "libspirv-cross-c-shared0");
         *name; name++)
        assert_contains(depends, *name);
    free(depends);
}

static void the_tarball_works(void **state)
{
    (void)state;
    shell(PACKAGE("TGZ") "tar xf tilemeter-*.tar.gz; mv tilemeter-*-linux-*/ 'home dir'");
    expect_everything_installed();
}

/* The repository is a commit of the working tree, and the build is the quickest there is. */
static void a_clone_builds_and_works(void **state)
{
    (void)state;
    shell("git init -q origin; echo \"${BUILD#\"$SOURCE\"}\" > origin/.git/info/exclude;"
          "git -C origin --work-tree \"$SOURCE\" add -A;"
          "git -C origin -c user.name=test -c user.email=test@invalid commit -qm all;"
          "git clone -q \"file://$PWD/origin\" clone;"
          "\"$CMAKE\" -S clone -B clone/build -G Ninja -DCMAKE_BUILD_TYPE=None;"
          "\"$CMAKE\" --build clone/build --parallel 2;"
          "\"$CMAKE\" --install clone/build --prefix \"$PWD/home dir\"; rm -rf clone");
    expect_everything_installed();
}

static int set_up(void **state)
{
    (void)state;
    scratch = scratch_create("install");
    display = display_start();
    return 0;
}

static int tear_down(void **state)
{
    (void)state;
    display_stop(&display);
    scratch_remove(scratch.chars);
    return 0;
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(a_moved_prefix_works_in_every_way, set_up, tear_down),
        cmocka_unit_test_setup_teardown(the_deb_works_and_names_what_it_needs, set_up, tear_down),
        cmocka_unit_test_setup_teardown(the_tarball_works, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_clone_builds_and_works, set_up, tear_down),
    };
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
