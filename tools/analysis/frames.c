#include "tools/analysis/frames.h"

#include "capture/hash.h"
#include "capture/reader.h"
#include "tools/progress.h"

#include <glib.h>

/* The period is sought in the first submits only, which bounds time and memory. */
enum { WINDOW = 16384, LONGEST_PERIOD = 512 };

struct survey {
    bool has_frames;
    enum cap_frame_cause cause;
    uint32_t count;
    uint64_t signatures[WINDOW]; /* of each submit's keys */
    uint32_t last_keys[WINDOW];
    /* The second reading counts the anchor in these submits. */
    uint32_t first_counted, end_counted, anchor, anchors;
};

static void survey_execution(void *context, const struct cap_execution *execution)
{
    struct survey *survey = context;
    uint32_t key = execution->target->target.key, submit = survey->count;
    if (submit < WINDOW) {
        survey->signatures[submit] = cap_hash_mix(survey->signatures[submit] + 1, key);
        survey->last_keys[submit] = key;
    }
    survey->anchors +=
        submit >= survey->first_counted && submit < survey->end_counted && key == survey->anchor;
}

static void survey_submit(void *context)
{
    struct survey *survey = context;
    survey->count += survey->count < WINDOW;
}

static void survey_frame(void *context, enum cap_frame_cause cause, uint64_t host_ns)
{
    struct survey *survey = context;
    (void)host_ns;
    survey->has_frames = true;
    survey->cause = cause;
}

/* Returns whether it reached the clean end of the file. */
static bool read_survey(const char *path, struct survey *survey)
{
    struct cap_visitor visitor = {.detail = CAP_READS_TARGETS,
                                  .execution = survey_execution,
                                  .submit_end = survey_submit,
                                  .frame = survey_frame};
    char problem[CAP_PROBLEM_SIZE];
    struct cap_reader *reader = cap_reader_open(path, problem);
    if (!reader)
        return false;
    survey->count = 0;
    struct progress progress = progress_start("Looking for frames", cap_reader_size(reader));
    while (!survey->has_frames && (!survey->end_counted || survey->count < survey->end_counted) &&
           cap_reader_step(reader, &visitor, survey)) {
        if (survey->count == WINDOW)
            visitor.detail = CAP_READS_FRAMES;
        progress_tick(&progress, cap_reader_offset(reader));
    }
    progress_clear(&progress);
    bool clean = !cap_reader_problem(reader);
    cap_reader_close(reader);
    return clean;
}

/* The submits that lie in stretches of at least two whole periods. */
struct repetition {
    uint32_t period, covered;
    uint32_t first_start, longest_start, longest_end;
};

static struct repetition measure(const struct survey *survey, uint32_t period)
{
    struct repetition found = {.period = period};
    uint32_t covered_until = 0;
    for (uint32_t start = 0, next = 0; next + period <= survey->count; next++) {
        uint32_t end = next + period;
        if (end < survey->count && survey->signatures[next] == survey->signatures[end])
            continue;
        if (next - start >= period) {
            if (found.covered == 0)
                found.first_start = start;
            found.covered += end - MAX(start, covered_until);
            covered_until = end;
            if (end - start > found.longest_end - found.longest_start) {
                found.longest_start = start;
                found.longest_end = end;
            }
        }
        start = next + 1;
    }
    return found;
}

static struct frame_rule choose_rule(const char *path, struct survey *survey)
{
    bool clean = read_survey(path, survey);
    if (survey->has_frames || survey->count == 0)
        return (struct frame_rule){.source = survey->cause == CAP_FRAME_SUBMIT
                                                 ? FRAMES_FROM_SUBMITS
                                                 : FRAMES_FROM_PRESENTS};

    struct repetition best = {0};
    for (uint32_t period = 1; period <= MIN(LONGEST_PERIOD, survey->count / 2); period++) {
        struct repetition found = measure(survey, period);
        if (found.covered > best.covered)
            best = found;
    }
    if (best.covered < (survey->count + 1) / 2)
        return (struct frame_rule){.source = FRAMES_FROM_SUBMITS, .inferred = true};

    /* An app's first frame often differs, but its last is whole: so frames are aligned to the end
     * of the stretch, unless we did not see that end. */
    bool saw_end = best.longest_end < survey->count || (clean && survey->count < WINDOW);
    survey->end_counted = saw_end ? best.longest_end : best.longest_start + best.period;
    survey->first_counted = survey->end_counted - best.period;
    survey->anchor = survey->last_keys[survey->end_counted - 1];
    read_survey(path, survey);
    return (struct frame_rule){
        FRAMES_FROM_PERIOD, true, best.period, survey->anchor, survey->anchors, best.first_start};
}

struct frame_rule frame_rule_of(const char *path)
{
    struct survey *survey = g_new0(struct survey, 1);
    struct frame_rule rule = choose_rule(path, survey);
    g_free(survey);
    return rule;
}

const char *frame_source_name(enum frame_source source)
{
    return source == FRAMES_FROM_PRESENTS ? "present"
           : source == FRAMES_FROM_PERIOD ? "period"
                                          : "submit";
}

bool frame_splitter_submit(struct frame_splitter *splitter)
{
    const struct frame_rule *rule = &splitter->rule;
    if (!rule->inferred)
        return false;
    splitter->submits_in_frame += ++splitter->submits > rule->lead_in;
    /* If the app has gone on to other work, frames must still end. */
    bool overdue = splitter->submits_in_frame >= 4 * rule->period;
    if (rule->source == FRAMES_FROM_PERIOD &&
        splitter->anchors_in_frame < rule->anchors_per_frame && !overdue)
        return false;
    splitter->submits_in_frame = splitter->anchors_in_frame = 0;
    return true;
}
