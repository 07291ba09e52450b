/* GLib leaks its table of interned strings whenever that is outgrown, so that readers need no lock.
 * This tells LeakSanitizer of those tables alone. A suppression could only name g_malloc(), since
 * GLib has no frame pointers. */
#include <glib.h>
#include <stdbool.h>

enum { TABLE_STEP_BYTES = 2048 * sizeof(char *) };

/* GLib's constructor makes the first table. Volatile, or Clang runs ours as it compiles. */
static volatile bool may_make_table = true;

void __lsan_ignore_object(const void *object);
__attribute__((visibility("default"))) void __sanitizer_malloc_hook(const void *block, size_t size);

void __sanitizer_malloc_hook(const void *block, size_t size)
{
    if (may_make_table && size % TABLE_STEP_BYTES == 0)
        __lsan_ignore_object(block);
}

__attribute__((constructor)) static void after_glib_has_started(void)
{
    may_make_table = false;
}

#define WRAP(type, function)                     \
    type __real_##function(const char *text);    \
    type __wrap_##function(const char *text);    \
    type __wrap_##function(const char *text)     \
    {                                            \
        may_make_table = true;                   \
        type interned = __real_##function(text); \
        may_make_table = false;                  \
        return interned;                         \
    }

WRAP(const char *, g_intern_string)
WRAP(const char *, g_intern_static_string)
WRAP(GQuark, g_quark_from_string)
