#include "tools/shaders/commands.h"

#include "tools/report/text.h"

#include <string.h>

static int compare_work(const void *left, const void *right)
{
    const struct shader *a = *(void *const *)left, *b = *(void *const *)right;
    if (a->draws != b->draws)
        return a->draws > b->draws ? -1 : 1;
    return (a->passes < b->passes) - (a->passes > b->passes);
}

struct capture *shaders_load(const char *directory, const char *run)
{
    struct capture *capture = directory ? capture_load(directory, run, CAP_UNKNOWN) : NULL;
    if (capture) {
        capture_complain_of_notes(capture);
        g_ptr_array_sort(capture->catalog.shaders, compare_work);
    }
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
