/* Turns facts into the bytes of a capture file, in memory. Not thread-safe. If memory runs out,
 * `failed` is set and the output ends at the last whole block. */
#pragma once
#include "capture/format.h"
#include "capture/recording.h"
#include "capture/shader.h"

typedef CAP_ARRAY(uint8_t) cap_bytes;

struct cap_encoder {
    cap_bytes output;
    cap_bytes executions, record; /* payloads under construction */
    uint32_t block;               /* offset of the open block in `output` */
    bool block_open, failed;

    uint32_t slots_used;
    uint64_t slots[2 * CAP_SLOTS]; /* open addressing: a definition's hash, with 1 + its slot */

    uint64_t execution_count;
    /* What the next delta is relative to. */
    uint64_t host_ns, gpu_ns, timed_until, counted, sampled_ns;
    uint32_t serial;
};

/* Starts a file. `encoder` must be zeroed. */
void cap_encoder_init(struct cap_encoder *encoder, const struct cap_process *process);
void cap_encoder_finish(struct cap_encoder *encoder);

/* The next record starts a block. */
void cap_encoder_close_block(struct cap_encoder *encoder);

/* Exchanges everything encoded so far for the storage of `bytes`. */
void cap_encoder_take(struct cap_encoder *encoder, cap_bytes *bytes);

void cap_encode_device(struct cap_encoder *encoder, const struct cap_device *device);

/* A gap or an unknown extension. */
void cap_encode_text(struct cap_encoder *encoder, enum cap_record type, const char *text);

void cap_encode_shader(struct cap_encoder *encoder, const struct cap_shader *shader);
void cap_encode_constants(struct cap_encoder *encoder, const struct cap_shader *shader,
                          const struct cap_constant *constants, uint32_t count);
void cap_encode_link(struct cap_encoder *encoder, uint32_t program, bool succeeded);

void cap_encode_image(struct cap_encoder *encoder, const struct cap_image *image);
void cap_encode_image_event(struct cap_encoder *encoder, uint64_t image,
                            enum cap_image_event event);

/* Programs are numbered from 1, in the order of these calls. */
void cap_encode_program(struct cap_encoder *encoder, const struct cap_shader *shaders,
                        uint32_t count);

/* Executions are numbered from 0. Each pass that is not a segment is one. */
void cap_encode_submit(struct cap_encoder *encoder, const struct cap_submit *submit,
                       const struct cap_recording *recording);

void cap_encode_times(struct cap_encoder *encoder, uint64_t first_execution,
                      const struct cap_time *times, uint32_t count);

/* Sets are numbered from 1, in the order of these calls. */
void cap_encode_counter_set(struct cap_encoder *encoder, const struct cap_counter_set *set);
void cap_encode_pass_counters(struct cap_encoder *encoder, uint64_t execution,
                              struct cap_values values, enum cap_uncounted why);
void cap_encode_counter_sample(struct cap_encoder *encoder, struct cap_time time,
                               struct cap_values values);

void cap_encode_trial(struct cap_encoder *encoder, const struct cap_trial_event *event);

void cap_encode_frame(struct cap_encoder *encoder, enum cap_frame_cause cause, uint64_t host_ns);

/* A record without contents. */
void cap_encode_mark(struct cap_encoder *encoder, enum cap_record type);
