#include "tools/analysis/read_ahead.h"

#include "capture/reader.h"
#include "tools/pool.h"
#include "tools/progress.h"

/* A process takes as long to set glslang up as to read many shaders. Reflection has a time limit of
 * its own, so the pool's is never met. */
enum { FEW_SHADERS = 200, SECONDS_PER_SHADER = 600 };

static void reflect_one(void *shaders, size_t job, GByteArray *reply)
{
    struct shader *shader = ((GPtrArray *)shaders)->pdata[job];
    const struct reflection *reflection = shader_reflection(shader);
    reflection_pack(reflection, shader->why_not_reflected, reply);
}

static void take_reflection(void *shaders, size_t job, const struct pool_result *result)
{
    if (result->failure)
        return;
    const char *why = NULL;
    struct reflection *reflection = reflection_unpack(result->reply, result->size, &why);
    shader_set_reflection(((GPtrArray *)shaders)->pdata[job], reflection, why);
}

void read_shaders(const GPtrArray *shaders, guint count)
{
    g_autoptr(GPtrArray) unread = g_ptr_array_new();
    for (guint i = 0; i < count; i++)
        if (!((struct shader *)shaders->pdata[i])->reflected)
            g_ptr_array_add(unread, shaders->pdata[i]);
    const char *title = "Reading shaders";
    if (unread->len > FEW_SHADERS)
        pool_run(&(struct pool_jobs){.title = title,
                                     .count = unread->len,
                                     .seconds = SECONDS_PER_SHADER,
                                     .run = reflect_one,
                                     .done = take_reflection,
                                     .context = unread});
    struct progress progress = progress_start(title, unread->len);
    for (guint i = 0; i < unread->len; i++) {
        progress_update(&progress, i);
        shader_reflection(unread->pdata[i]);
    }
    progress_clear(&progress);
}

struct usage_survey {
    bool *has_run; /* by the number of a program */
    guint programs;
};

static void on_execution(void *context, const struct cap_execution *execution)
{
    const struct usage_survey *survey = context;
    for (uint32_t i = 0; i < execution->work->work.count; i++)
        if (execution->work->work.tallies[i].program <= survey->programs)
            survey->has_run[execution->work->work.tallies[i].program] = true;
}

static void survey_file(const char *path, struct usage_survey *survey)
{
    static const struct cap_visitor visitor = {.execution = on_execution};
    char problem[CAP_PROBLEM_SIZE];
    struct cap_reader *reader = cap_reader_open(path, problem);
    if (!reader)
        return;
    struct progress progress = progress_start("Looking for shaders", cap_reader_size(reader));
    while (cap_reader_step(reader, &visitor, survey))
        progress_tick(&progress, cap_reader_offset(reader));
    progress_clear(&progress);
    cap_reader_close(reader);
}

void read_shaders_in_use(const char *path, const GPtrArray *programs)
{
    bool *has_run = g_new0(bool, programs->len + 1);
    survey_file(path, &(struct usage_survey){has_run, programs->len});
    g_autoptr(GPtrArray) in_use = g_ptr_array_new();
    g_autoptr(GHashTable) listed = g_hash_table_new(NULL, NULL);
    for (guint p = 0; p < programs->len; p++) {
        const GPtrArray *shaders = programs->pdata[p];
        for (guint s = 0; has_run[p + 1] && s < shaders->len; s++)
            if (g_hash_table_add(listed, shaders->pdata[s]))
                g_ptr_array_add(in_use, shaders->pdata[s]);
    }
    g_free(has_run);
    read_shaders(in_use, in_use->len);
}
