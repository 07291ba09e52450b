/* What Android's linker asks of the two libraries in the folder that the argument names. */
#include "tests/support/files.h"
#include "tests/support/process.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *folder;
static const char *const libraries[] = {"libVkLayer_tilemeter.so", "libtilemeter_gles.so"};

/* The compiler and glibc bring these, as the NDK brings its own. The code names none of them. */
static const char of_toolchain[] =
    " __cxa_atexit __cxa_finalize __errno_location __gmon_start__ __isoc99_sscanf __register_atfork"
    " __aeabi_unwind_cpp_pr0 __aeabi_unwind_cpp_pr1 __getauxval __tls_get_addr bcmp raise"
    " _ITM_deregisterTMCloneTable _ITM_registerTMCloneTable ";

static struct process readelf(const char *option, const char *library)
{
    struct text path = text_format("%s/%s", folder, library);
    struct process process =
        process_run((struct command){.arguments = STRINGS("readelf", "-W", option, path.chars),
                                     .environment = STRINGS("LC_ALL=C")});
    assert_status(&process, 0);
    return process;
}

static struct strings symbols_of(const char *library, bool imported)
{
    struct process table = readelf("--dyn-syms", library);
    struct strings names = {0};
    for (char *rest = table.out, *line; (line = strsep(&rest, "\n"));) {
        char section[16], name[128];
        if (sscanf(line, " %*[0-9]: %*s %*s %*s %*s %*s %15s %127[^@ ]", section, name) == 2 &&
            (strcmp(section, "UND") == 0) == imported)
            strings_add(&names, "%s", name);
    }
    process_free(&table);
    return names;
}

static bool has_word(const char *text, const char *word)
{
    for (const char *at = text + 1; (at = strstr(at, word)); at++)
        if (strchr(" \n", at[-1]) && strchr(" \n", at[strlen(word)]))
            return true;
    return false;
}

static void every_import_is_in_android_10(void **state)
{
    (void)state;
    char *bionic = file_read(TILEMETER_SOURCE_DIR "/tests/android/bionic_api_29.txt", NULL);
    for (size_t i = 0; i < COUNT_OF(libraries); i++) {
        struct strings imports = symbols_of(libraries[i], true);
        assert_true(imports.count > 20);
        for (const char **name = imports.items; *name; name++)
            if (!has_word(bionic, *name) && !has_word(of_toolchain, *name))
                fail_test("%s imports %s, which bionic_api_29.txt lacks", libraries[i], *name);
        strings_free(&imports);
    }
    free(bionic);
}

static void expect_exports(const char *library, const char *expected, size_t count)
{
    struct strings exports = symbols_of(library, false);
    for (const char **name = exports.items; *name; name++)
        if (!has_word(expected, *name))
            fail_test("%s exports %s", library, *name);
    assert_int_equal(exports.count, count);
    strings_free(&exports);
}

static void only_what_the_loaders_look_up_is_exported(void **state)
{
    (void)state;
    expect_exports(libraries[0],
                   " vkEnumerateInstanceLayerProperties vkEnumerateInstanceExtensionProperties"
                   " vkEnumerateDeviceLayerProperties vkGetInstanceProcAddr vkGetDeviceProcAddr",
                   5);
    expect_exports(libraries[1], " AndroidGLESLayer_Initialize AndroidGLESLayer_GetProcAddress", 2);
}

static void segments_suit_16_kb_pages(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(libraries); i++) {
        struct process headers = readelf("--segments", libraries[i]);
        assert_contains(headers.out, " LOAD ");
        for (char *rest = headers.out, *line; (line = strsep(&rest, "\n"));)
            if (strstr(line, " LOAD "))
                assert_string_equal(strrchr(line, ' '), " 0x4000");
        process_free(&headers);
    }
}

/* Bionic gives no static thread-local storage to a library that is opened at run time. */
static void the_libraries_can_be_opened_and_stay_open(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(libraries); i++) {
        struct process dynamic = readelf("--dynamic", libraries[i]);
        assert_contains(dynamic.out, "NODELETE");
        assert_null(strstr(dynamic.out, "STATIC_TLS"));
        assert_null(strstr(dynamic.out, "TEXTREL"));
        process_free(&dynamic);
    }
}

int main(int argc, char **argv)
{
    require(argc == 2);
    folder = argv[1];
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_import_is_in_android_10),
        cmocka_unit_test(only_what_the_loaders_look_up_is_exported),
        cmocka_unit_test(segments_suit_16_kb_pages),
        cmocka_unit_test(the_libraries_can_be_opened_and_stay_open),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
