#include "tools/findings/graph.h"

#include "capture/events.h"
#include "tools/findings/links.h"
#include "tools/findings/shader_access.h"

void graph_init(struct graph *graph, const GPtrArray *programs, enum cap_api api)
{
    *graph = (struct graph){
        .programs = programs, .effects = g_byte_array_new(), .is_gl = api != CAP_API_VULKAN};
    cap_map_init(&graph->images);
}

const char *graph_hidden(const struct graph *graph, const struct image *image)
{
    if (image->hidden)
        return image->hidden;
    return image->facts.traits & (CAP_IMAGE_SAMPLED | CAP_IMAGE_STORAGE)
               ? graph->hidden_from_shaders
               : NULL;
}

static void settle(void *image, void *graph)
{
    image_settle(image, graph_hidden(graph, image));
}

void graph_finish(struct graph *graph)
{
    cap_map_visit(&graph->images, settle, graph);
    cap_map_finish(&graph->images, NULL);
    g_byte_array_unref(graph->effects);
}

void graph_add_image(struct graph *graph, const struct cap_image *facts)
{
    struct image *image = graph_image(graph, facts->number);
    if (image) {
        image_set_facts(image, facts);
        graph->epoch += image->last_shader_read != 0;
        return;
    }
    image = image_new(facts);
    if (cap_map_add(&graph->images, facts->number, image) != CAP_MAP_ADDED)
        image_settle(image, NULL);
}

void graph_image_event(struct graph *graph, uint64_t number, enum cap_image_event event)
{
    static const char *const hidden[CAP_IMAGE_EVENT_COUNT] = {
        [CAP_HIDDEN_BINDLESS] = "the image is in a bindless descriptor set",
        [CAP_HIDDEN_DESCRIPTOR_MEMORY] = "the app uses descriptor buffers, heaps or image handles",
        [CAP_HIDDEN_ALIASED] = "the image's memory is aliased or sparse",
        [CAP_HIDDEN_EXTERNAL] = "the image is shared outside the API",
        [CAP_HIDDEN_HOST] = "the host can read the image",
        [CAP_HIDDEN_SPECIAL_USE] = "the image has planes, or a use that is not followed",
        [CAP_HIDDEN_SHOWN] = "the surface can be shown or read without a swap",
        [CAP_HIDDEN_ORPHANED] = "the texture was deleted while another context had it bound",
    };
    struct image *image = graph_image(graph, number);
    graph->has_unseen_descriptors |=
        event == CAP_HIDDEN_BINDLESS || event == CAP_HIDDEN_DESCRIPTOR_MEMORY;
    if (number == 0) {
        graph->hidden_from_shaders = hidden[event] ? hidden[event] : graph->hidden_from_shaders;
    } else if (image && event == CAP_IMAGE_DESTROYED) {
        image_replace(image, WHOLE_IMAGE, NULL);
        image_settle(cap_map_remove(&graph->images, number), graph_hidden(graph, image));
    } else if (image && event == CAP_IMAGE_PRESENTED) {
        image_read(image, WHOLE_IMAGE, (struct reader){NULL, READ_PRESENT});
    } else if (image && event == CAP_IMAGE_UPDATED) {
        /* It ends no write, because a pass that is listed later may have read that already. */
        image->last_touch = image->last_write = graph->now + 1;
    } else if (image && !image->hidden) {
        image->hidden = hidden[event];
    }
}

void graph_touch(struct graph *graph, struct image *image)
{
    /* With timeline semaphores, a queue can run work before what was submitted earlier to another.
     */
    bool takes_turns = image->facts.traits & CAP_IMAGE_OF_SURFACE; /* one context at a time */
    if (image->queue && image->queue != graph->queue && !takes_turns && !image->hidden)
        image->hidden =
            "several queues or contexts use the image, in an order that the capture does not show";
    image->queue = graph->queue;
    image->last_touch = graph->now;
}

void graph_note_change(struct graph *graph, struct image *image)
{
    graph->epoch += image->is_static;
    image->is_static = false;
    image->changes = true;
}

/* What shaders may do. */
enum effect { EFFECTS_KNOWN = 1, WRITES_MEMORY = 2, READS_ATTACHMENTS = 4 };

static uint8_t effects_of_program(struct graph *graph, uint32_t program)
{
    if (program == 0)
        return WRITES_MEMORY | READS_ATTACHMENTS;
    while (graph->effects->len < program)
        g_byte_array_append(graph->effects, &(uint8_t){0}, 1);
    uint8_t *effects = &graph->effects->data[program - 1];
    if (*effects)
        return *effects;
    const GPtrArray *shaders = graph->programs->pdata[program - 1];
    for (guint s = 0; s < shaders->len; s++) {
        const struct reflection *reflection = shader_reflection(shaders->pdata[s]);
        *effects |= !reflection || reflection->has_side_effects ? WRITES_MEMORY : 0;
        *effects |= !reflection || reflection->reads_attachments ? READS_ATTACHMENTS : 0;
    }
    return *effects |= EFFECTS_KNOWN;
}

static void follow_work(struct graph *graph, struct pass *pass, struct cap_definition *work)
{
    if (pass->latest_work == work)
        return;
    hold_instead(&pass->latest_work, work);
    pass->latest_effects = 0;
    for (uint32_t i = 0; i < work->work.count; i++)
        pass->latest_effects |= effects_of_program(graph, work->work.tallies[i].program);
}

static bool is_inferred(const struct graph *graph)
{
    return graph->pass->latest_target->target.ended_by != CAP_END_STATED;
}

/* GL's masks and tests do not show what framebuffer fetch reads. */
static bool may_fetch(const struct graph *graph)
{
    return is_inferred(graph) && (graph->pass->latest_effects & READS_ATTACHMENTS);
}

static enum needless_load why_load_is_needless(const struct graph *graph, const struct image *image,
                                               const struct cap_attachment *attachment, int aspect)
{
    if (is_inferred(graph) && (may_fetch(graph) || image->last_shader_read == graph->now))
        return LOAD_IS_NEEDED;
    if (is_cleared_first(attachment, aspect))
        return LOAD_THEN_CLEARED;
    /* The shim sees every upload, and infers no load of what is undefined. */
    if (graph->is_gl)
        return carried_aspects(attachment) >> aspect & 1 ? LOAD_ONLY_CARRIED : LOAD_IS_NEEDED;
    if (is_only_resolved_to(attachment, graph->pass->latest_target->target.traits) &&
        store_of(attachment, aspect) == CAP_STORE_MEMORY)
        return LOAD_THEN_RESOLVED;
    return image_is_defined(image, attachment->level, aspect) ? LOAD_IS_NEEDED : LOAD_OF_UNDEFINED;
}

static void follow_load(struct graph *graph, struct site *site, struct image *image,
                        const struct cap_attachment *attachment)
{
    uint32_t read_aspects = 0, needed_aspects = 0;
    for (int aspect = 0; aspect < ASPECTS; aspect++) {
        if (load_of(attachment, aspect) == CAP_LOAD_NONE && may_fetch(graph))
            read_aspects |= has_aspect(attachment, aspect) ? 1U << aspect : 0;
        if (load_of(attachment, aspect) != CAP_LOAD_MEMORY)
            continue;
        enum needless_load needless = why_load_is_needless(graph, image, attachment, aspect);
        site->aspects[aspect].needless_load = needless;
        site->aspects[aspect].load_needed |= needless == LOAD_IS_NEEDED;
        site->aspects[aspect].loads_undefined |= needless == LOAD_OF_UNDEFINED;
        needed_aspects |= (needless == LOAD_IS_NEEDED) << aspect;
        /* Many drivers keep what is undefined, and an app may rely on it: the writer keeps its
         * store. */
        read_aspects |= (needless == LOAD_IS_NEEDED || needless == LOAD_OF_UNDEFINED) << aspect;
    }
    if (!read_aspects)
        return;
    enum cap_operation operation = graph->pass->latest_target->target.operation;
    enum read_kind kind = operation == CAP_OP_RENDER    ? READ_LOAD
                          : operation == CAP_OP_RESOLVE ? READ_RESOLVE
                                                        : READ_COPY;
    link_to_source(graph, site, attachment, needed_aspects);
    image_read(image, attachment_span(attachment, read_aspects),
               (struct reader){graph->pass, kind});
}

/* The fix in GL is one call for every execution, also for those that have nothing to drop. */
static void follow_contents_left_alone(struct image *image, struct write write)
{
    write.site->aspects[write.aspect].left_alone = true;
    write.stored = false;
    write.is_absent = true;
    image_write(image, &write);
}

static void follow_store(struct graph *graph, struct site *site, struct image *image,
                         const struct cap_attachment *attachment)
{
    const struct cap_rect *area = &attachment->area;
    bool whole = covers_level(attachment);
    site->was_partial |= !whole || (attachment->traits & CAP_SCATTERED);
    for (int aspect = 0; aspect < ASPECTS; aspect++) {
        enum cap_load load = load_of(attachment, aspect);
        enum cap_store store = store_of(attachment, aspect);
        struct span span = attachment_span(attachment, 1U << aspect);
        struct write write = {site,           graph->now, graph->frame,    span.level, span.layer,
                              span.layer_end, *area,      (uint8_t)aspect, true,       false};
        /* Its fate tells whether the load was worth it. The write before it stays. */
        if (carried_aspects(attachment) >> aspect & 1)
            image_write(image, &write);
        if (store == CAP_STORE_NONE &&
            cap_contents_matter(events_of(attachment, aspect) & CAP_EVENT_CONTENTS))
            follow_contents_left_alone(image, write);
        if (store == CAP_STORE_NONE && (load == CAP_LOAD_NONE || load == CAP_LOAD_MEMORY))
            continue;
        if ((events_of(attachment, aspect) & CAP_EVENT_CONTENTS) == CAP_CONTENTS_INVALIDATED) {
            const struct write *last = image_last_write(image, span);
            if (last && last->stored)
                last->site->invalidated_late = true;
        }
        bool replaces = replaces_area(attachment, aspect, span), stored = store == CAP_STORE_MEMORY;
        if (replaces)
            image_replace(image, span, whole ? NULL : area);
        if (stored)
            image_define(image, span);
        else if (replaces && whole)
            image_undefine(image, span);
        write.stored = stored;
        image_write(image, &write);

        enum cap_role role = target_facts_of(graph->pass->latest_target)->role;
        if (image->is_static || (role != CAP_ROLE_UPLOAD && role != CAP_ROLE_MIPMAP))
            graph_note_change(graph, image);
        if (graph_hidden(graph, image))
            graph->last_opaque = graph->now;
        image->last_write = graph->now;
    }
}

/* glGenerateMipmap is one transfer, in which each level that it writes is the source of the next.
 */
static bool reads_own_output(const struct graph *graph, const struct cap_target *target,
                             uint32_t index)
{
    return graph->is_gl && index > 0 && target->attachments[index].use == CAP_USE_SOURCE &&
           target->attachments[index - 1].use == CAP_USE_DESTINATION;
}

void graph_add_execution(struct graph *graph, struct pass *pass,
                         const struct cap_execution *execution, uint64_t frame)
{
    const struct cap_target *target = &execution->target->target;
    graph->pass = pass;
    graph->now = execution->number + 1;
    graph->frame = frame;
    graph->queue = ((uint64_t)execution->submit->device << 32 | execution->submit->queue) + 1;
    hold_instead(&pass->latest_target, execution->target);
    follow_work(graph, pass, execution->work);
    hold_instead(&pass->latest_accesses, execution->accesses);
    pass->any_traits |= target->traits;
    pass->run_start = graph->now;
    if ((pass->latest_effects & WRITES_MEMORY) || (target->traits & CAP_TRAIT_FEEDS_APP)) {
        pass->has_side_effects = true;
        graph->last_opaque = graph->now;
    }

    if (execution->accesses)
        follow_shader_accesses(graph, execution->accesses);
    /* Two passes can share a key by chance, and then nothing can be said of either. */
    if (target->attachment_count != pass->site_count)
        pass->is_ambiguous = true;

    struct image *images[CAP_MAX_ATTACHMENTS];
    struct site *sites[CAP_MAX_ATTACHMENTS];
    for (uint32_t i = 0; i < target->attachment_count; i++) {
        const struct cap_attachment *attachment = &target->attachments[i];
        sites[i] = &pass->sites[MIN(i, pass->site_count)];
        images[i] = graph_image(graph, attachment->image);
        if (images[i]) {
            image_add_site(images[i], sites[i]);
            if (!reads_own_output(graph, target, i))
                follow_load(graph, sites[i], images[i], attachment);
        } else if (attachment->memory != CAP_MEMORY_BUFFER) {
            sites[i]->hidden = "the image is unknown";
            for (int aspect = 0; aspect < ASPECTS; aspect++)
                sites[i]->aspects[aspect].load_needed = true;
        }
    }
    for (uint32_t i = 0; i < target->attachment_count; i++) {
        if (images[i]) {
            graph_touch(graph, images[i]);
            follow_store(graph, sites[i], images[i], &target->attachments[i]);
        } else if (target->attachments[i].use != CAP_USE_SOURCE) {
            graph->last_opaque = graph->now;
        }
    }
}
