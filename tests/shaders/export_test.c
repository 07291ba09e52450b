#include "tests/shaders/game.h"

#include <glib.h>
#include <stdlib.h>

/* The text of the one file that a game's one program gives. */
static struct text exported(struct game game)
{
    struct text directory = game_capture(game),
                folder = text_format("%s/new/corpus", directory.chars);
    assert_prints(TILEMETER(0, "shaders", "export", directory.chars, "--shader-db", folder.chars),
                  "Wrote 1 program ");
    assert_int_equal(file_count(text_format("%s/*", folder.chars).chars), 1);
    g_autoptr(GDir) listing = g_dir_open(folder.chars, 0, NULL);
    struct text path = text_format("%s/%s", folder.chars, g_dir_read_name(listing));
    assert_true(g_str_has_suffix(path.chars, ".shader_test"));
    g_autofree char *text = file_read(path.chars, NULL);
    scratch_remove(directory.chars);
    return text_format("%s", text);
}

static void a_program_is_its_requirements_and_its_sources(void **state)
{
    (void)state;
    assert_string_equal(
        exported((struct game){MATERIALS({PLAIN_VERTEX, FRAGMENT(""), .pass = NULL}),
                               .api = CAP_API_GLES})
            .chars,
        "[require]\nGLSL ES >= 1.00\nGL ES >= 2.0\n\n[vertex shader]\n" PLAIN_VERTEX
        "\n[fragment shader]\n" FRAGMENT(""));
}

static void the_requirement_is_the_newest_language_in_it(void **state)
{
    (void)state;
    const struct {
        struct material material;
        enum cap_api api;
        const char *requirements;
    } cases[] = {
        {{.vertex = "v", .fragment = "f"}, CAP_API_GL, "GLSL >= 1.10\n"},
        {{.vertex = "#version 100\n", .fragment = "#version 100\n"},
         CAP_API_GL,
         "GLSL ES >= 1.00\nGL ES >= 2.0\n"},
        {{.vertex = "/* #version 460 */\n # version 330 core\n", .fragment = "#version 150\n"},
         CAP_API_GL,
         "GLSL >= 3.30\n"},
        {{.compute = "#version 310 es\n"}, CAP_API_GLES, "GLSL ES >= 3.10\nGL ES >= 3.1\n"},
        {{.vertex = "#version 310 es\n"},
         CAP_API_GLES,
         "GLSL ES >= 3.10\nGL ES >= 3.1\nSSO ENABLED\n"},
        {{.fragment = "#version 410\n"},
         CAP_API_GL,
         "GLSL >= 4.10\nGL_ARB_separate_shader_objects\nSSO ENABLED\n"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(exported((struct game){&cases[i].material, 1, .api = cases[i].api}).chars,
                        text_format("[require]\n%s\n[", cases[i].requirements).chars);
}

static void no_line_of_a_source_reads_as_a_section_or_requirement(void **state)
{
    (void)state;
    assert_contains(exported((struct game){MATERIALS({.vertex = "float a\n[2];\n/*\nGL_TRUE */",
                                                      .fragment = "f"}),
                                           .api = CAP_API_GLES})
                        .chars,
                    "float a\n [2];\n/*\n GL_TRUE */\n\n[fragment shader]\nf\n");
}

static void several_captures_make_one_corpus_without_duplicates(void **state)
{
    (void)state;
    struct text first =
        game_capture((struct game){MATERIALS({PLAIN_VERTEX, FRAGMENT("both"), .pass = "a"},
                                             {PLAIN_VERTEX, FRAGMENT("both"), .pass = "b"},
                                             {PLAIN_VERTEX, FRAGMENT("first"), .pass = NULL}),
                                   .api = CAP_API_GLES});
    struct text second =
        game_capture((struct game){MATERIALS({PLAIN_VERTEX, FRAGMENT("both"), .pass = "c"},
                                             {PLAIN_VERTEX, FRAGMENT("second"), .pass = "c"},
                                             {PLAIN_VERTEX, FRAGMENT("damaged"), .pass = "c"}),
                                   .api = CAP_API_GLES});
    file_write(
        text_format("%s/shaders/%s.frag", second.chars, hash_of(FRAGMENT("damaged")).chars).chars,
        "x", 1);
    assert_prints(TILEMETER(0, "shaders", "export", first.chars, "--shader-db", first.chars),
                  "Wrote 2 programs");
    struct process again =
        TILEMETER(0, "shaders", "export", first.chars, second.chars, "--shader-db", first.chars);
    assert_contains(again.err, hash_of(FRAGMENT("damaged")).chars);
    assert_prints(again, "3 already there, 1 left out");
    assert_int_equal(file_count(text_format("%s/*.shader_test", first.chars).chars), 3);
    scratch_remove(first.chars);
    scratch_remove(second.chars);
}

static void what_cannot_be_exported_is_refused(void **state)
{
    (void)state;
    struct text vulkan = script_capture((struct script){STEPS({.size = 8}), .frames = 1});
    assert_complains(TILEMETER(2, "shaders", "export", vulkan.chars, "--shader-db", vulkan.chars),
                     "Vulkan");
    assert_complains(TILEMETER(2, "shaders", "export", vulkan.chars), "--shader-db OUT");
    struct text gl = game_capture((struct game){MATERIALS({.fragment = "f"}), .api = CAP_API_GL});
    assert_complains(TILEMETER(2, "shaders", "export", gl.chars, "--shader-db", "/dev/null/corpus"),
                     "cannot write");
    scratch_remove(vulkan.chars);
    scratch_remove(gl.chars);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_program_is_its_requirements_and_its_sources),
        cmocka_unit_test(the_requirement_is_the_newest_language_in_it),
        cmocka_unit_test(no_line_of_a_source_reads_as_a_section_or_requirement),
        cmocka_unit_test(several_captures_make_one_corpus_without_duplicates),
        cmocka_unit_test(what_cannot_be_exported_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
