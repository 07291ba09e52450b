#include "tools/analysis/pass_work.h"

#include <string.h>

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
    /* Medians are the costly part, and only estimates and reports use them. */
    bool needs_medians = !shader->catalog->ignores_code;
    if (needs_medians)
        work_add(&in_pass->work, shader->sum.draws, shader->sum.items, pass->streak_length);
    in_pass->work.uncounted |= shader->sum.uncounted;
    in_pass->states |= shader->sum.states;
    in_pass->largest_vertex = MAX(in_pass->largest_vertex, shader->sum.largest_vertex);
    if (needs_medians && shader->facts.stage == CAP_STAGE_VERTEX)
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

void pass_work_add(struct pass *pass, struct cap_definition *work, const GPtrArray *programs)
{
    if (work != pass->streak_work) {
        end_streak(pass, programs);
        pass->streak_work = cap_definition_hold(work);
    }
    pass->streak_length++;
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

void pass_work_reduce(struct pass *pass, const GPtrArray *programs)
{
    end_streak(pass, programs);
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
