#include "tests/gles/fake_driver/fake_driver.h"
#include "tests/gles/harness/scene.h"
#include "tests/support/files.h"
#include "tests/support/findings.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_SCENES = 32 };

#define END_OF_SCENE "the scene has ended\n"

struct gl *scene_gl;
bool scene_is_fixed;

static const struct scene *scenes[MAX_SCENES];
static size_t scene_count;
static const char *program;
static enum driver driver;
static bool has_swapped;
static const struct scene *tested_scene;
static struct launch_info tested_launch;

void scene_add(const struct scene *scene)
{
    require(scene_count < MAX_SCENES);
    scenes[scene_count++] = scene;
}

void end_frame(void)
{
    gl_swap(scene_gl);
    has_swapped = true;
}

struct target target_fill(struct target target)
{
    clear_and_draw();
    glFinish();
    return target;
}

static void draw_scene(const struct scene *scene)
{
    /* Otherwise a forked child would print our lines again. */
    setvbuf(stdout, NULL, _IOLBF, 0);
    scene_gl = gl_open(scene->gl);
    scene->draw();
    fputs(END_OF_SCENE, stderr);
    require(glGetError() == GL_NO_ERROR);

    observe_state();
    if (!has_swapped && scene_gl->surface)
        end_frame();
    glFinish();
    observe_pixels();
    gl_close(scene_gl);
}

struct text driver_calls(const struct outcome *outcome, const char *kinds)
{
    struct text calls = {""};
    const char *end = strstr(outcome->err, END_OF_SCENE);
    for (const char *at = outcome->err; (at = strstr(at, FAKE_LOG_PREFIX)) && at < end;) {
        at += strlen(FAKE_LOG_PREFIX);
        struct text call = text_format("%.*s", (int)strcspn(at, " \n"), at);
        if (strstr(kinds, call.chars))
            calls = text_format("%s%s%s", calls.chars, *calls.chars ? " " : "", call.chars);
    }
    return calls;
}

/* With `trial_options`, through `tilemeter try`. */
static struct process start_scene(const struct scene *scene, struct launch_info info,
                                  const char *mode, const char *const *trial_options)
{
    struct strings environment = {0};
    /* Undefined pixels come from malloc, and must be the same in each run. */
    strings_add(&environment, "MALLOC_PERTURB_=255");
    strings_add_all(&environment, scene->environment);
    struct command command = {.arguments = STRINGS(program, mode, scene->name),
                              .environment = environment.items,
                              .time_limit_s = trial_options ? 180 : 60};
    struct process process =
        trial_options ? try_program(info, trial_options, command) : launch_program(info, command);
    strings_free(&environment);
    return process;
}

static struct process run_scene(const struct scene *scene, struct launch_info info,
                                const char *mode)
{
    return start_scene(scene, info, mode, NULL);
}

struct process scene_try(const char *mode, const char *const *options)
{
    return start_scene(tested_scene, tested_launch, mode, options);
}

static bool has_fix_to_try(const json_t *stream)
{
    for (size_t i = 0; i < length_of(stream, "findings"); i++)
        if (strstr("dead-store needless-load msaa-writeback separate-resolve",
                   string_of(element(stream, "findings", i), "rule")))
            return true;
    return false;
}

/* The last lines look, unseen, into framebuffers that may hold poison. A scene that does not print
 * what it has shown leaves that to --verify. */
static void check_findings_by_trial(const struct process *plain)
{
    const char *last_lines = strstr(plain->out, "pixels of");
    size_t size = last_lines ? (size_t)(last_lines - plain->out) : strlen(plain->out);
    struct process trial =
        scene_try("draw", STRINGS("--poison", strstr(plain->out, "shown ") ? NULL : "--verify"));
    bool all_left_out = strstr(trial.out, "NOT VERIFIED: every fix was left out.\n"
                                          "What could be compared is the same");
    assert_status(&trial, all_left_out ? 1 : 0);
    require(!strstr(trial.out, "not matched") && !strstr(trial.out, "not poisoned"));
    char *expected = strndup(plain->out, size), *found = strndup(trial.out, size);
    assert_same_text(found, expected);
    free(expected);
    free(found);
    process_free(&trial);
}

static void check_capture(const struct scene *scene, const char *directory,
                          const struct process *process)
{
    const char *api = scene->gl.profile == ES ? "gles" : "gl";
    json_t *report = tool_report(directory, NULL);
    assert_length(report, "streams", 1 + scene->other_streams + (driver == ZINK));
    json_t *stream = element_with(report, "streams", "api", api);
    assert_contains(string_of(stream, "device"), driver == ZINK ? "zink" : "llvmpipe");
    assert_boolean(stream, "complete", !scene->is_incomplete);

    if (scene->passes.count || !scene->check)
        expect_passes(stream, scene->passes);
    if (scene->check)
        scene->check(&(struct outcome){directory, process->out, process->err, report, stream});
    if (driver == ZINK)
        expect_agreement_with_zink(directory, api, &scene->zink);
    else if (!scene->tries_itself && has_fix_to_try(stream))
        check_findings_by_trial(process);
    json_decref(report);
}

static struct text shown_by(const struct process *process)
{
    assert_contains(process->out, "shown ");
    const char *line = strstr(process->out, "shown ");
    return text_format("%.*s", (int)strcspn(line, "\n"), line);
}

static void check_twin(const struct scene *scene, struct launch_info info,
                       const struct process *original)
{
    struct text before = capture_directory(info);
    info.launch = BY_TOOL;
    struct process fixed = run_scene(scene, info, "fixed");
    assert_string_equal(shown_by(&fixed).chars, shown_by(original).chars);
    expect_promises_kept(before.chars, capture_directory(info).chars);
    process_free(&fixed);
}

static void test_scene(void **state)
{
    const struct scene *scene = *state;
    struct text scratch = scratch_create(scene->name);
    struct launch_info info = {ALONE, driver, scratch.chars,
                               .needs_display = scene->gl.surface == WINDOW, .fake = scene->fake};
    struct process alone = run_scene(scene, info, "draw");

    info.launch = driver == ZINK ? BY_TOOL : BY_PRELOAD;
    tested_scene = scene;
    tested_launch = info;
    for (int runs_left = scene->runs_again; runs_left >= 0; runs_left--) {
        struct process with_shim = run_scene(scene, info, "draw");
        assert_same_text(with_shim.out, alone.out);
        if (runs_left == 0)
            check_capture(scene, capture_directory(info).chars, &with_shim);
        process_free(&with_shim);
    }
    if (scene->has_twin)
        check_twin(scene, info, &alone);
    process_free(&alone);
    scratch_remove(scratch.chars);
}

static bool runs_on_driver(const struct scene *scene)
{
    if (driver == ZINK)
        return scene->drivers != ONLY_LLVMPIPE && !scene->fake;
    return scene->drivers != ONLY_ZINK;
}

int main(int argc, char **argv)
{
    program = argv[0];
    if (argc < 2 || argc > 3) {
        fprintf(stderr, "usage: %s llvmpipe|zink [SCENE]\n       %s draw|fixed SCENE\n", program,
                program);
        return EXIT_FAILURE;
    }
    driver = strcmp(argv[1], "zink") == 0 ? ZINK : LLVMPIPE;

    struct CMUnitTest tests[MAX_SCENES];
    size_t count = 0;
    for (size_t i = 0; i < scene_count; i++) {
        if (argc == 3 && strcmp(argv[2], scenes[i]->name) != 0)
            continue;
        scene_is_fixed = strcmp(argv[1], "fixed") == 0;
        if (scene_is_fixed || strcmp(argv[1], "draw") == 0) {
            draw_scene(scenes[i]);
            return EXIT_SUCCESS;
        }
        if (runs_on_driver(scenes[i]))
            tests[count++] = (struct CMUnitTest){scenes[i]->name, test_scene,
                                                 .initial_state = (void *)scenes[i]};
    }
    require(count > 0);
    return _cmocka_run_group_tests(program, tests, count, NULL, launch_stop_display) != 0;
}
