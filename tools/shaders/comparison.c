#include "tools/shaders/comparison.h"

#include "tools/cli.h"

#include <math.h>
#include <string.h>

enum { FEWEST_FOR_VERDICT = 4 };

static double relative_change(const struct change *change)
{
    return change->before == 0 ? 0 : (change->after - change->before) / change->before;
}

/* From nothing, any growth is infinite, so the new value stands in. */
static double weight_of(const struct change *change)
{
    return change->before == 0 ? change->after : fabs(relative_change(change));
}

static int compare_weights(const void *left, const void *right)
{
    double a = weight_of(left), b = weight_of(right);
    return (a > b) - (a < b);
}

static int compare_values(const void *left, const void *right)
{
    double a = fabs(*(const double *)left), b = fabs(*(const double *)right);
    return (a > b) - (a < b);
}

/* Sorts the values by size. */
static struct spread spread_of(double *values, size_t count)
{
    qsort(values, count, sizeof(*values), compare_values);
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += fabs(values[i]);
    return (struct spread){fabs(values[0]), fabs(values[count - 1]), sum / (double)count,
                           (fabs(values[(count - 1) / 2]) + fabs(values[count / 2])) / 2};
}

/* Also lists its changes in the two arrays. */
static void describe_outcome(struct outcome *outcome, double *absolute, double *relative)
{
    guint count = outcome->changes->len;
    if (count == 0)
        return;
    g_array_sort(outcome->changes, compare_weights);
    for (guint i = 0; i < count; i++) {
        const struct change *change = &g_array_index(outcome->changes, struct change, i);
        absolute[i] = change->after - change->before;
        relative[i] = relative_change(change);
    }
    outcome->absolute = spread_of(absolute, count);
    outcome->relative = spread_of(relative, count);
}

static enum verdict verdict_of(const struct measurement *measurement)
{
    struct interval absolute = measurement->absolute, relative = measurement->relative;
    if (absolute.low < 0 && absolute.high > 0)
        return VERDICT_ABSOLUTE_INCLUDES_ZERO;
    if (relative.low < 0 && relative.high > 0)
        return VERDICT_RELATIVE_INCLUDES_ZERO;
    if ((absolute.low < 0) != (relative.low < 0))
        return VERDICT_INTERVALS_DISAGREE;
    return (absolute.low < 0) != figure_more_is_better(measurement->name) ? VERDICT_HELPED
                                                                          : VERDICT_HURT;
}

static void judge(struct measurement *measurement)
{
    guint helped = measurement->helped.changes->len,
          count = helped + measurement->hurt.changes->len;
    if (count == 0)
        return;
    g_autofree double *absolute = g_new(double, count), *relative = g_new(double, count);
    describe_outcome(&measurement->helped, absolute, relative);
    describe_outcome(&measurement->hurt, absolute + helped, relative + helped);
    if (count < FEWEST_FOR_VERDICT || measurement->is_erratic)
        return;
    measurement->absolute = student_interval(absolute, count);
    measurement->relative = student_interval(relative, count);
    measurement->verdict = verdict_of(measurement);
}

/* An unrolled loop has more instructions and is faster. */
static bool loops_changed(const struct shader_pair *pair, GQuark loops)
{
    return islessgreater(figures_value(&pair->before->figures, loops),
                         figures_value(&pair->after->figures, loops));
}

static void measure(const struct comparison *comparison, struct measurement *measurement)
{
    GQuark name = g_quark_from_string(measurement->name), loops = g_quark_try_string("loops");
    bool minds_loops = loops && name != loops && !comparison->options.ignore_loops;
    bool more_is_better = figure_more_is_better(measurement->name);
    for (guint i = 0; i < comparison->pairing.pairs->len; i++) {
        const struct shader_pair *pair =
            &g_array_index(comparison->pairing.pairs, struct shader_pair, i);
        struct change change = {i, figures_value(&pair->before->figures, name),
                                figures_value(&pair->after->figures, name)};
        if (isnan(change.before) || isnan(change.after) ||
            (minds_loops && loops_changed(pair, loops)))
            continue;
        measurement->shared_before += change.before;
        measurement->shared_after += change.after;
        if (change.before == change.after)
            continue;
        measurement->affected_before += change.before;
        measurement->affected_after += change.after;
        bool hurt = (change.after > change.before) != more_is_better;
        g_array_append_val(hurt ? measurement->hurt.changes : measurement->helped.changes, change);
    }
    judge(measurement);
}

static void add_measurement(struct comparison *comparison, const char *name)
{
    struct measurement measurement = {
        .name = name,
        .is_erratic = g_str_equal(name, FIGURE_SPILLS) || g_str_equal(name, "fills"),
        .helped.changes = g_array_new(FALSE, FALSE, sizeof(struct change)),
        .hurt.changes = g_array_new(FALSE, FALSE, sizeof(struct change)),
    };
    measure(comparison, &measurement);
    g_array_append_val(comparison->measurements, measurement);
}

/* Interned strings, in order of appearance. */
static GPtrArray *names_in(const struct statistics *statistics)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    GPtrArray *names = g_ptr_array_new();
    for (guint s = 0; s < statistics->shaders->len; s++) {
        const struct shader_statistics *shader = statistics->shaders->pdata[s];
        for (guint i = 0; i < shader->figures.count; i++)
            if (g_hash_table_add(seen, GUINT_TO_POINTER(shader->figures.items[i].name)))
                g_ptr_array_add(names, (char *)g_quark_to_string(shader->figures.items[i].name));
    }
    return names;
}

/* Ends with NULL. Itself NULL after a complaint. */
static GPtrArray *choose_names(const struct comparison *comparison)
{
    g_autoptr(GPtrArray) names = names_in(comparison->before), later = names_in(comparison->after);
    enum { MOST_NAMES = 1024 }; /* each takes a pass over all shaders */
    if (MAX(names->len, later->len) > MOST_NAMES) {
        complain("there are more than the limit of %d kinds of statistic", MOST_NAMES);
        return NULL;
    }
    for (guint i = names->len; i-- > 0;)
        if (!g_ptr_array_find(later, names->pdata[i], NULL))
            g_ptr_array_remove_index(names, i);
    if (names->len == 0) {
        complain("the two have no statistic in common; they must come from the same compiler");
        return NULL;
    }
    g_ptr_array_add(names, NULL);
    if (!comparison->options.names)
        return g_steal_pointer(&names);

    g_autoptr(GPtrArray) chosen = g_ptr_array_new();
    for (char **each = comparison->options.names; *each; each++) {
        const char *name = g_intern_string(figure_full_name(*each));
        if (!g_ptr_array_find(names, name, NULL)) {
            g_autofree char *all = g_strjoinv(", ", (char **)names->pdata);
            complain("there is no statistic '%s' in both; there are %s", *each, all);
            return NULL;
        }
        if (!g_ptr_array_find(chosen, name, NULL))
            g_ptr_array_add(chosen, (char *)name);
    }
    g_ptr_array_add(chosen, NULL);
    return g_steal_pointer(&chosen);
}

struct comparison *comparison_new(const struct statistics *before, const struct statistics *after,
                                  struct comparison_options options)
{
    struct comparison *comparison = g_new(struct comparison, 1);
    *comparison =
        (struct comparison){before, after, options, pair_shaders(before, after, options.stage),
                            g_array_new(FALSE, FALSE, sizeof(struct measurement))};
    const struct pairing *pairing = &comparison->pairing;
    g_autoptr(GPtrArray) names = choose_names(comparison);
    if (names && options.stage &&
        pairing->pairs->len + pairing->lost->len + pairing->gained->len == 0) {
        complain("no shader has the stage '%s'; stages are spelled like '%s'", options.stage,
                 ((struct shader_statistics *)before->shaders->pdata[0])->stage);
    } else if (names) {
        for (guint i = 0; names->pdata[i]; i++)
            add_measurement(comparison, names->pdata[i]);
        return comparison;
    }
    comparison_free(comparison);
    return NULL;
}

void comparison_free(struct comparison *comparison)
{
    for (guint i = 0; i < comparison->measurements->len; i++) {
        struct measurement *each = &g_array_index(comparison->measurements, struct measurement, i);
        g_array_unref(each->helped.changes);
        g_array_unref(each->hurt.changes);
    }
    g_array_unref(comparison->measurements);
    pairing_clear(&comparison->pairing);
    g_free(comparison);
}
