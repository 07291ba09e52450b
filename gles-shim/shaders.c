#include "gles-shim/shaders.h"

#include "capture/hash.h"
#include "capture/shader_order.h"

#include <stdlib.h>
#include <string.h>

/* The group's lock guards it. */
struct shader {
    cap_chars source; /* until it is compiled */
    bool has_source, compiled;
    struct cap_shader facts;
};

void shim_shader_free(void *object)
{
    struct shader *shader = object;
    if (shader)
        free(shader->source.items);
    free(shader);
}

static enum cap_stage stage_of(GLint type)
{
    switch (type) {
    case GL_VERTEX_SHADER:
        return CAP_STAGE_VERTEX;
    case GL_TESS_CONTROL_SHADER:
        return CAP_STAGE_TESS_CONTROL;
    case GL_TESS_EVALUATION_SHADER:
        return CAP_STAGE_TESS_EVALUATION;
    case GL_GEOMETRY_SHADER:
        return CAP_STAGE_GEOMETRY;
    case GL_FRAGMENT_SHADER:
        return CAP_STAGE_FRAGMENT;
    case GL_TASK_SHADER_NV:
        return CAP_STAGE_TASK;
    case GL_MESH_SHADER_NV:
        return CAP_STAGE_MESH;
    case GL_COMPUTE_SHADER:
        return CAP_STAGE_COMPUTE;
    default:
        return CAP_STAGE_OTHER;
    }
}

/* Takes the group's lock, even if it returns NULL. */
static struct shader *lock_shader(struct shim_context *context, GLuint name)
{
    GLint type = 0;
    context->gl.GetShaderiv(name, GL_SHADER_TYPE, &type);
    pthread_mutex_lock(&context->group->lock);
    struct shader *shader = cap_map_get(&context->group->shaders, name);
    if (!shader) {
        shader = calloc(1, sizeof(*shader));
        if (!shim_keep(context, &context->group->shaders, name, shader)) {
            free(shader);
            return NULL;
        }
    }
    shader->facts.stage = stage_of(type);
    return shader;
}

static bool join(struct shim_context *context, cap_chars *source, GLsizei count,
                 const GLchar *const *strings, const GLint *lengths)
{
    source->count = 0;
    for (GLsizei i = 0; i < count; i++) {
        /* Mesa rejects these, and yet glCreateShaderProgramv returns a program. */
        if (!strings || !strings[i])
            return false;
        size_t size = lengths && lengths[i] >= 0 ? (size_t)lengths[i] : strlen(strings[i]);
        if (!CAP_EXTEND(source, strings[i], size)) {
            cap_stream_out_of_memory(context->stream);
            return false;
        }
    }
    return true;
}

struct cap_shader shim_record_shader(struct shim_context *context, enum cap_stage stage,
                                     enum cap_origin origin, const void *code, size_t size)
{
    code = size ? code : "";
    struct cap_shader facts = {XXH3_64bits(code, size), stage, origin};
    cap_stream_shader(context->stream, &facts, origin == CAP_ORIGIN_BINARY ? NULL : code, size);
    return facts;
}

void shim_shader_source(struct shim_context *context, GLuint name, GLsizei count,
                        const GLchar *const *strings, const GLint *lengths)
{
    struct shader *shader = lock_shader(context, name);
    if (shader)
        shader->has_source = join(context, &shader->source, count, strings, lengths);
    pthread_mutex_unlock(&context->group->lock);
}

void shim_compile_shader(struct shim_context *context, GLuint name)
{
    struct shader *shader = lock_shader(context, name);
    if (shader && shader->has_source) {
        shader->facts = shim_record_shader(context, shader->facts.stage, CAP_ORIGIN_GLSL,
                                           shader->source.items, shader->source.count);
        shader->compiled = true;
        shader->has_source = false;
        free(shader->source.items);
        shader->source = (cap_chars){0};
    }
    pthread_mutex_unlock(&context->group->lock);
}

void shim_shader_binary(struct shim_context *context, GLsizei count, const GLuint *names,
                        GLenum format, const void *binary, GLsizei size)
{
    enum cap_origin origin =
        format == GL_SHADER_BINARY_FORMAT_SPIR_V ? CAP_ORIGIN_SPIRV : CAP_ORIGIN_BINARY;
    for (GLsizei i = 0; i < count; i++) {
        struct shader *shader = lock_shader(context, names[i]);
        if (shader) {
            shader->facts =
                shim_record_shader(context, shader->facts.stage, origin, binary, (size_t)size);
            shader->compiled = true;
        }
        pthread_mutex_unlock(&context->group->lock);
    }
}

void shim_forget_shader(struct shim_context *context, GLuint name)
{
    pthread_mutex_lock(&context->group->lock);
    shim_shader_free(cap_map_remove(&context->group->shaders, name));
    pthread_mutex_unlock(&context->group->lock);
}

static bool free_if_gone(uint64_t name, void *shader, void *argument)
{
    const struct shim_context *context = argument;
    bool is_gone = !context->gl.IsShader((GLuint)name);
    if (is_gone)
        shim_shader_free(shader);
    return is_gone;
}

/* A deleted shader lives on while it is attached, and then goes without a call that names it. So
 * all are asked after whenever their number has doubled. The lock keeps another thread that is
 * given the same name from losing its shader instead. */
void shim_delete_shader(struct shim_context *context, GLuint name)
{
    struct shim_group *group = context->group;
    pthread_mutex_lock(&group->lock);
    if (!context->gl.IsShader(name)) {
        shim_shader_free(cap_map_remove(&group->shaders, name));
    } else if (group->shaders.count > 2 * group->shaders_after_sweep) {
        cap_map_prune(&group->shaders, free_if_gone, context);
        group->shaders_after_sweep = group->shaders.count;
    }
    pthread_mutex_unlock(&group->lock);
}

void shim_link_program(struct shim_context *context, GLuint name)
{
    GLuint attached[SHIM_PROGRAM_SHADERS + 1];
    GLsizei count = 0;
    context->gl.GetAttachedShaders(name, CAP_COUNT(attached), &count, attached);
    if (count > SHIM_PROGRAM_SHADERS)
        cap_stream_gap(context->stream, "a program has more than 32 shaders");

    struct cap_shader shaders[SHIM_PROGRAM_SHADERS];
    uint32_t known = 0;
    pthread_mutex_lock(&context->group->lock);
    for (GLsizei i = 0; i < CAP_MIN(count, SHIM_PROGRAM_SHADERS); i++) {
        const struct shader *shader = cap_map_get(&context->group->shaders, attached[i]);
        if (shader && shader->compiled)
            shaders[known++] = shader->facts;
    }
    pthread_mutex_unlock(&context->group->lock);
    shim_define_program(context, name, shaders, cap_order_shaders(shaders, known));
}

void shim_create_shader_program(struct shim_context *context, GLuint name, GLenum type,
                                GLsizei count, const GLchar *const *strings)
{
    cap_chars source = {0};
    if (name && join(context, &source, count, strings, NULL)) {
        struct cap_shader shader = shim_record_shader(context, stage_of((GLint)type),
                                                      CAP_ORIGIN_GLSL, source.items, source.count);
        shim_define_program(context, name, &shader, 1);
    }
    free(source.items);
}
