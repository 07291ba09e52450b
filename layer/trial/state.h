/* The inside of a trial on one device, shared by the files of this folder. */
#pragma once
#include "capture/trial/trial.h"
#include "layer/command_buffer.h"
#include "layer/trial/poison.h"
#include "layer/trial/trial.h"

struct trial_snapshot;
struct trial_batch;
typedef CAP_ARRAY(struct trial_snapshot *) trial_snapshots;

struct layer_trial {
    struct layer_device *device;
    struct cap_trial *core;
    struct layer_dispatch below; /* what `device->next` was */
    PFN_vkWaitForFences wait_for_fences;
    VkPhysicalDevice gpu;
    PFN_vkGetPhysicalDeviceSurfaceCapabilitiesKHR get_surface_capabilities;
    bool may_resolve_one_aspect, has_imageless_framebuffers, has_separate_layouts;

    pthread_mutex_t objects_lock; /* for changes to what the next three hold */
    struct cap_map render_passes; /* the app's, to struct trial_render_pass */
    struct cap_map fill_passes;   /* see fill_passes.c, like the next */
    struct cap_map fill_framebuffers;
    struct cap_map swapchains, swapchain_images;

    pthread_mutex_t batches_lock;
    struct trial_batch *batches, **batches_end; /* of read-backs in flight, oldest first */
    struct cap_poller poller;
};

struct layer_trial_buffer {
    struct layer_trial *trial;
    struct cap_drops drops; /* of the open or suspended pass */
    uint32_t suspended_serial;
    CAP_ARRAY(struct trial_fill) fills; /* for when that pass ends */
    trial_snapshots snapshots;          /* that running the buffer takes */
};

static inline struct layer_trial *trial_of(const void *handle)
{
    return layer_device_of(handle)->trial;
}

/* NULL for a buffer that is ignored or the layer's own, and if memory ran out. */
struct layer_trial_buffer *trial_buffer_of(struct layer_command_buffer *buffer);

/* The open pass's attachments. */
static inline struct cap_attachment *trial_attachments(struct layer_command_buffer *buffer)
{
    return buffer->recording.attachments.items +
           cap_recording_open_pass(&buffer->recording)->attachments.first;
}

/* Fills the buffer's `drops` for the pass that is beginning, with only what the app really loads
 * and stores. NULL if there is nothing to drop. */
struct layer_trial_buffer *trial_begin_pass(struct layer_command_buffer *buffer);

/* Takes an item out of the buffer's `drops`. */
void trial_refuse(struct layer_trial_buffer *state, uint32_t index, const char *why);

/* Tells the core of the buffer's `drops`, and makes the recorded pass show them. */
void trial_commit_pass(struct layer_command_buffer *buffer);

/* Poisons the drop's loads now, or its stores when the pass ends, if the trial poisons. */
void trial_poison_load(struct layer_command_buffer *buffer, struct trial_fill fill);
void trial_poison_store(struct layer_command_buffer *buffer, struct trial_fill fill);

/* Each installs the hooks of its file, and frees what they made. */
void trial_hook_pass_ends(struct layer_dispatch *next);
void trial_hook_render_passes(struct layer_dispatch *next);
void trial_hook_rendering(struct layer_dispatch *next);
void trial_hook_poison(struct layer_dispatch *next);
void trial_hook_presents(struct layer_dispatch *next);
void trial_hook_readbacks(struct layer_trial *trial, struct layer_dispatch *next);
void trial_finish_render_passes(struct layer_trial *trial);
void trial_finish_poison(struct layer_trial *trial);
void trial_finish_readbacks(struct layer_trial *trial);

/* Empties the list. */
void trial_release_snapshots(trial_snapshots *snapshots);

/* Sets a hook where the device has the function. */
#define TRIAL_HOOK(next, name, hook) ((next)->name = (next)->name ? (hook) : NULL)
