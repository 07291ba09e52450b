/* What a trace's packets inherit from earlier ones of their sequence: clocks and interned data. */
#pragma once
#include "tools/import/trace_clocks.h"
#include "tools/import/trace_packets.h"

enum { FIRST_PRIVATE_CLOCK = 64, PRIVATE_CLOCKS = 64 };

struct sequence {
    uint32_t id, default_clock;
    /* By iid. The first two own their strings; the last is for the user, and owns nothing. */
    GHashTable *gpu_names, *event_names, *descriptors;
    struct private_clock {
        bool is_incremental;
        uint64_t unit_ns, latest; /* the latter in those units */
    } clocks[PRIVATE_CLOCKS];
};

/* Holds the sequences of one reading. Free with g_hash_table_unref(). */
GHashTable *sequences_new(void);

/* Takes in the packet's changes to its sequence, and gives its time. Call it for every packet. */
struct sequence *sequence_follow(GHashTable *sequences, const Pf__Packet *packet,
                                 struct clock_reading *time);

struct clock_reading sequence_reading(const struct sequence *sequence,
                                      const Pf__ClockReading *reading);

void interned_set(GHashTable *table, uint64_t iid, const void *value);
const void *interned_get(GHashTable *table, uint64_t iid);
