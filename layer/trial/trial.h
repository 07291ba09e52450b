/* Trials on Vulkan. A trial puts its own functions into `device->next`, below the hooks that
 * record, so those neither know of it nor pay for it. */
#pragma once
#include "layer/device.h"

struct layer_trial_buffer;

/* Once the device has its stream and its `next`. Does nothing outside a trial. */
void layer_trial_start(struct layer_device *device, const struct layer_instance *instance,
                       VkPhysicalDevice gpu, const VkDeviceCreateInfo *info);

/* After the device's objects have been forgotten, and before its stream closes. */
void layer_trial_finish(struct layer_device *device);

void layer_trial_forget_buffer(struct layer_trial_buffer *buffer);
