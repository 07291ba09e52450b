#include "capture/thread.h"

#include "capture/signals.h"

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
