#include "tools/shader_catalog.h"

#include <sys/stat.h>

void shader_catalog_init(struct shader_catalog *catalog)
{
    catalog->shaders = g_ptr_array_new_with_free_func(g_free);
    catalog->by_key = g_hash_table_new(g_int64_hash, g_int64_equal);
}

void shader_catalog_finish(struct shader_catalog *catalog)
{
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
        g_ptr_array_add(catalog->shaders, shader);
        g_hash_table_insert(catalog->by_key, &shader->key, shader);
    }
    return shader;
}

const char *shader_file(const struct shader *shader, const char *directory,
                        char file[CAP_SHADER_FILE_SIZE], uint64_t *size)
{
    if (!cap_shader_file(&shader->facts, file))
        return NULL;
    g_autofree char *path = g_build_filename(directory, file, NULL);
    struct stat status;
    if (stat(path, &status) != 0)
        return NULL;
    *size = (uint64_t)status.st_size;
    return file;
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
