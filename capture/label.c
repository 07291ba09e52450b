#include "capture/label.h"

#include "capture/key.h"

#include <string.h>

const struct cap_attachment *cap_find_use(const struct cap_target *target, enum cap_use use)
{
    for (uint32_t i = 0; i < target->attachment_count; i++)
        if (target->attachments[i].use == use)
            return &target->attachments[i];
    return NULL;
}

static enum cap_role render_role(const struct cap_target *target)
{
    uint32_t colors = 0;
    bool depth = false, multisampled = false;
    for (uint32_t i = 0; i < target->attachment_count; i++) {
        const struct cap_attachment *attachment = &target->attachments[i];
        if (attachment->memory == CAP_MEMORY_SWAPCHAIN && attachment->use != CAP_USE_INPUT)
            return CAP_ROLE_FINAL;
        colors += attachment->use == CAP_USE_COLOR;
        depth |= attachment->use == CAP_USE_DEPTH_STENCIL;
        multisampled |= attachment->samples > 1 || attachment->chip_samples > 1;
    }
    if (colors == 0)
        return depth ? CAP_ROLE_DEPTH : CAP_ROLE_RENDER;
    if (depth && colors >= 3)
        return CAP_ROLE_GBUFFER;
    return depth || multisampled ? CAP_ROLE_SCENE : CAP_ROLE_POST;
}

static enum cap_role copy_role(const struct cap_target *target)
{
    const struct cap_attachment *from = cap_find_use(target, CAP_USE_SOURCE);
    const struct cap_attachment *to = cap_find_use(target, CAP_USE_DESTINATION);
    if (from && from->memory == CAP_MEMORY_BUFFER)
        return CAP_ROLE_UPLOAD;
    if (to && to->memory == CAP_MEMORY_BUFFER)
        return CAP_ROLE_READBACK;
    if (target->operation == CAP_OP_COPY)
        return CAP_ROLE_COPY;
    bool to_smaller_level = from && to && from->image == to->image && from->level < to->level;
    return to_smaller_level ? CAP_ROLE_MIPMAP : CAP_ROLE_BLIT;
}

enum cap_role cap_role_of(const struct cap_target *target)
{
    switch (target->operation) {
    case CAP_OP_RENDER:
        return render_role(target);
    case CAP_OP_COMPUTE:
        return CAP_ROLE_COMPUTE;
    case CAP_OP_RAYTRACING:
        return CAP_ROLE_RAYTRACING;
    case CAP_OP_RESOLVE:
        return CAP_ROLE_RESOLVE;
    case CAP_OP_CLEAR:
        return CAP_ROLE_CLEAR;
    default:
        return copy_role(target);
    }
}

const char *cap_role_name(enum cap_role role)
{
    static const char *const names[] = {
        [CAP_ROLE_RENDER] = "render",
        [CAP_ROLE_FINAL] = "final",
        [CAP_ROLE_DEPTH] = "depth",
        [CAP_ROLE_GBUFFER] = "G-buffer",
        [CAP_ROLE_SCENE] = "scene",
        [CAP_ROLE_POST] = "post",
        [CAP_ROLE_COMPUTE] = "compute",
        [CAP_ROLE_RAYTRACING] = "ray tracing",
        [CAP_ROLE_COPY] = "copy",
        [CAP_ROLE_UPLOAD] = "upload",
        [CAP_ROLE_READBACK] = "readback",
        [CAP_ROLE_BLIT] = "blit",
        [CAP_ROLE_MIPMAP] = "mipmap",
        [CAP_ROLE_RESOLVE] = "resolve",
        [CAP_ROLE_CLEAR] = "clear",
        [CAP_ROLE_SHADOW] = "shadow",
        [CAP_ROLE_DEPTH_PREPASS] = "depth prepass",
        [CAP_ROLE_DOWNSAMPLE] = "downsample",
    };
    return names[role];
}

const char *cap_object_name(const struct cap_target *target)
{
    if (target->text_size == 0 || target->name)
        return cap_target_text(target, target->name);

    /* What a pass writes says more about it than what it reads. */
    uint32_t read_name = 0;
    for (uint32_t i = 0; i < target->attachment_count; i++) {
        const struct cap_attachment *attachment = &target->attachments[i];
        if (attachment->name && attachment->use != CAP_USE_SOURCE &&
            attachment->use != CAP_USE_INPUT)
            return cap_target_text(target, attachment->name);
        if (!read_name)
            read_name = attachment->name;
    }
    return cap_target_text(target, read_name);
}

size_t cap_name_size(const char *name)
{
    size_t size = strnlen(name, CAP_MAX_NAME);
    while (size > 0 && ((unsigned char)name[size] & 0xc0) == 0x80)
        size--;
    return size;
}

/* Text that is cut short where it reaches `end`. */
struct writer {
    char *next, *end;
};

static inline void put(struct writer *writer, const char *text)
{
    char *next = writer->next;
    while (*text && next < writer->end)
        *next++ = *text++;
    writer->next = next;
}

static inline void put_number(struct writer *writer, uint32_t number)
{
    char digits[11], *first = &digits[10];
    *first = '\0';
    do
        *--first = (char)('0' + number % 10);
    while ((number /= 10) != 0);
    put(writer, first);
}

static void put_size(struct writer *writer, uint32_t width, uint32_t height, uint32_t layers,
                     uint32_t samples)
{
    put_number(writer, width);
    put(writer, "x");
    put_number(writer, height);
    if (layers > 1) {
        put(writer, "x");
        put_number(writer, layers);
    }
    if (samples > 1) {
        put(writer, " ");
        put_number(writer, samples);
        put(writer, "x");
    }
}

static void put_render_target(struct writer *writer, const struct cap_target *target)
{
    if (target->attachment_count == 0) {
        put_size(writer, target->width, target->height, 1, 1);
        return;
    }
    const struct cap_attachment *first = target->attachments,
                                *end = first + target->attachment_count;
    uint32_t samples = 1;
    for (const struct cap_attachment *each = first; each < end; each++) {
        uint32_t rendered = each->chip_samples ? each->chip_samples : each->samples;
        samples = rendered > samples ? rendered : samples;
    }
    put_size(writer, first->width, first->height, first->layers, samples);

    const char *separator = " ";
    for (const struct cap_attachment *each = first; each < end; each++) {
        if (each->use == CAP_USE_RESOLVE)
            continue;
        put(writer, separator);
        put(writer, each->format->brief);
        separator = "+";
    }
}

static void put_image(struct writer *writer, const struct cap_attachment *image)
{
    put_size(writer, image->width, image->height, 1, image->samples);
    put(writer, " ");
    put(writer, image->format->brief);
}

static void put_transfer(struct writer *writer, const struct cap_target *target)
{
    const struct cap_attachment *from = cap_find_use(target, CAP_USE_SOURCE);
    const struct cap_attachment *to = cap_find_use(target, CAP_USE_DESTINATION);
    if (from && from->memory == CAP_MEMORY_BUFFER)
        from = NULL;
    if (to && to->memory == CAP_MEMORY_BUFFER)
        to = NULL;
    if (from && to && from->width == to->width && from->height == to->height &&
        strcmp(from->format->name, to->format->name) == 0)
        to = NULL;

    if (from)
        put_image(writer, from);
    if (from && to)
        put(writer, " to ");
    if (to)
        put_image(writer, to);
}

static void put_description(struct writer *writer, const struct cap_target *target)
{
    if (target->operation == CAP_OP_RENDER)
        put_render_target(writer, target);
    else
        put_transfer(writer, target);
}

static void put_title(struct writer *writer, const struct cap_target *target, const char *name)
{
    put(writer, name ? name : cap_role_name(cap_role_of(target)));
    if (target->operation == CAP_OP_RENDER || target->attachment_count > 0) {
        put(writer, " ");
        put_description(writer, target);
    }
}

void cap_describe(const struct cap_target *target, char text[CAP_LABEL_SIZE])
{
    struct writer writer = {text, text + CAP_LABEL_SIZE - 1};
    put_description(&writer, target);
    text[writer.next - text] = '\0';
}

void cap_title(const struct cap_target *target, const char *name, char text[CAP_LABEL_SIZE])
{
    struct writer writer = {text, text + CAP_LABEL_SIZE - 1};
    put_title(&writer, target, name);
    text[writer.next - text] = '\0';
}

void cap_driver_label(const struct cap_target *target, const char *label, uint32_t serial,
                      char text[CAP_LABEL_SIZE])
{
    const size_t longest_suffix = sizeof(" [r4k7qzm #4294967295]");
    struct writer writer = {text, text + CAP_LABEL_SIZE - longest_suffix};
    put_title(&writer, target, label ? label : cap_object_name(target));

    char key[CAP_KEY_TEXT_SIZE];
    cap_key_text(target->key, key);
    writer.end = text + CAP_LABEL_SIZE - 1;
    put(&writer, " [");
    put(&writer, key);
    put(&writer, " #");
    put_number(&writer, serial);
    put(&writer, "]");
    text[writer.next - text] = '\0';
}
