/* The next layer's functions, and our hooks, both generated from commands.def. */
#pragma once
#include <stdbool.h>
#include <vulkan/vk_layer.h>

/* These are hooked under their core names, which older headers lack. */
#ifndef VK_VERSION_1_4
typedef PFN_vkCmdPushDescriptorSetKHR PFN_vkCmdPushDescriptorSet;
typedef PFN_vkCmdPushDescriptorSetWithTemplateKHR PFN_vkCmdPushDescriptorSetWithTemplate;
#ifdef VK_KHR_maintenance6
typedef PFN_vkCmdBindDescriptorSets2KHR PFN_vkCmdBindDescriptorSets2;
typedef PFN_vkCmdPushDescriptorSet2KHR PFN_vkCmdPushDescriptorSet2;
typedef PFN_vkCmdPushDescriptorSetWithTemplate2KHR PFN_vkCmdPushDescriptorSetWithTemplate2;
#endif
#endif

struct layer_dispatch {
#define HOOK(name) PFN_vk##name name;
#define CALL(name) HOOK(name)
#define ALIAS(name, suffix, extension)
#include "layer/commands.def"
};

#define LAYER_DECLARE_HOOK(name) __typeof__(*(PFN_vk##name)0) layer_##name;
#define HOOK(name) LAYER_DECLARE_HOOK(name)
#define CALL(name)
#define ALIAS(name, suffix, extension)
#include "layer/commands.def"
LAYER_DECLARE_HOOK(CreateInstance)
LAYER_DECLARE_HOOK(DestroyInstance)
LAYER_DECLARE_HOOK(CreateDevice)

void layer_dispatch_load(struct layer_dispatch *next, PFN_vkGetDeviceProcAddr get, VkDevice device,
                         const VkDeviceCreateInfo *info);

/* Our hook for a device command, or NULL. */
PFN_vkVoidFunction layer_device_hook(const char *name);

/* The first structure of this type in a pNext chain, or NULL. */
static inline const void *layer_find_struct(const void *chain, VkStructureType type)
{
    const VkBaseInStructure *node = chain;
    while (node && node->sType != type)
        node = node->pNext;
    return node;
}
