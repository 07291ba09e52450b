/* A made-up game with deferred shading, whose camera keeps moving: no two frames are alike. */
#pragma once
#include "tests/unit/synthetic.h"

#include <glib.h>

enum { LEVEL_PASSES = 100 };

struct level *level_new(struct synthetic *capture, const char *directory, enum cap_api api,
                        bool numbers_labels);

/* Records a frame's passes, and makes and destroys its images. Says how long each pass takes. */
void level_record(struct level *level, uint64_t frame, uint64_t pass_ns[LEVEL_PASSES]);

/* Once the frame is submitted. Returns the image to present. */
uint64_t level_end_frame(struct level *level);

/* The same sequence in every run. */
static inline uint32_t random_below(uint64_t *state, uint32_t limit)
{
    *state = *state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (uint32_t)((*state >> 32) * limit >> 32);
}
