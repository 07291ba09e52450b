#include "capture/encoder.h"

#include "capture/fields.h"
#include "capture/hash.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* Small, so that a cut-off file loses little; large enough to hide the block's header. */
    BLOCK_TARGET_SIZE = 512,
    EXECUTIONS_TARGET_SIZE = 64 << 10,
    SLOT_BITS = 16,
};

static void add_host_time(struct cap_encoder *encoder, uint64_t host_ns)
{
    cap_put_delta(encoder, &encoder->record, (int64_t)(host_ns - encoder->host_ns));
    encoder->host_ns = host_ns;
}

static void store_u32(uint8_t *bytes, uint32_t value)
{
    for (int i = 0; i < 4; i++)
        bytes[i] = (uint8_t)(value >> 8 * i);
}

void cap_encoder_close_block(struct cap_encoder *encoder)
{
    if (!encoder->block_open)
        return;
    encoder->block_open = false;
    uint32_t size = encoder->output.count - encoder->block - CAP_BLOCK_HEADER_SIZE;
    encoder->failed |= size > CAP_MAX_BLOCK_SIZE;
    if (encoder->failed) {
        encoder->output.count = encoder->block;
        return;
    }
    uint8_t *header = encoder->output.items + encoder->block;
    store_u32(header, size);
    store_u32(header + 4, (uint32_t)XXH3_64bits(header + CAP_BLOCK_HEADER_SIZE, size));
}

void cap_write_record(struct cap_encoder *encoder, enum cap_record type, cap_bytes *tail)
{
    cap_bytes *output = &encoder->output;
    if (!encoder->failed) {
        if (!encoder->block_open) {
            encoder->block = output->count;
            encoder->block_open = true;
            cap_put_bytes(encoder, output, (uint8_t[CAP_BLOCK_HEADER_SIZE]){0},
                          CAP_BLOCK_HEADER_SIZE);
        }
        cap_put_number(encoder, output, type);
        cap_put_number(encoder, output, encoder->record.count + (tail ? tail->count : 0));
        cap_put_bytes(encoder, output, encoder->record.items, encoder->record.count);
        if (tail)
            cap_put_bytes(encoder, output, tail->items, tail->count);
        if (output->count - encoder->block >= BLOCK_TARGET_SIZE)
            cap_encoder_close_block(encoder);
    }
    encoder->record.count = 0;
    if (tail)
        tail->count = 0;
}

void cap_encoder_init(struct cap_encoder *encoder, const struct cap_process *process)
{
    uint8_t header[CAP_FILE_HEADER_SIZE] = CAP_MAGIC;
    store_u32(header + CAP_MAGIC_SIZE, CAP_FORMAT_VERSION);
    cap_put_bytes(encoder, &encoder->output, header, sizeof(header));

    cap_add_text(encoder, process->run);
    cap_add_text(encoder, process->name);
    cap_add_number(encoder, process->pid);
    cap_add_number(encoder, process->api);
    cap_add_number(encoder, process->started_ns);
    cap_add_number(encoder, process->first_frame);
    cap_write_record(encoder, CAP_RECORD_PROCESS, NULL);
    cap_encoder_close_block(encoder);
}

void cap_encoder_finish(struct cap_encoder *encoder)
{
    free(encoder->output.items);
    free(encoder->executions.items);
    free(encoder->record.items);
}

void cap_encoder_take(struct cap_encoder *encoder, cap_bytes *bytes)
{
    cap_encoder_close_block(encoder);
    cap_bytes full = encoder->output;
    encoder->output = *bytes;
    encoder->output.count = 0;
    *bytes = full;
}

void cap_encode_device(struct cap_encoder *encoder, const struct cap_device *device)
{
    cap_add_text(encoder, device->name);
    cap_add_number(encoder, device->vendor_id);
    cap_add_number(encoder, device->device_id);
    cap_add_number(encoder, device->driver_version);
    cap_add_number(encoder, device->clock);
    cap_write_record(encoder, CAP_RECORD_DEVICE, NULL);
}

void cap_encode_text(struct cap_encoder *encoder, enum cap_record type, const char *text)
{
    cap_add_text(encoder, text);
    cap_write_record(encoder, type, NULL);
}

static void add_shader(struct cap_encoder *encoder, const struct cap_shader *shader)
{
    cap_add_number(encoder, shader->hash);
    cap_add_number(encoder, shader->stage);
    cap_add_number(encoder, shader->origin);
}

void cap_encode_shader(struct cap_encoder *encoder, const struct cap_shader *shader)
{
    add_shader(encoder, shader);
    cap_write_record(encoder, CAP_RECORD_SHADER, NULL);
}

void cap_encode_constants(struct cap_encoder *encoder, const struct cap_shader *shader,
                          const struct cap_constant *constants, uint32_t count)
{
    add_shader(encoder, shader);
    cap_add_number(encoder, count);
    for (uint32_t i = 0; i < count; i++) {
        cap_add_number(encoder, constants[i].id);
        cap_add_number(encoder, constants[i].bits);
    }
    cap_write_record(encoder, CAP_RECORD_CONSTANTS, NULL);
}

void cap_encode_link(struct cap_encoder *encoder, uint32_t program, bool succeeded)
{
    cap_add_number(encoder, program);
    cap_add_number(encoder, succeeded);
    cap_write_record(encoder, CAP_RECORD_LINK, NULL);
}

void cap_encode_program(struct cap_encoder *encoder, const struct cap_shader *shaders,
                        uint32_t count)
{
    cap_add_number(encoder, count);
    for (uint32_t i = 0; i < count; i++)
        add_shader(encoder, &shaders[i]);
    cap_write_record(encoder, CAP_RECORD_PROGRAM, NULL);
}

/* Finds the slot of the definition with this hash. If there is none, takes a slot, starts a
 * definition record for it and returns false. */
static inline bool find_slot(struct cap_encoder *encoder, enum cap_definition_kind kind,
                             uint64_t hash, uint32_t *slot)
{
    const uint64_t slot_mask = (1 << SLOT_BITS) - 1;
    hash = cap_hash_mix(hash, kind);
    size_t index = hash % CAP_COUNT(encoder->slots);
    for (; encoder->slots[index]; index = (index + 1) % CAP_COUNT(encoder->slots))
        if (((encoder->slots[index] ^ hash) & ~slot_mask) == 0) {
            *slot = (uint32_t)(encoder->slots[index] & slot_mask) - 1;
            return true;
        }
    *slot = encoder->slots_used++;
    encoder->slots[index] = (hash & ~slot_mask) | encoder->slots_used;
    cap_add_number(encoder, *slot);
    cap_add_number(encoder, kind);
    return false;
}

static void add_format(struct cap_encoder *encoder, const struct cap_format *format)
{
    cap_add_text(encoder, format->name);
    cap_add_text(encoder, format->brief);
    CAP_ADD_NUMBERS(encoder, format->bytes, format->stencil_bytes, format->aspects,
                    format->block[0], format->block[1], format->block[2]);
}

void cap_encode_image(struct cap_encoder *encoder, const struct cap_image *image)
{
    CAP_ADD_NUMBERS(encoder, image->number, image->width, image->height, image->layers,
                    image->levels, image->samples, image->traits);
    add_format(encoder, image->format);
    cap_write_record(encoder, CAP_RECORD_IMAGE, NULL);
}

void cap_encode_image_event(struct cap_encoder *encoder, uint64_t image, enum cap_image_event event)
{
    CAP_ADD_NUMBERS(encoder, image, event);
    cap_write_record(encoder, CAP_RECORD_IMAGE_EVENT, NULL);
}

static void add_attachment(struct cap_encoder *encoder, const struct cap_target *target,
                           const struct cap_attachment *attachment)
{
    const struct cap_rect *area = &attachment->area;
    cap_add_text(encoder, cap_target_text(target, attachment->name));
    add_format(encoder, attachment->format);
    CAP_ADD_NUMBERS(encoder, attachment->image, attachment->pixels, attachment->width,
                    attachment->height);
    CAP_ADD_NUMBERS(encoder, area->x, area->y, area->width, area->height);
    CAP_ADD_NUMBERS(encoder, attachment->base_layer, attachment->layers, attachment->view_mask,
                    attachment->level);
    CAP_ADD_NUMBERS(encoder, attachment->samples, attachment->chip_samples, attachment->use,
                    attachment->memory);
    CAP_ADD_NUMBERS(encoder, attachment->load, attachment->store, attachment->stencil_load,
                    attachment->stencil_store);
    CAP_ADD_NUMBERS(encoder, attachment->traits, attachment->location, attachment->events,
                    attachment->stencil_events);
}

static uint32_t target_slot(struct cap_encoder *encoder, const struct cap_target *target)
{
    /* The key covers the operation and size only to 30 bits, so they are hashed again. */
    uint64_t hash =
        XXH3_64bits(target->attachments, target->attachment_count * sizeof(*target->attachments));
    hash = cap_hash_mix(hash, (uint64_t)target->key << 32 | target->name << 8 | target->operation);
    hash = cap_hash_mix(hash, (uint64_t)target->width << 32 | target->height);
    hash = cap_hash_mix(hash, (uint64_t)target->traits << 32 | target->ended_by);
    if (target->text_size)
        hash = cap_hash_mix(hash, XXH3_64bits(target->text, target->text_size));

    uint32_t slot;
    if (find_slot(encoder, CAP_DEFINES_TARGET, hash, &slot))
        return slot;
    CAP_ADD_NUMBERS(encoder, target->attachment_count, target->operation, target->ended_by,
                    target->key, target->traits, target->width, target->height);
    cap_add_text(encoder, cap_target_text(target, target->name));
    for (uint32_t i = 0; i < target->attachment_count; i++)
        add_attachment(encoder, target, &target->attachments[i]);
    cap_write_record(encoder, CAP_RECORD_DEFINITION, NULL);
    return slot;
}

static uint32_t work_slot(struct cap_encoder *encoder, const struct cap_tally *tallies,
                          uint32_t count)
{
    uint32_t slot;
    if (find_slot(encoder, CAP_DEFINES_WORK, XXH3_64bits(tallies, count * sizeof(*tallies)), &slot))
        return slot;
    cap_add_number(encoder, count);
    for (const struct cap_tally *tally = tallies; count > 0; tally++, count--)
        CAP_ADD_NUMBERS(encoder, tally->program, tally->draws, tally->items, tally->uncounted,
                        tally->state, tally->vertex_size);
    cap_write_record(encoder, CAP_RECORD_DEFINITION, NULL);
    return slot;
}

/* Neighbours in a list are mostly textures of one program, and alike but for their image. */
static inline uint8_t *store_changes(uint8_t *next, const struct cap_access *access,
                                     const struct cap_access *before)
{
    if (access->words[1] == before->words[1] && access->words[2] == before->words[2])
        return cap_store_number(next, 0);
    uint32_t changes = 0;
#define NOTE_CHANGE(bit, field, limit) \
    changes |= (uint32_t)(access->field != before->field) << (bit);
    CAP_ACCESS_FIELDS(NOTE_CHANGE)
    next = cap_store_number(next, changes);
#define STORE_CHANGE(bit, field, limit) \
    if (changes >> (bit)&1)             \
        next = cap_store_number(next, access->field);
    CAP_ACCESS_FIELDS(STORE_CHANGE)
    return next;
}

static uint32_t accesses_slot(struct cap_encoder *encoder, const struct cap_access *accesses,
                              uint32_t count, uint64_t hash)
{
    uint32_t slot;
    if (find_slot(encoder, CAP_DEFINES_ACCESSES, hash, &slot))
        return slot;
    cap_add_number(encoder, count);
    struct cap_access before = {0};
    for (const struct cap_access *access = accesses; access < accesses + count; access++) {
        uint8_t *next = cap_room_for_numbers(encoder, &encoder->record, 2 + CAP_ACCESS_FIELD_COUNT);
        if (!next)
            break;
        next = cap_store_number(next, access->image);
        cap_keep_numbers(&encoder->record, store_changes(next, access, &before));
        before = *access;
    }
    cap_write_record(encoder, CAP_RECORD_DEFINITION, NULL);
    return slot;
}

static uint32_t label_slot(struct cap_encoder *encoder, const char *outer, const char *inner)
{
    uint64_t hash = cap_hash_mix(0, outer ? XXH3_64bits(outer, strlen(outer)) : 0);
    hash = cap_hash_mix(hash, inner ? XXH3_64bits(inner, strlen(inner)) : 0);
    uint32_t slot;
    if (find_slot(encoder, CAP_DEFINES_LABEL, hash, &slot))
        return slot;
    cap_add_text(encoder, outer);
    cap_add_text(encoder, inner);
    cap_write_record(encoder, CAP_RECORD_DEFINITION, NULL);
    return slot;
}

static void put_execution(struct cap_encoder *encoder, const struct cap_recording *recording,
                          const struct cap_pass *pass)
{
    cap_bytes *bytes = &encoder->executions;
    if (pass->flags & CAP_PASS_SEGMENT) {
        cap_put_number(encoder, bytes, CAP_EXECUTION_SEGMENT);
    } else {
        bool covered = pass->draws > 0 && pass->inner_draws == pass->draws;
        const char *outer = cap_recording_label(recording, pass->outer_label);
        const char *inner = covered ? cap_recording_label(recording, pass->inner_label) : NULL;
        struct cap_target target = cap_recording_target(recording, pass);
        const struct cap_tally *tallies =
            pass->tallies.count ? recording->tallies.items + pass->tallies.first : NULL;

        cap_put_number(encoder, bytes,
                       pass->timing | (outer || inner ? CAP_EXECUTION_LABELLED : 0) |
                           (pass->accesses.count ? CAP_EXECUTION_ACCESSES : 0));
        cap_put_number(encoder, bytes, target_slot(encoder, &target));
        cap_put_number(encoder, bytes, work_slot(encoder, tallies, pass->tallies.count));
        if (outer || inner)
            cap_put_number(encoder, bytes, label_slot(encoder, outer, inner));
        if (pass->accesses.count)
            cap_put_number(encoder, bytes,
                           accesses_slot(encoder, recording->accesses.items + pass->accesses.first,
                                         pass->accesses.count, pass->access_hash));
        encoder->execution_count++;
    }
    cap_put_delta(encoder, bytes, (int32_t)(pass->serial - encoder->serial));
    encoder->serial = pass->serial;
}

static void write_executions(struct cap_encoder *encoder, const struct cap_submit *submit,
                             bool last)
{
    cap_add_number(encoder, (uint64_t)submit->device << 1 | last);
    cap_add_number(encoder, submit->queue);
    add_host_time(encoder, submit->host_ns);
    cap_write_record(encoder, CAP_RECORD_EXECUTIONS, &encoder->executions);
}

void cap_encode_submit(struct cap_encoder *encoder, const struct cap_submit *submit,
                       const struct cap_recording *recording)
{
    const uint32_t slots_per_execution = CAP_DEFINITION_KINDS;
    for (uint32_t i = 0; i < recording->passes.count; i++) {
        /* Slots are reused only after the executions that name them are written. */
        bool slots_full = encoder->slots_used + slots_per_execution > CAP_SLOTS;
        if (slots_full || encoder->executions.count >= EXECUTIONS_TARGET_SIZE)
            write_executions(encoder, submit, false);
        if (slots_full) {
            memset(encoder->slots, 0, sizeof(encoder->slots));
            encoder->slots_used = 0;
        }
        put_execution(encoder, recording, &recording->passes.items[i]);
    }
    write_executions(encoder, submit, submit->part != CAP_SUBMIT_CONTINUES);
}

void cap_encode_times(struct cap_encoder *encoder, uint64_t first_execution,
                      const struct cap_time *times, uint32_t count)
{
    cap_put_delta(encoder, &encoder->record, (int64_t)(first_execution - encoder->timed_until));
    encoder->timed_until = first_execution + count;
    for (uint32_t i = 0; i < count; i++) {
        if (times[i].start_ns == 0) {
            cap_add_number(encoder, 0);
            continue;
        }
        cap_add_number(encoder, times[i].end_ns - times[i].start_ns + 1);
        cap_put_delta(encoder, &encoder->record, (int64_t)(times[i].start_ns - encoder->gpu_ns));
        encoder->gpu_ns = times[i].end_ns;
    }
    cap_write_record(encoder, CAP_RECORD_TIMES, NULL);
}

void cap_encode_frame(struct cap_encoder *encoder, enum cap_frame_cause cause, uint64_t host_ns)
{
    cap_add_number(encoder, cause);
    add_host_time(encoder, host_ns);
    cap_write_record(encoder, CAP_RECORD_FRAME, NULL);
}

void cap_encode_mark(struct cap_encoder *encoder, enum cap_record type)
{
    cap_write_record(encoder, type, NULL);
}
