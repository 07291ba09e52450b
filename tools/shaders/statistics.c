#include "tools/shaders/statistics.h"

#include "tools/report/json.h"

#include <math.h>

static guint hash_shader(const void *key)
{
    const struct shader_statistics *shader = key;
    return g_str_hash(shader->name) * 31 + g_str_hash(shader->stage);
}

static gboolean is_same_shader(const void *left, const void *right)
{
    const struct shader_statistics *a = left, *b = right;
    return g_str_equal(a->name, b->name) && g_str_equal(a->stage, b->stage);
}

static void free_shader(void *shader)
{
    figures_clear(&((struct shader_statistics *)shader)->figures);
    g_free(shader);
}

struct statistics *statistics_new(void)
{
    struct statistics *statistics = g_new0(struct statistics, 1);
    statistics->shaders = g_ptr_array_new_with_free_func(free_shader);
    statistics->uses = g_array_new(FALSE, FALSE, sizeof(struct program_use));
    statistics->members = g_ptr_array_new();
    statistics->by_name = g_hash_table_new(hash_shader, is_same_shader);
    statistics->texts = g_string_chunk_new(1 << 16);
    return statistics;
}

void statistics_free(struct statistics *statistics)
{
    if (!statistics)
        return;
    g_hash_table_unref(statistics->by_name);
    g_ptr_array_unref(statistics->members);
    g_array_unref(statistics->uses);
    g_ptr_array_unref(statistics->shaders);
    g_string_chunk_free(statistics->texts);
    g_free(statistics);
}

const char *statistics_keep(struct statistics *statistics, const char *text, gssize size)
{
    return g_string_chunk_insert_len(statistics->texts, text, size);
}

struct shader_statistics *statistics_find(const struct statistics *statistics, const char *name,
                                          const char *stage)
{
    return g_hash_table_lookup(statistics->by_name,
                               &(struct shader_statistics){.name = name, .stage = stage});
}

struct shader_statistics *statistics_get(struct statistics *statistics, const char *name,
                                         const char *stage)
{
    struct shader_statistics *shader = statistics_find(statistics, name, stage);
    if (!shader) {
        shader = g_new0(struct shader_statistics, 1);
        shader->name = statistics_keep(statistics, name, -1);
        shader->stage = g_string_chunk_insert_const(statistics->texts, stage);
        shader->index = statistics->shaders->len;
        g_ptr_array_add(statistics->shaders, shader);
        g_hash_table_add(statistics->by_name, shader);
    }
    return shader;
}

guint statistics_count_compiled(const struct statistics *statistics)
{
    guint count = 0;
    for (guint i = 0; i < statistics->shaders->len; i++)
        count += ((struct shader_statistics *)statistics->shaders->pdata[i])->figures.count > 0;
    return count;
}

json_t *json_number_or_null(double value)
{
    if (!isfinite(value))
        return json_null();
    return value == floor(value) && fabs(value) < 0x1p53 ? json_integer((json_int_t)value)
                                                         : json_real(value);
}

void statistics_add_to_json(json_t *object, const struct shader_statistics *shader)
{
    json_t *figures = shader->figures.count ? json_object() : json_null();
    for (guint i = 0; i < shader->figures.count; i++)
        json_object_set_new(figures, g_quark_to_string(shader->figures.items[i].name),
                            json_number_or_null(shader->figures.items[i].value));
    json_object_set_new(object, "statistics", figures);
    json_object_set_new(object, "bound", json_text(g_quark_to_string(shader->figures.bound)));
    if (shader->trilinear_share > 0)
        json_object_set_new(object, "trilinear_share",
                            json_number_or_null(shader->trilinear_share));
    json_object_set_new(object, "error", json_text(shader->failure));
}

static json_t *use_json(const struct statistics *statistics, const struct program_use *use)
{
    json_t *members = json_array();
    for (guint i = 0; i < use->count; i++) {
        const struct shader_statistics *shader = statistics->members->pdata[use->first + i];
        json_array_append_new(members, json_sprintf("%s.%s", shader->name, shader->stage));
    }
    return json_pack("{ss? so}", "pass", use->pass, "shaders", members);
}

json_t *statistics_json(const struct statistics *statistics)
{
    json_t *shaders = json_array(), *uses = json_array();
    for (guint i = 0; i < statistics->shaders->len; i++) {
        const struct shader_statistics *shader = statistics->shaders->pdata[i];
        json_t *object = json_pack("{ss ss}", "hash", shader->name, "stage", shader->stage);
        statistics_add_to_json(object, shader);
        json_array_append_new(shaders, object);
    }
    for (guint i = 0; i < statistics->uses->len; i++)
        json_array_append_new(
            uses, use_json(statistics, &g_array_index(statistics->uses, struct program_use, i)));
    return json_pack("{si so so so so}", "version", 1, "compiler", json_text(statistics->compiler),
                     "target", json_text(statistics->target), "shaders", shaders, "programs", uses);
}
