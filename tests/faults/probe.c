#include "tests/faults/probe.h"

#include "capture/encoder.h"

#include <errno.h>
#include <pthread.h>
#include <search.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct probe probe;

WRAP(int, pthread_mutex_lock, (pthread_mutex_t * mutex))
{
    int result = real_pthread_mutex_lock(mutex);
    if (probe.faults[FAULT_LOCK].first && gettid() == getpid() && probe_strikes(FAULT_LOCK))
        raise(SIGTERM);
    return result;
}

/* The interposers also free what other libraries allocated, so their own blocks are listed. */
struct block {
    uintptr_t address;
    size_t size;
};

static pthread_mutex_t blocks_lock = PTHREAD_MUTEX_INITIALIZER;
static void *blocks;

static int compare_blocks(const void *a, const void *b)
{
    uintptr_t first = ((const struct block *)a)->address;
    uintptr_t second = ((const struct block *)b)->address;
    return (first > second) - (first < second);
}

static struct block *unlist(void *memory)
{
    if (!memory || !probe.weighs)
        return NULL;
    real_pthread_mutex_lock(&blocks_lock);
    struct block **found = tfind(&(struct block){(uintptr_t)memory, 0}, &blocks, compare_blocks);
    struct block *block = found ? *found : NULL;
    if (block) {
        probe.heap_bytes -= (int64_t)block->size;
        tdelete(block, &blocks, compare_blocks);
    }
    pthread_mutex_unlock(&blocks_lock);
    return block;
}

static void *list(void *memory, size_t size);

static bool runs_out(void)
{
    bool strikes = probe_strikes(FAULT_ALLOCATION);
    if (strikes)
        errno = ENOMEM;
    return strikes;
}

WRAP(void, free, (void *memory))
{
    real_free(unlist(memory));
    real_free(memory);
}

WRAP(void *, malloc, (size_t size))
{
    return runs_out() ? NULL : list(real_malloc(size), size);
}

WRAP(void *, calloc, (size_t count, size_t size))
{
    return runs_out() ? NULL : list(real_calloc(count, size), count * size);
}

WRAP(void *, realloc, (void *memory, size_t size))
{
    if (runs_out())
        return NULL;
    real_free(unlist(memory));
    return list(real_realloc(memory, size), size);
}

WRAP(char *, strndup, (const char *text, size_t limit))
{
    return runs_out() ? NULL : list(real_strndup(text, limit), strnlen(text, limit) + 1);
}

WRAP(char *, strdup, (const char *text))
{
    return wrap_strndup(text, strlen(text));
}

static void *list(void *memory, size_t size)
{
    struct block *block = memory && probe.weighs ? real_malloc(sizeof *block) : NULL;
    if (!block)
        return memory;
    *block = (struct block){(uintptr_t)memory, size};
    real_pthread_mutex_lock(&blocks_lock);
    tsearch(block, &blocks, compare_blocks);
    probe.heap_bytes += (int64_t)size;
    probe.peak_bytes = CAP_MAX(probe.peak_bytes, probe.heap_bytes);
    pthread_mutex_unlock(&blocks_lock);
    return memory;
}

WRAP(int, pthread_create,
     (pthread_t * thread, const pthread_attr_t *attributes, void *(*run)(void *), void *argument))
{
    return runs_out() ? EAGAIN : real_pthread_create(thread, attributes, run, argument);
}

WRAP(ssize_t, write, (int file, const void *data, size_t size))
{
    if (file == STDERR_FILENO)
        return real_write(file, data, size);
    while (probe.holds_writes) {
        probe.write_is_held = true;
        usleep(1000);
    }
    if (probe_strikes(FAULT_KILL) && real_write(file, data, size / 2) >= 0)
        kill(getpid(), SIGKILL);
    if (!probe_strikes(FAULT_DISK))
        return real_write(file, data, size);
    if (probe.faults[FAULT_DISK].count == probe.faults[FAULT_DISK].first)
        return real_write(file, data, size / 2);
    errno = ENOSPC;
    return -1;
}

WRAP(void, cap_encoder_take, (struct cap_encoder * encoder, cap_bytes *bytes))
{
    real_cap_encoder_take(encoder, bytes);
    probe.kept_bytes = probe.heap_bytes - encoder->output.capacity - bytes->capacity;
    probe.takes++;
}

__attribute__((constructor)) static void start_weighing(void)
{
    probe.weighs |= getenv("PROBE_HEAP") != NULL;
}

__attribute__((destructor)) static void print_peak(void)
{
    if (getenv("PROBE_HEAP") && probe.peak_bytes)
        fprintf(stderr, "probe: the heap's peak was %lld bytes\n", (long long)probe.peak_bytes);
}
