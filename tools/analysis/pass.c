#include "tools/analysis/pass.h"

#include "capture/hash.h"
#include "capture/key.h"

#include <stdio.h>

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

static inline void work_add(struct work *work, uint64_t draws, uint64_t items, uint64_t executions)
{
    work->all_items.approximate = true;
    distribution_add(&work->all_draws, draws, executions);
    distribution_add(&work->all_items, items, executions);
}

/* An execution in which a shader was not used counts as no work. */
static void work_reduce(struct work *work, uint64_t executions)
{
    if (executions > work->all_draws.count)
        work_add(work, 0, 0, executions - work->all_draws.count);
    work->draws = distribution_reduce(&work->all_draws);
    work->items = distribution_reduce(&work->all_items);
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
    char key_text[CAP_KEY_TEXT_SIZE];
    cap_key_text(first->target->target.key, key_text);
    snprintf(pass->id, sizeof(pass->id), "%s.%u", key_text, ordinal);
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

static struct shader_work *shader_work_of(struct pass *pass, struct shader *shader)
{
    /* Executions mostly use their shaders in the same order. */
    if (pass->next_shader < pass->shaders->len) {
        struct shader_work *guess = pass->shaders->pdata[pass->next_shader];
        if (guess->shader == shader) {
            pass->next_shader++;
            return guess;
        }
    }
    if (!pass->shader_index)
        pass->shader_index = g_hash_table_new(NULL, NULL);
    struct shader_work *work = g_hash_table_lookup(pass->shader_index, shader);
    if (!work) {
        work = g_new0(struct shader_work, 1);
        work->shader = shader;
        work->index = pass->shaders->len;
        work->all_attribute_bytes.approximate = true;
        g_ptr_array_add(pass->shaders, work);
        g_hash_table_insert(pass->shader_index, shader, work);
    }
    pass->next_shader = work->index + 1;
    return work;
}

static inline void add_to_sum(struct pass *pass, struct shader *shader,
                              const struct cap_tally *tally)
{
    (void)pass;
    shader->sum.touched = true;
    shader->sum.draws += tally->draws;
    shader->sum.items += tally->items;
    shader->sum.uncounted |= tally->uncounted > 0;
    shader->sum.attribute_bytes += tally->items * tally->vertex_size;
    shader->sum.largest_vertex = MAX(shader->sum.largest_vertex, tally->vertex_size);
    shader->sum.states |= 1U << tally->state % 32;
}

static inline void credit_sum(struct pass *pass, struct shader *shader,
                              const struct cap_tally *tally)
{
    (void)tally;
    if (!shader->sum.touched)
        return;
    struct shader_work *in_pass = shader_work_of(pass, shader);
    work_add(&in_pass->work, shader->sum.draws, shader->sum.items, pass->streak_length);
    in_pass->work.uncounted |= shader->sum.uncounted;
    in_pass->states |= shader->sum.states;
    in_pass->largest_vertex = MAX(in_pass->largest_vertex, shader->sum.largest_vertex);
    if (shader->facts.stage == CAP_STAGE_VERTEX)
        distribution_add(&in_pass->all_attribute_bytes, shader->sum.attribute_bytes,
                         pass->streak_length);
    in_pass->total_draws += shader->sum.draws * pass->streak_length;
    shader->items += shader->sum.items * pass->streak_length;
    memset(&shader->sum, 0, sizeof(shader->sum));
}

static inline void for_each_shader(struct pass *pass, const GPtrArray *programs,
                                   void (*visit)(struct pass *, struct shader *,
                                                 const struct cap_tally *))
{
    for (uint32_t i = 0; i < pass->streak_work->work.count; i++) {
        const struct cap_tally *tally = &pass->streak_work->work.tallies[i];
        const GPtrArray *shaders = tally->program ? programs->pdata[tally->program - 1] : NULL;
        for (guint s = 0; shaders && s < shaders->len; s++)
            visit(pass, shaders->pdata[s], tally);
    }
}

static void end_streak(struct pass *pass, const GPtrArray *programs)
{
    if (!pass->streak_work)
        return;
    uint64_t draws = 0, items = 0;
    for (uint32_t i = 0; i < pass->streak_work->work.count; i++) {
        const struct cap_tally *tally = &pass->streak_work->work.tallies[i];
        draws += tally->draws;
        items += tally->items;
        pass->work.uncounted |= tally->uncounted > 0;
        pass->has_unknown_shaders |= tally->program == 0;
    }
    work_add(&pass->work, draws, items, pass->streak_length);
    /* A shader can be in several programs, so its work is added up before it is credited. */
    for_each_shader(pass, programs, add_to_sum);
    pass->next_shader = 0;
    for_each_shader(pass, programs, credit_sum);
    g_clear_pointer(&pass->streak_work, cap_definition_release);
    pass->streak_length = 0;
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

    if (execution->work != pass->streak_work) {
        end_streak(pass, programs);
        pass->streak_work = cap_definition_hold(execution->work);
    }
    pass->streak_length++;
}

void pass_add_time(struct pass *pass, struct cap_time time)
{
    pass->timed_executions++;
    pass->time = time;
    distribution_add(&pass->all_gpu_ns, time.end_ns - time.start_ns, 1);
}

/* Statistics count the vertices of indirect draws, though not those of mesh draws. A shader gets
 * them if no other of its stage has such draws. */
static void fill_in_vertices(struct pass *pass)
{
    uint32_t uncounted[CAP_STAGE_COUNT] = {0};
    for (guint i = 0; i < pass->shaders->len; i++) {
        const struct shader_work *in_pass = pass->shaders->pdata[i];
        uncounted[in_pass->shader->facts.stage] += in_pass->work.uncounted;
    }
    if (!pass->work.uncounted || pass->measured_vertices == CAP_UNKNOWN ||
        pass_kind(pass) != CAP_KIND_RENDER || uncounted[CAP_STAGE_MESH])
        return;
    uint64_t indirect = pass->measured_vertices - MIN(pass->work.items, pass->measured_vertices);
    pass->work.items += indirect;
    pass->work.uncounted = false;
    bool one_drew_all = uncounted[CAP_STAGE_VERTEX] == 1 && !pass->has_unknown_shaders;
    for (guint i = 0; i < pass->shaders->len && one_drew_all; i++) {
        struct shader_work *in_pass = pass->shaders->pdata[i];
        if (!in_pass->work.uncounted || uncounted[in_pass->shader->facts.stage] != 1)
            continue;
        in_pass->work.items += indirect;
        in_pass->work.uncounted = false;
        in_pass->attribute_bytes += indirect * in_pass->largest_vertex;
        in_pass->shader->items += indirect * pass->executions;
    }
}

void pass_reduce(struct pass *pass, const GPtrArray *programs)
{
    end_streak(pass, programs);
    pass->traffic = traffic_distribution_reduce(&pass->all_traffic);
    pass->gpu_ns = distribution_reduce(&pass->all_gpu_ns);
    work_reduce(&pass->work, pass->executions);
    for (guint i = 0; i < pass->shaders->len; i++) {
        struct shader_work *in_pass = pass->shaders->pdata[i];
        distribution_add(&in_pass->all_attribute_bytes, 0,
                         pass->executions - in_pass->all_attribute_bytes.count);
        in_pass->attribute_bytes = distribution_reduce(&in_pass->all_attribute_bytes);
        work_reduce(&in_pass->work, pass->executions);
    }
    fill_in_vertices(pass);
    for (guint i = 0; i < pass->shaders->len; i++) {
        const struct shader_work *in_pass = pass->shaders->pdata[i];
        in_pass->shader->passes++;
        in_pass->shader->draws += in_pass->total_draws;
        in_pass->shader->uncounted |= in_pass->work.uncounted;
    }
}
