#include "tools/shaders/commands.h"

#include "tools/report/text.h"

#include <string.h>

static void credit_time(const struct pass *pass)
{
    uint64_t draws_of_stage[CAP_STAGE_COUNT] = {0}, draws = 1;
    for (guint i = 0; i < pass->shaders->len; i++) {
        const struct shader_work *in_pass = pass->shaders->pdata[i];
        draws_of_stage[in_pass->shader->facts.stage] += in_pass->total_draws;
        draws = MAX(draws, draws_of_stage[in_pass->shader->facts.stage]);
    }
    uint64_t ns = pass->timed_executions ? pass->gpu_ns * pass->executions : 0;
    for (guint i = 0; i < pass->shaders->len; i++) {
        const struct shader_work *in_pass = pass->shaders->pdata[i];
        struct shader *shader = in_pass->shader;
        double share = (double)in_pass->total_draws / (double)draws;
        shader->pass_ns += ns;
        shader->share_ns += (uint64_t)((double)ns * share + 0.5);
        shader->is_timed |= pass->timed_executions > 0;
        shader->is_partly_untimed |= pass->timed_executions == 0;
    }
}

static int compare_work(const void *left, const void *right, void *rank)
{
    const struct shader *a = *(void *const *)left, *b = *(void *const *)right;
    const uint64_t first[RANK_COUNT] = {a->share_ns, a->draws, a->items, a->passes};
    const uint64_t second[RANK_COUNT] = {b->share_ns, b->draws, b->items, b->passes};
    size_t kind = *(enum rank *)rank;
    for (size_t next = 0; first[kind] == second[kind] && next < RANK_COUNT; next++)
        kind = next;
    return (first[kind] < second[kind]) - (first[kind] > second[kind]);
}

void shaders_rank(struct capture *capture, enum rank rank)
{
    g_ptr_array_sort_with_data(capture->catalog.shaders, compare_work, &rank);
}

struct capture *shaders_load(const char *directory, const char *run)
{
    struct capture *capture = directory ? capture_load_work(directory, run) : NULL;
    if (!capture)
        return NULL;
    capture_complain_of_notes(capture);
    for (guint s = 0; s < capture->streams->len; s++) {
        const struct stream *stream = capture->streams->pdata[s];
        for (guint p = 0; p < stream->passes->len; p++)
            credit_time(stream->passes->pdata[p]);
    }
    shaders_rank(capture, RANK_BY_TIME);
    return capture;
}

struct shader *shaders_find(const struct capture *capture, const char *name)
{
    enum { MOST_NAMED = 4 };
    g_autofree char *file = g_path_get_basename(name), *lower = g_ascii_strdown(file, -1);
    g_auto(GStrv) parts = g_strsplit(lower, ".", 3);
    g_autoptr(GString) matches = g_string_new(NULL);
    struct shader *found = NULL;
    guint count = 0;
    for (guint i = 0; parts[0] && *parts[0] && i < capture->catalog.shaders->len; i++) {
        struct shader *shader = capture->catalog.shaders->pdata[i];
        const char *stage = cap_stage_name(shader->facts.stage);
        g_autofree char *hash = text_hash(shader->facts.hash);
        if (!g_str_has_prefix(hash, parts[0]) || (parts[1] && !g_str_equal(parts[1], stage)))
            continue;
        found = shader;
        if (++count <= MOST_NAMED)
            g_string_append_printf(matches, "%s%s.%s", count > 1 ? ", " : "", hash, stage);
    }
    if (count == 0)
        complain("run %s in %s has no shader '%s'; see 'tilemeter shaders list'", capture->run,
                 capture->directory, name);
    else if (count > 1)
        complain("'%s' fits %u shaders: %s%s", name, count, matches->str,
                 count > MOST_NAMED ? ", ..." : "");
    return count == 1 ? found : NULL;
}
