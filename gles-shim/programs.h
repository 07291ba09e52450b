/* Programs and pipelines: which shaders a draw runs, and which units they read. Functions that
 * change one are for after a call that the driver accepted. */
#pragma once
#include "capture/array.h"
#include "capture/map.h"
#include "capture/shader.h"
#include "gles-shim/gl.h"

struct shim_context;

enum { SHIM_PROGRAM_SHADERS = 32, SHIM_STAGES = CAP_STAGE_COMPUTE + 1 };

/* A sampler or image uniform, or one element of an array of them. */
struct shim_sampler {
    GLint location;
    uint8_t unit;
    uint8_t kind;          /* enum shim_kind; only for samplers */
    uint8_t absent_stages; /* as in struct cap_access */
    bool is_last;          /* of its array, or alone */
};

typedef CAP_ARRAY(struct shim_sampler) shim_samplers;

enum shim_link { SHIM_LINK_PENDING, SHIM_LINK_FAILED, SHIM_LINKED };

/* The result of one link. It outlives a later link, and its name, while it is in use. */
struct shim_program {
    _Atomic uint32_t references;
    _Atomic enum shim_link link; /* not asked for until first use, which spares parallel compiles */
    _Atomic bool relinked;
    _Atomic bool deleted; /* so the driver may have freed the name */
    GLuint name;
    uint32_t number;                    /* the stream's */
    shim_samplers samplers, images;     /* the active ones, once it is known to be linked */
    CAP_ARRAY(GLuint) storage_bindings; /* by storage block; only for compute */
    uint32_t attributes;                /* a bit for each location that it reads */
    bool has_built_in_attributes;       /* such as gl_Vertex */
    bool hides_units;                   /* some of its samplers or images are not in the lists */
    uint32_t stages;                    /* a bit for each enum cap_stage */
    uint32_t shader_count;
    struct cap_shader shaders[];
};

/* The programs behind a draw or dispatch. It holds none of them. */
struct shim_in_use {
    bool any; /* also where we do not know them */
    bool
        reads_any_unit; /* we cannot tell which: fixed function, or a program that we do not know */
    uint32_t number;    /* the stream's, for all their shaders; 0 if unknown */
    uint32_t count;
    struct shim_program *programs[SHIM_STAGES];
    const shim_samplers *only_samplers; /* where one such list is all that they read; else NULL */
};

struct shim_programs {
    GLuint name;                  /* of the current program */
    struct shim_program *current; /* NULL also if we do not know it */
    struct shim_pipeline *pipeline;
    struct shim_in_use drawing;
    struct cap_map pipelines;
    CAP_ARRAY(GLuint)
    lingering;         /* programs that were still in use when this context deleted them */
    uint32_t sweep_at; /* how many of those make it time to look for freed ones */
};

void shim_programs_finish(struct shim_programs *programs);
void shim_program_release(void *object); /* accepts NULL */

void shim_define_program(struct shim_context *context, GLuint name,
                         const struct cap_shader *shaders, uint32_t count);
/* After the app has waited for the link's result, so that asking again costs nothing. */
void shim_see_link(struct shim_context *context, GLuint name);
void shim_delete_program(struct shim_context *context, GLuint name);

/* Whether the driver is sure to accept the name in glUseProgram, or in glBindProgramPipeline. */
bool shim_knows_program(struct shim_context *context, GLuint name);
bool shim_knows_pipeline(struct shim_context *context, GLuint name);

void shim_use_program(struct shim_context *context, GLuint name);
void shim_bind_pipeline(struct shim_context *context, GLuint name);
void shim_use_stages(struct shim_context *context, GLuint pipeline_name, GLbitfield stages,
                     GLuint name);
void shim_set_active_program(struct shim_context *context, GLuint pipeline_name, GLuint name);
void shim_delete_pipelines(struct shim_context *context, GLsizei count, const GLuint *names);

/* Before a call that sets integer uniforms. A `name` of 0 is the program that glUniform reaches.
 * A call that changes a unit, and might be rejected, gives false until it is `accepted`. */
bool shim_set_units(struct shim_context *context, GLuint name, GLint location, GLsizei count,
                    const GLint *units, bool accepted);

void shim_find_programs(struct shim_context *context, bool compute, struct shim_in_use *in_use);

void shim_set_storage_binding(struct shim_context *context, GLuint name, GLuint block,
                              GLuint binding);

/* Fills in what a linked program reads. */
void shim_reflect(struct shim_context *context, struct shim_program *program);
