/* Shaders pair by name. Those that are left pair through their programs, and programs pair within
 * a pass, in rounds that ask for ever less likeness. */
#include "tools/shaders/pairing.h"

#include "capture/hash.h"

#include <string.h>

enum { BEFORE, AFTER, SIDES };

/* A round ignores the name of the shader at one place in each program, or of none, or of all; or
 * it ignores which pass draws with the program. */
enum { IGNORE_NONE = -1, IGNORE_ALL = -2, IGNORE_PASS = -3, MOST_PLACES = 5 };

struct side {
    const struct statistics *statistics;
    bool *is_shared, *is_paired; /* by shader */
    GArray *open_uses;           /* struct open_use */
};

struct open_use {
    uint64_t key;
    guint index;
    bool is_paired;
};

struct matcher {
    struct side sides[SIDES];
    struct pairing pairing;
    GHashTable *edits; /* the pairs so far whose names differ */
    const char *stage;
};

static const struct program_use *use_at(const struct side *side, guint index)
{
    return &g_array_index(side->statistics->uses, struct program_use, index);
}

static const struct shader_statistics *member(const struct side *side, guint use, guint place)
{
    return side->statistics->members->pdata[use_at(side, use)->first + place];
}

static bool counts(const struct matcher *matcher, const struct shader_statistics *shader)
{
    return shader->figures.count &&
           (!matcher->stage || g_ascii_strcasecmp(matcher->stage, shader->stage) == 0);
}

static bool add_pair(struct matcher *matcher, struct shader_pair pair)
{
    if (!counts(matcher, pair.before) || !counts(matcher, pair.after))
        return false;
    matcher->sides[BEFORE].is_paired[pair.before->index] = true;
    matcher->sides[AFTER].is_paired[pair.after->index] = true;
    g_array_append_val(matcher->pairing.pairs, pair);
    return true;
}

static void pair_by_name(struct matcher *matcher)
{
    const GPtrArray *shaders = matcher->sides[BEFORE].statistics->shaders;
    for (guint i = 0; i < shaders->len; i++) {
        const struct shader_statistics *before = shaders->pdata[i],
                                       *after = statistics_find(matcher->sides[AFTER].statistics,
                                                                before->name, before->stage);
        if (after) {
            matcher->sides[BEFORE].is_shared[i] = true;
            matcher->sides[AFTER].is_shared[after->index] = true;
            add_pair(matcher, (struct shader_pair){before, after});
        }
    }
}

static void pair_members(struct matcher *matcher, guint before_use, guint after_use)
{
    const struct side *before = &matcher->sides[BEFORE], *after = &matcher->sides[AFTER];
    guint count = MIN(use_at(before, before_use)->count, use_at(after, after_use)->count);
    for (guint place = 0; place < count; place++) {
        struct shader_pair pair = {member(before, before_use, place),
                                   member(after, after_use, place)};
        if (before->is_shared[pair.before->index] && after->is_shared[pair.after->index])
            continue;
        gint64 both = (gint64)pair.before->index << 32 | pair.after->index;
        if (g_hash_table_add(matcher->edits, g_memdup2(&both, sizeof both)))
            matcher->pairing.edited += add_pair(matcher, pair);
    }
}

static uint64_t mix_text(uint64_t hash, const char *text)
{
    return cap_hash_mix(hash, XXH3_64bits(text, strlen(text)));
}

static uint64_t key_of(const struct side *side, guint index, int ignored)
{
    const struct program_use *use = use_at(side, index);
    uint64_t key = mix_text(0, !use->pass ? "" : ignored == IGNORE_PASS ? "any" : use->pass);
    for (guint place = 0; place < use->count; place++) {
        const struct shader_statistics *shader = member(side, index, place);
        key = mix_text(key, shader->stage);
        /* A program of one shader would have nothing left to be known by. */
        if (ignored != IGNORE_ALL && (ignored != (int)place || use->count == 1))
            key = mix_text(key, shader->name);
    }
    return key;
}

static int compare_keys(const void *left, const void *right)
{
    const struct open_use *a = left, *b = right;
    return a->key != b->key ? (a->key > b->key) - (a->key < b->key)
                            : (a->index > b->index) - (a->index < b->index);
}

/* Drops those that are paired, and brings equal keys together. */
static void regroup(struct side *side, int ignored)
{
    guint kept = 0;
    for (guint i = 0; i < side->open_uses->len; i++) {
        struct open_use use = g_array_index(side->open_uses, struct open_use, i);
        if (!use.is_paired) {
            use.key = key_of(side, use.index, ignored);
            g_array_index(side->open_uses, struct open_use, kept++) = use;
        }
    }
    g_array_sort(g_array_set_size(side->open_uses, kept), compare_keys);
}

static guint group_size(const GArray *uses, guint first, uint64_t key)
{
    guint end = first;
    while (end < uses->len && g_array_index(uses, struct open_use, end).key == key)
        end++;
    return end - first;
}

/* Programs that look alike pair in their order of use, if there are as many on both sides. */
static void run_round(struct matcher *matcher, int ignored)
{
    regroup(&matcher->sides[BEFORE], ignored);
    regroup(&matcher->sides[AFTER], ignored);
    GArray *before = matcher->sides[BEFORE].open_uses, *after = matcher->sides[AFTER].open_uses;
    for (guint b = 0, a = 0; b < before->len && a < after->len;) {
        struct open_use *first = &g_array_index(before, struct open_use, b);
        struct open_use *second = &g_array_index(after, struct open_use, a);
        uint64_t key = MIN(first->key, second->key);
        guint before_count = group_size(before, b, key), after_count = group_size(after, a, key);
        bool is_clear =
            before_count == after_count || ignored == IGNORE_NONE || ignored == IGNORE_PASS;
        for (guint i = 0; is_clear && i < MIN(before_count, after_count); i++) {
            first[i].is_paired = second[i].is_paired = true;
            pair_members(matcher, first[i].index, second[i].index);
        }
        b += before_count;
        a += after_count;
    }
}

static int compare_names(const void *left, const void *right)
{
    const struct shader_statistics *a = *(void *const *)left, *b = *(void *const *)right;
    int order = strcmp(a->name, b->name);
    return order ? order : strcmp(a->stage, b->stage);
}

static struct side side_start(const struct statistics *statistics)
{
    struct side side = {
        .statistics = statistics,
        .is_shared = g_new0(bool, statistics->shaders->len),
        .is_paired = g_new0(bool, statistics->shaders->len),
        .open_uses = g_array_new(FALSE, FALSE, sizeof(struct open_use)),
    };
    for (struct open_use use = {0}; use.index < statistics->uses->len; use.index++)
        g_array_append_val(side.open_uses, use);
    return side;
}

/* Returns the shaders that are in no pair. */
static GPtrArray *side_finish(const struct matcher *matcher, struct side *side)
{
    GPtrArray *unpaired = g_ptr_array_new();
    for (guint i = 0; i < side->statistics->shaders->len; i++)
        if (!side->is_paired[i] && counts(matcher, side->statistics->shaders->pdata[i]))
            g_ptr_array_add(unpaired, side->statistics->shaders->pdata[i]);
    g_ptr_array_sort(unpaired, compare_names);
    g_free(side->is_shared);
    g_free(side->is_paired);
    g_array_unref(side->open_uses);
    return unpaired;
}

/* g_int64_hash() folds the halves together, and they are often equal. */
static guint hash_edit(const void *both)
{
    return (guint)XXH3_64bits(both, sizeof(gint64));
}

struct pairing pair_shaders(const struct statistics *before, const struct statistics *after,
                            const char *stage)
{
    g_autoptr(GHashTable) edits = g_hash_table_new_full(hash_edit, g_int64_equal, g_free, NULL);
    struct matcher matcher = {
        .sides = {side_start(before), side_start(after)},
        .pairing.pairs = g_array_new(FALSE, FALSE, sizeof(struct shader_pair)),
        .edits = edits,
        .stage = stage,
    };
    pair_by_name(&matcher);
    run_round(&matcher, IGNORE_NONE);
    /* Removing a pass gives its ID to a later one, whose program is then no edit of the first. */
    run_round(&matcher, IGNORE_PASS);
    for (int place = MOST_PLACES - 1; place >= 0; place--)
        run_round(&matcher, place);
    run_round(&matcher, IGNORE_ALL);
    matcher.pairing.lost = side_finish(&matcher, &matcher.sides[BEFORE]);
    matcher.pairing.gained = side_finish(&matcher, &matcher.sides[AFTER]);
    return matcher.pairing;
}

void pairing_clear(struct pairing *pairing)
{
    g_array_unref(pairing->pairs);
    g_ptr_array_unref(pairing->lost);
    g_ptr_array_unref(pairing->gained);
}
