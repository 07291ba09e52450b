/* Puts the invalidates where the findings would have a programmer put them: before a pass's first
 * draw or clear, after its last while its framebuffer is still bound, or after a resolve. */
#include "capture/span.h"
#include "gles-shim/draws.h"
#include "gles-shim/trial/state.h"

#include <stdlib.h>

enum moment { BEFORE_PASS, AFTER_PASS, AFTER_RESOLVE };

static uint32_t *aspects_of(struct cap_drop *drop, enum moment moment)
{
    return moment == BEFORE_PASS ? &drop->loads : &drop->stores;
}

static uint32_t slot_of(const struct cap_attachment *attachment, int aspect)
{
    return aspect == STENCIL_ASPECT                         ? SHIM_STENCIL
           : attachment->format->aspects & CAP_ASPECT_DEPTH ? SHIM_DEPTH
                                                            : attachment->location;
}

/* Leaves in a drop only what there is to drop this time, and returns its slots. An aspect that the
 * pass has not written holds another pass's store, of which the finding says nothing. */
static uint32_t narrow(const struct shim_passes *passes, const struct cap_recording *recording,
                       struct cap_drop *drop, enum moment moment)
{
    uint32_t slots = 0, *aspects = aspects_of(drop, moment);
    for (int aspect = 0; aspect < ASPECTS; aspect++) {
        uint32_t slot = slot_of(&recording->attachments.items[drop->attachment], aspect);
        bool is_absent = moment != AFTER_RESOLVE && !(passes->target.slots & SHIM_SLOT(slot));
        if (is_absent || (moment == AFTER_PASS && !(passes->events[slot] & CAP_EVENTS_WRITING)))
            *aspects &= ~(1U << aspect);
        slots |= *aspects >> aspect & 1 ? SHIM_SLOT(slot) : 0;
    }
    return slots;
}

/* Whether the framebuffer has the attachments of the open pass. */
static bool holds_pass(struct shim_context *context, GLuint framebuffer)
{
    if (!shim_knows_framebuffer(context, framebuffer))
        return false;
    struct shim_target target;
    shim_framebuffer_target(context, shim_named_framebuffer(context, framebuffer), false, &target);
    bool holds = shim_targets_equal(&target, &context->passes.target);
    shim_target_finish(&target);
    return holds;
}

static struct shim_dropped drop_slots(struct shim_context *context, uint32_t slots,
                                      enum moment moment)
{
    GLuint framebuffer = context->framebuffers.draw->name;
    if (moment == AFTER_RESOLVE)
        framebuffer = context->passes.plan.source;
    else if (!holds_pass(context, framebuffer) &&
             !holds_pass(context, framebuffer = context->trial->framebuffer))
        return (struct shim_dropped){
            .refused = "the app changes the pass's framebuffer before its end can be known"};

    struct shim_target target;
    shim_framebuffer_target(context, shim_named_framebuffer(context, framebuffer), false, &target);
    slots &= target.slots;
    struct shim_dropped dropped = shim_trial_invalidate(context, framebuffer, &target, slots);
    while (slots && !dropped.refused) {
        uint32_t slot = shim_take_slot(&slots);
        shim_passes_drop(&context->passes, &target.views[slot], slot);
    }
    shim_target_finish(&target);
    return dropped;
}

static void drop(struct shim_context *context, const struct cap_recording *recording,
                 struct cap_drops *drops, enum moment moment)
{
    struct cap_drop *end = drops->items + drops->count;
    uint32_t slots = 0;
    for (struct cap_drop *each = drops->items; each < end; each++)
        slots |= narrow(&context->passes, recording, each, moment);
    if (!slots)
        return;
    struct shim_dropped dropped = drop_slots(context, slots, moment);
    for (struct cap_drop *each = drops->items; each < end; each++) {
        if (*aspects_of(each, moment) && dropped.refused) {
            cap_trial_refuse(context->trial->core, each->fix, dropped.refused);
            *aspects_of(each, moment) = 0;
        } else if (*aspects_of(each, moment) && dropped.unpoisoned) {
            cap_trial_unpoisoned(context->trial->core, each->fix, dropped.unpoisoned);
        }
    }
}

static void apply(struct cap_trial *core, struct cap_recording *recording, struct cap_drops *drops)
{
    cap_drops_prune(drops);
    if (drops->count)
        cap_trial_apply(core, recording, drops);
}

void shim_trial_pass_began(struct shim_context *context)
{
    struct shim_trial *trial = context->trial;
    const struct cap_recording *recording = &context->passes.recording;
    trial->framebuffer = (trial->named ? trial->named : context->framebuffers.draw)->name;
    trial->drops.count = 0;
    trial->stores_are_due = cap_trial_match(trial->core, recording, &trial->drops);
    drop(context, recording, &trial->drops, BEFORE_PASS);
}

/* A draw or clear that goes on with the pass takes `left` away. */
static void check_for_return(struct shim_context *context)
{
    context->trial->went_on |= context->trial->stores_are_dropped && !context->passes.left;
}

void shim_trial_pass_ends(struct shim_context *context)
{
    struct shim_trial *trial = context->trial;
    check_for_return(context);
    if (!trial->stores_are_due)
        return;
    drop(context, &context->passes.recording, &trial->drops, AFTER_PASS);
    trial->stores_are_due = false;
    trial->stores_are_dropped = true;
    context->passes.left |= CAP_TRAIT_REBOUND;
    context->stale |= SHIM_STALE_PASS;
}

/* Tilers want the invalidate before the unbind, and only the capture can say that the pass is over
 * by then. One that it saw going on gets the invalidate once its end is certain. */
void shim_trial_leave(struct shim_context *context, const struct shim_framebuffer *framebuffer,
                      enum cap_pass_trait how)
{
    struct shim_trial *trial = context->trial;
    check_for_return(context);
    if (!trial->stores_are_due || !framebuffer || !holds_pass(context, framebuffer->name))
        return;
    trial->framebuffer = framebuffer->name;
    for (uint32_t i = 0; i < trial->drops.count; i++)
        if (trial->drops.items[i].how & how)
            return;
    shim_trial_pass_ends(context);
}

void shim_trial_clear_named(struct shim_context *context, GLuint framebuffer, GLenum buffer,
                            GLint draw_buffer, GLenum takes)
{
    struct shim_trial *trial = context->trial;
    if (!shim_knows_framebuffer(context, framebuffer))
        return;
    trial->named = shim_named_framebuffer(context, framebuffer);
    shim_clear_buffer(context, trial->named, buffer, draw_buffer, takes);
    trial->named = NULL;
}

void shim_trial_resolved(struct shim_context *context)
{
    struct cap_recording *recording = &context->passes.plan.recording;
    struct cap_drops drops = {0};
    if (!cap_trial_match(context->trial->core, recording, &drops))
        return;
    drop(context, recording, &drops, AFTER_RESOLVE);
    apply(context->trial->core, recording, &drops);
}

static void on_ending(void *argument, enum cap_end cause)
{
    struct shim_context *context = argument;
    struct shim_trial *trial = context->trial;
    /* For any other cause the driver has had the app's call, or the process is exiting. */
    if (cause == CAP_END_FRAMEBUFFER || cause == CAP_END_SAMPLED)
        shim_trial_pass_ends(context);
    check_for_return(context);
    for (uint32_t i = 0; trial->stores_are_due && i < trial->drops.count; i++)
        trial->drops.items[i].stores = 0;
    apply(trial->core, &context->passes.recording, &trial->drops);
    trial->stores_are_due = trial->stores_are_dropped = false;
}

void shim_trial_pass_recorded(struct shim_context *context)
{
    struct shim_trial *trial = context->trial;
    for (uint32_t i = 0; trial->went_on && i < trial->drops.count; i++)
        if (trial->drops.items[i].stores)
            cap_trial_report_use(trial->core, trial->drops.items[i].fix,
                                 "the app went on with a pass whose store was dropped");
    trial->went_on = false;
}

void shim_trial_start(struct shim_context *context)
{
    struct cap_trial *core = cap_stream_trial(context->stream);
    if (!core)
        return;
    context->trial = calloc(1, sizeof(*context->trial));
    if (!context->trial) {
        cap_stream_out_of_memory(context->stream);
        return;
    }
    context->trial->core = core;
    shim_trial_load(&context->trial->gl, &context->gl);
    context->passes.ending = on_ending;
}
