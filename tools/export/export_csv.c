#include "tools/export/export.h"

#include "tools/counters/counter.h"
#include "tools/progress.h"
#include "tools/report/csv.h"
#include "tools/report/words.h"

#include <math.h>

/* The cells of a pass's latest texts. */
struct pass_cells {
    GString *label, *rest;
};

struct rows {
    const struct stream *stream;
    const GPtrArray *counters; /* struct series, one for each column */
    struct pass_cells *passes;
    GString *row;
};

static void add_text_cells(struct rows *rows, const struct exported *each)
{
    const struct pass *pass = each->replayed->pass;
    struct pass_cells *known = &rows->passes[pass->index];
    if (!known->label)
        *known = (struct pass_cells){g_string_new(NULL), g_string_new(NULL)};
    if (each->has_new_label)
        csv_text(g_string_truncate(known->label, 0), each->label);
    if (each->has_new_shaders) {
        csv_text(g_string_truncate(known->rest, 0), kind_name(pass_kind(pass)));
        csv_text(known->rest, each->shaders);
        csv_stream(known->rest, rows->stream);
    }
    csv_append(rows->row, known->label);
    csv_append(rows->row, known->rest);
}

/* Values mostly come in the order of the columns, so `likely` is tried first. */
static double value_named(const GArray *values, const char *interned_name, guint likely)
{
    const struct replayed_value *all = values ? (const struct replayed_value *)values->data : NULL;
    if (values && likely < values->len && all[likely].series->counter.name == interned_name)
        return all[likely].value;
    for (guint i = 0; values && i < values->len; i++)
        if (all[i].series->counter.name == interned_name)
            return all[i].value;
    return NAN;
}

static void print_row(void *context, const struct exported *exported)
{
    struct rows *rows = context;
    const struct replayed *each = exported->replayed;
    GString *row = rows->row;
    if (!each->pass)
        return;
    csv_figure(row, each->frame, true);
    g_string_append_c(g_string_append(row, each->pass->id), ',');
    csv_figure(row, each->time.start_ns, each->time.start_ns);
    csv_figure(row, each->time.end_ns, each->time.start_ns);
    csv_figure(row, each->host_ns, true);
    csv_figure(row, each->device, true);
    csv_figure(row, each->queue, true);
    csv_figure(row, each->serial, true);
    csv_figure(row, exported->draws, true);
    csv_figure(row, exported->vertices, exported->vertices != CAP_UNKNOWN);
    csv_traffic(row, &each->traffic);
    add_text_cells(rows, exported);
    for (guint c = 0; c < rows->counters->len; c++)
        csv_real(row, value_named(each->values,
                                  ((struct series *)rows->counters->pdata[c])->counter.name, c));
    csv_end_row(row);
}

void export_csv(const struct capture *capture, struct frame_range frames)
{
    progress_yield_to_output();
    g_autoptr(GPtrArray) counters = distinct_series(capture->streams);
    g_autoptr(GString) row = g_string_new(
        "frame,pass,start_ns,end_ns,submit_ns,device,queue,serial,draws,vertices,load_bytes,"
        "store_bytes,resolve_bytes,msaa_writeback_bytes,label,kind,shaders,process,pid,api,");
    for (guint c = 0; c < counters->len; c++)
        csv_counter_heading(row, ((struct series *)counters->pdata[c])->counter.name);
    csv_end_row(row);

    for (guint s = 0; s < capture->streams->len; s++) {
        const struct stream *stream = capture->streams->pdata[s];
        struct rows rows = {stream, counters, g_new0(struct pass_cells, stream->passes->len), row};
        export_stream(stream, frames, print_row, &rows);
        for (guint p = 0; p < stream->passes->len; p++) {
            if (!rows.passes[p].label)
                continue;
            g_string_free(rows.passes[p].label, TRUE);
            g_string_free(rows.passes[p].rest, TRUE);
        }
        g_free(rows.passes);
    }
    csv_flush(row);
}
