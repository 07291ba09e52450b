/* What happens where any pass begins and ends: its record, its label, its timestamps and its
 * counters. */
#include "layer/command_buffer.h"
#include "layer/counters/marks.h"

void layer_link_stages(struct layer_command_buffer *buffer)
{
    struct cap_shader shaders[CAP_COUNT(buffer->stages)];
    uint32_t count = 0;
    for (uint32_t stage = 0; stage < CAP_COUNT(buffer->stages); stage++)
        if (buffer->bound_stages >> stage & 1)
            shaders[count++] = buffer->stages[stage];
    buffer->programs[LAYER_GRAPHICS] = cap_stream_program(buffer->device->stream, shaders, count);
    buffer->stages_changed = false;
}

void layer_close_pass(struct layer_command_buffer *buffer)
{
    if (!buffer->recording.open)
        return;
    layer_tally_draws(buffer);
    if (buffer->set_history.count)
        layer_empty_history(buffer);
    cap_recording_end(&buffer->recording);
    layer_close_label(buffer);
}

struct cap_pass *layer_begin_pass(struct layer_command_buffer *buffer, enum cap_operation operation,
                                  unsigned flags)
{
    if (buffer->ignored)
        return NULL;
    layer_close_pass(buffer);
    layer_forget_noted_sets(&buffer->set_history);
    struct cap_pass *pass = cap_recording_begin(&buffer->recording, operation, flags);
    if (pass && buffer->app_queries)
        pass->traits |= CAP_TRAIT_FEEDS_APP;
    return pass;
}

static void write_timestamp(struct layer_command_buffer *buffer, struct cap_pass *pass, int edge)
{
    if (pass->timing != CAP_TIMING_MEASURED)
        return;
    pass->timers[edge] = layer_write_timestamp(buffer->device, buffer->handle, &buffer->queries);
    if (!pass->timers[edge])
        pass->timing = CAP_TIMING_FAILED;
}

/* Between the segments of a suspended pass, labels are allowed and timestamps are not. */
void layer_enter_pass(struct layer_command_buffer *buffer)
{
    struct cap_pass *pass = cap_recording_open_pass(&buffer->recording);
    if (!pass)
        return;
    cap_recording_identify(&buffer->recording);
    layer_open_label(buffer);
    pass->timing = (uint8_t)buffer->timing;
    if (buffer->counting)
        layer_mark_pass(buffer, pass);
    if (!(pass->flags & CAP_PASS_RESUMES))
        write_timestamp(buffer, pass, 0);
    if (buffer->counting)
        layer_begin_pass_queries(buffer, pass);
}

void layer_end_pass(struct layer_command_buffer *buffer)
{
    struct cap_pass *pass = cap_recording_open_pass(&buffer->recording);
    if (pass && !(pass->flags & (CAP_PASS_SUSPENDS | CAP_PASS_INSIDE))) {
        if (buffer->counting)
            layer_end_pass_queries(buffer);
        write_timestamp(buffer, pass, 1);
        if (buffer->counting)
            layer_mark_pass_end(buffer);
    }
    layer_close_pass(buffer);
}
