/* What became of each statistic over the paired shaders, by the method of shader-db's report. */
#pragma once
#include "tools/shaders/pairing.h"
#include "tools/shaders/student.h"

struct change {
    guint pair; /* its index */
    double before, after;
};

struct spread {
    double least, most, mean, median;
};

/* The shaders that were helped, or those that were hurt. */
struct outcome {
    GArray *changes;                  /* struct change, the relatively largest last */
    struct spread absolute, relative; /* of the sizes of the changes, if there are any */
};

enum verdict {
    VERDICT_NONE, /* too few changes, or spills and fills, which are too erratic */
    VERDICT_HELPED,
    VERDICT_HURT,
    VERDICT_ABSOLUTE_INCLUDES_ZERO,
    VERDICT_RELATIVE_INCLUDES_ZERO,
    VERDICT_INTERVALS_DISAGREE,
};

struct measurement {
    const char *name;
    bool is_erratic;
    double shared_before, shared_after, affected_before, affected_after;
    struct outcome helped, hurt;
    enum verdict verdict;
    struct interval absolute, relative; /* of the mean change, if there is a verdict */
};

struct comparison_options {
    char **names;      /* NULL for every statistic that both sides have */
    const char *stage; /* NULL for all */
    bool ignore_loops; /* otherwise a shader whose loops changed counts only for those */
    bool summary_only, changes_only;
};

struct comparison {
    const struct statistics *before, *after;
    struct comparison_options options;
    struct pairing pairing;
    GArray *measurements; /* struct measurement */
};

/* NULL after a complaint. Keeps its arguments. */
struct comparison *comparison_new(const struct statistics *before, const struct statistics *after,
                                  struct comparison_options options);
void comparison_free(struct comparison *comparison);

static inline bool measurement_changed(const struct measurement *measurement)
{
    return measurement->helped.changes->len || measurement->hurt.changes->len;
}

/* To standard output. */
void comparison_print_text(const struct comparison *comparison);
void comparison_print_json(const struct comparison *comparison);
