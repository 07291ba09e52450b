/* The independent check. On Zink, the Vulkan layer sees what a real driver makes of the calls from
 * which the shim infers its passes. Only the differences below are allowed. */
#pragma once
#include "tests/support/tool.h"

/* Over every execution of a render pass that draws. */
struct render_totals {
    json_int_t passes, draws, load_bytes;
};

/* What Zink 22.3 does beyond the model, each with the bytes that it loads for it. It
 * - loads a bound attachment that the pass does not use;
 * - loads undefined contents: a fresh level, layer or face once another was written, and after a
 *   swap or an invalidate of a surface's colour, of a rectangle or of a texture;
 * - keeps the samples of EXT_multisampled_render_to_texture in memory;
 * - draws masked clears, and some blits, resolves, pixel buffer copies, mipmaps and read-backs;
 * - splits at occlusion queries, at glMemoryBarrierByRegion, and when framebuffer state or the draw
 *   buffers change, even if the attachments end up the same. */
#define LOADS_UNUSED(bytes)   \
    {                         \
        .load_bytes = (bytes) \
    }
#define LOADS_UNDEFINED(bytes) \
    {                          \
        .load_bytes = (bytes)  \
    }
#define KEEPS_SAMPLES_IN_MEMORY(bytes) \
    {                                  \
        .load_bytes = (bytes)          \
    }
#define DRAWS_A_CLEAR \
    {                 \
        .draws = 1    \
    }
#define DRAWS_A_TRANSFER(bytes)                        \
    {                                                  \
        .passes = 1, .draws = 1, .load_bytes = (bytes) \
    }
#define SPLITS_AT_QUERY(bytes)             \
    {                                      \
        .passes = 1, .load_bytes = (bytes) \
    }
#define SPLITS_AT_BARRIER(bytes)           \
    {                                      \
        .passes = 1, .load_bytes = (bytes) \
    }
#define SPLITS_AT_REBIND(bytes)            \
    {                                      \
        .passes = 1, .load_bytes = (bytes) \
    }

struct zink_differences {
    struct render_totals items[8];
};

/* For the initializer of a scene or an app. */
#define ZINK_ALSO(...) .zink = {{__VA_ARGS__}}

/* The layer's totals less the shim's must be exactly the sum of the differences. */
void expect_agreement_with_zink(const char *directory, const char *api,
                                const struct zink_differences *differences);

struct render_totals render_totals_of(const char *directory, const char *api);
