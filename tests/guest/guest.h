/* Tests of the layer over the null driver, through the real loader.
 *
 * A test program is also its own app: guest_run starts it again, to run one GUEST_APP. Give the
 * program a pattern to run only some of its tests. */
#pragma once
#include "tests/null_driver/null_driver.h"
#include "tests/support/tool.h"

/* Defines a function of `argument`, which is NULL unless the test gave one. */
#define GUEST_APP(name)                                            \
    static void name(const char *argument);                        \
    __attribute__((constructor)) static void register_##name(void) \
    {                                                              \
        guest_register_app(#name, name);                           \
    }                                                              \
    static void name(__attribute__((unused)) const char *argument)

#ifdef GUEST_APPS_ONLY /* a cross build, whose apps the host's tests run */
#define GUEST_TEST(name) static void name(void **state)
#else
#define GUEST_TEST(name)                                                \
    static void name(void **state);                                     \
    __attribute__((constructor)) static void register_##name(void)      \
    {                                                                   \
        guest_register_test((struct CMUnitTest)cmocka_unit_test(name)); \
    }                                                                   \
    static void name(__attribute__((unused)) void **state)
#endif

/* Stands in for the tests of an extension that the Vulkan headers lack. */
#define GUEST_TEST_NEEDING(extension)                                  \
    GUEST_TEST(tests_of_##extension)                                   \
    {                                                                  \
        print_message("The Vulkan headers predate " #extension ".\n"); \
        skip();                                                        \
    }

typedef void guest_app(const char *argument);
void guest_register_app(const char *name, guest_app *app);
void guest_register_test(struct CMUnitTest test);

struct guest_options {
    const char *argument;
    const char *const *environment;
    const char *const *launcher; /* if given, options for `tilemeter run` */
    bool without_layer;
    bool like_benchmark; /* jitter, and no trace file */
    bool leaks;          /* the app leaves its objects behind on purpose */

    /* What to expect. */
    int status;
    int warnings; /* or GUEST_ANY */
    bool no_report;
};
enum { GUEST_ANY = -1 };

struct guest {
    struct text directory, capture;
    struct process process;
    int warnings;
    json_t *report;
    json_t *stream; /* the first */
    char *trace;
    char **lines; /* of the trace */
    size_t line_count;
};

/* Runs the app in a scratch directory, and fails if the driver complains. */
#define guest_run(app, ...) guest_run_with(app, (struct guest_options){__VA_ARGS__})
struct guest *guest_run_with(guest_app *app, struct guest_options options);
void guest_free(struct guest *guest);

/* The stream of `report --frame`. Release with json_decref. */
json_t *guest_frame(const struct guest *guest, int frame);
json_t *guest_pass(const struct guest *guest, size_t index);
json_t *guest_only_pass(const struct guest *guest);

void assert_executions(const json_t *pass, int executions, int timed);
/* Medians of times are promised within 1%. */
void assert_gpu_time(const json_t *pass, double nanoseconds);
/* Checks that the figure is null, and that the report says why. */
void assert_unknown(const json_t *pass, const char *figure);

/* The driver's trace. A pattern is a whole line, with the shell's wildcards. */

size_t trace_count(const struct guest *guest, const char *pattern);
/* The index of a match, counted from 0, which must exist. */
size_t trace_find(const struct guest *guest, const char *pattern, size_t occurrence);
/* Every line of `alone` must be in `layered`, in the same order. */
void assert_trace_includes(const struct guest *layered, const struct guest *alone);
