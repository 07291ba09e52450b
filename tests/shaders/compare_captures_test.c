/* `shaders compare` on captures: which shaders pair, and where the statistics come from. */
#include "tests/shaders/game.h"

#include <stdlib.h>
#include <string.h>

#define GAME(...) ((struct game){MATERIALS(__VA_ARGS__), .api = CAP_API_GLES})
#define DRAW(label, remark)                             \
    {                                                   \
        PLAIN_VERTEX, FRAGMENT(remark), .pass = (label) \
    }
#define VERTEX(remark) "// " remark "\n" PLAIN_VERTEX

static json_t *compare_with(const char *compiler, struct game before, struct game after)
{
    struct text first = game_capture(before), second = game_capture(after);
    json_t *result =
        TILEMETER_JSON(0, "shaders", "compare", first.chars, second.chars, "--compiler", compiler);
    scratch_remove(first.chars);
    scratch_remove(second.chars);
    return result;
}

static json_t *compare(struct game before, struct game after)
{
    return compare_with("malioc", before, after);
}

static json_t *assert_became(const json_t *result, const char *before, const char *after)
{
    json_t *change = element_with(result, "changed", "after", hash_of(after).chars);
    assert_string(change, "before", hash_of(before).chars);
    return change;
}

/* Takes over the result. */
static void assert_counts(json_t *result, int edited, size_t lost, size_t gained)
{
    assert_integer(result, "edited", edited);
    assert_length(result, "lost", lost);
    assert_length(result, "gained", gained);
    json_decref(result);
}

static void edited_shaders_pair_through_their_pass(void **state)
{
    (void)state;
    json_t *result =
        compare(GAME(DRAW("scene", "fma=2"), DRAW("scene", "same"), DRAW("post", "fma=5")),
                GAME(DRAW("post", "fma=4"), DRAW("scene", "same"), DRAW("scene", "fma=3")));
    assert_member(member(assert_became(result, FRAGMENT("fma=2"), FRAGMENT("fma=3")), "hurt"),
                  "cycles", json_pack("[ii]", 2, 3));
    assert_member(member(assert_became(result, FRAGMENT("fma=5"), FRAGMENT("fma=4")), "helped"),
                  "cycles", json_pack("[ii]", 5, 4));
    json_t *cycles = element_with(result, "statistics", "name", "cycles");
    assert_integer(cycles, "helped", 1);
    assert_integer(cycles, "hurt", 1);
    assert_integer(member(cycles, "affected"), "before", 2 + 5);
    assert_json_null(cycles, "verdict");
    assert_integer(result, "paired", 4);
    assert_counts(result, 2, 0, 0);
}

static void within_a_pass_the_program_tells_them_apart(void **state)
{
    (void)state;
    json_t *result = compare(GAME({VERTEX("skin"), FRAGMENT("fma=2"), .pass = "scene"},
                                  {VERTEX("rock"), FRAGMENT("fma=5"), .pass = "scene"}),
                             GAME({VERTEX("rock"), FRAGMENT("fma=6"), .pass = "scene"},
                                  {VERTEX("skin"), FRAGMENT("fma=3"), .pass = "scene"},
                                  {VERTEX("new"), FRAGMENT("new"), .pass = "scene"}));
    assert_became(result, FRAGMENT("fma=2"), FRAGMENT("fma=3"));
    assert_became(result, FRAGMENT("fma=5"), FRAGMENT("fma=6"));
    assert_counts(result, 2, 0, 2);
}

static void wholly_edited_programs_pair_in_their_order(void **state)
{
    (void)state;
    json_t *result =
        compare(GAME({VERTEX("fma=2"), FRAGMENT("fma=2"), .pass = "scene"},
                     {VERTEX("fma=5"), FRAGMENT("fma=5"), .pass = "scene"}, DRAW(NULL, "fma=7")),
                GAME({VERTEX("fma=3"), FRAGMENT("fma=3"), .pass = "scene"},
                     {VERTEX("fma=6"), FRAGMENT("fma=6"), .pass = "scene"}, DRAW(NULL, "fma=8")));
    assert_became(result, VERTEX("fma=2"), VERTEX("fma=3"));
    assert_became(result, FRAGMENT("fma=5"), FRAGMENT("fma=6"));
    assert_became(result, FRAGMENT("fma=7"), FRAGMENT("fma=8"));
    assert_counts(result, 5, 0, 0);
}

static void an_edited_copy_pairs_with_an_original_that_stays(void **state)
{
    (void)state;
    json_t *result =
        compare(GAME(DRAW("across", "fma=2"), DRAW("down", "fma=2"), DRAW("again", "fma=2")),
                GAME(DRAW("across", "fma=2"), DRAW("down", "fma=3"), DRAW("again", "fma=3")));
    assert_became(result, FRAGMENT("fma=2"), FRAGMENT("fma=3"));
    assert_counts(result, 1, 0, 0);
}

static void a_program_that_takes_over_a_pass_id_is_no_edit(void **state)
{
    (void)state;
    assert_counts(compare(GAME(DRAW("first", "fma=2"), DRAW("second", "fma=9")),
                          GAME(DRAW("first", "fma=9"))),
                  0, 1, 0);
}

static void what_cannot_be_told_is_lost_and_gained(void **state)
{
    (void)state;
    assert_counts(compare(GAME(DRAW("bloom", "a")), GAME(DRAW("fog", "b"))), 0, 1, 1);
    assert_counts(compare(GAME(DRAW("scene", "a")), GAME(DRAW("scene", "b"), DRAW("scene", "c"))),
                  0, 1, 2);
    assert_counts(compare(GAME(DRAW("scene", "a")), GAME(DRAW("scene", "reject"))), 0, 1, 0);
}

static void a_heavier_shader_is_hurt_on_a_real_compiler(void **state)
{
    (void)state;
    const char *heavy = "precision highp float; varying vec2 uv; uniform sampler2D t;\n"
                        "void main() { vec4 c = texture2D(t, uv);\n"
                        "  for (int i = 0; i < 8; i++) c = sin(c * c.yzwx); gl_FragColor = c; }\n";
    json_t *result = compare_with("vulkan", GAME(DRAW("scene", "")),
                                  GAME({PLAIN_VERTEX, heavy, .pass = "scene"}));
    json_t *instructions =
        member(member(assert_became(result, FRAGMENT(""), heavy), "hurt"), "instructions");
    assert_true(json_integer_value(json_array_get(instructions, 1)) >= 8 * 4);
    assert_counts(result, 1, 0, 0);
}

static void kept_statistics_and_files_need_no_compiler(void **state)
{
    (void)state;
    struct text directory = game_capture(GAME(DRAW("scene", "fma=2")));
    struct text file = text_format("%s/before.json", directory.chars);
    json_t *stats = TILEMETER_JSON(0, "shaders", "stats", directory.chars);
    assert_int_equal(json_dump_file(stats, file.chars, JSON_SORT_KEYS), 0);
    json_decref(stats);
    assert_complains(TILEMETER(2, "shaders", "compare", directory.chars), "only one run");
    game_add(directory.chars,
             (struct game){MATERIALS(DRAW("scene", "fma=3")), .api = CAP_API_GLES, .run = "later"});
    struct text line =
        text_format("cycles HURT:   %s => %s frag: ", hash_of(FRAGMENT("fma=2")).chars,
                    hash_of(FRAGMENT("fma=3")).chars);
    assert_prints(TILEMETER(0, "shaders", "compare", directory.chars), line.chars);

    require(setenv("PATH", "/nonexistent", true) == 0);
    assert_prints(TILEMETER(0, "shaders", "compare", file.chars, directory.chars), line.chars);
    assert_prints(TILEMETER(0, "shaders", "compare", directory.chars, "--before-run", "later",
                            "--after-run", "run"),
                  "3 -> 2 (-33.33%)");
    use_malioc_stand_in();
    scratch_remove(directory.chars);
}

static void a_side_without_statistics_gets_the_others_target(void **state)
{
    (void)state;
    static const char *const targets[][2] = {{"malioc", "Mali-G52"}, {"vulkan", "vega10"}};
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        struct text sides[] = {game_capture(GAME(DRAW("scene", ""))),
                               game_capture(GAME(DRAW("scene", "")))};
        json_decref(TILEMETER_JSON(0, "shaders", "stats", sides[i].chars, "--compiler",
                                   targets[i][0], "--target", targets[i][1]));
        struct process process =
            TILEMETER(0, "shaders", "compare", sides[0].chars, sides[1].chars, "-c");
        assert_string_equal(process.err, "");
        assert_prints(process, "No changes.");
        scratch_remove(sides[0].chars);
        scratch_remove(sides[1].chars);
    }
}

static void another_target_is_pointed_out(void **state)
{
    (void)state;
    struct text first = game_capture(GAME(DRAW("scene", ""))),
                second = game_capture(GAME(DRAW("scene", "")));
    json_decref(TILEMETER_JSON(0, "shaders", "stats", first.chars, "--target", "Mali-G52"));
    json_decref(TILEMETER_JSON(0, "shaders", "stats", second.chars));
    struct process process = TILEMETER(0, "shaders", "compare", first.chars, second.chars);
    assert_contains(process.err, "Mali-G52, malioc 7.2.0 and Mali-G78");
    process_free(&process);
    process = TILEMETER(0, "shaders", "compare", first.chars, second.chars, "--target", "Mali-G57");
    assert_string_equal(process.err, "");
    process_free(&process);
    scratch_remove(first.chars);
    scratch_remove(second.chars);
}

int main(void)
{
    use_malioc_stand_in();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(edited_shaders_pair_through_their_pass),
        cmocka_unit_test(within_a_pass_the_program_tells_them_apart),
        cmocka_unit_test(wholly_edited_programs_pair_in_their_order),
        cmocka_unit_test(an_edited_copy_pairs_with_an_original_that_stays),
        cmocka_unit_test(a_program_that_takes_over_a_pass_id_is_no_edit),
        cmocka_unit_test(what_cannot_be_told_is_lost_and_gained),
        cmocka_unit_test(a_heavier_shader_is_hurt_on_a_real_compiler),
        cmocka_unit_test(kept_statistics_and_files_need_no_compiler),
        cmocka_unit_test(a_side_without_statistics_gets_the_others_target),
        cmocka_unit_test(another_target_is_pointed_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
