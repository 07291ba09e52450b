#include "tools/export/export.h"

#include "tools/counters/counter.h"
#include "tools/progress.h"
#include "tools/report/text.h"
#include "tools/report/words.h"

enum { EXECUTIONS_BETWEEN_UPDATES = 1024 };

/* A pass mostly repeats its last execution, and then these hold again. */
struct remembered {
    struct cap_definition *work, *label;
    char *label_text, *shaders;
    uint64_t draws, items;
};

static void describe_work(struct remembered *pass, const struct replay *replay)
{
    GString *names = g_string_new(NULL);
    g_autoptr(GHashTable) listed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    pass->draws = pass->items = 0;
    for (uint32_t i = 0; i < pass->work->work.count; i++) {
        const struct cap_tally *tally = &pass->work->work.tallies[i];
        const GArray *program = tally->program ? replay_program(replay, tally->program) : NULL;
        pass->draws += tally->draws;
        pass->items = estimate_sum(pass->items, tally->uncounted ? CAP_UNKNOWN : tally->items);
        for (guint s = 0; program && s < program->len; s++) {
            const struct cap_shader *shader = &g_array_index(program, struct cap_shader, s);
            g_autofree char *hash = text_hash(shader->hash);
            char *name = g_strjoin(".", hash, cap_stage_name(shader->stage), NULL);
            if (g_hash_table_add(listed, name))
                g_string_append_printf(names, "%s%s", names->len ? " " : "", name);
        }
    }
    g_free(pass->shaders);
    pass->shaders = g_string_free(names, FALSE);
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
    if (pass->work != each->work) {
        hold_instead(&pass->work, each->work);
        describe_work(pass, replay);
    }
    if (!pass->label_text || pass->label != each->label) {
        struct pass as_labelled = *each->pass;
        as_labelled.label = each->label;
        hold_instead(&pass->label, each->label);
        g_free(pass->label_text);
        pass->label_text = pass_label(&as_labelled);
    }
    return (struct exported){each, pass->label_text, pass->shaders, pass->draws,
                             vertices_of(each, pass)};
}

void export_stream(const struct stream *stream, struct frame_range frames, exported_function *each,
                   void *context)
{
    struct remembered *passes = g_new0(struct remembered, stream->passes->len);
    struct replay *replay = replay_open(stream, REPLAY_EVERYTHING);
    struct progress progress = progress_start("Exporting", stream->executions);
    uint64_t done = 0;
    for (const struct replayed *next; (next = replay_next(replay)) && next->frame <= frames.last;) {
        if (next->pass && ++done % EXECUTIONS_BETWEEN_UPDATES == 0)
            progress_update(&progress, done);
        if (next->frame < frames.first)
            continue;
        const struct exported exported = next->pass
                                             ? describe(next, &passes[next->pass->index], replay)
                                             : (struct exported){.replayed = next};
        each(context, &exported);
    }
    progress_clear(&progress);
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
