#include "tools/compare/diff.h"

#include "tools/compare/caveats.h"
#include "tools/compare/stream_diff.h"

const char *change_name(enum change change)
{
    return (const char *[CHANGE_COUNT]){"grew",    "came", "shrank", "went",
                                        "shifted", "same", "unknown"}[change];
}

/* Launchers and forked children leave streams without passes, which count only if all are so. */
static GPtrArray *working_streams(const struct capture *capture)
{
    GPtrArray *streams = g_ptr_array_new();
    for (guint i = 0; i < capture->streams->len; i++) {
        struct stream *stream = capture->streams->pdata[i];
        if (stream->passes->len || i == 0)
            g_ptr_array_add(streams, stream);
    }
    return streams;
}

static bool same_api(const struct stream *a, const struct stream *b)
{
    return a->process.api == b->process.api;
}

static bool same_program(const struct stream *a, const struct stream *b)
{
    return same_api(a, b) && g_str_equal(a->process.name, b->process.name);
}

/* A program can run twice, to probe the GPU and then to draw, and not always in that order. */
static bool same_program_and_size(const struct stream *a, const struct stream *b)
{
    return same_program(a, b) && a->passes->len == b->passes->len;
}

/* In order of their start. Takes the pairs out of both lists. */
static void pair_streams(struct diff *diff, GPtrArray *before, GPtrArray *after,
                         bool (*alike)(const struct stream *, const struct stream *))
{
    for (guint b = 0; b < before->len;) {
        guint a = 0;
        while (a < after->len && !alike(before->pdata[b], after->pdata[a]))
            a++;
        if (a == after->len)
            b++;
        else
            g_ptr_array_add(diff->streams, stream_diff_new(g_ptr_array_steal_index(before, b),
                                                           g_ptr_array_steal_index(after, a)));
    }
}

static int compare_weights(const void *left, const void *right)
{
    const struct stream_diff *a = *(void *const *)left, *b = *(void *const *)right;
    uint64_t first = MAX(a->before->frame_total, a->after->frame_total),
             second = MAX(b->before->frame_total, b->after->frame_total);
    return (first < second) - (first > second);
}

static void add_notes(struct diff *diff)
{
    add_gaps(diff->before, "before: ", diff->notes);
    add_gaps(diff->after, "after: ", diff->notes);
    add_remarks(diff->before, "before: ", diff->notes);
    add_remarks(diff->after, "after: ", diff->notes);
    for (guint i = 0; i < diff->streams->len; i++) {
        const struct stream_diff *pair = diff->streams->pdata[i];
        if (pair->fixed_findings->len)
            add_blind_spots(pair->after, "after: ", diff->notes);
        if (pair->new_findings->len)
            add_blind_spots(pair->before, "before: ", diff->notes);
        if (pair->delta.time_known && !g_str_equal(pair->before->device, pair->after->device))
            g_ptr_array_add(diff->notes,
                            g_strdup_printf("the GPU times are from different devices: %s, then %s",
                                            pair->before->device, pair->after->device));
    }
}

struct diff *diff_new(const struct capture *before, const struct capture *after)
{
    struct diff *diff = g_new(struct diff, 1);
    *diff = (struct diff){before, after, g_ptr_array_new_with_free_func(stream_diff_free),
                          g_ptr_array_new_with_free_func(g_free)};
    g_autoptr(GPtrArray) from = working_streams(before), to = working_streams(after);
    pair_streams(diff, from, to, same_program_and_size);
    pair_streams(diff, from, to, same_program);
    pair_streams(diff, from, to, same_api);
    /* A port from one API to the other. */
    if (diff->streams->len == 0 && from->len == 1 && to->len == 1)
        g_ptr_array_add(diff->streams, stream_diff_new(g_ptr_array_steal_index(from, 0),
                                                       g_ptr_array_steal_index(to, 0)));
    g_ptr_array_sort(diff->streams, compare_weights);
    for (guint i = 0; i < from->len; i++)
        g_ptr_array_add(diff->streams, stream_diff_new(from->pdata[i], NULL));
    for (guint i = 0; i < to->len; i++)
        g_ptr_array_add(diff->streams, stream_diff_new(NULL, to->pdata[i]));
    add_notes(diff);
    return diff;
}

void diff_free(struct diff *diff)
{
    g_ptr_array_unref(diff->streams);
    g_ptr_array_unref(diff->notes);
    g_free(diff);
}
