#include "tests/support/findings.h"

#include <string.h>

json_t *pass_labelled(const json_t *stream, const char *label)
{
    return element_with(stream, "passes", "label", label);
}

static const char *label_of(const json_t *stream, const json_t *finding)
{
    return string_of(element_with(stream, "passes", "id", string_of(finding, "pass")), "label");
}

static bool is_about(const json_t *stream, const json_t *finding, const char *rule,
                     const char *pass)
{
    return strcmp(string_of(finding, "rule"), rule) == 0 &&
           (!pass || strcmp(label_of(stream, finding), pass) == 0);
}

static json_int_t saving_of(const json_t *finding)
{
    return json_integer_value(member(finding, "bytes_per_frame"));
}

void expect_savings(const json_t *stream, const struct expected_saving *expected, size_t count)
{
    uint64_t found = 0; /* a bit for each that is expected */
    for (size_t f = 0; f < length_of(stream, "findings"); f++) {
        const json_t *finding = element(stream, "findings", f);
        if (json_is_null(member(finding, "bytes_per_frame")))
            continue;
        size_t i = 0;
        while (i < count && ((found >> i & 1) || saving_of(finding) != expected[i].bytes ||
                             !is_about(stream, finding, expected[i].rule, expected[i].pass)))
            i++;
        if (i == count)
            fail_test("unexpected in \"%s\": %s", label_of(stream, finding),
                      json_dumps(finding, JSON_INDENT(2)));
        if (expected[i].fix)
            assert_contains(string_of(finding, "fix"), expected[i].fix);
        found |= UINT64_C(1) << i;
    }
    for (size_t i = 0; i < count; i++)
        if (!(found >> i & 1))
            fail_test("no %s in \"%s\"", expected[i].rule, expected[i].pass);
}

void expect_rule_in(const json_t *stream, const char *rule, const char *passes)
{
    struct text found = {""};
    for (size_t i = 0; i < length_of(stream, "findings"); i++) {
        const json_t *finding = element(stream, "findings", i);
        if (is_about(stream, finding, rule, NULL))
            found = text_format("%s%s%s", found.chars, *found.chars ? ", " : "",
                                label_of(stream, finding));
    }
    assert_string_equal(found.chars, passes);
}

json_t *finding_in(const json_t *stream, const char *rule, const char *pass)
{
    for (size_t i = 0; i < length_of(stream, "findings"); i++)
        if (is_about(stream, element(stream, "findings", i), rule, pass))
            return element(stream, "findings", i);
    fail_test("no %s in \"%s\"", rule, pass);
}

void expect_read(const json_t *stream, const char *pass, const char *how, const char *reader)
{
    const json_t *attachment = element(pass_labelled(stream, pass), "attachments", 0);
    assert_string(attachment, "fate", "read");
    struct text label = reader ? text_format("%s", reader) : text_format("reader of %s", pass);
    const char *id = string_of(pass_labelled(stream, label.chars), "id");
    assert_string(element_with(attachment, "readers", "pass", id), "how", how);
}

void expect_unknown_fate(const json_t *stream, const char *pass, const char *part_of_reason)
{
    const json_t *attachment = element(pass_labelled(stream, pass), "attachments", 0);
    assert_string(attachment, "fate", "unknown");
    assert_contains(string_of(attachment, "fate_reason"), part_of_reason);
}

void expect_promises_kept(const char *original, const char *fixed)
{
    json_t *reports[] = {tool_report(original, NULL), tool_report(fixed, NULL)};
    const json_t *before = only_stream(reports[0]), *after = only_stream(reports[1]);
    json_int_t promised = 0;
    for (size_t i = 0; i < length_of(before, "findings"); i++)
        promised += saving_of(element(before, "findings", i));
    require(promised > 0);
    assert_integer(member(after, "frame"), "total_bytes",
                   integer_of(member(before, "frame"), "total_bytes") - promised);
    EXPECT_NO_SAVINGS(after);
    json_decref(reports[0]);
    json_decref(reports[1]);
}
