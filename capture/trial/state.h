/* The inside of a trial, shared by the files of this folder. */
#pragma once
#include "capture/map.h"
#include "capture/trial/signature.h"
#include "capture/trial/watch.h"

struct cap_fix_state {
    bool named, withdrawn, refused, unpoisoned;
};

/* What a pass would have stored in one level and aspect, until something replaces it. */
struct cap_hole {
    uint32_t fix;
    struct span span;
    struct cap_rect area;
};

struct cap_watched_image {
    uint32_t layers;
    uint32_t defined_levels[ASPECTS]; /* a bit for each that may hold anything, without the fixes */
    bool is_hidden, is_for_shaders, is_for_host;
    CAP_ARRAY(struct cap_hole) holes;
};

struct cap_trial {
    struct cap_plan plan;
    const struct cap_settings *settings;
    const struct cap_process *process;
    void (*record)(void *context, const struct cap_trial_event *event);
    void *context;

    pthread_mutex_t lock; /* guards the rest */
    struct cap_fix_state *fixes;
    struct cap_history history;
    CAP_ARRAY(struct cap_drops) drop_sets; /* a pass's `drops` is 1 + an index */
    struct cap_map drop_set_numbers;       /* by hash */
    struct cap_map programs;               /* numbers to hashes */
    struct cap_map images;                 /* numbers to struct cap_watched_image */
    bool hidden_from_shaders;              /* they can read images that no binding shows */
    bool failed;                           /* memory ran out, so nothing more is matched */
    uint64_t frame;
    _Atomic uint64_t moment;
    uint64_t outputs[CAP_OUTPUT_KINDS];
    bool missed_output;
};

/* The rest need the lock. */
void cap_trial_note(struct cap_trial *trial, enum cap_trial_event_kind kind, uint32_t fix,
                    uint64_t value, const char *text);

void cap_trial_note_unhashed(struct cap_trial *trial, const char *why);

/* Marks the trial invalid, and matches the fix no more. */
void cap_trial_withdraw(struct cap_trial *trial, uint32_t fix, const char *why);
void cap_trial_out_of_memory(struct cap_trial *trial);

/* Whether the image can be read in a way that the trial would not see. */
bool cap_trial_is_blind_to(struct cap_trial *trial, uint64_t image);

/* Both keep a number in a map. The second gives 0 for a key that is not there. */
bool cap_trial_remember(struct cap_map *map, uint64_t key, uint64_t number);
uint64_t cap_trial_recall(struct cap_map *map, uint64_t key);
