/* Enabling the layer, and any number of instances, devices, threads and processes. */
#include "tests/vulkan/harness/scene.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { H = 16, THREADS = 4, ROUNDS = 10 };

/* The width tells the passes of a scene apart. */
static void run_pass(struct gpu *gpu, uint32_t width)
{
    pass_record(plain_pass(gpu, RENDER_PASS_1, width, H), gpu->commands);
    gpu_flush(gpu);
}

static struct expected_pass pass_of_width(json_int_t width)
{
    return (struct expected_pass){.draws = 1, .store = width * H * 4};
}

static void run_pass_and_close(struct gpu *gpu, uint32_t width)
{
    run_pass(gpu, width);
    gpu_close(gpu);
}

static void draw_one_pass(struct gpu *gpu)
{
    run_pass(gpu, 10);
    scene_tell("pid", (uint64_t)getpid());
}

/* Enabled twice, the layer must still count everything once. */
static void check_one_pass(const struct outcome *outcome)
{
    EXPECT_PASSES(outcome->stream, pass_of_width(10));
    assert_string(outcome->stream, "process", "scenes_processes");
    assert_integer(outcome->stream, "pid", (json_int_t)scene_told(outcome->output, "pid"));
    assert_length(outcome->stream, "notes", 0);
}

static void draw_instances_and_devices(struct gpu *gpu)
{
    run_pass(gpu, 10);
    struct gpu *other_instance = gpu_open(gpu->info), *other_device = gpu_open_sibling(gpu);
    run_pass(other_device, 20);
    run_pass_and_close(other_instance, 30);
    run_pass_and_close(other_device, 40);
    run_pass(gpu, 50);
}

static void check_instances_and_devices(const struct outcome *outcome)
{
    EXPECT_PASSES(outcome->stream, pass_of_width(10), pass_of_width(20), pass_of_width(30),
                  pass_of_width(40), pass_of_width(50));
    expect_shader_count(outcome, 2);
}

/* The loader closes the layer's library with the last instance, and opens it again for the next. */
static void run_reloaded(void)
{
    gpu_close(gpu_open((struct gpu_info){0}));
    run_pass_and_close(gpu_open((struct gpu_info){0}), 10);
    run_pass_and_close(gpu_open((struct gpu_info){0}), 20);
}

static void check_two_passes(const struct outcome *outcome)
{
    EXPECT_PASSES(outcome->stream, pass_of_width(10), pass_of_width(20));
}

static struct gpu *closed_at_exit;

static void close_at_exit(void)
{
    gpu_close(closed_at_exit);
}

/* The handler is older than the layer, so it runs after any that the layer registers. */
static void run_destroyed_during_exit(void)
{
    require(atexit(close_at_exit) == 0);
    closed_at_exit = gpu_open((struct gpu_info){0});
    run_pass(closed_at_exit, 10);
    run_pass(closed_at_exit, 20);
}

static struct gpu *never_closed;

static void run_never_destroyed(void)
{
    never_closed = gpu_open((struct gpu_info){0});
    run_pass(never_closed, 10);
    run_pass(never_closed, 20);
    gpu_print_digest(never_closed);
}

struct worker {
    const struct pass *pass;
    VkCommandPool pool;
    pthread_t thread;
};

static void *record_and_submit(void *argument)
{
    static pthread_mutex_t queue_lock = PTHREAD_MUTEX_INITIALIZER;
    const struct worker *worker = argument;
    const struct gpu *gpu = worker->pass->gpu;
    for (int round = 0; round < ROUNDS; round++) {
        VkCommandBuffer commands =
            commands_allocate(gpu, worker->pool, VK_COMMAND_BUFFER_LEVEL_PRIMARY);
        commands_restart(commands, VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT);
        pass_record(worker->pass, commands);
        must(vkEndCommandBuffer(commands));

        pthread_mutex_lock(&queue_lock);
        gpu_run(gpu, 1, &commands);
        pthread_mutex_unlock(&queue_lock);
        vkFreeCommandBuffers(gpu->device, worker->pool, 1, &commands);
    }
    return NULL;
}

static void *use_own_device(void *first)
{
    struct gpu *gpu = gpu_open_sibling(first);
    for (int round = 0; round < ROUNDS; round++)
        run_pass(gpu, 100);
    gpu_close(gpu);
    return NULL;
}

/* Four threads share a queue, while a fifth creates and destroys objects on another device. */
static void draw_threads(struct gpu *gpu)
{
    struct worker workers[THREADS];
    for (uint32_t i = 0; i < THREADS; i++)
        workers[i] = (struct worker){.pass = plain_pass(gpu, i % PASS_APIS, 10 * (i + 1), H),
                                     .pool = pool_create(gpu)};
    pthread_t loner;
    require(pthread_create(&loner, NULL, use_own_device, gpu) == 0);
    for (size_t i = 0; i < THREADS; i++)
        require(pthread_create(&workers[i].thread, NULL, record_and_submit, &workers[i]) == 0);
    for (size_t i = 0; i < THREADS; i++)
        pthread_join(workers[i].thread, NULL);
    pthread_join(loner, NULL);
}

static void check_threads(const struct outcome *outcome)
{
    const int widths[] = {10, 20, 30, 40, 100};
    assert_length(outcome->stream, "passes", COUNT_OF(widths));
    for (size_t i = 0; i < COUNT_OF(widths); i++) {
        struct text description = text_format("%dx%d RGBA8", widths[i], H);
        struct expected_pass expected = pass_of_width(widths[i]);
        expected.executions = ROUNDS;
        expect_pass(element_with(outcome->stream, "passes", "description", description.chars),
                    expected);
    }
}

static void run_in_child(void (*work)(void))
{
    pid_t child = fork();
    require(child >= 0);
    if (child == 0) {
        work();
        exit(EXIT_SUCCESS);
    }
    int status;
    require(waitpid(child, &status, 0) == child && status == 0);
}

static void do_nothing(void)
{
}

static void use_new_instance(void)
{
    run_pass_and_close(gpu_open((struct gpu_info){0}), 30);
}

static void execute_one_pass(void)
{
    execl(program_invocation_name, program_invocation_name, "draw", "one_pass", NULL);
    _exit(EXIT_FAILURE);
}

/* A child inherits the parent's capture file, and must not write to it. Those that do not exec are
 * forked between instances, since lavapipe's exit handlers do not survive a fork. */
static void run_children(void)
{
    struct gpu *gpu = gpu_open((struct gpu_info){0});
    run_pass(gpu, 20);
    run_in_child(execute_one_pass);
    run_pass_and_close(gpu, 40);

    run_in_child(do_nothing);
    run_in_child(use_new_instance);
    run_pass_and_close(gpu_open((struct gpu_info){0}), 50);
}

static void check_children(const struct outcome *outcome)
{
    EXPECT_PASSES(outcome->stream, pass_of_width(20), pass_of_width(40), pass_of_width(50));
    EXPECT_PASSES(element(outcome->report, "streams", 1), pass_of_width(10));
    const json_t *forked = element(outcome->report, "streams", 2);
    EXPECT_PASSES(forked, pass_of_width(30));
    assert_int_not_equal(integer_of(forked, "pid"), integer_of(outcome->stream, "pid"));
    EXPECT_SHADERS(outcome, pass_at(forked, 0),
                   {.name = "triangle.vert", .draws = 1, .vertices = 3},
                   {.name = "gradient.frag", .draws = 1, .vertices = 3});
    expect_shader_count(outcome, 2);
}

/* Shows that the other scenes would hear of a synchronization error. */
static void draw_deliberate_hazard(struct gpu *gpu)
{
    VkBuffer buffer = buffer_create(gpu, 32, NULL, 0).handle;
    vkCmdFillBuffer(gpu->commands, buffer, 0, 16, 1);
    vkCmdCopyBuffer(gpu->commands, buffer, buffer, 1, &(VkBufferCopy){0, 16, 16});
    run_pass(gpu, 10);
}

static void check_deliberate_hazard(const struct outcome *outcome)
{
    assert_contains(outcome->output, "Validation Error: [ SYNC-HAZARD-READ-AFTER-WRITE ]");
}

const struct scene scenes[] = {
    {SCENE(one_pass), .tries_every_launch = true},
    {SCENE(instances_and_devices)},
    {.name = "reloaded", .run = run_reloaded, .check = check_two_passes},
    {.name = "destroyed_during_exit",
     .run = run_destroyed_during_exit,
     .check = check_two_passes,
     .crashes_validation = "its own state is gone by then"},
    {.name = "never_destroyed", .run = run_never_destroyed, .check = check_two_passes},
    {SCENE(threads), FRAME_ON_SUBMIT},
    {.name = "children", .run = run_children, .check = check_children, .children = 2},
    {SCENE(deliberate_hazard), .upsets_validation = "it leaves out a barrier on purpose"},
    {0},
};
