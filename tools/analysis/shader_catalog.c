#include "tools/analysis/shader_catalog.h"

#include "capture/files.h"
#include "capture/hash.h"
#include "tools/files.h"

#include <errno.h>

enum { LARGEST_CODE = 64 << 20 };

static void free_shader(void *shader)
{
    reflection_free(((struct shader *)shader)->reflection);
    g_ptr_array_unref(((struct shader *)shader)->programs);
    g_clear_pointer(&((struct shader *)shader)->constants, g_array_unref);
    g_free(shader);
}

void shader_catalog_init(struct shader_catalog *catalog, const char *directory)
{
    *catalog = (struct shader_catalog){.directory = directory};
    catalog->shaders = g_ptr_array_new_with_free_func(free_shader);
    catalog->by_key = g_hash_table_new(g_int64_hash, g_int64_equal);
    catalog->programs = g_ptr_array_new_with_free_func(g_free);
    catalog->programs_by_key = g_hash_table_new(g_int64_hash, g_int64_equal);
}

void shader_catalog_finish(struct shader_catalog *catalog)
{
    g_hash_table_unref(catalog->programs_by_key);
    g_ptr_array_unref(catalog->programs);
    g_hash_table_unref(catalog->by_key);
    g_ptr_array_unref(catalog->shaders);
}

struct shader *shader_catalog_get(struct shader_catalog *catalog, const struct cap_shader *facts)
{
    uint64_t key = cap_shader_key(facts);
    struct shader *shader = g_hash_table_lookup(catalog->by_key, &key);
    if (!shader) {
        shader = g_new0(struct shader, 1);
        shader->facts = *facts;
        shader->key = key;
        shader->programs = g_ptr_array_new();
        shader->catalog = catalog;
        g_ptr_array_add(catalog->shaders, shader);
        g_hash_table_insert(catalog->by_key, &shader->key, shader);
    }
    return shader;
}

static int compare_constants(const void *left, const void *right)
{
    const struct cap_constant *a = left, *b = right;
    return a->id != b->id ? (a->id > b->id) - (a->id < b->id)
                          : (a->bits > b->bits) - (a->bits < b->bits);
}

static int compare_specializations(const GArray *a, const GArray *b)
{
    int order = 0;
    for (guint i = 0; order == 0 && i < MIN(a->len, b->len); i++)
        order = compare_constants(&g_array_index(a, struct cap_constant, i),
                                  &g_array_index(b, struct cap_constant, i));
    return order ? order : (a->len > b->len) - (a->len < b->len);
}

void shader_specialize(struct shader *shader, const struct cap_constant *constants, guint count)
{
    g_autoptr(GArray) given = g_array_new(FALSE, FALSE, sizeof(*constants));
    g_array_sort(g_array_append_vals(given, constants, count), compare_constants);
    int order = shader->constants ? compare_specializations(given, shader->constants) : 1;
    shader->has_other_constants |= shader->constants && order != 0;
    if (order > 0) {
        g_clear_pointer(&shader->constants, g_array_unref);
        shader->constants = g_steal_pointer(&given);
    }
}

struct shader_program *shader_catalog_add_program(struct shader_catalog *catalog, enum cap_api api,
                                                  const GPtrArray *shaders)
{
    uint64_t key = cap_hash_mix(0, api);
    for (guint i = 0; i < shaders->len; i++)
        key = cap_hash_mix(key, ((struct shader *)shaders->pdata[i])->key);
    struct shader_program *program = g_hash_table_lookup(catalog->programs_by_key, &key);
    if (program || shaders->len == 0)
        return program;
    program = g_malloc(sizeof(*program) + shaders->len * sizeof(struct shader *));
    *program = (struct shader_program){.key = key, .api = api, .count = shaders->len};
    for (guint i = 0; i < shaders->len; i++) {
        program->shaders[i] = shaders->pdata[i];
        g_ptr_array_add(program->shaders[i]->programs, program);
    }
    g_ptr_array_add(catalog->programs, program);
    g_hash_table_insert(catalog->programs_by_key, &program->key, program);
    return program;
}

const char *shader_file(const struct shader *shader, const char *directory,
                        char file[CAP_SHADER_FILE_SIZE], uint64_t *size)
{
    return cap_shader_file(&shader->facts, file) && cap_files_size(directory, file, size) == 0
               ? file
               : NULL;
}

char *shader_code(const struct shader *shader, size_t *size)
{
    char file[CAP_SHADER_FILE_SIZE];
    if (!cap_shader_file(&shader->facts, file))
        return NULL;
    g_autofree char *code =
        read_whole(cap_files_open(shader->catalog->directory, file), LARGEST_CODE, size);
    return code && *size && XXH3_64bits(code, *size) == shader->facts.hash ? g_steal_pointer(&code)
                                                                           : NULL;
}

const char *shader_why_no_code(const struct shader *shader)
{
    char file[CAP_SHADER_FILE_SIZE];
    uint64_t size = 0;
    if (!cap_shader_file(&shader->facts, file))
        return shader->facts.origin == CAP_ORIGIN_BINARY ? "the app gave only a binary"
                                                         : "the app gave only an identifier";
    int error = cap_files_size(shader->catalog->directory, file, &size);
    return error == ELOOP        ? cap_files_why(error)
           : error               ? "its file is missing"
           : size > LARGEST_CODE ? "its file is over the limit of 64 MiB"
           : size                ? "its file is unreadable, or has changed since the capture"
                                 : "its file is empty";
}

void shader_set_reflection(struct shader *shader, struct reflection *reflection, const char *why)
{
    shader->reflection = reflection;
    shader->why_not_reflected = why;
    shader->reflected = true;
    shader->catalog->reflected++;
}

const struct reflection *shader_reflection(struct shader *shader)
{
    if (shader->reflected || shader->catalog->ignores_code)
        return shader->reflection;
    size_t size;
    g_autofree char *code = shader_code(shader, &size);
    const char *why = code ? NULL : shader_why_no_code(shader);
    struct reflection *reflection = code ? reflect(&shader->facts, code, size, &why) : NULL;
    shader_set_reflection(shader, reflection, why);
    return reflection;
}

const char *shader_origin_name(const struct shader *shader)
{
    enum cap_origin origin = shader->facts.origin;
    return origin == CAP_ORIGIN_IDENTIFIER ? "identifier"
           : origin == CAP_ORIGIN_BINARY   ? "binary"
                                           : "code";
}

bool shader_is_graphics(const struct shader *shader)
{
    return shader->facts.stage < CAP_STAGE_COMPUTE;
}
