/* Makes a capture of any length for timing the tool, without a driver.
 *
 * Usage: long_capture DIR SECONDS [TRAIT]...
 *   gles        GLSL programs, not SPIR-V
 *   counted     pipeline statistics for each execution
 *   numbered    each label holds the frame's number
 *   headless    it never presents
 *   csv, trace  also write DIR/samples.csv, or DIR/samples.pftrace
 *   stages      that trace, with a render stage for each execution */
#include "tests/bench/tool/level.h"
#include "tests/bench/tool/outside_samples.h"

#include <stdlib.h>

enum { FPS = 60, FRAME_NS = 1000000000 / FPS, GAP_NS = 2000, FRAMES_IN_FLIGHT = 2 };

#define START_NS UINT64_C(5000000000000)

struct run {
    struct synthetic *capture;
    struct level *level;
    struct outside_samples samples;
    bool is_counted, presents;
    uint64_t random;
    struct cap_time times[FRAMES_IN_FLIGHT][LEVEL_PASSES];
};

static void add_statistics(struct run *run, uint64_t execution, struct cap_time time)
{
    double values[CAP_STAT_COUNT];
    for (uint32_t c = 0; c < CAP_STAT_COUNT; c++)
        values[c] = (double)(uint64_t)((time.end_ns - time.start_ns) / (c + 1) +
                                       random_below(&run->random, 1000));
    cap_encode_pass_counters(&run->capture->encoder, execution,
                             (struct cap_values){1, CAP_STAT_COUNT, values}, CAP_COUNTED);
}

static void collect_results(struct run *run, uint64_t frame)
{
    const struct cap_time *times = run->times[frame % FRAMES_IN_FLIGHT];
    cap_encode_times(&run->capture->encoder, frame * LEVEL_PASSES, times, LEVEL_PASSES);
    for (uint32_t i = 0; run->is_counted && i < LEVEL_PASSES; i++)
        add_statistics(run, frame * LEVEL_PASSES + i, times[i]);
}

static void add_frame(struct run *run, uint64_t frame)
{
    struct cap_encoder *encoder = &run->capture->encoder;
    struct cap_recording *recording = &run->capture->recording;
    uint64_t pass_ns[LEVEL_PASSES], host_ns = START_NS + frame * FRAME_NS, gpu_ns = host_ns;
    level_record(run->level, frame, pass_ns);
    require(recording->passes.count == LEVEL_PASSES);
    for (uint32_t i = 0; i < LEVEL_PASSES; i++) {
        struct cap_time time = {gpu_ns + GAP_NS, gpu_ns + GAP_NS + pass_ns[i]};
        gpu_ns = time.end_ns;
        run->times[frame % FRAMES_IN_FLIGHT][i] = time;
        outside_samples_add(&run->samples, &recording->passes.items[i], i, time);
    }
    require(gpu_ns < host_ns + FRAME_NS);
    cap_encode_submit(encoder, &(struct cap_submit){.host_ns = host_ns}, recording);
    cap_recording_clear(recording);
    uint64_t shown = level_end_frame(run->level);
    if (run->presents) {
        cap_encode_image_event(encoder, shown, CAP_IMAGE_PRESENTED);
        cap_encode_frame(encoder, CAP_FRAME_PRESENT, host_ns + FRAME_NS / 2);
    }
}

static void write_out(struct cap_encoder *encoder, cap_bytes *bytes, FILE *out)
{
    cap_encoder_take(encoder, bytes);
    require(!encoder->failed && fwrite(bytes->items, 1, bytes->count, out) == bytes->count);
}

static void play(struct run *run, uint64_t frames, FILE *out)
{
    cap_bytes bytes = {0};
    for (uint64_t frame = 0; frame < frames + FRAMES_IN_FLIGHT; frame++) {
        if (frame >= FRAMES_IN_FLIGHT)
            collect_results(run, frame - FRAMES_IN_FLIGHT);
        if (frame < frames)
            add_frame(run, frame);
        if (frame % FPS == 0)
            write_out(&run->capture->encoder, &bytes, out);
    }
    cap_encode_mark(&run->capture->encoder, CAP_RECORD_END);
    write_out(&run->capture->encoder, &bytes, out);
    free(bytes.items);
}

static FILE *create(const char *directory, const char *name)
{
    FILE *file = fopen(text_format("%s/%s", directory, name).chars, "wb");
    require(file);
    return file;
}

static void finish(FILE *file)
{
    require(!file || (!ferror(file) && fclose(file) == 0));
}

int main(int argc, char **argv)
{
    uint64_t seconds = argc > 2 ? strtoull(argv[2], NULL, 10) : 0;
    if (seconds == 0 || g_mkdir_with_parents(argv[1], 0700) != 0)
        return fputs("Usage: long_capture DIR SECONDS [TRAIT]...\n", stderr) < 0 ? 1 : 2;
    const char *directory = argv[1], *const *traits = (const char *const *)argv + 3;
    enum cap_api api = g_strv_contains(traits, "gles") ? CAP_API_GLES : CAP_API_VULKAN;
    static struct synthetic capture;
    struct run run = {.capture = &capture,
                      .samples.with_stages = g_strv_contains(traits, "stages"),
                      .is_counted = g_strv_contains(traits, "counted"),
                      .presents = !g_strv_contains(traits, "headless")};
    if (g_strv_contains(traits, "csv"))
        run.samples.csv = create(directory, "samples.csv");
    if (g_strv_contains(traits, "trace") || run.samples.with_stages)
        run.samples.trace = create(directory, "samples.pftrace");
    outside_samples_start(&run.samples, START_NS);

    cap_encoder_init(&capture.encoder,
                     &(struct cap_process){.run = "long", .name = "game", .pid = 7, .api = api});
    cap_encode_device(&capture.encoder,
                      &(struct cap_device){.name = "Paper GPU", .clock = CAP_CLOCK_CALIBRATED});
    if (run.is_counted)
        cap_encode_counter_set(&capture.encoder,
                               &(struct cap_counter_set){CAP_STATISTICS_SOURCE, CAP_METHOD_QUERY,
                                                         CAP_STAT_COUNT, cap_statistics, NULL});
    run.level = level_new(&capture, directory, api, g_strv_contains(traits, "numbered"));
    FILE *out = create(directory, "long.game" CAP_FILE_SUFFIX);
    play(&run, seconds * FPS, out);

    finish(out);
    finish(run.samples.csv);
    finish(run.samples.trace);
    g_free(run.level);
    cap_encoder_finish(&capture.encoder);
    cap_recording_finish(&capture.recording);
    return 0;
}
