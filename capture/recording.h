/* A list of passes under construction: one command buffer, or all that one submit runs.
 * Zero is empty. Not thread-safe. If memory runs out, `failed` is set and sticks, passes are
 * dropped, and every call stays safe. */
#pragma once
#include "capture/access.h"
#include "capture/array.h"
#include "capture/label_stack.h"
#include "capture/mix.h"

enum cap_pass_flag {
    CAP_PASS_SUSPENDS = 1, /* a later segment will resume it */
    CAP_PASS_RESUMES = 2,
    CAP_PASS_INSIDE = 4,      /* draws for whichever pass is open where this list is appended */
    CAP_PASS_SEGMENT = 8,     /* joined to the pass that it resumes; only its serial remains */
    CAP_PASS_BINDS_LATE = 16, /* its references may stand for something else at each submit */
};

struct cap_range {
    uint32_t first, count;
};

struct cap_pass {
    uint8_t operation, flags, timing; /* enum cap_operation, cap_pass_flag, cap_timing */
    uint8_t ended_by;                 /* enum cap_end */
    uint32_t key, serial;
    uint32_t traits; /* enum cap_pass_trait; front ends add to them while the pass is open */
    uint32_t width, height, name; /* as in struct cap_target */
    struct cap_range attachments, names, tallies, accesses;
    uint32_t drops;       /* in a trial: see cap_trial_apply() */
    uint64_t access_hash; /* a sum, so that draws in another order need no new definition */
    uint32_t outer_label, inner_label; /* 1 + an offset in `label_text`, or 0 */
    uint32_t outer_pops; /* without an outer label: where it is in an earlier list's stack */
    uint32_t draws, inner_draws; /* all draws, and those under the inner label */
    uint32_t timers[2];          /* the front end's, for start and end; 0 for none */
};

struct cap_known_lists;
struct cap_recording;

/* As a kind of access: it stands for others, in a way that only its front end knows. Whoever adds
 * one also adds a hash of them to the recording's `access_hash`. */
enum { CAP_ACCESS_REFERENCE = 0xff };

/* Notes each of `accesses` in `recording`, or for a reference all that it stands for. False
 * if that is no longer what was hashed. */
typedef bool cap_expander(void *context, struct cap_recording *recording,
                          const struct cap_access *accesses, uint32_t count);

struct cap_recording {
    struct cap_tally pending; /* work since cap_recording_tally(); front ends add to it directly */
    CAP_ARRAY(struct cap_pass) passes;
    CAP_ARRAY(struct cap_attachment) attachments;
    CAP_ARRAY(struct cap_tally) tallies;
    CAP_ARRAY(struct cap_access) accesses;
    cap_chars names, label_text;
    struct cap_label_stack labels;
    uint32_t current;      /* the last pass that is not a segment */
    uint32_t inner_depth;  /* of the open pass's inner label, while that is open; else 0 */
    uint64_t access_hash;  /* of those from `first_access` on */
    uint32_t first_access; /* of the open pass, or the next */
    uint32_t next_traits;  /* for the next render pass */
    bool open, failed;
    cap_expander *expand;          /* see cap_recording_reuse() */
    uint16_t recent_tallies[64];   /* by program: a guess at its tally in the current pass */
    uint16_t recent_accesses[512]; /* likewise, by a hash of the access */
    void *expand_context;
    struct cap_known_lists *known;
};

/* Forgets the passes; the open labels stay. */
void cap_recording_clear(struct cap_recording *recording);

/* The same, for a recording that others are appended to again and again. It keeps their passes'
 * lists of accesses, expanded and without repeats, so that an equal list need not even be read. */
void cap_recording_reuse(struct cap_recording *recording, cap_expander *expand, void *context);
void cap_recording_finish(struct cap_recording *recording);

/* Starts a pass, ending any that is open. Then add its attachments and call
 * cap_recording_identify(). The pointer is valid until the next begin or append; NULL on failure.
 */
struct cap_pass *cap_recording_begin(struct cap_recording *recording, enum cap_operation operation,
                                     unsigned flags);

/* A zeroed attachment of the open pass, valid until the next is added; NULL on failure. */
struct cap_attachment *cap_recording_attach(struct cap_recording *recording);

/* Copies a name for the open pass. The result goes in a `name` field. */
uint16_t cap_recording_name(struct cap_recording *recording, const char *name);

/* Gives the open pass its key, serial and label. */
void cap_recording_identify(struct cap_recording *recording);

/* Adds work to the current pass, whose tallies are the last in the array. A wrong guess only costs
 * a second tally for the same program, which readers add up. The work is read field by field, as it
 * was just written: a wider load would stall. */
static inline void cap_recording_add_tally(struct cap_recording *recording,
                                           const struct cap_tally *work)
{
    struct cap_pass *pass = &recording->passes.items[recording->current];
    uint16_t *guess = &recording->recent_tallies[(work->program + 31U * work->state) %
                                                 CAP_COUNT(recording->recent_tallies)];
    /* A first tally need not wait for the guess, which may have left the cache. */
    struct cap_tally *tally = pass->tallies.count && *guess < pass->tallies.count
                                  ? &recording->tallies.items[pass->tallies.first + *guess]
                                  : NULL;
    if (!tally || tally->program != work->program || tally->state != work->state ||
        tally->vertex_size != work->vertex_size) {
        if (!(tally = CAP_PUSH(&recording->tallies))) {
            recording->failed = true;
            return;
        }
        *tally = (struct cap_tally){
            .program = work->program, .state = work->state, .vertex_size = work->vertex_size};
        *guess = (uint16_t)pass->tallies.count++;
    }
    pass->draws += work->draws;
    tally->items += work->items;
    tally->draws += work->draws;
    tally->uncounted += work->uncounted;
}

/* Credits the pending work to `program`. Call before the program changes, and before the pass ends.
 */
static inline void cap_recording_tally(struct cap_recording *recording, uint32_t program)
{
    recording->pending.program = program;
    if (recording->open)
        cap_recording_add_tally(recording, &recording->pending);
    recording->pending = (struct cap_tally){0};
}

static inline uint64_t cap_access_hash(uint64_t image, uint64_t user, uint64_t part)
{
    uint64_t hash =
        cap_hash_fold(image ^ UINT64_C(0x9e3779b97f4a7c15), user ^ UINT64_C(0xc2b2ae3d27d4eb4f));
    return cap_hash_fold(hash, part ^ UINT64_C(0xd6e8feb86659fd93));
}

/* Notes an access by the open pass, or between passes by the next one. Most repeats are dropped.
 * Its words are passed apart: a structure that was just patched in memory is slow to load. */
static inline void cap_recording_access_words(struct cap_recording *recording, uint64_t image,
                                              uint64_t user, uint64_t part)
{
    uint32_t first = recording->first_access, count = recording->accesses.count - first;
    uint64_t hash = image + (user * UINT64_C(0x9e3779b97f4a7c15) >> 48);
    uint16_t *guess = &recording->recent_accesses[hash % CAP_COUNT(recording->recent_accesses)];
    if (*guess < count) {
        const uint64_t *known = recording->accesses.items[first + *guess].words;
        if (known[0] == image && known[1] == user && known[2] == part)
            return;
    }
    if (__builtin_expect(!CAP_RESERVE(&recording->accesses, 1), 0)) {
        recording->failed = true;
        return;
    }
    recording->accesses.items[recording->accesses.count++] =
        (struct cap_access){.words = {image, user, part}};
    recording->access_hash += cap_access_hash(image, user, part);
    *guess = (uint16_t)count;
}

static inline void cap_recording_access(struct cap_recording *recording,
                                        const struct cap_access *access)
{
    cap_recording_access_words(recording, access->words[0], access->words[1], access->words[2]);
}

void cap_recording_end(struct cap_recording *recording);

void cap_recording_push_label(struct cap_recording *recording, const char *text,
                              const float color[4], uint32_t flavor);
void cap_recording_pop_label(struct cap_recording *recording);

/* Gives the open pass the label at `depth` of the stack instead; its key stays. */
void cap_recording_relabel(struct cap_recording *recording, uint32_t depth);

/* Adds what `later` runs: joins its draws and resumed segments to the passes that they continue,
 * and gives its unlabelled passes the labels that are open here. */
void cap_recording_append(struct cap_recording *recording, const struct cap_recording *later);

/* Gives `label` to every pass that has no outer label. */
void cap_recording_label_rest(struct cap_recording *recording, const char *label);

/* The open pass, or NULL. */
static inline struct cap_pass *cap_recording_open_pass(const struct cap_recording *recording)
{
    return recording->open ? &recording->passes.items[recording->current] : NULL;
}

/* The pass that a resuming segment would continue, or NULL. */
struct cap_pass *cap_recording_suspended_pass(const struct cap_recording *recording);

/* Valid until the recording changes. */
struct cap_target cap_recording_target(const struct cap_recording *recording,
                                       const struct cap_pass *pass);

static inline const char *cap_recording_label(const struct cap_recording *recording, uint32_t label)
{
    return label ? recording->label_text.items + label - 1 : NULL;
}
