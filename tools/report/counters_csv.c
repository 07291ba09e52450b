#include "tools/report/counters_csv.h"

#include "tools/analysis/replay.h"
#include "tools/progress.h"
#include "tools/report/csv.h"
#include "tools/report/words.h"

/* The last cells of a row, which the values of one sample share. */
struct ending {
    const struct pass *pass; /* NULL for what is unattributed */
    uint64_t frame;
    const char *source;
    GString *cells;
};

struct shares_csv {
    const struct capture *capture;
    bool has_header;
    GString *rows, *start; /* the latter: the cells that the rows of one value share */
    GHashTable *cells;     /* from a pass, or an interned text, to a GString of its cells */
    GArray *endings;       /* struct ending, of the latest value's rows */
    const char *source;    /* of that value */
};

static void free_cells(void *cells)
{
    g_string_free(cells, TRUE);
}

static void clear_ending(void *ending)
{
    free_cells(((struct ending *)ending)->cells);
}

struct shares_csv *shares_csv_new(const struct capture *capture)
{
    progress_yield_to_output();
    struct shares_csv *csv = g_new(struct shares_csv, 1);
    *csv = (struct shares_csv){
        .capture = capture,
        .rows = g_string_new(NULL),
        .start = g_string_new(NULL),
        .cells = g_hash_table_new_full(NULL, NULL, NULL, free_cells),
        .endings = g_array_new(FALSE, FALSE, sizeof(struct ending)),
    };
    g_array_set_clear_func(csv->endings, clear_ending);
    return csv;
}

static void print_header(struct shares_csv *csv)
{
    if (!csv->has_header)
        puts("time_ns,start_ns,counter,value,method,share,amount,frame,pass,label,process,pid,api,"
             "source");
    csv->has_header = true;
}

void shares_csv_finish(struct shares_csv *csv, bool succeeded)
{
    if (succeeded)
        print_header(csv);
    csv_flush(csv->rows);
    g_string_free(csv->rows, TRUE);
    g_array_unref(csv->endings);
    g_string_free(csv->start, TRUE);
    g_hash_table_unref(csv->cells);
    g_free(csv);
}

static const GString *cells_of(struct shares_csv *csv, const char *text,
                               const struct stream *stream, const struct pass *pass)
{
    void *key = pass ? (void *)pass : (void *)text;
    GString *cells = g_hash_table_lookup(csv->cells, key);
    if (cells)
        return cells;
    cells = g_string_new(NULL);
    csv_text(cells, text);
    if (pass) {
        g_autofree char *label = pass_label(pass);
        csv_text(cells, label);
        csv_stream(cells, stream);
    }
    g_hash_table_insert(csv->cells, key, cells);
    return cells;
}

/* After its two times. */
static void start_value(struct shares_csv *csv, const struct counter *counter, double value,
                        enum method method)
{
    print_header(csv);
    csv->source = counter->source;
    csv_append(csv->start, cells_of(csv, counter->name, NULL, NULL));
    csv_real(csv->start, value);
    g_string_append_c(g_string_append(csv->start, method_name(method)), ',');
}

/* For the value's row of this number. `pass` is NULL for what is unattributed. */
static const GString *ending_of(struct shares_csv *csv, guint row, uint64_t frame,
                                const struct stream *stream, const struct pass *pass)
{
    if (row == csv->endings->len)
        g_array_append_vals(csv->endings, &(struct ending){.cells = g_string_new(NULL)}, 1);
    struct ending *ending = &g_array_index(csv->endings, struct ending, row);
    if (ending->pass == pass && ending->frame == frame && ending->source == csv->source)
        return ending->cells;
    *ending = (struct ending){pass, frame, csv->source, g_string_truncate(ending->cells, 0)};
    csv_figure(ending->cells, frame, pass);
    if (pass)
        csv_append(ending->cells, cells_of(csv, pass->id, stream, pass));
    else
        g_string_append(ending->cells, "unattributed,,,,,");
    csv_append(ending->cells, cells_of(csv, csv->source, NULL, NULL));
    return ending->cells;
}

static void print_share(struct shares_csv *csv, double share, double amount, const GString *ending)
{
    csv_append(csv->rows, csv->start);
    csv_real(csv->rows, share);
    csv_real(csv->rows, amount);
    csv_append(csv->rows, ending);
    csv_end_row(csv->rows);
}

static void add_time(GString *row, int64_t ns)
{
    if (ns < 0)
        g_string_append_c(row, '-');
    csv_figure(row, (uint64_t)ABS(ns), true);
}

void shares_csv_sample(void *context, const struct sharing *sharing)
{
    struct shares_csv *csv = context;
    const struct overlap *overlap = sharing->overlap;
    g_string_truncate(csv->start, 0);
    add_time(csv->start, overlap->sample.end_ns);
    add_time(csv->start, overlap->sample.start_ns);
    start_value(csv, sharing->counter, sharing->value, METHOD_OVERLAPPED);
    for (uint32_t i = 0; i < overlap->count; i++) {
        const struct slice *slice = overlap->parts[i].slice;
        print_share(csv, sharing->shares[i], sharing->amounts[i],
                    ending_of(csv, i, slice->frame, csv->capture->streams->pdata[slice->stream],
                              slice->pass));
    }
    if (overlap->idle_ns)
        print_share(csv, sharing->shares[overlap->count], sharing->amounts[overlap->count],
                    ending_of(csv, overlap->count, 0, NULL, NULL));
}

static void print_execution(struct shares_csv *csv, const struct stream *stream,
                            const struct replayed *each)
{
    for (guint i = 0; each->values && i < each->values->len; i++) {
        const struct replayed_value *value = &g_array_index(each->values, struct replayed_value, i);
        g_string_truncate(csv->start, 0);
        csv_figure(csv->start, each->time.end_ns, each->time.start_ns);
        csv_figure(csv->start, each->time.start_ns, each->time.start_ns);
        start_value(csv, &value->series->counter, value->value,
                    value->series->figures[each->pass->index].method);
        print_share(csv, 1, value->value, ending_of(csv, 0, each->frame, stream, each->pass));
    }
}

void shares_csv_executions(struct shares_csv *csv)
{
    for (guint s = 0; s < csv->capture->streams->len; s++) {
        const struct stream *stream = csv->capture->streams->pdata[s];
        if (stream->counters->len == 0)
            continue;
        struct replay *replay = replay_open(stream, REPLAY_EVERYTHING);
        replay_show_progress(replay, "Exporting");
        for (const struct replayed *each; (each = replay_next(replay));)
            print_execution(csv, stream, each);
        replay_close(replay);
    }
}
