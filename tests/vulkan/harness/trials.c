#include "tests/vulkan/harness/trials.h"

#include <string.h>

bool has_findings_to_try(const char *directory)
{
    json_t *report = tool_report(directory, NULL);
    bool found = false;
    for (size_t s = 0; s < length_of(report, "streams"); s++) {
        const json_t *stream = element(report, "streams", s);
        for (size_t i = 0; i < length_of(stream, "findings"); i++) {
            const json_t *finding = element(stream, "findings", i);
            found |= json_is_integer(member(finding, "bytes_per_frame")) &&
                     strstr("dead-store needless-load msaa-writeback", string_of(finding, "rule"));
        }
    }
    json_decref(report);
    return found;
}

void expect_trial_kept_promises(const char *output)
{
    json_t *trial = json_loads(output, 0, NULL);
    if (!trial)
        fail_test("not JSON: %s", output);
    assert_boolean(trial, "valid", true);
    json_int_t promised = 0;
    for (size_t i = 0; i < length_of(trial, "fixes"); i++) {
        const json_t *fix = element(trial, "fixes", i);
        if (strcmp(string_of(fix, "status"), "left out") == 0)
            continue;
        assert_string(fix, "status", "applied");
        assert_json_null(fix, "reason");
        promised += integer_of(fix, "bytes_per_frame");
    }
    assert_integer(member(trial, "delta"), "total_bytes", -promised);
    json_decref(trial);
}
