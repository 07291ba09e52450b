#include "capture/ticker.h"
#include "tests/support/test.h"

#include <sched.h>
#include <sys/resource.h>

struct scheduling {
    cpu_set_t cores;
    int policy, niceness;
};

static bool note_scheduling(void *context)
{
    struct scheduling *seen = context;
    require(sched_getaffinity(0, sizeof(seen->cores), &seen->cores) == 0);
    seen->policy = sched_getscheduler(0);
    seen->niceness = getpriority(PRIO_PROCESS, 0);
    return false;
}

/* Like a game's render thread. Only root gets the priorities. */
static void *tick_from_favoured_thread(void *seen)
{
    cpu_set_t one_core;
    CPU_ZERO(&one_core);
    CPU_SET(sched_getcpu(), &one_core);
    require(sched_setaffinity(0, sizeof(one_core), &one_core) == 0);
    setpriority(PRIO_PROCESS, 0, -10);
    sched_setscheduler(0, SCHED_FIFO, &(struct sched_param){.sched_priority = 1});

    struct cap_ticker ticker;
    cap_ticker_init(&ticker, note_scheduling, seen);
    require(cap_ticker_start(&ticker));
    cap_ticker_stop(&ticker);
    return NULL;
}

static void our_thread_leaves_the_render_threads_core_and_priority(void **state)
{
    (void)state;
    struct scheduling of_main, ours = {0};
    note_scheduling(&of_main);
    pthread_t render_thread;
    require(pthread_create(&render_thread, NULL, tick_from_favoured_thread, &ours) == 0);
    pthread_join(render_thread, NULL);
    assert_true(CPU_EQUAL(&ours.cores, &of_main.cores));
    assert_int_not_equal(ours.policy, SCHED_FIFO);
    assert_true(ours.niceness >= 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(our_thread_leaves_the_render_threads_core_and_priority),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
