/* The layer and the shim as built for Android, in our installation. */
#pragma once

#define ANDROID_LAYER_FILE "libVkLayer_tilemeter.so"
#define ANDROID_SHIM_FILE "libtilemeter_gles.so"

/* Those that there is a preset for. Ends with NULL. */
extern const char *const android_abis[];

/* The folder that holds both for one of these ABIs, or NULL. For g_free(). */
char *android_libraries(const char *abi);

/* How to get them. For g_free(). */
char *android_libraries_advice(const char *abi);
