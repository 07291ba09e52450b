#include "tests/support/display.h"
#include "tests/support/files.h"
#include "tests/support/findings.h"
#include "tests/vulkan/harness/scene.h"
#include "tests/vulkan/harness/stack.h"
#include "tests/vulkan/harness/trials.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <xxhash.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#endif

enum { MAX_SCENES = 32 };

/* One way to start a scene. */
struct launch {
    const char *name;
    bool by_tool;
    const char *const *environment;
    const char *upper_layer, *lower_layer;
    const char *variant;        /* "fixed", or NULL */
    const struct launch *tries; /* whose findings `tilemeter try` applies and poisons; or NULL */
};

#define APP_ENABLES(layers) SCENE_LAYERS_VARIABLE "=" layers

/* Lavapipe and the validation layer leak, and are unloaded before a suppression could name them. So
 * one run lists leaks, each with the library that called malloc, and the test looks for ours.
 * Symbols would double its time; addr2line gives them. */
static const char listing_leaks[] = "LSAN_OPTIONS=leak_check_at_exit=0:malloc_context_size=2:"
                                    "symbolize=0:stack_trace_format='#%n <%m> %o'";

static const struct launch without_layers = {.name = "alone"};
static const struct launch with_validation_only = {
    .name = "validated", .environment = STRINGS(APP_ENABLES(VALIDATION_LAYER))};

/* Layers that the app enables keep their order, and sit below those from the environment. */
static const struct launch above_validation = {"above-validation",
                                               true,
                                               STRINGS(APP_ENABLES(VALIDATION_LAYER)),
                                               OUR_LAYER,
                                               VALIDATION_LAYER,
                                               NULL,
                                               NULL};
static const struct launch below_validation = {
    "below-validation",
    false,
    STRINGS(APP_ENABLES(VALIDATION_LAYER ":" OUR_LAYER), listing_leaks),
    VALIDATION_LAYER,
    OUR_LAYER,
    NULL,
    NULL};
static const struct launch twin = {
    "twin",  true, STRINGS(APP_ENABLES(VALIDATION_LAYER)), OUR_LAYER, VALIDATION_LAYER,
    "fixed", NULL};

static const struct launch by_tool_only = {.name = "run", .by_tool = true};
static const struct launch validated_trial = {.name = "validated-trial",
                                              .by_tool = true,
                                              .environment = STRINGS(APP_ENABLES(VALIDATION_LAYER)),
                                              .tries = &above_validation};
static const struct launch plain_trial = {.name = "trial", .by_tool = true, .tries = &by_tool_only};
static const struct launch other_launches[] = {
    {.name = "by-name", .environment = STRINGS("VK_INSTANCE_LAYERS=" OUR_LAYER)},
    {.name = "by-app", .environment = STRINGS(APP_ENABLES(OUR_LAYER))},
    {.name = "implicit", .environment = STRINGS("TILEMETER=1")},
    {.name = "implicit-and-by-name",
     .environment = STRINGS("TILEMETER=1", "VK_INSTANCE_LAYERS=" OUR_LAYER)},
    {.name = "implicit-and-by-app", .environment = STRINGS("TILEMETER=1", APP_ENABLES(OUR_LAYER))},
    {.name = "run-and-by-name",
     .by_tool = true,
     .environment = STRINGS("VK_INSTANCE_LAYERS=" OUR_LAYER)},
};

static void list_leaks(void)
{
#ifdef __SANITIZE_ADDRESS__
    __lsan_do_recoverable_leak_check();
#endif
}

static void assert_no_leaks_of_ours(const struct process *process)
{
    if (strstr(process->err, "libVkLayer_tilemeter.so>"))
        fail_test("our layer leaks:\n%s", strstr(process->err, "LeakSanitizer"));
}

static const char *program;
static struct stack stack;
static struct display display;

/* The runs of one scene. */
struct trial {
    const struct scene *scene;
    struct text scratch;
    struct process alone;
    uint64_t id_digest; /* 0 until the first report */
};

static struct text capture_directory(const struct trial *trial, const struct launch *launch)
{
    return text_format("%s/%s", trial->scratch.chars, launch->name);
}

/* "--frame-on submit" becomes "TILEMETER_FRAME_ON=submit". */
static void add_options_as_variables(struct strings *environment, const char *const *options)
{
    for (; options && options[0]; options += 2) {
        struct text name = text_format("%s", options[0] + strlen("--"));
        for (char *letter = name.chars; *letter; letter++)
            *letter = (char)(*letter == '-' ? '_' : toupper(*letter));
        strings_add(environment, "TILEMETER_%s=%s", name.chars, options[1]);
    }
}

static struct process run_scene(const struct trial *trial, const struct launch *launch)
{
    const struct scene *scene = trial->scene;
    struct text directory = capture_directory(trial, launch);
    struct strings environment = {0};
    stack_environment(&stack, trial->scratch.chars, !launch->by_tool, &environment);
    strings_add(&environment, "LSAN_OPTIONS=detect_leaks=0");
    strings_add_all(&environment, launch->environment);
    /* Lavapipe then fills what a pass leaves undefined with junk, so that wrong advice shows. */
    if (scene->has_twin)
        strings_add(&environment, "LVP_POISON_MEMORY=1");
    if (scene->gpu.presents)
        strings_add(&environment, "%s", display.variable.chars);
    if (!launch->by_tool) {
        strings_add(&environment, "TILEMETER_OUTPUT=%s", directory.chars);
        strings_add(&environment, "TILEMETER_RUN=scene");
        add_options_as_variables(&environment, scene->options);
    }

    print_message("%s\n", directory.chars);
    struct command command = {.arguments = STRINGS(program, "draw", scene->name, launch->variant),
                              .environment = environment.items};
    struct process process = launch->tries
                                 ? tool_try(capture_directory(trial, launch->tries).chars,
                                            directory.chars, STRINGS("--poison", "--json"), command)
                             : launch->by_tool ? tool_run(directory.chars, scene->options, command)
                                               : process_run(command);
    strings_free(&environment);
    assert_success(&process);
    return process;
}

/* Without regard to order, which threads can change. */
static uint64_t digest_of_ids(const json_t *stream)
{
    uint64_t digest = 1;
    for (size_t i = 0; i < length_of(stream, "passes"); i++) {
        const char *id = string_of(pass_at(stream, i), "id");
        digest += XXH3_64bits(id, strlen(id));
    }
    return digest;
}

static void check_report(struct trial *trial, const char *directory, const char *output)
{
    json_t *report = tool_report(directory, NULL);
    assert_length(report, "other_runs", 0);
    assert_length(report, "streams", 1 + trial->scene->children);
    for (size_t i = 0; i < length_of(report, "streams"); i++) {
        const json_t *stream = element(report, "streams", i);
        assert_string(stream, "api", "vulkan");
        assert_contains(string_of(stream, "device"), "llvmpipe");
        assert_length(stream, "unknown_extensions", 0);
        assert_boolean(stream, "complete", true);
    }
    struct outcome outcome = {directory, output, report, element(report, "streams", 0)};
    trial->scene->check(&outcome);

    if (trial->id_digest && trial->id_digest != digest_of_ids(outcome.stream))
        fail_test("pass IDs differ from those of the run before");
    trial->id_digest = digest_of_ids(outcome.stream);
    json_decref(report);
}

/* The scene must show the same with its findings applied and poisoned, and save what they promise.
 * `before` is a run without them, with the same validation. */
static void check_trial(const struct trial *trial, const struct launch *launch,
                        const struct process *before)
{
    if (!has_findings_to_try(capture_directory(trial, launch->tries).chars))
        return;
    struct process process = run_scene(trial, launch);
    /* With --json, what the scene prints is in standard error. */
    struct process scene = {.out = process.err, .err = process.err};
    assert_no_new_messages(&scene, before, NULL);
    if (strstr(before->out, "shown "))
        assert_int_equal(scene_told(scene.out, "shown"), scene_told(before->out, "shown"));
    expect_trial_kept_promises(process.out);
    process_free(&process);
}

static void check_launch(struct trial *trial, const struct launch *launch)
{
    struct process process = run_scene(trial, launch);
    if (launch->upper_layer)
        assert_layer_order(&process, launch->upper_layer, launch->lower_layer);
    assert_no_new_messages(&process, &trial->alone, NULL);
    assert_no_leaks_of_ours(&process);
    assert_int_equal(scene_told(process.out, "pixels"), scene_told(trial->alone.out, "pixels"));
    check_report(trial, capture_directory(trial, launch).chars, process.out);
    if (launch == &above_validation || launch == &by_tool_only)
        check_trial(trial, launch == &by_tool_only ? &plain_trial : &validated_trial, &process);
    process_free(&process);
}

static struct process run_validated(const struct trial *trial, const struct launch *launch)
{
    const struct process silent = {.out = (char[]){""}, .err = (char[]){""}};
    struct process process = run_scene(trial, launch);
    assert_layer_order(&process, launch->upper_layer, launch->lower_layer);
    assert_no_new_messages(&process, &silent, NULL);
    return process;
}

static void check_once(struct trial *trial)
{
    struct text directory = capture_directory(trial, &above_validation);
    struct process process = run_validated(trial, &above_validation);
    check_report(trial, directory.chars, process.out);
    check_trial(trial, &validated_trial, &process);
    if (trial->scene->has_twin) {
        struct process fixed = run_validated(trial, &twin);
        assert_int_equal(scene_told(fixed.out, "shown"), scene_told(process.out, "shown"));
        expect_promises_kept(directory.chars, capture_directory(trial, &twin).chars);
        process_free(&fixed);
    }
    process_free(&process);
}

static void test_scene(void **state)
{
    const struct scene *scene = *state;
    struct trial trial = {.scene = scene, .scratch = scratch_create(scene->name)};
    if (scene->gpu.presents && !display.server.pid)
        display = display_start();
    if (scene->runs_once) {
        check_once(&trial);
        scratch_remove(trial.scratch.chars);
        return;
    }

    const struct launch *alone = scene->upsets_validation ? &with_validation_only : &without_layers;
    trial.alone = run_scene(&trial, alone);
    /* The implicit layer was installed, but not asked for. */
    assert_int_equal(file_count(capture_directory(&trial, alone).chars), 0);

    if (scene->crashes_validation) {
        check_launch(&trial, &by_tool_only);
    } else {
        check_launch(&trial, &above_validation);
        check_launch(&trial, &below_validation);
    }
    for (size_t i = 0; scene->tries_every_launch && i < COUNT_OF(other_launches); i++)
        check_launch(&trial, &other_launches[i]);

    process_free(&trial.alone);
    scratch_remove(trial.scratch.chars);
}

static int test_scenes(const char *only)
{
    struct CMUnitTest tests[MAX_SCENES];
    size_t count = 0;
    for (const struct scene *scene = scenes; scene->name; scene++) {
        if (only && strcmp(only, scene->name) != 0)
            continue;
        require(count < MAX_SCENES);
        tests[count++] = (struct CMUnitTest){
            .name = scene->name, .test_func = test_scene, .initial_state = (void *)scene};
    }
    require(count > 0);
    int failures = _cmocka_run_group_tests(program, tests, count, NULL, NULL);
    if (display.server.pid)
        display_stop(&display);
    return failures ? EXIT_FAILURE : EXIT_SUCCESS;
}

static int draw_scene(const char *name, bool is_fixed)
{
    /* Otherwise a forked child would print our lines again. */
    setvbuf(stdout, NULL, _IOLBF, 0);
    for (const struct scene *scene = scenes; scene->name; scene++) {
        if (strcmp(scene->name, name) != 0)
            continue;
        if (scene->run) {
            scene->run();
        } else {
            struct gpu *gpu = gpu_open(scene->gpu);
            gpu->is_fixed = is_fixed;
            scene->draw(gpu);
            gpu_close(gpu);
        }
        list_leaks();
        return EXIT_SUCCESS;
    }
    fail_test("there is no scene called %s", name);
}

int main(int argc, char **argv)
{
    program = argv[0];
    if (argc >= 3 && strcmp(argv[1], "draw") == 0)
        return draw_scene(argv[2], argc > 3 && strcmp(argv[3], twin.variant) == 0);
    if (argc != 2 && argc != 3) {
        fprintf(stderr, "usage: %s system|current [SCENE]\n       %s draw SCENE [fixed]\n", program,
                program);
        return EXIT_FAILURE;
    }
    stack = stack_find(argv[1]);
    return test_scenes(argv[2]);
}
