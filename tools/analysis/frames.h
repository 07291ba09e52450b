/* Where the frames of a stream end: at its own frame records, or where its submits repeat. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

enum frame_source { FRAMES_FROM_PRESENTS, FRAMES_FROM_PERIOD, FRAMES_FROM_SUBMITS };

struct frame_rule {
    enum frame_source source;
    bool inferred; /* the stream has no frame records */
    /* With a period: a frame ends with the submit in which the key `anchor` has run this often. */
    uint32_t period, anchor, anchors_per_frame;
    uint32_t lead_in; /* submits before the repetition starts */
};

/* Applies an inferred rule to a stream. Zero it but for the rule. */
struct frame_splitter {
    struct frame_rule rule;
    uint64_t submits;
    uint32_t submits_in_frame, anchors_in_frame;
};

/* Reads the file up to its first frame record. */
struct frame_rule frame_rule_of(const char *path);

const char *frame_source_name(enum frame_source source);

static inline void frame_splitter_pass(struct frame_splitter *splitter, uint32_t key)
{
    splitter->anchors_in_frame += key == splitter->rule.anchor;
}

/* Whether the submit that has just ended also ends a frame. */
bool frame_splitter_submit(struct frame_splitter *splitter);
