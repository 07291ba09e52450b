/* What a test can do to, and learn from, the probed copy of an interposer. Only the interposer's
 * own calls are affected. */
#pragma once
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* Events are counted from 1. Those from `first` to `last` go wrong. */
struct fault {
    _Atomic uint64_t count;
    uint64_t first, last;
};

enum fault_kind {
    FAULT_ALLOCATION,  /* of memory or a thread: it fails */
    FAULT_LOCK,        /* taken by the main thread: SIGTERM arrives while it is held */
    FAULT_DISK,        /* a write: half of it is done, and then the disk is full */
    FAULT_KILL,        /* a write: half of it is done, and then SIGKILL arrives */
    FAULT_DRIVER_CALL, /* the driver is out of memory */
    FAULT_KINDS
};

struct probe {
    struct fault faults[FAULT_KINDS];
    /* While `holds_writes`, a write waits with its file open, and sets `write_is_held`. */
    _Atomic bool holds_writes, write_is_held;
    _Atomic bool gpu_is_lost;
    /* How often the stream's thread has taken the records to write them. */
    _Atomic uint64_t takes;

    /* With this, or with PROBE_HEAP in the environment, which prints the peak at exit. */
    bool weighs;
    _Atomic int64_t heap_bytes, peak_bytes;
    /* At the last take, less the two buffers of records, whose size depends on the scheduler. */
    _Atomic int64_t kept_bytes;
};

/* A test program's definition takes the place of the library's. */
__attribute__((visibility("default"))) extern struct probe probe;

static inline bool probe_strikes(enum fault_kind kind)
{
    struct fault *fault = &probe.faults[kind];
    /* Relaxed, so that it hides no race from ThreadSanitizer. */
    uint64_t event = atomic_fetch_add_explicit(&fault->count, 1, memory_order_relaxed) + 1;
    return event >= fault->first && event <= fault->last;
}

/* The linker sends an interposer's calls of `name` to this, which can call real_name. */
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define WRAP(type, name, parameters)                      \
    type real_##name parameters __asm__("__real_" #name); \
    type wrap_##name parameters __asm__("__wrap_" #name); \
    type wrap_##name parameters
/* NOLINTEND(bugprone-macro-parentheses) */
