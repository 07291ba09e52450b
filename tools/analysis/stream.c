#include "tools/analysis/stream.h"

#include "tools/counters/counter.h"
#include "tools/findings/rules.h"

struct stream *stream_new(const char *path, const struct cap_process *process)
{
    struct stream *stream = g_new0(struct stream, 1);
    stream->path = g_strdup(path);
    stream->process = *process;
    stream->complete = true;
    stream->notes = g_ptr_array_new_with_free_func(g_free);
    stream->gaps = g_ptr_array_new();
    stream->unknown_extensions = g_ptr_array_new_with_free_func(g_free);
    stream->all_passes = g_ptr_array_new_with_free_func(pass_free);
    stream->passes = g_ptr_array_new();
    stream->findings = g_ptr_array_new_with_free_func(finding_free);
    stream->counters = g_ptr_array_new_with_free_func(series_free);
    return stream;
}

void stream_free(void *object)
{
    struct stream *stream = object;
    g_ptr_array_unref(stream->findings);
    g_ptr_array_unref(stream->counters);
    g_ptr_array_unref(stream->passes);
    g_ptr_array_unref(stream->all_passes);
    g_ptr_array_unref(stream->gaps);
    g_ptr_array_unref(stream->notes);
    g_ptr_array_unref(stream->unknown_extensions);
    timeline_free(stream->timeline);
    trial_log_free(stream->trial);
    g_free(stream->path);
    g_free(stream->device);
    g_free(stream);
}

uint64_t stream_per_frame(const struct stream *stream, const struct pass *pass, uint64_t figure)
{
    if (stream_is_typical(stream, pass) || figure == CAP_UNKNOWN)
        return figure;
    return (uint64_t)((double)figure * ((double)pass->executions / (double)stream->frames) + 0.5);
}

static gboolean has_same_reason(const void *a, const void *b)
{
    return ((const struct site *)a)->hidden == ((const struct site *)b)->hidden;
}

GPtrArray *stream_blind_spots(const struct stream *stream)
{
    GPtrArray *sites = g_ptr_array_new();
    for (guint p = 0; p < stream->passes->len; p++) {
        const struct pass *pass = stream->passes->pdata[p];
        for (uint32_t i = 0; i < pass->site_count && !pass->is_ambiguous; i++) {
            struct site *site = &pass->sites[i];
            if (site->hidden && site_fate(site, attachment_of(site)) == FATE_UNKNOWN &&
                !g_ptr_array_find_with_equal_func(sites, site, has_same_reason, NULL))
                g_ptr_array_add(sites, site);
        }
    }
    return sites;
}
