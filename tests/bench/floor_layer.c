/* The least that a layer can cost: it takes the calls that come with each draw, and forwards them.
 */
#include "tests/null_driver/small_layer.h"

#include <string.h>

#define FORWARDER(command, parameters, ...)                      \
    static PFN_##command next_##command;                         \
    static VKAPI_ATTR void VKAPI_CALL floor_##command parameters \
    {                                                            \
        next_##command(__VA_ARGS__);                             \
    }

FORWARDER(vkCmdBindPipeline,
          (VkCommandBuffer commands, VkPipelineBindPoint point, VkPipeline pipeline), commands,
          point, pipeline)

FORWARDER(vkCmdBindDescriptorSets,
          (VkCommandBuffer commands, VkPipelineBindPoint point, VkPipelineLayout layout,
           uint32_t first, uint32_t count, const VkDescriptorSet *sets, uint32_t offset_count,
           const uint32_t *offsets),
          commands, point, layout, first, count, sets, offset_count, offsets)

FORWARDER(vkCmdDraw,
          (VkCommandBuffer commands, uint32_t vertices, uint32_t instances, uint32_t first,
           uint32_t first_instance),
          commands, vertices, instances, first, first_instance)

VkResult small_layer_admit(const VkInstanceCreateInfo *info)
{
    (void)info;
    return VK_SUCCESS;
}

#define INTERCEPT(command)                          \
    if (strcmp(name, #command) == 0) {              \
        next_##command = (PFN_##command)next;       \
        return (PFN_vkVoidFunction)floor_##command; \
    }

PFN_vkVoidFunction small_layer_function(const char *name, PFN_vkVoidFunction next)
{
    INTERCEPT(vkCmdBindPipeline)
    INTERCEPT(vkCmdBindDescriptorSets)
    INTERCEPT(vkCmdDraw)
    return next;
}
