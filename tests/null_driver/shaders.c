/* Pipelines, and the ways to make one without code. */
#include <stdlib.h>
#include <string.h>

#include "tests/null_driver/driver.h"

/* Creation that is put off until the app joins the operation. */
struct deferred_operation {
    VkPipeline *pipelines;
    uint32_t count;
};

static VkResult create_pipelines(uint32_t count, VkPipeline *out)
{
    for (uint32_t i = 0; i < count; i++)
        out[i] = NULL_NEW(VkPipeline, NULL_PIPELINE, 0);
    return VK_SUCCESS;
}

/* Nothing is cached, so a pipeline that must not be compiled succeeds only without modules. */
static bool needs_forbidden_compile(const VkGraphicsPipelineCreateInfo *info)
{
    return (info->flags & VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT) &&
           info->stageCount > 0 && info->pStages[0].module != VK_NULL_HANDLE;
}

static VKAPI_ATTR VkResult VKAPI_CALL
CreateGraphicsPipelines(VkDevice device, VkPipelineCache cache, uint32_t count,
                        const VkGraphicsPipelineCreateInfo *infos,
                        const VkAllocationCallbacks *allocator, VkPipeline *out)
{
    VkResult result = VK_SUCCESS;
    for (uint32_t i = 0; i < count; i++) {
        null_trace_probes("vkCreateGraphicsPipelines", infos[i].pNext);
        out[i] = VK_NULL_HANDLE;
        if (needs_forbidden_compile(&infos[i]))
            result = VK_PIPELINE_COMPILE_REQUIRED;
        else
            create_pipelines(1, &out[i]);
    }
    return result;
}

static VKAPI_ATTR VkResult VKAPI_CALL create_any_pipelines(VkDevice device, VkPipelineCache cache,
                                                           uint32_t count, const void *infos,
                                                           const VkAllocationCallbacks *allocator,
                                                           VkPipeline *out)
{
    return create_pipelines(count, out);
}

static VKAPI_ATTR VkResult VKAPI_CALL
CreateRayTracingPipelinesKHR(VkDevice device, VkDeferredOperationKHR handle, VkPipelineCache cache,
                             uint32_t count, const VkRayTracingPipelineCreateInfoKHR *infos,
                             const VkAllocationCallbacks *allocator, VkPipeline *out)
{
    struct deferred_operation *operation = OBJECT_OF(handle);
    if (!operation)
        return create_pipelines(count, out);
    *operation = (struct deferred_operation){out, count};
    return VK_OPERATION_DEFERRED_KHR;
}

static VKAPI_ATTR VkResult VKAPI_CALL CreateDeferredOperationKHR(
    VkDevice device, const VkAllocationCallbacks *allocator, VkDeferredOperationKHR *out)
{
    *out = (VkDeferredOperationKHR)null_allocate(sizeof(struct deferred_operation));
    return VK_SUCCESS;
}

static VKAPI_ATTR VkResult VKAPI_CALL DeferredOperationJoinKHR(VkDevice device,
                                                               VkDeferredOperationKHR handle)
{
    struct deferred_operation *operation = OBJECT_OF(handle);
    create_pipelines(operation->count, operation->pipelines);
    operation->count = 0;
    return VK_SUCCESS;
}

static VKAPI_ATTR VkResult VKAPI_CALL GetDeferredOperationResultKHR(VkDevice device,
                                                                    VkDeferredOperationKHR handle)
{
    const struct deferred_operation *operation = OBJECT_OF(handle);
    return operation->count ? VK_NOT_READY : VK_SUCCESS;
}

static void write_identifier(uint64_t code_hash, VkShaderModuleIdentifierEXT *out)
{
    const uint64_t words[NULL_KEY_BYTES / sizeof(uint64_t)] = {code_hash, ~code_hash};
    out->identifierSize = sizeof words;
    memcpy(out->identifier, words, sizeof words);
}

static VKAPI_ATTR void VKAPI_CALL GetShaderModuleIdentifierEXT(VkDevice device,
                                                               VkShaderModule module,
                                                               VkShaderModuleIdentifierEXT *out)
{
    write_identifier(null_handle_content(NULL_MODULE, (uint64_t)module), out);
}

static VKAPI_ATTR void VKAPI_CALL GetShaderModuleCreateInfoIdentifierEXT(
    VkDevice device, const VkShaderModuleCreateInfo *info, VkShaderModuleIdentifierEXT *out)
{
    write_identifier(null_hash(0, info->pCode, info->codeSize), out);
}

#ifdef VK_EXT_shader_object
static VKAPI_ATTR VkResult VKAPI_CALL CreateShadersEXT(VkDevice device, uint32_t count,
                                                       const VkShaderCreateInfoEXT *infos,
                                                       const VkAllocationCallbacks *allocator,
                                                       VkShaderEXT *out)
{
    for (uint32_t i = 0; i < count; i++)
        out[i] = NULL_NEW(VkShaderEXT, NULL_SHADER, 0);
    return VK_SUCCESS;
}
#endif

#ifdef VK_KHR_pipeline_binary
/* Only from keys and data, as when an app loads its own cache. */
static VKAPI_ATTR VkResult VKAPI_CALL CreatePipelineBinariesKHR(
    VkDevice device, const VkPipelineBinaryCreateInfoKHR *info,
    const VkAllocationCallbacks *allocator, VkPipelineBinaryHandlesInfoKHR *out)
{
    out->pipelineBinaryCount = info->pKeysAndDataInfo->binaryCount;
    for (uint32_t i = 0; out->pPipelineBinaries && i < out->pipelineBinaryCount; i++)
        out->pPipelineBinaries[i] = (VkPipelineBinaryKHR)null_allocate(1);
    return VK_SUCCESS;
}
#endif

const struct null_function null_shader_functions[] = {
    NULL_CORE(CreateGraphicsPipelines),
    NULL_ALIAS(CreateComputePipelines, create_any_pipelines, NULL),
    NULL_ALIAS(CreateRayTracingPipelinesNV, create_any_pipelines, "VK_NV_ray_tracing"),
    NULL_EXTENSION(CreateRayTracingPipelinesKHR, "VK_KHR_ray_tracing_pipeline"),
    NULL_EXTENSION(CreateDeferredOperationKHR, "VK_KHR_deferred_host_operations"),
    NULL_EXTENSION(DeferredOperationJoinKHR, "VK_KHR_deferred_host_operations"),
    NULL_EXTENSION(GetDeferredOperationResultKHR, "VK_KHR_deferred_host_operations"),
    NULL_ALIAS(DestroyDeferredOperationKHR, null_free_object, "VK_KHR_deferred_host_operations"),
    NULL_EXTENSION(GetShaderModuleIdentifierEXT, "VK_EXT_shader_module_identifier"),
    NULL_EXTENSION(GetShaderModuleCreateInfoIdentifierEXT, "VK_EXT_shader_module_identifier"),
#ifdef VK_EXT_shader_object
    NULL_EXTENSION(CreateShadersEXT, "VK_EXT_shader_object"),
#endif
#ifdef VK_KHR_pipeline_binary
    NULL_EXTENSION(CreatePipelineBinariesKHR, "VK_KHR_pipeline_binary"),
    NULL_ALIAS(DestroyPipelineBinaryKHR, null_free_object, "VK_KHR_pipeline_binary"),
#endif
    {0},
};
