/* A trial: the one mode that changes what an app renders. A stream has one, from
 * cap_stream_trial(), only if the `trial` setting names a plan. Every function is thread-safe.
 *
 * A front end calls cap_trial_match() where a render pass begins, drops what it is told to, and
 * calls cap_trial_apply(). The stream itself shows the trial each submit and image event. From
 * those it counts the fixes, and finds any later use of what they dropped: it then warns, marks the
 * trial invalid, and no longer matches that fix. */
#pragma once
#include "capture/recording.h"
#include "capture/span.h"
#include "capture/trial/plan.h"

struct cap_trial;

const struct cap_trial_mode *cap_trial_mode(const struct cap_trial *trial);

enum { CAP_MAX_DROPS = 32 };

/* One fix for one attachment of the pass. Several may name the same attachment. */
struct cap_drop {
    uint32_t fix, attachment;
    uint32_t loads, stores, how; /* as in struct cap_trial_fix */
};

struct cap_drops {
    uint32_t count;
    struct cap_drop items[CAP_MAX_DROPS];
};

/* Takes out the items that have neither loads nor stores left. */
void cap_drops_prune(struct cap_drops *drops);

/* Call exactly once for each render pass, after cap_recording_identify() and while it is open, with
 * the app's own operations in its attachments. A transfer may be matched too. False if there is
 * nothing to drop. */
bool cap_trial_match(struct cap_trial *trial, const struct cap_recording *recording,
                     struct cap_drops *drops);

/* Notes what the front end has really dropped from the open pass: `drops`, less any items or bits
 * that it took out. Call it at any time before the pass ends; the last call holds. The front end
 * also makes the pass's attachments show the operations, or events, as they now are. */
void cap_trial_apply(struct cap_trial *trial, struct cap_recording *recording,
                     const struct cap_drops *drops);

/* Each is recorded once for a fix. `why` is a clause such as "the attachment is read-only". */
void cap_trial_refuse(struct cap_trial *trial, uint32_t fix, const char *why);
void cap_trial_unpoisoned(struct cap_trial *trial, uint32_t fix, const char *why);

/* Marks the trial invalid, for a use of what the fix dropped that no submit shows. */
void cap_trial_report_use(struct cap_trial *trial, uint32_t fix, const char *why);

/* How many submits with passes the stream has had. It shows which fixes came before an output. */
uint64_t cap_trial_moment(const struct cap_trial *trial);

/* A presented frame or a read-back, in host memory. */
struct cap_trial_pixels {
    enum cap_trial_output kind;
    const char *format; /* brief, such as "RGBA8" or "BGRA8" */
    uint32_t width, height, pixel_bytes;
    const void *top_row;
    ptrdiff_t stride; /* in bytes; negative where the rows are stored from the bottom up */
    uint64_t moment;  /* with the last submit that can have changed it */
};

/* If the mode has `hash`, call one of these for each output, in the app's order. The first records
 * the hash, and writes the file if the plan asks for this output. */
void cap_trial_output(struct cap_trial *trial, const struct cap_trial_pixels *pixels);
void cap_trial_unhashed(struct cap_trial *trial, const char *why);

/* Poison is bands of these two, so that it differs from whatever was there. */
struct cap_poison {
    float color[4], depth;
    uint32_t integer[4], stencil; /* `integer` fits every integer format */
};

extern const struct cap_poison cap_poisons[2];
enum { CAP_POISON_BAND = 8 }; /* rows */
