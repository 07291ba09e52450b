#include "capture/key.h"

#include "capture/array.h"
#include "capture/hash.h"
#include "capture/label.h"

#include <string.h>

enum { HASH_BITS = 30, BITS_PER_CHARACTER = 5 };

/* ASCII only: keys must not depend on the app's locale. */
static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool is_lower(char c)
{
    return c >= 'a' && c <= 'z';
}

static bool is_upper(char c)
{
    return c >= 'A' && c <= 'Z';
}

static bool is_letter(char c)
{
    return is_lower(c) || is_upper(c) || (unsigned char)c >= 0x80;
}

/* The size of the address, such as 0x7f3a or 55d0a8c0, that starts at `text`; or 0. */
static size_t address_size(const char *text)
{
    size_t prefix = text[0] == '0' && text[1] == 'x' ? 2 : 0, size = prefix;
    bool has_digit = false;
    for (; is_digit(text[size]) || ((text[size] | 0x20) >= 'a' && (text[size] | 0x20) <= 'f');
         size++)
        has_digit |= is_digit(text[size]);
    return prefix || (has_digit && size >= 6 && !is_letter(text[size])) ? size : 0;
}

/* Words end at anything but a letter, and where camelCase starts a new one. */
static size_t word_size(const char *text)
{
    size_t size = 1;
    while (is_letter(text[size]) && !(is_upper(text[size]) && is_lower(text[size - 1])))
        size++;
    return size;
}

/* Whether a word only tells the two targets of a ping-pong pair apart. */
static bool names_a_twin(const char *word, size_t size)
{
    static const char *const twins[] = {"ping", "pong", "even", "odd"};
    if (size == 1) {
        for (const char *rest = word + 1; *rest; rest++)
            if (is_letter(*rest))
                return false;
        return (*word | 0x20) == 'a' || (*word | 0x20) == 'b';
    }
    for (size_t i = 0; size <= 4 && i < CAP_COUNT(twins); i++) {
        size_t same = 0;
        while (same < size && (word[same] | 0x20) == twins[i][same])
            same++;
        if (same == size && !twins[i][size])
            return true;
    }
    return false;
}

static uint64_t mix_name(uint64_t hash, const char *name, bool is_object)
{
    for (const char *c = name; *c;) {
        bool starts_token = c == name || !(is_letter(c[-1]) || is_digit(c[-1]));
        size_t size = starts_token ? address_size(c) : 0;
        if (size == 0 && is_letter(*c)) {
            size = word_size(c);
            if (!(is_object && names_a_twin(c, size)))
                hash = cap_hash_mix(hash, XXH3_64bits(c, size));
        }
        c += CAP_MAX(size, 1);
    }
    return hash;
}

static uint64_t mix_attachment(uint64_t hash, const struct cap_attachment *attachment)
{
    const char *format = attachment->format->name;
    hash = cap_hash_mix(hash, XXH3_64bits(format, strlen(format)));
    hash = cap_hash_mix(hash, (uint64_t)attachment->width << 32 | attachment->height);
    return cap_hash_mix(hash, (uint64_t)attachment->samples << 32 | (uint64_t)attachment->use << 8 |
                                  (attachment->memory == CAP_MEMORY_SWAPCHAIN) << 1 |
                                  (attachment->memory == CAP_MEMORY_BUFFER));
}

uint32_t cap_key(const struct cap_target *target, const char *label)
{
    enum cap_kind kind = cap_kind_of(target->operation);
    uint64_t hash =
        cap_hash_mix(target->operation + 1, (uint64_t)target->width << 32 | target->height);
    for (uint32_t i = 0; i < target->attachment_count; i++) {
        const struct cap_attachment *attachment = &target->attachments[i];
        hash = mix_attachment(hash, attachment);
        /* How many layers a transfer covers is a matter of its regions, like a render area. */
        if (kind == CAP_KIND_RENDER)
            hash = cap_hash_mix(hash, attachment->layers);
    }

    /* Under a label, objects' names are left out: render graphs hand out pooled images. */
    const char *name = label ? label : cap_object_name(target);
    if (name)
        hash = mix_name(hash, name, !label);
    return (uint32_t)kind << HASH_BITS | (uint32_t)(cap_hash_mix(hash, 0) >> (64 - HASH_BITS));
}

void cap_key_text(uint32_t key, char text[CAP_KEY_TEXT_SIZE])
{
    /* Crockford's base 32: nothing that reads like 0 or 1. */
    static const char digits[] = "0123456789abcdefghjkmnpqrstvwxyz";
    *text++ = "rcxt"[key >> HASH_BITS];
    for (int shift = HASH_BITS - BITS_PER_CHARACTER; shift >= 0; shift -= BITS_PER_CHARACTER)
        *text++ = digits[key >> shift & 31];
    *text = '\0';
}
