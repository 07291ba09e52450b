/* A background thread that calls one function at a steady rate. It receives no signals, so that
 * the app's handlers never run on it and a write past a size limit cannot kill the app. */
#pragma once
#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>

struct cap_ticker {
    /* Returns true to be called again at once. */
    bool (*tick)(void *context);
    void *context;
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t wanted, served;
    uint64_t requests, requests_served;
    bool running, stopping;
};

void cap_ticker_init(struct cap_ticker *ticker, bool (*tick)(void *), void *context);

/* Start and stop must not race with each other. False if no thread could be made. */
bool cap_ticker_start(struct cap_ticker *ticker);

/* Ticks until there is no more to do, and joins the thread. */
void cap_ticker_stop(struct cap_ticker *ticker);

/* Asks for a tick now. */
void cap_ticker_wake(struct cap_ticker *ticker);

/* Also waits until there is no more to do, but gives up if the thread is stuck on a dead disk. */
void cap_ticker_drain(struct cap_ticker *ticker);
