/* Captures made without a driver, from passes that a test describes. */
#pragma once
#include "capture/encoder.h"
#include "tests/support/files.h"

extern const struct cap_format rgba8, d16, d24s8, d32s8, s8;

struct synthetic {
    struct cap_encoder encoder;
    struct cap_recording recording;
};

/* Has one device, and a program 1 with the vertex shader 0xa1 and the fragment shader 0xb2. */
struct synthetic *synthetic_start(const char *run, uint64_t started_ns);

/* All of a single-sampled image, cleared and stored. */
struct cap_attachment synthetic_color(uint64_t image, uint32_t width, uint32_t height);

/* Begins a render pass with one attachment, and makes `draws` draws of 3 vertices with program 1.
 */
void synthetic_begin(struct cap_recording *recording, struct cap_attachment attachment,
                     unsigned flags, uint32_t draws);

/* A whole pass. `label` may be NULL. */
void synthetic_pass(struct synthetic *capture, struct cap_attachment attachment, const char *label,
                    uint32_t draws);

void synthetic_submit(struct synthetic *capture);

/* A submit and a present. */
void synthetic_frame(struct synthetic *capture);

/* Ends the capture cleanly, writes it, and frees it. */
void synthetic_finish(struct synthetic *capture, const char *path);
