/* Mesh shading and ray tracing. */
#include "tests/vulkan/harness/scene.h"

enum { W = 32, H = 32, BYTES = W * H * 4 };

static void draw_mesh(struct gpu *gpu)
{
    VkCommandBuffer commands = gpu->commands;
    const VkDrawMeshTasksIndirectCommandEXT draws[] = {{2, 1, 1}, {1, 1, 1}};
    VkBuffer buffer = buffer_create(gpu, sizeof draws, draws, 0).handle;
    const struct pass *pass = plain_pass(gpu, DYNAMIC_RENDERING, W, H);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS,
                      PIPELINE(pass, .shaders = {"one.task", "triangle.mesh", "flat.frag"}));

    IN_PASS(pass, FUNCTION(gpu, vkCmdDrawMeshTasksEXT)(commands, 2, 2, 1));
    IN_PASS(pass,
            FUNCTION(gpu, vkCmdDrawMeshTasksIndirectEXT)(commands, buffer, 0, 2, sizeof *draws));
    IN_PASS(pass, FUNCTION(gpu, vkCmdDrawMeshTasksIndirectCountEXT)(commands, buffer, 0, buffer, 0,
                                                                    2, sizeof *draws));
}

static void check_mesh(const struct outcome *outcome)
{
    EXPECT_PASSES(outcome->stream, {.draws = 1, .vertices = UNKNOWN, .store = BYTES},
                  {.draws = 2, .vertices = UNKNOWN, .store = BYTES},
                  {.draws = 1, .vertices = UNKNOWN, .store = BYTES});
    EXPECT_SHADERS(outcome, pass_at(outcome->stream, 1),
                   {.name = "one.task", .draws = 2, .vertices = UNKNOWN},
                   {.name = "triangle.mesh", .draws = 2, .vertices = UNKNOWN},
                   {.name = "flat.frag", .draws = 2, .vertices = UNKNOWN});
}

static VkPipeline ray_pipeline(struct gpu *gpu, const char *shader, VkPipeline library,
                               VkDeferredOperationKHR deferred)
{
    VkPipelineShaderStageCreateInfo stage = shader_stage(gpu, shader, false);
    VkRayTracingShaderGroupCreateInfoKHR group = {
        .sType = VK_STRUCTURE_TYPE_RAY_TRACING_SHADER_GROUP_CREATE_INFO_KHR,
        .closestHitShader = VK_SHADER_UNUSED_KHR,
        .anyHitShader = VK_SHADER_UNUSED_KHR,
        .intersectionShader = VK_SHADER_UNUSED_KHR};
    VkPipelineLibraryCreateInfoKHR libraries = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR,
        .libraryCount = 1,
        .pLibraries = &library};
    VkRayTracingPipelineInterfaceCreateInfoKHR interface = {
        .sType = VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_INTERFACE_CREATE_INFO_KHR};
    VkRayTracingPipelineCreateInfoKHR create = {
        .sType = VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_KHR,
        .flags = library ? 0 : VK_PIPELINE_CREATE_LIBRARY_BIT_KHR,
        .stageCount = 1,
        .pStages = &stage,
        .groupCount = 1,
        .pGroups = &group,
        .maxPipelineRayRecursionDepth = 1,
        .pLibraryInfo = library ? &libraries : NULL,
        .pLibraryInterface = &interface,
        .layout = gpu->layout};
    VkPipeline pipeline;
    VkResult result = FUNCTION(gpu, vkCreateRayTracingPipelinesKHR)(
        gpu->device, deferred, VK_NULL_HANDLE, 1, &create, NULL, &pipeline);
    require(result == VK_SUCCESS || result == VK_OPERATION_NOT_DEFERRED_KHR);
    gpu_own(gpu, VK_OBJECT_TYPE_PIPELINE, (uint64_t)pipeline);
    shader_stages_destroy(gpu, &stage, 1);
    return pipeline;
}

static void trace_rays(struct gpu *gpu, VkDeferredOperationKHR deferred)
{
    enum { HANDLE_SIZE = 32 };
    VkCommandBuffer commands = gpu->commands;
    VkPipeline library = ray_pipeline(gpu, "nothing.rmiss", VK_NULL_HANDLE, VK_NULL_HANDLE);
    VkPipeline pipeline = ray_pipeline(gpu, "count.rgen", library, deferred);

    struct tables {
        uint8_t raygen[HANDLE_SIZE];
        VkTraceRaysIndirectCommand2KHR trace;
    };
    struct buffer buffer = buffer_create(gpu, sizeof(struct tables), NULL,
                                         VK_BUFFER_USAGE_SHADER_BINDING_TABLE_BIT_KHR |
                                             VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT);
    struct tables *tables = buffer.bytes;
    VkDeviceAddress address = buffer_address(gpu, buffer);
    must(FUNCTION(gpu, vkGetRayTracingShaderGroupHandlesKHR)(gpu->device, pipeline, 0, 1,
                                                             HANDLE_SIZE, tables->raygen));
    tables->trace = (VkTraceRaysIndirectCommand2KHR){.raygenShaderRecordAddress = address,
                                                     .raygenShaderRecordSize = HANDLE_SIZE,
                                                     .width = 2,
                                                     .height = 2,
                                                     .depth = 1};
    const VkStridedDeviceAddressRegionKHR raygen = {address, HANDLE_SIZE, HANDLE_SIZE}, none = {0};

    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR, pipeline);
    counter_bind(gpu, commands);
    FUNCTION(gpu, vkCmdTraceRaysKHR)(commands, &raygen, &none, &none, &none, 8, 4, 2);
    FUNCTION(gpu, vkCmdTraceRaysIndirectKHR)
    (commands, &raygen, &none, &none, &none, address + offsetof(struct tables, trace.width));
    FUNCTION(gpu, vkCmdTraceRaysIndirect2KHR)(commands, address + offsetof(struct tables, trace));
    gpu_flush(gpu);
    *tables = (struct tables){0}; /* addresses differ between runs, and would spoil the digest */
}

static void draw_rays(struct gpu *gpu)
{
    trace_rays(gpu, VK_NULL_HANDLE);
}

/* Lavapipe declines to defer, so the pipeline exists at once. */
static void draw_rays_offered_deferral(struct gpu *gpu)
{
    VkDeferredOperationKHR deferred;
    must(FUNCTION(gpu, vkCreateDeferredOperationKHR)(gpu->device, NULL, &deferred));
    trace_rays(gpu, deferred);
    FUNCTION(gpu, vkDestroyDeferredOperationKHR)(gpu->device, deferred, NULL);
}

static void check_rays(const struct outcome *outcome)
{
    EXPECT_PASSES(
        outcome->stream, {.kind = "raytracing", .role = "ray tracing", .groups = 8 * 4 * 2},
        {.kind = "raytracing", .groups = UNKNOWN}, {.kind = "raytracing", .groups = UNKNOWN});
    EXPECT_SHADERS(outcome, pass_at(outcome->stream, 0), {.name = "count.rgen"},
                   {.name = "nothing.rmiss"});
}

static const char *const ray_extensions[] = {
    "VK_KHR_acceleration_structure",   "VK_KHR_deferred_host_operations", "VK_KHR_pipeline_library",
    "VK_KHR_ray_tracing_maintenance1", "VK_KHR_ray_tracing_pipeline",     NULL};

const struct scene scenes[] = {
    {SCENE(mesh), .gpu.extensions = STRINGS("VK_EXT_mesh_shader")},
    {SCENE(rays), .gpu.extensions = ray_extensions},
    {.name = "rays_offered_deferral",
     .draw = draw_rays_offered_deferral,
     .check = check_rays,
     .gpu.extensions = ray_extensions,
     .crashes_validation = "it loses a pipeline whose deferral was declined"},
    {0},
};
