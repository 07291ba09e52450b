#include "tools/pipeline/pipeline.h"

#include "tools/pipeline/partners.h"

static const VkShaderStageFlagBits stage_bits[CAP_STAGE_COUNT] = {
    [CAP_STAGE_VERTEX] = VK_SHADER_STAGE_VERTEX_BIT,
    [CAP_STAGE_TESS_CONTROL] = VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT,
    [CAP_STAGE_TESS_EVALUATION] = VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT,
    [CAP_STAGE_GEOMETRY] = VK_SHADER_STAGE_GEOMETRY_BIT,
    [CAP_STAGE_FRAGMENT] = VK_SHADER_STAGE_FRAGMENT_BIT,
    [CAP_STAGE_TASK] = VK_SHADER_STAGE_TASK_BIT_EXT,
    [CAP_STAGE_MESH] = VK_SHADER_STAGE_MESH_BIT_EXT,
    [CAP_STAGE_COMPUTE] = VK_SHADER_STAGE_COMPUTE_BIT,
    [CAP_STAGE_RAY_GENERATION] = VK_SHADER_STAGE_RAYGEN_BIT_KHR,
    [CAP_STAGE_INTERSECTION] = VK_SHADER_STAGE_INTERSECTION_BIT_KHR,
    [CAP_STAGE_ANY_HIT] = VK_SHADER_STAGE_ANY_HIT_BIT_KHR,
    [CAP_STAGE_CLOSEST_HIT] = VK_SHADER_STAGE_CLOSEST_HIT_BIT_KHR,
    [CAP_STAGE_MISS] = VK_SHADER_STAGE_MISS_BIT_KHR,
    [CAP_STAGE_CALLABLE] = VK_SHADER_STAGE_CALLABLE_BIT_KHR,
};

struct build {
    struct pipeline *pipeline;
    VkPipelineCreateFlags flags;
    const struct spirv_module *modules[CAP_STAGE_COUNT];
    VkPipelineShaderStageCreateInfo stages[1 + MAX_PARTNERS]; /* the shader, then its partners */
    uint32_t stage_count;
};

/* NULL if the device has all that the module needs. */
static const char *missing_feature(const struct gpu_device *device,
                                   const struct spirv_module *module)
{
    enum cap_stage stage = module->stage;
    if (!stage_bits[stage] || module_has_capability(module, SpvCapabilityMeshShadingNV) ||
        module_has_capability(module, SpvCapabilityRayTracingNV))
        return "a portable form of its stage";
    if ((stage == CAP_STAGE_TESS_CONTROL || stage == CAP_STAGE_TESS_EVALUATION) &&
        !device->features.tessellationShader)
        return "tessellation";
    if (stage == CAP_STAGE_GEOMETRY && !device->features.geometryShader)
        return "geometry shaders";
    if (stage == CAP_STAGE_MESH && !device->has_mesh_shaders)
        return "mesh shaders";
    if (stage == CAP_STAGE_TASK && !device->has_task_shaders)
        return "task shaders";
    if (stage >= CAP_STAGE_RAY_GENERATION && !device->has_ray_tracing)
        return "ray-tracing pipelines";
    if (module_has_capability(module, SpvCapabilityRayQueryKHR) &&
        !gpu_adapter_has(device->adapter, "VK_KHR_ray_query"))
        return "ray queries";
    return NULL;
}

static bool add_stage(struct build *build, const struct spirv_module *module, char **why)
{
    const VkShaderModuleCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
        .codeSize = module->words->len * sizeof(uint32_t),
        .pCode = (uint32_t *)module->words->data,
    };
    VkShaderModule handle;
    if (!GPU_TRY(build->pipeline->device, why, CreateShaderModule, &info, NULL, &handle))
        return false;
    build->modules[module->stage] = module;
    build->stages[build->stage_count++] = (VkPipelineShaderStageCreateInfo){
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
        .stage = stage_bits[module->stage],
        .module = handle,
        .pName = module->entry,
    };
    return true;
}

struct vertex_input {
    GArray *attributes; /* VkVertexInputAttributeDescription */
    uint32_t location, component;
};

static void add_attribute(void *context, const struct leaf *leaf)
{
    struct vertex_input *input = context;
    bool wide = spvc_type_get_bit_width(leaf->type) == 64;
    uint32_t rows = MIN(input->component + spvc_type_get_vector_size(leaf->type), 4);
    /* From R32_UINT and from R64_UINT on, formats go UINT, SINT, SFLOAT for each channel count. */
    VkFormat format = (wide ? VK_FORMAT_R64_UINT : VK_FORMAT_R32_UINT) + 3 * (rows - 1) +
                      (type_is_float(leaf->type) ? 2 : type_is_signed(leaf->type));
    for (unsigned column = 0; column < spvc_type_get_columns(leaf->type); column++) {
        const VkVertexInputAttributeDescription added = {input->location, 0, format,
                                                         16 * input->location};
        VkVertexInputAttributeDescription *known = (void *)input->attributes->data;
        guint i = 0;
        while (i < input->attributes->len && known[i].location != added.location)
            i++;
        if (i < input->attributes->len)
            known[i].format = MAX(known[i].format, format);
        else
            g_array_append_val(input->attributes, added);
        input->location += wide && rows > 2 ? 2 : 1;
    }
}

/* Returns the stride. */
static uint32_t list_attributes(const struct spirv_module *vertex, GArray *attributes)
{
    uint32_t locations = 0;
    for (guint i = 0; vertex && i < vertex->inputs->len; i++) {
        const struct module_variable *variable =
            &g_array_index(vertex->inputs, struct module_variable, i);
        struct vertex_input input = {
            attributes, module_decoration(vertex, variable->id, SpvDecorationLocation),
            module_decoration(vertex, variable->id, SpvDecorationComponent)};
        module_visit(vertex, variable->type, 0, "",
                     &(struct leaf_visitor){.visit = add_attribute, .context = &input});
        locations = MAX(locations, input.location);
    }
    return 16 * locations;
}

static VkPrimitiveTopology topology_of(const struct build *build)
{
    static const struct {
        SpvExecutionMode mode;
        VkPrimitiveTopology topology;
    } inputs[] = {
        {SpvExecutionModeInputPoints, VK_PRIMITIVE_TOPOLOGY_POINT_LIST},
        {SpvExecutionModeInputLines, VK_PRIMITIVE_TOPOLOGY_LINE_LIST},
        {SpvExecutionModeInputLinesAdjacency, VK_PRIMITIVE_TOPOLOGY_LINE_LIST_WITH_ADJACENCY},
        {SpvExecutionModeInputTrianglesAdjacency,
         VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST_WITH_ADJACENCY},
    };
    const struct spirv_module *geometry = build->modules[CAP_STAGE_GEOMETRY];
    for (size_t i = 0; geometry && i < G_N_ELEMENTS(inputs); i++)
        if (module_has_mode(geometry, inputs[i].mode))
            return inputs[i].topology;
    return build->modules[CAP_STAGE_TESS_CONTROL] ? VK_PRIMITIVE_TOPOLOGY_PATCH_LIST
                                                  : VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST;
}

static bool make_graphics(struct build *build, char **why)
{
    struct pipeline *pipeline = build->pipeline;
    const struct spirv_module *fragment = build->modules[CAP_STAGE_FRAGMENT],
                              *vertex = build->modules[CAP_STAGE_VERTEX];
    pipeline->targets.has_depth = true;
    if ((fragment && !pipeline_targets_of(fragment, &pipeline->targets, why)) ||
        !pipeline_make_render_pass(pipeline, why))
        return false;

    g_autoptr(GArray) attributes =
        g_array_new(FALSE, FALSE, sizeof(VkVertexInputAttributeDescription));
    const VkVertexInputBindingDescription buffer = {.stride = list_attributes(vertex, attributes)};
    const VkPipelineVertexInputStateCreateInfo vertex_input = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
        .vertexBindingDescriptionCount = attributes->len > 0,
        .pVertexBindingDescriptions = &buffer,
        .vertexAttributeDescriptionCount = attributes->len,
        .pVertexAttributeDescriptions = (void *)attributes->data,
    };
    const VkPipelineInputAssemblyStateCreateInfo assembly = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = topology_of(build),
    };
    VkPipelineColorBlendAttachmentState unblended[PIPELINE_MAX_ATTACHMENTS];
    for (size_t i = 0; i < G_N_ELEMENTS(unblended); i++)
        unblended[i] = (VkPipelineColorBlendAttachmentState){.colorWriteMask = 0xf};
    static const VkDynamicState dynamic[] = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
    const VkGraphicsPipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .flags = build->flags,
        .stageCount = build->stage_count,
        .pStages = build->stages,
        .pVertexInputState = vertex ? &vertex_input : NULL,
        .pInputAssemblyState = vertex ? &assembly : NULL,
        .pTessellationState =
            &(VkPipelineTessellationStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_TESSELLATION_STATE_CREATE_INFO,
                .patchControlPoints = PARTNER_PATCH_VERTICES},
        .pViewportState =
            &(VkPipelineViewportStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
                .viewportCount = 1,
                .scissorCount = 1},
        .pRasterizationState =
            &(VkPipelineRasterizationStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
                .lineWidth = 1},
        .pMultisampleState =
            &(VkPipelineMultisampleStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT},
        .pDepthStencilState =
            &(VkPipelineDepthStencilStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
                .depthTestEnable = pipeline->targets.has_depth,
                .depthWriteEnable = pipeline->targets.has_depth,
                .depthCompareOp = VK_COMPARE_OP_ALWAYS},
        .pColorBlendState =
            &(VkPipelineColorBlendStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                .attachmentCount = pipeline->targets.color_count,
                .pAttachments = unblended},
        .pDynamicState =
            &(VkPipelineDynamicStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
                .dynamicStateCount = G_N_ELEMENTS(dynamic),
                .pDynamicStates = dynamic},
        .layout = pipeline->layout,
        .renderPass = pipeline->render_pass,
    };
    return GPU_TRY(pipeline->device, why, CreateGraphicsPipelines, VK_NULL_HANDLE, 1, &info, NULL,
                   &pipeline->handle);
}

static bool make_compute(struct build *build, char **why)
{
    const VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .flags = build->flags,
        .stage = build->stages[0],
        .layout = build->pipeline->layout,
    };
    return GPU_TRY(build->pipeline->device, why, CreateComputePipelines, VK_NULL_HANDLE, 1, &info,
                   NULL, &build->pipeline->handle);
}

static VkRayTracingShaderGroupCreateInfoKHR group_of(VkShaderStageFlagBits stage, uint32_t index)
{
    bool hit = stage & (VK_SHADER_STAGE_CLOSEST_HIT_BIT_KHR | VK_SHADER_STAGE_ANY_HIT_BIT_KHR),
         procedural = stage == VK_SHADER_STAGE_INTERSECTION_BIT_KHR;
    return (VkRayTracingShaderGroupCreateInfoKHR){
        .sType = VK_STRUCTURE_TYPE_RAY_TRACING_SHADER_GROUP_CREATE_INFO_KHR,
        .type = hit          ? VK_RAY_TRACING_SHADER_GROUP_TYPE_TRIANGLES_HIT_GROUP_KHR
                : procedural ? VK_RAY_TRACING_SHADER_GROUP_TYPE_PROCEDURAL_HIT_GROUP_KHR
                             : VK_RAY_TRACING_SHADER_GROUP_TYPE_GENERAL_KHR,
        .generalShader = hit || procedural ? VK_SHADER_UNUSED_KHR : index,
        .closestHitShader =
            stage == VK_SHADER_STAGE_CLOSEST_HIT_BIT_KHR ? index : VK_SHADER_UNUSED_KHR,
        .anyHitShader = stage == VK_SHADER_STAGE_ANY_HIT_BIT_KHR ? index : VK_SHADER_UNUSED_KHR,
        .intersectionShader = procedural ? index : VK_SHADER_UNUSED_KHR,
    };
}

static bool make_ray_tracing(struct build *build, char **why)
{
    VkRayTracingShaderGroupCreateInfoKHR groups[G_N_ELEMENTS(build->stages)];
    for (uint32_t i = 0; i < build->stage_count; i++)
        groups[i] = group_of(build->stages[i].stage, i);
    const VkRayTracingPipelineCreateInfoKHR info = {
        .sType = VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_KHR,
        .flags = build->flags,
        .stageCount = build->stage_count,
        .pStages = build->stages,
        .groupCount = build->stage_count,
        .pGroups = groups,
        .maxPipelineRayRecursionDepth = 1,
        .layout = build->pipeline->layout,
    };
    return GPU_TRY(build->pipeline->device, why, CreateRayTracingPipelinesKHR, VK_NULL_HANDLE,
                   VK_NULL_HANDLE, 1, &info, NULL, &build->pipeline->handle);
}

static bool make_with_partners(struct build *build, const struct spirv_module *module, char **why)
{
    struct partner partners[MAX_PARTNERS];
    struct spirv_module *modules[MAX_PARTNERS] = {0};
    size_t count = partners_for_vulkan(module, partners);
    bool made = add_stage(build, module, why);
    for (size_t i = 0; made && i < count; i++) {
        g_autofree char *problem = NULL;
        modules[i] = module_of_vulkan_glsl(partners[i].stage, partners[i].source, &problem);
        if (!modules[i])
            *why = g_strdup_printf("no %s shader could be made to fit it, as %s",
                                   cap_stage_name(partners[i].stage), problem);
        made = modules[i] && add_stage(build, modules[i], why);
    }
    made = made && (module->stage < CAP_STAGE_COMPUTE    ? make_graphics(build, why)
                    : module->stage == CAP_STAGE_COMPUTE ? make_compute(build, why)
                                                         : make_ray_tracing(build, why));

    const struct gpu_device *device = build->pipeline->device;
    for (uint32_t i = 0; i < build->stage_count; i++)
        device->vk->DestroyShaderModule(device->handle, build->stages[i].module, NULL);
    for (size_t i = 0; i < count; i++) {
        module_free(modules[i]);
        g_free(partners[i].source);
    }
    return made;
}

struct pipeline *pipeline_build(const struct gpu_device *device, const struct spirv_module *module,
                                VkPipelineCreateFlags flags, char **why)
{
    const char *missing = missing_feature(device, module);
    if (missing) {
        *why = g_strdup_printf("it needs %s, which the device lacks", missing);
        return NULL;
    }
    struct pipeline *pipeline = g_new(struct pipeline, 1);
    *pipeline = (struct pipeline){
        .device = device,
        .stage = stage_bits[module->stage],
        .bindings = g_array_new(FALSE, FALSE, sizeof(struct pipeline_binding)),
    };
    if (pipeline_make_layout(pipeline, module, why) &&
        make_with_partners(&(struct build){.pipeline = pipeline, .flags = flags}, module, why))
        return pipeline;
    pipeline_free(pipeline);
    return NULL;
}

void pipeline_free(struct pipeline *pipeline)
{
    if (!pipeline)
        return;
    const struct gpu_vulkan *vk = pipeline->device->vk;
    VkDevice device = pipeline->device->handle;
    vk->DestroyPipeline(device, pipeline->handle, NULL);
    vk->DestroyRenderPass(device, pipeline->render_pass, NULL);
    vk->DestroyPipelineLayout(device, pipeline->layout, NULL);
    for (uint32_t i = 0; i < pipeline->set_count; i++)
        vk->DestroyDescriptorSetLayout(device, pipeline->sets[i], NULL);
    g_array_unref(pipeline->bindings);
    g_free(pipeline);
}
