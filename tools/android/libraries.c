#include "tools/android/libraries.h"

#include "tools/launch.h"

#include <glib.h>

const char *const android_abis[] = {"arm64-v8a", "armeabi-v7a", "x86_64", NULL};

char *android_libraries(const char *abi)
{
    g_autofree char *all = launch_installed_path("../lib/tilemeter/android");
    g_autofree char *layer = g_build_filename(all, abi, ANDROID_LAYER_FILE, NULL);
    g_autofree char *shim = g_build_filename(all, abi, ANDROID_SHIM_FILE, NULL);
    if (!g_file_test(layer, G_FILE_TEST_IS_REGULAR) || !g_file_test(shim, G_FILE_TEST_IS_REGULAR))
        return NULL;
    return g_path_get_dirname(layer);
}

char *android_libraries_advice(const char *abi)
{
    return g_strdup_printf("in tilemeter's source, with ANDROID_NDK_HOME set, run 'cmake --preset "
                           "android-%s && cmake --build --preset android-%s', and install again "
                           "(see docs/android.md)",
                           abi, abi);
}
