#include "tools/shaders/usage.h"

#include "tools/report/text.h"

static struct shader_statistics *entry_for(struct statistics *statistics,
                                           const struct shader *shader)
{
    g_autofree char *hash = text_hash(shader->facts.hash);
    return statistics_get(statistics, hash, cap_stage_name(shader->facts.stage));
}

static void add_use(struct statistics *statistics, const struct shader_program *program,
                    const char *pass)
{
    struct program_use use = {pass ? statistics_keep(statistics, pass, -1) : NULL,
                              statistics->members->len, program->count};
    g_array_append_val(statistics->uses, use);
    for (guint i = 0; i < program->count; i++)
        g_ptr_array_add(statistics->members, entry_for(statistics, program->shaders[i]));
}

/* A pass is taken to have run each program of which it ran every shader. */
static void add_uses_in(struct statistics *statistics, const struct pass *pass, GHashTable *used)
{
    for (guint i = 0; i < pass->shaders->len; i++) {
        const struct shader *shader = ((struct shader_work *)pass->shaders->pdata[i])->shader;
        for (guint p = 0; p < shader->programs->len; p++) {
            struct shader_program *program = shader->programs->pdata[p];
            bool ran = program->shaders[program->count - 1] == shader;
            for (guint s = 0; ran && s < program->count; s++)
                ran = g_hash_table_contains(pass->shader_index, program->shaders[s]);
            if (ran) {
                add_use(statistics, program, pass->id);
                g_hash_table_add(used, program);
            }
        }
    }
}

void statistics_add_capture(struct statistics *statistics, const struct capture *capture)
{
    for (guint i = 0; i < capture->catalog.shaders->len; i++)
        entry_for(statistics, capture->catalog.shaders->pdata[i]);
    g_autoptr(GHashTable) used = g_hash_table_new(NULL, NULL);
    for (guint s = 0; s < capture->streams->len; s++) {
        const struct stream *stream = capture->streams->pdata[s];
        for (guint p = 0; p < stream->passes->len; p++)
            add_uses_in(statistics, stream->passes->pdata[p], used);
    }
    for (guint p = 0; p < capture->catalog.programs->len; p++)
        if (!g_hash_table_contains(used, capture->catalog.programs->pdata[p]))
            add_use(statistics, capture->catalog.programs->pdata[p], NULL);
}

static void note_shares_in(struct statistics *statistics, const struct pass *pass)
{
    for (guint i = 0; i < pass->shaders->len; i++) {
        const struct shader_work *in_pass = pass->shaders->pdata[i];
        const struct sampling *sampling = &in_pass->sampling;
        struct shader_statistics *shader =
            sampling->trilinear_textures ? entry_for(statistics, in_pass->shader) : NULL;
        if (shader && figures_get(&shader->figures, FIGURE_TEXTURE_CYCLES) > 0)
            shader->trilinear_share = MAX(
                shader->trilinear_share, (double)sampling->trilinear_textures / sampling->textures);
    }
}

/* Returns whether any shader has a share. */
static bool find_trilinear_shares(struct statistics *statistics, const struct capture *capture)
{
    for (guint i = 0; i < statistics->shaders->len; i++)
        ((struct shader_statistics *)statistics->shaders->pdata[i])->trilinear_share = 0;
    for (guint s = 0; capture && s < capture->streams->len; s++) {
        const struct stream *stream = capture->streams->pdata[s];
        for (guint p = 0; p < stream->passes->len; p++)
            note_shares_in(statistics, stream->passes->pdata[p]);
    }
    for (guint i = 0; i < statistics->shaders->len; i++)
        if (((struct shader_statistics *)statistics->shaders->pdata[i])->trilinear_share > 0)
            return true;
    return false;
}

void statistics_correct_for_trilinear(struct statistics *statistics, const struct capture *capture)
{
    if (!find_trilinear_shares(statistics, capture))
        return;
    /* So far a texture counts for every shader of its program; their code tells which samples it.
     */
    struct capture *with_code = capture_load(capture->directory, capture->run, CAP_UNKNOWN);
    find_trilinear_shares(statistics, with_code);
    g_clear_pointer(&with_code, capture_free);
    for (guint i = 0; i < statistics->shaders->len; i++) {
        struct shader_statistics *shader = statistics->shaders->pdata[i];
        if (shader->trilinear_share > 0)
            figures_scale_texture_cycles(&shader->figures, 1 + shader->trilinear_share);
    }
}
