#include "capture/definition.h"

#include "capture/events.h"

#include <stdlib.h>

void cap_definition_free(struct cap_definition *definition)
{
    free(definition->derived);
    free(definition);
}

/* A definition is one allocation: the structure, its arrays, then its texts. Only the structure is
 * zeroed, since glibc's calloc() passes by its cache of freed blocks. */
static struct cap_definition *allocate(enum cap_definition_kind kind, size_t extra)
{
    struct cap_definition *definition = malloc(sizeof(*definition) + extra);
    if (definition)
        *definition = (struct cap_definition){.kind = kind, .references = 1};
    return definition;
}

/* Room for all texts that are left in the record: each NUL takes the place of a length. */
struct texts {
    char *start, *next;
};

static size_t text_room(const struct cap_cursor *cursor)
{
    return cap_cursor_left(cursor) + 1;
}

static const char *get_text(struct cap_cursor *cursor, struct texts *texts)
{
    const char *text = texts->next;
    size_t size = cap_get_text(cursor, texts->next, CAP_MAX_NAME + 1);
    if (!cursor->bad)
        texts->next += size + 1;
    return text;
}

static uint16_t get_name(struct cap_cursor *cursor, struct texts *texts)
{
    const char *name = get_text(cursor, texts);
    cursor->bad |= name - texts->start >= UINT16_MAX;
    return *name ? (uint16_t)(name - texts->start + 1) : 0;
}

static uint8_t get_small(struct cap_cursor *cursor, uint32_t limit)
{
    return (uint8_t)cap_get_below(cursor, limit);
}

static uint16_t get_u16(struct cap_cursor *cursor)
{
    return (uint16_t)cap_get_below(cursor, UINT16_MAX + 1);
}

static void get_format(struct cap_cursor *cursor, struct texts *texts, struct cap_format *format)
{
    format->name = get_text(cursor, texts);
    format->brief = get_text(cursor, texts);
    format->bytes = get_small(cursor, 256);
    format->stencil_bytes = get_small(cursor, 256);
    format->aspects = get_small(cursor, 256);
    for (int axis = 0; axis < 3; axis++)
        format->block[axis] = get_small(cursor, 256);
}

static void get_attachment(struct cap_cursor *cursor, struct cap_attachment *attachment)
{
    attachment->image = cap_get_number(cursor);
    attachment->pixels = cap_get_number(cursor);
    attachment->width = cap_get_u32(cursor);
    attachment->height = cap_get_u32(cursor);
    attachment->area.x = cap_get_u32(cursor);
    attachment->area.y = cap_get_u32(cursor);
    attachment->area.width = cap_get_u32(cursor);
    attachment->area.height = cap_get_u32(cursor);
    attachment->base_layer = cap_get_u32(cursor);
    attachment->layers = cap_get_u32(cursor);
    attachment->view_mask = cap_get_u32(cursor);
    attachment->level = get_u16(cursor);
    attachment->samples = get_u16(cursor);
    attachment->chip_samples = get_u16(cursor);
    attachment->use = get_small(cursor, CAP_USE_COUNT);
    attachment->memory = get_small(cursor, CAP_MEMORY_COUNT);
    attachment->load = get_small(cursor, CAP_LOAD_COUNT);
    attachment->store = get_small(cursor, CAP_STORE_COUNT);
    attachment->stencil_load = get_small(cursor, CAP_LOAD_COUNT);
    attachment->stencil_store = get_small(cursor, CAP_STORE_COUNT);
    attachment->traits = get_small(cursor, 256);
    attachment->location = get_small(cursor, 256);
    attachment->events = get_u16(cursor);
    attachment->stencil_events = get_u16(cursor);
}

static struct cap_definition *get_target(struct cap_cursor *cursor)
{
    uint32_t count = cap_get_below(cursor, CAP_MAX_ATTACHMENTS + 1);
    size_t arrays = count * (sizeof(struct cap_attachment) + sizeof(struct cap_format));
    struct cap_definition *definition = allocate(CAP_DEFINES_TARGET, arrays + text_room(cursor));
    if (!definition)
        return NULL;
    struct cap_attachment *attachments = memset(definition + 1, 0, arrays);
    struct cap_format *formats = (struct cap_format *)(attachments + count);
    struct texts texts = {(char *)(formats + count), (char *)(formats + count)};

    struct cap_target *target = &definition->target;
    target->operation = cap_get_below(cursor, CAP_OP_COUNT);
    target->ended_by = cap_get_below(cursor, CAP_END_COUNT);
    target->key = cap_get_u32(cursor);
    target->traits = cap_get_u32(cursor);
    target->width = cap_get_u32(cursor);
    target->height = cap_get_u32(cursor);
    target->name = get_name(cursor, &texts);
    for (uint32_t i = 0; i < count && !cursor->bad; i++) {
        attachments[i].name = get_name(cursor, &texts);
        attachments[i].format = &formats[i];
        get_format(cursor, &texts, &formats[i]);
        get_attachment(cursor, &attachments[i]);
        if (target->ended_by)
            cap_infer_operations(&attachments[i], target->ended_by);
    }
    target->attachment_count = count;
    target->attachments = attachments;
    target->text = texts.start;
    target->text_size = (uint32_t)(texts.next - texts.start);
    return definition;
}

static struct cap_definition *get_work(struct cap_cursor *cursor, uint32_t programs)
{
    const size_t smallest_tally = 6;
    uint32_t count = cap_get_below(cursor, cap_cursor_left(cursor) / smallest_tally + 1);
    struct cap_definition *definition =
        allocate(CAP_DEFINES_WORK, count * sizeof(struct cap_tally));
    if (!definition)
        return NULL;
    struct cap_tally *tallies = (struct cap_tally *)(definition + 1);
    for (uint32_t i = 0; i < count; i++) {
        tallies[i].program = cap_get_below(cursor, (uint64_t)programs + 1);
        tallies[i].draws = cap_get_u32(cursor);
        tallies[i].items = cap_get_number(cursor);
        tallies[i].uncounted = cap_get_u32(cursor);
        tallies[i].state = get_u16(cursor);
        tallies[i].vertex_size = get_u16(cursor);
    }
    definition->work.count = count;
    definition->work.tallies = tallies;
    return definition;
}

static struct cap_definition *get_accesses(struct cap_cursor *cursor, uint32_t programs)
{
    const size_t smallest_access = 2;
    uint32_t count = cap_get_below(cursor, cap_cursor_left(cursor) / smallest_access + 1);
    struct cap_definition *definition =
        allocate(CAP_DEFINES_ACCESSES, count * sizeof(struct cap_access));
    if (!definition)
        return NULL;
    struct cap_access *accesses = (struct cap_access *)(definition + 1);
    struct cap_access access = {0};
    for (uint32_t i = 0; i < count; i++) {
        uint64_t image = cap_get_number(cursor);
        uint32_t changes = cap_get_below(cursor, 1 << CAP_ACCESS_FIELD_COUNT);
#define GET_CHANGE(bit, field, limit) \
    if (changes >> (bit)&1)           \
        access.field = (__typeof__(access.field))cap_get_below(cursor, limit);
        CAP_ACCESS_FIELDS(GET_CHANGE)
        if (access.program > programs)
            cursor->bad = true;
        accesses[i] = access;
        accesses[i].image = image;
    }
    definition->accesses.count = count;
    definition->accesses.items = accesses;
    return definition;
}

static struct cap_definition *get_label(struct cap_cursor *cursor)
{
    struct cap_definition *definition = allocate(CAP_DEFINES_LABEL, text_room(cursor));
    if (!definition)
        return NULL;
    struct texts texts = {(char *)(definition + 1), (char *)(definition + 1)};
    const char *outer = get_text(cursor, &texts), *inner = get_text(cursor, &texts);
    definition->label.outer = *outer ? outer : NULL;
    definition->label.inner = *inner ? inner : NULL;
    return definition;
}

struct cap_definition *cap_definition_decode(struct cap_cursor *cursor, uint32_t programs)
{
    uint32_t kind = cap_get_below(cursor, CAP_DEFINITION_KINDS);
    struct cap_definition *definition = kind == CAP_DEFINES_TARGET ? get_target(cursor)
                                        : kind == CAP_DEFINES_WORK ? get_work(cursor, programs)
                                        : kind == CAP_DEFINES_LABEL
                                            ? get_label(cursor)
                                            : get_accesses(cursor, programs);
    if (!cursor->bad)
        return definition;
    free(definition);
    return NULL;
}

void cap_image_decode(struct cap_cursor *cursor, struct cap_decoded_image *decoded)
{
    struct cap_image *image = &decoded->image;
    image->number = cap_get_number(cursor);
    image->width = cap_get_u32(cursor);
    image->height = cap_get_u32(cursor);
    image->layers = cap_get_u32(cursor);
    image->levels = cap_get_u32(cursor);
    image->samples = cap_get_u32(cursor);
    image->traits = cap_get_u32(cursor);
    image->format = &decoded->format;
    get_format(cursor, &(struct texts){decoded->texts, decoded->texts}, &decoded->format);
}
