#include "tools/bench/values.h"

#include "capture/mix.h"

#include <math.h>
#include <string.h>

enum { USUAL_SET, NO_INTEGERS_SET, LOW_SET, HIGH_SET }; /* the rest toss a coin for each uniform */
enum { USUAL_INTEGER = 4, MAX_BLOCK_BYTES = 256 << 20 };

enum meaning { PLAIN, TEXEL_STEP, TARGET_SIZE, INDEX };

/* The first that fits a name counts. */
static const struct {
    const char *pattern;
    enum meaning meaning;
    bool for_integers;
} meanings[] = {
    {"(inv|rcp|recip|texel|pixel).*(size|res|step|dim)|(size|res).*(inv|rcp)|texel|step_?[xy]?$",
     TEXEL_STEP, false},
    {"resolution|(screen|view|window|target|tex|image|buffer).*(size|width|height|dim)",
     TARGET_SIZE, false},
    {"index|indices|idx|offset|layer|first|base|start", INDEX, true},
};

static enum meaning meaning_of(const char *name, bool integer)
{
    static GRegex *regexes[G_N_ELEMENTS(meanings)];
    for (size_t i = 0; i < G_N_ELEMENTS(meanings); i++) {
        if (!regexes[i])
            regexes[i] = g_regex_new(meanings[i].pattern, G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL);
        if (meanings[i].for_integers == integer && g_regex_match(regexes[i], name, 0, NULL))
            return meanings[i].meaning;
    }
    return PLAIN;
}

static char *without_indices(const char *path)
{
    GString *plain = g_string_new(NULL);
    for (bool inside = false; *path; path++) {
        inside |= *path == '[';
        if (!inside)
            g_string_append_c(plain, *path);
        inside &= *path != ']';
    }
    return g_string_free(plain, FALSE);
}

/* Whether `name` is the path, or its last members. */
static bool ends_with_members(const char *path, const char *name)
{
    size_t before = strlen(path) - strlen(name);
    return g_str_has_suffix(path, name) && (before == 0 || path[before - 1] == '.');
}

static const struct bench_uniform *chosen_by_user(struct bench_run *run, const char *path,
                                                  const char *plain)
{
    const struct bench_uniform *last = NULL;
    for (unsigned i = 0; i < run->settings->uniform_count; i++) {
        const struct bench_uniform *uniform = &run->settings->uniforms[i];
        if (ends_with_members(path, uniform->name) || ends_with_members(plain, uniform->name)) {
            run->result.uniforms_used |= UINT64_C(1) << i;
            last = uniform;
        }
    }
    return last;
}

/* From 0 to 1. */
static double random_for(const char *path, unsigned salt)
{
    return (double)(cap_hash_mix(cap_hash_mix(1, g_str_hash(path)), salt) >> 40) / (1 << 24);
}

static double generated(const struct bench_run *run, const char *path, enum meaning meaning,
                        bool integer, unsigned component)
{
    unsigned set = run->value_set;
    if (set > HIGH_SET)
        set = (integer ? USUAL_SET : LOW_SET) + (random_for(path, 16 * set) < 0.5);
    if (integer)
        return meaning == INDEX || set == NO_INTEGERS_SET ? 0 : USUAL_INTEGER;
    if (meaning == TEXEL_STEP)
        return 1.0 / run->settings->texture_size;
    if (meaning == TARGET_SIZE)
        return run->result.size;
    double usual = 0.25 + 0.5 * random_for(path, component);
    return set == LOW_SET ? usual / 32 : set == HIGH_SET ? usual * 4 : usual;
}

void values_of(struct bench_run *run, const struct leaf *leaf, bool integer, double values[16])
{
    g_autofree char *plain = without_indices(leaf->path);
    const struct bench_uniform *chosen = chosen_by_user(run, leaf->path, plain);
    const char *member = strrchr(plain, '.');
    enum meaning meaning = meaning_of(member ? member + 1 : plain, integer);
    unsigned rows = spvc_type_get_vector_size(leaf->type),
             columns = spvc_type_get_columns(leaf->type);
    for (unsigned i = 0; i < MIN(rows * columns, 16); i++) {
        if (chosen)
            values[i] = chosen->values[i % chosen->count];
        else if (columns > 1) /* the identity leaves coordinates as they are */
            values[i] = i / rows == i % rows;
        else
            values[i] = generated(run, leaf->path, meaning, integer, i);
    }
}

/* Truncated; values too small for a normal half give 0. */
static uint16_t half_of(double value)
{
    int exponent;
    double fraction = frexp(MIN(fabs(value), 65504), &exponent);
    int bits = fraction == 0 || exponent < -13
                   ? 0
                   : (exponent + 14) << 10 | ((int)(fraction * 2048) & 1023);
    return (uint16_t)(bits | (value < 0) << 15);
}

static void store(uint8_t *place, unsigned bytes, bool integer, double value)
{
    union {
        float single;
        double whole;
        uint8_t i8;
        uint16_t i16;
        uint32_t i32;
        int64_t i64;
    } scalar;
    if (bytes == 1)
        scalar.i8 = (uint8_t)(int64_t)value;
    else if (bytes == 2)
        scalar.i16 = integer ? (uint16_t)(int64_t)value : half_of(value);
    else if (bytes == 4 && integer)
        scalar.i32 = (uint32_t)(int64_t)value;
    else if (bytes == 4)
        scalar.single = (float)value;
    else if (integer)
        scalar.i64 = (int64_t)value;
    else
        scalar.whole = value;
    memcpy(place, &scalar, bytes);
}

struct block {
    struct bench_run *run;
    SpvId variable;
    GArray *bytes;
};

static void fill_leaf(void *context, const struct leaf *leaf)
{
    struct block *block = context;
    unsigned rows = spvc_type_get_vector_size(leaf->type),
             count = MIN(rows * spvc_type_get_columns(leaf->type), 16),
             bytes = CLAMP(spvc_type_get_bit_width(leaf->type) / 8, 1, 8);
    double values[2][16] = {0};
    values_of(block->run, leaf, false, values[false]);
    values_of(block->run, leaf, true, values[true]);
    for (unsigned i = 0; i < count; i++) {
        uint32_t offset =
            leaf->offset + i / rows * leaf->column_stride + i % rows * leaf->row_stride;
        if (offset > MAX_BLOCK_BYTES)
            return;
        bool integer = !type_is_float(leaf->type);
        if (bytes == 4)
            integer = usage_is_integer(block->run->usage, block->variable, offset, integer);
        /* Blocks end on a whole vec4. */
        g_array_set_size(block->bytes, MAX(block->bytes->len, (offset + bytes + 15) / 16 * 16));
        store((uint8_t *)block->bytes->data + offset, bytes, integer, values[integer][i]);
    }
}

GArray *values_of_block(struct bench_run *run, const struct module_variable *variable)
{
    struct block block = {run, variable->id, g_array_new(FALSE, TRUE, 1)};
    module_visit(run->module, variable->type, UINT_MAX, variable->name,
                 &(struct leaf_visitor){.visit = fill_leaf, .context = &block});
    return g_array_set_size(block.bytes, MAX(block.bytes->len, 16));
}
