#include "tools/report/reasons.h"

static const struct reason ends[CAP_END_COUNT] = {
    [CAP_END_FRAMEBUFFER] = {"framebuffer", "a new target"},
    [CAP_END_SWAP] = {"swap", "the swap"},
    [CAP_END_FLUSH] = {"flush", "glFlush"},
    [CAP_END_FINISH] = {"finish", "glFinish"},
    [CAP_END_FENCE] = {"fence", "a fence"},
    [CAP_END_CONTEXT] = {"context", "a context switch"},
    [CAP_END_BLIT] = {"blit", "glBlitFramebuffer"},
    [CAP_END_READBACK] = {"readback", "a read-back"},
    [CAP_END_COPY] = {"copy", "a copy"},
    [CAP_END_UPLOAD] = {"upload", "an upload"},
    [CAP_END_MIPMAP] = {"mipmap", "glGenerateMipmap"},
    [CAP_END_SAMPLED] = {"sampled", "sampling an attachment"},
    [CAP_END_TIMER_QUERY] = {"timer_query", "a timer query"},
    [CAP_END_QUERY_RESULT] = {"query_result", "fetching a query's result"},
    [CAP_END_BARRIER] = {"barrier", "a barrier"},
    [CAP_END_COMPUTE] = {"compute", "a dispatch"},
    [CAP_END_EXIT] = {"exit", "the app's exit"},
};

static const struct reason loads[CAP_LOAD_REASONS] = {
    [CAP_LOADS_UNUSED] = {"unused", NULL},
    [CAP_LOADS_CLEARED] = {"cleared", NULL},
    [CAP_LOADS_UNDEFINED] = {"undefined", "not loaded: it held nothing"},
    [CAP_LOADS_INVALIDATED] = {"invalidated", "not loaded: invalidated"},
    [CAP_LOADS_SWAPPED] = {"swapped", "not loaded: undefined after the swap"},
    [CAP_LOADS_NOT_CLEARED] = {"not_cleared", "loaded: neither cleared nor invalidated"},
    [CAP_LOADS_CLEAR_SCISSORED] = {"clear_scissored", "loaded: the clear was scissored"},
    [CAP_LOADS_CLEAR_MASKED] = {"clear_masked", "loaded: the clear was masked"},
    [CAP_LOADS_CLEAR_LATE] = {"clear_late", "loaded: the clear came after a draw"},
    [CAP_LOADS_INVALIDATE_PARTIAL] = {"invalidate_partial", "loaded: only a part was invalidated"},
    [CAP_LOADS_PRESERVED] = {"preserved", "loaded: the surface is preserved over swaps"},
    [CAP_LOADS_BUFFER_AGE] = {"buffer_age", "loaded: the app asks for the buffer's age"},
    [CAP_LOADS_PACKED] = {"packed", "loaded: it shares its texel with a stored aspect"},
};

static const struct reason stores[CAP_STORE_REASONS] = {
    [CAP_STORES_UNUSED] = {"unused", NULL},
    [CAP_STORES_ONLY_TESTED] = {"only_tested", "not stored: only tested"},
    [CAP_STORES_INVALIDATED] = {"invalidated", "not stored: invalidated"},
    [CAP_STORES_SWAPPED] = {"swapped", "not stored: the swap drops it"},
    [CAP_STORES_ON_CHIP] = {"on_chip", "not stored: its samples stay on chip"},
    [CAP_STORES_WRITTEN] = {"written", "stored: not invalidated"},
    [CAP_STORES_PRESENTED] = {"presented", "stored: presented"},
    [CAP_STORES_INVALIDATE_PARTIAL] = {"invalidate_partial", "stored: only a part was invalidated"},
};

struct reason end_reason(const struct cap_target *target)
{
    return ends[target->ended_by];
}

struct attachment_reasons attachment_reasons(const struct cap_target *target,
                                             const struct cap_attachment *attachment)
{
    struct cap_attachment copy = *attachment;
    struct cap_reasons why = cap_infer_operations(&copy, target->ended_by);
    return (struct attachment_reasons){loads[why.load], stores[why.store], loads[why.stencil_load],
                                       stores[why.stencil_store]};
}
