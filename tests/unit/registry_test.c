/* Checks the layer's tables against the Vulkan registry that came with its headers. */
#include "layer/extensions.h"
#include "layer/formats.h"
#include "tests/unit/registry.h"

#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name, *alias_of, *extension;
} hooks[] = {
#define HOOK(name) {"vk" #name, NULL, NULL},
#define CALL(name)
#define ALIAS(name, suffix, extension) {"vk" #name #suffix, "vk" #name, "VK_" #extension},
#include "layer/commands.def"
};

/* Action commands that neither draw, dispatch nor move an image's texels on the graphics path. */
static const char not_passes[] =
    "Query|Timestamp|Marker|Label|Checkpoint|ConditionalRendering|AccelerationStructure|Micromap|"
    "Video|OpticalFlow|^vkCmd(Copy|Update|Fill)Buffer2?(KHR)?$|CopyMemoryIndirect|DecompressMemory|"
    "CopyTensor|CooperativeVector|Preprocess|UpdatePipelineIndirectBuffer|RefreshObjects|"
    "NextSubpass|ClearAttachments|BeginCustomResolve"; /* these are part of the pass around them */

static long number_at(xmlNode *node, const char *path)
{
    return strtol(string_at(node, path).chars, NULL, 10);
}

static VkFormat format_named(xmlNode *any, const char *name)
{
    struct text core = string_at(
        any, text_format("/registry/enums[@name='VkFormat']/enum[@name='%s']/@value", name).chars);
    if (core.chars[0])
        return (VkFormat)strtol(core.chars, NULL, 10);
    /* The specification's rule for the values of extension enums. */
    struct text definition = text_format(
        "(/registry/feature|/registry/extensions/extension)/require/enum[@name='%s'][@offset]",
        name);
    long extension = number_at(any, text_format("%s/@extnumber", definition.chars).chars);
    if (extension == 0)
        extension = number_at(any, text_format("%s/../../@number", definition.chars).chars);
    return (VkFormat)(1000000000 + (extension - 1) * 1000 +
                      number_at(any, text_format("%s/@offset", definition.chars).chars));
}

static void check_planes(xmlNode *node, const struct layer_format *format)
{
    for (long plane = 0; plane < number_at(node, "count(plane)"); plane++) {
        VkImageAspectFlags aspect = VK_IMAGE_ASPECT_PLANE_0_BIT << plane;
        struct text path = text_format("plane[@index=%ld]", plane);
        assert_string_equal(
            text_format("VK_FORMAT_%s", layer_plane_format(format, aspect)->facts.name).chars,
            string_at(node, text_format("%s/@compatible", path.chars).chars).chars);
        VkExtent3D extent = layer_plane_extent(format, aspect, (VkExtent3D){64, 64, 1});
        assert_int_equal(extent.width,
                         64 / number_at(node, text_format("%s/@widthDivisor", path.chars).chars));
        assert_int_equal(extent.height,
                         64 / number_at(node, text_format("%s/@heightDivisor", path.chars).chars));
    }
}

static void check_format(xmlNode *node)
{
    struct text name = string_at(node, "@name");
    const struct layer_format *format = layer_format_of(format_named(node, name.chars));
    if (format->id == VK_FORMAT_UNDEFINED)
        fail_test("%s is missing", name.chars);
    if (number_at(node, "count(plane)") > 0) {
        check_planes(node, format);
        return;
    }

    const struct cap_format *facts = &format->facts;
    struct text extent = string_at(node, "@blockExtent");
    assert_string_equal(text_format("%s: %d bytes, %d,%d,%d", name.chars,
                                    facts->bytes + facts->stencil_bytes, facts->block[0],
                                    facts->block[1], facts->block[2])
                            .chars,
                        text_format("%s: %ld bytes, %s", name.chars, number_at(node, "@blockSize"),
                                    extent.chars[0] ? extent.chars : "1,1,1")
                            .chars);
    long aspects = number_at(node, "count(component[@name='D'])") * CAP_ASPECT_DEPTH |
                   number_at(node, "count(component[@name='S'])") * CAP_ASPECT_STENCIL;
    assert_int_equal(facts->aspects, aspects ? aspects : CAP_ASPECT_COLOR);
}

static void every_format_has_the_registrys_size(void **state)
{
    (void)state;
    assert_true(for_each("/registry/formats/format", check_format) > 240);
}

static bool is_hooked(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(hooks); i++)
        if (strcmp(hooks[i].name, name) == 0)
            return true;
    return false;
}

/* A command that we do not hook must come from an extension that reports then name. */
static void assert_seen_or_reported(xmlNode *node, const char *name)
{
    if (is_hooked(name))
        return;
    struct text extension = string_at(
        node, text_format("/registry/extensions/extension[require/command/@name='%s']/@name", name)
                  .chars);
    if (!extension.chars[0] || layer_knows_extension(extension.chars))
        fail_test("%s is not hooked, yet %s counts as known", name, extension.chars);
}

static void check_action(xmlNode *node)
{
    struct text name = string_at(node, "proto/name");
    if (!matches(not_passes, name.chars))
        assert_seen_or_reported(node, name.chars);
}

static void every_command_that_makes_a_pass_is_hooked_or_reported(void **state)
{
    (void)state;
    assert_true(for_each("/registry/commands/command[contains(@tasks, 'action') or "
                         "contains(@tasks, 'indirection')"
                         " or starts-with(proto/name, 'vkCmdEndRender') or starts-with(proto/name, "
                         "'vkQueueSubmit')]",
                         check_action) > 80);
}

static void check_alias(xmlNode *node)
{
    struct text name = string_at(node, "@name");
    if (is_hooked(string_at(node, "@alias").chars) && !is_hooked(name.chars))
        fail_test("%s is not hooked", name.chars);
}

static void aliases_match_the_registry(void **state)
{
    (void)state;
    assert_true(for_each("/registry/commands/command[@alias]", check_alias) > 50);
    xmlNode *root = registry_root();
    for (size_t i = 0; i < COUNT_OF(hooks); i++) {
        /* A registry from before Vulkan 1.4 has some of them only under their suffixed names. */
        if (!hooks[i].alias_of ||
            !number_at(
                root,
                text_format("count(commands/command[proto/name='%s'])", hooks[i].alias_of).chars))
            continue;
        assert_string_equal(
            string_at(root, text_format("commands/command[@name='%s']/@alias", hooks[i].name).chars)
                .chars,
            hooks[i].alias_of);
        assert_true(
            number_at(
                root,
                text_format("count(extensions/extension[@name='%s']/require/command[@name='%s'])",
                            hooks[i].extension, hooks[i].name)
                    .chars) > 0);
    }
}

static void ordinary_extensions_are_known(void **state)
{
    (void)state;
    const char *const known[] = {"VK_KHR_swapchain",
                                 "VK_KHR_dynamic_rendering",
                                 "VK_KHR_copy_commands2",
                                 "VK_EXT_mesh_shader",
                                 "VK_KHR_ray_tracing_pipeline",
                                 "VK_KHR_maintenance1",
                                 "VK_EXT_conditional_rendering",
                                 "VK_ANDROID_external_memory_android_hardware_buffer"};
    for (size_t i = 0; i < COUNT_OF(known); i++)
        assert_true(layer_knows_extension(known[i]));
    assert_false(layer_knows_extension("VK_EXT_from_next_year"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_format_has_the_registrys_size),
        cmocka_unit_test(every_command_that_makes_a_pass_is_hooked_or_reported),
        cmocka_unit_test(aliases_match_the_registry),
        cmocka_unit_test(ordinary_extensions_are_known),
    };
    return registry_run_tests(REGISTRY, tests, COUNT_OF(tests));
}
