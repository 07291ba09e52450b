#include "capture/ticker.h"

#include "capture/platform.h"
#include "capture/signals.h"
#include "capture/thread.h"

#include <time.h>

/* The period keeps a killed process's loss well under the promised quarter second. */
enum { PERIOD_MS = 80, PATIENCE_MS = 2000 };

static struct timespec deadline_in(uint64_t milliseconds)
{
    uint64_t ns = cap_monotonic_ns() + milliseconds * 1000000;
    return (struct timespec){.tv_sec = (time_t)(ns / 1000000000),
                             .tv_nsec = (long)(ns % 1000000000)};
}

static void *run(void *argument)
{
    struct cap_ticker *ticker = argument;
    pthread_setname_np(pthread_self(), "tilemeter");
    cap_thread_step_aside();
    pthread_mutex_lock(&ticker->lock);
    for (;;) {
        uint64_t requests = ticker->requests;
        bool stopping = ticker->stopping;
        struct timespec deadline = deadline_in(PERIOD_MS);
        pthread_mutex_unlock(&ticker->lock);
        bool again = ticker->tick(ticker->context);
        pthread_mutex_lock(&ticker->lock);

        if (!again)
            ticker->requests_served = requests;
        pthread_cond_broadcast(&ticker->served);
        if (again)
            continue;
        if (stopping)
            break;
        while (ticker->requests == requests && !ticker->stopping &&
               pthread_cond_timedwait(&ticker->wanted, &ticker->lock, &deadline) == 0)
            ;
    }
    ticker->running = false;
    pthread_mutex_unlock(&ticker->lock);
    return NULL;
}

void cap_ticker_init(struct cap_ticker *ticker, bool (*tick)(void *), void *context)
{
    *ticker = (struct cap_ticker){.tick = tick, .context = context};
    pthread_condattr_t monotonic;
    pthread_condattr_init(&monotonic);
    pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
    pthread_mutex_init(&ticker->lock, NULL);
    pthread_cond_init(&ticker->wanted, &monotonic);
    pthread_cond_init(&ticker->served, &monotonic);
    pthread_condattr_destroy(&monotonic);
}

/* An exit from a signal handler drains, and so must not find the lock held by its own thread. */
static sigset_t lock(struct cap_ticker *ticker)
{
    sigset_t signals = cap_block_signals();
    pthread_mutex_lock(&ticker->lock);
    return signals;
}

static void unlock(struct cap_ticker *ticker, const sigset_t *signals)
{
    pthread_mutex_unlock(&ticker->lock);
    cap_restore_signals(signals);
}

bool cap_ticker_start(struct cap_ticker *ticker)
{
    sigset_t signals = lock(ticker);
    ticker->stopping = false;
    bool started = ticker->running = cap_thread_start(&ticker->thread, run, ticker);
    unlock(ticker, &signals);
    return started;
}

void cap_ticker_stop(struct cap_ticker *ticker)
{
    sigset_t signals = lock(ticker);
    bool running = ticker->running;
    ticker->stopping = true;
    pthread_cond_signal(&ticker->wanted);
    unlock(ticker, &signals);
    if (running)
        pthread_join(ticker->thread, NULL);
}

static void request(struct cap_ticker *ticker, bool wait)
{
    sigset_t signals = lock(ticker);
    uint64_t request = ++ticker->requests;
    pthread_cond_signal(&ticker->wanted);
    while (wait && ticker->running && ticker->requests_served < request) {
        struct timespec deadline = deadline_in(PATIENCE_MS);
        wait = pthread_cond_timedwait(&ticker->served, &ticker->lock, &deadline) == 0;
    }
    unlock(ticker, &signals);
}

void cap_ticker_wake(struct cap_ticker *ticker)
{
    request(ticker, false);
}

void cap_ticker_drain(struct cap_ticker *ticker)
{
    request(ticker, true);
}
