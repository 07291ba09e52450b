/* Reads what statistics_json() wrote, with members in any order. YAJL streams it: building
 * Jansson's tree of a large corpus takes several seconds. */
#include "tools/cli.h"
#include "tools/shaders/statistics.h"

#include <math.h>
#include <string.h>
#include <yajl/yajl_parse.h>

/* How many objects and arrays are open around a value. */
enum { IN_DOCUMENT = 1, IN_LIST, IN_ITEM, IN_MEMBER, DEPTHS, DEEPEST = 64 };

struct reader {
    struct statistics *statistics;
    int depth;
    GString *keys[DEPTHS], *number;
    double version;
    struct shader_statistics shader; /* that is being read */
    GArray *figures;
    struct program_use use;
    GPtrArray *member_names; /* "HASH.STAGE", as the programs may come before the shaders */
};

static bool key_is(const struct reader *reader, int depth, const char *key)
{
    return strcmp(reader->keys[depth]->str, key) == 0;
}

static bool is_at(const struct reader *reader, int depth, const char *list, const char *member)
{
    return reader->depth == depth && key_is(reader, IN_ITEM, member) &&
           key_is(reader, IN_DOCUMENT, list);
}

static int on_key(void *context, const unsigned char *text, size_t size)
{
    struct reader *reader = context;
    if (reader->depth < DEPTHS)
        g_string_append_len(g_string_truncate(reader->keys[reader->depth], 0), (const char *)text,
                            (gssize)size);
    return true;
}

static int on_string(void *context, const unsigned char *bytes, size_t size)
{
    struct reader *reader = context;
    const char *text = statistics_keep(reader->statistics, (const char *)bytes, (gssize)size);
    if (reader->depth == IN_DOCUMENT && key_is(reader, IN_DOCUMENT, "compiler"))
        reader->statistics->compiler = text;
    else if (reader->depth == IN_DOCUMENT && key_is(reader, IN_DOCUMENT, "target"))
        reader->statistics->target = text;
    else if (is_at(reader, IN_ITEM, "shaders", "hash"))
        reader->shader.name = text;
    else if (is_at(reader, IN_ITEM, "shaders", "stage"))
        reader->shader.stage = text;
    else if (is_at(reader, IN_ITEM, "shaders", "error"))
        reader->shader.failure = text;
    else if (is_at(reader, IN_ITEM, "shaders", "bound"))
        reader->shader.figures.bound = g_quark_from_string(text);
    else if (is_at(reader, IN_ITEM, "programs", "pass"))
        reader->use.pass = text;
    else if (is_at(reader, IN_MEMBER, "programs", "shaders"))
        g_ptr_array_add(reader->member_names, (char *)text);
    return true;
}

static int on_value(struct reader *reader, double value)
{
    if (is_at(reader, IN_MEMBER, "shaders", "statistics")) {
        struct figure figure = {g_quark_from_string(reader->keys[IN_MEMBER]->str), value};
        g_array_append_val(reader->figures, figure);
    } else if (is_at(reader, IN_ITEM, "shaders", "trilinear_share")) {
        reader->shader.trilinear_share = value;
    } else if (reader->depth == IN_DOCUMENT && key_is(reader, IN_DOCUMENT, "version")) {
        reader->version = value;
    }
    return true;
}

static int on_number(void *context, const char *text, size_t size)
{
    struct reader *reader = context;
    g_string_append_len(g_string_truncate(reader->number, 0), text, (gssize)size);
    return on_value(reader, figure_parse(reader->number->str));
}

static int on_null(void *context)
{
    return on_value(context, NAN);
}

static int on_open(void *context)
{
    struct reader *reader = context;
    if (++reader->depth < DEPTHS)
        g_string_truncate(reader->keys[reader->depth], 0);
    if (reader->depth == IN_ITEM) {
        reader->shader = (struct shader_statistics){0};
        reader->use = (struct program_use){.first = reader->member_names->len};
        g_array_set_size(reader->figures, 0);
    }
    return reader->depth <= DEEPEST;
}

static void add_shader(struct reader *reader)
{
    const struct shader_statistics *read = &reader->shader;
    struct shader_statistics *shader = statistics_get(reader->statistics, read->name, read->stage);
    figures_assign(&shader->figures, reader->figures);
    shader->figures.bound = read->figures.bound;
    shader->failure = read->failure;
    shader->trilinear_share = read->trilinear_share;
}

static int on_close(void *context)
{
    struct reader *reader = context;
    if (reader->depth-- != IN_ITEM)
        return true;
    if (reader->shader.name && reader->shader.stage)
        add_shader(reader);
    reader->use.count = reader->member_names->len - reader->use.first;
    if (reader->use.count)
        g_array_append_val(reader->statistics->uses, reader->use);
    return true;
}

/* A member that the user has filtered out of the shaders comes back without figures. */
static void find_members(struct reader *reader)
{
    for (guint i = 0; i < reader->member_names->len; i++) {
        char *name = reader->member_names->pdata[i], *dot = strrchr(name, '.');
        if (dot)
            *dot = '\0';
        g_ptr_array_add(reader->statistics->members,
                        statistics_get(reader->statistics, name, dot ? dot + 1 : ""));
    }
}

static bool parse(struct reader *reader, const char *text, size_t size, const char *path)
{
    static const yajl_callbacks callbacks = {
        .yajl_null = on_null,
        .yajl_number = on_number,
        .yajl_string = on_string,
        .yajl_map_key = on_key,
        .yajl_start_map = on_open,
        .yajl_end_map = on_close,
        .yajl_start_array = on_open,
        .yajl_end_array = on_close,
    };
    yajl_handle parser = yajl_alloc(&callbacks, NULL, reader);
    bool parsed = yajl_parse(parser, (const unsigned char *)text, size) == yajl_status_ok &&
                  yajl_complete_parse(parser) == yajl_status_ok;
    if (reader->depth > DEEPEST) {
        complain("%s nests deeper than the limit of %d levels", path, DEEPEST);
    } else if (!parsed) {
        unsigned char *error = yajl_get_error(parser, false, NULL, 0);
        complain("%s is not valid JSON: %s", path, g_strchomp((char *)error));
        yajl_free_error(parser, error);
    }
    yajl_free(parser);
    return parsed;
}

struct statistics *statistics_from_json(const char *text, size_t size, const char *path)
{
    g_autoptr(Statistics) statistics = statistics_new();
    g_autoptr(GArray) figures = g_array_new(FALSE, FALSE, sizeof(struct figure));
    g_autoptr(GPtrArray) member_names = g_ptr_array_new();
    g_autoptr(GString) number = g_string_new(NULL);
    struct reader reader = {.statistics = statistics,
                            .figures = figures,
                            .member_names = member_names,
                            .number = number};
    for (int depth = 0; depth < DEPTHS; depth++)
        reader.keys[depth] = g_string_new(NULL);
    bool parsed = parse(&reader, text, size, path);
    for (int depth = 0; depth < DEPTHS; depth++)
        g_string_free(reader.keys[depth], TRUE);
    if (!parsed)
        return NULL;
    if (reader.version != 1 || !statistics->compiler || !statistics->target) {
        complain("%s is not what 'tilemeter shaders stats --json' prints in version 1", path);
        return NULL;
    }
    find_members(&reader);
    return g_steal_pointer(&statistics);
}
