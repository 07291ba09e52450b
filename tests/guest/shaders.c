/* Shaders that arrive without code, late, or not at all. */
#include "tests/guest/scene.h"
#include "tests/support/files.h"

#include <string.h>

static const uint32_t opaque_words[2][NULL_KEY_BYTES / 4] = {{1, 2, 3, 4}, {5, 6, 7, 8}};
static const struct client_code opaque[] = {{opaque_words[0], NULL_KEY_BYTES},
                                            {opaque_words[1], NULL_KEY_BYTES}};

/* The pass used this shader, and the capture has a file for it only if it came as code. */
static void assert_used(const struct guest *guest, const json_t *pass, struct client_code code,
                        const char *origin)
{
    struct text hash = scene_hash(code);
    element_with(pass, "shader_work", "hash", hash.chars);
    json_t *shader = element_with(guest->report, "shaders", "hash", hash.chars);
    assert_string(shader, "origin", origin);
    bool has_code = strcmp(origin, "code") == 0;
    struct text files = text_format("%s/shaders/%s.*", guest->capture.chars, hash.chars);
    assert_int_equal(file_count(files.chars), has_code);
    assert_int_equal(json_is_null(member(shader, "file")), !has_code);
}

static void assert_used_code(const struct guest *guest, const json_t *pass, int fragment)
{
    assert_length(pass, "shaders", 2);
    assert_used(guest, pass, client_vertex_code, "code");
    assert_used(guest, pass, client_fragment_codes[fragment], "code");
}

static void draw_with_identifiers(struct scene *scene, const VkShaderModuleIdentifierEXT ids[2])
{
    const VkShaderStageFlagBits kinds[] = {VK_SHADER_STAGE_VERTEX_BIT,
                                           VK_SHADER_STAGE_FRAGMENT_BIT};
    VkPipelineShaderStageModuleIdentifierCreateInfoEXT chains[2];
    VkPipelineShaderStageCreateInfo stages[2];
    for (int i = 0; i < 2; i++) {
        chains[i] = (VkPipelineShaderStageModuleIdentifierCreateInfoEXT){
            VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_MODULE_IDENTIFIER_CREATE_INFO_EXT, NULL,
            ids[i].identifierSize, ids[i].identifier};
        stages[i] = client_stage(kinds[i], VK_NULL_HANDLE, &chains[i]);
    }
    VkGraphicsPipelineCreateInfo info =
        client_pipeline_info(scene->client, scene->target.render_pass, stages);
    info.flags = VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT;
    scene->pipeline = client_create_pipeline(scene->client, &info);
    scene_pass(scene, scene->commands, 3);
}

/* The first pass has identifiers that the app asked for; the second, ones from an earlier run. */
GUEST_APP(module_identifiers)
{
    struct scene scene =
        scene_open(.device_extensions = STRINGS("VK_EXT_shader_module_identifier"));
    struct client *client = scene.client;
    VkShaderModuleIdentifierEXT ids[2] = {
        {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_IDENTIFIER_EXT},
        {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_IDENTIFIER_EXT}};
    PFN_vkGetShaderModuleIdentifierEXT identify_module =
        DEVICE_FUNCTION(client, vkGetShaderModuleIdentifierEXT);
    PFN_vkGetShaderModuleCreateInfoIdentifierEXT identify_code =
        DEVICE_FUNCTION(client, vkGetShaderModuleCreateInfoIdentifierEXT);

    size_t before = client->owned_count;
    identify_module(client->device, client_module(client, client_vertex_code), &ids[0]);
    client_release(client, before);
    const VkShaderModuleCreateInfo never_a_module = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                                     .codeSize = client_fragment_codes[1].bytes,
                                                     .pCode = client_fragment_codes[1].words};
    identify_code(client->device, &never_a_module, &ids[1]);
    draw_with_identifiers(&scene, ids);

    for (int i = 0; i < 2; i++)
        memcpy(ids[i].identifier, opaque[i].words, opaque[i].bytes);
    draw_with_identifiers(&scene, ids);
    scene_finish(&scene);
}

GUEST_TEST(identifiers_are_mapped_to_code_where_the_app_asked_for_them)
{
    struct guest *guest = guest_run(module_identifiers, 0);
    assert_used_code(guest, guest_pass(guest, 0), 1);
    assert_length(guest_pass(guest, 1), "shaders", 2);
    assert_used(guest, guest_pass(guest, 1), opaque[0], "identifier");
    assert_used(guest, guest_pass(guest, 1), opaque[1], "identifier");
    guest_free(guest);
}

/* The first pipeline of the batch fails, and the call's result with it. */
GUEST_APP(half_failed_batch)
{
    struct scene scene = scene_open(0);
    struct client *client = scene.client;
    VkPipelineShaderStageCreateInfo stages[2][2];
    VkGraphicsPipelineCreateInfo infos[2];
    for (int i = 0; i < 2; i++) {
        client_stages(client, client_fragment_codes[i], stages[i]);
        infos[i] = client_pipeline_info(client, scene.target.render_pass, stages[i]);
    }
    infos[0].flags = VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT;
    VkPipeline pipelines[2];
    require(vkCreateGraphicsPipelines(client->device, VK_NULL_HANDLE, 2, infos, NULL, pipelines) ==
            VK_PIPELINE_COMPILE_REQUIRED);
    scene.pipeline = pipelines[1];
    CLIENT_OWN(client, vkDestroyPipeline, scene.pipeline);
    scene_pass(&scene, scene.commands, 3);
    scene_finish(&scene);
}

GUEST_TEST(a_pipeline_from_a_half_failed_batch_has_its_shaders)
{
    struct guest *guest = guest_run(half_failed_batch, 0);
    assert_used_code(guest, guest_only_pass(guest), 1);
    guest_free(guest);
}

/* With an argument, the app trusts the join's result and never asks for the operation's. */
GUEST_APP(deferred_ray_tracing)
{
    struct scene scene = scene_open(.device_extensions = STRINGS("VK_KHR_deferred_host_operations",
                                                                 "VK_KHR_ray_tracing_pipeline"));
    struct client *client = scene.client;
    VkDevice device = client->device;
    const VkPipelineShaderStageCreateInfo stage = client_stage(
        VK_SHADER_STAGE_RAYGEN_BIT_KHR, client_module(client, client_raygen_code), NULL);
    const VkRayTracingPipelineCreateInfoKHR info = {
        VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_KHR, .stageCount = 1, .pStages = &stage,
        .layout = client->layout};

    VkDeferredOperationKHR operation;
    VK_CHECK(DEVICE_FUNCTION(client, vkCreateDeferredOperationKHR)(device, NULL, &operation));
    CLIENT_OWN(client, DEVICE_FUNCTION(client, vkDestroyDeferredOperationKHR), operation);
    /* Until the join, the output still holds this stale handle, which must keep its shader. */
    VkPipeline pipeline = scene.compute_pipeline;
    require(DEVICE_FUNCTION(client, vkCreateRayTracingPipelinesKHR)(
                device, operation, VK_NULL_HANDLE, 1, &info, NULL, &pipeline) ==
            VK_OPERATION_DEFERRED_KHR);
    PFN_vkGetDeferredOperationResultKHR result_of =
        DEVICE_FUNCTION(client, vkGetDeferredOperationResultKHR);
    require(argument || result_of(device, operation) == VK_NOT_READY);
    VK_CHECK(DEVICE_FUNCTION(client, vkDeferredOperationJoinKHR)(device, operation));
    require(argument || result_of(device, operation) == VK_SUCCESS);
    CLIENT_OWN(client, vkDestroyPipeline, pipeline);

    const VkStridedDeviceAddressRegionKHR table = {0};
    vkCmdBindPipeline(scene.commands, VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR, pipeline);
    scene_dispatch(&scene, scene.commands, 1);
    PFN_vkCmdTraceRaysKHR trace_rays = DEVICE_FUNCTION(client, vkCmdTraceRaysKHR);
    trace_rays(scene.commands, &table, &table, &table, &table, 8, 8, 1);
    scene_finish(&scene);
}

GUEST_TEST(a_deferred_pipeline_has_its_shaders)
{
    const char *const arguments[] = {NULL, "join only"};
    for (size_t i = 0; i < COUNT_OF(arguments); i++) {
        struct guest *guest = guest_run(deferred_ray_tracing, .argument = arguments[i]);
        assert_used(guest, guest_pass(guest, 0), client_compute_code, "code");
        assert_used(guest, guest_pass(guest, 1), client_raygen_code, "code");
        assert_string(element(guest_pass(guest, 1), "shader_work", 0), "stage", "rgen");
        assert_length(guest_pass(guest, 1), "shaders", 1);
        guest_free(guest);
    }
}

#ifdef VK_KHR_pipeline_binary
GUEST_APP(pipeline_binary)
{
    struct scene scene = scene_open(.device_extensions = STRINGS("VK_KHR_pipeline_binary"));
    struct client *client = scene.client;
    const VkPipelineBinaryKeyKHR key = {VK_STRUCTURE_TYPE_PIPELINE_BINARY_KEY_KHR, NULL, 3, "key"};
    const VkPipelineBinaryDataKHR data = {opaque[0].bytes, (void *)opaque[0].words};
    const VkPipelineBinaryKeysAndDataKHR cached = {1, &key, &data};
    const VkPipelineBinaryCreateInfoKHR create = {VK_STRUCTURE_TYPE_PIPELINE_BINARY_CREATE_INFO_KHR,
                                                  .pKeysAndDataInfo = &cached};
    VkPipelineBinaryKHR binary;
    VkPipelineBinaryHandlesInfoKHR created = {VK_STRUCTURE_TYPE_PIPELINE_BINARY_HANDLES_INFO_KHR,
                                              NULL, 1, &binary};
    VK_CHECK(DEVICE_FUNCTION(client, vkCreatePipelineBinariesKHR)(client->device, &create, NULL,
                                                                  &created));
    CLIENT_OWN(client, DEVICE_FUNCTION(client, vkDestroyPipelineBinaryKHR), binary);

    const VkPipelineShaderStageCreateInfo stages[] = {
        client_stage(VK_SHADER_STAGE_VERTEX_BIT, VK_NULL_HANDLE, NULL),
        client_stage(VK_SHADER_STAGE_FRAGMENT_BIT, VK_NULL_HANDLE, NULL)};
    const VkPipelineBinaryInfoKHR binaries = {VK_STRUCTURE_TYPE_PIPELINE_BINARY_INFO_KHR, NULL, 1,
                                              &binary};
    VkGraphicsPipelineCreateInfo info =
        client_pipeline_info(client, scene.target.render_pass, stages);
    info.pNext = &binaries;
    scene.pipeline = client_create_pipeline(client, &info);
    scene_pass(&scene, scene.commands, 3);
    scene_finish(&scene);
}

GUEST_TEST(a_pipeline_binary_is_reported_as_such)
{
    struct guest *guest = guest_run(pipeline_binary, 0);
    assert_used(guest, guest_only_pass(guest), opaque[0], "binary");
    guest_free(guest);
}
#else
GUEST_TEST_NEEDING(VK_KHR_pipeline_binary)
#endif

#ifdef VK_EXT_shader_object
GUEST_APP(binary_shader_object)
{
    struct scene scene = scene_open(.device_extensions = STRINGS("VK_EXT_shader_object"));
    struct client *client = scene.client;
    _Alignas(16) uint32_t binary[COUNT_OF(opaque_words[0])];
    memcpy(binary, opaque[0].words, sizeof binary);
    const VkShaderStageFlagBits stages[] = {VK_SHADER_STAGE_VERTEX_BIT,
                                            VK_SHADER_STAGE_FRAGMENT_BIT};
    const VkShaderCreateInfoEXT infos[] = {
        {VK_STRUCTURE_TYPE_SHADER_CREATE_INFO_EXT, .stage = stages[0],
         .codeType = VK_SHADER_CODE_TYPE_SPIRV_EXT, .codeSize = client_vertex_code.bytes,
         .pCode = client_vertex_code.words, .pName = "main"},
        {VK_STRUCTURE_TYPE_SHADER_CREATE_INFO_EXT, .stage = stages[1],
         .codeType = VK_SHADER_CODE_TYPE_BINARY_EXT, .codeSize = sizeof binary, .pCode = binary},
    };
    VkShaderEXT shaders[2];
    VK_CHECK(DEVICE_FUNCTION(client, vkCreateShadersEXT)(client->device, 2, infos, NULL, shaders));
    for (int i = 0; i < 2; i++)
        CLIENT_OWN(client, DEVICE_FUNCTION(client, vkDestroyShaderEXT), shaders[i]);

    client_begin_rendering(scene.commands, &scene.target, 0, NULL);
    DEVICE_FUNCTION(client, vkCmdBindShadersEXT)(scene.commands, 2, stages, shaders);
    vkCmdDraw(scene.commands, 3, 1, 0, 0);
    vkCmdEndRendering(scene.commands);
    scene_finish(&scene);
}

GUEST_TEST(a_binary_shader_object_is_reported_as_such)
{
    struct guest *guest = guest_run(binary_shader_object, 0);
    assert_used(guest, guest_only_pass(guest), client_vertex_code, "code");
    assert_used(guest, guest_only_pass(guest), opaque[0], "binary");
    guest_free(guest);
}
#else
GUEST_TEST_NEEDING(VK_EXT_shader_object)
#endif
