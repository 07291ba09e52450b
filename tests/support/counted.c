#include "tests/support/counted.h"

#include "capture/reader.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>

struct reading {
    struct counted counted;
    const char *source;
    uint32_t sets, set;
};

static void on_set(void *context, const struct cap_counter_set *set)
{
    struct reading *reading = context;
    struct counted *counted = &reading->counted;
    reading->sets++;
    if (strcmp(set->source, reading->source) != 0)
        return;
    require(!counted->is_declared && set->count <= CAP_MAX_COUNTERS);
    reading->set = reading->sets;
    counted->is_declared = true;
    counted->method = set->method;
    counted->counter_count = set->count;
    counted->problem = text_format("%s", set->problem ? set->problem : "");
    for (uint32_t i = 0; i < set->count; i++) {
        counted->names =
            text_format("%s%s%s", counted->names.chars, i ? "," : "", set->counters[i].name);
        counted->units[i] = set->counters[i].unit;
    }
}

static void on_execution(void *context, const struct cap_execution *execution)
{
    struct counted *counted = &((struct reading *)context)->counted;
    require(execution->number == counted->execution_count);
    size_t size = ++counted->execution_count * sizeof *counted->executions;
    struct counted_execution *grown = realloc(counted->executions, size);
    require(grown);
    grown[execution->number] = (struct counted_execution){.why = COUNTED_NOTHING};
    counted->executions = grown;
}

static void on_values(void *context, uint64_t number, struct cap_values values,
                      enum cap_uncounted why)
{
    struct reading *reading = context;
    if (values.set != reading->set)
        return;
    require(number < reading->counted.execution_count);
    struct counted_execution *execution = &reading->counted.executions[number];
    require(execution->why == COUNTED_NOTHING);
    execution->why = why;
    for (uint32_t i = 0; i < values.count; i++)
        execution->values[i] = values.items[i];
}

struct counted counted_read(const char *directory, const char *pattern, const char *source)
{
    glob_t files;
    require(glob(text_format("%s/%s", directory, pattern).chars, 0, NULL, &files) == 0);
    require(files.gl_pathc == 1);
    char problem[CAP_PROBLEM_SIZE];
    struct cap_reader *reader = cap_reader_open(files.gl_pathv[0], problem);
    globfree(&files);
    if (!reader)
        fail_test("%s", problem);

    struct reading reading = {.source = source};
    const struct cap_visitor visitor = {
        .counter_set = on_set, .execution = on_execution, .pass_counters = on_values};
    while (cap_reader_step(reader, &visitor, &reading))
        ;
    if (cap_reader_problem(reader))
        fail_test("%s", cap_reader_problem(reader));
    cap_reader_close(reader);
    return reading.counted;
}

void counted_free(struct counted *counted)
{
    free(counted->executions);
}

void expect_execution(const struct counted *counted, size_t index,
                      struct counted_execution expected)
{
    require(index < counted->execution_count);
    const struct counted_execution *actual = &counted->executions[index];
    if (actual->why != expected.why)
        fail_test("execution %zu has reason %u, not %u", index, actual->why, expected.why);
    for (uint32_t i = 0; i < counted->counter_count; i++)
        if (isnan(expected.values[i]) ? !isnan(actual->values[i])
                                      : actual->values[i] != expected.values[i])
            fail_test("execution %zu has %g, not %g, for counter %u of %s", index,
                      actual->values[i], expected.values[i], i, counted->names.chars);
}

void expect_counted(const struct counted *counted, const struct counted_execution *expected,
                    size_t count)
{
    assert_int_equal(counted->execution_count, count);
    for (size_t i = 0; i < count; i++)
        expect_execution(counted, i, expected[i]);
}
