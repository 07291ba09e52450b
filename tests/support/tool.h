/* The `tilemeter` command of this build, and checks on its JSON report. */
#pragma once
#include "tests/support/process.h"

#include <jansson.h>

/* The build system defines TILEMETER_BUILD_DIR and TILEMETER_SOURCE_DIR. */
#define TILEMETER_TOOL TILEMETER_BUILD_DIR "/bin/tilemeter"

/* `tilemeter run -o DIRECTORY OPTIONS -- APP`, in the app's environment. `options` may be NULL. */
struct process tool_run(const char *directory, const char *const *options, struct command app);

/* `tilemeter try BEFORE -o DIRECTORY OPTIONS -- APP`, likewise. */
struct process tool_try(const char *before, const char *directory, const char *const *options,
                        struct command app);

/* `tilemeter report DIRECTORY --json OPTIONS`, which must succeed. Release with json_decref. */
json_t *tool_report(const char *directory, const char *const *options);

/* These return borrowed values, and fail the test where there is none. */
json_t *member(const json_t *object, const char *key);
json_t *element(const json_t *object, const char *array_key, size_t index);
json_t *element_with(const json_t *object, const char *array_key, const char *key,
                     const char *value);
json_int_t integer_of(const json_t *object, const char *key);
const char *string_of(const json_t *object, const char *key);
size_t length_of(const json_t *object, const char *array_key);
json_t *only_stream(const json_t *report);

/* Each shows the whole object on failure. */
#define assert_integer(object, key, value) assert_member(object, key, json_integer(value))
#define assert_string(object, key, value) assert_member(object, key, json_string(value))
#define assert_boolean(object, key, value) assert_member(object, key, json_boolean(value))
#define assert_json_null(object, key) assert_member(object, key, json_null())
#define assert_length(object, key, length) assert_length_at(__FILE__, __LINE__, object, key, length)

/* Takes over `expected`. */
#define assert_member(object, key, expected) \
    assert_member_at(__FILE__, __LINE__, object, key, expected)
void assert_member_at(const char *file, int line, const json_t *object, const char *key,
                      json_t *expected);
void assert_length_at(const char *file, int line, const json_t *object, const char *array_key,
                      size_t length);
