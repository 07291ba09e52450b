#include "tools/analysis/pass_ids.h"

#include "capture/pass_id.h"

/* The passes that share a key, by ordinal. */
struct key_group {
    uint32_t key;
    struct cap_key_count count;
    GPtrArray *passes;
};

static void finish_group(void *object)
{
    struct key_group *group = object;
    struct pass **passes = (struct pass **)group->passes->pdata;
    bool varies = passes[0]->all_executions != passes[group->passes->len - 1]->all_executions;
    for (guint i = 0; i < group->passes->len; i++)
        passes[i]->position_varies = varies;
    g_ptr_array_unref(group->passes);
    g_free(group);
}

void pass_ids_init(struct pass_ids *ids, struct stream *stream)
{
    ids->stream = stream;
    ids->groups = g_hash_table_new_full(g_int_hash, g_int_equal, NULL, finish_group);
}

void pass_ids_finish(struct pass_ids *ids)
{
    g_hash_table_unref(ids->groups);
}

static struct key_group *group_of(struct pass_ids *ids, uint32_t key)
{
    struct key_group *group = g_hash_table_lookup(ids->groups, &key);
    if (!group) {
        group = g_new0(struct key_group, 1);
        group->key = key;
        group->passes = g_ptr_array_new();
        g_hash_table_insert(ids->groups, &group->key, group);
    }
    return group;
}

static struct pass *pass_for_the_rest(struct pass_ids *ids, struct pass *last)
{
    if (!last->is_ambiguous)
        g_ptr_array_add(
            ids->stream->notes,
            g_strdup_printf("a frame has over %d passes with one key; %s stands for all the rest",
                            CAP_MAX_ORDINAL, last->id));
    last->is_ambiguous = true;
    return last;
}

struct pass *pass_ids_next(struct pass_ids *ids, const struct cap_execution *execution,
                           uint64_t frame)
{
    struct target_facts *facts = target_facts_of(execution->target);
    if (!facts->group)
        facts->group = group_of(ids, execution->target->target.key);
    struct key_group *group = facts->group;
    uint32_t ordinal = cap_next_ordinal(&group->count, frame);
    if (group->count.seen > ordinal)
        return pass_for_the_rest(ids, group->passes->pdata[ordinal - 1]);
    if (ordinal > group->passes->len) {
        struct pass *pass = pass_new(execution, ordinal);
        g_ptr_array_add(group->passes, pass);
        g_ptr_array_add(ids->stream->all_passes, pass);
    }
    return group->passes->pdata[ordinal - 1];
}

void known_ids_init(struct known_ids *known, const struct stream *stream)
{
    known->stream = stream;
    known->twins = (struct stream){.all_passes = g_ptr_array_new_with_free_func(pass_free),
                                   .notes = g_ptr_array_new_with_free_func(g_free)};
    pass_ids_init(&known->ids, &known->twins);
}

void known_ids_finish(struct known_ids *known)
{
    pass_ids_finish(&known->ids);
    g_ptr_array_unref(known->twins.all_passes);
    g_ptr_array_unref(known->twins.notes);
}

const struct pass *known_ids_next(struct known_ids *known, const struct cap_execution *execution,
                                  uint64_t frame)
{
    const GPtrArray *loaded = known->stream->all_passes;
    struct pass *twin = pass_ids_next(&known->ids, execution, frame);
    if (twin->all_executions++ == 0)
        twin->index = known->twins.all_passes->len - 1;
    return twin->index < loaded->len ? loaded->pdata[twin->index] : NULL;
}
