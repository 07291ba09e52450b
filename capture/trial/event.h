/* What a trial writes to its capture. The enums' values are written too: add to their ends only. */
#pragma once
#include <stdint.h>

enum cap_trial_event_kind {
    CAP_TRIAL_BEGAN,      /* `values`: whether it poisons, and whether it hashes */
    CAP_TRIAL_APPLIED,    /* to `values[0]` more executions; the first time, `text` names the fix
                             and `values[1]` is the moment */
    CAP_TRIAL_REFUSED,    /* the fix matched a pass, but was left out of it; `text` says why */
    CAP_TRIAL_UNPOISONED, /* the fix was applied without its poison; `text` says why */
    CAP_TRIAL_INVALID,  /* the app needed what the fix dropped, in frame `values[0]`; see `text` */
    CAP_TRIAL_OUTPUT,   /* `values` by enum cap_output_value; `text` is the format's brief name */
    CAP_TRIAL_UNHASHED, /* an output could not be hashed; `text` says why */
    CAP_TRIAL_EVENT_KINDS
};

enum cap_output_value {
    CAP_OUTPUT_KIND, /* enum cap_trial_output */
    CAP_OUTPUT_HASH,
    CAP_OUTPUT_WIDTH,
    CAP_OUTPUT_HEIGHT,
    CAP_OUTPUT_PIXEL_BYTES,
    CAP_OUTPUT_MOMENT,
    CAP_TRIAL_VALUES
};

struct cap_trial_event {
    enum cap_trial_event_kind kind;
    uint32_t fix; /* its number in the plan, where the event is about one */
    uint64_t values[CAP_TRIAL_VALUES];
    const char *text; /* NULL is written as empty */
};

/* A saved output's file in the capture directory, from the process ID and the API's name. It holds
 * the rows from the top down, without padding; the output's event gives the rest. */
#define CAP_SAVED_OUTPUT_FILE "frames/%u.%s.raw"
