/* Instances, devices and the objects they own. */
#include "tests/vulkan/harness/gpu.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <xxhash.h>

struct owned {
    struct owned *older;
    VkObjectType type; /* unknown for host memory */
    uint64_t handle;
    const void *mapped;
    size_t mapped_size;
    max_align_t host_memory[];
};

#define FEATURES(extension, type)                                  \
    {                                                              \
        "VK_" #extension, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##type \
    }

static const struct {
    const char *extension;
    VkStructureType type;
} extension_features[] = {
    FEATURES(EXT_conditional_rendering, CONDITIONAL_RENDERING_FEATURES_EXT),
    FEATURES(EXT_descriptor_buffer, DESCRIPTOR_BUFFER_FEATURES_EXT),
    FEATURES(EXT_graphics_pipeline_library, GRAPHICS_PIPELINE_LIBRARY_FEATURES_EXT),
    FEATURES(EXT_mesh_shader, MESH_SHADER_FEATURES_EXT),
    FEATURES(EXT_multi_draw, MULTI_DRAW_FEATURES_EXT),
    FEATURES(EXT_multisampled_render_to_single_sampled,
             MULTISAMPLED_RENDER_TO_SINGLE_SAMPLED_FEATURES_EXT),
    FEATURES(EXT_transform_feedback, TRANSFORM_FEEDBACK_FEATURES_EXT),
    FEATURES(EXT_vertex_input_dynamic_state, VERTEX_INPUT_DYNAMIC_STATE_FEATURES_EXT),
    FEATURES(KHR_acceleration_structure, ACCELERATION_STRUCTURE_FEATURES_KHR),
    FEATURES(KHR_dynamic_rendering, DYNAMIC_RENDERING_FEATURES),
    FEATURES(KHR_imageless_framebuffer, IMAGELESS_FRAMEBUFFER_FEATURES),
    FEATURES(KHR_ray_tracing_maintenance1, RAY_TRACING_MAINTENANCE_1_FEATURES_KHR),
    FEATURES(KHR_ray_tracing_pipeline, RAY_TRACING_PIPELINE_FEATURES_KHR),
    FEATURES(KHR_synchronization2, SYNCHRONIZATION_2_FEATURES),
#ifdef HAVE_CURRENT_HEADERS
    FEATURES(EXT_host_image_copy, HOST_IMAGE_COPY_FEATURES),
    FEATURES(EXT_nested_command_buffer, NESTED_COMMAND_BUFFER_FEATURES_EXT),
    FEATURES(EXT_shader_object, SHADER_OBJECT_FEATURES_EXT),
    FEATURES(KHR_maintenance5, MAINTENANCE_5_FEATURES),
    FEATURES(KHR_maintenance6, MAINTENANCE_6_FEATURES),
    FEATURES(KHR_maintenance10, MAINTENANCE_10_FEATURES_KHR),
#endif
};

/* Room for any of those structures. */
struct features {
    VkBaseOutStructure header;
    VkBool32 supported[16];
};

static struct owned *own(struct gpu *gpu, size_t host_size)
{
    struct owned *owned = calloc(1, sizeof *owned + host_size);
    require(owned);
    owned->older = gpu->owned;
    gpu->owned = owned;
    return owned;
}

void gpu_own(struct gpu *gpu, VkObjectType type, uint64_t handle)
{
    struct owned *owned = own(gpu, 0);
    owned->type = type;
    owned->handle = handle;
}

void *gpu_allocate(struct gpu *gpu, size_t size)
{
    return own(gpu, size)->host_memory;
}

static VkInstance create_instance(struct gpu_info info)
{
    const char *layers[4], *extensions[3];
    VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                     .apiVersion =
                                         info.version ? info.version : VK_API_VERSION_1_3};
    VkInstanceCreateInfo create = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                   .pApplicationInfo = &application,
                                   .ppEnabledLayerNames = layers,
                                   .ppEnabledExtensionNames = extensions};

    const char *wanted = getenv(SCENE_LAYERS_VARIABLE);
    struct text names = text_format("%s", wanted ? wanted : "");
    for (char *rest = wanted ? names.chars : NULL; rest;) {
        require(create.enabledLayerCount < COUNT_OF(layers));
        layers[create.enabledLayerCount++] = strsep(&rest, ":");
    }
    if (!info.version)
        extensions[create.enabledExtensionCount++] = "VK_EXT_debug_utils";
    if (info.presents) {
        extensions[create.enabledExtensionCount++] = "VK_KHR_surface";
        extensions[create.enabledExtensionCount++] = "VK_KHR_xcb_surface";
    }
    VkInstance instance;
    must(vkCreateInstance(&create, NULL, &instance));
    return instance;
}

static void *chain_features(struct gpu *gpu, const char *extension, void *chain)
{
    for (size_t i = 0; i < COUNT_OF(extension_features); i++) {
        if (strcmp(extension_features[i].extension, extension) != 0)
            continue;
        struct features *features = gpu_allocate(gpu, sizeof *features);
        features->header.sType = extension_features[i].type;
        VkPhysicalDeviceFeatures2 query = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
                                           .pNext = features};
        vkGetPhysicalDeviceFeatures2(gpu->physical_device, &query);
        features->header.pNext = chain;
        return features;
    }
    return chain;
}

/* Enables no more than scenes use, so that validation sees it if the layer relies on the rest. */
static void create_device(struct gpu *gpu)
{
    VkPhysicalDeviceVulkan13Features features_1_3 = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
        .synchronization2 = VK_TRUE,
        .dynamicRendering = VK_TRUE,
        .maintenance4 = VK_TRUE};
    VkPhysicalDeviceVulkan12Features features_1_2 = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
        .pNext = &features_1_3,
        .drawIndirectCount = VK_TRUE,
        .descriptorBindingSampledImageUpdateAfterBind = gpu->info.updates_after_bind,
        .imagelessFramebuffer = VK_TRUE,
        .separateDepthStencilLayouts = gpu->info.separates_layouts,
        .timelineSemaphore = VK_TRUE,
        .bufferDeviceAddress = VK_TRUE};
    VkPhysicalDeviceVulkan11Features features_1_1 = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES,
        .pNext = &features_1_2,
        .multiview = VK_TRUE};
    VkPhysicalDeviceFeatures features = {.independentBlend = VK_TRUE,
                                         .geometryShader = VK_TRUE,
                                         .tessellationShader = VK_TRUE,
                                         .multiDrawIndirect = VK_TRUE,
                                         .samplerAnisotropy = VK_TRUE,
                                         .fragmentStoresAndAtomics = VK_TRUE,
                                         .textureCompressionBC = VK_TRUE,
                                         .pipelineStatisticsQuery = gpu->info.counts_statistics};

    void *chain = gpu->info.version ? NULL : &features_1_1;
    uint32_t extension_count = 0;
    for (; gpu->info.extensions && gpu->info.extensions[extension_count]; extension_count++)
        chain = chain_features(gpu, gpu->info.extensions[extension_count], chain);

    VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                     .queueCount = 1,
                                     .pQueuePriorities = &(float){1}};
    VkDeviceCreateInfo create = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                 .pNext = chain,
                                 .queueCreateInfoCount = 1,
                                 .pQueueCreateInfos = &queue,
                                 .enabledExtensionCount = extension_count,
                                 .ppEnabledExtensionNames = gpu->info.extensions,
                                 .pEnabledFeatures = &features};
    must(vkCreateDevice(gpu->physical_device, &create, NULL, &gpu->device));
    vkGetDeviceQueue(gpu->device, 0, 0, &gpu->queue);
}

static struct gpu *open_device(struct gpu_info info, VkInstance instance, bool owns_instance)
{
    struct gpu *gpu = malloc(sizeof *gpu);
    require(gpu);
    *gpu = (struct gpu){.info = info, .instance = instance, .owns_instance = owns_instance};
    must(vkEnumeratePhysicalDevices(instance, &(uint32_t){1}, &gpu->physical_device));
    create_device(gpu);

    VkPushConstantRange address = {VK_SHADER_STAGE_ALL, 0, sizeof(VkDeviceAddress)};
    VkPipelineLayoutCreateInfo layout = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                         .pushConstantRangeCount = 1,
                                         .pPushConstantRanges = &address};
    must(vkCreatePipelineLayout(gpu->device, &layout, NULL, &gpu->layout));
    gpu_own(gpu, VK_OBJECT_TYPE_PIPELINE_LAYOUT, (uint64_t)gpu->layout);
    gpu->pool = pool_create(gpu);
    gpu->commands = commands_begin(gpu, 0);
    return gpu;
}

struct gpu *gpu_open(struct gpu_info info)
{
    return open_device(info, create_instance(info), true);
}

struct gpu *gpu_open_sibling(const struct gpu *first)
{
    return open_device(first->info, first->instance, false);
}

static void destroy(const struct gpu *gpu, const struct owned *owned)
{
#define DESTROY(type, Type)                                                         \
    case VK_OBJECT_TYPE_##type:                                                     \
        FUNCTION(gpu, vkDestroy##Type)(gpu->device, (Vk##Type)owned->handle, NULL); \
        break

    /* NOLINTBEGIN(performance-no-int-to-ptr): Vulkan's own way to hold any handle */
    switch (owned->type) {
        DESTROY(BUFFER, Buffer);
        DESTROY(COMMAND_POOL, CommandPool);
        DESTROY(DESCRIPTOR_POOL, DescriptorPool);
        DESTROY(DESCRIPTOR_SET_LAYOUT, DescriptorSetLayout);
        DESTROY(DESCRIPTOR_UPDATE_TEMPLATE, DescriptorUpdateTemplate);
        DESTROY(FRAMEBUFFER, Framebuffer);
        DESTROY(IMAGE, Image);
        DESTROY(IMAGE_VIEW, ImageView);
        DESTROY(PIPELINE, Pipeline);
        DESTROY(PIPELINE_LAYOUT, PipelineLayout);
        DESTROY(QUERY_POOL, QueryPool);
        DESTROY(RENDER_PASS, RenderPass);
        DESTROY(SAMPLER, Sampler);
        DESTROY(SEMAPHORE, Semaphore);
        DESTROY(SHADER_MODULE, ShaderModule);
#ifdef HAVE_CURRENT_HEADERS
        DESTROY(SHADER_EXT, ShaderEXT);
#endif
    case VK_OBJECT_TYPE_DEVICE_MEMORY:
        vkFreeMemory(gpu->device, (VkDeviceMemory)owned->handle, NULL);
        break;
    default:
        require(owned->type == VK_OBJECT_TYPE_UNKNOWN);
    }
    /* NOLINTEND(performance-no-int-to-ptr) */
#undef DESTROY
}

void gpu_print_digest(const struct gpu *gpu)
{
    uint64_t digest = 0;
    for (const struct owned *owned = gpu->owned; owned; owned = owned->older) {
        if (owned->mapped)
            digest = XXH3_64bits_withSeed(owned->mapped, owned->mapped_size, digest);
    }
    printf("pixels %" PRIu64 "\n", digest);
}

void gpu_close(struct gpu *gpu)
{
    gpu_flush(gpu);
    if (!gpu->hides_digest)
        gpu_print_digest(gpu);
    while (gpu->owned) {
        struct owned *owned = gpu->owned;
        destroy(gpu, owned);
        gpu->owned = owned->older;
        free(owned);
    }
    vkDestroyDevice(gpu->device, NULL);
    if (gpu->owns_instance)
        vkDestroyInstance(gpu->instance, NULL);
    free(gpu);
}

/* All of lavapipe's memory can be mapped. Reading it directly shows every sample of every image,
 * and adds no readback pass to the scene. */
VkDeviceMemory gpu_memory(struct gpu *gpu, VkMemoryRequirements requirements, void **mapped)
{
    VkMemoryAllocateFlagsInfo addressable = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                             .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    VkMemoryAllocateInfo allocate = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                     .pNext = gpu->info.version ? NULL : &addressable,
                                     .allocationSize = requirements.size};
    VkDeviceMemory memory;
    must(vkAllocateMemory(gpu->device, &allocate, NULL, &memory));
    must(vkMapMemory(gpu->device, memory, 0, VK_WHOLE_SIZE, 0, mapped));
    memset(*mapped, 0x3c, requirements.size); /* a small positive number in every float format */

    gpu_own(gpu, VK_OBJECT_TYPE_DEVICE_MEMORY, (uint64_t)memory);
    gpu->owned->mapped = *mapped;
    gpu->owned->mapped_size = requirements.size;
    return memory;
}

PFN_vkVoidFunction gpu_function(const struct gpu *gpu, const char *name)
{
    PFN_vkVoidFunction function = NULL;
    if (gpu->info.version)
        function = vkGetDeviceProcAddr(gpu->device, text_format("%sKHR", name).chars);
    if (!function)
        function = vkGetDeviceProcAddr(gpu->device, name);
    if (!function)
        fail_test("the device has no %s", name);
    return function;
}

void gpu_name(const struct gpu *gpu, VkObjectType type, uint64_t handle, const char *name)
{
    VkDebugUtilsObjectNameInfoEXT info = {.sType =
                                              VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT,
                                          .objectType = type,
                                          .objectHandle = handle,
                                          .pObjectName = name};
    must(FUNCTION(gpu, vkSetDebugUtilsObjectNameEXT)(gpu->device, &info));
}
