#include "tests/shaders/game.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

#define LEAVES                                                                         \
    "#version 300 es\nin mediump vec2 uv; in highp vec3 world; out lowp vec4 color;\n" \
    "uniform sampler2D used, unused;\n"                                                \
    "void main() { color = texture(used, uv); if (color.a < 0.5) discard;\n"           \
    "  gl_FragDepth = world.z; }\n"

static struct text forest(void)
{
    return game_capture((struct game){
        MATERIALS({PLAIN_VERTEX, FRAGMENT("never drawn"), .pass = NULL},
                  {PLAIN_VERTEX, FRAGMENT("bark"), .pass = "scene", .draws = 10, .pass_ns = 4000},
                  {PLAIN_VERTEX, LEAVES, .pass = "scene", .draws = 30},
                  {PLAIN_VERTEX, FRAGMENT("blur"), .pass = "post", .pass_ns = 2000}),
        .api = CAP_API_GLES});
}

static void assert_ranking(const json_t *list, const char *const *sources)
{
    for (size_t i = 0; sources[i]; i++)
        assert_string(element(list, "shaders", i), "hash", hash_of(sources[i]).chars);
}

static void shaders_rank_by_their_share_of_time(void **state)
{
    (void)state;
    struct text directory = forest();
    json_t *list = TILEMETER_JSON(0, "shaders", "list", directory.chars);
    assert_ranking(list, STRINGS(PLAIN_VERTEX, LEAVES, FRAGMENT("blur"), FRAGMENT("bark"),
                                 FRAGMENT("never drawn")));
    assert_integer(shader_in(list, PLAIN_VERTEX), "passes", 2);
    assert_integer(shader_in(list, PLAIN_VERTEX), "pass_ns", GAME_FRAMES * (4000 + 2000));
    assert_integer(shader_in(list, LEAVES), "pass_ns", GAME_FRAMES * 4000);
    assert_integer(shader_in(list, LEAVES), "share_ns", GAME_FRAMES * 4000 * 30 / (10 + 30));
    json_decref(list);

    list = TILEMETER_JSON(0, "shaders", "list", directory.chars, "--sort", "draws");
    assert_ranking(list, STRINGS(PLAIN_VERTEX, LEAVES, FRAGMENT("bark"), FRAGMENT("blur")));
    json_decref(list);
    assert_complains(TILEMETER(2, "shaders", "list", directory.chars, "--sort", "size"),
                     "--sort takes");
    scratch_remove(directory.chars);
}

static void static_facts_come_from_the_code(void **state)
{
    (void)state;
    struct text directory = forest();
    json_t *list = TILEMETER_JSON(0, "shaders", "list", directory.chars);
    json_t *facts = member(shader_in(list, LEAVES), "facts");
    assert_integer(facts, "input_bytes", 2 * 2 + 3 * 4);
    assert_integer(element_with(facts, "inputs", "name", "uv"), "bytes", 2 * 2);
    assert_string(element_with(facts, "inputs", "name", "uv"), "precision", "mediump");
    assert_string(element_with(facts, "inputs", "name", "world"), "precision", "highp");
    assert_integer(element_with(facts, "outputs", "name", "color"), "bytes", 4 * 2);
    assert_integer(facts, "samplers", 1);
    assert_boolean(facts, "discards", true);
    assert_boolean(facts, "writes_depth", true);
    facts = member(shader_in(list, PLAIN_VERTEX), "facts");
    assert_integer(element_with(facts, "outputs", "name", "gl_Position"), "bytes", 4 * 4);
    json_decref(list);
    assert_prints(TILEMETER(0, "shaders", "list", directory.chars),
                  "16 mixed     8 mediump         1  discard, writes depth\n");
    scratch_remove(directory.chars);
}

static void of_many_shaders_the_first_are_read_unless_all_are_asked_for(void **state)
{
    (void)state;
    enum { COUNT = 2001, READ = 250 };
    struct material materials[COUNT];
    g_autoptr(GPtrArray) sources = g_ptr_array_new_with_free_func(g_free);
    for (int i = 0; i < COUNT; i++) {
        g_ptr_array_add(
            sources,
            g_strdup_printf("uniform sampler2D t; void main() { gl_FragColor = %s; } // %d",
                            i % 2 ? "texture2D(t, vec2(0))" : "vec4(0)", i));
        materials[i] = (struct material){
            .fragment = sources->pdata[i], .pass = i < READ ? "first" : "rest", .draws = 1 + i};
    }
    struct text directory = game_capture((struct game){materials, COUNT, .api = CAP_API_GLES});
    json_t *list = TILEMETER_JSON(0, "shaders", "list", directory.chars);
    json_t *least = element(list, "shaders", READ);
    assert_json_null(least, "facts");
    assert_contains(string_of(least, "why_no_facts"), "--all");
    assert_json_null(least, "pass_ns");
    assert_integer(member(element(list, "shaders", READ - 1), "facts"), "samplers",
                   (COUNT - READ) % 2);
    json_decref(list);
    list = TILEMETER_JSON(0, "shaders", "list", directory.chars, "--all");
    for (int i = 0; i < COUNT; i++)
        assert_integer(member(element(list, "shaders", COUNT - 1 - i), "facts"), "samplers", i % 2);
    json_decref(list);

    /* A report reads the rest ahead. No texture was seen bound, so any that is used is unknown. */
    json_t *report = TILEMETER_JSON(0, "report", directory.chars);
    const json_t *rest = element(only_stream(report), "passes", 1);
    for (int i = READ; i < COUNT; i++) {
        const json_t *estimate = member(element(rest, "shader_work", i - READ), "estimate");
        assert_int_equal(json_is_null(member(estimate, "texture_bytes")), i % 2);
    }
    json_decref(report);
    scratch_remove(directory.chars);
}

static void a_unique_prefix_shows_the_exact_source(void **state)
{
    (void)state;
    struct text directory = forest(), prefix = text_format("%.6s", hash_of(LEAVES).chars);
    struct process shown = TILEMETER(0, "shaders", "show", directory.chars, prefix.chars);
    assert_string_equal(shown.out, LEAVES);
    process_free(&shown);
    assert_prints(TILEMETER(0, "shaders", "show", prefix.chars, directory.chars), LEAVES);
    assert_complains(TILEMETER(2, "shaders", "show", directory.chars, "xyz"), "no shader 'xyz'");
    assert_complains(TILEMETER(2, "shaders", "show", directory.chars,
                               text_format("%s.vert", prefix.chars).chars),
                     "no shader");

    file_write(text_format("%s/shaders/%s.frag", directory.chars, hash_of(LEAVES).chars).chars, "x",
               1);
    assert_complains(TILEMETER(2, "shaders", "show", directory.chars, prefix.chars), "has changed");
    scratch_remove(directory.chars);
}

static void an_ambiguous_prefix_names_the_candidates(void **state)
{
    (void)state;
    struct text directory = script_capture((struct script){STEPS({.size = 8}), .frames = 1});
    assert_complains(TILEMETER(2, "shaders", "show", directory.chars, "000"), "fits 2 shaders");
    scratch_remove(directory.chars);
}

static void spirv_is_shown_as_glsl_or_assembly(void **state)
{
    (void)state;
    struct text directory = game_capture((struct game){
        MATERIALS({.fragment = "#version 310 es\nlayout(location = 0) out mediump vec4 color;\n"
                               "layout(set = 1, binding = 2) uniform sampler2D sky;\n"
                               "void main() { color = texture(sky, gl_FragCoord.xy); }"})});
    json_t *list = TILEMETER_JSON(0, "shaders", "list", directory.chars);
    const char *hash = string_of(element(list, "shaders", 0), "hash");
    struct process shown = TILEMETER(0, "shaders", "show", directory.chars, hash);
    assert_contains(shown.out, "out mediump vec4 color;");
    assert_contains(shown.out, "layout(set = 1, binding = 2)");
    assert_prints(shown, "color = texture(sky, gl_FragCoord.xy);");
    assert_prints(TILEMETER(0, "shaders", "show", directory.chars, hash, "--assembly"),
                  "OpEntryPoint Fragment");
    json_decref(list);
    scratch_remove(directory.chars);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shaders_rank_by_their_share_of_time),
        cmocka_unit_test(static_facts_come_from_the_code),
        cmocka_unit_test(of_many_shaders_the_first_are_read_unless_all_are_asked_for),
        cmocka_unit_test(a_unique_prefix_shows_the_exact_source),
        cmocka_unit_test(an_ambiguous_prefix_names_the_candidates),
        cmocka_unit_test(spirv_is_shown_as_glsl_or_assembly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
