#include "capture/thread.h"

#include "capture/signals.h"

#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

/* In a forked child, glibc gives a new thread the stack, and so the ID, of one of the parent's.
 * Mesa joins those when it closes or exits, and would wait for ours for ever. A thread that needs a
 * larger stack gets a new one. */
enum { EXTRA_STACK_BYTES = 64 << 10 };

bool cap_thread_start(pthread_t *thread, void *(*run)(void *), void *argument)
{
    pthread_attr_t attributes;
    size_t usual_bytes = 0;
    pthread_attr_init(&attributes);
    pthread_attr_getstacksize(&attributes, &usual_bytes);
    pthread_attr_setstacksize(&attributes, usual_bytes + EXTRA_STACK_BYTES);
    sigset_t signals = cap_block_signals();
    bool started = pthread_create(thread, &attributes, run, argument) == 0;
    cap_restore_signals(&signals);
    pthread_attr_destroy(&attributes);
    return started;
}

/* On Linux, each of these calls is about one thread, and 0 is the caller. */
void cap_thread_step_aside(void)
{
    int policy = sched_getscheduler(0);
    if (policy == SCHED_FIFO || policy == SCHED_RR)
        sched_setscheduler(0, SCHED_OTHER, &(struct sched_param){0});
    if (getpriority(PRIO_PROCESS, 0) < 0)
        setpriority(PRIO_PROCESS, 0, 0);

    /* No wider than the main thread's: a user may have confined the whole process. */
    cpu_set_t ours, wider;
    if (sched_getaffinity(0, sizeof(ours), &ours) != 0 ||
        sched_getaffinity(getpid(), sizeof(wider), &wider) != 0)
        return;
    CPU_OR(&wider, &wider, &ours);
    if (!CPU_EQUAL(&wider, &ours))
        sched_setaffinity(0, sizeof(wider), &wider);
}
