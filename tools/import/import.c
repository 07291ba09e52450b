#include "tools/import/job.h"

#include "tools/cli.h"
#include "tools/counters/names.h"
#include "tools/import/input.h"
#include "tools/text_file.h"

#include <inttypes.h>
#include <string.h>

static bool is_listed(char **names, const char *name)
{
    return names && g_strv_contains((const char *const *)names, name);
}

bool job_has_choice_for(const struct job *job, const char *name)
{
    return is_listed(job->options->summed, name) || is_listed(job->options->averaged, name);
}

void job_add_counter(struct job *job, struct counter counter, bool looks_forward)
{
    if (is_listed(job->options->summed, counter.name))
        counter.kind = COUNTER_COUNT;
    else if (is_listed(job->options->averaged, counter.name) && counter.kind == COUNTER_COUNT)
        counter.kind = COUNTER_LEVEL;
    counter_recognise(&counter);
    import_add_counter(job->import, counter, looks_forward);
}

void job_note(struct job *job, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(job->notes, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

static bool has_control_bytes(const unsigned char *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        if (bytes[i] < '\t' || (bytes[i] > '\r' && bytes[i] < 0x1a))
            return true;
    return false;
}

static bool read_any_format(struct job *job)
{
    struct input input;
    unsigned char start[4096] = {0};
    if (!input_open(&input, job->path))
        return false;
    size_t size = input_read(&input, start, sizeof(start));
    input_close(&input);
    if (input.failed)
        return false;
    if (size == 0)
        complain("%s is empty", job->path);
    else if (byte_order_mark_of(start, size).is_utf16 || !has_control_bytes(start, size))
        return read_csv(job);
    else if (start[0] == '\n')
        return read_perfetto(job);
    else if (!memcmp(start, "PK", 2) || !memcmp(start, "\xd0\xcf", 2))
        complain("%s is a workbook or a zip archive; save it as CSV, or unpack it", job->path);
    else
        complain("%s is neither a Perfetto trace nor text in UTF-8, or in UTF-16 with a byte-order "
                 "mark",
                 job->path);
    return false;
}

static bool has_all_of(const struct job *job, char **names)
{
    const GArray *counters = job->import->counters;
    for (; names && *names; names++) {
        guint c = 0;
        while (c < counters->len &&
               !g_str_equal(g_array_index(counters, struct counter, c).name, *names))
            c++;
        if (c == counters->len) {
            complain("%s has no counter '%s'", job->path, *names);
            return false;
        }
    }
    return true;
}

static bool attribute(struct job *job, sharing_function *each, void *context)
{
    struct import *import = job->import;
    struct samples *samples = import_samples(import);
    struct attribution *attribution = attribution_new(job->capture, samples, import);
    bool has_met = attribution_has_met(attribution);
    if (import->stages)
        job_note(job,
                 "%" PRIu64 " of %" PRIu64 " render stages with our labels were joined to passes",
                 attribution_joined_stages(attribution), import->stages);
    /* Before any output, whose reader may go away. */
    bool is_kept = has_met && import_keep(import, job->capture);
    if (is_kept)
        job_note(job, "later reports use it too, until %s is deleted", import->path);
    if (has_met)
        attribution_apply(attribution, each, context);
    else
        complain_of_ranges(job);
    if (is_kept)
        attribution_keep(attribution);
    attribution_free(attribution);
    samples->free(samples);
    return has_met;
}

GPtrArray *import_file(const struct capture *capture, const char *path,
                       const struct import_options *options, sharing_function *each, void *context)
{
    g_autofree char *name = g_path_get_basename(path);
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    struct job job = {capture, path, options, import_new(name), notes, false, false};
    bool is_done = import_begin(job.import, capture) && read_any_format(&job) &&
                   has_all_of(&job, options->averaged) && has_all_of(&job, options->summed) &&
                   align_import(&job) && attribute(&job, each, context);
    import_free(job.import);
    return is_done ? g_steal_pointer(&notes) : NULL;
}

bool import_into_run(const char *directory, const char *run, const char *path)
{
    struct capture *capture = capture_load_passes(directory, run);
    if (!capture)
        return false;
    g_autoptr(GPtrArray) notes =
        import_file(capture, path, &(struct import_options){0}, NULL, NULL);
    for (guint i = 0; notes && i < notes->len; i++)
        complain("%s", (char *)notes->pdata[i]);
    capture_free(capture);
    return notes != NULL;
}
