#include "tools/analysis/stream_summary.h"

#include "tools/analysis/roles.h"
#include "tools/findings/rules.h"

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

static void add_to_typical_frame(struct stream *stream, const struct pass *pass)
{
    if (stream_is_occasional(stream, pass))
        return;
    struct estimate *sum = &stream->estimate;
    const struct estimate *part = &pass->estimate;
    sum->attribute_bytes =
        estimate_sum(sum->attribute_bytes, stream_per_frame(stream, pass, part->attribute_bytes));
    sum->vertex_output_bytes = estimate_sum(
        sum->vertex_output_bytes, stream_per_frame(stream, pass, part->vertex_output_bytes));
    sum->texture_bytes =
        estimate_sum(sum->texture_bytes, stream_per_frame(stream, pass, part->texture_bytes));
    sum->writable_bytes =
        estimate_sum(sum->writable_bytes, stream_per_frame(stream, pass, part->writable_bytes));
    if (pass_kind(pass) != CAP_KIND_RENDER)
        return;
    stream->frame_vertices += stream_per_frame(stream, pass, pass->work.items);
    if (!stream->most_vertices || pass->work.items > stream->most_vertices->work.items)
        stream->most_vertices = pass;
}

static void apply_doubts(struct pass *pass, const char *blind)
{
    for (struct site *site = pass->sites; site < pass->sites + pass->site_count; site++)
        if (blind)
            site->hidden = blind;
        else if (!site->hidden && pass->position_varies && site->twin_differs)
            site->hidden = "frames have different numbers of passes with this key, and another of "
                           "them needs the image";
}

void stream_summarize(struct stream *stream, const GPtrArray *programs, struct stream_doubts doubts)
{
    bool any_unknown_shaders = false;
    for (guint i = 0; i < stream->passes->len; i++) {
        struct pass *pass = stream->passes->pdata[i];
        pass_reduce(pass, programs);
        stream->passes_left_out += pass->traffic.unknown != NULL;
        stream->has_typical_passes |= stream_is_typical(stream, pass);
        any_unknown_shaders |= pass->has_unknown_shaders;
    }
    if (any_unknown_shaders)
        g_ptr_array_add(stream->notes,
                        g_strdup("the shaders of some draws or dispatches are unknown"));
    assign_roles(stream->passes);

    for (guint i = 0; i < stream->passes->len; i++) {
        struct pass *pass = stream->passes->pdata[i];
        apply_doubts(pass, doubts.blind);
        estimate_pass(pass, programs, !doubts.has_unseen_descriptors);
        add_to_typical_frame(stream, pass);
    }
}
