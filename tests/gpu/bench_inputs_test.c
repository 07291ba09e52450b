/* What `shaders bench` feeds a shader. Each of these discards unless its inputs are as the manual
 * says, so the share of pixels that it keeps is its verdict. */
#include "tests/gpu/drivers.h"

#define ES                                                           \
    "#version 320 es\nprecision highp float; precision highp int;\n" \
    "bool within(vec4 v, float low, float high) {\n"                 \
    "  return all(greaterThanEqual(v, vec4(low))) && all(lessThanEqual(v, vec4(high))); }\n"
#define KEEPS_IF(declarations, condition)                      \
    ES declarations "\nlayout(location = 0) out vec4 color;\n" \
                    "void main() { if (!(" condition ")) discard; color = vec4(1); }\n"

static const enum cap_api both_apis[] = {CAP_API_GLES, CAP_API_VULKAN};

static double kept_with(enum cap_api api, const char *source, const char *option, const char *other)
{
    struct text directory =
        game_capture((struct game){MATERIALS({.fragment = source}), .api = api});
    json_t *result = TILEMETER_JSON(0, "shaders", "bench", directory.chars, "--size=128",
                                    "--texture-size=512", option, other);
    double kept = real_of(element(result, "shaders", 0), "kept");
    json_decref(result);
    scratch_remove(directory.chars);
    return kept;
}

#define BILINEAR "--filter=bilinear"

static double kept(enum cap_api api, const char *source)
{
    return kept_with(api, source, BILINEAR, BILINEAR);
}

static void uniforms_and_inputs_have_usable_values(void **state)
{
    (void)state;
    const char *source = KEEPS_IF(
        "struct Light { vec3 tint; int count; };\n"
        "uniform Light lights[2]; uniform mat3 turn; uniform bool enabled; uniform uint index;\n"
        "uniform vec2 resolution, texel_size;\n"
        "uniform Block { float pad; layout(row_major) mat3x2 wide; vec3 grid[2][3]; ivec2 chosen; "
        "};\n"
        "layout(std430, binding = 3) readonly buffer Table { int length; float rest[]; };\n"
        "in vec2 uv; in Extra { flat int layer; mat2 basis; } extra; in vec4 shades[2];",
        "within(lights[1].tint.xyzz, 0.25, 0.75) && lights[1].count == 4 && turn == mat3(1) &&"
        "enabled && index == 0u && resolution == vec2(128) && texel_size == vec2(1.0 / 512.0) &&"
        "wide == mat3x2(1) && within(grid[1][2].xyzz, 0.25, 0.75) && chosen == ivec2(7, -9) &&"
        "length == 4 && rest[100] >= 0.25 && within(uv.xyxy, 0.0, 1.0) && extra.layer == 0 &&"
        "shades[1].w >= 0.75 && shades[0] != shades[1] && extra.basis[1].x > 0.0 &&"
        "abs(dFdx(uv.x) * 512.0 - 1.25) < 0.05");
    for (size_t i = 0; i < COUNT_OF(both_apis); i++)
        assert_true(kept_with(both_apis[i], source, BILINEAR, "--uniform=chosen=7,-9") == 1);
}

static void each_unit_has_its_own_noise(void **state)
{
    (void)state;
    const char *source = KEEPS_IF(
        "uniform highp sampler2D pair[2]; uniform highp samplerCube cube;\n"
        "uniform highp sampler3D volume; uniform highp sampler2DArray layers;\n"
        "uniform highp usampler2D numbers; uniform highp sampler2DShadow shadow;\n"
        "uniform highp samplerBuffer texels; uniform highp sampler2DMS samples;\n"
        "layout(r32ui, binding = 1) uniform highp uimage2D counts; in vec3 p;",
        "textureSize(pair[0], 0) == ivec2(512) && texture(pair[0], p.xy) != texture(pair[1], p.xy) "
        "&&"
        "texture(pair[0], p.xy) != texture(pair[0], p.xy + 0.5) && texture(cube, p).a >= 0.5 &&"
        "texture(volume, p).a >= 0.5 && texture(layers, p + 2.0).a >= 0.5 &&"
        "texture(numbers, p.xy).a >= 128u && texelFetch(texels, 9).a >= 0.5 &&"
        "texture(shadow, vec3(p.xy, 0)) > 0.9 && texture(shadow, vec3(p.xy, 1)) < 0.9 &&"
        "textureSize(samples) == ivec2(512) && imageSize(counts) == ivec2(512)");
    for (size_t i = 0; i < COUNT_OF(both_apis); i++)
        assert_true(kept(both_apis[i], source) == 1);
}

/* Samples between two texels of level 0, at a level of 0.25. */
#define SAMPLES_AS(expected)                                                  \
    KEEPS_IF("uniform highp sampler2D t;\n"                                   \
             "#define AT(x, y, level) texelFetch(t, ivec2(x, y), level)\n"    \
             "#define ROW mix(AT(1, 1, 0), AT(2, 1, 0), 0.25)\n"              \
             "#define BELOW mix(mix(AT(0, 0, 1), AT(1, 0, 1), 0.375),"        \
             "                  mix(AT(0, 1, 1), AT(1, 1, 1), 0.375), 0.25)", \
             "distance(textureLod(t, vec2(1.75, 1.5) / 512.0, 0.25), " expected ") < 0.015")

static void filters_are_as_asked(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(both_apis); i++) {
        enum cap_api api = both_apis[i];
        assert_true(kept_with(api, SAMPLES_AS("AT(1, 1, 0)"), "--filter=nearest", "--json") == 1);
        assert_true(kept_with(api, SAMPLES_AS("AT(1, 1, 1).a < 0.5 ? vec4(9) : ROW"), BILINEAR,
                              "--mipmaps") == 1);
        assert_true(kept_with(api, SAMPLES_AS("mix(ROW, BELOW, 0.25)"), "--filter=trilinear",
                              "--json") == 1);
    }
}

static void other_values_are_tried_for_a_shader_that_discards(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(both_apis); i++) {
        assert_true(kept(both_apis[i], KEEPS_IF("uniform float alpha, cutoff;",
                                                "alpha > 0.9 && cutoff < 0.1")) == 1);
        assert_true(kept(both_apis[i], KEEPS_IF("", "gl_FragCoord.x < 32.0")) == 32.0 / 128);
    }
}

/* As Zink and DXVK declare uniforms. */
static void untyped_words_get_the_type_of_their_use(void **state)
{
    (void)state;
    assert_true(
        kept(CAP_API_VULKAN,
             KEEPS_IF("layout(std430, binding = 0) readonly buffer A { uint words[8]; };\n"
                      "layout(std140, binding = 1) uniform B { vec4 rows[2]; };",
                      "within(uintBitsToFloat(uvec4(words[0], words[2], 1u << 30, words[7]))"
                      "       * vec4(1, 1, 0.25, 1), 0.25, 0.75) && int(words[1]) == 4 &&"
                      "floatBitsToInt(rows[1].wzyx).y == 4 && rows[1].y >= 0.25")) == 1);
}

static void vulkan_has_its_own_kinds_of_resource(void **state)
{
    (void)state;
    assert_true(
        kept(CAP_API_VULKAN,
             KEEPS_IF("layout(input_attachment_index = 1, set = 2, binding = 0) uniform highp "
                      "subpassInput albedo;\n"
                      "layout(set = 0, binding = 5) uniform highp texture2D image;\n"
                      "layout(set = 0, binding = 6) uniform highp sampler filtering;\n"
                      "layout(push_constant) uniform P { layout(offset = 16) float scale; };\n"
                      "layout(location = 2) out ivec4 ids;",
                      "(ids = ivec4(1)).x == 1 && (gl_FragDepth = 0.5) > 0.0 && scale >= 0.25 &&"
                      "subpassLoad(albedo).a >= 0.5 &&"
                      "texture(sampler2D(image, filtering), vec2(scale)).a >= 0.5")) == 1);
}

static void old_dialects_run(void **state)
{
    (void)state;
    assert_true(kept(CAP_API_GL,
                     "uniform sampler1D ramp; uniform sampler2D t;\n"
                     "void main() { gl_FragData[1] = texture1D(ramp, gl_Color.r);\n"
                     "  gl_FragData[0] = texture2D(t, gl_TexCoord[1].st);\n"
                     "  if (gl_FragData[1].a < 0.5 || gl_TexCoord[1].s == 0.0) discard; }\n") == 1);
    assert_true(kept(CAP_API_GLES,
                     "#extension GL_OES_EGL_image_external : require\nprecision mediump float;\n"
                     "uniform samplerExternalOES video; invariant varying vec2 average;\n"
                     "void main() { if (texture2D(video, average).r == 0.0) discard; }\n") > 0.9);
}

int main(void)
{
    struct text home = scratch_create("inputs");
    use_software_drivers("system", home.chars);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(uniforms_and_inputs_have_usable_values),
        cmocka_unit_test(each_unit_has_its_own_noise),
        cmocka_unit_test(filters_are_as_asked),
        cmocka_unit_test(other_values_are_tried_for_a_shader_that_discards),
        cmocka_unit_test(untyped_words_get_the_type_of_their_use),
        cmocka_unit_test(vulkan_has_its_own_kinds_of_resource),
        cmocka_unit_test(old_dialects_run),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    scratch_remove(home.chars);
    return failures;
}
