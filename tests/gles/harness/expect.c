#include "tests/gles/harness/expect.h"

#include "tests/support/files.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <xxhash.h>

json_t *pass_at(const json_t *stream, size_t index)
{
    return element(stream, "passes", index);
}

static const char *text_or_empty(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

/* `field` is one such as "load_reason". */
static struct text list_by_attachment(const json_t *pass, const char *field)
{
    struct text list = {""};
    for (size_t i = 0; i < length_of(pass, "attachments"); i++) {
        const json_t *attachment = element(pass, "attachments", i);
        const char *stencil = text_or_empty(attachment, text_format("stencil_%s", field).chars);
        if (strcmp(string_of(attachment, "use"), "resolve") != 0)
            list = text_format("%s%s%s%s%s", list.chars, i ? ", " : "",
                               text_or_empty(attachment, field), *stencil ? "/" : "", stencil);
    }
    return list;
}

static json_int_t figure_of(const json_t *pass, const char *key)
{
    return json_is_null(member(pass, key)) ? UNKNOWN : integer_of(pass, key);
}

void print_passes(const json_t *stream)
{
    for (size_t i = 0; i < length_of(stream, "passes"); i++) {
        const json_t *pass = pass_at(stream, i);
        bool has_reasons = json_object_get(pass, "ended_by");
        fprintf(stderr, "  %zu: %lldx %s: %lld draws, loads %lld (%s), stores %lld (%s) %s\n", i,
                integer_of(pass, "executions"), string_of(pass, "label"), integer_of(pass, "draws"),
                figure_of(pass, "load_bytes"),
                list_by_attachment(pass, has_reasons ? "load_reason" : "load_op").chars,
                figure_of(pass, "store_bytes"),
                list_by_attachment(pass, has_reasons ? "store_reason" : "store_op").chars,
                text_or_empty(pass, "ended_by"));
    }
}

/* Each of these prints a difference and counts it, so that one run shows them all. */

static int text_differs(size_t index, const char *what, const char *found, const char *expected)
{
    if (!expected || strcmp(found, expected) == 0)
        return 0;
    fprintf(stderr, "pass %zu: %s is \"%s\", expected \"%s\"\n", index, what, found, expected);
    return 1;
}

static int figure_differs(size_t index, const json_t *pass, const char *key, json_int_t expected)
{
    return text_differs(index, key, text_format("%lld", figure_of(pass, key)).chars,
                        text_format("%lld", expected).chars);
}

static int differences(size_t index, const json_t *pass, const struct expected_pass *expected)
{
    json_int_t executions = expected->executions ? expected->executions : 1;
    const struct {
        const char *key;
        json_int_t value;
    } figures[] = {
        {"executions", executions},
        {"timed_executions", expected->untimed ? 0 : executions},
        {"draws", expected->draws},
        {"vertices", expected->vertices ? expected->vertices : 3 * expected->draws},
        {"load_bytes", expected->load},
        {"store_bytes", expected->store},
        {"resolve_bytes", expected->resolve},
        {"msaa_writeback_bytes", expected->msaa_writeback},
    };
    const char *const texts[][3] = {
        {"kind", expected->kind ? expected->kind : "render"},
        {"role", expected->role},
        {"label", expected->label},
        {"ended_by", expected->ended_by},
    };
    int count = expected->groups ? figure_differs(index, pass, "groups", expected->groups) : 0;
    for (size_t i = 0; i < COUNT_OF(figures); i++)
        count += figure_differs(index, pass, figures[i].key, figures[i].value);
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        count += text_differs(index, texts[i][0], text_or_empty(pass, texts[i][0]), texts[i][1]);
    count += text_differs(index, "load_reason", list_by_attachment(pass, "load_reason").chars,
                          expected->loads);
    return count + text_differs(index, "store_reason",
                                list_by_attachment(pass, "store_reason").chars, expected->stores);
}

static void expect_consistent(const json_t *pass)
{
    if (integer_of(pass, "timed_executions") == 0)
        require(*string_of(member(pass, "unknown"), "gpu_ns"));
    else
        assert_in_range(integer_of(pass, "gpu_ns"), 0, 60e9);

    if (strcmp(string_of(pass, "kind"), "render") != 0) {
        require(!json_object_get(pass, "ended_by"));
        return;
    }
    const char *end = string_of(pass, "ended_by");
    assert_boolean(pass, "driver_dependent", strstr("flush barrier compute", end) != NULL);
}

void expect_passes(const json_t *stream, struct expected_passes expected)
{
    size_t count = length_of(stream, "passes");
    int wrong = 0;
    for (size_t i = 0; count == expected.count && i < count; i++)
        wrong += differences(i, pass_at(stream, i), &expected.items[i]);
    if (wrong || count != expected.count) {
        print_passes(stream);
        fail_test("%zu passes, expected %zu; %d differences", count, expected.count, wrong);
    }
    for (size_t i = 0; i < count; i++)
        expect_consistent(pass_at(stream, i));
}

void expect_note(const json_t *stream, const char *part)
{
    char *notes = json_dumps(member(stream, "notes"), 0);
    assert_contains(notes, part);
    free(notes);
}

struct text hash_text(const void *bytes, size_t size)
{
    return text_format("%016" PRIx64, (uint64_t)XXH3_64bits(bytes, size));
}

void expect_dumped(const struct outcome *outcome, const char *stage, const char *source)
{
    struct text hash = hash_text(source, strlen(source));
    struct text file = text_format("shaders/%s.%s", hash.chars, stage);
    const json_t *entry = element_with(outcome->report, "shaders", "file", file.chars);
    assert_string(entry, "hash", hash.chars);
    assert_string(entry, "origin", "code");

    size_t size;
    char *dumped = file_read(text_format("%s/%s", outcome->directory, file.chars).chars, &size);
    assert_string_equal(dumped, source);
    assert_int_equal(size, strlen(source));
    free(dumped);
}

void expect_shaders(const struct outcome *outcome, size_t pass_index,
                    const struct expected_shader *expected, size_t count)
{
    const json_t *pass = pass_at(outcome->stream, pass_index);
    assert_length(pass, "shader_work", count);
    for (const struct expected_shader *shader = expected; shader < expected + count; shader++) {
        struct text hash = hash_text(shader->source, strlen(shader->source));
        const json_t *work = element_with(pass, "shader_work", "hash", hash.chars);
        assert_string(work, "stage", shader->stage);
        assert_integer(work, "draws", shader->draws);
        expect_dumped(outcome, shader->stage, shader->source);
    }
}
