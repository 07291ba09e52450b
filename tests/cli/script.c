#include "tests/cli/script.h"

#include "tests/cli/cli.h"

#include <stdio.h>
#include <stdlib.h>

enum { UNDECLARED_IMAGE = 1000000 };

/* An image that several steps use is declared by the first of them, which does not load it. */
static void declare_image(struct cap_encoder *encoder, const struct step *step)
{
    const struct cap_image image = {step->image,
                                    &rgba8,
                                    step->size,
                                    step->size,
                                    1,
                                    1,
                                    step->samples ? step->samples : 1,
                                    CAP_IMAGE_ATTACHABLE | CAP_IMAGE_SAMPLED};
    if (step->image && !step->loads)
        cap_encode_image(encoder, &image);
}

static struct synthetic *start(const struct script *script, uint32_t pid)
{
    struct synthetic *capture = calloc(1, sizeof(*capture));
    require(capture);
    struct cap_process process = {.pid = pid, .started_ns = pid, .api = script->api};
    snprintf(process.run, sizeof(process.run), "%s", script->run ? script->run : "run");
    snprintf(process.name, sizeof(process.name), "%s",
             script->process ? script->process : "synthetic");
    cap_encoder_init(&capture->encoder, &process);
    cap_encode_device(&capture->encoder,
                      &(struct cap_device){.name = "Paper GPU", .clock = CAP_CLOCK_CALIBRATED});
    for (size_t i = 0; i < script->count; i++) {
        const struct step *step = &script->steps[i];
        const struct cap_shader shaders[] = {
            {step->shader ? step->shader : 0xb2,
             step->compute ? CAP_STAGE_COMPUTE : CAP_STAGE_FRAGMENT, CAP_ORIGIN_SPIRV},
            {0xa1, CAP_STAGE_VERTEX, CAP_ORIGIN_SPIRV}};
        cap_encode_program(&capture->encoder, shaders, step->compute ? 1 : 2);
        declare_image(&capture->encoder, step);
    }
    return capture;
}

static struct cap_attachment attachment_of(const struct step *step)
{
    static const struct cap_format unknown = {"FUTURE", "?", 0, 0, CAP_ASPECT_COLOR, {1, 1, 1}};
    struct cap_attachment color =
        synthetic_color(step->image ? step->image : UNDECLARED_IMAGE, step->size, step->size);
    color.samples = step->samples ? step->samples : 1;
    color.load = step->loads ? CAP_LOAD_MEMORY : CAP_LOAD_CLEAR;
    color.store = step->discards ? CAP_STORE_DONT_CARE : CAP_STORE_MEMORY;
    color.format = step->unknown_format ? &unknown : &rgba8;
    return color;
}

static void record(struct cap_recording *recording, const struct step *step, uint32_t program)
{
    if (step->label)
        cap_recording_push_label(recording, step->label, NULL, 0);
    if (step->compute) {
        require(cap_recording_begin(recording, CAP_OP_COMPUTE, 0));
        cap_recording_identify(recording);
    } else {
        synthetic_begin(recording, attachment_of(step), 0, 0);
    }
    if (!step->only_clears) {
        recording->pending = (struct cap_tally){.draws = 1, .items = 3};
        cap_recording_tally(recording, program);
    }
    cap_recording_end(recording);
    if (step->label)
        cap_recording_pop_label(recording);
}

static bool runs_in(const struct step *step, uint32_t frame)
{
    return frame >= step->first && (!step->every || (frame - step->first) % step->every == 0);
}

static void add_frame(struct synthetic *capture, const struct script *script, uint32_t frame)
{
    uint64_t execution = capture->encoder.execution_count;
    for (uint32_t i = 0; i < script->count; i++)
        if (runs_in(&script->steps[i], frame))
            record(&capture->recording, &script->steps[i], i + 1);
    synthetic_submit(capture);
    for (const struct step *step = script->steps; step < script->steps + script->count; step++) {
        if (runs_in(step, frame) && step->gpu_ns)
            cap_encode_times(&capture->encoder, execution, &(struct cap_time){1, 1 + step->gpu_ns},
                             1);
        if (runs_in(step, frame) && step->presents)
            cap_encode_image_event(&capture->encoder, step->image, CAP_IMAGE_PRESENTED);
        execution += runs_in(step, frame);
    }
    cap_encode_frame(&capture->encoder, CAP_FRAME_PRESENT, 0);
}

void script_add(const char *directory, struct script script)
{
    static uint32_t last_pid;
    struct synthetic *capture = start(&script, ++last_pid);
    for (uint32_t frame = 0; frame < script.frames; frame++)
        add_frame(capture, &script, frame);
    if (script.gap)
        cap_encode_text(&capture->encoder, CAP_RECORD_GAP, script.gap);
    synthetic_finish(capture, text_format("%s/%u.tmc", directory, last_pid).chars);
}

struct text script_capture(struct script script)
{
    struct text directory = scratch_create("script");
    script_add(directory.chars, script);
    return directory;
}

struct text wasteful_capture(uint32_t size, bool with_unused)
{
    const struct step steps[] = {
        {.size = 500, .label = "debug", .image = 1, .only_clears = true},
        {.size = size, .label = "scene", .image = 2, .only_clears = true},
        {.size = size, .label = "ui", .image = 2, .loads = true, .presents = true},
    };
    struct text directory = scratch_create("waste");
    struct script script = {.steps = &steps[!with_unused], .count = 2 + with_unused, .frames = 5};
    script_add(directory.chars, script);
    return directory;
}

json_t *tilemeter_json(int status, const char *const *arguments)
{
    struct process process = tilemeter_with(status, arguments);
    json_t *document = json_loads(process.out, JSON_REJECT_DUPLICATES, NULL);
    if (!document)
        fail_test("this is not JSON:\n%s", process.out);
    process_free(&process);
    return document;
}
