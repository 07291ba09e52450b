#include "tests/bench/vulkan_materials.h"

#include "tests/bench/workload_program.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_SETS = 4,
    UNIFORM_STRIDE = 256,
};

static struct client *client;
static VkRenderPass render_pass;
static VkBuffer uniforms;

/* Each of these two goes on with its first entries again, so that a run of them need not wrap. */
static VkDescriptorImageInfo textures[2 * MAX_MATERIALS];
static VkDescriptorSet sets[MAX_MATERIALS + MAX_SETS];

static VkDescriptorPool frame_pools[FRAMES_IN_FLIGHT][MAX_PASSES];
static int frame_slot;
static uint32_t frame_number;

static VkPipeline *all_pipelines, *pipelines; /* the second points to those of this frame */
static int pipeline_count;
static VkShaderModule vertex_module;

/* Engines call these directly, not through the loader's exports. */
static PFN_vkCmdBindPipeline bind_pipeline;
static PFN_vkCmdBindDescriptorSets bind_sets;
static PFN_vkCmdDraw draw;

static uint32_t textures_in_set(void)
{
    return settings.bindless ? settings.materials : settings.textures;
}

/* Fills the uniforms with zeros and makes the textures readable. */
static void create_resources(void)
{
    VkCommandBuffer commands = client_record(client, client->family);
    uniforms = client_buffer(client, (VkDeviceSize)settings.materials * UNIFORM_STRIDE,
                             VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT);
    vkCmdFillBuffer(commands, uniforms, 0, VK_WHOLE_SIZE, 0);
    const VkMemoryBarrier filled = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL,
                                    VK_ACCESS_TRANSFER_WRITE_BIT, VK_ACCESS_UNIFORM_READ_BIT};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT,
                         VK_PIPELINE_STAGE_VERTEX_SHADER_BIT, 0, 1, &filled, 0, NULL, 0, NULL);

    VkDescriptorImageInfo texture = {.imageLayout = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL};
    const VkSamplerCreateInfo sampler = {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO};
    VK_CHECK(vkCreateSampler(client->device, &sampler, NULL, &texture.sampler));
    CLIENT_OWN(client, vkDestroySampler, texture.sampler);
    for (int i = 0; i < settings.materials; i++) {
        VkImage image = client_image(client, CLIENT_COLOR_FORMAT, 4, VK_IMAGE_USAGE_SAMPLED_BIT);
        client_transition(commands, image, CLIENT_COLOR_FORMAT, VK_IMAGE_LAYOUT_UNDEFINED,
                          texture.imageLayout);
        texture.imageView = client_view(client, image, CLIENT_COLOR_FORMAT);
        textures[i] = textures[settings.materials + i] = texture;
    }
    client_finish(client, commands);
    VK_CHECK(vkQueueWaitIdle(client->queue));
}

static VkDescriptorPool create_descriptor_pool(uint32_t set_count)
{
    const VkDescriptorPoolSize sizes[] = {
        {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, set_count},
        {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, set_count * textures_in_set()},
    };
    const VkDescriptorPoolCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                             .maxSets = set_count,
                                             .poolSizeCount = COUNT_OF(sizes),
                                             .pPoolSizes = sizes};
    VkDescriptorPool pool;
    VK_CHECK(vkCreateDescriptorPool(client->device, &info, NULL, &pool));
    CLIENT_OWN(client, vkDestroyDescriptorPool, pool);
    return pool;
}

static void write_set(VkDescriptorSet set, unsigned material, uint32_t texture_count)
{
    const VkDescriptorBufferInfo slice = {uniforms, (VkDeviceSize)material * UNIFORM_STRIDE,
                                          UNIFORM_STRIDE};
    const VkWriteDescriptorSet writes[] = {
        {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, NULL, set, 0, 0, 1,
         VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, .pBufferInfo = &slice},
        {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, NULL, set, 1, 0, texture_count,
         VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
         .pImageInfo = &textures[material * texture_count & (settings.materials - 1)]},
    };
    vkUpdateDescriptorSets(client->device, COUNT_OF(writes), writes, 0, NULL);
}

static VkDescriptorSet create_set(VkDescriptorPool pool, unsigned material)
{
    const VkDescriptorSetAllocateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, NULL,
                                              pool, 1, &client->set_layout};
    VkDescriptorSet set;
    VK_CHECK(vkAllocateDescriptorSets(client->device, &info, &set));
    write_set(set, material, textures_in_set());
    return set;
}

static void create_sets(void)
{
    int count = settings.bindless ? FRAMES_IN_FLIGHT : settings.materials;
    VkDescriptorPool pool = create_descriptor_pool(count);
    for (int i = 0; i < count + MAX_SETS; i++)
        sets[i] = i < count ? create_set(pool, i) : sets[i - count];
    for (int i = 0; settings.new_sets && i < FRAMES_IN_FLIGHT; i++)
        for (int pass = 0; pass < settings.passes; pass++)
            frame_pools[i][pass] = create_descriptor_pool(settings.draws);
}

/* The textured shader, sampling at another place for each pipeline. */
static void add_unique_pipeline(void)
{
    const uint32_t one_half = 0x3f000000;
    const struct client_code original = client_fragment_codes[0];
    uint32_t words[1024];
    require(original.bytes <= sizeof words);
    memcpy(words, original.words, original.bytes);
    uint32_t *place = memmem(words, original.bytes, &one_half, sizeof one_half);
    require(place);
    *place += pipeline_count;

    size_t owned = client->owned_count;
    const VkPipelineShaderStageCreateInfo stages[] = {
        client_stage(VK_SHADER_STAGE_VERTEX_BIT, vertex_module, NULL),
        client_stage(VK_SHADER_STAGE_FRAGMENT_BIT,
                     client_module(client, (struct client_code){words, original.bytes}), NULL)};
    const VkGraphicsPipelineCreateInfo info = client_pipeline_info(client, render_pass, stages);
    VK_CHECK(vkCreateGraphicsPipelines(client->device, VK_NULL_HANDLE, 1, &info, NULL,
                                       &all_pipelines[pipeline_count++]));
    client_release(client, owned);
}

void materials_create(struct client *for_client, VkRenderPass for_render_pass)
{
    require(settings.materials <= MAX_MATERIALS && settings.textures <= settings.materials &&
            settings.sets <= MAX_SETS && settings.bindless <= settings.materials);
    require(!settings.new_sets || settings.sets == 1);
    client = for_client;
    render_pass = for_render_pass;
    bind_pipeline = DEVICE_FUNCTION(client, vkCmdBindPipeline);
    bind_sets = DEVICE_FUNCTION(client, vkCmdBindDescriptorSets);
    draw = DEVICE_FUNCTION(client, vkCmdDraw);
    client_create_layouts(client, textures_in_set(), settings.sets);
    create_resources();
    create_sets();

    pipelines = all_pipelines = calloc(
        WORKLOAD_PIPELINES + (size_t)settings.frames * settings.new_pipelines, sizeof(VkPipeline));
    require(all_pipelines);
    vertex_module = client_module(client, client_vertex_code);
    while (pipeline_count < WORKLOAD_PIPELINES)
        add_unique_pipeline();
}

void materials_destroy(void)
{
    for (int i = 0; i < pipeline_count; i++)
        vkDestroyPipeline(client->device, all_pipelines[i], NULL);
    free(all_pipelines);
}

void materials_begin_frame(int number)
{
    frame_number = number;
    frame_slot = number % FRAMES_IN_FLIGHT;
    if (settings.bindless)
        write_set(sets[frame_slot], number & (settings.materials - 1), settings.bindless);
    for (int i = 0; i < settings.new_pipelines; i++)
        add_unique_pipeline();
    pipelines = &all_pipelines[pipeline_count - WORKLOAD_PIPELINES];
}

static void bind_material(VkCommandBuffer commands, const VkDescriptorSet *first_set)
{
    bind_sets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, client->layout, 0, settings.sets,
              first_set, 0, NULL);
}

void materials_draw(VkCommandBuffer commands, uint32_t size, int pass, int first, int end)
{
    vkCmdSetViewport(commands, 0, 1, &(VkViewport){0, 0, (float)size, (float)size, 0, 1});
    vkCmdSetScissor(commands, 0, 1, &(VkRect2D){.extent = {size, size}});
    if (settings.bindless)
        bind_material(commands, &sets[frame_slot]);
    VkDescriptorPool pool = frame_pools[frame_slot][pass];
    if (pool && first == 0)
        VK_CHECK(vkResetDescriptorPool(client->device, pool, 0));
    uint32_t salt = settings.shuffled ? (frame_number * settings.passes + pass) * 2654435761U : 0;
    for (int i = first; i < end; i++) {
        unsigned material =
            (pass + i + (salt * i >> 16)) * settings.sets & (settings.materials - 1);
        if (i == first || settings.pipeline_per_draw)
            bind_pipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS,
                          pipelines[(unsigned)(pass + i) % WORKLOAD_PIPELINES]);
        if (pool)
            bind_material(commands, (VkDescriptorSet[]){create_set(pool, material)});
        else if (!settings.bindless)
            bind_material(commands, &sets[material]);
        draw(commands, 3, 1, 0, 0);
    }
}
