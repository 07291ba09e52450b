/* Stand-ins for the parts of Android that load and configure layers. They follow the rules of
 * libvulkan and libEGL in Android 14, for one layer each, and end the process if it breaks one.
 * They take the state of the phone from these variables, and each property from one of its name
 * or, so that it can change, from a file of its name in PHONE_APP_DATA. */
#pragma once
#include <stdio.h>
#include <stdlib.h>

#define PHONE_APP_DATA "PHONE_APP_DATA"           /* the folder that holds the layers */
#define PHONE_VULKAN_DRIVER "PHONE_VULKAN_DRIVER" /* a library */
#define PHONE_LOGCAT "PHONE_LOGCAT"               /* a file; without it, standard error */
#define PHONE_VULKAN_LAYER "gpu_debug_layers"
#define PHONE_GLES_LAYER "gpu_debug_layers_gles"

#define PHONE_EXPORT __attribute__((visibility("default")))
#define PHONE_REQUIRE(condition) \
    ((condition) ? (void)0 : (fprintf(stderr, "phone: %s\n", #condition), abort()))

typedef void (*phone_function)(void);

/* A function that an app would link from libEGL or libGLESv2, or NULL. */
PHONE_EXPORT phone_function phone_gl_function(const char *name);
