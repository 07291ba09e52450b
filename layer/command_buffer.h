/* The layer's state for a command buffer. Like the buffer, it is used by one thread at a time. */
#pragma once
#include "capture/label.h"
#include "layer/bindings.h"
#include "layer/device.h"
#include "layer/draw_state.h"

/* An app may have thousands, so what every recording touches is kept together. */
struct layer_command_buffer {
    struct layer_device *device;
    VkCommandBuffer handle;
    struct layer_command_pool *pool;
    bool is_secondary;
    bool ignored;         /* nothing is recorded of it, or added to it */
    bool is_conditional;  /* commands may be skipped */
    bool label_open;      /* ours, around the open pass */
    uint32_t label_depth; /* how many of the app's are open outside ours */

    uint32_t programs[LAYER_BIND_POINTS];
    /* Shader objects are bound stage by stage, so their program is known only at a draw. */
    uint32_t bound_stages; /* a bit for each enum cap_stage */
    bool stages_changed;
    struct layer_draw_state draw_state;
    uint32_t app_queries; /* that are active */

    enum cap_timing timing;
    struct layer_query_chunks queries;
    struct layer_counting *counting;  /* NULL without counters */
    struct layer_trial_buffer *trial; /* NULL until a trial needs it */

    struct cap_recording recording;
    struct layer_set_history set_history;
    struct layer_bindings bindings[LAYER_BIND_POINTS];
    struct cap_shader stages[CAP_STAGE_COMPUTE];
    char label[CAP_LABEL_SIZE];
    struct layer_command_buffer *next, **link; /* in the pool's list */
};

/* Never NULL. */
static inline struct layer_command_buffer *layer_command_buffer_of(VkCommandBuffer handle)
{
    struct layer_command_buffer *buffer = cap_map_get(&layer_command_buffers, (uintptr_t)handle);
    return __builtin_expect(buffer != NULL, 1) ? buffer : layer_device_of(handle)->untracked;
}

/* For the hottest hooks, which leave the rest to a slower twin and so need save no registers. */
static inline bool layer_command_buffer_nearby(VkCommandBuffer handle,
                                               struct layer_command_buffer **buffer)
{
    void *value = NULL;
    bool found = cap_map_get_nearby(&layer_command_buffers, (uintptr_t)handle, &value);
    *buffer = value;
    return found;
}

/* Makes an ignored command buffer of zeroed memory, and returns it. Accepts NULL. */
struct layer_command_buffer *layer_command_buffer_stand_in(struct layer_device *device,
                                                           struct layer_command_buffer *buffer);

/* A pass's edges, in this order: begin; add attachments; enter; forward the app's commands; end.
 * Begin returns NULL if the pass is not recorded; enter and end then do nothing. */
struct cap_pass *layer_begin_pass(struct layer_command_buffer *buffer, enum cap_operation operation,
                                  unsigned flags);
void layer_enter_pass(struct layer_command_buffer *buffer);
void layer_end_pass(struct layer_command_buffer *buffer);

/* Ends the open pass, if any, without a timestamp. One is open where another begins only if the
 * command that ended it is newer than our headers. */
void layer_close_pass(struct layer_command_buffer *buffer);

/* Makes a program of the bound shader objects. */
void layer_link_stages(struct layer_command_buffer *buffer);

/* The bound program; 0 if it is unknown. */
static inline uint32_t layer_program(struct layer_command_buffer *buffer,
                                     enum layer_bind_point point)
{
    if (point == LAYER_GRAPHICS && buffer->stages_changed)
        layer_link_stages(buffer);
    return buffer->programs[point];
}

/* Credits the draws so far to the bound graphics program. */
static inline void layer_tally_draws(struct layer_command_buffer *buffer)
{
    struct cap_tally *pending = &buffer->recording.pending;
    if (pending->draws && !buffer->ignored) {
        pending->state = buffer->draw_state.flags;
        pending->vertex_size = buffer->draw_state.vertex_size;
        layer_credit_draws(buffer, layer_program(buffer, LAYER_GRAPHICS));
    }
}

/* Our label around the open pass. */
void layer_open_label(struct layer_command_buffer *buffer);
void layer_close_label(struct layer_command_buffer *buffer);

/* A hook that evaluates `note`, in which `buffer` is the state of `handle`, and then forwards. */
#define LAYER_COMMAND_HOOK(command, parameters, note, ...)                     \
    VKAPI_ATTR void VKAPI_CALL layer_##command parameters                      \
    {                                                                          \
        struct layer_command_buffer *buffer = layer_command_buffer_of(handle); \
        (note);                                                                \
        buffer->device->next.command(__VA_ARGS__);                             \
    }
