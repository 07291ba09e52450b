/* `shaders bench` as a command. Times are the processor time of a software driver, and are compared
 * only where the work differs a hundredfold. */
#include "tests/gpu/drivers.h"

#include <math.h>
#include <unistd.h>

#define SINES(header, count)                                   \
    header "in vec2 uv; out vec4 color; uniform int rounds;\n" \
           "void main() { color = uv.xyyx;\n"                  \
           "  for (int i = 0; i < " count "; i++) color = sin(color + color.yzwx); }\n"
#define ES "#version 310 es\nprecision highp float;\n"
#define DESKTOP "#version 330\n"

#define BENCH(status, directory, ...) \
    TILEMETER_JSON(status, "shaders", "bench", (directory).chars, "--size", "64", __VA_ARGS__)

static void assert_spread(const json_t *time)
{
    double min = real_of(time, "min"), median = real_of(time, "ns_per_pixel"),
           max = real_of(time, "max");
    assert_true(0 < min && min <= median && median <= max);
    assert_true(real_of(time, "spread") >= 0 && real_of(time, "spread") <= max - min);
}

static void assert_heavier_is_slower(enum cap_api api, const char *light, const char *heavy)
{
    struct text directory = game_capture(
        (struct game){MATERIALS({.fragment = light}, {.fragment = heavy}), .api = api});
    json_t *result = BENCH(0, directory, "--uniform", "rounds=1000");
    json_t *trivial = element_with(result, "trivial", "api", cap_api_name(api)),
           *fast = stage_in(result, api, CAP_STAGE_FRAGMENT, light),
           *slow = stage_in(result, api, CAP_STAGE_FRAGMENT, heavy);
    assert_contains(string_of(trivial, "device"), "llvmpipe");
    assert_string(trivial, "clock", "processor");
    assert_integer(trivial, "size", 64);
    assert_ptr_equal(element(result, "shaders", 0), slow);
    assert_true(real_of(slow, "ns_per_pixel") > 5 * real_of(fast, "ns_per_pixel"));
    /* No processor takes 4,000 dependent sines in 100 ns. */
    assert_true(real_of(slow, "min") > 100);
    double ratio = real_of(slow, "ns_per_pixel") / real_of(trivial, "ns_per_pixel");
    assert_true(fabs(real_of(slow, "times_trivial") / ratio - 1) < 1e-3);
    assert_spread(fast);
    assert_spread(member(slow, "scattered"));
    json_decref(result);
    scratch_remove(directory.chars);
}

static void a_heavier_shader_is_slower(void **state)
{
    (void)state;
    assert_heavier_is_slower(CAP_API_GLES, SINES(ES, "1"), SINES(ES, "rounds"));
    assert_heavier_is_slower(CAP_API_GL, SINES(DESKTOP, "1"), SINES(DESKTOP, "rounds"));
    assert_heavier_is_slower(CAP_API_VULKAN, SINES(ES, "1"), SINES(ES, "rounds"));
}

static void shaders_that_cannot_run_are_listed_with_the_reason(void **state)
{
    (void)state;
    const char *broken = ES "void main() { undeclared = 1; }\n",
               *foreign = ES "#extension GL_EXT_nonexistent : require\nvoid main() {}\n",
               *lost = FRAGMENT("lost"), *good = FRAGMENT("");
    struct text directory =
        game_capture((struct game){MATERIALS({.fragment = broken}, {.fragment = foreign},
                                             {.fragment = lost}, {PLAIN_VERTEX, good, .pass = "p"}),
                                   .api = CAP_API_GLES});
    require(unlink(text_format("%s/shaders/%s.frag", directory.chars, hash_of(lost).chars).chars) ==
            0);
    json_t *result = BENCH(0, directory, "--filter", "nearest");
    assert_length(result, "shaders", 4);
    assert_contains(string_of(shader_in(result, broken), "reason"), "undeclared");
    assert_contains(string_of(shader_in(result, foreign), "reason"), "GL_EXT_nonexistent");
    assert_contains(string_of(shader_in(result, lost), "reason"), "missing");
    assert_json_null(shader_in(result, lost), "ns_per_pixel");
    assert_json_null(shader_in(result, good), "reason");
    json_decref(result);

    struct process table = TILEMETER(0, "shaders", "bench", directory.chars, "--size", "64",
                                     hash_of(good).chars, hash_of(broken).chars);
    assert_contains(table.out, "64x64 pixels; 1024x1024 textures, bilinear, no mipmaps");
    assert_contains(table.out, "(trivial)");
    assert_contains(table.out, text_format("? %s: glslang cannot", hash_of(broken).chars).chars);
    assert_prints(table, "Timed 1 of 2 fragment shaders.");

    assert_complains(TILEMETER(2, "shaders", "bench", directory.chars, hash_of(PLAIN_VERTEX).chars),
                     "only fragment shaders");
    struct process unused = TILEMETER(2, "shaders", "bench", directory.chars, "--size", "64",
                                      hash_of(good).chars, "--uniform", "typo=1");
    assert_contains(unused.err, "a uniform 'typo'");
    process_free(&unused);
    scratch_remove(directory.chars);
}

/* 30,000 rounds on each of 262,144 pixels take minutes. */
static void the_time_limit_ends_a_slow_shader(void **state)
{
    (void)state;
    struct text directory = game_capture(
        (struct game){MATERIALS({.fragment = SINES(ES, "30000")}), .api = CAP_API_GLES});
    json_t *result = TILEMETER_JSON(2, "shaders", "bench", directory.chars, "--time-limit", "1");
    assert_contains(string_of(element(result, "shaders", 0), "reason"), "took more than 1 s");
    json_decref(result);
    scratch_remove(directory.chars);
}

static void a_missing_device_is_named(void **state)
{
    (void)state;
    const enum cap_api apis[] = {CAP_API_GLES, CAP_API_VULKAN};
    for (size_t i = 0; i < COUNT_OF(apis); i++) {
        struct text directory =
            game_capture((struct game){MATERIALS({.fragment = SINES(ES, "1")}), .api = apis[i]});
        json_t *result = BENCH(2, directory, "--device", "Paper GPU");
        assert_contains(string_of(element(result, "shaders", 0), "reason"),
                        "named 'Paper GPU' among: ");
        assert_json_null(element(result, "trivial", 0), "ns_per_pixel");
        json_decref(result);
        scratch_remove(directory.chars);
    }
}

static void bad_options_are_refused(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"--filter", "cubic", "nearest, bilinear or trilinear"},
        {"--size", "0", "from 64 to 8192"},
        {"--texture-size", "256", "from 512 to 8192"},
        {"--time-limit", "0", "from 1 to"},
        {"--uniform", "tint", "1 to 16 numbers"},
        {"--uniform", "tint=1,", "1 to 16 numbers"},
        {"--uniform", "tint=nan", "1 to 16 numbers"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_complains(TILEMETER(2, "shaders", "bench", "nowhere", cases[i][0], cases[i][1]),
                         cases[i][2]);
    assert_complains(TILEMETER(2, "shaders", "bench"), "capture directory");
}

int main(void)
{
    struct text home = scratch_create("bench");
    use_software_drivers("system", home.chars);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_heavier_shader_is_slower),
        cmocka_unit_test(shaders_that_cannot_run_are_listed_with_the_reason),
        cmocka_unit_test(the_time_limit_ends_a_slow_shader),
        cmocka_unit_test(a_missing_device_is_named),
        cmocka_unit_test(bad_options_are_refused),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    scratch_remove(home.chars);
    return failures;
}
