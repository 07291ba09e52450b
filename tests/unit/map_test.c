#include "capture/map.h"
#include "tests/support/test.h"

enum { KEYS = 5000 };
static char values[KEYS];

static uint64_t handle(size_t index)
{
    return 0x7f0000001000 + 4096 * (uint64_t)index;
}

static void finds_what_is_left_after_growth_and_removals(void **state)
{
    (void)state;
    struct cap_map map;
    cap_map_init(&map);
    assert_null(cap_map_get(&map, handle(0)));
    for (size_t i = 0; i < KEYS; i++)
        assert_int_equal(cap_map_add(&map, handle(i), &values[i]), CAP_MAP_ADDED);
    for (size_t i = 0; i < KEYS; i += 2)
        assert_ptr_equal(cap_map_remove(&map, handle(i)), &values[i]);
    for (size_t i = 0; i < KEYS; i++)
        assert_ptr_equal(cap_map_get(&map, handle(i)), i % 2 ? &values[i] : NULL);
    assert_null(cap_map_get(&map, 0));
    cap_map_finish(&map, NULL);
}

static void a_shared_handle_lives_until_its_last_removal(void **state)
{
    (void)state;
    struct cap_map map;
    cap_map_init(&map);
    assert_int_equal(cap_map_add(&map, 1, &values[0]), CAP_MAP_ADDED);
    assert_int_equal(cap_map_add(&map, 1, &values[1]), CAP_MAP_KNOWN);
    assert_null(cap_map_remove(&map, 1));
    assert_ptr_equal(cap_map_get(&map, 1), &values[0]);
    assert_ptr_equal(cap_map_remove(&map, 1), &values[0]);
    assert_null(cap_map_get(&map, 1));
    cap_map_finish(&map, NULL);
}

static void churn_does_not_grow_the_table(void **state)
{
    (void)state;
    struct cap_map map;
    cap_map_init(&map);
    cap_map_add(&map, 1, values);
    const struct cap_map_table *first = map.table;
    for (size_t i = 0; i < 100000; i++) {
        cap_map_add(&map, handle(i), values);
        cap_map_remove(&map, handle(i));
    }
    assert_ptr_equal(map.table, first);
    cap_map_finish(&map, NULL);
}

static void churn_leaves_no_long_probes_behind(void **state)
{
    (void)state;
    struct cap_map map;
    cap_map_init(&map);
    cap_map_add(&map, 1, values);
    uint64_t rivals[15], key = 1; /* with the same home in the first table, of 64 slots */
    for (size_t i = 0; i < COUNT_OF(rivals); i++) {
        while (cap_map_home(++key) % 64 != cap_map_home(1) % 64)
            ;
        cap_map_add(&map, rivals[i] = key, values);
    }
    const struct cap_map_table *table = map.table;
    assert_int_equal(table->reach, COUNT_OF(rivals));
    for (size_t i = 0; i < COUNT_OF(rivals); i++)
        assert_ptr_equal(cap_map_remove(&map, rivals[i]), values);
    assert_int_equal(table->reach, 0);
    cap_map_finish(&map, NULL);
}

static void an_outgrown_table_is_emptied(void **state)
{
    (void)state;
    struct cap_map map;
    cap_map_init(&map);
    for (size_t i = 0; i < KEYS; i++)
        cap_map_add(&map, handle(i), &values[i]);
    const struct cap_map_table *outgrown = ((struct cap_map_table *)map.table)->outgrown;
    assert_int_equal(cap_map_slots(outgrown)[outgrown->mask / 2].key, 0);
    cap_map_finish(&map, NULL);
}

static void *fill_and_empty(void *map)
{
    for (int round = 0; round < 20; round++) {
        for (size_t i = 0; i < KEYS; i++)
            cap_map_add(map, handle(i), &values[i]);
        for (size_t i = 0; i < KEYS; i++)
            cap_map_remove(map, handle(i));
    }
    cap_map_add(map, 2, values);
    return NULL;
}

static void a_reader_never_misses_while_another_thread_writes(void **state)
{
    (void)state;
    struct cap_map map;
    cap_map_init(&map);
    cap_map_add(&map, 1, &values[1]);
    pthread_t writer;
    assert_int_equal(pthread_create(&writer, NULL, fill_and_empty, &map), 0);
    size_t misses = 0;
    while (!cap_map_get(&map, 2))
        misses += cap_map_get(&map, 1) != &values[1];
    pthread_join(writer, NULL);
    assert_int_equal(misses, 0);
    cap_map_finish(&map, NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(finds_what_is_left_after_growth_and_removals),
        cmocka_unit_test(a_shared_handle_lives_until_its_last_removal),
        cmocka_unit_test(churn_does_not_grow_the_table),
        cmocka_unit_test(churn_leaves_no_long_probes_behind),
        cmocka_unit_test(an_outgrown_table_is_emptied),
        cmocka_unit_test(a_reader_never_misses_while_another_thread_writes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
