/* What the files of the reader share. */
#pragma once
#include "capture/array.h"
#include "capture/cursor.h"
#include "capture/reader.h"

#include <stdio.h>

struct cap_reader {
    FILE *file;
    struct cap_cursor fed; /* what is left to read, if there is no file */
    uint64_t file_size;    /* when it was opened: it may still be growing */
    uint64_t block_offset, next_offset;
    CAP_ARRAY(uint8_t) block;
    struct cap_cursor records; /* what is left of the block */
    char problem[CAP_PROBLEM_SIZE];
    bool ended;

    struct cap_process process;
    uint32_t devices, programs;
    uint64_t executions;
    uint64_t host_ns, gpu_ns, timed_until, counted,
        sampled_ns; /* what the next delta is relative to */
    uint32_t serial;
    CAP_ARRAY(struct cap_shader) program;
    CAP_ARRAY(struct cap_constant) constants;
    CAP_ARRAY(uint8_t) set_sizes; /* of the counter sets; 0 for one that has no values */
    struct cap_definition *slots[CAP_SLOTS];
};

/* False at the end, or at damage. */
bool cap_reader_next_record(struct cap_reader *reader, uint64_t *type, struct cap_cursor *payload);

/* Makes that the reader's problem. Always false. */
bool cap_reader_corrupt(struct cap_reader *reader, const char *how);

/* One record on its way to the visitor. */
struct cap_visit {
    struct cap_reader *reader;
    struct cap_cursor cursor;
    const struct cap_visitor *visitor;
    void *context;
};

/* Calls the visitor's function, if it has one and the record is sound so far. */
#define CAP_TELL(visit, function, ...)                               \
    (!(visit)->cursor.bad && (visit)->visitor->function              \
         ? (visit)->visitor->function((visit)->context, __VA_ARGS__) \
         : (void)0)

void cap_visit_counter_set(struct cap_visit *visit);
void cap_visit_pass_counters(struct cap_visit *visit);
void cap_visit_counter_sample(struct cap_visit *visit);
void cap_visit_trial(struct cap_visit *visit);
