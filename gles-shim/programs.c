#include "gles-shim/context.h"

#include <stdlib.h>
#include <string.h>

struct shim_pipeline {
    struct shim_program *stages[SHIM_STAGES], *active; /* held */
};

void shim_program_release(void *object)
{
    struct shim_program *program = object;
    if (!program || --program->references)
        return;
    free(program->samplers.items);
    free(program->images.items);
    free(program->storage_bindings.items);
    free(program);
}

static void assign(struct shim_program **holder, struct shim_program *program)
{
    if (*holder == program)
        return;
    if (program)
        program->references++;
    shim_program_release(*holder);
    *holder = program;
}

static void free_pipeline(void *object)
{
    struct shim_pipeline *pipeline = object;
    for (size_t stage = 0; stage < SHIM_STAGES; stage++)
        shim_program_release(pipeline->stages[stage]);
    shim_program_release(pipeline->active);
    free(pipeline);
}

void shim_programs_finish(struct shim_programs *programs)
{
    shim_program_release(programs->current);
    cap_map_finish(&programs->pipelines, free_pipeline);
    free(programs->lingering.items);
}

static bool record_link(struct shim_context *context, const struct shim_program *program)
{
    GLint linked = GL_FALSE;
    context->gl.GetProgramiv(program->name, GL_LINK_STATUS, &linked);
    cap_stream_link(context->stream, program->number, linked);
    return linked;
}

void shim_see_link(struct shim_context *context, GLuint name)
{
    const struct shim_program *program = cap_map_get(&context->group->programs, name);
    if (program && program->link == SHIM_LINK_PENDING)
        record_link(context, program);
}

static void settle_link(struct shim_context *context, struct shim_program *program)
{
    /* This waits for the link, so it comes before the lock. */
    bool linked = record_link(context, program);
    pthread_mutex_lock(&context->group->lock);
    if (program->link == SHIM_LINK_PENDING) {
        if (linked)
            shim_reflect(context, program);
        program->link = linked ? SHIM_LINKED : SHIM_LINK_FAILED;
    }
    pthread_mutex_unlock(&context->group->lock);
}

static struct shim_program *linked_program(struct shim_context *context, GLuint name)
{
    struct shim_program *program = cap_map_get(&context->group->programs, name);
    if (program && program->link == SHIM_LINK_PENDING)
        settle_link(context, program);
    return program && program->link == SHIM_LINKED ? program : NULL;
}

/* A new link takes over wherever the program is in use, unless it fails. */
static struct shim_program *latest(struct shim_context *context, struct shim_program **holder)
{
    if (*holder && (*holder)->relinked) {
        struct shim_program *program = linked_program(context, (*holder)->name);
        if (program) {
            assign(holder, program);
            context->stale |= SHIM_STALE_PROGRAM;
        }
    }
    return *holder;
}

static bool awaits_deletion(const struct shim_driver *gl, GLuint name)
{
    GLint deleted = GL_FALSE;
    gl->GetProgramiv(name, GL_DELETE_STATUS, &deleted);
    return deleted;
}

void shim_define_program(struct shim_context *context, GLuint name,
                         const struct cap_shader *shaders, uint32_t count)
{
    struct shim_group *group = context->group;
    struct shim_program *program = calloc(1, sizeof(*program) + count * sizeof(*shaders));
    if (program) {
        program->references = 1;
        program->name = name;
        program->number = cap_stream_program(context->stream, shaders, count);
        program->shader_count = count;
        memcpy(program->shaders, shaders, count * sizeof(*shaders));
        for (uint32_t i = 0; i < count; i++)
            program->stages |= 1U << shaders[i].stage;
    }
    pthread_mutex_lock(&group->lock);
    struct shim_program *old = cap_map_remove(&group->programs, name);
    if (program && old && old->deleted)
        program->deleted = awaits_deletion(&context->gl, name);
    if (!shim_keep(context, &group->programs, name, program))
        free(program);
    pthread_mutex_unlock(&group->lock);
    if (old)
        old->relinked = true;
    shim_program_release(old);
    latest(context, &context->programs.current);
    context->stale |= SHIM_STALE_PROGRAM;
}

/* With the group's lock held, which keeps another thread that is given the same name from losing
 * its program instead. */
static bool forget_if_freed(struct shim_context *context, GLuint name)
{
    bool is_freed = !context->gl.IsProgram(name);
    if (is_freed)
        shim_program_release(cap_map_remove(&context->group->programs, name));
    return is_freed;
}

static void sweep_lingering(struct shim_context *context)
{
    struct shim_programs *programs = &context->programs;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < programs->lingering.count; i++) {
        GLuint name = programs->lingering.items[i];
        const struct shim_program *program = cap_map_get(&context->group->programs, name);
        if (program && program->deleted && !forget_if_freed(context, name))
            programs->lingering.items[kept++] = name;
    }
    programs->lingering.count = kept;
    programs->sweep_at = 2 * kept + 1;
}

/* A deleted program keeps its name while any context or pipeline uses it, and can still be linked
 * and given units. */
void shim_delete_program(struct shim_context *context, GLuint name)
{
    struct shim_programs *programs = &context->programs;
    pthread_mutex_lock(&context->group->lock);
    if (programs->lingering.count >= programs->sweep_at)
        sweep_lingering(context);
    struct shim_program *program = cap_map_get(&context->group->programs, name);
    if (program && !forget_if_freed(context, name) && !atomic_exchange(&program->deleted, true) &&
        !CAP_EXTEND(&programs->lingering, &name, 1))
        cap_stream_out_of_memory(context->stream);
    pthread_mutex_unlock(&context->group->lock);
}

bool shim_knows_program(struct shim_context *context, GLuint name)
{
    const struct shim_program *program = cap_map_get(&context->group->programs, name);
    return name == 0 || (program && program->link == SHIM_LINKED && !program->deleted);
}

void shim_use_program(struct shim_context *context, GLuint name)
{
    struct shim_programs *programs = &context->programs;
    struct shim_program *program = linked_program(context, name);
    /* After a link that failed, the one before it stays in use. */
    if (name == programs->name && (!program || program == programs->current))
        return;
    programs->name = name;
    assign(&programs->current, program);
    context->stale |= SHIM_STALE_PROGRAM;
}

bool shim_knows_pipeline(struct shim_context *context, GLuint name)
{
    return name == 0 || cap_map_get(&context->programs.pipelines, name);
}

static struct shim_pipeline *pipeline_named(struct shim_context *context, GLuint name)
{
    struct shim_pipeline *pipeline = cap_map_get(&context->programs.pipelines, name);
    context->stale |= SHIM_STALE_PROGRAM;
    if (pipeline || name == 0)
        return pipeline;
    pipeline = calloc(1, sizeof(*pipeline));
    if (shim_keep(context, &context->programs.pipelines, name, pipeline))
        return pipeline;
    free(pipeline);
    return NULL;
}

void shim_bind_pipeline(struct shim_context *context, GLuint name)
{
    context->programs.pipeline = pipeline_named(context, name);
}

void shim_use_stages(struct shim_context *context, GLuint pipeline_name, GLbitfield stages,
                     GLuint name)
{
    static const GLbitfield bits[SHIM_STAGES] = {
        [CAP_STAGE_VERTEX] = GL_VERTEX_SHADER_BIT,
        [CAP_STAGE_TESS_CONTROL] = GL_TESS_CONTROL_SHADER_BIT,
        [CAP_STAGE_TESS_EVALUATION] = GL_TESS_EVALUATION_SHADER_BIT,
        [CAP_STAGE_GEOMETRY] = GL_GEOMETRY_SHADER_BIT,
        [CAP_STAGE_FRAGMENT] = GL_FRAGMENT_SHADER_BIT,
        [CAP_STAGE_TASK] = GL_TASK_SHADER_BIT_NV,
        [CAP_STAGE_MESH] = GL_MESH_SHADER_BIT_NV,
        [CAP_STAGE_COMPUTE] = GL_COMPUTE_SHADER_BIT,
    };
    struct shim_pipeline *pipeline = pipeline_named(context, pipeline_name);
    for (size_t stage = 0; pipeline && stage < SHIM_STAGES; stage++)
        if (stages & bits[stage])
            assign(&pipeline->stages[stage], linked_program(context, name));
}

void shim_set_active_program(struct shim_context *context, GLuint pipeline_name, GLuint name)
{
    struct shim_pipeline *pipeline = pipeline_named(context, pipeline_name);
    if (pipeline)
        assign(&pipeline->active, linked_program(context, name));
}

void shim_delete_pipelines(struct shim_context *context, GLsizei count, const GLuint *names)
{
    for (GLsizei i = 0; names && i < count; i++) {
        struct shim_pipeline *pipeline = cap_map_remove(&context->programs.pipelines, names[i]);
        if (!pipeline)
            continue;
        if (pipeline == context->programs.pipeline)
            shim_bind_pipeline(context, 0);
        free_pipeline(pipeline);
    }
}

/* The elements of an array follow each other in the list. */
static bool set_units(struct shim_context *context, shim_samplers *list, GLint location,
                      GLsizei count, const GLint *units, bool is_sure)
{
    uint32_t first = 0;
    while (first < list->count && list->items[first].location != location)
        first++;
    for (GLsizei i = 0; i < count && first + i < list->count; i++) {
        struct shim_sampler *sampler = &list->items[first + i];
        if ((GLuint)units[i] < context->units.count && sampler->unit != units[i]) {
            if (!is_sure)
                return false;
            sampler->unit = (uint8_t)units[i];
            context->stale |= SHIM_STALE_SAMPLERS;
        }
        if (sampler->is_last)
            break;
    }
    return true;
}

bool shim_set_units(struct shim_context *context, GLuint name, GLint location, GLsizei count,
                    const GLint *units, bool accepted)
{
    struct shim_programs *programs = &context->programs;
    /* A program that has not been used has no lists yet, and will take its units from the driver.
     */
    struct shim_program *program =
        name && name != programs->name ? cap_map_get(&context->group->programs, name)
        : programs->name               ? latest(context, &programs->current)
        : programs->pipeline           ? latest(context, &programs->pipeline->active)
                                       : NULL;
    if (!program || program->link != SHIM_LINKED || !units)
        return true;
    /* One value is rejected only for its range, but several also for their count, or for the range
     * of any of them. After a link that failed, some drivers reject them all. */
    bool is_sure = accepted || (count == 1 && !program->relinked);
    /* GLES fixes an image's unit in the shader. */
    return set_units(context, &program->samplers, location, count, units, is_sure) &&
           (context->gl.es ||
            set_units(context, &program->images, location, count, units, is_sure));
}

void shim_set_storage_binding(struct shim_context *context, GLuint name, GLuint block,
                              GLuint binding)
{
    struct shim_program *program = cap_map_get(&context->group->programs, name);
    if (program && program->link == SHIM_LINKED && block < program->storage_bindings.count)
        program->storage_bindings.items[block] = binding;
}

static bool is_listed(const struct shim_in_use *in_use, const struct shim_program *program)
{
    for (uint32_t i = 0; i < in_use->count; i++)
        if (in_use->programs[i] == program)
            return true;
    return false;
}

static void find_in_pipeline(struct shim_context *context, struct shim_pipeline *pipeline,
                             bool compute, struct shim_in_use *in_use)
{
    struct cap_shader shaders[SHIM_PROGRAM_SHADERS];
    uint32_t count = 0;
    for (enum cap_stage stage = 0; stage < (enum cap_stage)SHIM_STAGES; stage++) {
        struct shim_program *program = latest(context, &pipeline->stages[stage]);
        if (!program || compute != (stage == CAP_STAGE_COMPUTE))
            continue;
        bool is_new = !is_listed(in_use, program), serves = false;
        for (uint32_t i = 0; i < program->shader_count && count < CAP_COUNT(shaders); i++) {
            /* A binary without sources stands for all of its stages. */
            enum cap_stage has = program->shaders[i].stage;
            if (has == stage || (has == CAP_STAGE_OTHER && is_new)) {
                shaders[count++] = program->shaders[i];
                serves = true;
            }
        }
        if (serves && is_new)
            in_use->programs[in_use->count++] = program;
    }
    in_use->any = count > 0;
    in_use->number = cap_stream_program(context->stream, shaders, count);
}

void shim_find_programs(struct shim_context *context, bool compute, struct shim_in_use *in_use)
{
    struct shim_programs *programs = &context->programs;
    struct shim_program *program = latest(context, &programs->current);
    in_use->any = programs->name != 0;
    in_use->count = program != NULL;
    in_use->programs[0] = program;
    in_use->number = program ? program->number : 0;
    if (!in_use->any && programs->pipeline)
        find_in_pipeline(context, programs->pipeline, compute, in_use);

    in_use->reads_any_unit = in_use->count == 0;
    for (uint32_t i = 0; i < in_use->count; i++)
        in_use->reads_any_unit |= in_use->programs[i]->hides_units;
    if (context->gl.compatibility && !compute) {
        const struct shim_program *fragments = programs->name || !programs->pipeline
                                                   ? program
                                                   : programs->pipeline->stages[CAP_STAGE_FRAGMENT];
        in_use->reads_any_unit |= !fragments || !(fragments->stages >> CAP_STAGE_FRAGMENT & 1);
    }
    bool is_simple =
        !in_use->reads_any_unit && in_use->count == 1 && in_use->programs[0]->images.count == 0;
    in_use->only_samplers = is_simple ? &in_use->programs[0]->samplers : NULL;
}
