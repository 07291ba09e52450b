#include "tools/compare/pass_match.h"

#include "capture/hash.h"
#include "tools/compare/likeness.h"

/* An alignment takes a byte and a few nanoseconds for each pair of passes. Beyond this many pairs,
 * passes are matched by their signatures alone. */
enum { MOST_PAIRS = 1 << 26 };

/* A pair that is already matched holds its neighbours in place. */
enum { ANCHOR_SCORE = 1024 };

struct side {
    uint32_t count;
    struct likeness *passes;
    uint32_t *partners;
};

static struct side side_of(const GPtrArray *passes)
{
    struct side side = {passes->len, g_new(struct likeness, passes->len + 1),
                        g_new(uint32_t, passes->len + 1)};
    for (uint32_t i = 0; i < side.count; i++) {
        side.passes[i] = likeness_of(passes->pdata[i]);
        side.partners[i] = NO_PARTNER;
    }
    return side;
}

static void join(struct side *before, uint32_t b, struct side *after, uint32_t a)
{
    before->partners[b] = a;
    after->partners[a] = b;
}

/* Returns how many passes at the start are the same in every respect that matters. */
static uint32_t match_common_start(struct side *before, struct side *after)
{
    uint32_t i = 0;
    for (; i < MIN(before->count, after->count); i++) {
        const struct likeness *b = &before->passes[i], *a = &after->passes[i];
        if (b->id != a->id || b->bytes != a->bytes || b->draws != a->draws ||
            likeness_without_size(b) != likeness_without_size(a))
            break;
        join(before, i, after, i);
    }
    return i;
}

typedef uint64_t signature_function(const struct likeness *likeness);

static uint64_t key_and_shaders(const struct likeness *likeness)
{
    return cap_hash_mix(likeness->key + 1, likeness->shaders);
}

static uint64_t id_alone(const struct likeness *likeness)
{
    return likeness->id;
}

struct signed_pass {
    uint64_t signature;
    uint32_t index;
};

static int compare_signatures(const void *left, const void *right)
{
    const struct signed_pass *a = left, *b = right;
    return (a->signature > b->signature) - (a->signature < b->signature);
}

/* Sorted by signature, and among equals in the order that they run. */
static GArray *sign_unmatched(const struct side *side, signature_function *sign)
{
    GArray *passes = g_array_new(FALSE, FALSE, sizeof(struct signed_pass));
    for (uint32_t i = 0; i < side->count; i++) {
        struct signed_pass pass = {sign(&side->passes[i]), i};
        if (side->partners[i] == NO_PARTNER)
            g_array_append_val(passes, pass);
    }
    g_array_sort(passes, compare_signatures);
    return passes;
}

static bool is_unique(const GArray *passes, guint i)
{
    const struct signed_pass *pass = &g_array_index(passes, struct signed_pass, i);
    return (i == 0 || pass[-1].signature != pass->signature) &&
           (i + 1 == passes->len || pass[1].signature != pass->signature);
}

/* Wherever in the frame they are, so that a pass that moved is found. */
static void match_equals(struct side *before, struct side *after, signature_function *sign,
                         bool only_unique)
{
    g_autoptr(GArray) from = sign_unmatched(before, sign), to = sign_unmatched(after, sign);
    for (guint b = 0, a = 0; b < from->len && a < to->len;) {
        const struct signed_pass *first = &g_array_index(from, struct signed_pass, b),
                                 *second = &g_array_index(to, struct signed_pass, a);
        int order = compare_signatures(first, second);
        if (order == 0 && (!only_unique || (is_unique(from, b) && is_unique(to, a))))
            join(before, first->index, after, second->index);
        b += order <= 0;
        a += order >= 0;
    }
}

static bool has_unmatched(const struct side *side)
{
    for (uint32_t i = 0; i < side->count; i++)
        if (side->partners[i] == NO_PARTNER)
            return true;
    return false;
}

static uint32_t pair_score(const struct side *before, uint32_t b, const struct side *after,
                           uint32_t a, enum evidence needed)
{
    if (before->partners[b] != NO_PARTNER || after->partners[a] != NO_PARTNER)
        return before->partners[b] == a ? ANCHOR_SCORE : 0;
    return likeness_score(&before->passes[b], &after->passes[a], needed);
}

enum step { STEP_JOIN, STEP_SKIP_BEFORE, STEP_SKIP_AFTER };

/* Needleman and Wunsch's alignment: of all pairings that keep the order of both frames, the one
 * with the highest score. So neighbours tell equal passes apart, whatever their ordinals. */
static void align(struct side *before, struct side *after, uint32_t start, enum evidence needed)
{
    size_t rows = before->count - start, columns = after->count - start;
    if (rows * columns == 0 || rows * columns > MOST_PAIRS || !has_unmatched(before) ||
        !has_unmatched(after))
        return;
    uint8_t *steps = g_malloc0(rows * columns);
    uint32_t *best = g_new0(uint32_t, columns + 1);
    for (size_t row = rows; row-- > 0;) {
        uint32_t diagonal = 0;
        for (size_t column = columns; column-- > 0;) {
            uint32_t score =
                pair_score(before, start + (uint32_t)row, after, start + (uint32_t)column, needed);
            uint32_t joined = score ? diagonal + score : 0, below = best[column],
                     beside = best[column + 1], skipped = MAX(below, beside);
            steps[row * columns + column] = score && joined >= skipped ? STEP_JOIN
                                            : below >= beside          ? STEP_SKIP_BEFORE
                                                                       : STEP_SKIP_AFTER;
            diagonal = below;
            best[column] = MAX(joined, skipped);
        }
    }
    for (uint32_t row = 0, column = 0; row < rows && column < columns;) {
        enum step step = steps[row * columns + column];
        if (step == STEP_JOIN)
            join(before, start + row, after, start + column);
        row += step != STEP_SKIP_AFTER;
        column += step != STEP_SKIP_BEFORE;
    }
    g_free(best);
    g_free(steps);
}

uint32_t *match_passes(const GPtrArray *before_passes, const GPtrArray *after_passes)
{
    struct side before = side_of(before_passes), after = side_of(after_passes);
    uint32_t start = match_common_start(&before, &after);
    match_equals(&before, &after, likeness_without_size, true);
    align(&before, &after, start, EVIDENCE_STRONG);
    match_equals(&before, &after, key_and_shaders, false);
    match_equals(&before, &after, likeness_without_size, false);
    align(&before, &after, start, EVIDENCE_WEAK);
    match_equals(&before, &after, id_alone, false);
    g_free(before.passes);
    g_free(after.passes);
    g_free(after.partners);
    return before.partners;
}
