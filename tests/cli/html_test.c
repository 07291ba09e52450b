#include "capture/hash.h"
#include "tests/cli/browser.h"
#include "tests/cli/cli.h"
#include "tests/cli/script.h"
#include "tests/shaders/game.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define assert_shows(selector, part) assert_contains(browser_text(selector).chars, part)

#define FIRST_PASS "#passes tr.row td.name > button"
#define PASS_HEADER(column) "#passes th:nth-child(" #column ") > button"

/* Removes the capture, and the page too once it has loaded: it must need neither. */
static void open_report(struct text capture, const char *color_scheme)
{
    struct text page = text_format("%s/report.html", capture.chars);
    struct process process = TILEMETER(0, "report", capture.chars, "--html", page.chars);
    assert_string_equal(process.out, "");
    process_free(&process);
    browser_open(page.chars, color_scheme);
    scratch_remove(capture.chars);
}

/* 1 + 100 + 0.04 MB in each frame; 64 MB more in frame 0, and 16 MB more in one other. */
static struct text game(uint32_t frames, uint32_t spike)
{
    return script_capture(
        (struct script){STEPS({.size = 4000, .label = "loading", .every = ONCE},
                              {.size = 2000, .label = "probe", .first = spike, .every = ONCE},
                              {.size = 500, .label = "shadow", .gpu_ns = 3000000},
                              {.compute = true, .label = "cull"},
                              {.size = 5000, .label = "scene", .shader = 0xcafe, .gpu_ns = 2000000},
                              {.size = 100, .label = "ui", .gpu_ns = 1000000}),
                        .frames = frames});
}

static void the_verdict_comes_first_and_needs_no_network(void **state)
{
    (void)state;
    open_report(game(10, 6), "light");
    assert_shows("section", "Over budget: 1.3 times");
    assert_shows("#verdict .total", "101 MB  6.06 GB/s at 60 fps");
    assert_shows("#verdict", "165 MB, in frame 0");
    assert_shows("#verdict", "sum of passes? ms");
    assert_shows("#verdict", "1 pass with unknown bytes");
    assert_contains(browser_evaluate("document.querySelector('meta[http-equiv]').content").chars,
                    "default-src 'none'; script-src 'sha256-");
    assert_int_equal(browser_requests(), 0);
}

static void the_theme_follows_the_system_and_the_button(void **state)
{
    (void)state;
    const char *scheme = "getComputedStyle(document.body).colorScheme";
    open_report(game(2, 1), "dark");
    assert_string_equal(browser_evaluate(scheme).chars, "dark");
    browser_click("#theme");
    assert_string_equal(browser_evaluate(scheme).chars, "light");
}

static void passes_sort_filter_and_open(void **state)
{
    (void)state;
    open_report(game(10, 6), "light");
    assert_int_equal(browser_count("#passes tr.row"), 4);
    assert_shows(FIRST_PASS, "scene");
    browser_click(PASS_HEADER(9));
    assert_shows("#passes th[aria-sort=ascending]", "Total MB");
    assert_shows(FIRST_PASS, "ui");
    assert_shows("#passes tr.row:last-child", "cull");
    assert_shows("#passes tr.row:last-child > :nth-child(9)", "?");
    browser_click(PASS_HEADER(12));
    assert_shows(FIRST_PASS, "shadow");
    browser_press("Enter");
    assert_shows(FIRST_PASS, "ui");

    browser_click("#passes input[type=search]");
    browser_type("CAFE");
    assert_int_equal(browser_count("#passes tr.row"), 1);
    browser_click(FIRST_PASS);
    assert_shows("#passes tr.details", "5000x5000 R8G8B8A8_UNORM");
    assert_shows("#passes tr.details", "000000000000cafe.frag");
    browser_press("Enter");
    assert_int_equal(browser_count("#passes tr.details"), 0);
}

static void a_spike_shows_what_its_frame_ran(void **state)
{
    (void)state;
    open_report(game(10, 6), "light");
    browser_click_at("#timeline .plot", 5.5 / 10);
    assert_shows("#timeline .panel", "Frame 5: 101 MBIt runs the same passes");
    browser_press("ArrowRight");
    assert_shows("#timeline .panel", "Frame 6: 117 MB");
    assert_shows("#timeline .departure", "+16.0 MBprobe");
    browser_click("#timeline .departure button");
    assert_contains(browser_evaluate("document.activeElement.textContent").chars, "probe");
    assert_shows("#passes tr.details", "2000x2000");
}

static void one_spike_stands_out_of_100000_frames(void **state)
{
    (void)state;
    struct text capture = game(100000, 77777);
    struct process page = TILEMETER(0, "report", capture.chars, "--html", "-");
    assert_in_range(strlen(page.out), 1, 300000);
    process_free(&page);

    open_report(capture, "light");
    browser_click_at("#timeline .plot", 0.5);
    assert_int_equal(browser_count("#timeline .departure"), 0);
    browser_click_at("#timeline .plot", 0.776);
    /* 256 frames to a bar is the fewest, by powers of two, that needs at most 512 bars. */
    assert_shows("#timeline .panel",
                 text_format("Frame 77777: 117 MB (typical +16.0 MB)The heaviest of frames %d to "
                             "%d; the lightest moves 101 MB",
                             303 * 256, 304 * 256 - 1)
                     .chars);
}

static void the_graph_of_500_passes_follows_the_keyboard(void **state)
{
    (void)state;
    enum { PASSES = 500 };
    struct step *steps = calloc(PASSES, sizeof(*steps));
    require(steps);
    for (uint32_t i = 0; i < PASSES; i++)
        steps[i] = (struct step){.size = 1000 - i, .image = 1 + i};
    open_report(script_capture((struct script){steps, PASSES, .frames = 2}), "light");
    free(steps);

    assert_int_equal(browser_count("#graph .mark"), PASSES);
    browser_click("#graph .cells g:nth-of-type(3) .mark");
    assert_shows("#graph .panel", "998x998");
    browser_press("End");
    browser_press("ArrowLeft");
    assert_shows("#graph .panel", "502x502");
    browser_press("Enter");
    assert_shows("#passes tr.details", "502x502");
}

static void waste_is_ranked_and_marked_in_the_graph(void **state)
{
    (void)state;
    open_report(wasteful_capture(1000, true), "light");
    /* A store and a load of 4 MB, and the unused 1 MB, out of 1 + 4 + 8 MB. */
    assert_shows("#verdict", "The findings save9.00 MB (69%)");
    assert_shows("#findings .finding", "8.00 MBto savesplit-pass");
    assert_int_equal(browser_count("#graph .tinted.waste"), 1);
    assert_int_equal(browser_count("#graph .ring.waste:not(.swatch)"), 1);
    assert_int_equal(browser_count("#graph .edge.waste:not([d=''])"), 1);
    assert_shows("#graph .cells", "present");
    assert_shows("#graph .panel", "Reads fromscene");

    browser_click("#findings .chips > button:nth-child(3)");
    assert_int_equal(browser_count("#findings .finding"), 1);
    browser_click("#findings .finding button");
    assert_shows("#passes tr.open", "debug");
    assert_shows("#passes tr.details", "never read");
}

static void each_stream_has_its_own_page(void **state)
{
    (void)state;
    struct text capture = game(3, 1);
    script_add(capture.chars, (struct script){STEPS({.size = 500}), .frames = 1, .process = "menu",
                                              .gap = "out of memory"});
    script_add(capture.chars, (struct script){.process = "launcher"});
    open_report(capture, "light");
    assert_int_equal(browser_count("#streams button"), 2);
    assert_shows("footer", "Without passes: launcher");
    browser_click("#streams button:nth-child(2)");
    assert_shows("#verdict .total", "1.00 MB");
    assert_shows(".notice", "Incomplete: out of memory");

    open_report(script_capture((struct script){0}), "light");
    assert_shows("main", "ran no passes");
}

static void the_apps_text_stays_text(void **state)
{
    (void)state;
#define MARKUP "</script><!--<script><img src=x onerror=alert(1)>&amp;{{script}}"
    /* Then a right-to-left override, an escape and an invalid byte. */
    struct text label = text_format("%s\xe2\x80%c\x1b\xff", MARKUP, 0xae);
    open_report(script_capture((struct script){
                    STEPS({.size = 8, .label = label.chars}, {.size = 9, .label = "__proto__"}),
                    .frames = 2, .process = "<img src=x>", .gap = MARKUP}),
                "light");
    browser_click("#passes tr.row:last-child");
    assert_shows("#passes tr.open", MARKUP "\\u202e\\x1b\xef\xbf\xbd");
    assert_shows("#graph .columns title", MARKUP);
    assert_shows(".notice", MARKUP);
    assert_shows("h1", "<img src=x>");
    assert_int_equal(browser_count("img"), 0);
    assert_int_equal(browser_count("script"), 2);
    assert_int_equal(browser_requests(), 0);
}

/* One pass, whose fragment shader is `source`, though its file holds `on_disk`. */
static struct text capture_with_glsl(const char *source, const char *on_disk)
{
    struct text directory = scratch_create("glsl");
    struct cap_shader shader = {XXH3_64bits(source, strlen(source)), CAP_STAGE_FRAGMENT,
                                CAP_ORIGIN_GLSL};
    require(mkdir(text_format("%s/shaders", directory.chars).chars, 0700) == 0);
    file_write(text_format("%s/shaders/%016" PRIx64 ".frag", directory.chars, shader.hash).chars,
               on_disk, strlen(on_disk));

    struct synthetic *capture = synthetic_start("run", 1);
    cap_encode_program(&capture->encoder, &shader, 1);
    synthetic_begin(&capture->recording, synthetic_color(1, 8, 8), 0, 0);
    capture->recording.pending.draws = 1;
    cap_recording_tally(&capture->recording, 2);
    cap_recording_end(&capture->recording);
    synthetic_frame(capture);
    synthetic_finish(capture, text_format("%s/a.tmc", directory.chars).chars);
    return directory;
}

static void shader_source_is_shown_as_text(void **state)
{
    (void)state;
    struct text text = text_format("// %s\xff\nvoid main() {}", MARKUP);
    const char *source = text.chars;
    open_report(capture_with_glsl(source, source), "light");
    browser_click("#shaders tr.row");
    assert_shows("#shaders pre", "// " MARKUP "\xef\xbf\xbd\nvoid main() {}");

    open_report(capture_with_glsl(source, "a private file"), "light");
    browser_click("#shaders tr.row");
    assert_int_equal(browser_count("#shaders pre"), 0);
}

static void bad_usage_exits_with_2(void **state)
{
    (void)state;
    struct text capture = game(2, 1);
    assert_complains(TILEMETER(2, "report", capture.chars, "--html", "-", "--json"), "choose one");
    assert_complains(TILEMETER(2, "report", capture.chars, "--html", capture.chars),
                     "cannot write");
    assert_complains(TILEMETER(2, "report", capture.chars, "--html", "/dev/full"), "cannot write");
    assert_complains(TILEMETER(2, "report", capture.chars, "--html", "-", "--frame", "2"),
                     "frames 0 to 1");
    scratch_remove(capture.chars);
}

static void compiler_statistics_stand_beside_the_shaders(void **state)
{
    (void)state;
    struct text capture = game_capture(
        (struct game){MATERIALS({.fragment = FRAGMENT("spills=48"), .pass = "scene", .draws = 2},
                                {.fragment = FRAGMENT("reject"), .pass = "scene"}),
                      .api = CAP_API_GLES});
    use_malioc_stand_in();
    json_decref(TILEMETER_JSON(0, "shaders", "stats", capture.chars));
    open_report(capture, "light");
    assert_shows("#shaders thead", "CyclesRegistersSpilled bytes16-bit %Bound by");
    assert_shows("#shaders tr.row", "1.4132480arith fma");
    assert_shows("#shaders tr.row + tr.row", "????");
    assert_shows("#findings", "register-spills");
    browser_click("#shaders tr.row + tr.row button");
    assert_shows("#shaders tr.details", "it does not compile");
    browser_click("#shaders tr.row button");
    assert_shows("#shaders tr.details", "Mali-G78, malioc 7.2.0: cycles 1.41 · registers 32");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_verdict_comes_first_and_needs_no_network),
        cmocka_unit_test(the_theme_follows_the_system_and_the_button),
        cmocka_unit_test(passes_sort_filter_and_open),
        cmocka_unit_test(compiler_statistics_stand_beside_the_shaders),
        cmocka_unit_test(a_spike_shows_what_its_frame_ran),
        cmocka_unit_test(one_spike_stands_out_of_100000_frames),
        cmocka_unit_test(the_graph_of_500_passes_follows_the_keyboard),
        cmocka_unit_test(waste_is_ranked_and_marked_in_the_graph),
        cmocka_unit_test(each_stream_has_its_own_page),
        cmocka_unit_test(the_apps_text_stays_text),
        cmocka_unit_test(shader_source_is_shown_as_text),
        cmocka_unit_test(bad_usage_exits_with_2),
    };
    return cmocka_run_group_tests(tests, browser_start, browser_stop);
}
