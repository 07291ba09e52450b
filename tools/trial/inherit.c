#include "tools/trial/inherit.h"

#include "capture/counters/mali_counters.h"
#include "capture/platform.h"

#include <inttypes.h>

struct counted {
    GPtrArray *names;
    bool isolated, has_run;
};

static void set_default(struct capture_request *request, const char *name, const char *text)
{
    if (!capture_request_text(request, name) && !cap_setting_text(name))
        capture_request_set(request, name, text);
}

static void add_name(struct counted *counted, const char *name)
{
    char *word = g_strcanon(g_strdup(name), G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS, '_');
    if (g_ptr_array_find_with_equal_func(counted->names, word, g_str_equal, NULL))
        g_free(word);
    else
        g_ptr_array_add(counted->names, word);
}

static void on_counter_set(void *context, const struct cap_counter_set *set)
{
    struct counted *counted = context;
    if (set->method == CAP_METHOD_OFFERED || set->count == 0)
        return;
    counted->isolated |= set->method == CAP_METHOD_ISOLATED;
    if (g_str_equal(set->source, CAP_STATISTICS_SOURCE) ||
        g_str_equal(set->source, CAP_MALI_SOURCE))
        add_name(counted, set->source);
    else
        for (uint32_t i = 0; i < set->count; i++)
            add_name(counted, set->counters[i].name);
}

static void on_submit_end(void *context)
{
    ((struct counted *)context)->has_run = true;
}

/* A device declares its counters before it runs anything. */
static void inherit_counters(struct capture_request *request, const struct stream *before)
{
    static const struct cap_visitor visitor = {.counter_set = on_counter_set,
                                               .submit_end = on_submit_end};
    char problem[CAP_PROBLEM_SIZE];
    struct cap_reader *reader = cap_reader_open(before->path, problem);
    if (!reader)
        return;
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    struct counted counted = {.names = names};
    while (!counted.has_run && cap_reader_step(reader, &visitor, &counted))
        ;
    cap_reader_close(reader);

    g_ptr_array_add(names, NULL);
    g_autofree char *list = g_strjoinv(",", (char **)names->pdata);
    if (*list)
        set_default(request, "counters", list);
    if (counted.isolated)
        set_default(request, "counter-method", "isolated");
}

void inherit_settings(struct capture_request *request, const struct stream *before)
{
    const struct frame_rule *rule = &before->frame_rule;
    if (rule->source == FRAMES_FROM_SUBMITS && !rule->inferred)
        set_default(request, "frame-on", "submit");
    uint64_t first = before->process.first_frame;
    g_autofree char *frames =
        g_strdup_printf("%" PRIu64 "-%" PRIu64, first, first + MAX(before->all_frames, 1) - 1);
    if (first)
        set_default(request, "frames", frames);
    inherit_counters(request, before);
}
