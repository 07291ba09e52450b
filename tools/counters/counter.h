/* Counters as reports show them: one figure for each pass of a stream. */
#pragma once
#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

struct pass;
struct stream;

/* Kept imports hold these values: add to the end only. */
enum counter_kind {
    COUNTER_COUNT, /* adds up over time */
    COUNTER_RATE,  /* for each second */
    COUNTER_LEVEL, /* a percentage, ratio or reading */
    COUNTER_KINDS
};

/* From the most exact to the least. */
enum method { METHOD_QUERY, METHOD_ISOLATED, METHOD_STAGES, METHOD_OVERLAPPED, METHODS };

/* All texts are interned, and none is NULL. */
struct counter {
    const char *name, *unit, *description;
    const char *source;   /* a counter set or an imported file */
    const char *known_as; /* our name for the same quantity; else `name` */
    enum counter_kind kind;
    double known_scale; /* from its unit to that of `known_as` */
};

struct counter_figure {
    bool known;
    bool is_unresolved; /* the samples cannot tell this pass from those that run with it */
    enum method method;
    double value;  /* of a count, for one execution; otherwise the mean while the pass ran */
    double total;  /* of a count, over the executions that were measured; otherwise `value` */
    double amount; /* `value` as `known_as` has it: a rate becomes a count for one execution */
};

struct series {
    struct counter counter;
    struct counter_figure *figures; /* by the index of a pass */
    bool is_derived;                /* from other counters */
    /* Of periodic samples: totals of a count, otherwise means. NAN if there is none. */
    double input, unattributed;
};

/* Interns the texts. The counter is known by its own name. */
struct counter counter_of(const char *name, const char *unit, const char *description,
                          const char *source, enum counter_kind kind);

/* With unknown figures. The stream owns it once it is added to `stream->counters`. */
struct series *series_new(const struct stream *stream, const struct counter *counter);
void series_free(void *object);

/* By its own name; or NULL. */
struct series *series_named(const struct stream *stream, const char *name);

/* The pass's most exact figure for a quantity, by our name for it; or NULL. */
const struct counter_figure *figure_of(const struct stream *stream, const struct pass *pass,
                                       const char *known_as);

/* The counters of all streams, each name once, by its first series. Free with g_ptr_array_unref().
 */
GPtrArray *distinct_series(const GPtrArray *streams);

/* Its value in the pass; NAN if that is unknown or `series` is NULL. */
double series_value(const struct series *series, const struct pass *pass);

/* The passes with a figure, the highest first; occasional ones follow the others. Free with
 * g_ptr_array_unref(). */
GPtrArray *series_ranking(const struct stream *stream, const struct series *series);

/* The least exact method among its figures. */
enum method series_method(const struct stream *stream, const struct series *series);

const char *method_name(enum method method);
const char *method_explanation(enum method method);
const char *counter_kind_name(enum counter_kind kind);

/* For people: "1234", "12.5%", "3.20 MB"; "?" for NAN. For g_free(). */
char *counter_text(const struct counter *counter, double value);

/* NULL if the pass has a figure for each measured counter. */
const char *pass_why_no_counters(const struct stream *stream, const struct pass *pass);
