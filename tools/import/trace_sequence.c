#include "tools/import/trace_sequence.h"

#include "tools/counters/samples.h"

enum { STATE_CLEARED = 1 };

static void free_sequence(void *object)
{
    struct sequence *sequence = object;
    g_hash_table_unref(sequence->gpu_names);
    g_hash_table_unref(sequence->event_names);
    g_hash_table_unref(sequence->descriptors);
    g_free(sequence);
}

GHashTable *sequences_new(void)
{
    return g_hash_table_new_full(g_int_hash, g_int_equal, NULL, free_sequence);
}

void interned_set(GHashTable *table, uint64_t iid, const void *value)
{
    g_hash_table_insert(table, g_memdup2(&iid, sizeof(iid)), (void *)value);
}

const void *interned_get(GHashTable *table, uint64_t iid)
{
    return g_hash_table_lookup(table, &iid);
}

static struct sequence *sequence_of(GHashTable *sequences, uint32_t id)
{
    struct sequence *sequence = g_hash_table_lookup(sequences, &id);
    if (!sequence) {
        sequence = g_new0(struct sequence, 1);
        sequence->id = id;
        sequence->gpu_names = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, g_free);
        sequence->event_names = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, g_free);
        sequence->descriptors = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
        g_hash_table_insert(sequences, &sequence->id, sequence);
    }
    return sequence;
}

static bool is_private(uint32_t clock)
{
    return clock >= FIRST_PRIVATE_CLOCK && clock < FIRST_PRIVATE_CLOCK + PRIVATE_CLOCKS;
}

static struct clock_reading reading_of(const struct sequence *sequence, uint32_t clock,
                                       uint64_t ticks, uint64_t unit_ns)
{
    uint64_t ns;
    if (__builtin_mul_overflow(ticks, MAX(unit_ns, 1), &ns) || ns > LATEST_NS)
        ns = LATEST_NS;
    return (struct clock_reading){(is_private(clock) ? (uint64_t)sequence->id << 32 : 0) | clock,
                                  (int64_t)ns};
}

struct clock_reading sequence_reading(const struct sequence *sequence,
                                      const Pf__ClockReading *reading)
{
    return reading_of(sequence, reading->clock, reading->timestamp, reading->unit_ns);
}

static void intern_names(GHashTable *table, Pf__InternedName *const *names, size_t count)
{
    for (size_t i = 0; i < count; i++)
        interned_set(table, names[i]->iid, g_strdup(names[i]->name));
}

static void define_clocks(struct sequence *sequence, const Pf__ClockSnapshot *snapshot)
{
    for (size_t i = 0; i < snapshot->n_readings; i++) {
        const Pf__ClockReading *reading = snapshot->readings[i];
        if (is_private(reading->clock))
            sequence->clocks[reading->clock - FIRST_PRIVATE_CLOCK] = (struct private_clock){
                reading->is_incremental, reading->unit_ns, reading->timestamp};
    }
}

struct sequence *sequence_follow(GHashTable *sequences, const Pf__Packet *packet,
                                 struct clock_reading *time)
{
    struct sequence *sequence = sequence_of(sequences, packet->sequence);
    if (packet->state_cleared || packet->sequence_flags & STATE_CLEARED) {
        g_hash_table_remove_all(sequence->gpu_names);
        g_hash_table_remove_all(sequence->event_names);
        g_hash_table_remove_all(sequence->descriptors);
        sequence->default_clock = 0;
    }
    if (packet->defaults)
        sequence->default_clock = packet->defaults->clock;
    if (packet->interned) {
        intern_names(sequence->gpu_names, packet->interned->gpu_names,
                     packet->interned->n_gpu_names);
        intern_names(sequence->event_names, packet->interned->event_names,
                     packet->interned->n_event_names);
    }

    uint32_t clock = packet->clock             ? packet->clock
                     : sequence->default_clock ? sequence->default_clock
                                               : PERFETTO_BOOTTIME;
    struct private_clock plain = {0};
    struct private_clock *own =
        is_private(clock) ? &sequence->clocks[clock - FIRST_PRIVATE_CLOCK] : &plain;
    own->latest = packet->timestamp + (own->is_incremental ? own->latest : 0);
    *time = reading_of(sequence, clock, own->latest, own->unit_ns);
    if (packet->clock_snapshot)
        define_clocks(sequence, packet->clock_snapshot);
    return sequence;
}
