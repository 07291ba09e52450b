#include "tests/gles/harness/zink.h"

#include "tests/gles/harness/driver.h"
#include "tests/gles/harness/expect.h"

#include <string.h>

static json_int_t add_passes(struct render_totals *totals, const json_t *stream)
{
    json_int_t executions = 0;
    for (size_t i = 0; i < length_of(stream, "passes"); i++) {
        const json_t *pass = pass_at(stream, i);
        executions += integer_of(pass, "executions");
        if (totals && integer_of(pass, "draws") > 0) {
            totals->passes++;
            totals->draws += integer_of(pass, "draws");
            totals->load_bytes += integer_of(pass, "load_bytes");
        }
    }
    return executions;
}

/* A whole report has medians, so this adds up single frames. */
struct render_totals render_totals_of(const char *directory, const char *api)
{
    json_t *whole = tool_report(directory, NULL);
    json_int_t left = add_passes(NULL, stream_of(whole, api));
    json_decref(whole);

    struct render_totals totals = {0};
    for (int frame = 0; left > 0; frame++) {
        json_t *report = tool_report(directory, STRINGS("--frame", text_format("%d", frame).chars));
        left -= add_passes(&totals, stream_of(report, api));
        json_decref(report);
    }
    return totals;
}

void expect_agreement_with_zink(const char *directory, const char *api,
                                const struct zink_differences *differences)
{
    struct render_totals explained = {0};
    for (size_t i = 0; i < COUNT_OF(differences->items); i++) {
        explained.passes += differences->items[i].passes;
        explained.draws += differences->items[i].draws;
        explained.load_bytes += differences->items[i].load_bytes;
    }

    struct render_totals shim = render_totals_of(directory, api);
    struct render_totals layer = render_totals_of(directory, "vulkan");
    struct render_totals more = {layer.passes - shim.passes, layer.draws - shim.draws,
                                 layer.load_bytes - shim.load_bytes};
    if (memcmp(&more, &explained, sizeof more) == 0)
        return;
    json_t *report = tool_report(directory, NULL);
    print_passes(stream_of(report, api));
    print_passes(stream_of(report, "vulkan"));
    fail_test("Zink has %+lld passes, %+lld draws and %+lld bytes loaded; expected %+lld, %+lld "
              "and %+lld",
              more.passes, more.draws, more.load_bytes, explained.passes, explained.draws,
              explained.load_bytes);
}
