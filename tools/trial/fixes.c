#include "tools/trial/fixes.h"

#include "tools/findings/gl_advice.h"

bool is_trial_rule(const char *rule)
{
    return g_strv_contains(
        (const char *const[]){"dead-store", "needless-load", "msaa-writeback", NULL}, rule);
}

/* Returns an obstacle, or NULL. */
static const char *gl_plan_fix(struct planned_fix *planned)
{
    const struct finding *finding = planned->finding;
    if (pass_kind(finding->pass) == CAP_KIND_TRANSFER) {
        planned->caveat = "the samples are only invalidated after the resolve, which saves their "
                          "store where a driver folds the blit into the pass, and not in the model";
        return NULL;
    }
    planned->fix.how = finding->pass->any_traits & (CAP_TRAIT_REBOUND | CAP_TRAIT_REATTACHED);
    return gl_may_invalidate(&finding->pass->sites[finding->attachment])
               ? NULL
               : "an invalidate would drop more of the image than the pass covers";
}

void plan_fix(struct planned_fix *planned)
{
    const struct finding *finding = planned->finding;
    planned->fix = (struct cap_trial_fix){.attachment = (uint32_t)finding->attachment,
                                          .loads = finding->needless_loads,
                                          .stores = finding->dead_stores};
    g_snprintf(planned->fix.name, sizeof(planned->fix.name), "%s in %s", finding->rule,
               finding->pass->id);
    const char *obstacle = NULL;
    if (pass_kind(finding->pass) != CAP_KIND_RENDER && is_trial_rule(finding->rule))
        obstacle = "its fix is to leave out part of a transfer, which has no store operation";
    else if (!planned->fix.loads && !planned->fix.stores)
        obstacle = "the samples may be read, so their store must stay";
    else if (planned->stream->process.api != CAP_API_VULKAN)
        obstacle = gl_plan_fix(planned);
    planned->obstacle = g_strdup(obstacle);
}
