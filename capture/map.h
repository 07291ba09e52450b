/* A map from non-zero 64-bit keys (handles, hashes) to pointers. Lookups take no lock;
 * changes take a mutex. A key must not be removed while another thread looks it up, which
 * the graphics APIs guarantee for their handles. */
#pragma once
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Not 0 or all ones, so that looking up a null or junk handle needs no test of its own. */
#define CAP_MAP_FREE UINT64_C(0xf4ee51074c0ffee2)

enum { CAP_MAP_STEPS = 32 };

struct cap_map_slot {
    _Atomic uint64_t key; /* CAP_MAP_FREE if free */
    _Atomic(void *) value;
};

/* Entries never move within a table, so a lookup cannot stop at a free slot; `reach` bounds it. */
struct cap_map_table {
    _Alignas(8) uint32_t mask;
    _Atomic uint32_t reach;         /* the longest probe that any entry needs */
    uint32_t *additions;            /* for each slot: how often its key is in the map */
    uint32_t steps[CAP_MAP_STEPS];  /* how many entries need each probe; the last, or a longer */
    struct cap_map_table *outgrown; /* a reader may still be in it, and then finds zeros */
};

/* They follow the table. */
static inline struct cap_map_slot *cap_map_slots(const struct cap_map_table *table)
{
    return (struct cap_map_slot *)(table + 1);
}

struct cap_map {
    _Atomic(struct cap_map_table *) table;
    uint32_t count;
    bool is_essential; /* it may draw on capture/reserve.h */
    pthread_mutex_t lock;
};

extern struct cap_map_empty {
    struct cap_map_table table;
    struct cap_map_slot slot;
} cap_map_empty;

#define CAP_MAP_INIT                                                     \
    {                                                                    \
        .table = &cap_map_empty.table, .lock = PTHREAD_MUTEX_INITIALIZER \
    }

#define CAP_ESSENTIAL_MAP_INIT                                                                 \
    {                                                                                          \
        .table = &cap_map_empty.table, .is_essential = true, .lock = PTHREAD_MUTEX_INITIALIZER \
    }

enum cap_map_result { CAP_MAP_ADDED, CAP_MAP_KNOWN, CAP_MAP_NO_MEMORY };

void cap_map_init(struct cap_map *map);

/* Calls `release`, if given, on every value. */
void cap_map_finish(struct cap_map *map, void (*release)(void *));

/* Calls `visit` on every value. The map must not change meanwhile. */
void cap_map_visit(struct cap_map *map, void (*visit)(void *value, void *context), void *context);

/* Removes each entry for which `drop`, which must then release the value, returns true. */
void cap_map_prune(struct cap_map *map, bool (*drop)(uint64_t key, void *value, void *context),
                   void *context);

/* Two live objects may share a handle. A known key keeps its first value, and then takes as many
 * removals as it had additions. `value` is not NULL, and the map owns it only after CAP_MAP_ADDED.
 */
enum cap_map_result cap_map_add(struct cap_map *map, uint64_t key, void *value);

/* Returns the value at its last removal, and NULL otherwise. */
void *cap_map_remove(struct cap_map *map, uint64_t key);

/* Several steps as one: between these two, only look up and call the two below. */
void cap_map_lock(struct cap_map *map);
void cap_map_unlock(struct cap_map *map);
enum cap_map_result cap_map_add_locked(struct cap_map *map, uint64_t key, void *value);
void *cap_map_remove_locked(struct cap_map *map, uint64_t key);

static inline uint32_t cap_map_home(uint64_t key)
{
    return (uint32_t)((key * UINT64_C(0x9e3779b97f4a7c15)) >> 40);
}

static inline struct cap_map_slot *cap_map_find(struct cap_map_table *table, uint64_t key)
{
    uint32_t home = cap_map_home(key);
    struct cap_map_slot *slot = &cap_map_slots(table)[home & table->mask];
    for (uint32_t step = 1;
         __builtin_expect(atomic_load_explicit(&slot->key, memory_order_acquire) != key, 0);
         step++) {
        if (step > atomic_load_explicit(&table->reach, memory_order_relaxed))
            return NULL;
        slot = &cap_map_slots(table)[(home + step) & table->mask];
    }
    return slot;
}

static inline void *cap_map_get(struct cap_map *map, uint64_t key)
{
    struct cap_map_table *table = atomic_load_explicit(&map->table, memory_order_acquire);
    for (;;) {
        struct cap_map_slot *slot = cap_map_find(table, key);
        void *value = slot ? atomic_load_explicit(&slot->value, memory_order_acquire) : NULL;
        if (__builtin_expect(value != NULL, 1))
            return value;
        /* An outgrown table may have been emptied under us. */
        struct cap_map_table *searched = table;
        table = atomic_load_explicit(&map->table, memory_order_acquire);
        if (table == searched)
            return NULL;
    }
}

/* Ahead of a lookup. */
static inline void cap_map_prefetch(struct cap_map *map, uint64_t key)
{
    const struct cap_map_table *table = atomic_load_explicit(&map->table, memory_order_acquire);
    __builtin_prefetch(&cap_map_slots(table)[cap_map_home(key) & table->mask]);
}

/* One probe, which finds most keys. After false, ask cap_map_get(). */
static inline bool cap_map_get_nearby(struct cap_map *map, uint64_t key, void **value)
{
    const struct cap_map_table *table = atomic_load_explicit(&map->table, memory_order_acquire);
    struct cap_map_slot *slot = &cap_map_slots(table)[cap_map_home(key) & table->mask];
    if (__builtin_expect(atomic_load_explicit(&slot->key, memory_order_acquire) != key, 0))
        return false;
    *value = atomic_load_explicit(&slot->value, memory_order_relaxed);
    return __builtin_expect(*value != NULL, 1);
}
