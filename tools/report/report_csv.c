#include "tools/counters/counter.h"
#include "tools/report/csv.h"
#include "tools/report/report.h"
#include "tools/report/text.h"
#include "tools/report/words.h"

static void add_pass(GString *row, const struct stream *stream, const struct pass *pass)
{
    g_autofree char *label = pass_label(pass);
    csv_stream(row, stream);
    csv_text(row, pass->id);
    csv_text(row, label);
    csv_text(row, kind_name(pass_kind(pass)));
    csv_figure(row, pass->executions, true);
    csv_figure(row, pass->work.draws, true);
    csv_figure(row, pass_counts_groups(pass) ? 0 : pass->work.items,
               pass_counts_groups(pass) || !pass->work.uncounted);
    csv_traffic(row, &pass->traffic);
    csv_figure(row, pass->gpu_ns, pass->timed_executions);

    g_autoptr(GString) hashes = g_string_new(NULL);
    for (guint i = 0; i < pass->shaders->len; i++) {
        g_autofree char *hash =
            text_hash(((struct shader_work *)pass->shaders->pdata[i])->shader->facts.hash);
        g_string_append_printf(hashes, "%s%s", i ? " " : "", hash);
    }
    csv_text(row, hashes->str);
}

static void add_counters(GString *row, const GPtrArray *columns, const struct stream *stream,
                         const struct pass *pass)
{
    for (guint c = 0; c < columns->len; c++) {
        const struct series *series =
            series_named(stream, ((const struct series *)columns->pdata[c])->counter.name);
        const struct counter_figure *figure = series ? &series->figures[pass->index] : NULL;
        csv_real(row, series_value(series, pass));
        g_string_append_printf(row, "%s,",
                               figure && figure->known ? method_name(figure->method) : "");
    }
}

void report_csv(const struct capture *capture)
{
    g_autoptr(GPtrArray) counters = distinct_series(capture->streams);
    g_autoptr(GString) row =
        g_string_new("process,pid,api,id,label,kind,executions,draws,vertices,load_bytes,"
                     "store_bytes,resolve_bytes,msaa_writeback_bytes,gpu_ns,shaders,");
    for (guint c = 0; c < counters->len; c++) {
        const char *name = ((const struct series *)counters->pdata[c])->counter.name;
        g_autofree char *method = g_strconcat("method:", name, NULL);
        csv_counter_heading(row, name);
        csv_text(row, method);
    }
    csv_end_row(row);
    for (guint s = 0; s < capture->streams->len; s++) {
        const struct stream *stream = capture->streams->pdata[s];
        for (guint p = 0; p < stream->passes->len; p++) {
            add_pass(row, stream, stream->passes->pdata[p]);
            add_counters(row, counters, stream, stream->passes->pdata[p]);
            csv_end_row(row);
        }
    }
    csv_flush(row);
}
