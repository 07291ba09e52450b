#include "tests/unit/reflected.h"

#include <string.h>

#define ES3 "#version 300 es\nprecision mediump float;\n"
#define ES31 "#version 310 es\nprecision mediump float;\n"

static struct reflected glsl(enum cap_stage stage, const char *source)
{
    return reflected(CAP_ORIGIN_GLSL, stage, source, strlen(source));
}

static struct reflection vertex(const char *source)
{
    return glsl(CAP_STAGE_VERTEX, source).facts;
}

static struct reflection fragment(const char *source)
{
    return glsl(CAP_STAGE_FRAGMENT, source).facts;
}

static const char *refused_fragment(const char *source)
{
    return refused(CAP_ORIGIN_GLSL, CAP_STAGE_FRAGMENT, source, strlen(source));
}

static void es_100_keeps_its_precisions(void **state)
{
    (void)state;
    struct reflection facts =
        vertex("attribute vec3 place; attribute mediump vec2 uv; uniform mat4 transform;\n"
               "varying vec3 world; varying mediump vec2 coordinate; varying lowp vec4 tints[2];\n"
               "void main() { gl_Position = transform * vec4(place, 1.0); gl_PointSize = 1.0; }");
    assert_int_equal(facts.input_bytes, 3 * FULL + 2 * HALF);
    assert_int_equal(facts.output_bytes, 3 * FULL + 2 * HALF + 2 * 4 * HALF + POSITION + HALF);
    assert_false(facts.has_side_effects);

    facts = fragment("precision mediump float; varying vec2 uv; varying highp float depth;\n"
                     "uniform sampler2D map; void main() { gl_FragColor = texture2D(map, uv); }");
    assert_int_equal(facts.input_bytes, 2 * HALF + FULL);
    assert_int_equal(facts.output_bytes, 4 * HALF);
    assert_false(facts.discards || facts.writes_depth || facts.early_tests ||
                 facts.reads_attachments || facts.has_side_effects);
}

static void every_version_is_understood(void **state)
{
    (void)state;
    const char *const old[] = {"100", "110", "120", "130"};
    for (size_t i = 0; i < COUNT_OF(old); i++) {
        struct text source = text_format("#version %s\nattribute vec4 sample; varying vec2 buffer;"
                                         "void main() { gl_Position = sample; }",
                                         old[i]);
        assert_int_equal(vertex(source.chars).output_bytes, 2 * FULL + POSITION);
    }
    const char *const newer[] = {"300 es", "310 es", "320 es",   "140",
                                 "150",    "330",    "410 core", "460 compatibility"};
    for (size_t i = 0; i < COUNT_OF(newer); i++) {
        struct text source = text_format("#version %s\nuniform View { mat4 transform; };"
                                         "in vec4 place; out vec2 uv; flat out ivec3 cell;"
                                         "void main() { gl_Position = transform * place; }",
                                         newer[i]);
        assert_int_equal(vertex(source.chars).output_bytes, (2 + 3) * FULL + POSITION);
    }
}

static void fixed_function_built_ins_count(void **state)
{
    (void)state;
    struct reflection facts = vertex("void main() { gl_TexCoord[0] = gl_MultiTexCoord0;\n"
                                     "gl_FrontColor = gl_Color; gl_Position = ftransform(); }");
    assert_int_equal(facts.input_bytes, 3 * 4 * FULL);
    assert_int_equal(facts.output_bytes, 2 * 4 * FULL + POSITION);
}

static void the_preprocessor_sees_the_shaders_own_version(void **state)
{
    (void)state;
    assert_true(fragment("#version 100\nvoid main() {\n"
                         "#if __VERSION__ == 100 && defined(GL_ES) && !defined(GL_SPIRV)\n"
                         "discard;\n#endif\n}")
                    .discards);
}

static void only_the_draw_buffers_in_use_count(void **state)
{
    (void)state;
    assert_int_equal(fragment("#version 120\n#define TARGETS gl_FragData\n"
                              "void main() { TARGETS[0] = TARGETS[ 2 ] = vec4(0); }")
                         .output_bytes,
                     3 * 4 * FULL);
    assert_int_equal(fragment("#extension GL_EXT_draw_buffers : require\n"
                              "void main() { gl_FragData[1] = vec4(0); }")
                         .output_bytes,
                     2 * 4 * HALF);
}

static void late_depth_has_its_causes(void **state)
{
    (void)state;
    assert_true(fragment(ES3 "void cut() { discard; } void main() { cut(); }").discards);
    assert_false(fragment(ES3 "void cut() { discard; } void main() { /* discard; */ }").discards);
    assert_true(fragment("#version 320 es\nvoid main() { gl_SampleMask[0] = 1; }").discards);
    assert_true(fragment(ES3 "void main() { gl_FragDepth = 0.5; }").writes_depth);
    assert_true(fragment("#extension GL_EXT_frag_depth : require\n"
                         "void main() { gl_FragDepthEXT = 0.5; }")
                    .writes_depth);
    assert_true(fragment(ES31 "layout(early_fragment_tests) in; void main() {}").early_tests);
}

static void framebuffer_fetch_reads_attachments(void **state)
{
    (void)state;
    const char *const sources[] = {
        "#extension GL_EXT_shader_framebuffer_fetch : require\n"
        "void main() { gl_FragColor = gl_LastFragData[0]; }",
        "#extension GL_ARM_shader_framebuffer_fetch : enable\n"
        "void main() { gl_FragColor = gl_LastFragColorARM; }",
        "#version 300 es\n#extension GL_EXT_shader_framebuffer_fetch_non_coherent : require\n"
        "layout(location = 0, noncoherent) inout lowp vec4 color;\n"
        "void halve(inout lowp vec4 value) { value *= 0.5; } void main() { halve(color); }",
    };
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        struct reflection facts = fragment(sources[i]);
        assert_true(facts.reads_attachments);
        assert_int_equal(facts.output_bytes, 4 * HALF);
    }
    assert_false(fragment(ES3 "void f(inout float x); void main() {}").reads_attachments);
}

static void samplers_are_found_wherever_they_are(void **state)
{
    (void)state;
    struct reflected shader = glsl(
        CAP_STAGE_FRAGMENT,
        "#extension GL_OES_EGL_image_external : require\nprecision mediump float;\n"
        "struct Layer { float weight; sampler2D map; };\n"
        "uniform samplerExternalOES camera; uniform Layer layers[2]; uniform samplerCube sky;\n"
        "void main() { gl_FragColor = texture2D(camera, vec2(0)) +\n"
        "texture2D(layers[1].map, vec2(0)); }");
    assert_int_equal(shader.resource_count, 3);
    int used = 0;
    for (size_t i = 0; i < shader.resource_count; i++) {
        assert_int_equal(shader.resources[i].kind, RESOURCE_TEXTURE);
        used += shader.resources[i].used;
    }
    assert_int_equal(used, 2);
}

static void whatever_can_be_written_is_a_side_effect(void **state)
{
    (void)state;
    const struct {
        const char *declaration;
        bool writable;
    } cases[] = {
        {"buffer Data { float values[]; };", true},
        {"readonly buffer Data { float values[]; };", false},
        {"buffer Data { readonly float limit; float values[]; };", true},
        {"layout(r32f) uniform highp image2D picture;", true},
        {"layout(r32f) readonly uniform highp image2D picture;", false},
        {"layout(binding = 0) uniform atomic_uint counter;", true},
        {"#ifdef GL_VENDOR_unheard_of\nbuffer Data { float values[]; };\n#endif", true},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct text source = text_format(ES31 "%s\nvoid main() {}", cases[i].declaration);
        assert_int_equal(fragment(source.chars).has_side_effects, cases[i].writable);
    }
    assert_true(vertex("#version 440\nlayout(xfb_offset = 0) out vec4 kept; void main() {}")
                    .has_side_effects);
}

static void a_geometry_shader_counts_one_vertex(void **state)
{
    (void)state;
    struct reflection facts =
        glsl(CAP_STAGE_GEOMETRY,
             "#version 150\nlayout(triangles) in; layout(points, max_vertices = 9) out;\n"
             "in Vertex { vec3 normal; vec2 uvs[2]; } corners[]; out vec2 uv;\n"
             "void main() { gl_Position = gl_in[0].gl_Position; EmitVertex(); }")
            .facts;
    assert_int_equal(facts.input_bytes, (3 + 2 * 2) * FULL);
    assert_int_equal(facts.output_bytes, 2 * FULL + POSITION);
}

static void oddities_that_drivers_accept_are_understood(void **state)
{
    (void)state;
    static const char source[] = ES31 "// caf\xe9\nfloat average(float a, float b) { return a; }\n"
                                      "void main() { gl_FragDepth = average(0.0, 1.0); }";
    assert_true(
        reflected(CAP_ORIGIN_GLSL, CAP_STAGE_FRAGMENT, source, sizeof source).facts.writes_depth);
}

static void what_is_not_understood_is_refused(void **state)
{
    (void)state;
    refused_fragment("");
    refused_fragment("void main() {");
    refused_fragment("#version 330\nvoid elsewhere(); void main() { elsewhere(); }");
    refused_fragment("#version 330\nvoid library() {}");
    refused_fragment("#version 450\n#extension GL_ARB_bindless_texture : enable\nvoid main() {}");
    refused_fragment("#extension GL_VENDOR_unheard_of : require\nvoid main() { storeVENDOR(); }");
    refused(CAP_ORIGIN_GLSL, CAP_STAGE_MISS, "void main() {}", 14);
    refused(CAP_ORIGIN_BINARY, CAP_STAGE_FRAGMENT, NULL, 0);
}

static void endless_and_bottomless_shaders_harm_nothing(void **state)
{
    (void)state;
    g_autoptr(GString) source = g_string_new("#define M0 ;\n");
    for (int i = 1; i <= 60; i++)
        g_string_append_printf(source, "#define M%d M%d M%d\n", i, i - 1, i - 1);
    g_string_append(source, "void main() { M60 }");
    refused_fragment(source->str);

    g_autofree char *parentheses = g_strnfill(1000000, '(');
    g_string_printf(source, "#if %s\n#endif\n", parentheses);
    refused_fragment(source->str);

    assert_true(fragment("void main() { discard; }").discards);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(es_100_keeps_its_precisions),
        cmocka_unit_test(every_version_is_understood),
        cmocka_unit_test(fixed_function_built_ins_count),
        cmocka_unit_test(the_preprocessor_sees_the_shaders_own_version),
        cmocka_unit_test(only_the_draw_buffers_in_use_count),
        cmocka_unit_test(late_depth_has_its_causes),
        cmocka_unit_test(framebuffer_fetch_reads_attachments),
        cmocka_unit_test(samplers_are_found_wherever_they_are),
        cmocka_unit_test(whatever_can_be_written_is_a_side_effect),
        cmocka_unit_test(a_geometry_shader_counts_one_vertex),
        cmocka_unit_test(oddities_that_drivers_accept_are_understood),
        cmocka_unit_test(what_is_not_understood_is_refused),
        cmocka_unit_test(endless_and_bottomless_shaders_harm_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
