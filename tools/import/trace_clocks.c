#include "tools/import/trace_clocks.h"

#include "tools/counters/samples.h"

/* Real snapshots have fewer than ten. */
enum { MOST_READINGS = 16 };

struct pairing {
    int64_t from_ns, to_ns;
};

struct clock {
    uint64_t id;
    GHashTable *pairings; /* from another struct clock to an array of struct pairing */
    bool has_way;
    struct clock *next; /* on that way; NULL for the goal */
};

struct trace_clocks {
    GHashTable *by_id;
};

static void free_clock(void *object)
{
    g_hash_table_unref(((struct clock *)object)->pairings);
    g_free(object);
}

struct trace_clocks *trace_clocks_new(void)
{
    struct trace_clocks *clocks = g_new(struct trace_clocks, 1);
    clocks->by_id = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, free_clock);
    return clocks;
}

void trace_clocks_free(struct trace_clocks *clocks)
{
    g_hash_table_unref(clocks->by_id);
    g_free(clocks);
}

static struct clock *clock_of(struct trace_clocks *clocks, uint64_t id)
{
    struct clock *clock = g_hash_table_lookup(clocks->by_id, &id);
    if (!clock) {
        clock = g_new0(struct clock, 1);
        clock->id = id;
        clock->pairings = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
        g_hash_table_insert(clocks->by_id, &clock->id, clock);
    }
    return clock;
}

void trace_clocks_add_snapshot(struct trace_clocks *clocks, const struct clock_reading *readings,
                               size_t count)
{
    count = MIN(count, MOST_READINGS);
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < count; j++) {
            struct clock *from = clock_of(clocks, readings[i].clock);
            struct clock *to = clock_of(clocks, readings[j].clock);
            if (from == to)
                continue;
            GArray *pairings = g_hash_table_lookup(from->pairings, to);
            if (!pairings)
                g_hash_table_insert(from->pairings, to,
                                    pairings = g_array_new(FALSE, FALSE, sizeof(struct pairing)));
            g_array_append_vals(pairings, &(struct pairing){readings[i].ns, readings[j].ns}, 1);
        }
}

void trace_clocks_aim(struct trace_clocks *clocks, uint64_t goal)
{
    GQueue reached = G_QUEUE_INIT;
    struct clock *clock = clock_of(clocks, goal);
    for (clock->has_way = true; clock; clock = g_queue_pop_head(&reached)) {
        GHashTableIter others;
        g_hash_table_iter_init(&others, clock->pairings);
        for (void *key; g_hash_table_iter_next(&others, &key, NULL);) {
            struct clock *other = key;
            if (other->has_way)
                continue;
            other->has_way = true;
            other->next = clock;
            g_array_sort(g_hash_table_lookup(other->pairings, clock), compare_times);
            g_queue_push_tail(&reached, other);
        }
    }
}

static int64_t step(const GArray *pairings, int64_t ns)
{
    guint low = 0, high = pairings->len;
    while (high - low > 1) {
        guint middle = low + (high - low) / 2;
        if (g_array_index(pairings, struct pairing, middle).from_ns <= ns)
            low = middle;
        else
            high = middle;
    }
    const struct pairing *pairing = &g_array_index(pairings, struct pairing, low);
    return CLAMP(ns - pairing->from_ns + pairing->to_ns, -LATEST_NS, LATEST_NS);
}

bool trace_clocks_convert(const struct trace_clocks *clocks, uint64_t clock, int64_t *ns)
{
    const struct clock *from = g_hash_table_lookup(clocks->by_id, &clock);
    if (!from || !from->has_way)
        return false;
    for (; from->next; from = from->next)
        *ns = step(g_hash_table_lookup(from->pairings, from->next), *ns);
    return true;
}
