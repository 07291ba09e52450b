#include "tests/fuzz/capture_seeds.h"

#include "capture/files.h"
#include "capture/hash.h"
#include "tests/fuzz/mutate.h"
#include "tests/shaders/game.h"

enum { IMAGES = 5, FIRST_DEPTH = 4, SIDE = 512, PASSES = 5, FRAMES = 3, PASS_NS = 1000000 };

static const struct cap_format *format_of(uint64_t image)
{
    return image < FIRST_DEPTH ? &rgba8 : image == FIRST_DEPTH ? &d24s8 : &d32s8;
}

static uint16_t samples_of(uint64_t image)
{
    return image == 1 ? 4 : 1;
}

static void add_program(struct cap_encoder *encoder, const char *directory)
{
    const char *const sources[] = {PLAIN_VERTEX, FRAGMENT("seed")};
    struct cap_shader shaders[2];
    for (size_t i = 0; i < COUNT_OF(shaders); i++) {
        shaders[i] =
            (struct cap_shader){XXH3_64bits(sources[i], strlen(sources[i])),
                                i ? CAP_STAGE_FRAGMENT : CAP_STAGE_VERTEX, CAP_ORIGIN_GLSL};
        require(!cap_files_write_shader(directory, &shaders[i], sources[i], strlen(sources[i])));
        cap_encode_shader(encoder, &shaders[i]);
    }
    cap_encode_constants(encoder, &shaders[0], &(struct cap_constant){.id = 1, .bits = 2}, 1);
    cap_encode_program(encoder, shaders, COUNT_OF(shaders));
    cap_encode_link(encoder, 1, true);
}

static void attach(struct cap_recording *recording, uint64_t image, enum cap_use use, GRand *random)
{
    struct cap_attachment *added = cap_recording_attach(recording);
    *added = synthetic_color(image, SIDE, SIDE);
    added->format = format_of(image);
    added->samples = samples_of(image);
    added->use = (uint8_t)use;
    added->load = added->stencil_load = g_rand_boolean(random) ? CAP_LOAD_MEMORY : CAP_LOAD_CLEAR;
    added->events = added->stencil_events = (uint16_t)g_rand_int(random);
    added->name = image == 2 ? cap_recording_name(recording, "albedo") : 0;
    if (use >= CAP_USE_SOURCE)
        cap_set_transfer_use(added, use, true, false);
}

static void add_pass(struct cap_recording *recording, enum cap_api api, GRand *random)
{
    enum cap_operation operation =
        g_rand_boolean(random) ? CAP_OP_RENDER : (uint32_t)random_below(random, CAP_OP_COUNT);
    uint64_t color = 1 + random_below(random, FIRST_DEPTH - 1);
    struct cap_pass *pass = cap_recording_begin(recording, operation, 0);
    pass->timing = CAP_TIMING_MEASURED;
    pass->traits = (uint32_t)random_below(random, 4);
    if (operation == CAP_OP_RENDER) {
        pass->ended_by = api == CAP_API_VULKAN ? 0 : (uint8_t)random_below(random, CAP_END_COUNT);
        attach(recording, color, CAP_USE_COLOR, random);
        if (color == 1)
            attach(recording, 2, CAP_USE_RESOLVE, random);
        else
            attach(recording, FIRST_DEPTH + random_below(random, 2), CAP_USE_DEPTH_STENCIL, random);
    } else if (cap_kind_of(operation) == CAP_KIND_TRANSFER) {
        attach(recording, color, CAP_USE_SOURCE, random);
        attach(recording, 3, CAP_USE_DESTINATION, random);
    }
    cap_recording_identify(recording);
    if (cap_kind_of(operation) != CAP_KIND_TRANSFER) {
        struct cap_access access = {.image = 1 + random_below(random, IMAGES),
                                    .program = 2,
                                    .binding = CAP_ANY_BINDING,
                                    .layers = 1,
                                    .levels = 1,
                                    .aspects = CAP_ASPECT_COLOR};
        access.kind = (uint8_t)random_below(random, CAP_ACCESS_KIND_COUNT);
        cap_recording_access(recording, &access);
        recording->pending = (struct cap_tally){.draws = 2, .items = 600, .vertex_size = 48};
        cap_recording_tally(recording, 2);
    }
    cap_recording_end(recording);
}

static void add_counter_sets(struct cap_encoder *encoder)
{
    static const struct cap_counter bus[] = {
        {"Output external write bytes", "To memory.", CAP_UNIT_BYTES},
        {"Stall", "", CAP_UNIT_PERCENT}};
    cap_encode_counter_set(encoder,
                           &(struct cap_counter_set){CAP_STATISTICS_SOURCE, CAP_METHOD_QUERY,
                                                     CAP_STAT_COUNT, cap_statistics, NULL});
    cap_encode_counter_set(encoder,
                           &(struct cap_counter_set){"mali", CAP_METHOD_OVERLAPPED, 2, bus, "few"});
}

static void add_results(struct cap_encoder *encoder, uint64_t execution, bool has_counters)
{
    static const double values[CAP_STAT_COUNT] = {600, 200.5, 600, 20, 900000, 0};
    struct cap_time time = {(execution + 1) * PASS_NS, (execution + 2) * PASS_NS + 1000};
    cap_encode_times(encoder, execution, &time, 1);
    if (!has_counters)
        return;
    cap_encode_pass_counters(encoder, execution, (struct cap_values){1, CAP_STAT_COUNT, values},
                             CAP_COUNTED);
    cap_encode_counter_sample(encoder, (struct cap_time){time.start_ns, time.start_ns + PASS_NS},
                              (struct cap_values){2, 2, values});
}

static void add_frame(struct synthetic *capture, uint32_t variant)
{
    struct cap_encoder *encoder = &capture->encoder;
    g_autoptr(GRand) random = g_rand_new_with_seed(variant);
    for (int i = 0; i < PASSES; i++) {
        if (i == 1)
            cap_recording_push_label(&capture->recording, "scene", NULL, 0);
        add_pass(&capture->recording, variant % CAP_API_COUNT, random);
        if (i == 2)
            cap_recording_pop_label(&capture->recording);
    }
    synthetic_submit(capture);
    for (uint64_t i = encoder->execution_count - PASSES; i < encoder->execution_count; i++)
        add_results(encoder, i, variant % 2);
    cap_encode_image_event(encoder, 3, CAP_IMAGE_PRESENTED);
    if (variant % 5 != 4)
        cap_encode_frame(encoder, CAP_FRAME_PRESENT, encoder->execution_count * PASS_NS);
}

static void add_rare_records(struct cap_encoder *encoder)
{
    for (int kind = 0; kind < CAP_TRIAL_EVENT_KINDS; kind++)
        cap_encode_trial(encoder, &(struct cap_trial_event){kind, 0, {1, 1, 8, 8, 4}, "RGBA8"});
    cap_encode_image_event(encoder, 1, CAP_IMAGE_DESTROYED);
    cap_encode_text(encoder, CAP_RECORD_UNKNOWN_EXTENSION, "VK_NEW_thing");
    cap_encode_text(encoder, CAP_RECORD_GAP, "memory ran out");
}

void capture_seed_write(const char *directory, const char *path, uint32_t variant)
{
    struct synthetic *capture = g_new0(struct synthetic, 1);
    struct cap_encoder *encoder = &capture->encoder;
    cap_encoder_init(encoder,
                     &(struct cap_process){"run", "seed", 1, variant % CAP_API_COUNT, 1, 0});
    cap_encode_device(encoder, &(struct cap_device){variant % 2 ? "Mali-G78" : "Adreno (TM) 740",
                                                    .clock = CAP_CLOCK_CALIBRATED});
    cap_encode_program(encoder, &(struct cap_shader){7, CAP_STAGE_COMPUTE, CAP_ORIGIN_BINARY}, 1);
    add_program(encoder, directory);
    for (uint64_t i = 1; i <= IMAGES; i++)
        cap_encode_image(encoder,
                         &(struct cap_image){i, format_of(i), SIDE, SIDE, 1, 1, samples_of(i),
                                             CAP_IMAGE_ATTACHABLE | CAP_IMAGE_SAMPLED |
                                                 CAP_IMAGE_STARTS_UNDEFINED});
    if (variant % 2)
        add_counter_sets(encoder);
    for (int frame = 0; frame < FRAMES; frame++)
        add_frame(capture, variant);
    if (variant % 4 == 3)
        add_rare_records(encoder);
    synthetic_finish(capture, path);
}
