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
    " fcntl64 _ITM_deregisterTMCloneTable _ITM_registerTMCloneTable ";

static struct process readelf(const char *option, const char *library)
{
    struct text path = text_format("%s/%s", folder, library);
    struct process process =
        process_run((struct command){.arguments = STRINGS("readelf", "-W", option, path.chars),
                                     .environment = STRINGS("LC_ALL=C")});
    assert_status(&process, 0);
    return process;
}

static bool has_word(const char *text, const char *word)
{
    for (const char *at = text + 1; (at = strstr(at, word)); at++)
        if (strchr(" \n", at[-1]) && strchr(" \n", at[strlen(word)]))
            return true;
    return false;
}

/* Fails unless `allowed` has all of the library's imports, or all of its exports. Counts them. */
static size_t check_symbols(const char *library, bool imported, const char *allowed)
{
    struct process table = readelf("--dyn-syms", library);
    struct text others = {""};
    size_t count = 0;
    for (char *rest = table.out, *line; (line = strsep(&rest, "\n"));) {
        char section[16], name[128];
        if (sscanf(line, " %*[0-9]: %*s %*s %*s %*s %*s %15s %127[^@ ]", section, name) != 2 ||
            (strcmp(section, "UND") == 0) != imported)
            continue;
        count++;
        if (!has_word(allowed, name) && !has_word(of_toolchain, name))
            others = text_format("%s %s", others.chars, name);
    }
    process_free(&table);
    if (others.chars[0])
        fail_test("%s %s:%s", library,
                  imported ? "imports what bionic_api_29.txt lacks" : "exports", others.chars);
    return count;
}

static void every_import_is_in_android_10(void **state)
{
    (void)state;
    char *bionic = file_read(TILEMETER_SOURCE_DIR "/tests/android/bionic_api_29.txt", NULL);
    for (size_t i = 0; i < COUNT_OF(libraries); i++)
        assert_true(check_symbols(libraries[i], true, bionic) > 20);
    free(bionic);
}

static void only_what_the_loaders_look_up_is_exported(void **state)
{
    (void)state;
    const char
        *vulkan =
            " vkEnumerateInstanceLayerProperties vkEnumerateDeviceLayerProperties"
            " vkEnumerateInstanceExtensionProperties vkGetInstanceProcAddr vkGetDeviceProcAddr",
        *gles = " AndroidGLESLayer_Initialize AndroidGLESLayer_GetProcAddress";
    assert_int_equal(check_symbols(libraries[0], false, vulkan), 5);
    assert_int_equal(check_symbols(libraries[1], false, gles), 2);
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
