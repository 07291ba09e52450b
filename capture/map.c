#include "capture/map.h"

#include "capture/array.h"
#include "capture/reserve.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { FIRST_SIZE = 64, LARGEST_SIZE = 1 << 24 /* all that cap_map_home() can address */ };

struct cap_map_empty cap_map_empty = {.slot.key = CAP_MAP_FREE};

void cap_map_init(struct cap_map *map)
{
    atomic_init(&map->table, &cap_map_empty.table);
    map->count = 0;
    map->is_essential = false;
    pthread_mutex_init(&map->lock, NULL);
}

void cap_map_visit(struct cap_map *map, void (*visit)(void *value, void *context), void *context)
{
    const struct cap_map_table *table = map->table;
    for (uint32_t i = 0; i <= table->mask; i++)
        if (cap_map_slots(table)[i].key != CAP_MAP_FREE)
            visit(cap_map_slots(table)[i].value, context);
}

void cap_map_finish(struct cap_map *map, void (*release)(void *))
{
    struct cap_map_table *table = map->table;
    for (uint32_t i = 0; release && i <= table->mask; i++)
        if (cap_map_slots(table)[i].key != CAP_MAP_FREE)
            release(cap_map_slots(table)[i].value);
    while (table != &cap_map_empty.table) {
        struct cap_map_table *outgrown = table->outgrown;
        cap_reserve_free(table);
        table = outgrown;
    }
    pthread_mutex_destroy(&map->lock);
}

static void place(struct cap_map_table *table, uint64_t key, void *value, uint32_t additions)
{
    uint32_t home = cap_map_home(key), step = 0;
    while (cap_map_slots(table)[(home + step) & table->mask].key != CAP_MAP_FREE)
        step++;
    if (step > table->reach)
        table->reach = step;
    table->steps[CAP_MIN(step, CAP_MAP_STEPS - 1)]++;

    uint32_t index = (home + step) & table->mask;
    table->additions[index] = additions;
    atomic_store_explicit(&cap_map_slots(table)[index].value, value, memory_order_relaxed);
    atomic_store_explicit(&cap_map_slots(table)[index].key, key, memory_order_release);
}

static size_t table_bytes(size_t size)
{
    return sizeof(struct cap_map_table) + size * (sizeof(struct cap_map_slot) + sizeof(uint32_t));
}

/* Readers may still be in it, so its addresses stay ours; but the system gets its pages back. */
static void empty_outgrown(struct cap_map_table *table)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    size_t bytes = table_bytes(table->mask + (size_t)1) - sizeof(*table);
    size_t before_page = -(uintptr_t)cap_map_slots(table) % page;
    if (bytes >= before_page + page)
        madvise((char *)cap_map_slots(table) + before_page, (bytes - before_page) / page * page,
                MADV_DONTNEED);
}

static bool make_room(struct cap_map *map)
{
    struct cap_map_table *old = map->table;
    uint32_t old_size = old->mask + 1;
    if (map->count < old_size / 4) /* sparse, so that most lookups take one probe */
        return true;

    size_t size = old_size > 1 ? 2 * (size_t)old_size : FIRST_SIZE;
    if (size > LARGEST_SIZE)
        return false;
    struct cap_map_table *table =
        map->is_essential ? cap_reserve_allocate(table_bytes(size)) : calloc(1, table_bytes(size));
    if (!table)
        return false;
    table->mask = (uint32_t)size - 1;
    table->additions = (uint32_t *)&cap_map_slots(table)[size];
    for (size_t i = 0; i < size; i++)
        atomic_init(&cap_map_slots(table)[i].key, CAP_MAP_FREE);
    table->outgrown = old;
    for (uint32_t i = 0; i < old_size; i++)
        if (cap_map_slots(old)[i].key != CAP_MAP_FREE)
            place(table, cap_map_slots(old)[i].key, cap_map_slots(old)[i].value, old->additions[i]);
    atomic_store_explicit(&map->table, table, memory_order_release);
    empty_outgrown(old);
    return true;
}

enum cap_map_result cap_map_add_locked(struct cap_map *map, uint64_t key, void *value)
{
    enum cap_map_result result = CAP_MAP_NO_MEMORY;
    struct cap_map_table *table = map->table;
    struct cap_map_slot *slot = cap_map_find(table, key);
    if (slot) {
        table->additions[slot - cap_map_slots(table)]++;
        result = CAP_MAP_KNOWN;
    } else if (key != 0 && make_room(map)) {
        place(map->table, key, value, 1);
        map->count++;
        result = CAP_MAP_ADDED;
    }
    return result;
}

enum cap_map_result cap_map_add(struct cap_map *map, uint64_t key, void *value)
{
    cap_map_lock(map);
    enum cap_map_result result = cap_map_add_locked(map, key, value);
    cap_map_unlock(map);
    return result;
}

/* Shortens `reach` again, or else churn would leave every miss as slow as the worst key ever. */
static void vacate(struct cap_map *map, struct cap_map_slot *slot)
{
    struct cap_map_table *table = map->table;
    uint32_t step =
        ((uint32_t)(slot - cap_map_slots(table)) - cap_map_home(slot->key)) & table->mask;
    atomic_store_explicit(&slot->key, CAP_MAP_FREE, memory_order_release);
    map->count--;
    table->steps[CAP_MIN(step, CAP_MAP_STEPS - 1)]--;
    uint32_t reach = table->reach;
    while (reach > 0 && table->steps[CAP_MIN(reach, CAP_MAP_STEPS - 1)] == 0)
        reach--;
    if (reach != table->reach)
        table->reach = reach;
}

void cap_map_prune(struct cap_map *map, bool (*drop)(uint64_t key, void *value, void *context),
                   void *context)
{
    pthread_mutex_lock(&map->lock);
    const struct cap_map_table *table = map->table;
    for (struct cap_map_slot *slot = cap_map_slots(table);
         slot <= cap_map_slots(table) + table->mask; slot++)
        if (slot->key != CAP_MAP_FREE && drop(slot->key, slot->value, context))
            vacate(map, slot);
    pthread_mutex_unlock(&map->lock);
}

void cap_map_lock(struct cap_map *map)
{
    pthread_mutex_lock(&map->lock);
}

void cap_map_unlock(struct cap_map *map)
{
    pthread_mutex_unlock(&map->lock);
}

void *cap_map_remove_locked(struct cap_map *map, uint64_t key)
{
    void *value = NULL;
    struct cap_map_table *table = map->table;
    struct cap_map_slot *slot = cap_map_find(table, key);
    if (slot && --table->additions[slot - cap_map_slots(table)] == 0) {
        value = slot->value;
        vacate(map, slot);
    }
    return value;
}

void *cap_map_remove(struct cap_map *map, uint64_t key)
{
    cap_map_lock(map);
    void *value = cap_map_remove_locked(map, key);
    cap_map_unlock(map);
    return value;
}
