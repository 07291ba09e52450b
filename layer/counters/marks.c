#include "layer/counters/marks.h"

#include "layer/command_buffer.h"
#include "layer/render_passes.h"

#include <stdlib.h>
#include <string.h>

void layer_counting_restart(struct layer_command_buffer *buffer, uint32_t family, bool is_protected,
                            VkCommandBufferUsageFlags usage)
{
    if (!buffer->counting)
        buffer->counting = layer_object_new(buffer->device, sizeof(*buffer->counting));
    struct layer_counting *counting = buffer->counting;
    if (!counting) {
        buffer->ignored = true;
        return;
    }
    layer_orphans_remove(&buffer->device->counters->orphans, counting);
    counting->family = family;
    counting->is_protected = is_protected;
    counting->is_simultaneous = usage & VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT;
    counting->marks.count = counting->app_statistics = 0;
    counting->has_queries = counting->may_draw = counting->reset.is_held = false;
    memset(counting->active, 0, sizeof(counting->active));
    for (enum layer_query kind = 0; kind < LAYER_QUERY_KINDS; kind++)
        layer_query_chunks_restart(&counting->chunks[kind]);
}

static struct layer_query_pools *pools_of(const struct layer_command_buffer *buffer,
                                          enum layer_query kind)
{
    return layer_counter_pools(buffer->device->counters, buffer->counting->family, kind);
}

void layer_counting_free(struct layer_command_buffer *buffer)
{
    struct layer_counting *counting = buffer->counting;
    if (!counting)
        return;
    layer_orphans_remove(&buffer->device->counters->orphans, counting);
    for (enum layer_query kind = 0; kind < LAYER_QUERY_KINDS; kind++)
        if (counting->chunks[kind].chunks.items)
            layer_query_chunks_finish(pools_of(buffer, kind), &counting->chunks[kind]);
    layer_gate_return(buffer->device, counting->gate);
    free(counting->marks.items);
    free(counting);
}

static bool add_marks(struct layer_command_buffer *buffer, const struct layer_mark *marks,
                      uint32_t count)
{
    bool added = CAP_EXTEND(&buffer->counting->marks, marks, count);
    buffer->recording.failed |= !added;
    return added;
}

void layer_take_marks(struct layer_command_buffer *buffer, VkCommandBuffer executor,
                      VkCommandBuffer secondary)
{
    struct layer_counting *theirs = layer_command_buffer_of(secondary)->counting;
    struct layer_orphans *orphans = &buffer->device->counters->orphans;
    layer_orphans_hand_on(orphans, secondary, executor);
    if (!theirs)
        return;
    if (buffer->counting && add_marks(buffer, theirs->marks.items, theirs->marks.count)) {
        buffer->counting->has_queries |= theirs->has_queries;
        layer_orphans_remove(orphans, theirs);
    } else if (theirs->has_queries) {
        layer_orphans_add(orphans, theirs, executor);
    }
}

void layer_refuse(struct layer_command_buffer *buffer, enum layer_source source,
                  enum cap_uncounted why)
{
    add_marks(buffer, &(struct layer_mark){LAYER_MARK_REFUSAL, .refusal = {source, why}}, 1);
}

/* Each run of a query needs a reset. A command buffer of ours can give it that only between two of
 * the app's primary ones, and not within a suspended pass. */
static bool may_run_without_reset(const struct layer_command_buffer *buffer)
{
    return buffer->counting->is_simultaneous &&
           (buffer->is_secondary || (buffer->recording.passes.items[0].flags & CAP_PASS_RESUMES));
}

static enum cap_uncounted find_obstacle(const struct layer_command_buffer *buffer,
                                        enum layer_source source)
{
    const struct layer_counting *counting = buffer->counting;
    struct layer_family family = layer_family_of(buffer->device, counting->family);
    if (counting->is_protected)
        return CAP_UNCOUNTED_PROTECTED;
    if (!family.runs_queries || (source == LAYER_PERFORMANCE &&
                                 !buffer->device->counters->performance.families[counting->family]))
        return CAP_UNCOUNTED_UNSUPPORTED;
    if (source == LAYER_STATISTICS && counting->app_statistics)
        return CAP_UNCOUNTED_APP_QUERY;
    if (counting->is_simultaneous && family.app_queues > 1)
        return CAP_UNCOUNTED_SIMULTANEOUS;
    return CAP_COUNTED;
}

/* Whether the source is in use and can count here. */
static bool admits(struct layer_command_buffer *buffer, enum layer_source source)
{
    if (!buffer->device->counters->sets[source] || !buffer->recording.open)
        return false;
    enum cap_uncounted why = find_obstacle(buffer, source);
    bool is_reset = source == LAYER_ISOLATION || !may_run_without_reset(buffer) ||
                    (source == LAYER_STATISTICS && buffer->counting->reset.is_held);
    if (why == CAP_COUNTED && !is_reset)
        why = CAP_UNCOUNTED_SIMULTANEOUS;
    if (why != CAP_COUNTED)
        layer_refuse(buffer, source, why);
    return why == CAP_COUNTED;
}

static void end_query(struct layer_command_buffer *buffer, enum layer_source source)
{
    struct layer_held_query *query = &buffer->counting->active[source];
    if (query->is_held)
        buffer->device->next.CmdEndQuery(buffer->handle,
                                         layer_pool_of(pools_of(buffer, query->kind), query->first),
                                         query->first % LAYER_POOL_QUERIES);
    query->is_held = false;
}

static bool take_queries(struct layer_command_buffer *buffer, enum layer_query kind, uint32_t count,
                         uint32_t *first)
{
    return count && layer_take_queries(buffer->device, pools_of(buffer, kind),
                                       &buffer->counting->chunks[kind], count, first);
}

static void begin_query(struct layer_command_buffer *buffer, enum layer_query kind, uint32_t count)
{
    struct layer_counting *counting = buffer->counting;
    struct layer_query_pools *pools = pools_of(buffer, kind);
    bool is_taken = counting->reset.is_held && counting->reset.kind == kind;
    struct layer_mark mark = {LAYER_MARK_QUERY,
                              .query = {kind, counting->reset.first, .count = count}};
    uint32_t *first = &mark.query.first;
    counting->reset.is_held &= !is_taken;
    if (!(is_taken || take_queries(buffer, kind, count, first)) || !add_marks(buffer, &mark, 1)) {
        layer_refuse(buffer, layer_source_of(kind), CAP_UNCOUNTED_FAILED);
        return;
    }
    buffer->device->next.CmdBeginQuery(buffer->handle, layer_pool_of(pools, *first),
                                       *first % LAYER_POOL_QUERIES, 0);
    counting->active[layer_source_of(kind)] = (struct layer_held_query){true, kind, *first};
    counting->has_queries = true;
}

void layer_begin_statistics(struct layer_command_buffer *buffer, enum layer_query kind)
{
    const struct layer_counting *counting = buffer->counting;
    if (counting->may_draw && admits(buffer, LAYER_STATISTICS))
        begin_query(buffer, kind, counting->views);
}

void layer_end_statistics(struct layer_command_buffer *buffer)
{
    end_query(buffer, LAYER_STATISTICS);
}

static void add_stop(struct layer_command_buffer *buffer, enum layer_edge edge)
{
    struct layer_counting *counting = buffer->counting;
    if (!admits(buffer, LAYER_ISOLATION))
        return;
    if (!counting->gate)
        counting->gate = layer_gate_borrow(buffer->device);
    const struct layer_mark mark = {LAYER_MARK_STOP, .stop = {counting->gate, edge}};
    if (counting->gate && add_marks(buffer, &mark, 1))
        layer_stop_record(buffer->device, buffer->handle, mark.stop);
    else
        layer_refuse(buffer, LAYER_ISOLATION, CAP_UNCOUNTED_FAILED);
}

/* Where the submit cannot do it, the buffer itself resets one query before the pass. */
static void reset_first_query(struct layer_command_buffer *buffer, bool draws)
{
    struct layer_counting *counting = buffer->counting;
    if (!buffer->device->counters->sets[LAYER_STATISTICS] || !may_run_without_reset(buffer) ||
        (draws && !counting->may_draw) || find_obstacle(buffer, LAYER_STATISTICS) != CAP_COUNTED)
        return;
    struct layer_held_query *query = &counting->reset;
    uint32_t count = draws ? counting->views : 1;
    query->kind = draws ? LAYER_DRAW_QUERY : LAYER_COMPUTE_QUERY;
    query->is_held = take_queries(buffer, query->kind, count, &query->first);
    if (query->is_held)
        buffer->device->next.CmdResetQueryPool(
            buffer->handle, layer_pool_of(pools_of(buffer, query->kind), query->first),
            query->first % LAYER_POOL_QUERIES, count);
}

void layer_mark_pass(struct layer_command_buffer *buffer, const struct cap_pass *pass)
{
    /* In case the pass before ended with a command that we do not know. */
    layer_end_pass_queries(buffer);
    buffer->counting->reset.is_held = false;
    if (pass->flags & CAP_PASS_RESUMES)
        return;
    bool has_statistics = pass->operation == CAP_OP_RENDER || pass->operation == CAP_OP_COMPUTE;
    add_marks(buffer, &(struct layer_mark){LAYER_MARK_PASS, .has_statistics = has_statistics}, 1);
    if (has_statistics)
        reset_first_query(buffer, pass->operation == CAP_OP_RENDER);
    add_stop(buffer, LAYER_BEFORE);
}

/* No performance query may be active where a secondary buffer runs, and whether a later subpass
 * has one is not known yet. */
static bool is_in_parts(const struct layer_counting *counting, const struct cap_pass *pass)
{
    return pass->operation == CAP_OP_RENDER &&
           (counting->may_execute || (pass->traits & CAP_TRAIT_SUBPASSES) ||
            (pass->flags & (CAP_PASS_SUSPENDS | CAP_PASS_RESUMES)));
}

void layer_begin_pass_queries(struct layer_command_buffer *buffer, const struct cap_pass *pass)
{
    if (admits(buffer, LAYER_PERFORMANCE)) {
        if (is_in_parts(buffer->counting, pass))
            layer_refuse(buffer, LAYER_PERFORMANCE, CAP_UNCOUNTED_IN_PARTS);
        else
            begin_query(buffer, LAYER_PERFORMANCE_QUERY, 1);
    }
    if (pass->operation == CAP_OP_COMPUTE && admits(buffer, LAYER_STATISTICS))
        begin_query(buffer, LAYER_COMPUTE_QUERY, 1);
}

void layer_end_pass_queries(struct layer_command_buffer *buffer)
{
    end_query(buffer, LAYER_STATISTICS);
    end_query(buffer, LAYER_PERFORMANCE);
}

void layer_mark_pass_end(struct layer_command_buffer *buffer)
{
    add_stop(buffer, LAYER_AFTER);
}
