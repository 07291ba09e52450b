/* A compiler's figures for many shaders: from `shaders stats`, or from a log of shader-db's. */
#pragma once
#include "tools/shaders/figures.h"

#include <jansson.h>
#include <stdint.h>

struct shader_statistics {
    const char *name; /* the hash, or shader-db's path */
    const char *stage;
    const char *failure; /* why it has no figures; or NULL */
    struct figures figures;
    double trilinear_share; /* of its textures; its texture cycles include the cost */
    guint index;            /* in `shaders` */
};

/* A program, and a pass that ran it. */
struct program_use {
    const char *pass;   /* its ID; NULL if the program never ran */
    guint first, count; /* in `members` */
};

struct statistics {
    const char *compiler, *target; /* NULL for a log */
    double cpu_seconds;            /* that a log states */
    GPtrArray *shaders;            /* struct shader_statistics */
    GArray *uses;                  /* struct program_use, in order of first use */
    GPtrArray *members;            /* struct shader_statistics */
    GHashTable *by_name;
    GStringChunk *texts;
};

struct statistics *statistics_new(void);
void statistics_free(struct statistics *statistics); /* accepts NULL */
typedef struct statistics Statistics;                /* for g_autoptr() */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Statistics, statistics_free)

/* A copy that lives as long as `statistics`. `size` is -1 for a string. */
const char *statistics_keep(struct statistics *statistics, const char *text, gssize size);

/* Adds the shader if it is new. Copies the texts. */
struct shader_statistics *statistics_get(struct statistics *statistics, const char *name,
                                         const char *stage);

/* NULL if it is not there. */
struct shader_statistics *statistics_find(const struct statistics *statistics, const char *name,
                                          const char *stage);

guint statistics_count_compiled(const struct statistics *statistics);

/* The document that `shaders stats --json` prints. */
json_t *statistics_json(const struct statistics *statistics);

/* Sets its members "statistics", "bound" and "error" in a shader's JSON object. */
void statistics_add_to_json(json_t *object, const struct shader_statistics *shader);

/* A whole number where it is one; null for NAN. */
json_t *json_number_or_null(double value);

/* Each returns NULL, after a complaint that names `path`, if `text` holds no statistics. */
struct statistics *statistics_from_json(const char *text, size_t size, const char *path);
struct statistics *statistics_from_log(char *text, size_t size, const char *path);
