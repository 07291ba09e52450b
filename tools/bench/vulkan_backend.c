#include "tools/bench/vulkan_resources.h"

struct state {
    struct vulkan_work work;
    struct vulkan_resources resources;
    VkBuffer vertices;
    uint32_t vertex_count;
    VkQueryPool probes;
    /* Kept while the count stays, so that samples do not include recording. */
    struct {
        VkCommandBuffer commands;
        unsigned count;
    } draws[BENCH_PATTERN_COUNT];
};

static const char trivial_source[] = "#version 450\n"
                                     "layout(location = 0) in mediump vec4 color;\n"
                                     "layout(location = 0) out mediump vec4 result;\n"
                                     "void main() { result = color; }\n";

/* NULL if made-up inputs can serve it. */
static const char *obstacle(const struct spirv_module *module)
{
    if (module_has_capability(module, SpvCapabilityPhysicalStorageBufferAddresses))
        return "it follows buffer addresses, which cannot be made up";
    if (module_has_capability(module, SpvCapabilityRayQueryKHR))
        return "it traces rays, which needs the app's scene";
    for (guint i = 0; i < module->resources->len; i++) {
        const struct module_variable *variable =
            &g_array_index(module->resources, struct module_variable, i);
        if (module_decorates(module, variable->id, SpvDecorationInputAttachmentIndex) &&
            spvc_type_get_image_multisampled(variable->type))
            return "it reads a multisampled input attachment";
    }
    return NULL;
}

static void open_vulkan(struct bench_run *run)
{
    run->module = run->shader
                      ? module_of_shader(run->shader, &run->why)
                      : module_of_vulkan_glsl(CAP_STAGE_FRAGMENT, trivial_source, &run->why);
    if (!run->module || (run->why = g_strdup(obstacle(run->module))))
        return;
    /* That device only compiles. */
    g_unsetenv("RADV_FORCE_FAMILY");
    struct gpu_vulkan *vulkan = gpu_vulkan_open(NULL, &run->why);
    const struct gpu_adapter *adapter =
        vulkan ? gpu_vulkan_find(vulkan, run->settings->device, NULL, &run->why) : NULL;
    struct gpu_device *device =
        adapter ? gpu_device_open(vulkan, adapter, GPU_TO_DRAW, &run->why) : NULL;
    if (!device)
        return;
    g_snprintf(run->result.device, sizeof run->result.device, "%s, %s",
               adapter->properties.deviceName, adapter->driver);
    run->result.software = adapter->properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
    struct state *state = run->state = g_new0(struct state, 1);
    state->work = work_start(device, &run->why);
}

static void load(struct bench_run *run)
{
    struct state *state = run->state;
    struct vulkan_work *work = &state->work;
    uint32_t largest = work->device->adapter->properties.limits.maxImageDimension2D;
    if (MAX(run->result.size, run->settings->texture_size) > largest) {
        run->why = g_strdup_printf("the device's images are at most %ux%u", largest, largest);
        return;
    }
    const struct pipeline *pipeline = pipeline_build(work->device, run->module, 0, &run->why);
    if (!pipeline)
        return;
    state->resources = (struct vulkan_resources){.run = run, .work = work, .pipeline = pipeline};
    vulkan_resources_make(&state->resources);

    g_autoptr(GArray) vertices = scene_vertices(run);
    state->vertex_count = vertices->len / BENCH_PATTERN_COUNT;
    state->vertices = work_make_buffer(work, VK_BUFFER_USAGE_VERTEX_BUFFER_BIT, vertices->data,
                                       vertices->len * sizeof(struct scene_vertex));
    for (unsigned pattern = 0; pattern < BENCH_PATTERN_COUNT; pattern++)
        state->draws[pattern].commands = work_new_commands(work);
    const VkQueryPoolCreateInfo probes = {
        .sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
        .queryType = VK_QUERY_TYPE_OCCLUSION,
        .queryCount = SCENE_PROBES,
    };
    WORK_DO(work, CreateQueryPool, &probes, NULL, &state->probes);
}

static void set_values(struct bench_run *run)
{
    vulkan_resources_set_values(&((struct state *)run->state)->resources);
}

static VkRect2D whole_target(const struct bench_run *run)
{
    return (VkRect2D){.extent = {run->result.size, run->result.size}};
}

static void bind_all(const struct bench_run *run, VkCommandBuffer commands)
{
    const struct state *state = run->state;
    const struct gpu_vulkan *vk = state->work.device->vk;
    const struct pipeline *pipeline = state->resources.pipeline;
    float size = (float)run->result.size;
    VkRect2D scissor = whole_target(run);
    vk->CmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline->handle);
    vk->CmdSetViewport(commands, 0, 1, &(VkViewport){0, 0, size, size, 0, 1});
    vk->CmdSetScissor(commands, 0, 1, &scissor);
    vk->CmdBindVertexBuffers(commands, 0, 1, &state->vertices, &(VkDeviceSize){0});
    if (pipeline->set_count)
        vk->CmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline->layout, 0,
                                  pipeline->set_count, state->resources.sets, 0, NULL);
    if (pipeline->push_bytes)
        vk->CmdPushConstants(commands, pipeline->layout, pipeline->stage, 0, pipeline->push_bytes,
                             state->resources.push_constants->data);
}

static void begin_pass(const struct bench_run *run, VkCommandBuffer commands)
{
    const struct state *state = run->state;
    const VkRenderPassBeginInfo info = {
        .sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
        .renderPass = state->resources.pipeline->render_pass,
        .framebuffer = state->resources.framebuffer,
        .renderArea = whole_target(run),
    };
    state->work.device->vk->CmdBeginRenderPass(commands, &info, VK_SUBPASS_CONTENTS_INLINE);
}

static unsigned probe(struct bench_run *run)
{
    struct state *state = run->state;
    struct vulkan_work *work = &state->work;
    const struct gpu_vulkan *vk = work->device->vk;
    if (!work_begin(work, work->commands))
        return 0;
    vk->CmdResetQueryPool(work->commands, state->probes, 0, SCENE_PROBES);
    bind_all(run, work->commands);
    begin_pass(run, work->commands);
    for (unsigned i = 0; i < SCENE_PROBES; i++) {
        VkRect2D pixel = {.extent = {1, 1}};
        scene_probe(run, i, &pixel.offset.x, &pixel.offset.y);
        vk->CmdSetScissor(work->commands, 0, 1, &pixel);
        vk->CmdBeginQuery(work->commands, state->probes, i, 0);
        vk->CmdDraw(work->commands, state->vertex_count, 1, 0, 0);
        vk->CmdEndQuery(work->commands, state->probes, i);
    }
    vk->CmdEndRenderPass(work->commands);
    work_end(work, work->commands);
    work_submit_and_wait(work, work->commands);

    uint32_t passed[SCENE_PROBES];
    unsigned kept = 0;
    if (WORK_TRY(work, GetQueryPoolResults, state->probes, 0, SCENE_PROBES, sizeof passed, passed,
                 sizeof *passed, VK_QUERY_RESULT_WAIT_BIT))
        for (unsigned i = 0; i < SCENE_PROBES; i++)
            kept += passed[i] > 0;
    return kept;
}

static void draw(struct bench_run *run, enum bench_pattern pattern, unsigned count)
{
    struct state *state = run->state;
    const struct gpu_vulkan *vk = state->work.device->vk;
    VkCommandBuffer commands = state->draws[pattern].commands;
    if (state->draws[pattern].count != count && work_begin(&state->work, commands)) {
        bind_all(run, commands);
        for (unsigned i = 0; i < count; i++) {
            begin_pass(run, commands);
            vk->CmdDraw(commands, state->vertex_count, 1, pattern * state->vertex_count, 0);
            vk->CmdEndRenderPass(commands);
        }
        work_end(&state->work, commands);
        state->draws[pattern].count = count;
    }
    work_submit_and_wait(&state->work, commands);
}

const struct bench_backend bench_vulkan_backend = {open_vulkan, load, set_values, probe, draw};
