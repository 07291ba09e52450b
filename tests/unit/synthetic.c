#include "tests/unit/synthetic.h"

#include <stdio.h>
#include <stdlib.h>

const struct cap_format rgba8 = {"R8G8B8A8_UNORM", "RGBA8", 4, 0, CAP_ASPECT_COLOR, {1, 1, 1}};
const struct cap_format d16 = {"D16_UNORM", "D16", 2, 0, CAP_ASPECT_DEPTH, {1, 1, 1}};
const struct cap_format s8 = {"S8_UINT", "S8", 1, 0, CAP_ASPECT_STENCIL, {1, 1, 1}};
const struct cap_format d24s8 = {
    "D24_UNORM_S8_UINT", "D24S8", 4, 0, CAP_ASPECT_DEPTH | CAP_ASPECT_STENCIL, {1, 1, 1}};
const struct cap_format d32s8 = {
    "D32_SFLOAT_S8_UINT", "D32FS8", 4, 1, CAP_ASPECT_DEPTH | CAP_ASPECT_STENCIL, {1, 1, 1}};

struct synthetic *synthetic_start(const char *run, uint64_t started_ns)
{
    struct synthetic *capture = calloc(1, sizeof(*capture));
    require(capture);
    struct cap_process process = {.name = "synthetic", .pid = 7, .started_ns = started_ns};
    snprintf(process.run, sizeof(process.run), "%s", run);
    cap_encoder_init(&capture->encoder, &process);
    cap_encode_device(&capture->encoder,
                      &(struct cap_device){.name = "Paper GPU", .clock = CAP_CLOCK_CALIBRATED});
    const struct cap_shader shaders[] = {{0xa1, CAP_STAGE_VERTEX, CAP_ORIGIN_SPIRV},
                                         {0xb2, CAP_STAGE_FRAGMENT, CAP_ORIGIN_SPIRV}};
    cap_encode_program(&capture->encoder, shaders, COUNT_OF(shaders));
    return capture;
}

struct cap_attachment synthetic_color(uint64_t image, uint32_t width, uint32_t height)
{
    return (struct cap_attachment){
        .image = image,
        .pixels = (uint64_t)width * height,
        .width = width,
        .height = height,
        .area = {0, 0, width, height},
        .layers = 1,
        .samples = 1,
        .use = CAP_USE_COLOR,
        .load = CAP_LOAD_CLEAR,
        .store = CAP_STORE_MEMORY,
        .format = &rgba8,
    };
}

void synthetic_begin(struct cap_recording *recording, struct cap_attachment attachment,
                     unsigned flags, uint32_t draws)
{
    require(cap_recording_begin(recording, CAP_OP_RENDER, flags));
    struct cap_attachment *added = cap_recording_attach(recording);
    require(added);
    *added = attachment;
    cap_recording_identify(recording);
    recording->pending = (struct cap_tally){.draws = draws, .items = 3 * (uint64_t)draws};
    if (draws)
        cap_recording_tally(recording, 1);
}

void synthetic_pass(struct synthetic *capture, struct cap_attachment attachment, const char *label,
                    uint32_t draws)
{
    if (label)
        cap_recording_push_label(&capture->recording, label, NULL, 0);
    synthetic_begin(&capture->recording, attachment, 0, draws);
    cap_recording_end(&capture->recording);
    if (label)
        cap_recording_pop_label(&capture->recording);
}

void synthetic_submit(struct synthetic *capture)
{
    cap_encode_submit(&capture->encoder, &(struct cap_submit){0}, &capture->recording);
    cap_recording_clear(&capture->recording);
}

void synthetic_frame(struct synthetic *capture)
{
    synthetic_submit(capture);
    cap_encode_frame(&capture->encoder, CAP_FRAME_PRESENT, 0);
}

void synthetic_finish(struct synthetic *capture, const char *path)
{
    cap_bytes bytes = {0};
    cap_encode_mark(&capture->encoder, CAP_RECORD_END);
    cap_encoder_take(&capture->encoder, &bytes);
    assert_false(capture->encoder.failed);
    file_write(path, bytes.items, bytes.count);
    free(bytes.items);
    cap_encoder_finish(&capture->encoder);
    cap_recording_finish(&capture->recording);
    free(capture);
}
