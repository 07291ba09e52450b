#include "tools/doctor/subject.h"

#include "tools/gpu/vulkan.h"
#include "tools/report/json.h"

#define VK(name) ((PFN_vk##name)gpu->vk->GetInstanceProcAddr(gpu->vk->instance, "vk" #name))
#define TRY(name, ...)                                     \
    do {                                                   \
        VkResult result = VK(name)(__VA_ARGS__);           \
        if (result != VK_SUCCESS)                          \
            return gpu_vulkan_failure("vk" #name, result); \
    } while (0)

struct scene {
    VkImage image;
    VkDeviceMemory memory;
    VkImageView view;
    VkRenderPass pass;
    VkFramebuffer framebuffer;
    VkCommandPool pool;
};

static json_t *version_text(uint32_t version)
{
    return json_sprintf("%u.%u.%u", VK_API_VERSION_MAJOR(version), VK_API_VERSION_MINOR(version),
                        VK_API_VERSION_PATCH(version));
}

char *subject_list_vulkan(json_t *facts)
{
    char *why = NULL;
    struct gpu_vulkan *vk = gpu_vulkan_open(NULL, &why);
    if (!vk)
        return why;
    uint32_t version = VK_API_VERSION_1_0;
    PFN_vkEnumerateInstanceVersion get_version =
        (PFN_vkEnumerateInstanceVersion)vk->GetInstanceProcAddr(NULL, "vkEnumerateInstanceVersion");
    if (get_version)
        get_version(&version);
    json_t *devices = json_array();
    for (guint i = 0; i < vk->adapters->len; i++) {
        const struct gpu_adapter *adapter = &g_array_index(vk->adapters, struct gpu_adapter, i);
        uint32_t api = adapter->properties.apiVersion;
        json_array_append_new(
            devices,
            json_pack("{so so so sb}", "name", json_text(adapter->properties.deviceName), "driver",
                      json_text(adapter->driver), "version", version_text(api), "can_draw",
                      api >= VK_API_VERSION_1_1 && adapter->queue_family != UINT32_MAX));
    }
    json_object_set_new(facts, "loader", version_text(version));
    json_object_set_new(facts, "devices", devices);
    gpu_vulkan_close(vk);
    return NULL;
}

static char *make_image(const struct gpu_device *gpu, struct scene *scene)
{
    const VkImageCreateInfo image = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .imageType = VK_IMAGE_TYPE_2D,
        .format = VK_FORMAT_R8G8B8A8_UNORM,
        .extent = {SUBJECT_SIZE, SUBJECT_SIZE, 1},
        .mipLevels = 1,
        .arrayLayers = 1,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT,
    };
    TRY(CreateImage, gpu->handle, &image, NULL, &scene->image);
    VkMemoryRequirements needs;
    VK(GetImageMemoryRequirements)(gpu->handle, scene->image, &needs);
    const VkMemoryAllocateInfo memory = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
        .allocationSize = needs.size,
        .memoryTypeIndex = (uint32_t)g_bit_nth_lsf(needs.memoryTypeBits, -1),
    };
    TRY(AllocateMemory, gpu->handle, &memory, NULL, &scene->memory);
    TRY(BindImageMemory, gpu->handle, scene->image, scene->memory, 0);
    const VkImageViewCreateInfo view = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
        .image = scene->image,
        .viewType = VK_IMAGE_VIEW_TYPE_2D,
        .format = image.format,
        .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1},
    };
    TRY(CreateImageView, gpu->handle, &view, NULL, &scene->view);
    return NULL;
}

static char *make_pass(const struct gpu_device *gpu, struct scene *scene)
{
    const VkAttachmentReference color = {0, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
    const VkRenderPassCreateInfo pass = {
        .sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
        .attachmentCount = 1,
        .pAttachments = &(VkAttachmentDescription){.format = VK_FORMAT_R8G8B8A8_UNORM,
                                                   .samples = VK_SAMPLE_COUNT_1_BIT,
                                                   .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                                   .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
                                                   .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                                                   .finalLayout = color.layout},
        .subpassCount = 1,
        .pSubpasses =
            &(VkSubpassDescription){.colorAttachmentCount = 1, .pColorAttachments = &color},
    };
    TRY(CreateRenderPass, gpu->handle, &pass, NULL, &scene->pass);
    const VkFramebufferCreateInfo framebuffer = {
        .sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
        .renderPass = scene->pass,
        .attachmentCount = 1,
        .pAttachments = &scene->view,
        .width = SUBJECT_SIZE,
        .height = SUBJECT_SIZE,
        .layers = 1,
    };
    TRY(CreateFramebuffer, gpu->handle, &framebuffer, NULL, &scene->framebuffer);
    return NULL;
}

static char *run_pass(const struct gpu_device *gpu, struct scene *scene)
{
    const VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                          .queueFamilyIndex = gpu->adapter->queue_family};
    TRY(CreateCommandPool, gpu->handle, &pool, NULL, &scene->pool);
    const VkCommandBufferAllocateInfo one = {.sType =
                                                 VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                             .commandPool = scene->pool,
                                             .commandBufferCount = 1};
    VkCommandBuffer commands;
    TRY(AllocateCommandBuffers, gpu->handle, &one, &commands);
    const VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    TRY(BeginCommandBuffer, commands, &begin);
    const VkRenderPassBeginInfo pass = {
        .sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
        .renderPass = scene->pass,
        .framebuffer = scene->framebuffer,
        .renderArea = {{0, 0}, {SUBJECT_SIZE, SUBJECT_SIZE}},
        .clearValueCount = 1,
        .pClearValues = &(VkClearValue){.color = {.float32 = {0}}},
    };
    VK(CmdBeginRenderPass)(commands, &pass, VK_SUBPASS_CONTENTS_INLINE);
    VK(CmdEndRenderPass)(commands);
    TRY(EndCommandBuffer, commands);
    const VkSubmitInfo submit = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                                 .commandBufferCount = 1,
                                 .pCommandBuffers = &commands};
    TRY(QueueSubmit, gpu->queue, 1, &submit, VK_NULL_HANDLE);
    TRY(QueueWaitIdle, gpu->queue);
    return NULL;
}

static char *run_scene(const struct gpu_device *gpu)
{
    struct scene scene = {0};
    char *why = make_image(gpu, &scene);
    why = why ? why : make_pass(gpu, &scene);
    why = why ? why : run_pass(gpu, &scene);
    VK(DestroyCommandPool)(gpu->handle, scene.pool, NULL);
    VK(DestroyFramebuffer)(gpu->handle, scene.framebuffer, NULL);
    VK(DestroyRenderPass)(gpu->handle, scene.pass, NULL);
    VK(DestroyImageView)(gpu->handle, scene.view, NULL);
    VK(DestroyImage)(gpu->handle, scene.image, NULL);
    VK(FreeMemory)(gpu->handle, scene.memory, NULL);
    return why;
}

char *subject_run_vulkan(unsigned device)
{
    char *why = NULL;
    struct gpu_vulkan *vk = gpu_vulkan_open(NULL, &why);
    if (!vk)
        return why;
    struct gpu_device *gpu = NULL;
    if (device < vk->adapters->len)
        gpu = gpu_device_open(vk, &g_array_index(vk->adapters, struct gpu_adapter, device),
                              GPU_TO_DRAW, &why);
    else
        why = g_strdup("the device has disappeared");
    if (gpu)
        why = run_scene(gpu);
    gpu_device_close(gpu);
    gpu_vulkan_close(vk);
    return why;
}
