/* An imported file in our own form: its samples and render stages, sorted by time. It is kept as
 * imports/RUN.FILE.tmi in the capture directory, for later reports. */
#pragma once
#include "capture/key.h"
#include "tools/analysis/capture.h"
#include "tools/counters/samples.h"

#include <stdio.h>

enum { MAX_STAGE_NAMES = 64 };

/* Records are written as they are in memory. A row is an int64_t time and a double for each
 * counter; the rows come first, then the stages, then JSON, and then its size and a magic number.
 */
struct stage {
    int64_t start_ns, end_ns;
    uint32_t serial, name; /* an index in `stage_names` */
    char key[CAP_KEY_TEXT_SIZE];
};

struct cadence {
    bool looks_forward;  /* a value is for the interval that starts at its time */
    int64_t interval_ns; /* between its first two values; stands in at the open end */
};

/* CLOCK_MONOTONIC is the file's time + offset + drift x (the file's time - origin). */
struct alignment {
    int64_t offset_ns, origin_ns;
    double drift;
};

struct import {
    char *path; /* for messages, and for its last part: a name in `folder` */
    int folder;
    bool is_temporary;
    FILE *out;          /* while it is written */
    FILE *stages_out;   /* where they wait for the last row; or NULL */
    int stages_error;   /* if that could not be created */
    const char *source; /* the name of the user's file; interned */
    int64_t imported_us;

    GArray *counters, *cadences; /* a struct counter and a struct cadence for each */
    GPtrArray *stage_names;
    uint64_t rows, stages;
    bool rows_are_intervals; /* a row without a value ends that counter's interval too */
    struct alignment alignment;

    /* In the file's own times. */
    int64_t first_ns, last_ns, longest_interval_ns;
    uint64_t repeats; /* rows at the time of the one before, with any value but zero */
    int64_t repeated_ns;
};

/* An import without contents. */
struct import *import_new(const char *source);
void import_free(void *object);

/* The capture's folder of imports, or -1 with errno. */
int imports_open_folder(const struct capture *capture, bool create);

/* Its file's name, and the file for reading; NULL if that fails. */
const char *import_name(const struct import *import);
FILE *import_open(const struct import *import);

/* Where the import of this file name is kept. For g_free(). */
char *import_kept_path(const struct capture *capture, const char *source);

/* The run's kept imports, newest first. Complains of those that are damaged. */
GPtrArray *imports_of(const struct capture *capture);

int64_t import_align(const struct import *import, int64_t time_ns);
size_t import_row_size(const struct import *import);

/* All of these give aligned times, and keep `import`. */
struct samples *import_samples(const struct import *import);
struct stage_reader *stage_reader_open(const struct import *import);
bool stage_reader_next(struct stage_reader *reader, struct stage *stage);
void stage_reader_close(struct stage_reader *reader);

/* Writing goes in this order; counters come before the first row, but rows and stages can be mixed.
 * The functions that can fail complain. */
bool import_begin(struct import *import, const struct capture *capture);
void import_add_counter(struct import *import, struct counter counter, bool looks_forward);
void import_add_row(struct import *import, int64_t time_ns, const double *values);
void import_add_stage(struct import *import, const struct stage *stage);
bool import_end(struct import *import);
bool import_keep(struct import *import, const struct capture *capture);

#define IMPORT_MAGIC UINT64_C(0x0a31696d742e6d74)
#define IMPORT_SUFFIX ".tmi"
#define IMPORT_FOLDER "imports"
