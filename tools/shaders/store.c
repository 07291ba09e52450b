#include "tools/shaders/store.h"

#include "tools/cli.h"
#include "tools/report/text.h"
#include "tools/shaders/compiler.h"
#include "tools/text_file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static char *path_of(const char *directory, const char *run, const char *compiler)
{
    /* The run's name comes from a file, and must not lead out of the folder. */
    g_autofree char *name = g_strconcat(run, ".", compiler, ".json", NULL);
    return g_build_filename(directory, "statistics", g_strdelimit(name, "/", '_'), NULL);
}

void store_save(const char *directory, const char *run, const struct statistics *statistics)
{
    g_autofree char *path = path_of(directory, run, statistics->compiler);
    g_autofree char *folder = g_path_get_dirname(path);
    json_t *document = statistics_json(statistics);
    char *text = json_dumps(document, JSON_COMPACT);
    json_decref(document);

    g_autoptr(GError) error = NULL;
    if ((mkdir(folder, 0700) != 0 && errno != EEXIST) ||
        !g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0600, &error))
        complain("reports will not show these statistics, as %s cannot keep them: %s", directory,
                 error ? error->message : strerror(errno));
    free(text);
}

bool store_has(const char *directory, const char *run, const char *compiler)
{
    g_autofree char *path = path_of(directory, run, compiler);
    return g_file_test(path, G_FILE_TEST_IS_REGULAR);
}

struct statistics *store_load(const char *directory, const char *run, const char *compiler)
{
    for (const struct compiler *const *each = compilers; *each; each++) {
        const char *name = (*each)->name;
        if ((compiler && !g_str_equal(compiler, name)) || !store_has(directory, run, name))
            continue;
        size_t size;
        g_autofree char *path = path_of(directory, run, name), *text = text_file_read(path, &size);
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
