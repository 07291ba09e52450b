#include "tools/analysis/stream_summary.h"

#include "tools/analysis/roles.h"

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

static bool has_draws(const struct stream *stream)
{
    for (guint i = 0; i < stream->passes->len; i++) {
        const struct pass *pass = stream->passes->pdata[i];
        if (pass->shaders->len > 0 || pass->has_unknown_shaders)
            return true;
    }
    return false;
}

void stream_add_remarks(struct stream *stream, bool has_all_frames)
{
    if (stream->trial)
        g_ptr_array_insert(stream->notes, 0, trial_log_note(stream->trial));
    if (stream->is_mostly_unframed)
        g_ptr_array_add(stream->notes, g_strdup("most passes ran after the last present, and are "
                                                "in no frame; try --frame-on submit"));
    if (stream->process.api != CAP_API_VULKAN && stream->frames && !has_draws(stream) &&
        stream->frame_rule.source == FRAMES_FROM_PRESENTS && has_all_frames)
        g_ptr_array_add(
            stream->notes,
            g_strdup("the shim saw frames but no draws; if the app does draw, its calls "
                     "go around the shim (RTLD_DEEPBIND, dlmopen or its own copy of GL)"));
}
