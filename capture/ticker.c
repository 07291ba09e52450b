#include "capture/ticker.h"

#include "capture/platform.h"

#include <signal.h>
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

bool cap_ticker_start(struct cap_ticker *ticker)
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_mutex_lock(&ticker->lock);
    ticker->stopping = false;
    bool started = ticker->running = pthread_create(&ticker->thread, NULL, run, ticker) == 0;
    pthread_mutex_unlock(&ticker->lock);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return started;
}

void cap_ticker_stop(struct cap_ticker *ticker)
{
    pthread_mutex_lock(&ticker->lock);
    bool running = ticker->running;
    ticker->stopping = true;
    pthread_cond_signal(&ticker->wanted);
    pthread_mutex_unlock(&ticker->lock);
    if (running)
        pthread_join(ticker->thread, NULL);
}

static void request(struct cap_ticker *ticker, bool wait)
{
    pthread_mutex_lock(&ticker->lock);
    uint64_t request = ++ticker->requests;
    pthread_cond_signal(&ticker->wanted);
    while (wait && ticker->running && ticker->requests_served < request) {
        struct timespec deadline = deadline_in(PATIENCE_MS);
        wait = pthread_cond_timedwait(&ticker->served, &ticker->lock, &deadline) == 0;
    }
    pthread_mutex_unlock(&ticker->lock);
}

void cap_ticker_wake(struct cap_ticker *ticker)
{
    request(ticker, false);
}

void cap_ticker_drain(struct cap_ticker *ticker)
{
    request(ticker, true);
}
