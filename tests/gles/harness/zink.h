/* The independent check. On Zink, the Vulkan layer sees what a real driver makes of the calls from
 * which the shim infers its passes. docs/gles.md explains the differences that are allowed. */
#pragma once
#include "tests/support/tool.h"

/* Over every execution of a render pass that draws. */
struct render_totals {
    json_int_t passes, draws, load_bytes;
};

/* The layer's totals less the shim's must be exactly `more_in_zink`. */
void expect_agreement_with_zink(const char *directory, const char *api,
                                struct render_totals more_in_zink);

struct render_totals render_totals_of(const char *directory, const char *api);
