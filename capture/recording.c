#include "capture/recording.h"

#include "capture/key.h"
#include "capture/label.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_KNOWN_LISTS = 1024, MOST_KNOWN_ACCESSES = 64 << 10 };

struct cap_known_lists {
    uint32_t count;
    struct known_list {
        uint64_t appended_hash, hash; /* before and after repeats were dropped */
        struct cap_range range;       /* empty in a free entry */
    } lists[2 * MOST_KNOWN_LISTS];    /* open addressing */
};

static _Atomic uint32_t last_serial;

void cap_recording_clear(struct cap_recording *recording)
{
    recording->pending = (struct cap_tally){0};
    recording->passes.count = recording->attachments.count = recording->tallies.count = 0;
    recording->names.count = recording->label_text.count = 0;
    recording->access_hash = recording->accesses.count = recording->first_access = 0;
    recording->current = recording->inner_depth = recording->next_traits = 0;
    recording->open = recording->failed = false;
}

void cap_recording_reuse(struct cap_recording *recording, cap_expander *expand, void *context)
{
    recording->expand = expand;
    recording->expand_context = context;
    uint32_t kept = recording->accesses.count;
    cap_recording_clear(recording);
    if (!recording->known)
        recording->known = calloc(1, sizeof(*recording->known));
    else if (kept > MOST_KNOWN_ACCESSES || recording->known->count == MOST_KNOWN_LISTS)
        memset(recording->known, 0, sizeof(*recording->known));
    else
        recording->accesses.count = recording->first_access = kept;
}

void cap_recording_finish(struct cap_recording *recording)
{
    free(recording->known);
    free(recording->passes.items);
    free(recording->attachments.items);
    free(recording->tallies.items);
    free(recording->accesses.items);
    free(recording->names.items);
    free(recording->label_text.items);
    cap_label_stack_finish(&recording->labels);
}

/* Returns 1 + the copy's offset, or 0. */
static uint32_t keep_text(struct cap_recording *recording, cap_chars *chars, const char *text)
{
    if (!text || !*text)
        return 0;
    size_t size = cap_name_size(text);
    if (!CAP_RESERVE(chars, size + 1)) {
        recording->failed = true;
        return 0;
    }
    uint32_t offset = chars->count;
    memcpy(chars->items + offset, text, size);
    chars->items[offset + size] = '\0';
    chars->count += (uint32_t)size + 1;
    return offset + 1;
}

static uint32_t keep_label(struct cap_recording *recording, const char *text)
{
    return keep_text(recording, &recording->label_text, text);
}

struct cap_pass *cap_recording_suspended_pass(const struct cap_recording *recording)
{
    if (recording->passes.count == 0)
        return NULL;
    struct cap_pass *pass = &recording->passes.items[recording->current];
    return pass->flags & CAP_PASS_SUSPENDS ? pass : NULL;
}

static void take_next_traits(struct cap_recording *recording, struct cap_pass *pass)
{
    if (pass->operation == CAP_OP_RENDER) {
        pass->traits |= recording->next_traits;
        recording->next_traits = 0;
    }
}

/* Gives the current pass every access that no pass has yet. */
static void take_accesses(struct cap_recording *recording)
{
    struct cap_pass *pass = &recording->passes.items[recording->current];
    struct cap_range *range = &pass->accesses;
    pass->access_hash += recording->access_hash;
    recording->access_hash = 0;
    if (range->count == 0)
        range->first = recording->first_access;
    recording->first_access = recording->accesses.count;
    range->count = recording->accesses.count - range->first;
}

struct cap_pass *cap_recording_begin(struct cap_recording *recording, enum cap_operation operation,
                                     unsigned flags)
{
    cap_recording_end(recording);
    const struct cap_pass *resumed =
        flags & CAP_PASS_RESUMES ? cap_recording_suspended_pass(recording) : NULL;
    uint32_t serial = resumed ? resumed->serial : 0;

    struct cap_pass *pass = CAP_PUSH(&recording->passes);
    if (!pass) {
        recording->failed = true;
        return NULL;
    }
    *pass = (struct cap_pass){
        .operation = (uint8_t)operation,
        .flags = (uint8_t)flags,
        .serial = serial,
        .attachments.first = recording->attachments.count,
        .names.first = recording->names.count,
        .tallies.first = recording->tallies.count,
    };
    take_next_traits(recording, pass);
    recording->current = recording->passes.count - 1;
    recording->open = true;
    return pass;
}

struct cap_attachment *cap_recording_attach(struct cap_recording *recording)
{
    struct cap_pass *pass = cap_recording_open_pass(recording);
    if (!pass || pass->attachments.count == CAP_MAX_ATTACHMENTS ||
        !CAP_RESERVE(&recording->attachments, 1)) {
        recording->failed = true;
        return NULL;
    }
    pass->attachments.count++;
    struct cap_attachment *attachment =
        &recording->attachments.items[recording->attachments.count++];
    return memset(attachment, 0, sizeof(*attachment));
}

uint16_t cap_recording_name(struct cap_recording *recording, const char *name)
{
    struct cap_pass *pass = cap_recording_open_pass(recording);
    /* Well below what a name's offset can hold, since readers keep the formats' names there too. */
    const uint32_t most_text = 16384;
    uint32_t kept =
        pass && pass->names.count < most_text ? keep_text(recording, &recording->names, name) : 0;
    if (!kept)
        return 0;
    pass->names.count = recording->names.count - pass->names.first;
    return (uint16_t)(kept - pass->names.first);
}

struct cap_target cap_recording_target(const struct cap_recording *recording,
                                       const struct cap_pass *pass)
{
    return (struct cap_target){
        .operation = pass->operation,
        .ended_by = pass->ended_by,
        .key = pass->key,
        .traits = pass->traits,
        .width = pass->width,
        .height = pass->height,
        .name = pass->name,
        .attachment_count = pass->attachments.count,
        .attachments =
            pass->attachments.count ? recording->attachments.items + pass->attachments.first : NULL,
        .text = pass->names.count ? recording->names.items + pass->names.first : "",
        .text_size = pass->names.count,
    };
}

void cap_recording_identify(struct cap_recording *recording)
{
    struct cap_pass *pass = cap_recording_open_pass(recording);
    if (!pass)
        return;
    const char *label = cap_label_stack_top(&recording->labels, 0);
    struct cap_target target = cap_recording_target(recording, pass);
    pass->key = cap_key(&target, label);
    pass->outer_label = keep_label(recording, label);
    pass->outer_pops = recording->labels.outer_pops;
    if (pass->serial == 0)
        pass->serial = atomic_fetch_add_explicit(&last_serial, 1, memory_order_relaxed) + 1;
}

static void close_inner_label(struct cap_recording *recording)
{
    struct cap_pass *pass = cap_recording_open_pass(recording);
    pass->inner_draws = pass->draws + recording->pending.draws;
    recording->inner_depth = 0;
}

void cap_recording_end(struct cap_recording *recording)
{
    if (recording->inner_depth)
        close_inner_label(recording);
    if (recording->open)
        take_accesses(recording);
    recording->open = false;
    recording->pending = (struct cap_tally){0};
}

void cap_recording_push_label(struct cap_recording *recording, const char *text,
                              const float color[4], uint32_t flavor)
{
    recording->failed |= !cap_label_stack_push(&recording->labels, text, color, flavor);
    struct cap_pass *pass = cap_recording_open_pass(recording);
    if (pass && !recording->inner_depth && pass->draws + recording->pending.draws == 0) {
        pass->inner_label = keep_label(recording, text);
        recording->inner_depth = cap_label_stack_depth(&recording->labels);
    }
}

void cap_recording_pop_label(struct cap_recording *recording)
{
    if (recording->inner_depth &&
        recording->inner_depth == cap_label_stack_depth(&recording->labels))
        close_inner_label(recording);
    cap_label_stack_pop(&recording->labels);
}

void cap_recording_relabel(struct cap_recording *recording, uint32_t depth)
{
    const struct cap_label_stack *stack = &recording->labels;
    struct cap_pass *pass = cap_recording_open_pass(recording);
    if (pass)
        pass->outer_label =
            keep_label(recording, cap_label_stack_top(stack, cap_label_stack_depth(stack) - depth));
}

/* Returns whether `hash` still describes them. */
static bool copy_accesses(struct cap_recording *recording, const struct cap_recording *later,
                          struct cap_range range, uint64_t hash)
{
    if (range.count == 0)
        return true;
    if (recording->expand)
        return recording->expand(recording->expand_context, recording,
                                 later->accesses.items + range.first, range.count);
    recording->access_hash += hash;
    recording->failed |=
        !CAP_EXTEND(&recording->accesses, later->accesses.items + range.first, range.count);
    return true;
}

/* The entry with this hash, or the free one that it would take. */
static struct known_list *find_list(struct cap_known_lists *known, uint64_t hash)
{
    size_t index = hash % CAP_COUNT(known->lists);
    while (known->lists[index].range.count && known->lists[index].appended_hash != hash)
        index = (index + 1) % CAP_COUNT(known->lists);
    return &known->lists[index];
}

/* Gives the current pass the accesses of `source`, and those that came before it. */
static void inherit_accesses(struct cap_recording *recording, const struct cap_recording *later,
                             const struct cap_pass *source)
{
    struct cap_pass *pass = &recording->passes.items[recording->current];
    uint64_t hash = recording->access_hash + source->access_hash;
    /* A suspended pass's list will grow, and so must be the last. */
    struct known_list *list =
        recording->known && !(source->flags & (CAP_PASS_SUSPENDS | CAP_PASS_BINDS_LATE))
            ? find_list(recording->known, hash)
            : NULL;
    if (list && list->range.count) {
        pass->accesses = list->range;
        pass->access_hash = list->hash;
        recording->accesses.count = recording->first_access;
        recording->access_hash = 0;
        return;
    }
    bool is_as_hashed = copy_accesses(recording, later, source->accesses, source->access_hash);
    pass->access_hash = pass->accesses.count = 0;
    take_accesses(recording);
    if (list && is_as_hashed && pass->accesses.count && !recording->failed &&
        recording->known->count < MOST_KNOWN_LISTS) {
        *list = (struct known_list){hash, pass->access_hash, pass->accesses};
        recording->known->count++;
    }
}

/* Adds the draws of `part`, from `later`, to the current pass. */
static void join_work(struct cap_recording *recording, const struct cap_recording *later,
                      const struct cap_pass *part)
{
    struct cap_pass *pass = &recording->passes.items[recording->current];
    if (part->inner_label && pass->draws == 0 && !recording->inner_depth) {
        pass->inner_label = keep_label(recording, cap_recording_label(later, part->inner_label));
        pass->inner_draws = part->inner_draws;
    }
    for (uint32_t i = 0; i < part->tallies.count; i++)
        cap_recording_add_tally(recording, &later->tallies.items[part->tallies.first + i]);
    pass->traits |= part->traits;
    copy_accesses(recording, later, part->accesses, part->access_hash);
}

/* A pass loads at its first segment, and stores and ends at its last. */
static void join_segment(struct cap_recording *recording, const struct cap_recording *later,
                         const struct cap_pass *segment)
{
    struct cap_pass *pass = &recording->passes.items[recording->current];
    join_work(recording, later, segment);
    take_accesses(recording);
    pass->flags = (pass->flags & CAP_PASS_RESUMES) | (segment->flags & CAP_PASS_SUSPENDS);
    pass->timers[1] = segment->timers[1];
    if (pass->timing == CAP_TIMING_MEASURED)
        pass->timing = segment->timing;
    for (uint32_t i = 0; i < CAP_MIN(pass->attachments.count, segment->attachments.count); i++) {
        struct cap_attachment *first = &recording->attachments.items[pass->attachments.first + i];
        const struct cap_attachment *last =
            &later->attachments.items[segment->attachments.first + i];
        first->store = last->store;
        first->stencil_store = last->stencil_store;
    }
    if (segment->serial != pass->serial)
        recording->passes.items[recording->passes.count++] =
            (struct cap_pass){.flags = CAP_PASS_SEGMENT, .serial = segment->serial};
}

static void inherit_labels(struct cap_recording *recording, const struct cap_recording *later,
                           struct cap_pass *pass)
{
    const struct cap_label_stack *stack = &recording->labels;
    const char *outer = cap_recording_label(later, pass->outer_label);
    pass->outer_label =
        keep_label(recording, outer ? outer : cap_label_stack_top(stack, pass->outer_pops));
    pass->inner_label = keep_label(recording, cap_recording_label(later, pass->inner_label));
    pass->outer_pops += stack->outer_pops - CAP_MIN(pass->outer_pops, cap_label_stack_depth(stack));
}

void cap_recording_append(struct cap_recording *recording, const struct cap_recording *later)
{
    uint32_t attachment_base = recording->attachments.count, name_base = recording->names.count;
    recording->failed |= later->failed;
    if (!CAP_RESERVE(&recording->passes, later->passes.count) ||
        !CAP_RESERVE(&recording->tallies, later->tallies.count) ||
        !CAP_EXTEND(&recording->attachments, later->attachments.items, later->attachments.count) ||
        !CAP_EXTEND(&recording->names, later->names.items, later->names.count)) {
        recording->failed = true;
        return;
    }

    for (uint32_t i = 0; i < later->passes.count; i++) {
        const struct cap_pass *source = &later->passes.items[i];
        if (source->flags & CAP_PASS_INSIDE) {
            if (recording->open)
                join_work(recording, later, source);
        } else if (source->flags & CAP_PASS_SEGMENT) {
            recording->passes.items[recording->passes.count++] = *source;
        } else if ((source->flags & CAP_PASS_RESUMES) && cap_recording_suspended_pass(recording)) {
            join_segment(recording, later, source);
        } else {
            cap_recording_end(recording);
            recording->current = recording->passes.count++;
            struct cap_pass *pass = &recording->passes.items[recording->current];
            *pass = *source;
            pass->attachments.first += attachment_base;
            pass->names.first += name_base;
            pass->tallies.first = recording->tallies.count;
            for (uint32_t t = 0; t < source->tallies.count; t++)
                recording->tallies.items[recording->tallies.count++] =
                    later->tallies.items[source->tallies.first + t];
            inherit_labels(recording, later, pass);
            take_next_traits(recording, pass);
            inherit_accesses(recording, later, source);
        }
    }
    copy_accesses(
        recording, later,
        (struct cap_range){later->first_access, later->accesses.count - later->first_access},
        later->access_hash);
    recording->next_traits |= later->next_traits;
    recording->failed |= !cap_label_stack_append(&recording->labels, &later->labels);
}

void cap_recording_label_rest(struct cap_recording *recording, const char *label)
{
    uint32_t kept = keep_label(recording, label);
    for (uint32_t i = 0; kept && i < recording->passes.count; i++)
        if (!recording->passes.items[i].outer_label)
            recording->passes.items[i].outer_label = kept;
}
