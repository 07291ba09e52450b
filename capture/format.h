/* The constants of the capture format, which docs/format.md specifies. */
#pragma once
#include "capture/access.h"
#include "capture/counters/counter.h"
#include "capture/trial/event.h"

#define CAP_MAGIC "\x89TMC\r\n\x1a\n"
#define CAP_FILE_SUFFIX ".tmc"

enum {
    CAP_FORMAT_VERSION = 2,
    CAP_MAGIC_SIZE = 8,
    CAP_FILE_HEADER_SIZE = CAP_MAGIC_SIZE + 4,
    CAP_BLOCK_HEADER_SIZE = 8,
    CAP_MAX_BLOCK_SIZE = 64 << 20,
    CAP_SLOTS = 1 << 15,
};

enum cap_record {
    CAP_RECORD_PROCESS = 1,
    CAP_RECORD_DEVICE,
    CAP_RECORD_UNKNOWN_EXTENSION,
    CAP_RECORD_GAP,
    CAP_RECORD_SHADER,
    CAP_RECORD_PROGRAM,
    CAP_RECORD_DEFINITION,
    CAP_RECORD_EXECUTIONS,
    CAP_RECORD_TIMES,
    CAP_RECORD_FRAME,
    CAP_RECORD_END,    /* nothing is missing up to here */
    CAP_RECORD_REOPEN, /* the app has started again after an end */
    CAP_RECORD_IMAGE,
    CAP_RECORD_IMAGE_EVENT,
    CAP_RECORD_COUNTER_SET,
    CAP_RECORD_PASS_COUNTERS,
    CAP_RECORD_COUNTER_SAMPLE,
    CAP_RECORD_TRIAL,
    CAP_RECORD_CONSTANTS,
    CAP_RECORD_LINK,
};

enum cap_definition_kind {
    CAP_DEFINES_TARGET,
    CAP_DEFINES_WORK,
    CAP_DEFINES_LABEL,
    CAP_DEFINES_ACCESSES,
    CAP_DEFINITION_KINDS
};

/* An execution's first byte. The low four bits are its enum cap_timing. */
enum {
    CAP_EXECUTION_TIMING = 0x0f,
    CAP_EXECUTION_LABELLED = 0x10,
    CAP_EXECUTION_SEGMENT = 0x20,
    CAP_EXECUTION_ACCESSES = 0x40
};

/* A counter's value is one of these, or else 2 more than a whole value. */
enum { CAP_VALUE_UNKNOWN, CAP_VALUE_DOUBLE, CAP_VALUE_WHOLE };

enum cap_frame_cause { CAP_FRAME_PRESENT, CAP_FRAME_BOUNDARY, CAP_FRAME_SUBMIT, CAP_FRAME_CAUSES };

enum cap_clock { CAP_CLOCK_NONE, CAP_CLOCK_ESTIMATED, CAP_CLOCK_CALIBRATED, CAP_CLOCK_COUNT };

struct cap_process {
    char run[CAP_RUN_ID_SIZE];
    char name[CAP_MAX_NAME + 1];
    uint32_t pid;
    enum cap_api api;
    uint64_t started_ns; /* since 1970 */
    uint64_t first_frame;
};

struct cap_device {
    const char *name;
    uint32_t vendor_id, device_id, driver_version;
    enum cap_clock clock;
};

/* A GL context hands over each pass as it ends, and only later reaches the flush that submits it.
 */
enum cap_submit_part { CAP_SUBMIT_WHOLE, CAP_SUBMIT_CONTINUES, CAP_SUBMIT_REST };

struct cap_submit {
    uint32_t device; /* counted from 0, in the order of the device records */
    uint32_t queue;  /* tells a device's queues apart */
    uint64_t host_ns;
    enum cap_submit_part part; /* only the rest of a submit may be without passes */
};

/* On CLOCK_MONOTONIC. A start of 0 means that the time is unknown. */
struct cap_time {
    uint64_t start_ns, end_ns;
};

/* An access's fields, but for its image: the bit that says that it differs from the access before,
 * and the first value that it cannot have. Those that change most come first. */
#define CAP_ACCESS_FIELDS(X)          \
    X(0, binding, 1 << 16)            \
    X(1, set, 1 << 8)                 \
    X(2, program, UINT64_C(1) << 32)  \
    X(3, levels, 1 << 8)              \
    X(4, filter, 1 << 3)              \
    X(5, aspects, 1 << 3)             \
    X(6, layers, 1 << 16)             \
    X(7, kind, CAP_ACCESS_KIND_COUNT) \
    X(8, level, 1 << 8)               \
    X(9, base_layer, 1 << 16)

enum { CAP_ACCESS_FIELD_COUNT = 10 };
