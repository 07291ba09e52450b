#include "tests/support/files.h"
#include "tests/support/process.h"
#include "tests/unit/reflected.h"

#include <string.h>

struct module {
    uint32_t words[2048];
    size_t size; /* in bytes */
};

/* `translator` is glslangValidator or spirv-as, which take the same options. */
static struct module translate(const char *translator, const char *version, const char *suffix,
                               const char *source)
{
    struct text directory = scratch_create("reflect");
    struct text input = text_format("%s/shader.%s", directory.chars, suffix);
    struct text output = text_format("%s.spv", input.chars);
    file_write(input.chars, source, strlen(source));
    struct process process =
        process_run((struct command){.arguments = STRINGS(translator, "--target-env", version, "-o",
                                                          output.chars, input.chars)});
    assert_status(&process, 0);
    process_free(&process);

    struct module module;
    g_autofree char *code = file_read(output.chars, &module.size);
    require(module.size <= sizeof module.words);
    memcpy(module.words, code, module.size);
    scratch_remove(directory.chars);
    return module;
}

static struct module assemble(const char *text)
{
    return translate("spirv-as", "spv1.3", "spvasm", text);
}

static struct reflected spirv_of(enum cap_stage stage, const char *version, const char *body)
{
    struct module module = translate("glslangValidator", version, cap_stage_name(stage),
                                     text_format("#version 460\n%s", body).chars);
    return reflected(CAP_ORIGIN_SPIRV, stage, module.words, module.size);
}

static struct reflection facts_of(enum cap_stage stage, const char *body)
{
    return spirv_of(stage, "vulkan1.3", body).facts;
}

static void assert_resource(const struct reflected *shader, struct resource expected)
{
    for (size_t i = 0; i < shader->resource_count; i++) {
        const struct resource *resource = &shader->resources[i];
        if (resource->set == expected.set && resource->binding == expected.binding &&
            resource->kind == expected.kind && resource->used == expected.used &&
            resource->writable == expected.writable)
            return;
    }
    fail_test("no such resource in set %u, binding %u", expected.set, expected.binding);
}

static void inputs_and_outputs_have_their_sizes(void **state)
{
    (void)state;
    struct reflection facts = facts_of(
        CAP_STAGE_VERTEX,
        "#extension GL_EXT_shader_explicit_arithmetic_types : require\n"
        "layout(constant_id = 0) const int LIGHTS = 3;\n"
        "layout(location = 0) in mat3 basis; layout(location = 3) in dvec2 far;\n"
        "layout(location = 0) out Block { vec3 world; mediump vec3 normal; } block;\n"
        "layout(location = 2) out f16vec2 uv; layout(location = 3) out vec4 shadows[LIGHTS];\n"
        "void main() { gl_Position = vec4(gl_VertexIndex); }");
    assert_int_equal(facts.input_bytes, 3 * 3 * FULL + 2 * 8);
    assert_int_equal(facts.output_bytes, 3 * FULL + 3 * HALF + 2 * HALF + 3 * 4 * FULL + POSITION);
    assert_int_equal(facts_of(CAP_STAGE_VERTEX, "void main() { gl_PointSize = 1; }").output_bytes,
                     FULL);
}

static void arrayed_stages_count_one_vertex(void **state)
{
    (void)state;
    struct reflection facts =
        facts_of(CAP_STAGE_MESH, "#extension GL_EXT_mesh_shader : require\n"
                                 "layout(triangles, max_vertices = 64, max_primitives = 32) out;\n"
                                 "layout(location = 0) out vec2 uvs[][3]; layout(location = 3) "
                                 "perprimitiveEXT out int id[];\n"
                                 "taskPayloadSharedEXT float scale;\n"
                                 "void main() { SetMeshOutputsEXT(3, 1); "
                                 "gl_MeshVerticesEXT[0].gl_Position = vec4(scale); }");
    assert_int_equal(facts.output_bytes, 3 * 2 * FULL + POSITION);
    assert_false(facts.has_side_effects);

    facts = facts_of(CAP_STAGE_TESS_EVALUATION,
                     "layout(triangles) in; layout(location = 0) in vec3 normals[];\n"
                     "layout(location = 1) patch in vec4 plane; void main() {}");
    assert_int_equal(facts.input_bytes, 3 * FULL);
}

static void every_resource_is_listed(void **state)
{
    (void)state;
    /* Storage buffers and entry points' interfaces are both declared differently in these. */
    const char *const versions[] = {"vulkan1.0", "vulkan1.3"};
    for (size_t i = 0; i < COUNT_OF(versions); i++) {
        struct reflected shader = spirv_of(
            CAP_STAGE_COMPUTE, versions[i],
            "#extension GL_EXT_nonuniform_qualifier : require\n"
            "layout(set = 0, binding = 0) uniform Settings { int index; };\n"
            "layout(set = 0, binding = 1) uniform sampler linear;\n"
            "layout(set = 0, binding = 2) uniform sampler2D idle;\n"
            "layout(set = 1, binding = 0) uniform texture2D maps[];\n"
            "layout(set = 1, binding = 0) uniform textureCube cubes[];\n"
            "layout(set = 2, binding = 3, r32ui) uniform uimage2D counts;\n"
            "layout(set = 2, binding = 4, r32f) readonly uniform image2D heights;\n"
            "layout(set = 3, binding = 5) readonly buffer In { float given[]; };\n"
            "layout(set = 3, binding = 6) buffer Out { vec4 color; } results[2];\n"
            "vec4 look(texture2D map) { return texture(sampler2D(map, linear), vec2(0)); }\n"
            "void main() { results[1].color = look(maps[index]);\n"
            "imageAtomicAdd(counts, ivec2(0), given.length()); }");
        const struct resource expected[] = {
            {0, 2, RESOURCE_TEXTURE, false, false},
            {1, 0, RESOURCE_TEXTURE, true, false},
            {1, 0, RESOURCE_TEXTURE, false, false},
            {2, 3, RESOURCE_STORAGE_IMAGE, true, true},
            {2, 4, RESOURCE_STORAGE_IMAGE, false, false},
            {3, 5, RESOURCE_STORAGE_BUFFER, true, false},
            {3, 6, RESOURCE_STORAGE_BUFFER, true, true},
        };
        assert_int_equal(shader.resource_count, COUNT_OF(expected));
        for (size_t j = 0; j < COUNT_OF(expected); j++)
            assert_resource(&shader, expected[j]);
        assert_true(shader.facts.has_side_effects);
        assert_false(shader.facts.writes_unsized_memory);
    }
}

static void addresses_and_texel_buffers_are_unsized(void **state)
{
    (void)state;
    const struct {
        const char *body;
        bool writes;
    } cases[] = {
        {"#extension GL_EXT_buffer_reference : require\n"
         "layout(buffer_reference) buffer Cell { int value; };\n"
         "layout(push_constant) uniform Push { Cell cell; }; void main() { cell.value = 1; }",
         true},
        {"layout(binding = 0, r32f) uniform imageBuffer texels; void main() {}", true},
        {"layout(binding = 0) uniform samplerBuffer texels; void main() {}", false},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct reflection facts = facts_of(CAP_STAGE_FRAGMENT, cases[i].body);
        assert_int_equal(facts.writes_unsized_memory, cases[i].writes);
        assert_int_equal(facts.has_side_effects, cases[i].writes);
    }
}

static void fragment_shaders_tell_what_they_do(void **state)
{
    (void)state;
    assert_true(facts_of(CAP_STAGE_FRAGMENT, "void main() { discard; }").discards);
    assert_true(facts_of(CAP_STAGE_FRAGMENT,
                         "#extension GL_EXT_demote_to_helper_invocation : require\n"
                         "void main() { demote; }")
                    .discards);
    assert_true(facts_of(CAP_STAGE_FRAGMENT, "#extension GL_ARB_shader_stencil_export : require\n"
                                             "void main() { gl_FragStencilRefARB = 1; }")
                    .writes_depth);

    struct reflected shader =
        spirv_of(CAP_STAGE_FRAGMENT, "vulkan1.0",
                 "layout(input_attachment_index = 0, binding = 7) uniform subpassInput albedo;\n"
                 "layout(location = 0) out vec4 color;\n"
                 "void main() { color = subpassLoad(albedo) * gl_SampleMaskIn[0]; }");
    assert_true(shader.facts.reads_attachments);
    assert_false(shader.facts.has_side_effects || shader.facts.discards);
    assert_resource(&shader, (struct resource){0, 7, RESOURCE_TEXTURE, true, false});
}

static void ray_tracing_stages_are_understood(void **state)
{
    (void)state;
    struct reflected shader =
        spirv_of(CAP_STAGE_RAY_GENERATION, "vulkan1.2",
                 "#extension GL_EXT_ray_tracing : require\n"
                 "layout(binding = 0) uniform accelerationStructureEXT scene;\n"
                 "layout(binding = 1, rgba8) uniform image2D picture;\n"
                 "layout(location = 0) rayPayloadEXT vec4 color;\n"
                 "void main() { traceRayEXT(scene, 0, 255, 0, 0, 0, vec3(0), 0, vec3(1), 9, 0);\n"
                 "imageStore(picture, ivec2(gl_LaunchIDEXT), color); }");
    assert_int_equal(shader.resource_count, 1);
    assert_resource(&shader, (struct resource){0, 1, RESOURCE_STORAGE_IMAGE, true, true});
}

/* A vertex entry point with a vec4 output, and two fragment ones. The first of those forces early
 * tests; the second has a float output, and calls a function that reads a texture and discards. */
#define THREE_ENTRY_POINTS(extension)                                                          \
    "OpCapability Shader " extension " OpMemoryModel Logical GLSL450\n"                        \
    "OpEntryPoint Vertex %vertex \"main\" %wide OpEntryPoint Fragment %early \"main\"\n"       \
    "OpEntryPoint Fragment %late \"late\" %narrow OpExecutionMode %early EarlyFragmentTests\n" \
    "OpDecorate %map DescriptorSet 1 OpDecorate %map Binding 2\n"                              \
    "%void = OpTypeVoid %action = OpTypeFunction %void %float = OpTypeFloat 32\n"              \
    "%vec4 = OpTypeVector %float 4 %image = OpTypeImage %float 2D 0 0 0 1 Unknown\n"           \
    "%to_vec4 = OpTypePointer Output %vec4 %to_float = OpTypePointer Output %float\n"          \
    "%to_image = OpTypePointer UniformConstant %image\n"                                       \
    "%wide = OpVariable %to_vec4 Output %narrow = OpVariable %to_float Output\n"               \
    "%map = OpVariable %to_image UniformConstant\n"                                            \
    "%vertex = OpFunction %void None %action %1 = OpLabel OpReturn OpFunctionEnd\n"            \
    "%early = OpFunction %void None %action %2 = OpLabel OpReturn OpFunctionEnd\n"             \
    "%late = OpFunction %void None %action %3 = OpLabel\n"                                     \
    "%4 = OpFunctionCall %void %cut OpReturn OpFunctionEnd\n"                                  \
    "%cut = OpFunction %void None %action %5 = OpLabel\n"                                      \
    "%6 = OpCopyObject %to_image %map %7 = OpLoad %image %6 OpKill OpFunctionEnd\n"

static void a_stage_has_the_worst_of_its_own_entry_points(void **state)
{
    (void)state;
    struct module module = assemble(THREE_ENTRY_POINTS(""));
    size_t size = module.size;
    struct reflected vertex = reflected(CAP_ORIGIN_SPIRV, CAP_STAGE_VERTEX, module.words, size);
    assert_int_equal(vertex.facts.output_bytes, 4 * FULL);
    assert_false(vertex.facts.discards);
    assert_resource(&vertex, (struct resource){1, 2, RESOURCE_TEXTURE, false, false});

    struct reflected fragment = reflected(CAP_ORIGIN_SPIRV, CAP_STAGE_FRAGMENT, module.words, size);
    assert_int_equal(fragment.facts.output_bytes, FULL);
    assert_true(fragment.facts.discards);
    assert_false(fragment.facts.early_tests);
    assert_resource(&fragment, (struct resource){1, 2, RESOURCE_TEXTURE, true, false});

    assert_contains(refused(CAP_ORIGIN_SPIRV, CAP_STAGE_COMPUTE, module.words, size),
                    "no entry point");
}

static void hidden_resources_are_refused(void **state)
{
    (void)state;
    const char *const texts[] = {
        THREE_ENTRY_POINTS("OpExtension \"SPV_KHR_untyped_pointers\""),
        THREE_ENTRY_POINTS("OpExtension \"SPV_EXT_descriptor_heap\""),
        THREE_ENTRY_POINTS("!0x0001fff0"), /* an instruction that is yet to be invented */
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        struct module module = assemble(texts[i]);
        refused(CAP_ORIGIN_SPIRV, CAP_STAGE_VERTEX, module.words, module.size);
    }
}

static void damage_harms_nothing(void **state)
{
    (void)state;
    struct module module = assemble(THREE_ENTRY_POINTS(""));
    size_t size = module.size;
    for (size_t kept = 0; kept < size; kept++)
        refused(CAP_ORIGIN_SPIRV, CAP_STAGE_FRAGMENT, module.words, kept);

    const struct cap_shader shader = {.stage = CAP_STAGE_FRAGMENT, .origin = CAP_ORIGIN_SPIRV};
    for (size_t word = 0; word < size / sizeof(uint32_t); word++) {
        const uint32_t flips[] = {1, 2, 1U << 16, 1U << 31};
        for (size_t i = 0; i < COUNT_OF(flips); i++) {
            const char *why = NULL;
            module.words[word] ^= flips[i];
            struct reflection *reflection = reflect(&shader, module.words, size, &why);
            module.words[word] ^= flips[i];
            assert_true(reflection || why);
            reflection_free(reflection);
        }
    }
    assert_true(reflected(CAP_ORIGIN_SPIRV, CAP_STAGE_FRAGMENT, module.words, size).facts.discards);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(inputs_and_outputs_have_their_sizes),
        cmocka_unit_test(arrayed_stages_count_one_vertex),
        cmocka_unit_test(every_resource_is_listed),
        cmocka_unit_test(addresses_and_texel_buffers_are_unsized),
        cmocka_unit_test(fragment_shaders_tell_what_they_do),
        cmocka_unit_test(ray_tracing_stages_are_understood),
        cmocka_unit_test(a_stage_has_the_worst_of_its_own_entry_points),
        cmocka_unit_test(hidden_resources_are_refused),
        cmocka_unit_test(damage_harms_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
