/* Swapchains, whose images do not come from vkCreateImage. */
#pragma once
#include "layer/device.h"

/* A present reads the image. */
void layer_note_present(struct layer_device *device, VkSwapchainKHR handle, uint32_t index);
