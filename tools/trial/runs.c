#include "tools/trial/runs.h"

#include <string.h>

void run_free(void *object)
{
    struct run *run = object;
    g_ptr_array_unref(run->streams);
    capture_free(run->capture);
    g_free(run);
}

/* The sort is stable, so streams with one name stay in the order in which they started. */
static int compare_streams(const void *left, const void *right)
{
    const struct stream *a = *(void *const *)left, *b = *(void *const *)right;
    int order = strcmp(a->process.name, b->process.name);
    return order ? order : (int)a->process.api - (int)b->process.api;
}

struct run *run_new(struct capture *capture, int status)
{
    struct run *run = g_new(struct run, 1);
    *run = (struct run){capture, g_ptr_array_new(), status};
    for (guint i = 0; i < capture->streams->len; i++) {
        struct stream *stream = capture->streams->pdata[i];
        GArray *const *outputs = stream->trial->outputs;
        if (outputs[CAP_OUTPUT_PRESENT]->len || outputs[CAP_OUTPUT_READBACK]->len)
            g_ptr_array_add(run->streams, stream);
    }
    g_ptr_array_sort(run->streams, compare_streams);
    return run;
}

const struct output_log *output_at(const struct run *run, struct output_place place)
{
    if (place.stream >= run->streams->len)
        return NULL;
    const struct stream *stream = run->streams->pdata[place.stream];
    const GArray *outputs = stream->trial->outputs[place.kind];
    return place.index < outputs->len ? &g_array_index(outputs, struct output_log, place.index)
                                      : NULL;
}

bool same_shape(const struct output_log *a, const struct output_log *b)
{
    return a->width == b->width && a->height == b->height && a->pixel_bytes == b->pixel_bytes;
}

bool same_output(const struct output_log *a, const struct output_log *b)
{
    return a && b && a->hash == b->hash && same_shape(a, b);
}

uint64_t output_count(const struct run *run)
{
    uint64_t count = 0;
    for (guint i = 0; i < run->streams->len; i++)
        for (int kind = 0; kind < CAP_OUTPUT_KINDS; kind++)
            count += ((struct stream *)run->streams->pdata[i])->trial->outputs[kind]->len;
    return count;
}
