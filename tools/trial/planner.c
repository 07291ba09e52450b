#include "tools/trial/planner.h"

#include "tools/cli.h"
#include "tools/trial/fixes.h"
#include "tools/trial/sightings.h"

#include <inttypes.h>
#include <string.h>

/* A pass with more histories than these is recorded in no steady order. */
enum { MAX_HISTORIES = 8 };

struct planner {
    struct sightings sightings;
    GHashTable *wanted, *possible; /* from a pass to an array of its struct planned_fix */
};

static void free_fix(void *object)
{
    struct planned_fix *planned = object;
    g_free(planned->obstacle);
    g_array_unref(planned->signatures);
    g_free(planned);
}

static void index_fix(GHashTable *index, struct planned_fix *planned)
{
    GPtrArray *fixes = g_hash_table_lookup(index, planned->finding->pass);
    if (!fixes)
        g_hash_table_insert(index, (void *)planned->finding->pass, fixes = g_ptr_array_new());
    g_ptr_array_add(fixes, planned);
}

static bool has_fix(GHashTable *index, const struct pass *pass, const struct cap_trial_fix *fix)
{
    const GPtrArray *fixes = g_hash_table_lookup(index, pass);
    for (guint i = 0; fixes && i < fixes->len; i++) {
        const struct cap_trial_fix *own = &((struct planned_fix *)fixes->pdata[i])->fix;
        if (own->attachment == fix->attachment && own->how == fix->how &&
            !(fix->loads & ~own->loads) && !(fix->stores & ~own->stores))
            return true;
    }
    return false;
}

static const struct sighting *all_with(const struct planner *planner, const struct sighting *one)
{
    return g_hash_table_lookup(planner->sightings.by_signature, &one->signature);
}

/* A pass under the same signature that must not get the fix, or NULL. */
static const struct sighting *rival_of(const struct planner *planner, const struct sighting *own,
                                       const struct cap_trial_fix *fix, bool only_unsampled)
{
    for (const struct sighting *other = all_with(planner, own); other; other = other->next)
        if (!(only_unsampled && other->is_sampled) && !has_fix(planner->wanted, other->pass, fix))
            return other;
    return NULL;
}

static int compare_executions(const void *left, const void *right)
{
    const struct sighting *a = *(void *const *)left, *b = *(void *const *)right;
    return (a->executions < b->executions) - (a->executions > b->executions);
}

/* The signatures in one context that are safe for a fix. */
struct choice {
    GPtrArray *safe;              /* struct sighting */
    double share;                 /* of the pass's executions that they cover */
    const struct sighting *rival; /* of the commonest signature that is not safe */
};

static struct choice choose_in(const struct planner *planner, GPtrArray *seen, int context,
                               const struct cap_trial_fix *fix)
{
    struct choice choice = {.safe = g_ptr_array_new()};
    uint64_t covered = 0, all = 0;
    g_ptr_array_sort(seen, compare_executions);
    for (guint i = 0; i < seen->len; i++) {
        struct sighting *own = seen->pdata[i];
        all += own->executions;
        if (context > CAP_CONTEXT_KEY && choice.safe->len == MAX_HISTORIES)
            continue;
        const struct sighting *rival = rival_of(planner, own, fix, false);
        choice.rival = choice.rival ? choice.rival : rival;
        if (!rival) {
            g_ptr_array_add(choice.safe, own);
            /* A history that was seen once may be chance. */
            covered += context <= CAP_CONTEXT_KEY || own->executions > 1 ? own->executions : 0;
        }
    }
    choice.share = all ? (double)covered / (double)all : 0;
    return choice;
}

/* Histories cannot rule out a pass that first ran after they were sampled. */
static bool has_unsampled_rival(const struct planner *planner, const struct pass_sightings *seen,
                                const struct cap_trial_fix *fix)
{
    const GPtrArray *by_key = seen->in_context[CAP_CONTEXT_KEY];
    for (guint i = 0; i < by_key->len; i++)
        if (rival_of(planner, by_key->pdata[i], fix, true))
            return true;
    return false;
}

static char *describe_rival(const struct planner *planner, const struct planned_fix *planned,
                            const struct sighting *rival)
{
    const char *id = rival->pass->id;
    if (has_fix(planner->possible, rival->pass, &planned->fix))
        return g_strdup_printf("it depends on the same fix in %s, which it cannot be told from: "
                               "select both",
                               id);
    for (const struct sighting *own = all_with(planner, rival); own; own = own->next)
        if (own->pass == planned->finding->pass && own->serial == rival->serial &&
            g_ptr_array_find(planned->stream->all_passes, rival->pass, NULL))
            return g_strdup_printf("its command buffer also serves %s, whose data is live", id);
    return g_strdup_printf("ambiguous match: when it begins recording it looks like %s, whose "
                           "data may be live",
                           id);
}

static void take_choice(const struct planner *planner, struct planned_fix *planned,
                        const GPtrArray *safe)
{
    g_autoptr(GHashTable) passes = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < safe->len; i++) {
        const struct sighting *own = safe->pdata[i];
        g_array_append_val(planned->signatures, own->signature);
        for (const struct sighting *twin = all_with(planner, own); twin; twin = twin->next)
            g_hash_table_add(passes, (void *)twin->pass);
    }
    planned->twins = g_hash_table_size(passes) - 1;
}

/* Takes the plainest context that covers the most executions. */
static void choose_signatures(const struct planner *planner, struct planned_fix *planned)
{
    const struct pass_sightings *seen =
        g_hash_table_lookup(planner->sightings.by_pass, planned->finding->pass);
    if (!seen) {
        planned->obstacle = g_strdup("the capture could not be read a second time");
        return;
    }
    int first = seen->has_segments ? CAP_CONTEXT_SEGMENT : CAP_CONTEXT_KEY;
    bool uses_history = !seen->has_segments && !has_unsampled_rival(planner, seen, &planned->fix);
    struct choice best = choose_in(planner, seen->in_context[first], first, &planned->fix);
    const struct sighting *rival = best.rival;
    for (int context = first + 1; uses_history && context < CAP_CONTEXTS && best.share < 1;
         context++) {
        struct choice next = choose_in(planner, seen->in_context[context], context, &planned->fix);
        rival = next.rival ? next.rival : rival;
        g_ptr_array_unref(next.share > best.share ? best.safe : next.safe);
        best = next.share > best.share ? next : best;
    }
    if (best.share > 0.5 || !rival)
        take_choice(planner, planned, best.safe);
    else
        planned->obstacle = describe_rival(planner, planned, rival);
    g_ptr_array_unref(best.safe);
}

static bool names(const char *item, const struct finding *finding)
{
    return g_str_equal(item, finding->rule) || g_str_equal(item, finding->pass->id);
}

static bool is_selected(char *const *only, const struct finding *finding)
{
    for (char *const *item = only; item && *item; item++)
        if (names(*item, finding))
            return true;
    return !only;
}

static bool check_selection(const GPtrArray *all, char *const *only)
{
    for (char *const *item = only; item && *item; item++) {
        bool known = is_trial_rule(*item);
        for (guint i = 0; i < all->len && !known; i++)
            known = names(*item, ((const struct planned_fix *)all->pdata[i])->finding);
        if (!known) {
            complain("--only must be dead-store, needless-load, msaa-writeback or the ID of a pass "
                     "with such a finding, not '%s'",
                     *item);
            return false;
        }
    }
    return true;
}

static GPtrArray *list_fixes(const struct capture *capture)
{
    GPtrArray *all = g_ptr_array_new_with_free_func(free_fix);
    for (guint s = 0; s < capture->streams->len; s++) {
        const struct stream *stream = capture->streams->pdata[s];
        for (guint f = 0; f < stream->findings->len; f++) {
            const struct finding *finding = stream->findings->pdata[f];
            if (!is_trial_rule(finding->rule) && !finding->dead_stores)
                continue;
            struct planned_fix *planned = g_new(struct planned_fix, 1);
            *planned =
                (struct planned_fix){.stream = stream,
                                     .finding = finding,
                                     .signatures = g_array_new(FALSE, FALSE, sizeof(uint64_t))};
            plan_fix(planned);
            g_ptr_array_add(all, planned);
        }
    }
    return all;
}

/* Over Zink or ANGLE, both streams show the same work. */
static void leave_vulkan_to_gl(const GPtrArray *fixes, uint32_t pid)
{
    for (guint i = 0; i < fixes->len; i++) {
        struct planned_fix *planned = fixes->pdata[i];
        if (!planned->obstacle && planned->stream->process.api == CAP_API_VULKAN &&
            planned->stream->process.pid == pid)
            planned->obstacle = g_strdup("the GL driver makes this pass, and the GL fixes change "
                                         "what it makes: try it with --only");
    }
}

static GHashTable *index_new(void)
{
    return g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
}

static void match_fixes(struct trial_plan *plan, struct capture *capture, char *const *only)
{
    struct planner planner = {.wanted = index_new(), .possible = index_new()};
    for (guint i = 0; i < plan->fixes->len; i++) {
        const struct planned_fix *planned = plan->fixes->pdata[i];
        if (!planned->obstacle && is_selected(only, planned->finding) &&
            stream_runs_on_vulkan(planned->stream))
            leave_vulkan_to_gl(plan->fixes, planned->stream->process.pid);
    }
    for (guint i = 0; i < plan->fixes->len; i++) {
        struct planned_fix *planned = plan->fixes->pdata[i];
        if (!planned->obstacle)
            index_fix(planner.possible, planned);
        if (!planned->obstacle && is_selected(only, planned->finding))
            index_fix(planner.wanted, planned);
    }
    sightings_init(&planner.sightings, capture);
    for (guint i = 0; i < plan->fixes->len; i++) {
        struct planned_fix *planned = plan->fixes->pdata[i];
        if (!planned->obstacle && is_selected(only, planned->finding))
            choose_signatures(&planner, planned);
        if (planned->signatures->len)
            planned->number = plan->applied++;
    }
    GHashTableIter unread;
    g_hash_table_iter_init(&unread, planner.sightings.unread);
    for (void *binding; g_hash_table_iter_next(&unread, &binding, NULL);)
        g_array_append_vals(plan->unread, binding, 1);
    sightings_finish(&planner.sightings);
    g_hash_table_unref(planner.wanted);
    g_hash_table_unref(planner.possible);
}

struct trial_plan *trial_plan_new(struct capture *capture, char *const *only)
{
    struct trial_plan *plan = g_new0(struct trial_plan, 1);
    plan->fixes = list_fixes(capture);
    plan->unread = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    if (!check_selection(plan->fixes, only)) {
        trial_plan_free(plan);
        return NULL;
    }
    match_fixes(plan, capture, only);
    for (guint i = plan->fixes->len; i-- > 0;)
        if (!is_selected(only, ((struct planned_fix *)plan->fixes->pdata[i])->finding))
            g_ptr_array_remove_index(plan->fixes, i);
    return plan;
}

void trial_plan_free(struct trial_plan *plan)
{
    g_ptr_array_unref(plan->fixes);
    g_array_unref(plan->unread);
    g_free(plan);
}

static void add_numbers(GString *text, const char *word, const GArray *numbers)
{
    for (guint i = 0; i < numbers->len; i++)
        g_string_append_printf(text, "%s %" PRIu64 "\n", word, g_array_index(numbers, uint64_t, i));
}

char *trial_plan_text(const struct trial_plan *plan, struct cap_trial_mode mode)
{
    GString *text = g_string_new(CAP_PLAN_HEADER "\n");
    g_string_append(text, mode.poison ? "poison\n" : "");
    g_string_append(text, mode.hash ? "hash\n" : "");
    if (mode.save)
        g_string_append_printf(text, "save %d %" PRIu64 "\n", mode.save_output, mode.save_index);
    for (guint i = 0; plan && i < plan->fixes->len; i++) {
        const struct planned_fix *planned = plan->fixes->pdata[i];
        const struct cap_trial_fix *fix = &planned->fix;
        if (!planned->obstacle)
            g_string_append_printf(text, "fix %u %u %u %u %s\n", fix->attachment, fix->loads,
                                   fix->stores, fix->how, fix->name);
        add_numbers(text, "match", planned->signatures);
    }
    if (plan)
        add_numbers(text, "unread", plan->unread);
    g_string_append(text, "end\n");
    return g_string_free(text, FALSE);
}
