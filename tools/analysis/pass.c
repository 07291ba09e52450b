#include "tools/analysis/pass.h"

#include "capture/hash.h"
#include "tools/analysis/pass_work.h"

void traffic_distribution_add(struct traffic_distribution *distribution,
                              const struct cap_traffic *traffic)
{
    distribution_add(&distribution->load, traffic->load_bytes, 1);
    distribution_add(&distribution->store, traffic->store_bytes, 1);
    distribution_add(&distribution->resolve, traffic->resolve_bytes, 1);
    distribution_add(&distribution->msaa_writeback, traffic->msaa_writeback_bytes, 1);
    if (traffic->unknown)
        distribution->unknown = traffic->unknown;
}

struct cap_traffic traffic_distribution_reduce(struct traffic_distribution *distribution)
{
    return (struct cap_traffic){
        .load_bytes = distribution_reduce(&distribution->load),
        .store_bytes = distribution_reduce(&distribution->store),
        .resolve_bytes = distribution_reduce(&distribution->resolve),
        .msaa_writeback_bytes = distribution_reduce(&distribution->msaa_writeback),
        .unknown = distribution->unknown,
    };
}

struct target_facts *target_facts_derive(struct cap_definition *target)
{
    struct target_facts *facts = target->derived = g_new0(struct target_facts, 1);
    facts->traffic = cap_target_traffic(&target->target);
    facts->role = cap_role_of(&target->target);
    facts->signature = (uint64_t)target->target.traits << 32 | target->target.ended_by;
    for (uint32_t i = 0; i < target->target.attachment_count; i++) {
        const struct cap_attachment *each = &target->target.attachments[i];
        facts->images = cap_hash_mix(cap_hash_mix(facts->images, each->image),
                                     (uint64_t)each->base_layer << 16 | each->level);
        uint64_t operations =
            each->load | each->store << 2 | each->stencil_load << 4 | each->stencil_store << 6;
        operations |= (uint64_t)each->events << 8 | (uint64_t)each->stencil_events << 24;
        facts->signature = cap_hash_mix(cap_hash_mix(facts->signature, each->pixels), operations);
    }
    return facts;
}

struct pass *pass_new(const struct cap_execution *first, uint32_t ordinal)
{
    struct pass *pass = g_new0(struct pass, 1);
    cap_pass_id(first->target->target.key, ordinal, pass->id);
    hold_instead(&pass->target, first->target);
    hold_instead(&pass->label, first->label);
    pass->role = target_facts_of(first->target)->role;
    pass->site_count = first->target->target.attachment_count;
    pass->sites = g_new0(struct site, pass->site_count + 1);
    for (uint32_t i = 0; i <= pass->site_count; i++) {
        pass->sites[i].pass = pass;
        pass->sites[i].kind = (uint64_t)first->target->target.key << 32 | i;
    }
    pass->measured_vertices = CAP_UNKNOWN;
    pass->all_gpu_ns.approximate = true;
    pass->shaders = g_ptr_array_new_with_free_func(g_free);
    return pass;
}

void pass_free(void *object)
{
    struct pass *pass = object;
    struct cap_definition *held[] = {pass->target,        pass->label,       pass->typical_accesses,
                                     pass->latest_target, pass->latest_work, pass->latest_accesses,
                                     pass->latest_label};
    for (size_t i = 0; i < G_N_ELEMENTS(held); i++)
        cap_definition_release(held[i]);
    g_clear_pointer(&pass->shader_index, g_hash_table_unref);
    g_free(pass->sites);
    g_ptr_array_unref(pass->shaders);
    g_clear_pointer(&pass->resumed_serials, g_array_unref);
    g_free(pass);
}

/* Boyer and Moore's vote finds the majority, where there is one, in constant memory. */
static void vote_for_target(struct pass *pass, struct cap_definition *target, uint64_t signature)
{
    if (target->target.attachment_count != pass->site_count)
        return;
    if (pass->target_votes == 0) {
        hold_instead(&pass->target, target);
        pass->target_signature = signature;
    }
    pass->target_votes += signature == pass->target_signature ? 1 : -1;
}

/* Not all of a label is in the key, so it can change, as when loading ends. Of labels that last
 * equally long, such as those that count frames, the first stays. */
static void choose_label(struct pass *pass, struct cap_definition *label)
{
    pass->label_streak = label == pass->latest_label ? pass->label_streak + 1 : 1;
    hold_instead(&pass->latest_label, label);
    if (pass->label_streak + !pass->label > pass->longest_label_streak) {
        pass->longest_label_streak = pass->label_streak;
        hold_instead(&pass->label, label);
    }
}

void pass_add_execution(struct pass *pass, const struct cap_execution *execution,
                        const GPtrArray *programs)
{
    const struct target_facts *facts = target_facts_of(execution->target);
    pass->executions++;
    pass->serial = execution->serial;
    pass->timing = execution->timing;
    traffic_distribution_add(&pass->all_traffic, &facts->traffic);
    vote_for_target(pass, execution->target, facts->signature);
    choose_label(pass, execution->label);
    /* The last of these lies in the second half of the capture, away from loading. */
    if ((pass->executions & (pass->executions - 1)) == 0)
        hold_instead(&pass->typical_accesses, execution->accesses);
    pass_work_add(pass, execution->work, programs);
}

void pass_add_time(struct pass *pass, struct cap_time time)
{
    pass->timed_executions++;
    pass->time = time;
    distribution_add(&pass->all_gpu_ns, time.end_ns - time.start_ns, 1);
}

void pass_reduce(struct pass *pass, const GPtrArray *programs)
{
    pass->traffic = traffic_distribution_reduce(&pass->all_traffic);
    pass->gpu_ns = distribution_reduce(&pass->all_gpu_ns);
    pass_work_reduce(pass, programs);
}
