/* Reads a capture file from start to end, in memory that does not grow with its length. Any input
 * is safe: reading stops at the first damage. Not thread-safe. */
#pragma once
#include "capture/format.h"
#include "capture/shader.h"

struct cap_reader;

/* A target, a pass's work, its accesses or a label, which many executions share. */
struct cap_definition {
    enum cap_definition_kind kind;
    uint32_t references;
    union {
        struct cap_target target;
        struct {
            uint32_t count;
            const struct cap_tally *tallies; /* a program may have several */
        } work;
        struct {
            uint32_t count;
            const struct cap_access *items; /* may repeat */
        } accesses;
        struct {
            const char *outer, *inner; /* either may be NULL */
        } label;
    };
    void *derived; /* for the reader's user: starts as NULL, and is given to free() */
};

/* A definition is valid during the call that passes it, or while it is held. */
static inline struct cap_definition *cap_definition_hold(struct cap_definition *definition)
{
    definition->references++;
    return definition;
}

void cap_definition_free(struct cap_definition *definition);

/* Accepts NULL. */
static inline void cap_definition_release(struct cap_definition *definition)
{
    if (definition && --definition->references == 0)
        cap_definition_free(definition);
}

struct cap_execution {
    uint64_t number;
    uint32_t serial;
    enum cap_timing timing;
    const struct cap_submit *submit;
    struct cap_definition *target, *work;
    struct cap_definition *label, *accesses; /* may be NULL */
};

/* What is left out is neither decoded nor checked, so a reading cannot go on with more. */
enum cap_detail {
    CAP_READS_ALL,
    CAP_READS_TARGETS, /* no counters, and executions have no work, label or accesses */
    CAP_READS_FRAMES,  /* only their ends and causes */
};

/* Any function may be NULL. Pointers are valid only during the call. Numbers of devices and
 * programs have been checked against the records before them. */
struct cap_visitor {
    enum cap_detail detail;
    void (*device)(void *context, const struct cap_device *device);
    void (*unknown_extension)(void *context, const char *name);
    void (*gap)(void *context, const char *what);
    void (*shader)(void *context, const struct cap_shader *shader);
    void (*constants)(void *context, const struct cap_shader *shader,
                      const struct cap_constant *constants, uint32_t count);
    void (*program)(void *context, const struct cap_shader *shaders, uint32_t count);
    void (*link)(void *context, uint32_t program, bool succeeded); /* never program 0 */
    void (*image)(void *context, const struct cap_image *image);
    void (*image_event)(void *context, uint64_t image, enum cap_image_event event);
    void (*execution)(void *context, const struct cap_execution *execution);
    void (*segment)(void *context, uint32_t serial); /* another serial of the last execution */
    void (*submit_end)(void *context);
    void (*time)(void *context, uint64_t execution, struct cap_time time);
    void (*trial)(void *context, const struct cap_trial_event *event);
    /* Sets are numbered from 1. Values have their set's count, or 0 with a reason. */
    void (*counter_set)(void *context, const struct cap_counter_set *set);
    void (*pass_counters)(void *context, uint64_t execution, struct cap_values values,
                          enum cap_uncounted why);
    void (*counter_sample)(void *context, struct cap_time time, struct cap_values values);
    void (*frame)(void *context, enum cap_frame_cause cause, uint64_t host_ns);
};

enum { CAP_PROBLEM_SIZE = 160 };

/* Reads as far as the process record. On failure returns NULL and says why in `problem`. */
struct cap_reader *cap_reader_open(const char *path, char problem[CAP_PROBLEM_SIZE]);
void cap_reader_close(struct cap_reader *reader);

/* A reader without a file; NULL if memory ran out. Feed it a file's whole blocks from the start,
 * and step through each helping before the next. */
struct cap_reader *cap_reader_new(void);
void cap_reader_feed(struct cap_reader *reader, const uint8_t *bytes, size_t size);

const struct cap_process *cap_reader_process(const struct cap_reader *reader);

/* Visits one record. False when there are no more. */
bool cap_reader_step(struct cap_reader *reader, const struct cap_visitor *visitor, void *context);

/* In bytes: the file when it was opened, and how much of it has been read. */
uint64_t cap_reader_size(const struct cap_reader *reader);
uint64_t cap_reader_offset(const struct cap_reader *reader);

/* After the last step: why the file does not end cleanly, or NULL if it does. */
const char *cap_reader_problem(const struct cap_reader *reader);
