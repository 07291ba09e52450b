#include "tests/support/tool.h"

#include <string.h>

static struct process launch(const char *const *command, const char *const *options,
                             struct command app)
{
    struct strings arguments = {0};
    strings_add(&arguments, "%s", TILEMETER_TOOL);
    strings_add_all(&arguments, command);
    strings_add_all(&arguments, options);
    strings_add(&arguments, "--");
    strings_add_all(&arguments, app.arguments);
    app.arguments = arguments.items;
    struct process process = process_run(app);
    strings_free(&arguments);
    return process;
}

struct process tool_run(const char *directory, const char *const *options, struct command app)
{
    return launch(STRINGS("run", "-o", directory), options, app);
}

struct process tool_try(const char *before, const char *directory, const char *const *options,
                        struct command app)
{
    return launch(STRINGS("try", before, "-o", directory), options, app);
}

json_t *tool_report(const char *directory, const char *const *options)
{
    struct strings arguments = {0};
    strings_add(&arguments, "%s", TILEMETER_TOOL);
    strings_add_all(&arguments, STRINGS("report", directory, "--json"));
    strings_add_all(&arguments, options);
    struct process process = process_run((struct command){.arguments = arguments.items});
    strings_free(&arguments);
    assert_status(&process, 0);

    json_error_t error;
    json_t *report = json_loads(process.out, JSON_REJECT_DUPLICATES, &error);
    if (!report)
        fail_test("bad JSON in line %d: %s\n%s", error.line, error.text, process.out);
    process_free(&process);
    return report;
}

/* Only for failure messages, so it is never freed. */
static const char *printed(const json_t *value)
{
    return value ? json_dumps(value, JSON_ENCODE_ANY) : "missing";
}

json_t *member(const json_t *object, const char *key)
{
    json_t *value = json_object_get(object, key);
    if (!value)
        fail_test("no \"%s\" in %s", key, printed(object));
    return value;
}

static json_t *typed_member(const json_t *object, const char *key, json_type type)
{
    json_t *value = member(object, key);
    if (json_typeof(value) != type)
        fail_test("\"%s\" has the wrong type in %s", key, printed(object));
    return value;
}

json_t *element(const json_t *object, const char *array_key, size_t index)
{
    json_t *value = json_array_get(member(object, array_key), index);
    if (!value)
        fail_test("no %s[%zu] in %s", array_key, index, printed(object));
    return value;
}

json_t *element_with(const json_t *object, const char *array_key, const char *key,
                     const char *value)
{
    for (size_t i = 0; i < length_of(object, array_key); i++) {
        json_t *candidate = element(object, array_key, i);
        const char *found = json_string_value(json_object_get(candidate, key));
        if (found && strcmp(found, value) == 0)
            return candidate;
    }
    fail_test("nothing has %s \"%s\" in %s", key, value, printed(member(object, array_key)));
}

json_int_t integer_of(const json_t *object, const char *key)
{
    return json_integer_value(typed_member(object, key, JSON_INTEGER));
}

const char *string_of(const json_t *object, const char *key)
{
    return json_string_value(typed_member(object, key, JSON_STRING));
}

size_t length_of(const json_t *object, const char *array_key)
{
    return json_array_size(typed_member(object, array_key, JSON_ARRAY));
}

json_t *only_stream(const json_t *report)
{
    assert_length(report, "streams", 1);
    return element(report, "streams", 0);
}

void assert_member_at(const char *file, int line, const json_t *object, const char *key,
                      json_t *expected)
{
    const json_t *found = json_object_get(object, key);
    if (!json_equal(found, expected))
        fail_test_at(file, line, "\"%s\" is %s, expected %s, in %s", key, printed(found),
                     printed(expected), printed(object));
    json_decref(expected);
}

void assert_length_at(const char *file, int line, const json_t *object, const char *array_key,
                      size_t length)
{
    if (length_of(object, array_key) != length)
        fail_test_at(file, line, "\"%s\" has %zu elements, expected %zu: %s", array_key,
                     length_of(object, array_key), length, printed(member(object, array_key)));
}
