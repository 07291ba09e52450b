#include "tools/export/export.h"

#include "tools/counters/counter.h"
#include "tools/report/text.h"
#include "tools/report/words.h"

/* A pass mostly repeats its last execution, and then these hold again. */
struct remembered {
    struct cap_definition *work, *label;
    char *label_text, *shaders;
    uint64_t draws, items;
};

static bool has_same_programs(const struct cap_definition *a, const struct cap_definition *b)
{
    if (a->work.count != b->work.count)
        return false;
    for (uint32_t i = 0; i < a->work.count; i++)
        if (a->work.tallies[i].program != b->work.tallies[i].program)
            return false;
    return true;
}

static char *name_shaders(const struct cap_definition *work, const struct replay *replay)
{
    GString *names = g_string_new(NULL);
    g_autoptr(GHashTable) listed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (uint32_t i = 0; i < work->work.count; i++) {
        uint32_t number = work->work.tallies[i].program;
        const GArray *program = number ? replay_program(replay, number) : NULL;
        for (guint s = 0; program && s < program->len; s++) {
            const struct cap_shader *shader = &g_array_index(program, struct cap_shader, s);
            g_autofree char *hash = text_hash(shader->hash);
            char *name = g_strjoin(".", hash, cap_stage_name(shader->stage), NULL);
            if (g_hash_table_add(listed, name))
                g_string_append(g_string_append(names, names->len ? " " : ""), name);
        }
    }
    return g_string_free(names, FALSE);
}

static void count_work(struct remembered *pass, const struct cap_definition *work)
{
    pass->draws = pass->items = 0;
    for (uint32_t i = 0; i < work->work.count; i++) {
        const struct cap_tally *tally = &work->work.tallies[i];
        pass->draws += tally->draws;
        pass->items = estimate_sum(pass->items, tally->uncounted ? CAP_UNKNOWN : tally->items);
    }
}

static uint64_t vertices_of(const struct replayed *each, const struct remembered *pass)
{
    if (pass_counts_groups(each->pass))
        return 0;
    bool statistics_serve = pass->items == CAP_UNKNOWN && !each->pass->work.uncounted;
    for (guint i = 0; statistics_serve && each->values && i < each->values->len; i++) {
        const struct replayed_value *value = &g_array_index(each->values, struct replayed_value, i);
        if (g_str_equal(value->series->counter.name, cap_statistics[CAP_STAT_VERTICES].name) &&
            value->value >= 0 && value->value < 0x1p63)
            return (uint64_t)value->value;
    }
    return pass->items;
}

static struct exported describe(const struct replayed *each, struct remembered *pass,
                                const struct replay *replay)
{
    bool has_new_shaders =
        !pass->work || (pass->work != each->work && !has_same_programs(pass->work, each->work));
    bool has_new_label = !pass->label_text || pass->label != each->label;
    if (has_new_shaders) {
        g_free(pass->shaders);
        pass->shaders = name_shaders(each->work, replay);
    }
    if (pass->work != each->work) {
        hold_instead(&pass->work, each->work);
        count_work(pass, each->work);
    }
    if (has_new_label) {
        struct pass as_labelled = *each->pass;
        as_labelled.label = each->label;
        hold_instead(&pass->label, each->label);
        g_free(pass->label_text);
        pass->label_text = pass_label(&as_labelled);
    }
    return (struct exported){each,           pass->label_text,        pass->shaders,
                             pass->draws,    vertices_of(each, pass), has_new_label,
                             has_new_shaders};
}

void export_stream(const struct stream *stream, struct frame_range frames, exported_function *each,
                   void *context)
{
    struct remembered *passes = g_new0(struct remembered, stream->passes->len);
    struct replay *replay = replay_open(stream, REPLAY_EVERYTHING);
    replay_show_progress(replay, "Exporting");
    for (const struct replayed *next; (next = replay_next(replay)) && next->frame <= frames.last;) {
        if (next->frame < frames.first)
            continue;
        const struct exported exported = next->pass
                                             ? describe(next, &passes[next->pass->index], replay)
                                             : (struct exported){.replayed = next};
        each(context, &exported);
    }
    for (guint i = 0; i < stream->passes->len; i++) {
        struct remembered *pass = &passes[i];
        cap_definition_release(pass->work);
        cap_definition_release(pass->label);
        g_free(pass->label_text);
        g_free(pass->shaders);
    }
    replay_close(replay);
    g_free(passes);
}
