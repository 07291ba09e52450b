/* All the shaders of a run, across its streams. */
#pragma once
#include "capture/pass.h"
#include "tools/reflect/reflect.h"

/* Shaders that the app linked, or put in one pipeline. */
struct shader_program {
    uint64_t key; /* of its shaders and API */
    enum cap_api api;
    bool has_linked, has_failed; /* in GL, where the app asked or used it */
    guint count;
    struct shader *shaders[];
};

struct shader {
    struct cap_shader facts;
    uint64_t key;
    GPtrArray *programs;      /* struct shader_program: those that it is in, in order of creation */
    GArray *constants;        /* struct cap_constant, of one specialization; or NULL */
    bool has_other_constants; /* the app specialized it in more ways */
    /* Its work in all the passes that are reported. */
    uint64_t passes, draws, items;
    bool uncounted; /* `items` is unknown */
    /* Set by shaders_load(). The share splits each pass's time between programs by their draws. */
    uint64_t pass_ns, share_ns;
    bool is_timed, is_partly_untimed;
    /* Scratch space for adding up one execution. */
    struct {
        bool touched, uncounted;
        uint64_t draws, items, attribute_bytes;
        uint32_t states;
        uint16_t largest_vertex;
    } sum;
    /* See shader_reflection(). */
    struct shader_catalog *catalog;
    bool reflected;
    struct reflection *reflection;
    const char *why_not_reflected;
};

struct shader_catalog {
    GPtrArray *shaders, *programs; /* in order of creation, without repeats */
    GHashTable *by_key, *programs_by_key;
    const char *directory;         /* of the capture */
    uint32_t reflected;            /* how many shaders have been */
    bool ignores_code;             /* for now, so that no shader has a reflection */
    struct statistics *statistics; /* that the capture keeps for the run; or NULL */
};

void shader_catalog_init(struct shader_catalog *catalog, const char *directory);
void shader_catalog_finish(struct shader_catalog *catalog);

/* Adds the shader if it is new. The result lives as long as the catalog. */
struct shader *shader_catalog_get(struct shader_catalog *catalog, const struct cap_shader *facts);

/* Of all that it is given, keeps the specialization with the greatest values, in order of their
 * IDs. So the choice does not depend on which thread made its pipeline first. */
void shader_specialize(struct shader *shader, const struct cap_constant *constants, guint count);

/* Adds the program if it is new. `shaders` are the catalog's; NULL if there are none. */
struct shader_program *shader_catalog_add_program(struct shader_catalog *catalog, enum cap_api api,
                                                  const GPtrArray *shaders);

/* Its file's bytes and a NUL, for g_free(). NULL if the file is missing, or is not this shader. */
char *shader_code(const struct shader *shader, size_t *size);
const char *shader_why_no_code(const struct shader *shader);

/* Reads the shader's file, the first time. NULL if it is missing, changed or not understood. */
const struct reflection *shader_reflection(struct shader *shader);

/* Takes what was read elsewhere: a reflection, or else why there is none. */
void shader_set_reflection(struct shader *shader, struct reflection *reflection, const char *why);

/* Its file, relative to `directory`, and that file's size; NULL if it has no code or the file is
 * missing. Returns `file`. */
const char *shader_file(const struct shader *shader, const char *directory,
                        char file[CAP_SHADER_FILE_SIZE], uint64_t *size);

/* "code", "identifier" or "binary". */
const char *shader_origin_name(const struct shader *shader);

/* Whether its items are vertices, as opposed to workgroups or rays. */
bool shader_is_graphics(const struct shader *shader);
