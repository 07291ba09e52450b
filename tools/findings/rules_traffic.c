/* The rules that save bytes. Each works out its saving by applying the model to the attachment as
 * it would be after the fix. */
#include "tools/findings/gl_advice.h"
#include "tools/findings/rules.h"

/* The bytes of one execution that go if these aspects are no longer loaded, or stored. */
static uint64_t bytes_without(const struct cap_attachment *attachment, uint32_t loads,
                              uint32_t stores)
{
    struct cap_attachment fixed = *attachment;
    drop_operations(&fixed, loads, stores);
    struct cap_traffic before = cap_attachment_traffic(attachment),
                       after = cap_attachment_traffic(&fixed);
    return before.unknown ? 0 : cap_traffic_total(&before) - cap_traffic_total(&after);
}

/* Each gives the bytes in a typical frame that no earlier finding has claimed. */
static uint64_t claim_load(const struct judge *judge, struct site *site, uint32_t aspects)
{
    uint64_t bytes = site->load_claimed ? 0 : bytes_without(attachment_of(site), aspects, 0);
    site->load_claimed |= bytes > 0;
    return stream_per_frame(judge->stream, site->pass, bytes);
}

static uint64_t claim_store(const struct judge *judge, struct site *site, uint32_t aspects)
{
    uint64_t bytes = site->store_claimed ? 0 : bytes_without(attachment_of(site), 0, aspects);
    site->store_claimed |= bytes > 0;
    return stream_per_frame(judge->stream, site->pass, bytes);
}

/* In GL, an aspect that is loaded only so that the other can be stored goes with that store. */
static uint64_t claim_dead_store(const struct judge *judge, uint32_t dead)
{
    uint64_t saved = claim_store(judge, judge->site, dead);
    return saved ? saved + claim_load(judge, judge->site, carried_aspects(judge->attachment)) : 0;
}

static uint32_t dead_aspects(const struct site *site)
{
    uint32_t dead = 0;
    for (int aspect = 0; aspect < ASPECTS; aspect++)
        dead |= (site_aspect_fate(site, attachment_of(site), aspect) == FATE_DEAD &&
                 !site_passes_on(site, aspect))
                << aspect;
    return dead;
}

/* "storeOp = DONT_CARE" and its kin. `operation` is "load" or "store". For g_free(). */
static char *vulkan_operation(uint32_t aspects, const char *operation, const char *value)
{
    g_autofree char *main_part = g_strdup_printf("%sOp = %s", operation, value);
    g_autofree char *stencil =
        g_strdup_printf("stencil%c%sOp = %s", g_ascii_toupper(*operation), operation + 1, value);
    if (aspects == BOTH_ASPECTS)
        return g_strconcat(main_part, " and ", stencil, NULL);
    return aspects >> MAIN_ASPECT & 1 ? g_steal_pointer(&main_part) : g_steal_pointer(&stencil);
}

static char *drop_store_fix(const struct judge *judge, uint32_t aspects)
{
    if (!judge->is_vulkan)
        return gl_drop_store_fix(judge, aspects);
    g_autofree char *operation = vulkan_operation(aspects, "store", "DONT_CARE");
    return g_strdup_printf("Set %s.", operation);
}

void find_unused_pass(struct judge *judge)
{
    struct pass *pass = judge->pass;
    if (pass->has_side_effects || pass->traffic.unknown || cap_traffic_total(&pass->traffic) == 0)
        return;
    for (const struct site *site = pass->sites; site < pass->sites + pass->site_count; site++) {
        enum fate fate = site_fate(site, attachment_of(site));
        bool writes = attachment_of(site)->use != CAP_USE_SOURCE;
        if (fate == FATE_READ || fate == FATE_UNKNOWN || site->reader_count ||
            (writes && site->hidden))
            return;
    }
    struct finding *finding = add_finding(
        judge, g_strdup("Nothing that the pass writes is read, and it has no other effect."),
        g_strdup("Skip the pass, or run it only in frames that use its result."));
    pass->is_unused = true;
    finding->saved_bytes = 0;
    for (uint32_t i = 0; i < pass->site_count; i++)
        finding->saved_bytes += claim_load(judge, &pass->sites[i], BOTH_ASPECTS) +
                                claim_store(judge, &pass->sites[i], BOTH_ASPECTS);
}

/* The link must hold in every execution, but perhaps the first. */
static bool has_link(const struct site *site, bool of_resolve)
{
    uint64_t executions = site->pass->all_executions;
    return site->link != LINK_NONE && (site->link == LINK_RESOLVE) == of_resolve &&
           site->linked + !site->linked_at_first == executions && 2 * site->linked > executions &&
           !site->hidden && !site->source->hidden && !site->source->pass->is_unused &&
           !site->source->pass->is_ambiguous && site->source->pass->executions;
}

void find_separate_resolve(struct judge *judge)
{
    struct site *site = judge->site, *source = site->source;
    const struct site *destination = other_end(site);
    if (destination && site_fate(destination, attachment_of(destination)) == FATE_DEAD)
        return;
    bool linked = has_link(site, true);
    if ((!judge->is_vulkan && gl_note_forced_resolve(judge, linked)) || !linked ||
        source->resolve_claimed)
        return;
    bool only_reader = site_has_only_reader(source, (struct reader){judge->pass, READ_RESOLVE});
    uint64_t saved = claim_load(judge, site, BOTH_ASPECTS);
    if (saved == 0)
        return;
    source->resolve_claimed = true;

    g_autofree char *samples = describe_attachment(source), *writer = describe_pass(source->pass);
    g_autofree char *others = only_reader ? NULL : describe_readers(source, judge->pass);
    char *message =
        only_reader
            ? g_strdup_printf("%s stores the %s only for this transfer to read back and resolve.",
                              writer, samples)
            : g_strdup_printf(
                  "This transfer reads back and resolves the %s from %s. That store must "
                  "stay: it is also %s.",
                  samples, writer, others);
    const char *caution =
        site->resolve_target_in_use
            ? " The destination is in use until then, so resolve to an image of its own."
            : "";
    char *fix =
        judge->is_vulkan
            ? g_strdup_printf("Resolve in %s, with pResolveAttachments or resolveMode, instead of "
                              "vkCmdResolveImage%s.%s",
                              source->pass->id,
                              only_reader ? ", and set storeOp = DONT_CARE on the samples" : "",
                              caution)
            : gl_resolve_fix(judge, caution);
    struct finding *finding = add_finding(judge, message, fix);
    finding->related = source->pass;
    finding->dead_stores = judge->is_vulkan ? 0 : gl_spent_samples(site, linked);
    finding->saved_bytes = saved + (only_reader ? claim_store(judge, source, BOTH_ASPECTS) : 0);
}

/* A joined pass keeps the earlier load operations, so a clear between the two must be a command. */
static bool clears_attachment_of(const struct pass *later, const struct pass *earlier)
{
    for (const struct site *site = later->sites; site < later->sites + later->site_count; site++) {
        const struct cap_attachment *cleared = attachment_of(site);
        if (load_of(cleared, MAIN_ASPECT) != CAP_LOAD_CLEAR &&
            load_of(cleared, STENCIL_ASPECT) != CAP_LOAD_CLEAR)
            continue;
        for (uint32_t i = 0; i < earlier->site_count; i++)
            if (earlier->sites[i].last_image == site->last_image)
                return true;
    }
    return false;
}

static char *split_fix(const struct judge *judge, const struct pass *earlier)
{
    const char *id = earlier->id;
    if (!judge->is_vulkan)
        return gl_split_fix(judge, earlier);
    if (judge->site->link == LINK_CLEAR) {
        g_autofree char *operation = vulkan_operation(judge->site->linked_aspects, "load", "CLEAR");
        return g_strdup_printf("Clear it here, with %s, instead of in %s.", operation, id);
    }
    /* The capture does not show copies between buffers. */
    g_autofree char *caution = g_strconcat(
        clears_attachment_of(judge->pass, earlier)
            ? "This pass's loadOp = CLEAR of an attachment that they share must become "
              "vkCmdClearAttachments. "
            : "",
        "A buffer update between the two must move ahead of both, into a range of its own.", NULL);
    if (judge->site->link == LINK_NEIGHBOUR)
        return g_strdup_printf("Join this pass to %s: record both in one render pass, as subpasses "
                               "if their attachments differ. %s",
                               id, caution);
    return g_strdup_printf("Join this pass to %s, and move the passes between them to %s both. %s",
                           id, judge->site->link == LINK_HOIST ? "before" : "after", caution);
}

void find_split_pass(struct judge *judge)
{
    struct site *site = judge->site, *source = site->source;
    if (!has_link(site, false))
        return;
    bool only_reader = site_has_only_reader(source, (struct reader){judge->pass, READ_LOAD});
    /* Another reader needs the clear where it is, or may have come between in the first frame. */
    if (!only_reader && (site->link == LINK_CLEAR || !site->linked_at_first))
        return;
    uint64_t saved = claim_load(judge, site, site->linked_aspects);
    if (saved == 0)
        return;

    g_autofree char *attachment = describe_attachment(site), *earlier = describe_pass(source->pass);
    const char *how = site->link == LINK_CLEAR ? "only clears"
                      : site->link == LINK_NEIGHBOUR
                          ? "comes just before, and stores"
                          : "is followed by independent passes, and stores";
    g_autofree char *ending =
        site->link == LINK_CLEAR ? g_strdup("") : gl_describe_ending(source->pass);
    g_autofree char *others = only_reader ? NULL : describe_readers(source, judge->pass);
    g_autofree char *kept =
        others ? g_strdup_printf(" The joined pass must still store it: it is also %s.", others)
               : g_strdup("");
    struct finding *finding =
        add_finding(judge,
                    g_strdup_printf("%s %s the %s, which this pass loads again.%s%s", earlier, how,
                                    attachment, ending, kept),
                    split_fix(judge, source->pass));
    finding->related = source->pass;
    /* Where this pass stores too, the joined pass still stores once; either way one store goes. */
    bool store_goes = only_reader && (judge->is_vulkan || !gl_joined_pass_would_store(judge));
    finding->saved_bytes = saved + (store_goes ? claim_store(judge, source, BOTH_ASPECTS) : 0);
}

static void note_drops(struct finding *finding, uint64_t saved, uint32_t loads, uint32_t stores)
{
    finding->saved_bytes = saved;
    finding->needless_loads = (uint8_t)loads;
    finding->dead_stores = (uint8_t)stores;
}

static char *describe_dead(const struct judge *judge, uint32_t dead, const char *verb)
{
    g_autofree char *attachment = describe_attachment(judge->site);
    bool partly = site_fate(judge->site, judge->attachment) != FATE_DEAD;
    return g_strdup_printf(
        "The %s%s is %s, but always replaced or destroyed before anything reads it.%s",
        !partly                   ? ""
        : dead >> MAIN_ASPECT & 1 ? "depth of the "
                                  : "stencil of the ",
        attachment, verb,
        judge->site->invalidated_late ? " The app invalidates it only after the pass has ended."
                                      : "");
}

static bool has_only_unused_readers(const struct site *site)
{
    for (uint32_t i = 0; i < site->reader_count; i++)
        if (!site->readers[i].pass || !site->readers[i].pass->is_unused)
            return false;
    return !site->hidden && !site->more_readers;
}

void find_msaa_writeback(struct judge *judge)
{
    struct site *site = judge->site;
    uint64_t writeback = cap_attachment_traffic(judge->attachment).msaa_writeback_bytes;
    if (pass_kind(judge->pass) != CAP_KIND_RENDER || writeback == 0 || site->store_claimed)
        return;
    uint32_t dead = dead_aspects(site);
    if (dead && !judge->is_vulkan && !gl_may_invalidate(site))
        return;
    uint64_t saved = claim_dead_store(judge, dead);
    if (saved) {
        note_drops(add_finding(judge, describe_dead(judge, dead, "stored with all its samples"),
                               drop_store_fix(judge, dead)),
                   saved, 0, dead);
        return;
    }

    g_autofree char *attachment = describe_attachment(site),
                    *readers = describe_readers(site, NULL);
    struct finding *finding =
        add_finding(judge,
                    g_strdup_printf("The %s is stored with all its samples, and %s %s.", attachment,
                                    !site->reader_count ? "is"
                                    : has_only_unused_readers(site)
                                        ? "only for passes that are unused themselves: it is"
                                        : "must be: it is",
                                    readers),
                    g_strdup("Keep the store while it has readers. To lose it, give them a "
                             "resolved image, or draw all that needs the samples in one pass."));
    finding->cost_bytes = stream_per_frame(judge->stream, judge->pass, writeback);
    finding->related = site->reader_count ? site->readers[0].pass : NULL;
}

static char *drop_resolve_fix(const struct judge *judge, uint32_t dead)
{
    if (site_fate(judge->site, judge->attachment) != FATE_DEAD)
        return g_strdup_printf("Resolve %s with VK_RESOLVE_MODE_NONE.",
                               dead >> MAIN_ASPECT & 1 ? "depth" : "stencil");
    if (!judge->is_vulkan || judge->pass->target->target.traits & CAP_TRAIT_SUBPASSES)
        return drop_store_fix(judge, dead);
    return g_strdup("Remove the resolve attachment, or set resolveMode = VK_RESOLVE_MODE_NONE.");
}

/* Part of a transfer. One whose every destination is dead is an unused pass. */
static void find_dead_transfer(struct judge *judge)
{
    struct site *site = judge->site, *from = other_end(site);
    /* glGenerateMipmap cannot leave out a level, and needs each for the next. */
    if (!judge->is_vulkan && judge->pass->role == CAP_ROLE_MIPMAP)
        return;
    uint64_t saved = site_fate(site, judge->attachment) == FATE_DEAD
                         ? claim_store(judge, site, BOTH_ASPECTS)
                         : 0;
    if (saved == 0)
        return;
    char *fix = judge->is_vulkan
                    ? g_strdup_printf("Leave level %u of this image out of the transfer.",
                                      judge->attachment->level)
                    : gl_dead_blit_fix(judge);
    /* A generated level that is dead is the source of no other. */
    bool own_source = from && other_end(from) == site;
    add_finding(judge, describe_dead(judge, BOTH_ASPECTS, "written"), fix)->saved_bytes =
        saved + (own_source ? claim_load(judge, from, BOTH_ASPECTS) : 0);
}

void find_dead_store(struct judge *judge)
{
    if (pass_kind(judge->pass) == CAP_KIND_TRANSFER) {
        find_dead_transfer(judge);
        return;
    }
    if (!judge->is_vulkan && !gl_may_invalidate(judge->site))
        return;
    uint32_t dead = dead_aspects(judge->site);
    uint64_t saved = claim_dead_store(judge, dead);
    bool resolves = judge->attachment->use == CAP_USE_RESOLVE;
    if (saved)
        note_drops(
            add_finding(judge, describe_dead(judge, dead, resolves ? "resolved" : "stored"),
                        resolves ? drop_resolve_fix(judge, dead) : drop_store_fix(judge, dead)),
            saved, 0, dead);
}

void find_needless_load(struct judge *judge)
{
    struct site *site = judge->site;
    uint32_t needless = 0;
    enum needless_load why = LOAD_IS_NEEDED;
    for (int aspect = 0; aspect < ASPECTS && pass_kind(judge->pass) == CAP_KIND_RENDER; aspect++) {
        enum needless_load reason = site->aspects[aspect].needless_load;
        /* Whatever reads unseen may also write unseen. And an image that was only seen new may
         * hold something the next time. */
        if (load_of(judge->attachment, aspect) != CAP_LOAD_MEMORY ||
            site->aspects[aspect].load_needed || site_passes_on(site, aspect) ||
            (site->aspects[aspect].loads_undefined && (site->hidden || !site->has_come_back)))
            continue;
        if (reason == LOAD_ONLY_CARRIED &&
            (site->aspects[aspect].read || !site->aspects[aspect].dead || site->hidden))
            continue;
        needless |= 1U << aspect;
        why = MAX(why, reason);
    }
    uint64_t saved = claim_load(judge, site, needless);
    if (saved == 0)
        return;

    if (!judge->is_vulkan) {
        note_drops(gl_add_needless_load(judge, needless, why), saved, needless, 0);
        return;
    }
    g_autofree char *attachment = describe_attachment(site);
    g_autofree char *operation =
        vulkan_operation(needless, "load", why == LOAD_THEN_CLEARED ? "CLEAR" : "DONT_CARE");
    const char *evidence = why == LOAD_THEN_CLEARED ? "and then cleared all over before any draw"
                           : why == LOAD_THEN_RESOLVED
                               ? "and then overwritten by its resolve"
                               : "although it holds nothing: it is new, or was discarded by a "
                                 "store operation or a transition from UNDEFINED";
    const char *caution =
        why == LOAD_OF_UNDEFINED
            ? " If the old contents were meant to survive, that discard is the bug."
            : "";
    note_drops(add_finding(judge, g_strdup_printf("The %s is loaded, %s.", attachment, evidence),
                           g_strdup_printf("Set %s.%s", operation, caution)),
               saved, needless, 0);
}
