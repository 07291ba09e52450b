/* All the shaders of a run, across its streams. */
#pragma once
#include "capture/shader.h"

#include <glib.h>
#include <stdbool.h>

struct shader {
    struct cap_shader facts;
    uint64_t key;
    /* Its work in all the passes that are reported. */
    uint64_t passes, draws, items;
    bool uncounted; /* `items` is unknown */
    /* Scratch space for adding up one execution. */
    struct {
        bool touched, uncounted;
        uint64_t draws, items;
    } sum;
};

struct shader_catalog {
    GPtrArray *shaders; /* in order of creation */
    GHashTable *by_key;
};

void shader_catalog_init(struct shader_catalog *catalog);
void shader_catalog_finish(struct shader_catalog *catalog);

/* Adds the shader if it is new. The result lives as long as the catalog. */
struct shader *shader_catalog_get(struct shader_catalog *catalog, const struct cap_shader *facts);

/* Its file, relative to `directory`, and that file's size; NULL if it has no code or the file is
 * missing. Returns `file`. */
const char *shader_file(const struct shader *shader, const char *directory,
                        char file[CAP_SHADER_FILE_SIZE], uint64_t *size);

/* "code", "identifier" or "binary". */
const char *shader_origin_name(const struct shader *shader);

/* Whether its items are vertices, as opposed to workgroups or rays. */
bool shader_is_graphics(const struct shader *shader);
