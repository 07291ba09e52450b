/* A device that takes any shader its adapter can run. */
#include "tools/gpu/vulkan.h"

#define FEATURES(tag, name) VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##tag, sizeof(VkPhysicalDevice##name)

static const struct capability {
    const char *extension; /* NULL if it is part of the version */
    uint32_t version;      /* that it needs */
    VkStructureType type;  /* of its features; 0 if it has none */
    size_t size;
} capabilities[] = {
    {NULL, VK_API_VERSION_1_2, FEATURES(VULKAN_1_1_FEATURES, Vulkan11Features)},
    {NULL, VK_API_VERSION_1_2, FEATURES(VULKAN_1_2_FEATURES, Vulkan12Features)},
    {NULL, VK_API_VERSION_1_3, FEATURES(VULKAN_1_3_FEATURES, Vulkan13Features)},
    {"VK_KHR_pipeline_executable_properties", 0,
     FEATURES(PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR,
              PipelineExecutablePropertiesFeaturesKHR)},
    {"VK_KHR_shader_clock", 0, FEATURES(SHADER_CLOCK_FEATURES_KHR, ShaderClockFeaturesKHR)},
    {"VK_KHR_fragment_shader_barycentric", 0,
     FEATURES(FRAGMENT_SHADER_BARYCENTRIC_FEATURES_KHR, FragmentShaderBarycentricFeaturesKHR)},
    {"VK_EXT_fragment_shader_interlock", 0,
     FEATURES(FRAGMENT_SHADER_INTERLOCK_FEATURES_EXT, FragmentShaderInterlockFeaturesEXT)},
    {"VK_EXT_shader_atomic_float", 0,
     FEATURES(SHADER_ATOMIC_FLOAT_FEATURES_EXT, ShaderAtomicFloatFeaturesEXT)},
    {"VK_EXT_shader_image_atomic_int64", 0,
     FEATURES(SHADER_IMAGE_ATOMIC_INT64_FEATURES_EXT, ShaderImageAtomicInt64FeaturesEXT)},
    {"VK_EXT_transform_feedback", 0,
     FEATURES(TRANSFORM_FEEDBACK_FEATURES_EXT, TransformFeedbackFeaturesEXT)},
    {"VK_EXT_shader_stencil_export", 0, 0, 0},
    {"VK_EXT_shader_subgroup_ballot", 0, 0, 0},
    {"VK_EXT_shader_subgroup_vote", 0, 0, 0},
    {"VK_EXT_post_depth_coverage", 0, 0, 0},
    {"VK_KHR_shader_non_semantic_info", 0, 0, 0},
    {"VK_EXT_mesh_shader", VK_API_VERSION_1_2,
     FEATURES(MESH_SHADER_FEATURES_EXT, MeshShaderFeaturesEXT)},
    {"VK_KHR_deferred_host_operations", VK_API_VERSION_1_2, 0, 0},
    {"VK_KHR_acceleration_structure", VK_API_VERSION_1_2,
     FEATURES(ACCELERATION_STRUCTURE_FEATURES_KHR, AccelerationStructureFeaturesKHR)},
    {"VK_KHR_ray_query", VK_API_VERSION_1_2, FEATURES(RAY_QUERY_FEATURES_KHR, RayQueryFeaturesKHR)},
    {"VK_KHR_ray_tracing_pipeline", VK_API_VERSION_1_2,
     FEATURES(RAY_TRACING_PIPELINE_FEATURES_KHR, RayTracingPipelineFeaturesKHR)},
};

static void settle_features(struct gpu_device *device, VkPhysicalDeviceFeatures2 *features,
                            enum gpu_purpose purpose)
{
    features->features.robustBufferAccess &= purpose == GPU_TO_DRAW;
    device->features = features->features;
    for (VkBaseOutStructure *link = features->pNext; link; link = link->pNext) {
        if (link->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES) {
            ((VkPhysicalDeviceVulkan13Features *)link)->robustImageAccess &= purpose == GPU_TO_DRAW;
        } else if (link->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MESH_SHADER_FEATURES_EXT) {
            VkPhysicalDeviceMeshShaderFeaturesEXT *mesh = (void *)link;
            /* The first needs an extension that is off; the second adds code to shaders. */
            mesh->primitiveFragmentShadingRateMeshShader = mesh->meshShaderQueries = VK_FALSE;
            device->has_mesh_shaders = mesh->meshShader;
            device->has_task_shaders = mesh->taskShader;
        } else if (link->sType ==
                   VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RAY_TRACING_PIPELINE_FEATURES_KHR) {
            device->has_ray_tracing =
                ((VkPhysicalDeviceRayTracingPipelineFeaturesKHR *)link)->rayTracingPipeline;
        }
    }
}

struct gpu_device *gpu_device_open(const struct gpu_vulkan *vulkan,
                                   const struct gpu_adapter *adapter, enum gpu_purpose purpose,
                                   char **why)
{
    uint32_t version = adapter->properties.apiVersion;
    if (version < VK_API_VERSION_1_1 || adapter->queue_family == UINT32_MAX) {
        *why = g_strdup_printf("%s lacks Vulkan 1.1 or a graphics queue",
                               adapter->properties.deviceName);
        return NULL;
    }

    g_autoptr(GPtrArray) extensions = g_ptr_array_new();
    g_autoptr(GPtrArray) links = g_ptr_array_new_with_free_func(g_free);
    VkPhysicalDeviceFeatures2 features = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2};
    for (size_t i = 0; i < G_N_ELEMENTS(capabilities); i++) {
        const struct capability *capability = &capabilities[i];
        if (version < capability->version ||
            (capability->extension && !gpu_adapter_has(adapter, capability->extension)))
            continue;
        if (capability->extension)
            g_ptr_array_add(extensions, (char *)capability->extension);
        if (capability->size) {
            VkBaseOutStructure *link = g_malloc0(capability->size);
            *link = (VkBaseOutStructure){capability->type, features.pNext};
            features.pNext = link;
            g_ptr_array_add(links, link);
        }
    }
    struct gpu_device *device = g_new(struct gpu_device, 1);
    *device = (struct gpu_device){.vk = vulkan, .adapter = adapter};
    vulkan->GetPhysicalDeviceFeatures2(adapter->handle, &features);
    settle_features(device, &features, purpose);

    const VkDeviceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
        .pNext = &features,
        .queueCreateInfoCount = 1,
        .pQueueCreateInfos =
            &(VkDeviceQueueCreateInfo){.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                       .queueFamilyIndex = adapter->queue_family,
                                       .queueCount = 1,
                                       .pQueuePriorities = &(float){1}},
        .enabledExtensionCount = extensions->len,
        .ppEnabledExtensionNames = (const char *const *)extensions->pdata,
    };
    VkResult result = vulkan->CreateDevice(adapter->handle, &info, NULL, &device->handle);
    if (result != VK_SUCCESS) {
        *why = gpu_vulkan_failure("vkCreateDevice", result);
        g_free(device);
        return NULL;
    }
    vulkan->GetDeviceQueue(device->handle, adapter->queue_family, 0, &device->queue);
    return device;
}

void gpu_device_close(struct gpu_device *device)
{
    if (device)
        device->vk->DestroyDevice(device->handle, NULL);
    g_free(device);
}
