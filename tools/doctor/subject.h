/* The app that a probe runs: it opens one device and clears one small image. */
#pragma once
#include <jansson.h>

enum { SUBJECT_SIZE = 64 }; /* of that square RGBA8 image */

/* Each adds to `facts` what it learns, and returns NULL or why it failed, for g_free(). */

/* "loader", a version, and "devices", each with "name", "driver", "version" and whether it
 * "can_draw" the pass. */
char *subject_list_vulkan(json_t *facts);
/* On the device with this index in that list. */
char *subject_run_vulkan(unsigned device);
/* "name" and "version". */
char *subject_run_gles(json_t *facts);
