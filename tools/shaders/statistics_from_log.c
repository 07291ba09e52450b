/* Reads what shader-db's `run` prints, whose lines come from Mesa's drivers:
 *
 *     PATH - FS SIMD8 shader: 12 inst, 0 loops, 0:0 spills:fills
 *     PATH - type: 1, local: 0, gpr: 4, inst: 12          (nouveau)
 *     Thread 0 took 1.25 seconds and ...
 */
#include "tools/cli.h"
#include "tools/shaders/statistics.h"

#include <math.h>
#include <string.h>

#define LINE_FORM "'PATH - STAGE shader: 12 inst, ...'"

/* Ends `text` at the separator, and returns what follows that; NULL if there is none. */
static char *cut(char *text, const char *separator)
{
    char *at = strstr(text, separator);
    if (!at)
        return NULL;
    *at = '\0';
    return at + strlen(separator);
}

static void add_figure(GArray *figures, const char *name, const char *number)
{
    double value = figure_parse(number);
    if (isnan(value))
        return;
    struct figure figure = {g_quark_from_string(figure_full_name(name)), value};
    g_array_append_val(figures, figure);
}

/* Longer phrases, such as "Promoted 0 constants", are no statistics. */
static void read_item(char *item, bool name_first, GArray *figures)
{
    char *second = cut(item, name_first ? ": " : " ");
    if (!second || strchr(second, ' '))
        return;
    char *name = name_first ? item : second, *number = name_first ? second : item;
    while (name && number) {
        char *next_name = strchr(name, ':'), *next_number = strchr(number, ':');
        if (next_name && next_number)
            *next_name++ = *next_number++ = '\0';
        add_figure(figures, name, number);
        name = next_name;
        number = next_number;
    }
}

static const char *nouveau_stage(const char *type)
{
    static const char *const stages[] = {"VS", "FS", "GS", "TCS", "TES", "CS"};
    size_t number = (size_t)(type[0] - '0');
    return number < G_N_ELEMENTS(stages) && !type[1] ? stages[number] : type;
}

/* False if it has no statistics. */
static bool read_line(struct statistics *statistics, char *line, GArray *figures)
{
    const char *took = strstr(line, "Thread ") ? strstr(line, " took ") : NULL;
    if (took) {
        statistics->cpu_seconds += g_ascii_strtod(took + strlen(" took "), NULL);
        return false;
    }
    char *items = cut(line, " shader: "), *stage = items ? g_strrstr(line, " - ") : NULL;
    bool nouveau = !items;
    if (nouveau) {
        stage = cut(line, " - type: ");
        items = stage ? cut(stage, ", ") : NULL;
    } else if (stage) {
        stage = cut(stage, " - ");
    }
    if (!stage)
        return false;
    g_array_set_size(figures, 0);
    while (items) {
        char *next = cut(items, ", ");
        read_item(g_strchomp(items), nouveau, figures);
        items = next;
    }
    if (figures->len == 0)
        return false;
    struct shader_statistics *shader =
        statistics_get(statistics, g_strchug(line), nouveau ? nouveau_stage(stage) : stage);
    figures_assign(&shader->figures, figures);
    return true;
}

struct statistics *statistics_from_log(char *text, size_t size, const char *path)
{
    g_autoptr(Statistics) statistics = statistics_new();
    g_autoptr(GArray) figures = g_array_new(FALSE, FALSE, sizeof(struct figure));
    size_t unread = 0;
    for (char *line = text; line < text + size;) {
        size_t length = strcspn(line, "\r\n");
        line[length] = '\0';
        bool looks_like_statistics = strstr(line, "shader:") && !strstr(line, "ERROR");
        unread += !read_line(statistics, line, figures) && looks_like_statistics;
        line += length + 1;
    }
    if (unread && statistics->shaders->len)
        complain("%s: %zu lines that name a shader do not read " LINE_FORM ", and are left out",
                 path, unread);
    if (statistics->shaders->len)
        return g_steal_pointer(&statistics);
    complain("%s is neither JSON from 'tilemeter shaders stats' nor a log of shader-db's: %s", path,
             "no line reads " LINE_FORM " in UTF-8");
    return NULL;
}
