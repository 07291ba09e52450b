#include "tests/attribution/world.h"

#include "capture/key.h"
#include "tests/unit/synthetic.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static void record(struct cap_recording *recording, const struct actor *actor, uint64_t image)
{
    uint32_t size = actor->size ? actor->size : 100, draws = MAX(actor->draws, 1);
    struct cap_attachment color = synthetic_color(image, size, size);
    color.samples = (uint16_t)MAX(actor->samples, 1);
    cap_recording_push_label(recording, actor->label, NULL, 0);
    require(cap_recording_begin(recording, CAP_OP_RENDER, 0));
    *cap_recording_attach(recording) = color;
    if (actor->has_depth) {
        struct cap_attachment *depth = cap_recording_attach(recording);
        *depth = color;
        depth->image = image + 100000;
        depth->use = CAP_USE_DEPTH_STENCIL;
        depth->store = CAP_STORE_DONT_CARE;
        depth->format = &d16;
    }
    cap_recording_identify(recording);
    recording->pending = (struct cap_tally){
        .draws = draws, .items = 3 * (uint64_t)draws, .uncounted = actor->is_indirect};
    if (actor->draws_nothing)
        recording->pending = (struct cap_tally){0};
    else
        cap_recording_tally(recording, 1);
    cap_recording_end(recording);
    cap_recording_pop_label(recording);
}

static void add_frame(struct world *world, struct synthetic *capture, uint32_t frame, GRand *random)
{
    int64_t frame_ns = START_NS + frame * FRAME_NS;
    for (uint32_t i = 0; i < world->count; i++) {
        const struct actor *actor = &world->actors[i];
        struct run run = {actor, frame_ns + actor->start_ns, 0, frame, 0, ""};
        run.end_ns = run.start_ns + actor->length_ns +
                     (int64_t)(g_rand_double(random) * (double)actor->jitter_ns);
        record(&capture->recording, actor, i + 1);
        struct cap_pass *pass = &capture->recording.passes.items[0];
        run.serial = pass->serial = world->records_once ? i + 1 : world->runs->len + 1;
        pass->timing =
            actor->length_ns && !world->hides_times ? CAP_TIMING_MEASURED : CAP_TIMING_OFF;
        cap_key_text(pass->key, run.key);
        g_array_append_val(world->runs, run);
        cap_encode_submit(
            &capture->encoder,
            &(struct cap_submit){.queue = actor->queue, .host_ns = (uint64_t)frame_ns},
            &capture->recording);
        cap_recording_clear(&capture->recording);
    }
    cap_encode_frame(&capture->encoder, CAP_FRAME_PRESENT, (uint64_t)(frame_ns + FRAME_NS));
}

/* A frame late, as the GPU gives them. */
static void add_results(const struct world *world, struct cap_encoder *encoder, uint32_t frame)
{
    for (size_t i = frame * world->count; i < (frame + 1) * world->count; i++) {
        const struct run *run = &g_array_index(world->runs, struct run, i);
        if (run->actor->length_ns && !world->hides_times)
            cap_encode_times(encoder, i,
                             &(struct cap_time){(uint64_t)run->start_ns, (uint64_t)run->end_ns}, 1);
        if (world->set && (run->actor->given || run->actor->why))
            cap_encode_pass_counters(encoder, i,
                                     (struct cap_values){1,
                                                         run->actor->given ? world->set->count : 0,
                                                         run->actor->given},
                                     run->actor->why);
    }
}

static void add_samples(const struct world *world, struct cap_encoder *encoder)
{
    const int64_t period_ns = 700000;
    const struct world *sampled = world->sampled ? world->sampled : world;
    for (int64_t ns = START_NS - world->pid * 1000; ns < START_NS + world->frames * FRAME_NS;
         ns += period_ns) {
        double value = round(world_signal(sampled, NULL, ns, ns + period_ns));
        cap_encode_counter_sample(encoder,
                                  (struct cap_time){(uint64_t)ns, (uint64_t)(ns + period_ns)},
                                  (struct cap_values){1, 1, &value});
    }
}

void world_write(struct world *world, const char *directory)
{
    struct synthetic *capture = calloc(1, sizeof(*capture));
    require(capture);
    struct cap_encoder *encoder = &capture->encoder;
    enum cap_api api = world->is_gl_on_zink ? CAP_API_GL : CAP_API_VULKAN;
    const char *device = world->is_gl_on_zink ? "zink (Paper GPU)" : "Paper GPU";
    cap_encoder_init(encoder,
                     &(struct cap_process){"run", "world", world->pid + 1, api, world->pid + 1, 0});
    cap_encode_device(encoder, &(struct cap_device){device, 0, 0, 0, CAP_CLOCK_CALIBRATED});
    cap_encode_program(encoder,
                       (const struct cap_shader[]){{0xa1, CAP_STAGE_VERTEX, CAP_ORIGIN_SPIRV},
                                                   {0xb2, CAP_STAGE_FRAGMENT, CAP_ORIGIN_SPIRV}},
                       2);
    if (world->set)
        cap_encode_counter_set(encoder, world->set);
    g_autoptr(GRand) random = g_rand_new_with_seed(world->pid);
    world->runs = g_array_new(FALSE, FALSE, sizeof(struct run));
    for (uint32_t frame = 0; frame <= world->frames; frame++) {
        if (frame < world->frames)
            add_frame(world, capture, frame, random);
        if (frame > 0)
            add_results(world, encoder, frame - 1);
    }
    if (world->set && world->set->method == CAP_METHOD_OVERLAPPED)
        add_samples(world, encoder);
    synthetic_finish(
        capture,
        text_format("%s/%u%s.tmc", directory, world->pid, world->is_gl_on_zink ? "-gl" : "").chars);
}

struct text world_capture(struct world *world)
{
    struct text directory = scratch_create("world");
    world_write(world, directory.chars);
    return directory;
}

void world_finish(struct world *world, const char *directory)
{
    g_array_unref(world->runs);
    if (directory)
        scratch_remove(directory);
}

int world_run_tests(struct world *world, struct text *directory, const struct CMUnitTest *tests,
                    size_t count)
{
    *directory = world_capture(world);
    int failures = _cmocka_run_group_tests("tests", tests, count, NULL, NULL);
    world_finish(world, directory->chars);
    return failures;
}

double world_signal(const struct world *world, const char *label, int64_t start_ns, int64_t end_ns)
{
    double sum = 0, idle_ns = (double)(end_ns - start_ns);
    size_t first = (size_t)MAX((start_ns - START_NS) / FRAME_NS, 0) * world->count;
    size_t end = (size_t)MAX((end_ns - START_NS) / FRAME_NS + 1, 0) * world->count;
    for (size_t i = first; i < MIN(end, world->runs->len); i++) {
        const struct run *run = &g_array_index(world->runs, struct run, i);
        double ns = (double)(MIN(run->end_ns, end_ns) - MAX(run->start_ns, start_ns));
        if (ns <= 0 || (label && strcmp(label, run->actor->label) != 0))
            continue;
        sum += ns * (run->actor->rate + run->actor->amount / (double)(run->end_ns - run->start_ns));
        idle_ns -=
            ns; /* right only without overlaps, which a world with an idle rate has none of */
    }
    return sum + (label ? 0 : world->idle_rate * idle_ns);
}

double world_total(const struct world *world, const char *label)
{
    return world_signal(world, label, START_NS, START_NS + world->frames * FRAME_NS);
}

GString *world_table(const struct world *world, const char *name, int64_t period_ns,
                     bool per_second)
{
    GString *table = g_string_new(NULL);
    g_string_printf(table, "time_ns,%s\n", name);
    for (int64_t ns = START_NS - period_ns; ns < START_NS + world->frames * FRAME_NS + period_ns;
         ns += period_ns)
        g_string_append_printf(table, "%" PRId64 ",%.0f\n", ns,
                               world_signal(world, NULL, ns - period_ns, ns) *
                                   (per_second ? 1e9 / (double)period_ns : 1));
    return table;
}

struct text put_file(const char *directory, const char *name, const char *bytes, size_t size)
{
    struct text path = text_format("%s/%s", directory, name);
    file_write(path.chars, bytes, size);
    return path;
}

struct text put_table(const char *directory, const char *name, GString *table)
{
    struct text path = put_file(directory, name, table->str, table->len);
    g_string_free(table, TRUE);
    return path;
}

double number_of(const json_t *object, const char *key)
{
    const json_t *value = member(object, key);
    if (!json_is_number(value))
        fail_test("%s is no number in %s", key, json_dumps(object, 0));
    return json_number_value(value);
}

double counter_in(const json_t *holder, const char *label, const char *counter)
{
    return number_of(member(pass_labelled(holder, label), "counters"), counter);
}

void assert_near_at(const char *file, int line, double actual, double expected, double fraction)
{
    if (!(fabs(actual - expected) <= fraction * fabs(expected)))
        fail_test_at(file, line, "%.17g is not within %g%% of %.17g", actual, 100 * fraction,
                     expected);
}
