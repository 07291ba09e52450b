/* Command buffers and submits. */
#include "tests/vulkan/harness/gpu.h"

VkCommandPool pool_create(struct gpu *gpu)
{
    VkCommandPoolCreateInfo create = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                      .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT};
    VkCommandPool pool;
    must(vkCreateCommandPool(gpu->device, &create, NULL, &pool));
    gpu_own(gpu, VK_OBJECT_TYPE_COMMAND_POOL, (uint64_t)pool);
    return pool;
}

VkCommandBuffer commands_allocate(const struct gpu *gpu, VkCommandPool pool,
                                  VkCommandBufferLevel level)
{
    VkCommandBufferAllocateInfo allocate = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                            .commandPool = pool,
                                            .level = level,
                                            .commandBufferCount = 1};
    VkCommandBuffer commands;
    must(vkAllocateCommandBuffers(gpu->device, &allocate, &commands));
    return commands;
}

void commands_restart(VkCommandBuffer commands, VkCommandBufferUsageFlags usage)
{
    VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                      .flags = usage};
    must(vkBeginCommandBuffer(commands, &begin));
}

VkCommandBuffer commands_begin(struct gpu *gpu, VkCommandBufferUsageFlags usage)
{
    VkCommandBuffer commands = commands_allocate(gpu, gpu->pool, VK_COMMAND_BUFFER_LEVEL_PRIMARY);
    commands_restart(commands, usage);
    return commands;
}

VkCommandBuffer secondary_begin(struct gpu *gpu, VkCommandBufferUsageFlags usage,
                                const VkCommandBufferInheritanceInfo *inheritance)
{
    VkCommandBufferInheritanceInfo nothing = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_INFO};
    VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                      .flags = usage,
                                      .pInheritanceInfo = inheritance ? inheritance : &nothing};
    VkCommandBuffer commands = commands_allocate(gpu, gpu->pool, VK_COMMAND_BUFFER_LEVEL_SECONDARY);
    must(vkBeginCommandBuffer(commands, &begin));
    return commands;
}

void secondary_end_and_execute(VkCommandBuffer parent, VkCommandBuffer secondary)
{
    must(vkEndCommandBuffer(secondary));
    vkCmdExecuteCommands(parent, 1, &secondary);
}

void full_barrier(VkCommandBuffer commands)
{
    VkMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                               .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                               .dstAccessMask =
                                   VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 1, &barrier, 0, NULL, 0, NULL);
}

void label_begin(const struct gpu *gpu, VkCommandBuffer commands, const char *name)
{
    VkDebugUtilsLabelEXT label = {.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_LABEL_EXT,
                                  .pLabelName = name};
    FUNCTION(gpu, vkCmdBeginDebugUtilsLabelEXT)(commands, &label);
}

void label_end(const struct gpu *gpu, VkCommandBuffer commands)
{
    FUNCTION(gpu, vkCmdEndDebugUtilsLabelEXT)(commands);
}

void gpu_run(const struct gpu *gpu, uint32_t count, const VkCommandBuffer *buffers)
{
    VkSubmitInfo batch = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                          .commandBufferCount = count,
                          .pCommandBuffers = buffers};
    must(vkQueueSubmit(gpu->queue, 1, &batch, VK_NULL_HANDLE));
    must(vkQueueWaitIdle(gpu->queue));
}

void gpu_flush(struct gpu *gpu)
{
    must(vkEndCommandBuffer(gpu->commands));
    gpu_run(gpu, 1, &gpu->commands);
    commands_restart(gpu->commands, 0);
}

VkSemaphore timeline_create(struct gpu *gpu)
{
    VkSemaphoreTypeCreateInfo type = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
                                      .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE};
    VkSemaphoreCreateInfo create = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO,
                                    .pNext = &type};
    VkSemaphore timeline;
    must(vkCreateSemaphore(gpu->device, &create, NULL, &timeline));
    gpu_own(gpu, VK_OBJECT_TYPE_SEMAPHORE, (uint64_t)timeline);
    return timeline;
}

void gpu_submit_after(const struct gpu *gpu, VkCommandBuffer commands, VkSemaphore timeline)
{
    VkTimelineSemaphoreSubmitInfo values = {.sType =
                                                VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO,
                                            .waitSemaphoreValueCount = 1,
                                            .pWaitSemaphoreValues = &(uint64_t){1}};
    VkSubmitInfo batch = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                          .pNext = &values,
                          .waitSemaphoreCount = 1,
                          .pWaitSemaphores = &timeline,
                          .pWaitDstStageMask =
                              &(VkPipelineStageFlags){VK_PIPELINE_STAGE_ALL_COMMANDS_BIT},
                          .commandBufferCount = 1,
                          .pCommandBuffers = &commands};
    must(vkQueueSubmit(gpu->queue, 1, &batch, VK_NULL_HANDLE));
}

void timeline_signal(const struct gpu *gpu, VkSemaphore timeline)
{
    VkSemaphoreSignalInfo signal = {
        .sType = VK_STRUCTURE_TYPE_SEMAPHORE_SIGNAL_INFO, .semaphore = timeline, .value = 1};
    must(vkSignalSemaphore(gpu->device, &signal));
}
