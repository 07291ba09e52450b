#include "layer/shaders.h"

#include "capture/hash.h"
#include "layer/command_buffer.h"
#include "layer/stages.h"

#include <stdlib.h>
#include <string.h>

static struct cap_shader record_module(struct layer_device *device,
                                       const VkShaderModuleCreateInfo *info)
{
    struct cap_shader shader = {.hash = XXH3_64bits(info->pCode, info->codeSize),
                                .origin = CAP_ORIGIN_SPIRV};
    uint32_t found = layer_entry_point_stages(info->pCode, info->codeSize / sizeof(uint32_t));
    for (uint32_t stage = 0; stage < CAP_STAGE_COUNT; stage++)
        if (found >> stage & 1) {
            shader.stage = stage;
            cap_stream_shader(device->stream, &shader, info->pCode, info->codeSize);
        }
    return shader;
}

static void record_constants(struct layer_device *device, const struct cap_shader *shader,
                             const VkSpecializationInfo *info)
{
    if (!info || info->mapEntryCount == 0 || shader->origin != CAP_ORIGIN_SPIRV)
        return;
    struct cap_constant *constants = calloc(info->mapEntryCount, sizeof(*constants));
    if (!constants) {
        cap_stream_out_of_memory(device->stream);
        return;
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < info->mapEntryCount; i++) {
        /* An entry for a constant that the shader lacks may have any size. */
        const VkSpecializationMapEntry *entry = &info->pMapEntries[i];
        if (entry->size == 0 || entry->size > sizeof(constants->bits) ||
            (uint64_t)entry->offset + entry->size > info->dataSize)
            continue;
        constants[count].id = entry->constantID;
        memcpy(&constants[count++].bits, (const char *)info->pData + entry->offset, entry->size);
    }
    cap_stream_constants(device->stream, shader, constants, count);
    free(constants);
}

static void track_shader(struct layer_device *device, enum layer_type type, uint64_t key,
                         struct cap_shader facts)
{
    struct layer_shader *shader = layer_object_new(device, sizeof(*shader));
    if (shader)
        shader->facts = facts;
    layer_track(device, type, key, shader);
}

VKAPI_ATTR VkResult VKAPI_CALL layer_CreateShaderModule(VkDevice handle,
                                                        const VkShaderModuleCreateInfo *info,
                                                        const VkAllocationCallbacks *allocator,
                                                        VkShaderModule *module)
{
    struct layer_device *device = layer_device_of(handle);
    VkResult result = device->next.CreateShaderModule(handle, info, allocator, module);
    if (result == VK_SUCCESS)
        track_shader(device, LAYER_MODULE, LAYER_KEY(*module), record_module(device, info));
    return result;
}

LAYER_DESTROY_HOOK(DestroyShaderModule, VkShaderModule, LAYER_MODULE)

static void track_identifier(struct layer_device *device,
                             const VkShaderModuleIdentifierEXT *identifier, struct cap_shader facts)
{
    size_t size = CAP_MIN(identifier->identifierSize, sizeof(identifier->identifier));
    track_shader(device, LAYER_MODULE_IDENTIFIER, XXH3_64bits(identifier->identifier, size), facts);
}

VKAPI_ATTR void VKAPI_CALL layer_GetShaderModuleIdentifierEXT(
    VkDevice handle, VkShaderModule module, VkShaderModuleIdentifierEXT *identifier)
{
    struct layer_device *device = layer_device_of(handle);
    device->next.GetShaderModuleIdentifierEXT(handle, module, identifier);
    const struct layer_shader *known = LAYER_FIND(device, LAYER_MODULE, module);
    if (known)
        track_identifier(device, identifier, known->facts);
}

VKAPI_ATTR void VKAPI_CALL layer_GetShaderModuleCreateInfoIdentifierEXT(
    VkDevice handle, const VkShaderModuleCreateInfo *info, VkShaderModuleIdentifierEXT *identifier)
{
    struct layer_device *device = layer_device_of(handle);
    device->next.GetShaderModuleCreateInfoIdentifierEXT(handle, info, identifier);
    track_identifier(device, identifier, record_module(device, info));
}

#ifdef VK_KHR_pipeline_binary
VKAPI_ATTR VkResult VKAPI_CALL layer_CreatePipelineBinariesKHR(
    VkDevice handle, const VkPipelineBinaryCreateInfoKHR *info,
    const VkAllocationCallbacks *allocator, VkPipelineBinaryHandlesInfoKHR *binaries)
{
    struct layer_device *device = layer_device_of(handle);
    VkResult result = device->next.CreatePipelineBinariesKHR(handle, info, allocator, binaries);
    const VkPipelineBinaryKeysAndDataKHR *given = info->pKeysAndDataInfo;
    for (uint32_t i = 0;
         result >= VK_SUCCESS && binaries->pPipelineBinaries && i < binaries->pipelineBinaryCount;
         i++) {
        /* Where the driver found the data itself, only the handle tells binaries apart. */
        uint64_t key = LAYER_KEY(binaries->pPipelineBinaries[i]);
        const VkPipelineBinaryDataKHR *data =
            given && i < given->binaryCount ? &given->pPipelineBinaryData[i] : NULL;
        uint64_t hash =
            data ? XXH3_64bits(data->pData, data->dataSize) : XXH3_64bits(&key, sizeof(key));
        track_shader(device, LAYER_PIPELINE_BINARY, key, (struct cap_shader){.hash = hash});
    }
    return result;
}

LAYER_DESTROY_HOOK(DestroyPipelineBinaryKHR, VkPipelineBinaryKHR, LAYER_PIPELINE_BINARY)
#endif

/* False if the pipeline is not made from binaries. They need not map to its stages one to one. */
static bool hash_binaries(struct layer_device *device, const void *pipeline_chain, uint64_t *hash)
{
#ifdef VK_KHR_pipeline_binary
    const VkPipelineBinaryInfoKHR *info =
        layer_find_struct(pipeline_chain, VK_STRUCTURE_TYPE_PIPELINE_BINARY_INFO_KHR);
    for (uint32_t i = 0; info && i < info->binaryCount; i++) {
        const struct layer_shader *binary =
            LAYER_FIND(device, LAYER_PIPELINE_BINARY, info->pPipelineBinaries[i]);
        uint64_t part = binary ? binary->facts.hash : 0;
        *hash = i == 0 ? part : cap_hash_mix(*hash, part);
    }
    return info && info->binaryCount;
#else
    (void)device, (void)pipeline_chain, *hash = 0;
    return false;
#endif
}

bool layer_identify_stage(struct layer_device *device, const VkPipelineShaderStageCreateInfo *stage,
                          const void *pipeline_chain, struct cap_shader *shader)
{
    const struct layer_shader *known = LAYER_FIND(device, LAYER_MODULE, stage->module);
    const VkShaderModuleCreateInfo *code =
        layer_find_struct(stage->pNext, VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO);
    const VkPipelineShaderStageModuleIdentifierCreateInfoEXT *identifier = layer_find_struct(
        stage->pNext, VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_MODULE_IDENTIFIER_CREATE_INFO_EXT);
    uint64_t hash = 0;
    if (known) {
        *shader = known->facts;
    } else if (hash_binaries(device, pipeline_chain, &hash)) {
        *shader = (struct cap_shader){.hash = hash, .origin = CAP_ORIGIN_BINARY};
    } else if (code && !stage->module) {
        *shader = record_module(device, code);
    } else if (identifier && identifier->identifierSize) {
        hash = XXH3_64bits(identifier->pIdentifier, identifier->identifierSize);
        known = LAYER_FIND(device, LAYER_MODULE_IDENTIFIER, hash);
        *shader = known ? known->facts
                        : (struct cap_shader){.hash = hash, .origin = CAP_ORIGIN_IDENTIFIER};
    } else {
        return false;
    }
    shader->stage = layer_stage_of(stage->stage);
    if (shader->origin != CAP_ORIGIN_SPIRV)
        cap_stream_shader(device->stream, shader, NULL, 0);
    record_constants(device, shader, stage->pSpecializationInfo);
    return true;
}

#ifdef VK_EXT_shader_object
VKAPI_ATTR VkResult VKAPI_CALL layer_CreateShadersEXT(VkDevice handle, uint32_t count,
                                                      const VkShaderCreateInfoEXT *infos,
                                                      const VkAllocationCallbacks *allocator,
                                                      VkShaderEXT *shaders)
{
    struct layer_device *device = layer_device_of(handle);
    VkResult result = device->next.CreateShadersEXT(handle, count, infos, allocator, shaders);
    /* Whatever the result, each output is a shader or null. */
    for (uint32_t i = 0; i < count; i++) {
        if (!shaders[i])
            continue;
        bool is_spirv = infos[i].codeType == VK_SHADER_CODE_TYPE_SPIRV_EXT;
        struct cap_shader shader = {
            .hash = XXH3_64bits(infos[i].pCode, infos[i].codeSize),
            .stage = layer_stage_of(infos[i].stage),
            .origin = is_spirv ? CAP_ORIGIN_SPIRV : CAP_ORIGIN_BINARY,
        };
        cap_stream_shader(device->stream, &shader, is_spirv ? infos[i].pCode : NULL,
                          infos[i].codeSize);
        record_constants(device, &shader, infos[i].pSpecializationInfo);
        track_shader(device, LAYER_SHADER_OBJECT, LAYER_KEY(shaders[i]), shader);
    }
    return result;
}

LAYER_DESTROY_HOOK(DestroyShaderEXT, VkShaderEXT, LAYER_SHADER_OBJECT)

VKAPI_ATTR void VKAPI_CALL layer_CmdBindShadersEXT(VkCommandBuffer handle, uint32_t count,
                                                   const VkShaderStageFlagBits *stage_bits,
                                                   const VkShaderEXT *shaders)
{
    struct layer_command_buffer *buffer = layer_command_buffer_of(handle);
    struct layer_device *device = buffer->device;
    layer_tally_draws(buffer);
    for (uint32_t i = 0; i < count && !buffer->ignored; i++) {
        const struct layer_shader *shader =
            shaders ? LAYER_FIND(device, LAYER_SHADER_OBJECT, shaders[i]) : NULL;
        enum cap_stage stage = layer_stage_of(stage_bits[i]);
        if (stage == CAP_STAGE_COMPUTE) {
            buffer->programs[LAYER_COMPUTE] =
                shader ? cap_stream_program(device->stream, &shader->facts, 1) : 0;
        } else if (stage < CAP_COUNT(buffer->stages)) {
            buffer->stages_changed = true;
            buffer->bound_stages =
                (buffer->bound_stages & ~(1U << stage)) | (uint32_t)(shader != NULL) << stage;
            if (shader)
                buffer->stages[stage] = shader->facts;
        }
    }
    device->next.CmdBindShadersEXT(handle, count, stage_bits, shaders);
}
#endif
