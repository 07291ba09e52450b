/* A comparison in the words and layout of shader-db's report, which Mesa's commit messages quote.
 */
#include "tools/report/text.h"
#include "tools/shaders/comparison.h"

#include <math.h>
#include <string.h>

enum { NAME_COLUMNS = 50, NUMBER_SIZE = 32 };

/* By value, as there can be millions. */
struct number {
    char text[NUMBER_SIZE];
};

static struct number number_text(double value)
{
    struct number number;
    if (value == floor(value) && fabs(value) < 0x1p53)
        snprintf(number.text, NUMBER_SIZE, "%lld", (long long)value);
    else
        snprintf(number.text, NUMBER_SIZE, "%.2f", value);
    return number;
}

static struct number percent_text(double fraction)
{
    struct number number = {"<.01%"};
    if (fraction == 0 || fabs(fraction) >= 0.0001)
        snprintf(number.text, NUMBER_SIZE, "%.2f%%", 100 * fraction);
    return number;
}

static void print_change(double before, double after)
{
    fputs(number_text(before).text, stdout);
    fputs(" -> ", stdout);
    fputs(number_text(after).text, stdout);
    if (before != 0 && after != 0)
        printf(" (%s)", percent_text(after / before - 1).text);
}

static char *label_of(const struct shader_pair *pair)
{
    bool edited = !g_str_equal(pair->before->name, pair->after->name);
    g_autofree char *label =
        g_strconcat(pair->before->name, edited ? " => " : "", edited ? pair->after->name : "", " ",
                    pair->before->stage, ": ", NULL);
    g_autofree char *printable = text_printable(label);
    return g_strdup_printf("%-*s", NAME_COLUMNS, printable);
}

/* A change in spills often explains the others. */
static void print_spills(const struct shader_pair *pair, GQuark spills, GQuark fills)
{
    const struct figures *before = &pair->before->figures, *after = &pair->after->figures;
    double old_spills = figures_value(before, spills), old_fills = figures_value(before, fills);
    if (!(old_spills > 0 && old_fills > 0))
        return;
    double new_spills = figures_value(after, spills), new_fills = figures_value(after, fills);
    if (!islessgreater(old_spills, new_spills) && !islessgreater(old_fills, new_fills))
        return;
    fputs(" (spills: ", stdout);
    print_change(old_spills, new_spills);
    fputs("; fills: ", stdout);
    print_change(old_fills, new_fills);
    putchar(')');
}

/* `labels` keeps one for each pair. */
static void print_changes(const struct comparison *comparison,
                          const struct measurement *measurement, const struct outcome *outcome,
                          GPtrArray *labels)
{
    GQuark spills = g_quark_try_string(FIGURE_SPILLS), fills = g_quark_try_string("fills");
    g_autofree char *name = text_printable(measurement->name);
    g_autofree char *start =
        g_strconcat(name, outcome == &measurement->hurt ? " HURT:   " : " helped:   ", NULL);
    for (guint i = 0; i < outcome->changes->len; i++) {
        const struct change *change = &g_array_index(outcome->changes, struct change, i);
        const struct shader_pair *pair =
            &g_array_index(comparison->pairing.pairs, struct shader_pair, change->pair);
        if (!labels->pdata[change->pair])
            labels->pdata[change->pair] = label_of(pair);
        fputs(start, stdout);
        fputs(labels->pdata[change->pair], stdout);
        print_change(change->before, change->after);
        if (fills && !measurement->is_erratic)
            print_spills(pair, spills, fills);
        putchar('\n');
    }
    if (outcome->changes->len)
        putchar('\n');
}

static void print_unpaired(const char *title, const GPtrArray *shaders)
{
    for (guint i = 0; i < shaders->len; i++) {
        const struct shader_statistics *shader = shaders->pdata[i];
        text_print_line(stdout, "%s%s %s", title, shader->name, shader->stage);
    }
    if (shaders->len)
        putchar('\n');
}

static void print_shaders(const struct comparison *comparison)
{
    g_autoptr(GPtrArray) labels = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_set_size(labels, (gint)comparison->pairing.pairs->len);
    for (guint i = 0; i < comparison->measurements->len; i++) {
        const struct measurement *each =
            &g_array_index(comparison->measurements, struct measurement, i);
        print_changes(comparison, each, &each->helped, labels);
        print_changes(comparison, each, &each->hurt, labels);
    }
    print_unpaired("LOST:   ", comparison->pairing.lost);
    print_unpaired("GAINED: ", comparison->pairing.gained);
}

/* The mean is x with a bar, and the median x with a tilde. */
static void print_spread(const char *word, const struct outcome *outcome,
                         const struct outcome *other)
{
    if (outcome->changes->len <= 2 && !(outcome->changes->len && other->changes->len))
        return;
    const struct spread *absolute = &outcome->absolute, *relative = &outcome->relative;
    int padding = (int)(strlen("helped") - strlen(word));
    bool is_whole =
        absolute->least == floor(absolute->least) && absolute->most == floor(absolute->most);
    printf("%s stats (abs)%*s min: %s max: %s x\u0304: %.2f x\u0303: %s\n", word, padding, "",
           number_text(absolute->least).text, number_text(absolute->most).text, absolute->mean,
           number_text(is_whole ? floor(absolute->median) : absolute->median).text);
    printf("%s stats (rel)%*s min: %s max: %s x\u0304: %s x\u0303: %s\n", word, padding, "",
           percent_text(relative->least).text, percent_text(relative->most).text,
           percent_text(relative->mean).text, percent_text(relative->median).text);
}

static void print_verdict(const struct measurement *measurement, const char *name)
{
    static const char *const doubts[] = {
        [VERDICT_ABSOLUTE_INCLUDES_ZERO] = "value mean confidence interval includes 0",
        [VERDICT_RELATIVE_INCLUDES_ZERO] = "%-change mean confidence interval includes 0",
        [VERDICT_INTERVALS_DISAGREE] =
            "value mean confidence interval and %-change mean confidence interval disagree",
    };
    printf("95%% mean confidence interval for %s value: %.2f %.2f\n", name,
           measurement->absolute.low, measurement->absolute.high);
    printf("95%% mean confidence interval for %s %%-change: %s %s\n", name,
           percent_text(measurement->relative.low).text,
           percent_text(measurement->relative.high).text);
    if (doubts[measurement->verdict])
        printf("Inconclusive result (%s).\n", doubts[measurement->verdict]);
    else
        printf("%c%s are %s.\n", g_ascii_toupper(*name), name + (*name != '\0'),
               measurement->verdict == VERDICT_HURT ? "HURT" : "helped");
}

static void print_summary(const struct measurement *measurement)
{
    g_autofree char *name = text_printable(measurement->name);
    printf("total %s in shared programs: ", name);
    print_change(measurement->shared_before, measurement->shared_after);
    printf("\n%s in affected programs: ", name);
    print_change(measurement->affected_before, measurement->affected_after);
    printf("\nhelped: %u\nHURT: %u\n", measurement->helped.changes->len,
           measurement->hurt.changes->len);
    if (!measurement->is_erratic) {
        print_spread("helped", &measurement->helped, &measurement->hurt);
        print_spread("HURT", &measurement->hurt, &measurement->helped);
    }
    if (measurement->verdict != VERDICT_NONE)
        print_verdict(measurement, name);
    putchar('\n');
}

void comparison_print_text(const struct comparison *comparison)
{
    const struct pairing *pairing = &comparison->pairing;
    if (!comparison->options.summary_only)
        print_shaders(comparison);
    bool any_changed = false, changes_only = comparison->options.changes_only;
    for (guint i = 0; i < comparison->measurements->len; i++) {
        const struct measurement *each =
            &g_array_index(comparison->measurements, struct measurement, i);
        any_changed |= measurement_changed(each);
        if (measurement_changed(each) || !changes_only)
            print_summary(each);
    }
    if (pairing->lost->len || pairing->gained->len || !changes_only)
        printf("LOST:   %u\nGAINED: %u\n", pairing->lost->len, pairing->gained->len);
    else if (!any_changed)
        puts("No changes.");

    if (comparison->before->compiler) {
        printf("\nPaired by hash: %u; edited, and paired by pass and program: %u\n",
               pairing->pairs->len - pairing->edited, pairing->edited);
    } else if (comparison->before->cpu_seconds > 0 && comparison->after->cpu_seconds > 0) {
        fputs("\nTotal CPU time (seconds): ", stdout);
        print_change(comparison->before->cpu_seconds, comparison->after->cpu_seconds);
        putchar('\n');
    }
}
