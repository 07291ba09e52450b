#include "tools/shaders/store.h"

#include "capture/files.h"
#include "tools/cli.h"
#include "tools/report/text.h"
#include "tools/shaders/compiler.h"
#include "tools/text_file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static char *file_of(const char *run, const char *compiler)
{
    /* The run's name comes from a file, and must not lead out of the folder. */
    g_autofree char *name = g_strconcat(run, ".", compiler, ".json", NULL);
    return g_build_filename("statistics", g_strdelimit(name, "/", '_'), NULL);
}

void store_save(const char *directory, const char *run, const struct statistics *statistics)
{
    g_autofree char *file = file_of(run, statistics->compiler);
    json_t *document = statistics_json(statistics);
    char *text = json_dumps(document, JSON_COMPACT);
    json_decref(document);

    int error = text ? cap_files_replace(directory, file, text, strlen(text)) : ENOMEM;
    if (error)
        complain("reports will not show these statistics, as %s cannot keep them: %s", directory,
                 cap_files_why(error));
    free(text);
}

bool store_has(const char *directory, const char *run, const char *compiler)
{
    g_autofree char *file = file_of(run, compiler);
    return cap_files_size(directory, file, &(uint64_t){0}) == 0;
}

struct statistics *store_load(const char *directory, const char *run, const char *compiler)
{
    for (const struct compiler *const *each = compilers; *each; each++) {
        const char *name = (*each)->name;
        if ((compiler && !g_str_equal(compiler, name)) || !store_has(directory, run, name))
            continue;
        size_t size;
        g_autofree char *file = file_of(run, name), *path = g_build_filename(directory, file, NULL);
        g_autofree char *text = text_file_take(cap_files_open(directory, file), path, &size);
        return text ? statistics_from_json(text, size, path) : NULL;
    }
    return NULL;
}

const struct shader_statistics *statistics_of(const struct shader *shader)
{
    if (!shader->catalog->statistics)
        return NULL;
    g_autofree char *hash = text_hash(shader->facts.hash);
    return statistics_find(shader->catalog->statistics, hash, cap_stage_name(shader->facts.stage));
}
