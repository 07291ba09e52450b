/* Four objects that depend on what dlsym makes of its caller. None of them uses GL.
 *
 *     lookups.c             the program; it prints what each lookup gave
 *     lookups_preload.c     wraps a C library function, and finds the real one with RTLD_NEXT
 *     lookups_plugin.c      opened with RTLD_LOCAL
 *     lookups_dependency.c  which only the plugin links */
#pragma once

#define EXPORTED __attribute__((visibility("default")))

EXPORTED int dependency_answer(void);
EXPORTED void plugin_print_lookups(void);
