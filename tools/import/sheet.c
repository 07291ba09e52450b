#include "tools/import/sheet.h"

#include "tools/cli.h"
#include "tools/counters/samples.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { LAST_HEADER_LINE = 1000, LONGEST_UNIT = 16 };

static void clear_column(void *object)
{
    struct sheet_column *column = object;
    g_free(column->name);
    g_free(column->unit);
    g_free(column->text);
}

static bool is_number(const char *cell)
{
    struct number number;
    return number_parse(cell, MARK_POINT, &number) || number_parse(cell, MARK_COMMA, &number);
}

static const char *time_cell(const struct sheet *sheet, const struct row *row)
{
    return sheet->time_column < row->count ? row->cells[sheet->time_column] : "";
}

struct survey {
    struct sheet *sheet;
    struct sheet_hints hints;
    uint64_t header_line;
    bool is_other_encoding; /* than UTF-8, before the data */
    /* The first cell that only one mark can read, and the first that both read differently. */
    struct evidence {
        uint64_t line;
        char *cell;
    } needs[MARKS], unsure;
    long double earliest[MARKS], latest[MARKS];
};

/* Titles can come first, so the header is the last row with a time column before any time. */
static enum row_verdict seek_header(void *context, const struct row *row)
{
    struct survey *survey = context;
    struct sheet *sheet = survey->sheet;
    if (survey->header_line && is_number(time_cell(sheet, row))) {
        sheet->first_line = row->line;
        return ROW_ENOUGH;
    }
    int best = 0;
    for (size_t i = 0; i < row->count && row->count > 1; i++) {
        const char *wanted = survey->hints.time_column;
        survey->is_other_encoding |= !g_utf8_validate(row->cells[i], -1, NULL);
        int rank =
            wanted ? g_ascii_strcasecmp(row->cells[i], wanted) == 0 : time_name_rank(row->cells[i]);
        if (rank > best) {
            best = rank;
            sheet->time_column = i;
        }
    }
    if (best) {
        survey->header_line = row->line;
        g_array_set_size(sheet->columns, 0);
        for (size_t i = 0; i < row->count; i++)
            g_array_append_vals(sheet->columns,
                                &(struct sheet_column){.name = g_strdup(row->cells[i])}, 1);
    }
    return row->line < LAST_HEADER_LINE ? ROW_GO_ON : ROW_ENOUGH;
}

static bool find_header(struct survey *survey)
{
    struct sheet *sheet = survey->sheet;
    uint64_t lonely_header = 0;
    for (const char *delimiter = "\t;,|"; *delimiter && !sheet->first_line; delimiter++) {
        sheet->delimiter = *delimiter;
        survey->header_line = 0;
        if (!csv_read_rows(sheet->path, *delimiter, true, seek_header, survey))
            return false;
        lonely_header = MAX(lonely_header, survey->header_line);
    }
    if (sheet->first_line)
        g_free(
            split_unit(g_array_index(sheet->columns, struct sheet_column, sheet->time_column).name,
                       &sheet->time_unit_ns));
    else if (survey->is_other_encoding)
        complain("%s has no time column that can be read: " NOT_UTF8, sheet->path);
    else if (lonely_header)
        complain("%s: no row below the header on line %" PRIu64 " has a number as its time",
                 sheet->path, lonely_header);
    else if (survey->hints.time_column)
        complain("%s has no header with the column '%s' and another", sheet->path,
                 survey->hints.time_column);
    else
        complain("%s has no header with a time column, such as time_ns or 'Index (s)', and a "
                 "counter, in its first %d lines; name the column with --time-column",
                 sheet->path, LAST_HEADER_LINE);
    return sheet->first_line != 0;
}

static void note_evidence(struct evidence *evidence, const char *cell, uint64_t line)
{
    if (!evidence->cell)
        *evidence = (struct evidence){line, g_strdup(cell)};
}

static void survey_cell(struct survey *survey, size_t index, const char *cell, uint64_t line)
{
    struct sheet_column *column =
        &g_array_index(survey->sheet->columns, struct sheet_column, index);
    struct number as[MARKS];
    bool reads[MARKS];
    for (enum decimal_mark mark = 0; mark < MARKS; mark++) {
        reads[mark] = number_parse(cell, mark, &as[mark]);
        if (reads[mark] && index == survey->sheet->time_column) {
            survey->earliest[mark] = fminl(survey->earliest[mark], as[mark].value);
            survey->latest[mark] = fmaxl(survey->latest[mark], as[mark].value);
        }
    }
    if (!reads[MARK_POINT] && !reads[MARK_COMMA]) {
        if (!column->text && !number_is_missing(cell)) {
            column->text = g_strdup(cell);
            column->text_line = line;
        }
        return;
    }
    enum decimal_mark mark = reads[MARK_POINT] ? MARK_POINT : MARK_COMMA;
    column->numbers++;
    column->percentages += as[mark].is_percent;
    if (reads[MARK_POINT] != reads[MARK_COMMA])
        note_evidence(&survey->needs[mark], cell, line);
    else if (as[MARK_POINT].value != as[MARK_COMMA].value)
        note_evidence(&survey->unsure, cell, line);
}

/* A spreadsheet's errors begin the same way. */
static bool is_comment(const struct row *row)
{
    return row->cells[0][0] == '#' && !number_is_missing(row->cells[0]);
}

static bool is_comment_or_header(const struct sheet *sheet, const struct row *row)
{
    return is_comment(row) ||
           g_str_equal(time_cell(sheet, row),
                       g_array_index(sheet->columns, struct sheet_column, sheet->time_column).name);
}

static bool has_number(const struct row *row)
{
    for (size_t i = 0; i < row->count; i++)
        if (is_number(row->cells[i]))
            return true;
    return false;
}

/* Longer cells are remarks. */
static void take_units(struct sheet *sheet, const struct row *row)
{
    for (size_t i = 0; i < MIN(row->count, sheet->columns->len); i++) {
        struct sheet_column *column = &g_array_index(sheet->columns, struct sheet_column, i);
        if (column->unit || !*row->cells[i] || strlen(row->cells[i]) > LONGEST_UNIT)
            continue;
        column->unit = g_strdup(row->cells[i]);
        if (i == sheet->time_column && sheet->time_unit_ns == 0)
            g_free(split_unit(column->unit, &sheet->time_unit_ns));
    }
}

static enum row_verdict survey_row(void *context, const struct row *row)
{
    struct survey *survey = context;
    struct sheet *sheet = survey->sheet;
    if (row->line <= survey->header_line || is_comment_or_header(sheet, row))
        return ROW_GO_ON;
    /* Units or remarks may lie between the header and the data, but no numbers. */
    if (row->line < sheet->first_line && !has_number(row)) {
        take_units(sheet, row);
        return ROW_GO_ON;
    }
    if (!is_number(time_cell(sheet, row))) {
        sheet->footer_line = sheet->footer_line ? sheet->footer_line : row->line;
        return ROW_GO_ON;
    }
    if (sheet->footer_line) {
        complain("%s, line %" PRIu64 ": the row has no number as its time", sheet->path,
                 sheet->footer_line);
        return ROW_FAILED;
    }
    if (row->count > sheet->columns->len) {
        complain("%s, line %" PRIu64 ": the row has %zu cells and the header %u; a number with a "
                 "'%c' in it needs quotes",
                 sheet->path, row->line, row->count, sheet->columns->len, sheet->delimiter);
        return ROW_FAILED;
    }
    for (size_t i = 0; i < row->count; i++)
        survey_cell(survey, i, row->cells[i], row->line);
    sheet->rows++;
    sheet->last_line = row->line;
    return ROW_GO_ON;
}

static bool choose_mark(struct survey *survey)
{
    struct sheet *sheet = survey->sheet;
    const struct evidence *needs = survey->needs, *unsure = &survey->unsure;
    const char *given = survey->hints.decimal;
    bool has_comma = unsure->cell && strchr(unsure->cell, ',');
    if (given)
        sheet->mark = g_str_equal(given, "comma") ? MARK_COMMA : MARK_POINT;
    else if (needs[MARK_POINT].cell || needs[MARK_COMMA].cell)
        sheet->mark = needs[MARK_POINT].cell ? MARK_POINT : MARK_COMMA;
    else
        sheet->mark = sheet->delimiter == ';' ? MARK_COMMA : MARK_POINT;

    const struct evidence *against = &needs[!sheet->mark], *in_favour = &needs[sheet->mark];
    if (against->cell && given)
        complain("%s, line %" PRIu64 ": '%s' does not fit --decimal %s", sheet->path, against->line,
                 against->cell, given);
    else if (against->cell)
        complain("%s mixes decimal marks: '%s' on line %" PRIu64 ", and '%s' on line %" PRIu64,
                 sheet->path, in_favour->cell, in_favour->line, against->cell, against->line);
    /* With no other clue, only the decimal mark that goes with the delimiter is taken on trust. */
    else if (!given && !in_favour->cell && unsure->cell && has_comma != (sheet->mark == MARK_COMMA))
        complain("%s, line %" PRIu64 ": '%s' could have a decimal mark or a thousands separator; "
                 "give --decimal point or --decimal comma",
                 sheet->path, unsure->line, unsure->cell);
    else
        return true;
    return false;
}

bool sheet_survey(struct sheet *sheet, const char *path, struct sheet_hints hints)
{
    *sheet = (struct sheet){.path = path,
                            .columns = g_array_new(FALSE, FALSE, sizeof(struct sheet_column))};
    g_array_set_clear_func(sheet->columns, clear_column);
    struct survey survey = {.sheet = sheet,
                            .hints = hints,
                            .earliest = {INFINITY, INFINITY},
                            .latest = {-INFINITY, -INFINITY}};
    bool is_sound = find_header(&survey);
    if (is_sound && sheet->columns->len > MAX_COUNTERS + 1) {
        complain("%s has %u columns; the limit is %d counters", path, sheet->columns->len,
                 MAX_COUNTERS);
        is_sound = false;
    }
    is_sound = is_sound && csv_read_rows(path, sheet->delimiter, false, survey_row, &survey) &&
               choose_mark(&survey);
    sheet->earliest = survey.earliest[sheet->mark];
    sheet->latest = survey.latest[sheet->mark];
    g_free(survey.needs[MARK_POINT].cell);
    g_free(survey.needs[MARK_COMMA].cell);
    g_free(survey.unsure.cell);
    return is_sound;
}

void sheet_finish(struct sheet *sheet)
{
    g_array_unref(sheet->columns);
}

struct reading {
    const struct sheet *sheet;
    sheet_function *each;
    void *context;
};

static enum row_verdict read_row(void *context, const struct row *row)
{
    const struct reading *reading = context;
    const struct sheet *sheet = reading->sheet;
    struct number time;
    if (row->line > sheet->last_line)
        return ROW_ENOUGH;
    if (row->line < sheet->first_line || is_comment(row) ||
        !number_parse(time_cell(sheet, row), sheet->mark, &time))
        return ROW_GO_ON;
    long double ns = time.value * sheet->time_unit_ns;
    if (!(fabsl(ns) < LATEST_NS)) {
        complain("%s, line %" PRIu64 ": the time %s is beyond the limit of 73 years", sheet->path,
                 row->line, time_cell(sheet, row));
        return ROW_FAILED;
    }
    return reading->each(reading->context, llroundl(ns), row) ? ROW_GO_ON : ROW_FAILED;
}

bool sheet_read(const struct sheet *sheet, sheet_function *each, void *context)
{
    return csv_read_rows(sheet->path, sheet->delimiter, false, read_row,
                         &(struct reading){sheet, each, context});
}
