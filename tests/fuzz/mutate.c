#include "tests/fuzz/mutate.h"

#include "capture/cursor.h"

#include <inttypes.h>

size_t random_below(GRand *random, size_t limit)
{
    return limit ? g_rand_int(random) % limit : 0;
}

uint64_t random_edge(GRand *random)
{
    static const unsigned widths[] = {8, 16, 31, 32, 62, 63, 64};
    if (random_below(random, 3) == 0)
        return random_below(random, 20);
    size_t bits = g_rand_boolean(random) ? widths[random_below(random, G_N_ELEMENTS(widths))]
                                         : random_below(random, 64);
    return (bits < 64 ? UINT64_C(1) << bits : 0) + random_below(random, 4) - 2;
}

static size_t random_place(const GString *input, GRand *random)
{
    return 1 + random_below(random, input->len - 1);
}

static void replace(GString *input, size_t at, size_t size, const char *bytes, size_t new_size)
{
    g_string_insert_len(g_string_erase(input, (gssize)at, (gssize)size), (gssize)at, bytes,
                        (gssize)new_size);
}

static void repeat(GString *input, size_t from, size_t size, size_t to)
{
    g_string_insert_len(input, (gssize)to, input->str + from, (gssize)size);
}

void mutate_bytes(GString *input, GRand *random)
{
    if (input->len < 2)
        return;
    size_t at = random_place(input, random), how = random_below(random, 8);
    size_t size = 1 + random_below(random, MIN(input->len - at, 32));
    if (how == 0)
        g_string_truncate(input, at);
    else if (how == 1)
        g_string_erase(input, (gssize)at, (gssize)size);
    else if (how == 2)
        repeat(input, at, size, random_place(input, random));
    else if (how == 3)
        input->str[at] = (char)random_edge(random);
    else
        ((uint8_t *)input->str)[at] ^= (uint8_t)(1 << random_below(random, 8));
}

static size_t find_word(const GString *input, GRand *random, size_t *size)
{
    static const char letters[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_";
    size_t at = random_place(input, random);
    at += strspn(input->str + at, letters);
    at += strcspn(input->str + at, letters);
    *size = strspn(input->str + at, letters);
    return at;
}

static void copy_word(GString *input, GRand *random)
{
    size_t size, old_size;
    size_t from = find_word(input, random, &size), to = find_word(input, random, &old_size);
    g_autofree char *word = g_strndup(input->str + from, size);
    replace(input, to, old_size, word, size);
}

void mutate_text(GString *input, GRand *random)
{
    static const char *const numbers[] = {"0",      "-1",  "1e30", "-1e30", "1e308", "1e-320",
                                          "1e5000", "nan", "inf",  "0.5",   "1,5",   ""};
    size_t at = random_place(input, random), how = random_below(random, 5);
    if (how == 4) {
        copy_word(input, random);
        return;
    }
    if (how == 0) {
        size_t to = random_place(input, random);
        at += strcspn(input->str + at, "\n");
        if (at < input->len)
            repeat(input, at, 1 + strcspn(input->str + at + 1, "\n"),
                   to + strcspn(input->str + to, "\n"));
        return;
    }
    at += strcspn(input->str + at, G_CSET_DIGITS);
    while (at > 1 && g_ascii_isdigit(input->str[at - 1]))
        at--;
    g_autofree char *edge = g_strdup_printf("%s%" PRIu64, how == 1 ? "-" : "", random_edge(random));
    const char *number = how == 2 ? numbers[random_below(random, G_N_ELEMENTS(numbers))] : edge;
    replace(input, at, strspn(input->str + at, G_CSET_DIGITS), number, strlen(number));
}

void mutate_words(GString *input, GRand *random)
{
    uint32_t word;
    size_t count = (input->len - 1) / sizeof(word), how = random_below(random, 4);
    if (count == 0)
        return;
    char *place = input->str + 1 + random_below(random, count) * sizeof(word);
    memcpy(&word, place, sizeof(word));
    /* Most of SPIR-V's words are small IDs. */
    word = (uint32_t)(how == 0   ? random_edge(random)
                      : how == 1 ? random_below(random, 64)
                                 : word + random_below(random, 7) - 3);
    memcpy(place, &word, sizeof(word));
}

static struct cap_cursor cursor_at(const GString *input, size_t start, size_t end)
{
    return (struct cap_cursor){(uint8_t *)input->str + start, (uint8_t *)input->str + end, false};
}

/* The number that starts at `at`. */
static void replace_varint(GString *input, size_t at, uint64_t number)
{
    struct cap_cursor old = cursor_at(input, at, input->len);
    cap_get_number(&old);
    char bytes[10];
    size_t size = 0;
    for (; number >= 0x80; number >>= 7)
        bytes[size++] = (char)(number | 0x80);
    bytes[size++] = (char)number;
    replace(input, at, input->len - at - cap_cursor_left(&old), bytes, size);
}

/* A record, or a field of a message, by its offsets. Without a length, `length` is `payload`. */
struct item {
    size_t start, length, payload, end;
};

/* False unless the range holds items and nothing else. */
static bool choose_item(const GString *input, size_t start, size_t end, bool is_protobuf,
                        GRand *random, struct item *chosen)
{
    enum { VARINT, FIXED_64, WITH_LENGTH };
    struct cap_cursor cursor = cursor_at(input, start, end);
    size_t count = 0;
    while (cap_cursor_left(&cursor)) {
        struct item item = {.start = end - cap_cursor_left(&cursor)};
        uint64_t tag = cap_get_number(&cursor), type = is_protobuf ? tag & 7 : WITH_LENGTH;
        item.length = end - cap_cursor_left(&cursor);
        uint64_t size = type == FIXED_64 ? 8 : cap_get_number(&cursor);
        item.payload = type == WITH_LENGTH ? end - cap_cursor_left(&cursor) : item.length;
        size = type == VARINT ? 0 : size;
        if (cursor.bad || type > WITH_LENGTH || size > cap_cursor_left(&cursor))
            return false;
        cursor.next += size;
        item.end = end - cap_cursor_left(&cursor);
        if (random_below(random, ++count) == 0)
            *chosen = item;
    }
    return count > 0;
}

static void mutate_number(GString *input, struct item item, GRand *random)
{
    size_t at = item.payload + random_below(random, item.end - item.payload);
    while (at > item.payload && input->str[at - 1] & 0x80)
        at--;
    if (at < item.end)
        replace_varint(input, at, random_edge(random));
}

/* NOLINTNEXTLINE(misc-no-recursion): messages nest. */
static bool mutate_item(GString *input, size_t start, size_t end, bool is_protobuf, GRand *random)
{
    struct item item = {0}, other = {0};
    if (!choose_item(input, start, end, is_protobuf, random, &item))
        return false;
    size_t size_before = input->len, how = random_below(random, 10);
    bool has_length = item.length != item.payload;
    if (how == 0) {
        g_string_erase(input, (gssize)item.start, (gssize)(item.end - item.start));
    } else if (how == 1) {
        choose_item(input, start, end, is_protobuf, random, &other);
        repeat(input, item.start, item.end - item.start, other.end);
    } else {
        if (!is_protobuf || !has_length ||
            !mutate_item(input, item.payload, item.end, true, random))
            mutate_number(input, item, random);
        if (has_length)
            replace_varint(input, item.length, item.end - item.payload + input->len - size_before);
    }
    return true;
}

void mutate_protobuf(GString *input, GRand *random)
{
    mutate_item(input, 1, input->len, true, random);
}

void mutate_records(GString *input, size_t start, GRand *random)
{
    if (start < input->len)
        mutate_item(input, start, input->len, false, random);
}
