/* One import on its way: what the readers of each format work with. */
#pragma once
#include "tools/import/import.h"

/* Larger values could overflow the fit's sums of squares. */
#define LARGEST_VALUE 1e30

struct job {
    const struct capture *capture;
    const char *path;
    const struct import_options *options;
    struct import *import;
    GPtrArray *notes;
    bool is_monotonic;  /* the file says that its times are on our clock */
    bool is_streamline; /* its export, which may have a log beside it */
};

/* Whether the user chose the counter's kind. */
bool job_has_choice_for(const struct job *job, const char *name);

/* Applies the user's choice of kind, and looks the name up. */
void job_add_counter(struct job *job, struct counter counter, bool looks_forward);

G_GNUC_PRINTF(2, 3) void job_note(struct job *job, const char *format, ...);

/* All are false after a complaint. */
bool read_csv(struct job *job);
bool read_perfetto(struct job *job);
bool align_import(struct job *job);

/* Says why no sample meets a pass. */
void complain_of_ranges(const struct job *job);
