/* How a trial knows a render pass when it begins recording, before it has its place in a frame. The
 * tool and the interposers work out the same signatures, one for each *context*; a plan names the
 * plainest that tells a fix's passes from all others. Pure functions. */
#pragma once
#include "capture/pass.h"

enum {
    CAP_CONTEXT_SEGMENT, /* the attachments alone, which all segments of a pass have in common */
    CAP_CONTEXT_KEY,     /* with the key; each later one adds the area, or passes recorded before */
    CAP_CONTEXTS = 12,
    CAP_HISTORY = 32,
};

/* The latest render passes that a stream began to record. Zero is empty. */
struct cap_history {
    uint64_t shapes[CAP_HISTORY];
    uint32_t gaps[CAP_HISTORY]; /* in serials, to the one before */
    uint32_t count, serial;
};

/* What is known of a pass when it begins. */
struct cap_outline {
    uint64_t shape; /* of its attachments; in Vulkan with the app's operations */
    uint64_t area;  /* a hash; 0 in GL, which knows it only later */
    uint32_t key, serial;
    bool is_render;
};

struct cap_outline cap_trial_outline(enum cap_api api, const struct cap_target *target,
                                     uint32_t serial);

/* The one for CAP_CONTEXT_KEY. That for CAP_CONTEXT_SEGMENT is the shape. */
uint64_t cap_trial_key_signature(struct cap_outline outline);

/* Gives the next pass's signatures, and adds it to the history if it is a render pass. */
void cap_trial_sign(struct cap_history *history, struct cap_outline outline,
                    uint64_t signatures[CAP_CONTEXTS]);

/* `program` is from cap_program_hash(). */
uint64_t cap_trial_binding(uint64_t program, uint32_t set, uint32_t binding);
