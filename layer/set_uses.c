#include "layer/set_uses.h"

#include "layer/command_buffer.h"

/* A reference's words are the handle; its kind, the bind point and the user; and contents_of(). */
enum { POINT_SHIFT = 48 };
static const uint64_t reference_kind = (uint64_t)CAP_ACCESS_REFERENCE << 56;

static inline uint64_t access_user(uint64_t user)
{
    struct layer_set_use use = {.user = user};
    return cap_access_user(use.program, use.number);
}

static inline void note_descriptors(struct cap_recording *recording, uint64_t point, uint64_t user,
                                    const struct layer_descriptor *descriptors, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        const struct cap_access *access = &descriptors[i].access;
        if (access->image && (access->kind != CAP_ACCESS_BUFFER || point != LAYER_GRAPHICS))
            cap_recording_access_words(recording, access->words[0], access->words[1] | user,
                                       access->words[2]);
    }
}

/* A hash of what the bind point can reach and may not change; 0 if it can reach nothing. */
static inline uint64_t contents_of(const struct layer_descriptor_set *set, uint64_t point)
{
    if (!set)
        return 0;
    return set->image_hash + (point == LAYER_GRAPHICS ? 0
                              : set->has_late_buffers ? 1
                                                      : set->buffer_hash);
}

bool layer_expand_uses(void *context, struct cap_recording *recording,
                       const struct cap_access *accesses, uint32_t count)
{
    struct layer_device *device = context;
    bool is_as_recorded = true;
    for (const struct cap_access *each = accesses; each < accesses + count; each++) {
        if (each->kind != CAP_ACCESS_REFERENCE) {
            cap_recording_access(recording, each);
            continue;
        }
        uint64_t word = each->words[1] ^ reference_kind, point = word >> POINT_SHIFT;
        const struct layer_descriptor_set *set = layer_set_with_key(device, each->words[0]);
        is_as_recorded &= contents_of(set, point) == each->words[2];
        if (set)
            note_descriptors(recording, point, access_user(word ^ point << POINT_SHIFT),
                             set->descriptors, set->count);
    }
    /* A driver may have taken the descriptors at the bind, and we no longer have those. */
    if (!is_as_recorded && cap_stream_wants_submit(device->stream))
        cap_stream_gap(device->stream, "the app changed or freed a descriptor set between a "
                                       "command buffer's recording and its submit");
    return is_as_recorded;
}

/* Returns whether a use was of pushed descriptors. */
__attribute__((always_inline)) static inline bool
add_references(struct layer_command_buffer *buffer, enum layer_bind_point point,
               const struct layer_set_use *uses, uint32_t count)
{
    struct cap_recording *recording = &buffer->recording;
    struct layer_device *device = buffer->device;
    struct cap_access *next = recording->accesses.items + recording->accesses.count;
    uint64_t sum = 0;
    bool any_pushed = false;
    for (const struct layer_set_use *use = uses; use < uses + count; use++) {
        const struct layer_descriptor_set *set = layer_set_of(device, use->set);
        uint64_t contents = contents_of(set, point);
        if (contents) {
            uint64_t user = use->user | reference_kind | (uint64_t)point << POINT_SHIFT;
            /* Unspread, programs 4 and 7 would at times add up to the same as 5 and 6. */
            sum += cap_hash_fold(contents, user * UINT64_C(0x9e3779b97f4a7c15));
            *next++ = (struct cap_access){.words = {LAYER_KEY(use->set), user, contents}};
            if (point != LAYER_GRAPHICS && set->has_late_buffers)
                cap_recording_open_pass(recording)->flags |= CAP_PASS_BINDS_LATE;
        } else {
            any_pushed |= !use->set;
        }
    }
    recording->accesses.count = (uint32_t)(next - recording->accesses.items);
    recording->access_hash += sum;
    return any_pushed;
}

void layer_note_uses(struct layer_command_buffer *buffer, enum layer_bind_point point,
                     const struct layer_set_use *uses, uint32_t count)
{
    struct cap_recording *recording = &buffer->recording;
    if (!recording->open || count == 0)
        return;
    if (!CAP_RESERVE(&recording->accesses, count)) {
        recording->failed = true;
        return;
    }
    bool any_pushed = point == LAYER_GRAPHICS ? add_references(buffer, LAYER_GRAPHICS, uses, count)
                                              : add_references(buffer, point, uses, count);
    const struct layer_bindings *bindings = &buffer->bindings[point];
    for (uint32_t i = 0; any_pushed && i < count; i++)
        if (!uses[i].set)
            note_descriptors(recording, point, access_user(uses[i].user), bindings->pushed.items,
                             bindings->pushed.count);
}
