#include "tests/vulkan/harness/expect.h"

#include "tests/support/files.h"
#include "tests/vulkan/harness/pipeline.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <xxhash.h>

static void expect_figure(const json_t *pass, const char *key, json_int_t value, const char *reason)
{
    if (value != UNKNOWN) {
        assert_integer(pass, key, value);
        return;
    }
    assert_json_null(pass, key);
    require(*string_of(member(pass, "unknown"), reason));
}

static void expect_bytes(const json_t *pass, const char *key, json_int_t bytes)
{
    expect_figure(pass, key, bytes, "bytes");
    if (bytes == UNKNOWN)
        return;
    json_int_t sum_of_attachments = 0;
    for (size_t i = 0; i < length_of(pass, "attachments"); i++)
        sum_of_attachments += integer_of(element(pass, "attachments", i), key);
    assert_integer(pass, key, sum_of_attachments);
}

static void expect_id(const json_t *pass, const char *kind)
{
    const char *id = string_of(pass, "id"), *key = string_of(pass, "key");
    assert_int_equal(key[0], strcmp(kind, "raytracing") == 0 ? 'x' : kind[0]);
    require(strncmp(id, key, strlen(key)) == 0 && id[strlen(key)] == '.');
}

void expect_pass(const json_t *pass, struct expected_pass expected)
{
    const char *kind = expected.kind ? expected.kind : "render";
    assert_string(pass, "kind", kind);
    expect_id(pass, kind);
    if (expected.role)
        assert_string(pass, "role", expected.role);
    if (expected.label)
        assert_string(pass, "label", expected.label);

    json_int_t executions = expected.executions ? expected.executions : 1;
    assert_integer(pass, "executions", executions);
    assert_integer(pass, "timed_executions", executions - expected.untimed);
    if (expected.untimed == executions)
        expect_figure(pass, "gpu_ns", UNKNOWN, "gpu_ns");
    else
        require(integer_of(pass, "gpu_ns") > 0);

    assert_integer(pass, "draws", expected.draws);
    expect_figure(pass, "vertices", expected.vertices ? expected.vertices : 3 * expected.draws,
                  "vertices");
    if (strcmp(kind, "compute") == 0 || strcmp(kind, "raytracing") == 0) {
        expect_figure(pass, "groups", expected.groups, "groups");
        expected.load = expected.store = expected.resolve = expected.msaa_writeback = UNKNOWN;
    }
    expect_bytes(pass, "load_bytes", expected.load);
    expect_bytes(pass, "store_bytes", expected.store);
    expect_bytes(pass, "resolve_bytes", expected.resolve);
    expect_bytes(pass, "msaa_writeback_bytes", expected.msaa_writeback);
}

void expect_passes(const json_t *stream, size_t repeats, const struct expected_pass *expected,
                   size_t count)
{
    assert_length(stream, "passes", repeats * count);
    for (size_t i = 0; i < repeats * count; i++) {
        const json_t *pass = pass_at(stream, i);
        expect_pass(pass, expected[i % count]);
        assert_ptr_equal(element_with(stream, "passes", "id", string_of(pass, "id")), pass);
    }
}

json_t *pass_at(const json_t *stream, size_t index)
{
    return element(stream, "passes", index);
}

json_t *attachment_used_as(const json_t *pass, const char *use)
{
    return element_with(pass, "attachments", "use", use);
}

json_t *report_of_frame(const struct outcome *outcome, int frame)
{
    return tool_report(outcome->directory, STRINGS("--frame", text_format("%d", frame).chars));
}

static char *read_original(struct expected_shader shader, size_t *size)
{
    return file_read(shader_path(shader.code ? shader.code : shader.name).chars, size);
}

static struct text hash_of(struct expected_shader shader)
{
    size_t size;
    char *code = read_original(shader, &size);
    struct text hash = text_format("%016" PRIx64, (uint64_t)XXH3_64bits(code, size));
    free(code);
    return hash;
}

json_t *work_of_shader(const json_t *pass, const char *name)
{
    return element_with(pass, "shader_work", "hash",
                        hash_of((struct expected_shader){.name = name}).chars);
}

static const char *stage_of(struct expected_shader shader)
{
    return strrchr(shader.name, '.') + 1;
}

static json_t *find_shader(const json_t *object, const char *array_key,
                           struct expected_shader shader)
{
    struct text hash = hash_of(shader);
    for (size_t i = 0; i < length_of(object, array_key); i++) {
        json_t *entry = element(object, array_key, i);
        if (strcmp(string_of(entry, "hash"), hash.chars) == 0 &&
            strcmp(string_of(entry, "stage"), stage_of(shader)) == 0)
            return entry;
    }
    fail_test("%s (%s) is not in %s", shader.name, hash.chars,
              json_dumps(member(object, array_key), 0));
}

void expect_dumped(const struct outcome *outcome, struct expected_shader shader)
{
    const json_t *entry = find_shader(outcome->report, "shaders", shader);
    struct text file = text_format("shaders/%s.%s.spv", hash_of(shader).chars, stage_of(shader));
    assert_string(entry, "origin", "code");
    assert_string(entry, "file", file.chars);

    size_t size, dumped_size;
    char *code = read_original(shader, &size);
    char *dumped =
        file_read(text_format("%s/%s", outcome->directory, file.chars).chars, &dumped_size);
    assert_int_equal(dumped_size, size);
    assert_memory_equal(dumped, code, size);
    free(dumped);
    free(code);
}

static bool lists_hash(const json_t *pass, const char *hash)
{
    for (size_t i = 0; i < length_of(pass, "shaders"); i++) {
        if (strcmp(json_string_value(element(pass, "shaders", i)), hash) == 0)
            return true;
    }
    return false;
}

void expect_shaders(const struct outcome *outcome, const json_t *pass,
                    const struct expected_shader *expected, size_t count)
{
    assert_length(pass, "shader_work", count);
    assert_in_range(length_of(pass, "shaders"), 1, count);
    for (size_t i = 0; i < count; i++) {
        const json_t *work = find_shader(pass, "shader_work", expected[i]);
        require(lists_hash(pass, string_of(work, "hash")));
        expect_dumped(outcome, expected[i]);
        if (strcmp(string_of(pass, "kind"), "render") != 0)
            continue;
        assert_integer(work, "draws", expected[i].draws);
        assert_member(work, "vertices",
                      expected[i].vertices == UNKNOWN ? json_null()
                                                      : json_integer(expected[i].vertices));
    }
}

void expect_shader_count(const struct outcome *outcome, size_t count)
{
    assert_length(outcome->report, "shaders", count);
    assert_int_equal(file_count(text_format("%s/shaders/*", outcome->directory).chars), count);
}

void scene_tell(const char *name, uint64_t value)
{
    printf("%s %" PRIu64 "\n", name, value);
}

uint64_t scene_told(const char *output, const char *name)
{
    struct text start = text_format("%s ", name);
    uint64_t sum = 0;
    bool found = false;
    for (const char *at = output; (at = strstr(at, start.chars)); at++) {
        if (at == output || at[-1] == '\n') {
            sum += strtoull(at + strlen(start.chars), NULL, 10);
            found = true;
        }
    }
    if (!found)
        fail_test("the scene did not print \"%s\":\n%s", name, output);
    return sum;
}
