/* Pipelines, each reduced to its program: the set of its shaders. */
#include "capture/shader_order.h"
#include "layer/command_buffer.h"
#include "layer/shaders.h"

#include <stdlib.h>
#include <string.h>

struct layer_pipeline {
    struct layer_object object;
    uint32_t program;
    struct layer_pipeline_state state;
    uint32_t count;
    struct cap_shader shaders[]; /* kept in case it is linked as a library */
};

/* Ray tracing pipelines whose handles the driver has yet to write. */
struct deferred_pipelines {
    struct layer_object object;
    const VkPipeline *handles;
    uint32_t count;
    struct layer_pipeline *pipelines[];
};

/* The same for every kind of pipeline. */
struct recipe {
    const void *chain;
    const VkPipelineShaderStageCreateInfo *stages;
    uint32_t stage_count;
    const VkPipelineLibraryCreateInfoKHR *libraries; /* may be NULL */
    const VkGraphicsPipelineCreateInfo *graphics;    /* likewise */
    VkGraphicsPipelineLibraryFlagsEXT subsets;       /* of state that `graphics` itself gives */
};

static const struct layer_pipeline *library_of(struct layer_device *device,
                                               const struct recipe *recipe, uint32_t index)
{
    static const struct layer_pipeline unknown;
    const struct layer_pipeline *library =
        LAYER_FIND(device, LAYER_PIPELINE, recipe->libraries->pLibraries[index]);
    return library ? library : &unknown;
}

static struct layer_pipeline *build(struct layer_device *device, struct recipe recipe)
{
    uint32_t library_count = recipe.libraries ? recipe.libraries->libraryCount : 0;
    size_t room = recipe.stage_count;
    for (uint32_t i = 0; i < library_count; i++)
        room += library_of(device, &recipe, i)->count;
    struct layer_pipeline *pipeline =
        layer_object_new(device, sizeof(*pipeline) + room * sizeof(pipeline->shaders[0]));
    if (!pipeline)
        return NULL;

    for (uint32_t i = 0; i < recipe.stage_count; i++)
        pipeline->count += layer_identify_stage(device, &recipe.stages[i], recipe.chain,
                                                &pipeline->shaders[pipeline->count]);
    for (uint32_t i = 0; i < library_count; i++) {
        const struct layer_pipeline *library = library_of(device, &recipe, i);
        memcpy(&pipeline->shaders[pipeline->count], library->shaders,
               library->count * sizeof(library->shaders[0]));
        pipeline->count += library->count;
        layer_link_state(&pipeline->state, &library->state);
    }
    if (recipe.graphics) {
        bool has_mesh = false;
        for (uint32_t i = 0; i < pipeline->count; i++)
            has_mesh |= pipeline->shaders[i].stage == CAP_STAGE_MESH;
        layer_read_state(
            device, &pipeline->state, recipe.graphics,
            recipe.subsets &
                ~(has_mesh ? VK_GRAPHICS_PIPELINE_LIBRARY_VERTEX_INPUT_INTERFACE_BIT_EXT : 0));
    }
    pipeline->count = cap_order_shaders(pipeline->shaders, pipeline->count);
    pipeline->program = cap_stream_program(device->stream, pipeline->shaders, pipeline->count);
    return pipeline;
}

static bool is_library(const VkGraphicsPipelineCreateInfo *info)
{
#ifdef VK_KHR_maintenance5
    const VkPipelineCreateFlags2CreateInfoKHR *flags =
        layer_find_struct(info->pNext, VK_STRUCTURE_TYPE_PIPELINE_CREATE_FLAGS_2_CREATE_INFO_KHR);
    if (flags)
        return flags->flags & VK_PIPELINE_CREATE_2_LIBRARY_BIT_KHR;
#endif
    return info->flags & VK_PIPELINE_CREATE_LIBRARY_BIT_KHR;
}

/* Where a pipeline declares no subset that has shaders, its stages may be junk. */
static struct recipe graphics_recipe(const VkGraphicsPipelineCreateInfo *info)
{
    const VkPipelineLibraryCreateInfoKHR *libraries =
        layer_find_struct(info->pNext, VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR);
    const VkGraphicsPipelineLibraryCreateInfoEXT *declared =
        layer_find_struct(info->pNext, VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT);
    bool is_whole = !is_library(info) && !(libraries && libraries->libraryCount);
    VkGraphicsPipelineLibraryFlagsEXT subsets = declared ? declared->flags : is_whole ? ~0U : 0;
    bool has_stages = subsets & (VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT |
                                 VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT);
    return (struct recipe){info->pNext, info->pStages, has_stages ? info->stageCount : 0,
                           libraries,   info,          subsets};
}

static struct recipe compute_recipe(const VkComputePipelineCreateInfo *info)
{
    return (struct recipe){.chain = info->pNext, .stages = &info->stage, .stage_count = 1};
}

static struct recipe nv_raytracing_recipe(const VkRayTracingPipelineCreateInfoNV *info)
{
    return (struct recipe){
        .chain = info->pNext, .stages = info->pStages, .stage_count = info->stageCount};
}

static struct recipe raytracing_recipe(const VkRayTracingPipelineCreateInfoKHR *info)
{
    return (struct recipe){info->pNext,        info->pStages, info->stageCount,
                           info->pLibraryInfo, NULL,          0};
}

/* Whatever the result, each output is a pipeline or null. */
#define CREATE_HOOK(command, Info, recipe_of)                                                      \
    VKAPI_ATTR VkResult VKAPI_CALL layer_##command(                                                \
        VkDevice handle, VkPipelineCache cache, uint32_t count, const Info *infos,                 \
        const VkAllocationCallbacks *allocator, VkPipeline *pipelines)                             \
    {                                                                                              \
        struct layer_device *device = layer_device_of(handle);                                     \
        VkResult result = device->next.command(handle, cache, count, infos, allocator, pipelines); \
        for (uint32_t i = 0; i < count; i++)                                                       \
            if (pipelines[i])                                                                      \
                layer_track(device, LAYER_PIPELINE, LAYER_KEY(pipelines[i]),                       \
                            build(device, recipe_of(&infos[i])));                                  \
        return result;                                                                             \
    }

CREATE_HOOK(CreateGraphicsPipelines, VkGraphicsPipelineCreateInfo, graphics_recipe)
CREATE_HOOK(CreateComputePipelines, VkComputePipelineCreateInfo, compute_recipe)
CREATE_HOOK(CreateRayTracingPipelinesNV, VkRayTracingPipelineCreateInfoNV, nv_raytracing_recipe)
LAYER_DESTROY_HOOK(DestroyPipeline, VkPipeline, LAYER_PIPELINE)

static void finish_deferred(struct layer_object *object)
{
    struct deferred_pipelines *deferred = (struct deferred_pipelines *)object;
    for (uint32_t i = 0; i < deferred->count; i++)
        layer_object_free(deferred->pipelines[i]);
}

/* Takes `deferred`, which may be NULL. */
static void track_finished(struct layer_device *device, struct deferred_pipelines *deferred)
{
    for (uint32_t i = 0; deferred && i < deferred->count; i++) {
        layer_track(device, LAYER_PIPELINE, LAYER_KEY(deferred->handles[i]),
                    deferred->pipelines[i]);
        deferred->pipelines[i] = NULL;
    }
    layer_object_free(deferred);
}

VKAPI_ATTR VkResult VKAPI_CALL layer_CreateRayTracingPipelinesKHR(
    VkDevice handle, VkDeferredOperationKHR operation, VkPipelineCache cache, uint32_t count,
    const VkRayTracingPipelineCreateInfoKHR *infos, const VkAllocationCallbacks *allocator,
    VkPipeline *pipelines)
{
    struct layer_device *device = layer_device_of(handle);
    VkResult result = device->next.CreateRayTracingPipelinesKHR(handle, operation, cache, count,
                                                                infos, allocator, pipelines);
    struct deferred_pipelines *deferred =
        layer_object_new(device, sizeof(*deferred) + count * sizeof(deferred->pipelines[0]));
    if (!deferred)
        return result;
    deferred->object.finish = finish_deferred;
    deferred->handles = pipelines;
    deferred->count = count;
    for (uint32_t i = 0; i < count; i++)
        deferred->pipelines[i] = build(device, raytracing_recipe(&infos[i]));

    if (result == VK_OPERATION_DEFERRED_KHR)
        layer_track(device, LAYER_DEFERRED_PIPELINES, LAYER_KEY(operation), deferred);
    else
        track_finished(device, deferred);
    return result;
}

/* The lock holds back any other thread that learns of the end, since it may free the handles. */
static void operation_finished(struct layer_device *device, VkDeferredOperationKHR operation)
{
    pthread_mutex_lock(&device->objects.lock);
    track_finished(device, cap_map_remove(&device->objects.maps[LAYER_DEFERRED_PIPELINES],
                                          LAYER_KEY(operation)));
    pthread_mutex_unlock(&device->objects.lock);
}

VKAPI_ATTR VkResult VKAPI_CALL layer_DeferredOperationJoinKHR(VkDevice handle,
                                                              VkDeferredOperationKHR operation)
{
    struct layer_device *device = layer_device_of(handle);
    VkResult result = device->next.DeferredOperationJoinKHR(handle, operation);
    if (result == VK_SUCCESS)
        operation_finished(device, operation);
    return result;
}

VKAPI_ATTR VkResult VKAPI_CALL layer_GetDeferredOperationResultKHR(VkDevice handle,
                                                                   VkDeferredOperationKHR operation)
{
    struct layer_device *device = layer_device_of(handle);
    VkResult result = device->next.GetDeferredOperationResultKHR(handle, operation);
    if (result != VK_NOT_READY)
        operation_finished(device, operation);
    return result;
}

VKAPI_ATTR void VKAPI_CALL layer_CmdBindPipeline(VkCommandBuffer handle, VkPipelineBindPoint point,
                                                 VkPipeline pipeline_handle)
{
    struct layer_command_buffer *buffer = layer_command_buffer_of(handle);
    const struct layer_pipeline *pipeline =
        LAYER_FIND(buffer->device, LAYER_PIPELINE, pipeline_handle);
    enum layer_bind_point ours = layer_bind_point_of(point);
    if (ours == LAYER_GRAPHICS) {
        layer_tally_draws(buffer);
        if (pipeline)
            layer_bind_state(&buffer->draw_state, &pipeline->state);
        buffer->bound_stages = 0;
        buffer->stages_changed = false;
    }
    if (ours != LAYER_BIND_POINTS)
        buffer->programs[ours] = pipeline ? pipeline->program : 0;
    buffer->device->next.CmdBindPipeline(handle, point, pipeline_handle);
}
