#include "layer/trial/state.h"

#include <stdlib.h>

static bool may_resolve_one_aspect(const struct layer_instance *instance, VkPhysicalDevice gpu,
                                   const struct layer_dispatch *next)
{
    PFN_vkGetPhysicalDeviceProperties2 get =
        instance->api_version >= VK_API_VERSION_1_1
            ? LAYER_INSTANCE_PROC(instance, GetPhysicalDeviceProperties2)
            : LAYER_INSTANCE_PROC(instance, GetPhysicalDeviceProperties2KHR);
    VkPhysicalDeviceDepthStencilResolveProperties resolves = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DEPTH_STENCIL_RESOLVE_PROPERTIES};
    /* Dynamic rendering requires the extension that this structure is from. */
    if (get && instance->has_properties2 && next->CmdBeginRendering)
        get(gpu, &(VkPhysicalDeviceProperties2){
                     .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &resolves});
    return resolves.independentResolveNone;
}

static void learn_features(struct layer_trial *trial, const void *chain)
{
    const VkPhysicalDeviceVulkan12Features *core =
        layer_find_struct(chain, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES);
    const VkPhysicalDeviceImagelessFramebufferFeatures *imageless =
        layer_find_struct(chain, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_IMAGELESS_FRAMEBUFFER_FEATURES);
    const VkPhysicalDeviceSeparateDepthStencilLayoutsFeatures *separate = layer_find_struct(
        chain, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SEPARATE_DEPTH_STENCIL_LAYOUTS_FEATURES);
    trial->has_imageless_framebuffers =
        (imageless && imageless->imagelessFramebuffer) || (core && core->imagelessFramebuffer);
    trial->has_separate_layouts = (separate && separate->separateDepthStencilLayouts) ||
                                  (core && core->separateDepthStencilLayouts);
}

static void install_hooks(struct layer_trial *trial, struct layer_dispatch *next)
{
    const struct cap_trial_mode *mode = cap_trial_mode(trial->core);
    trial_hook_render_passes(next);
    trial_hook_rendering(next);
    if (mode->poison) {
        trial_hook_pass_ends(next);
        trial_hook_poison(next);
    }
    if (mode->hash) {
        trial_hook_presents(next);
        trial_hook_readbacks(trial, next);
    }
}

void layer_trial_start(struct layer_device *device, const struct layer_instance *instance,
                       VkPhysicalDevice gpu, const VkDeviceCreateInfo *info)
{
    struct cap_trial *core = cap_stream_trial(device->stream);
    struct layer_trial *trial = core ? layer_object_new(device, sizeof(*trial)) : NULL;
    if (!trial)
        return;
    *trial = (struct layer_trial){
        .device = device,
        .core = core,
        .below = device->next,
        .wait_for_fences = (PFN_vkWaitForFences)device->get_proc(device->handle, "vkWaitForFences"),
        .gpu = gpu,
        .get_surface_capabilities =
            LAYER_INSTANCE_PROC(instance, GetPhysicalDeviceSurfaceCapabilitiesKHR),
        .may_resolve_one_aspect = may_resolve_one_aspect(instance, gpu, &device->next),
        .batches_end = &trial->batches,
    };
    learn_features(trial, info->pNext);
    pthread_mutex_init(&trial->objects_lock, NULL);
    pthread_mutex_init(&trial->batches_lock, NULL);
    cap_map_init(&trial->render_passes);
    cap_map_init(&trial->fill_passes);
    cap_map_init(&trial->fill_framebuffers);
    cap_map_init(&trial->swapchains);
    cap_map_init(&trial->swapchain_images);
    device->trial = trial;
    install_hooks(trial, &device->next);
}

void layer_trial_finish(struct layer_device *device)
{
    struct layer_trial *trial = device->trial;
    if (!trial)
        return;
    trial_finish_readbacks(trial);
    trial_finish_poison(trial);
    trial_finish_render_passes(trial);
    cap_map_finish(&trial->swapchain_images, NULL);
    cap_map_finish(&trial->swapchains, free);
    pthread_mutex_destroy(&trial->objects_lock);
    pthread_mutex_destroy(&trial->batches_lock);
    device->next = trial->below;
    device->trial = NULL;
    free(trial);
}

struct layer_trial_buffer *trial_buffer_of(struct layer_command_buffer *buffer)
{
    if (buffer->ignored)
        return NULL;
    if (!buffer->trial &&
        (buffer->trial = layer_object_new(buffer->device, sizeof(*buffer->trial))))
        buffer->trial->trial = buffer->device->trial;
    return buffer->trial;
}

void layer_trial_forget_buffer(struct layer_trial_buffer *buffer)
{
    trial_release_snapshots(&buffer->snapshots);
    free(buffer->snapshots.items);
    free(buffer->fills.items);
    free(buffer);
}
