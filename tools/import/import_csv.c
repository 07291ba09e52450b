#include "tools/import/job.h"

#include "tools/cli.h"
#include "tools/counters/names.h"
#include "tools/import/sheet.h"

#include <inttypes.h>
#include <math.h>

struct table_import {
    struct job *job;
    struct sheet sheet;
    size_t columns[MAX_COUNTERS]; /* of each counter */
    struct spread {
        bool has_fraction, is_no_percentage;
    } spreads[MAX_COUNTERS];
};

static const struct sheet_column *column_at(const struct sheet *sheet, size_t index)
{
    return &g_array_index(sheet->columns, struct sheet_column, index);
}

/* Without a unit in the header, only times on our own clock can tell it. */
static bool choose_time_unit(struct job *job, struct sheet *sheet)
{
    static const char *const units[] = {"ns", "us", "ms", "s"};
    const char *given = job->options->time_unit;
    struct cap_time range = capture_timed_range(job->capture);
    if (given)
        sheet->time_unit_ns = time_unit_ns(given);
    for (size_t i = 0; i < G_N_ELEMENTS(units) && !given && sheet->time_unit_ns == 0; i++) {
        double ns = time_unit_ns(units[i]);
        if (sheet->earliest * ns < range.end_ns && sheet->latest * ns > range.start_ns &&
            sheet->earliest * ns > range.start_ns / 30.0L &&
            sheet->latest * ns < range.end_ns * 30.0L) {
            sheet->time_unit_ns = ns;
            job_note(job, "its times are taken as %s, which puts them in the capture", units[i]);
        }
    }
    if (sheet->time_unit_ns == 0)
        complain("%s: the unit of the column '%s' is unknown; give --time-unit ns, us, ms or s",
                 sheet->path, column_at(sheet, sheet->time_column)->name);
    return sheet->time_unit_ns > 0;
}

static bool add_counter(struct table_import *table, size_t index)
{
    struct job *job = table->job;
    const struct sheet_column *column = column_at(&table->sheet, index);
    if (!g_utf8_validate(column->name, -1, NULL) ||
        (column->text && !g_utf8_validate(column->text, -1, NULL))) {
        complain("%s: the column '%s' cannot be read: " NOT_UTF8, job->path, column->name);
        return false;
    }
    if (column->text) {
        complain("%s, line %" PRIu64 ": '%s' in the column '%s' is no number", job->path,
                 column->text_line, column->text, column->name);
        return false;
    }
    struct counter counter = counter_of(column->name, "", "", job->import->source, COUNTER_COUNT);
    counter_guess_kind(&counter, column->unit ? column->unit : "");
    if (column->percentages) {
        counter.kind = COUNTER_LEVEL;
        counter.unit = g_intern_static_string("percent");
    }
    table->columns[job->import->counters->len] = index;
    job_add_counter(job, counter, job->is_streamline);
    return true;
}

static void add_quoted(GString *list, const char *name)
{
    g_string_append_printf(list, "%s'%s'", list->len ? ", " : "", name);
}

static bool add_counters(struct table_import *table)
{
    const struct sheet *sheet = &table->sheet;
    g_autoptr(GString) left_out = g_string_new(NULL);
    for (size_t i = 0; i < sheet->columns->len; i++) {
        const struct sheet_column *column = column_at(sheet, i);
        if (i == sheet->time_column || !*column->name)
            continue;
        if (column->numbers == 0 || is_bookkeeping_name(column->name))
            add_quoted(left_out, column->name);
        else if (!add_counter(table, i))
            return false;
    }
    if (table->job->import->counters->len == 0)
        complain("%s has no column of numbers to take as a counter%s%s", sheet->path,
                 left_out->len ? "; these are none: " : "", left_out->str);
    else if (left_out->len)
        job_note(table->job, "columns that hold no counter are left out: %s", left_out->str);
    return table->job->import->counters->len > 0;
}

static bool add_row(void *context, int64_t time_ns, const struct row *row)
{
    struct table_import *table = context;
    double values[MAX_COUNTERS];
    for (guint c = 0; c < table->job->import->counters->len; c++) {
        size_t index = table->columns[c];
        struct number number;
        bool has_value =
            index < row->count && number_parse(row->cells[index], table->sheet.mark, &number);
        if (has_value && fabsl(number.value) > LARGEST_VALUE) {
            complain("%s, line %" PRIu64 ": %s is over the limit of %g", table->job->path,
                     row->line, row->cells[index], LARGEST_VALUE);
            return false;
        }
        values[c] = has_value ? (double)number.value : NAN;
        table->spreads[c].has_fraction |= values[c] > floor(values[c]);
        table->spreads[c].is_no_percentage |= values[c] < 0 || values[c] > 100;
    }
    import_add_row(table->job->import, time_ns, values);
    return true;
}

/* A sum of percentages means nothing, so a column that states no kind is judged by its values too.
 * That stays a guess, which the description tells every later report. */
static void settle_unstated_kinds(const struct table_import *table)
{
    struct job *job = table->job;
    g_autoptr(GString) summed = g_string_new(NULL), averaged = g_string_new(NULL);
    for (guint c = 0; c < job->import->counters->len; c++) {
        struct counter *counter = &g_array_index(job->import->counters, struct counter, c);
        const char *unit = column_at(&table->sheet, table->columns[c])->unit;
        enum name_hint hint = counter_name_hint(counter->name, unit ? unit : "");
        if (counter->kind != COUNTER_COUNT || hint == HINT_COUNT || *counter->description ||
            job_has_choice_for(job, counter->name))
            continue;
        struct spread spread = table->spreads[c];
        bool is_level = hint == HINT_READING ||
                        (!spread.is_no_percentage && (spread.has_fraction || hint == HINT_SHARE));
        counter->kind = is_level ? COUNTER_LEVEL : COUNTER_COUNT;
        counter->description =
            g_intern_static_string(is_level ? "It has no unit, and is guessed to be a level."
                                            : "It has no unit, and is guessed to be a count.");
        add_quoted(is_level ? averaged : summed, counter->name);
    }
    if (summed->len)
        job_note(job,
                 "these columns have no unit, and are summed; if one is a rate or a percentage, "
                 "give --average: %s",
                 summed->str);
    if (averaged->len)
        job_note(job,
                 "these columns have no unit, and are averaged; if one is a count, give --sum: %s",
                 averaged->str);
}

static bool read_table(struct table_import *table)
{
    struct job *job = table->job;
    struct sheet *sheet = &table->sheet;
    g_autofree char *time_words = name_words(column_at(sheet, sheet->time_column)->name);
    job->is_streamline = g_str_equal(time_words, " index s ");
    job->import->rows_are_intervals = true;
    if (!choose_time_unit(job, sheet) || !add_counters(table) ||
        !sheet_read(sheet, add_row, table) || !import_end(job->import))
        return false;
    /* A coarse clock repeats now and then. More is a row for each counter, or lost digits. */
    if (4 * job->import->repeats > job->import->rows) {
        complain("%s has two rows at the time %.15Lg. It needs one row for each time and a column "
                 "for each counter; a spreadsheet may have rounded the times",
                 job->path, (long double)job->import->repeated_ns / sheet->time_unit_ns);
        return false;
    }
    settle_unstated_kinds(table);
    if (job->import->repeats)
        job_note(job, "%" PRIu64 " of its rows repeat a time, and count for that instant",
                 job->import->repeats);
    if (sheet->footer_line)
        job_note(job, "the rows from line %" PRIu64 " on have no time, and are left out",
                 sheet->footer_line);
    return true;
}

bool read_csv(struct job *job)
{
    struct table_import table = {.job = job};
    struct sheet_hints hints = {job->options->time_column, job->options->decimal};
    bool is_read = sheet_survey(&table.sheet, job->path, hints) && read_table(&table);
    sheet_finish(&table.sheet);
    return is_read;
}
