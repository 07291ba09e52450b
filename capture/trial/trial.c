/* A trial's beginning, and the matching of its fixes. */
#include "capture/trial/state.h"

#include "capture/hash.h"
#include "capture/platform.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

const struct cap_poison cap_poisons[2] = {
    {.color = {1, 0, 1, 1}, .depth = 0.0625F, .integer = {101, 0, 101, 1}, .stencil = 0xa5},
    {.color = {0, 1, 0, 0}, .depth = 0.9375F, .integer = {0, 90, 0, 0}, .stencil = 0x5a},
};

/* `tilemeter try` names a plan after the run that it is for. */
static bool is_for_this_run(const struct cap_settings *settings)
{
    const char *name = strrchr(settings->trial, '/');
    size_t size = strlen(settings->run);
    return name && strncmp(name + 1, settings->run, size) == 0 &&
           strcmp(name + 1 + size, CAP_PLAN_SUFFIX) == 0;
}

struct cap_trial *cap_trial_open(const struct cap_settings *settings,
                                 const struct cap_process *process,
                                 void (*record)(void *context, const struct cap_trial_event *event),
                                 void *context)
{
    struct cap_plan plan = {0};
    const char *problem = cap_plan_read(&plan, settings->trial);
    struct cap_trial *trial = problem ? NULL : malloc(sizeof(*trial));
    struct cap_fix_state *fixes = trial ? calloc(plan.fixes.count + 1, sizeof(*fixes)) : NULL;
    if (!fixes) {
        cap_warn("cannot use %s as the plan of a trial: %s; the app runs unchanged",
                 settings->trial, problem ? problem : "out of memory");
        cap_plan_finish(&plan);
        free(trial);
        return NULL;
    }
    /* The setting may be left over from earlier work. */
    if (plan.fixes.count && !is_for_this_run(settings))
        cap_warn("this run is a trial: the plan %s changes what the app renders", settings->trial);
    *trial = (struct cap_trial){.plan = plan,
                                .settings = settings,
                                .process = process,
                                .record = record,
                                .context = context,
                                .fixes = fixes};
    pthread_mutex_init(&trial->lock, NULL);
    cap_map_init(&trial->drop_set_numbers);
    cap_map_init(&trial->programs);
    cap_map_init(&trial->images);
    record(context, &(struct cap_trial_event){.kind = CAP_TRIAL_BEGAN,
                                              .values = {plan.mode.poison, plan.mode.hash}});
    return trial;
}

const struct cap_trial_mode *cap_trial_mode(const struct cap_trial *trial)
{
    return &trial->plan.mode;
}

void cap_trial_note(struct cap_trial *trial, enum cap_trial_event_kind kind, uint32_t fix,
                    uint64_t value, const char *text)
{
    trial->record(trial->context, &(struct cap_trial_event){kind, fix, {value}, text});
}

void cap_trial_withdraw(struct cap_trial *trial, uint32_t fix, const char *why)
{
    if (trial->fixes[fix].withdrawn)
        return;
    trial->fixes[fix].withdrawn = true;
    cap_warn("the trial is invalid: in frame %" PRIu64 ", %s; %s is left out of new recordings",
             trial->frame, why, trial->plan.fixes.items[fix].name);
    cap_trial_note(trial, CAP_TRIAL_INVALID, fix, trial->frame, why);
}

void cap_trial_out_of_memory(struct cap_trial *trial)
{
    for (uint32_t fix = 0; fix < trial->plan.fixes.count && !trial->failed; fix++)
        cap_trial_withdraw(trial, fix, "memory ran out");
    trial->failed = true;
}

bool cap_trial_remember(struct cap_map *map, uint64_t key, uint64_t number)
{
    uint64_t *value = malloc(sizeof(*value));
    if (value)
        *value = number;
    enum cap_map_result result = value ? cap_map_add(map, key, value) : CAP_MAP_NO_MEMORY;
    if (result != CAP_MAP_ADDED)
        free(value);
    return result != CAP_MAP_NO_MEMORY;
}

uint64_t cap_trial_recall(struct cap_map *map, uint64_t key)
{
    const uint64_t *value = cap_map_get(map, key);
    return value ? *value : 0;
}

static void note_once(struct cap_trial *trial, bool *noted, enum cap_trial_event_kind kind,
                      uint32_t fix, const char *why)
{
    if (!*noted)
        cap_trial_note(trial, kind, fix, 0, why);
    *noted = true;
}

static void refuse(struct cap_trial *trial, uint32_t fix, const char *why)
{
    note_once(trial, &trial->fixes[fix].refused, CAP_TRIAL_REFUSED, fix, why);
}

void cap_trial_refuse(struct cap_trial *trial, uint32_t fix, const char *why)
{
    pthread_mutex_lock(&trial->lock);
    refuse(trial, fix, why);
    pthread_mutex_unlock(&trial->lock);
}

void cap_trial_unpoisoned(struct cap_trial *trial, uint32_t fix, const char *why)
{
    pthread_mutex_lock(&trial->lock);
    note_once(trial, &trial->fixes[fix].unpoisoned, CAP_TRIAL_UNPOISONED, fix, why);
    pthread_mutex_unlock(&trial->lock);
}

void cap_trial_report_use(struct cap_trial *trial, uint32_t fix, const char *why)
{
    pthread_mutex_lock(&trial->lock);
    cap_trial_withdraw(trial, fix, why);
    pthread_mutex_unlock(&trial->lock);
}

static void add_drop(struct cap_trial *trial, const struct cap_target *target, uint32_t number,
                     struct cap_drops *drops)
{
    const struct cap_trial_fix *fix = &trial->plan.fixes.items[number];
    if (trial->fixes[number].withdrawn || fix->attachment >= target->attachment_count)
        return;
    if (fix->stores && cap_trial_is_blind_to(trial, target->attachments[fix->attachment].image))
        refuse(trial, number, "this time, the image can be read in ways that do not show");
    else if (drops->count == CAP_MAX_DROPS)
        refuse(trial, number, "the pass has too many fixes");
    else
        drops->items[drops->count++] =
            (struct cap_drop){number, fix->attachment, fix->loads, fix->stores, fix->how};
}

bool cap_trial_match(struct cap_trial *trial, const struct cap_recording *recording,
                     struct cap_drops *drops)
{
    drops->count = 0;
    const struct cap_pass *pass = cap_recording_open_pass(recording);
    if (!pass || recording->failed || trial->plan.fixes.count == 0)
        return false;
    struct cap_target target = cap_recording_target(recording, pass);
    struct cap_outline outline = cap_trial_outline(trial->process->api, &target, pass->serial);
    const struct cap_plan_match *end = trial->plan.matches.items + trial->plan.matches.count;
    bool resumes = pass->flags & CAP_PASS_RESUMES;
    uint64_t signatures[CAP_CONTEXTS] = {[CAP_CONTEXT_SEGMENT] = outline.shape};

    pthread_mutex_lock(&trial->lock);
    if (!resumes)
        cap_trial_sign(&trial->history, outline, signatures);
    for (int context = 0; context < (resumes ? CAP_CONTEXT_KEY : CAP_CONTEXTS); context++)
        for (const struct cap_plan_match *match = cap_plan_find(&trial->plan, signatures[context]);
             match && match < end && match->signature == signatures[context]; match++)
            add_drop(trial, &target, match->fix, drops);
    pthread_mutex_unlock(&trial->lock);
    return drops->count > 0;
}

void cap_drops_prune(struct cap_drops *drops)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < drops->count; i++)
        if (drops->items[i].loads || drops->items[i].stores)
            drops->items[kept++] = drops->items[i];
    drops->count = kept;
}

static uint32_t drop_set_number(struct cap_trial *trial, const struct cap_drops *drops)
{
    uint64_t key = XXH3_64bits(drops->items, drops->count * sizeof(drops->items[0])) | 1;
    uint32_t number = (uint32_t)cap_trial_recall(&trial->drop_set_numbers, key);
    if (number)
        return number;
    if (CAP_EXTEND(&trial->drop_sets, drops, 1) &&
        cap_trial_remember(&trial->drop_set_numbers, key, trial->drop_sets.count))
        return trial->drop_sets.count;
    cap_trial_out_of_memory(trial);
    return 0;
}

void cap_trial_apply(struct cap_trial *trial, struct cap_recording *recording,
                     const struct cap_drops *drops)
{
    struct cap_pass *pass = cap_recording_open_pass(recording);
    if (!pass)
        return;
    pthread_mutex_lock(&trial->lock);
    pass->drops = drops->count ? drop_set_number(trial, drops) : 0;
    pthread_mutex_unlock(&trial->lock);
}
