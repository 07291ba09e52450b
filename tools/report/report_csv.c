#include "tools/report/report.h"
#include "tools/report/text.h"
#include "tools/report/words.h"

#include <csv.h>
#include <inttypes.h>
#include <string.h>

static void put_text(const char *text, char end)
{
    g_autofree char *printable = text_printable(text);
    char first = printable[strspn(printable, " ")];
    g_autofree char *cell = g_strconcat(first && strchr("=+-@", first) ? "'" : "", printable, NULL);
    csv_fwrite(stdout, cell, strlen(cell));
    putchar(end);
}

static void put_figure(uint64_t value, bool known)
{
    if (known)
        printf("%" PRIu64, value);
    putchar(',');
}

static void put_pass(const struct stream *stream, const struct pass *pass)
{
    g_autofree char *label = pass_label(pass);
    put_text(stream->process.name, ',');
    put_figure(stream->process.pid, true);
    put_text(cap_api_name(stream->process.api), ',');
    put_text(pass->id, ',');
    put_text(label, ',');
    put_text(kind_name(pass_kind(pass)), ',');
    put_figure(pass->executions, true);
    put_figure(pass->work.draws, true);
    put_figure(pass_counts_groups(pass) ? 0 : pass->work.items,
               pass_counts_groups(pass) || !pass->work.uncounted);
    put_figure(pass->traffic.load_bytes, !pass->traffic.unknown);
    put_figure(pass->traffic.store_bytes, !pass->traffic.unknown);
    put_figure(pass->traffic.resolve_bytes, !pass->traffic.unknown);
    put_figure(pass->traffic.msaa_writeback_bytes, !pass->traffic.unknown);
    put_figure(pass->gpu_ns, pass->timed_executions);

    g_autoptr(GString) hashes = g_string_new(NULL);
    for (guint i = 0; i < pass->shaders->len; i++) {
        g_autofree char *hash =
            text_hash(((struct shader_work *)pass->shaders->pdata[i])->shader->facts.hash);
        g_string_append_printf(hashes, "%s%s", i ? " " : "", hash);
    }
    put_text(hashes->str, '\n');
}

void report_csv(const struct capture *capture)
{
    puts("process,pid,api,id,label,kind,executions,draws,vertices,load_bytes,store_bytes,resolve_"
         "bytes,"
         "msaa_writeback_bytes,gpu_ns,shaders");
    for (guint s = 0; s < capture->streams->len; s++) {
        const struct stream *stream = capture->streams->pdata[s];
        for (guint p = 0; p < stream->passes->len; p++)
            put_pass(stream, stream->passes->pdata[p]);
    }
}
