/* The values of specialization constants reach the code that the tool works on. */
#include "tests/cli/cli.h"
#include "tests/guest/scene.h"

#include <string.h>

struct values {
    double precise_gain;
    float gain;
    VkBool32 enabled;
};

static void create_pipeline(struct client *client, VkShaderModule module, float gain)
{
    const struct values values = {0.25, gain, VK_TRUE};
    const VkSpecializationMapEntry entries[] = {
        {2, offsetof(struct values, precise_gain), sizeof(double)},
        {0, offsetof(struct values, gain), sizeof(float)},
        {99, 0, sizeof values}, /* not in the shader */
        {1, offsetof(struct values, enabled), sizeof(VkBool32)},
    };
    VkComputePipelineCreateInfo info = {.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                        .stage =
                                            client_stage(VK_SHADER_STAGE_COMPUTE_BIT, module, NULL),
                                        .layout = client->layout};
    const VkSpecializationInfo specialization = {COUNT_OF(entries), entries, sizeof values,
                                                 &values};
    info.stage.pSpecializationInfo = &specialization;
    VkPipeline pipeline;
    VK_CHECK(vkCreateComputePipelines(client->device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    CLIENT_OWN(client, vkDestroyPipeline, pipeline);
}

/* A pipeline for each digit of the argument, which is its gain. */
GUEST_APP(specializing)
{
    struct scene scene = scene_open(0);
    VkShaderModule module = client_module(scene.client, client_specialized_code);
    for (const char *digit = argument; *digit; digit++)
        create_pipeline(scene.client, module, (float)(*digit - '0'));
    scene_pass(&scene, scene.commands, 3);
    scene_finish(&scene);
}

static struct process show_after(const char *gains)
{
    struct guest *guest = guest_run(specializing, .argument = gains);
    struct process shown = TILEMETER(0, "shaders", "show", guest->capture.chars,
                                     scene_hash(client_specialized_code).chars);
    guest_free(guest);
    return shown;
}

GUEST_TEST(the_order_of_pipelines_does_not_change_the_values)
{
    for (const char *const *gains = STRINGS("354", "543", "435"); *gains; gains++) {
        struct process shown = show_after(*gains);
        assert_contains(shown.err, "in several ways");
        assert_prints(shown, "float gain = 5.0;");
    }
}

GUEST_TEST(the_pipelines_values_replace_the_defaults)
{
    struct process shown = show_after("33");
    assert_string_equal(shown.err, "");
    assert_contains(shown.out, "float gain = 3.0;");
    assert_contains(shown.out, "bool enabled = true;");
    assert_contains(shown.out, "double precise_gain = 0.25lf;");
    assert_prints(shown, "int untouched = 7;");
}
