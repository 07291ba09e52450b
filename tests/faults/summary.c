#include "tests/faults/summary.h"

#include "capture/hash.h"
#include "capture/reader.h"

#include <glob.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

static void mix(struct summary *summary, uint64_t value)
{
    summary->digest = cap_hash_mix(summary->digest, value);
}

static void mix_text(struct summary *summary, const char *text)
{
    mix(summary, text ? XXH3_64bits(text, strlen(text)) : 0);
}

static void on_gap(void *context, const char *what)
{
    struct summary *summary = context;
    summary->excuses = text_format("%.1500s[%s]", summary->excuses.chars, what);
}

static void on_counter_set(void *context, const struct cap_counter_set *set)
{
    if (set->problem)
        on_gap(context, set->problem);
}

static void on_shader(void *context, const struct cap_shader *shader)
{
    mix(context, shader->hash);
}

static void on_image(void *context, const struct cap_image *image)
{
    mix(context, (uint64_t)image->width << 32 | image->traits);
}

static void on_image_event(void *context, uint64_t image, enum cap_image_event event)
{
    mix(context, image << 8 | event);
}

static void on_execution(void *context, const struct cap_execution *execution)
{
    struct summary *summary = context;
    const struct cap_target *target = &execution->target->target;
    summary->executions++;
    mix(summary, target->key);
    for (uint32_t i = 0; i < target->attachment_count; i++) {
        const struct cap_attachment *attachment = &target->attachments[i];
        mix(summary, attachment->pixels << 16 | attachment->events);
        mix_text(summary, cap_target_text(target, attachment->name));
    }
    for (uint32_t i = 0; i < execution->work->work.count; i++) {
        const struct cap_tally *tally = &execution->work->work.tallies[i];
        summary->draws += tally->draws;
        mix(summary, (uint64_t)tally->program << 32 | tally->vertex_size);
    }
    mix(summary, execution->accesses ? execution->accesses->accesses.count : 0);
    mix_text(summary, execution->label ? execution->label->label.outer : NULL);
}

static void on_time(void *context, uint64_t execution, struct cap_time time)
{
    (void)execution;
    ((struct summary *)context)->times += time.start_ns != 0;
}

static void on_pass_counters(void *context, uint64_t execution, struct cap_values values,
                             enum cap_uncounted why)
{
    (void)execution;
    struct summary *summary = context;
    bool is_known = false;
    for (uint32_t i = 0; why == CAP_COUNTED && i < values.count; i++)
        is_known |= !isnan(values.items[i]);
    ++*(is_known ? &summary->counted : &summary->uncounted);
}

static void on_sample(void *context, struct cap_time time, struct cap_values values)
{
    (void)time, (void)values;
    ((struct summary *)context)->samples++;
}

static void on_frame(void *context, enum cap_frame_cause cause, uint64_t host_ns)
{
    (void)cause, (void)host_ns;
    ((struct summary *)context)->frames++;
}

struct summary summary_of(const char *pattern)
{
    static const struct cap_visitor visitor = {
        .gap = on_gap,
        .counter_set = on_counter_set,
        .shader = on_shader,
        .image = on_image,
        .image_event = on_image_event,
        .execution = on_execution,
        .time = on_time,
        .pass_counters = on_pass_counters,
        .counter_sample = on_sample,
        .frame = on_frame,
    };
    glob_t files;
    struct summary summary = {.exists = glob(pattern, 0, NULL, &files) == 0};
    if (!summary.exists)
        return summary;
    require(files.gl_pathc == 1);
    char problem[CAP_PROBLEM_SIZE];
    struct cap_reader *reader = cap_reader_open(files.gl_pathv[0], problem);
    if (!reader)
        fail_test("%s: %s", files.gl_pathv[0], problem);
    while (cap_reader_step(reader, &visitor, &summary))
        ;
    summary.ends_cleanly = !cap_reader_problem(reader);
    cap_reader_close(reader);
    globfree(&files);
    return summary;
}

bool summary_is_complete(const struct summary *summary)
{
    return summary->ends_cleanly && !summary->excuses.chars[0];
}

struct text summary_text(const struct summary *summary)
{
    return text_format("%s, %" PRIu64 " frames, %" PRIu64 " executions, %" PRIu64 " draws, %" PRIu64
                       " times, %" PRIu64 " counted, %" PRIu64 " not, %" PRIu64 " samples %.1500s",
                       !summary->exists        ? "no capture"
                       : summary->ends_cleanly ? "a clean end"
                                               : "cut short",
                       summary->frames, summary->executions, summary->draws, summary->times,
                       summary->counted, summary->uncounted, summary->samples,
                       summary->excuses.chars);
}
