/* Lets any call fail that the layer makes to the driver. Where that was the app's own call passed
 * on, the app must get the error, and then tries again. */
#include "layer/dispatch.h"
#include "tests/faults/probe.h"

#include <string.h>

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define CREATES(X, Name, Info, Handle) \
    X(Name, (VkDevice a, const Info *b, const VkAllocationCallbacks *c, Handle *d), (a, b, c, d))

#define FALLIBLE(X)                                                                               \
    CREATES(X, CreateQueryPool, VkQueryPoolCreateInfo, VkQueryPool)                               \
    CREATES(X, CreateCommandPool, VkCommandPoolCreateInfo, VkCommandPool)                         \
    CREATES(X, CreateFence, VkFenceCreateInfo, VkFence)                                           \
    CREATES(X, CreateEvent, VkEventCreateInfo, VkEvent)                                           \
    CREATES(X, CreateBuffer, VkBufferCreateInfo, VkBuffer)                                        \
    CREATES(X, CreateImage, VkImageCreateInfo, VkImage)                                           \
    CREATES(X, CreateImageView, VkImageViewCreateInfo, VkImageView)                               \
    CREATES(X, CreateSampler, VkSamplerCreateInfo, VkSampler)                                     \
    CREATES(X, CreateFramebuffer, VkFramebufferCreateInfo, VkFramebuffer)                         \
    CREATES(X, CreateRenderPass, VkRenderPassCreateInfo, VkRenderPass)                            \
    CREATES(X, CreateShaderModule, VkShaderModuleCreateInfo, VkShaderModule)                      \
    CREATES(X, CreateDescriptorPool, VkDescriptorPoolCreateInfo, VkDescriptorPool)                \
    CREATES(X, CreateSwapchainKHR, VkSwapchainCreateInfoKHR, VkSwapchainKHR)                      \
    CREATES(X, AllocateMemory, VkMemoryAllocateInfo, VkDeviceMemory)                              \
    X(AllocateDescriptorSets,                                                                     \
      (VkDevice a, const VkDescriptorSetAllocateInfo *b, VkDescriptorSet *c), (a, b, c))          \
    X(AllocateCommandBuffers,                                                                     \
      (VkDevice a, const VkCommandBufferAllocateInfo *b, VkCommandBuffer *c), (a, b, c))          \
    X(BindBufferMemory, (VkDevice a, VkBuffer b, VkDeviceMemory c, VkDeviceSize d), (a, b, c, d)) \
    X(MapMemory,                                                                                  \
      (VkDevice a, VkDeviceMemory b, VkDeviceSize c, VkDeviceSize d, VkFlags e, void **f),        \
      (a, b, c, d, e, f))                                                                         \
    X(BeginCommandBuffer, (VkCommandBuffer a, const VkCommandBufferBeginInfo *b), (a, b))         \
    X(EndCommandBuffer, (VkCommandBuffer a), (a))                                                 \
    X(QueueSubmit, (VkQueue a, uint32_t b, const VkSubmitInfo *c, VkFence d), (a, b, c, d))       \
    X(GetFenceStatus, (VkDevice a, VkFence b), (a, b))                                            \
    X(ResetFences, (VkDevice a, uint32_t b, const VkFence *c), (a, b, c))

/* The function whose call below the layer failed last. */
static _Thread_local const char *failed;

#define DEFINE(Name, parameters, arguments)                                    \
    static PFN_vk##Name driver_##Name, hook_##Name;                            \
    static VKAPI_ATTR VkResult VKAPI_CALL below_##Name parameters              \
    {                                                                          \
        if (!probe_strikes(FAULT_DRIVER_CALL))                                 \
            return driver_##Name arguments;                                    \
        failed = #Name;                                                        \
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;                                  \
    }                                                                          \
    static VKAPI_ATTR VkResult VKAPI_CALL above_##Name parameters              \
    {                                                                          \
        failed = "";                                                           \
        VkResult result = hook_##Name arguments;                               \
        if (result == VK_ERROR_OUT_OF_DEVICE_MEMORY && !strcmp(failed, #Name)) \
            result = hook_##Name arguments;                                    \
        return result;                                                         \
    }
FALLIBLE(DEFINE)
/* NOLINTEND(bugprone-macro-parentheses) */

WRAP(void, layer_dispatch_load,
     (struct layer_dispatch * next, PFN_vkGetDeviceProcAddr get, VkDevice device,
      const VkDeviceCreateInfo *info))
{
    real_layer_dispatch_load(next, get, device, info);
    if (!probe.faults[FAULT_DRIVER_CALL].first)
        return;
#define PUT_BELOW(Name, ...)    \
    driver_##Name = next->Name; \
    next->Name = below_##Name;
    FALLIBLE(PUT_BELOW)
}

WRAP(PFN_vkVoidFunction, layer_device_hook, (const char *name))
{
    PFN_vkVoidFunction hook = real_layer_device_hook(name);
    if (!hook || !probe.faults[FAULT_DRIVER_CALL].first)
        return hook;
#define PUT_ABOVE(Name, ...)                     \
    if (strcmp(name, "vk" #Name) == 0) {         \
        hook_##Name = (PFN_vk##Name)hook;        \
        return (PFN_vkVoidFunction)above_##Name; \
    }
    FALLIBLE(PUT_ABOVE)
    return hook;
}
