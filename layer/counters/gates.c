#include "layer/counters/gates.h"

#include "layer/counters/counters.h"

#include <stdlib.h>

void layer_gates_init(struct layer_gates *gates)
{
    pthread_mutex_init(&gates->lock, NULL);
}

static void destroy_gate(const struct layer_device *device, struct layer_gate *gate)
{
    const VkEvent events[] = {gate->reached, gate->open[0], gate->open[1]};
    for (size_t i = 0; i < CAP_COUNT(events); i++)
        if (events[i])
            device->next.DestroyEvent(device->handle, events[i], NULL);
    free(gate);
}

void layer_gates_finish(struct layer_gates *gates, const struct layer_device *device)
{
    for (struct layer_gate *gate = gates->newest, *older; gate; gate = older) {
        older = gate->older;
        destroy_gate(device, gate);
    }
    pthread_mutex_destroy(&gates->lock);
}

static bool create_event(const struct layer_device *device, VkEvent *event, bool set)
{
    const VkEventCreateInfo info = {.sType = VK_STRUCTURE_TYPE_EVENT_CREATE_INFO};
    VkEvent created;
    if (device->next.CreateEvent(device->handle, &info, NULL, &created) != VK_SUCCESS)
        return false;
    *event = created;
    return !set || device->next.SetEvent(device->handle, created) == VK_SUCCESS;
}

static struct layer_gate *create_gate(const struct layer_device *device)
{
    struct layer_gate *gate = calloc(1, sizeof(*gate));
    if (!gate ||
        (create_event(device, &gate->reached, false) &&
         create_event(device, &gate->open[0], true) && create_event(device, &gate->open[1], true)))
        return gate;
    destroy_gate(device, gate);
    return NULL;
}

struct layer_gate *layer_gate_borrow(const struct layer_device *device)
{
    struct layer_gates *gates = &device->counters->gates;
    pthread_mutex_lock(&gates->lock);
    struct layer_gate *gate = gates->spare;
    if (gate) {
        gates->spare = gate->next_spare;
    } else if ((gate = create_gate(device))) {
        gate->older = gates->newest;
        gates->newest = gate;
    }
    pthread_mutex_unlock(&gates->lock);
    return gate;
}

void layer_gate_return(const struct layer_device *device, struct layer_gate *gate)
{
    if (!gate)
        return;
    struct layer_gates *gates = &device->counters->gates;
    pthread_mutex_lock(&gates->lock);
    gate->next_spare = gates->spare;
    gates->spare = gate;
    pthread_mutex_unlock(&gates->lock);
}

void layer_stop_record(const struct layer_device *device, VkCommandBuffer commands,
                       struct layer_stop stop)
{
    const struct layer_dispatch *vk = &device->next;
    const VkPipelineStageFlags all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    /* The barrier also chains the stop to the batch's semaphores, whatever stages wait for them. */
    vk->CmdPipelineBarrier(commands, all, all, 0, 0, NULL, 0, NULL, 0, NULL);
    vk->CmdSetEvent(commands, stop.gate->reached, all);
    vk->CmdWaitEvents(commands, 1, &stop.gate->open[stop.edge], VK_PIPELINE_STAGE_HOST_BIT, all, 0,
                      NULL, 0, NULL, 0, NULL);
}

void layer_stop_close(const struct layer_device *device, struct layer_stop stop)
{
    device->next.ResetEvent(device->handle, stop.gate->reached);
    device->next.ResetEvent(device->handle, stop.gate->open[stop.edge]);
}

void layer_stop_open(const struct layer_device *device, struct layer_stop stop)
{
    device->next.SetEvent(device->handle, stop.gate->open[stop.edge]);
}

VkResult layer_stop_status(const struct layer_device *device, struct layer_stop stop)
{
    return device->next.GetEventStatus(device->handle, stop.gate->reached);
}
