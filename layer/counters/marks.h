/* Puts queries and stops into a command buffer as the app records it, and lists them as marks.
 *
 * Statistics are counted inside a render pass, with a query for each stretch of draws: between
 * subpasses, segments and secondary buffers, and in those buffers. Such a query can end whenever
 * the app needs that, which one around the pass cannot. But it cannot be reset there, so all are
 * reset at each submit. Performance queries and stops go around the pass. */
#pragma once
#include "layer/counters/counters.h"

struct layer_command_buffer;
struct layer_render_pass;

/* Each mark belongs to the last pass that began, in whichever command buffer that was. */
struct layer_mark {
    enum { LAYER_MARK_PASS, LAYER_MARK_QUERY, LAYER_MARK_STOP, LAYER_MARK_REFUSAL } kind;
    uint32_t execution; /* in its group, once the ledger has settled that */
    union {
        bool has_statistics;
        struct {
            enum layer_query kind;
            uint32_t first, count;
            uint32_t resets; /* see layer_performance_read() */
        } query;
        struct layer_stop stop;
        struct {
            enum layer_source source;
            enum cap_uncounted why;
        } refusal;
    };
};

typedef CAP_ARRAY(struct layer_mark) layer_marks;

struct layer_held_query {
    bool is_held;
    enum layer_query kind;
    uint32_t first;
};

/* A command buffer's state, if its device has counters. */
struct layer_counting {
    layer_marks marks; /* with those of the secondary buffers that it executes */
    bool has_queries, is_protected, is_simultaneous;
    uint32_t family;
    struct layer_query_chunks chunks[LAYER_QUERY_KINDS];
    struct layer_gate *gate;

    struct layer_held_query active[LAYER_ISOLATION];
    struct layer_held_query reset; /* taken and reset for the pass's first stretch */
    uint32_t app_statistics;       /* the app's queries that are active */

    /* Of the render pass that is open, or about to begin. */
    const struct layer_render_pass *render_pass; /* NULL with dynamic rendering */
    uint32_t subpass, views;                     /* 0 views if their number is unknown */
    bool may_draw, may_execute;

    /* Of an orphan, under the lock of their list. */
    VkCommandBuffer executor;
    _Atomic(struct layer_counting *) next_orphan;
};

/* Before each recording. If memory runs out, the buffer is ignored. */
void layer_counting_restart(struct layer_command_buffer *buffer, uint32_t family, bool is_protected,
                            VkCommandBufferUsageFlags usage);
void layer_counting_free(struct layer_command_buffer *buffer);

/* After `buffer`, whose handle is `executor`, has executed a secondary one. */
void layer_take_marks(struct layer_command_buffer *buffer, VkCommandBuffer executor,
                      VkCommandBuffer secondary);

/* The rest need `buffer->counting`. */

/* Around a pass or a segment of one: the outer two go outside its timestamps. */
void layer_mark_pass(struct layer_command_buffer *buffer, const struct cap_pass *pass);
void layer_begin_pass_queries(struct layer_command_buffer *buffer, const struct cap_pass *pass);
void layer_end_pass_queries(struct layer_command_buffer *buffer);
void layer_mark_pass_end(struct layer_command_buffer *buffer);

/* Around a stretch of draws, inside a render pass. */
void layer_begin_statistics(struct layer_command_buffer *buffer, enum layer_query kind);
void layer_end_statistics(struct layer_command_buffer *buffer);

/* The current pass gets nothing from that source. */
void layer_refuse(struct layer_command_buffer *buffer, enum layer_source source,
                  enum cap_uncounted why);
