#include "tools/findings/links.h"

#include "tools/findings/shader_access.h"

#include <string.h>

static bool same_region(const struct cap_attachment *a, const struct cap_attachment *b)
{
    return memcmp(&a->area, &b->area, sizeof(a->area)) == 0 && a->layers == b->layers &&
           a->view_mask == b->view_mask;
}

static bool same_pixels(const struct cap_attachment *a, const struct cap_attachment *b)
{
    return a->image == b->image && a->level == b->level && a->base_layer == b->base_layer &&
           same_region(a, b);
}

static bool has_attachment(const struct cap_target *target, const struct cap_attachment *wanted)
{
    for (uint32_t i = 0; i < target->attachment_count; i++)
        if (same_pixels(&target->attachments[i], wanted))
            return true;
    return false;
}

static bool has_all_attachments(const struct cap_target *target, const struct cap_target *part)
{
    for (uint32_t i = 0; i < part->attachment_count; i++)
        if (!has_attachment(target, &part->attachments[i]))
            return false;
    return true;
}

/* A multisampled surface always lists its resolve target, but only a swap resolves to it. */
static bool has_resolves(const struct cap_target *target)
{
    return (target->ended_by == CAP_END_STATED || target->ended_by == CAP_END_SWAP) &&
           cap_find_use(target, CAP_USE_RESOLVE);
}

static bool only_clears(const struct pass *writer, const struct cap_attachment *written)
{
    const struct cap_target *target = &writer->latest_target->target;
    if (target->operation != CAP_OP_RENDER)
        return target->operation == CAP_OP_CLEAR && !(written->traits & CAP_SCATTERED);
    for (int aspect = 0; aspect < ASPECTS; aspect++)
        if (store_of(written, aspect) == CAP_STORE_MEMORY &&
            load_of(written, aspect) != CAP_LOAD_CLEAR)
            return false;
    /* A resolve would lose the clear too. */
    return writer->latest_work->work.count == 0 && !(target->traits & CAP_TRAIT_CLEARS_INSIDE) &&
           !has_resolves(target);
}

/* Whether shaders may have read one of the pass's attachments from execution `start` on. */
static bool draws_to_inputs(struct graph *graph, const struct cap_target *target, uint64_t start)
{
    for (uint32_t i = 0; i < target->attachment_count; i++) {
        const struct image *image = graph_image(graph, target->attachments[i].image);
        if (!image || graph_hidden(graph, image) || image->is_static ||
            image->last_shader_read >= start)
            return true;
    }
    return false;
}

/* Whether an execution after `since` has written anything that the pass's shaders read. */
static bool inputs_changed(struct graph *graph, const struct pass *pass, uint64_t since)
{
    if (pass->latest_target->target.traits & CAP_TRAIT_INPUT_REWRITTEN)
        return true;
    const struct shader_accesses *accesses =
        pass->latest_accesses ? pass->latest_accesses->derived : NULL;
    for (uint32_t i = 0; accesses && i < accesses->count; i++) {
        const struct cap_access *access = accesses->items[i].access;
        const struct image *image =
            access->kind == CAP_ACCESS_SAMPLED || access->kind == CAP_ACCESS_STORAGE
                ? graph_image(graph, access->image)
                : NULL;
        if (image && image->last_write > since)
            return true;
    }
    return false;
}

/* Whether nothing has needed the writer's attachments in memory since, this pass's shaders
 * included. */
static bool stays_on_chip(struct graph *graph, const struct cap_target *writer, uint64_t written)
{
    const struct cap_target *target = &graph->pass->latest_target->target;
    for (uint32_t i = 0; i < writer->attachment_count; i++) {
        const struct cap_attachment *attachment = &writer->attachments[i];
        const struct image *image = graph_image(graph, attachment->image);
        if (!image || image->last_touch != written || graph_hidden(graph, image))
            return false;
        /* Joining them would put draws after a resolve. */
        if (attachment->use == CAP_USE_RESOLVE && !has_attachment(target, attachment))
            return false;
    }
    return true;
}

static uint32_t rendered_samples(const struct cap_attachment *attachment)
{
    return MAX(attachment->samples, attachment->chip_samples);
}

/* Whether the GL call that ended a pass had to have its result. */
static bool is_needed_end(enum cap_end end)
{
    return end == CAP_END_SWAP || end == CAP_END_READBACK || end == CAP_END_COPY ||
           end == CAP_END_UPLOAD || end == CAP_END_MIPMAP || end == CAP_END_SAMPLED ||
           end == CAP_END_QUERY_RESULT;
}

static enum link_kind render_link(struct graph *graph, const struct cap_attachment *attachment,
                                  const struct write *write, const struct cap_attachment *written)
{
    const struct pass *writer = write->site->pass;
    const struct cap_target *earlier = &writer->latest_target->target,
                            *later = &graph->pass->latest_target->target;
    if (!same_pixels(attachment, written) || attachment->use == CAP_USE_RESOLVE)
        return LINK_NONE;
    if (only_clears(writer, written)) {
        /* Vulkan forbids loadOp = CLEAR on an attachment that is only an input. */
        bool can_move = attachment->use != CAP_USE_INPUT &&
                        graph_image(graph, attachment->image)->last_touch == write->execution;
        return can_move ? LINK_CLEAR : LINK_NONE;
    }
    if (earlier->operation != CAP_OP_RENDER || is_needed_end(earlier->ended_by) ||
        written->use == CAP_USE_RESOLVE ||
        rendered_samples(written) != rendered_samples(attachment) ||
        graph->last_opaque >= write->execution || !stays_on_chip(graph, earlier, write->execution))
        return LINK_NONE;

    bool grows = has_all_attachments(later, earlier), shrinks = has_all_attachments(earlier, later);
    /* The writer may be joined to earlier passes, and all the joins must work together. */
    bool starts_run = writer->run_start == write->execution;
    enum link_kind link = LINK_NONE;
    if (write->execution + 1 == graph->now) {
        /* GL has no subpasses, so one framebuffer must serve both. No image can be both a texture
         * and an attachment of the whole run. */
        if ((!graph->is_gl || grows || shrinks) &&
            !draws_to_inputs(graph, later, writer->run_start) &&
            (starts_run || !inputs_changed(graph, graph->pass, writer->run_start - 1)))
            link = LINK_NEIGHBOUR;
    } else if (grows && shrinks) {
        if (starts_run && !inputs_changed(graph, writer, write->execution))
            link = LINK_HOIST;
        else if (!inputs_changed(graph, graph->pass, writer->run_start - 1))
            link = LINK_SINK;
    }
    if (link != LINK_NONE)
        graph->pass->run_start = writer->run_start;
    return link;
}

static bool resolves_on_chip(const struct cap_target *target, const struct cap_attachment *samples)
{
    for (uint32_t i = 0; i < target->attachment_count; i++) {
        const struct cap_attachment *other = &target->attachments[i];
        if (other->use == CAP_USE_RESOLVE && other->location == samples->location &&
            other->format->aspects == samples->format->aspects)
            return has_resolves(target);
    }
    return false;
}

static enum link_kind resolve_link(struct graph *graph, struct site *site,
                                   const struct cap_attachment *samples, const struct write *write,
                                   const struct cap_attachment *written)
{
    const struct cap_target *transfer = &graph->pass->latest_target->target;
    const struct cap_target *writer = &write->site->pass->latest_target->target;
    if (writer->operation != CAP_OP_RENDER || resolves_on_chip(writer, written) ||
        !same_pixels(samples, written) || samples->traits & (CAP_SCATTERED | CAP_MIRRORED) ||
        graph_image(graph, samples->image)->was_storage)
        return LINK_NONE;
    for (uint32_t i = 0; i < transfer->attachment_count; i++) {
        const struct cap_attachment *to = &transfer->attachments[i];
        const struct image *image = graph_image(graph, to->image);
        if (to->use == CAP_USE_DESTINATION && image && same_region(to, samples) &&
            g_str_equal(to->format->name, written->format->name)) {
            /* The resolve would go to the whole run of passes that the writer could join. */
            site->resolve_target_in_use |=
                image->last_touch >= write->site->pass->run_start || graph_hidden(graph, image);
            return LINK_RESOLVE;
        }
    }
    return LINK_NONE;
}

/* Those that the writer stores, and those whose loads bring nothing anyway. */
static uint32_t handed_over_aspects(const struct cap_attachment *attachment,
                                    const struct cap_attachment *written, uint32_t needed_aspects)
{
    uint32_t aspects = 0;
    for (int aspect = 0; aspect < ASPECTS; aspect++)
        if (load_of(attachment, aspect) == CAP_LOAD_MEMORY &&
            (store_of(written, aspect) == CAP_STORE_MEMORY || !(needed_aspects >> aspect & 1)))
            aspects |= 1U << aspect;
    return aspects;
}

void link_to_source(struct graph *graph, struct site *site, const struct cap_attachment *attachment,
                    uint32_t needed_aspects)
{
    const struct image *image = graph_image(graph, attachment->image);
    if (image->queue != graph->queue)
        return;
    const struct write *write =
        image_last_write(image, attachment_span(attachment, needed_aspects));
    /* Within one frame a pass runs once, so its latest execution is the one that wrote. */
    if (!write || !write->stored || write->frame != graph->frame || write->site->pass->is_ambiguous)
        return;
    const struct pass *writer = write->site->pass;
    const struct cap_attachment *written =
        &writer->latest_target->target.attachments[write->site - writer->sites];
    enum cap_operation operation = graph->pass->latest_target->target.operation;
    enum link_kind link =
        operation == CAP_OP_RENDER    ? render_link(graph, attachment, write, written)
        : operation == CAP_OP_RESOLVE ? resolve_link(graph, site, attachment, write, written)
                                      : LINK_NONE;
    if (link == LINK_NONE)
        return;
    uint32_t aspects = handed_over_aspects(attachment, written, needed_aspects);
    if (site->source == write->site && site->link == link) {
        site->linked++;
        site->linked_aspects &= aspects;
    } else if (graph->pass->all_executions <= 2) { /* the first often differs from the rest */
        site->linked_at_first = graph->pass->all_executions == 1;
        site->source = write->site;
        site->link = link;
        site->linked = 1;
        site->linked_aspects = aspects;
    }
}
