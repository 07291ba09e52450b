#include "capture/trial/signature.h"

#include "capture/array.h"
#include "capture/key.h"
#include "capture/mix.h"

/* The area is left out where it can be, since it may change with every frame. The gaps count the
 * transfers and dispatches between passes; they come last, since uploads vary. */
static const struct {
    uint32_t passes;
    bool area, gaps;
} contexts[CAP_CONTEXTS] = {
    [CAP_CONTEXT_KEY + 1] = {.area = true},
    {.passes = 1},
    {.passes = 2},
    {.passes = 4},
    {.passes = 8},
    {.passes = 16},
    {.passes = CAP_HISTORY},
    {1, true, true},
    {4, true, true},
    {CAP_HISTORY, true, true},
};

static uint64_t mix_pair(uint64_t hash, uint32_t high, uint32_t low)
{
    return cap_hash_mix(hash, (uint64_t)high << 32 | low);
}

/* The key without the app's names. */
static uint32_t nameless_key(const struct cap_target *target)
{
    return cap_key(target, "");
}

struct cap_outline cap_trial_outline(enum cap_api api, const struct cap_target *target,
                                     uint32_t serial)
{
    uint64_t shape = mix_pair(0, api, nameless_key(target)), area = 0;
    for (uint32_t i = 0; i < target->attachment_count; i++) {
        const struct cap_attachment *a = &target->attachments[i];
        shape = mix_pair(shape, a->level, a->base_layer);
        if (api != CAP_API_VULKAN)
            continue;
        area = mix_pair(area, a->area.x, a->area.y);
        area = mix_pair(area, a->area.width, a->area.height);
        shape = mix_pair(shape, a->view_mask,
                         a->load << 24 | a->store << 16 | a->stencil_load << 8 | a->stencil_store);
    }
    return (struct cap_outline){shape, area, target->key, serial,
                                target->operation == CAP_OP_RENDER};
}

uint64_t cap_trial_key_signature(struct cap_outline outline)
{
    return cap_hash_mix(outline.shape, outline.key);
}

void cap_trial_sign(struct cap_history *history, struct cap_outline outline,
                    uint64_t signatures[CAP_CONTEXTS])
{
    uint64_t own = cap_trial_key_signature(outline);
    uint32_t gap = history->count ? outline.serial - history->serial : 0;
    signatures[CAP_CONTEXT_SEGMENT] = outline.shape;
    signatures[CAP_CONTEXT_KEY] = own;
    for (uint32_t context = CAP_CONTEXT_KEY + 1; context < CAP_CONTEXTS; context++) {
        uint64_t hash =
            cap_hash_mix(cap_hash_mix(own, context), contexts[context].area ? outline.area : 0);
        uint32_t gap_after = gap;
        for (uint32_t back = 1; back <= CAP_MIN(contexts[context].passes, history->count); back++) {
            uint32_t at = (history->count - back) % CAP_HISTORY;
            hash = cap_hash_mix(hash, history->shapes[at]);
            hash = contexts[context].gaps ? cap_hash_mix(hash, gap_after) : hash;
            gap_after = history->gaps[at];
        }
        signatures[context] = hash;
    }
    if (!outline.is_render)
        return;
    uint32_t at = history->count++ % CAP_HISTORY;
    history->shapes[at] = own;
    history->gaps[at] = gap;
    history->serial = outline.serial;
}

uint64_t cap_trial_binding(uint64_t program, uint32_t set, uint32_t binding)
{
    return mix_pair(program, set, binding);
}
