/* Asks the driver for a program's sampler and image uniforms, attributes and storage blocks. */
#include "gles-shim/context.h"

#include <stdio.h>
#include <string.h>

enum { LONGEST_NAME = 1024 };

#define EVERY_TYPE(shape)        \
    case GL_SAMPLER_##shape:     \
    case GL_INT_SAMPLER_##shape: \
    case GL_UNSIGNED_INT_SAMPLER_##shape

static enum shim_kind sampled_kind(GLenum type)
{
    /* clang-format off */
    switch (type) {
    EVERY_TYPE(2D): case GL_SAMPLER_2D_SHADOW:                         return SHIM_2D;
    EVERY_TYPE(CUBE): case GL_SAMPLER_CUBE_SHADOW:                     return SHIM_CUBE;
    EVERY_TYPE(3D):                                                    return SHIM_3D;
    EVERY_TYPE(2D_ARRAY): case GL_SAMPLER_2D_ARRAY_SHADOW:             return SHIM_2D_ARRAY;
    EVERY_TYPE(CUBE_MAP_ARRAY): case GL_SAMPLER_CUBE_MAP_ARRAY_SHADOW: return SHIM_CUBE_ARRAY;
    EVERY_TYPE(2D_MULTISAMPLE):                                        return SHIM_2D_MULTISAMPLE;
    EVERY_TYPE(2D_MULTISAMPLE_ARRAY):                                  return SHIM_2D_MULTISAMPLE_ARRAY;
    case GL_SAMPLER_EXTERNAL_OES: case GL_SAMPLER_EXTERNAL_2D_Y2Y_EXT: return SHIM_EXTERNAL;
    EVERY_TYPE(BUFFER):                                                return SHIM_BUFFER;
    EVERY_TYPE(1D): case GL_SAMPLER_1D_SHADOW:                         return SHIM_1D;
    EVERY_TYPE(1D_ARRAY): case GL_SAMPLER_1D_ARRAY_SHADOW:             return SHIM_1D_ARRAY;
    EVERY_TYPE(2D_RECT): case GL_SAMPLER_2D_RECT_SHADOW:               return SHIM_RECTANGLE;
    default:                                                           return SHIM_NO_KIND;
    }
    /* clang-format on */
}

static bool is_image(GLenum type)
{
    return type >= GL_IMAGE_1D && type <= GL_UNSIGNED_INT_IMAGE_2D_MULTISAMPLE_ARRAY;
}

static void add_uniform(struct shim_context *context, struct shim_program *program,
                        const char *name, GLenum type, uint8_t absent_stages, bool is_last)
{
    struct shim_sampler sampler = {.location = context->gl.GetUniformLocation(program->name, name),
                                   .kind = (uint8_t)sampled_kind(type),
                                   .absent_stages = absent_stages,
                                   .is_last = is_last};
    /* SPIR-V has no names to ask by. */
    program->hides_units |= sampler.location < 0;
    if (sampler.location < 0)
        return;
    GLint unit[2] = {0}; /* a bindless handle fills both */
    context->gl.GetUniformiv(program->name, sampler.location, unit);
    sampler.unit = (uint8_t)unit[0];
    shim_samplers *list = sampler.kind ? &program->samplers : &program->images;
    if (!CAP_EXTEND(list, &sampler, 1))
        cap_stream_out_of_memory(context->stream);
}

/* Every context that can be asked has these two stages. */
static uint8_t stages_without(const struct shim_driver *gl, GLuint program, GLuint uniform)
{
    const GLenum questions[] = {GL_REFERENCED_BY_VERTEX_SHADER, GL_REFERENCED_BY_FRAGMENT_SHADER};
    GLint used[] = {GL_TRUE, GL_TRUE};
    if (gl->GetProgramInterfaceiv)
        gl->GetProgramResourceiv(program, GL_UNIFORM, uniform, 2, questions, 2, NULL, used);
    return (uint8_t)(!used[0] << CAP_STAGE_VERTEX | !used[1] << CAP_STAGE_FRAGMENT);
}

static void reflect_uniforms(struct shim_context *context, struct shim_program *program)
{
    GLint uniforms = 0;
    context->gl.GetProgramiv(program->name, GL_ACTIVE_UNIFORMS, &uniforms);
    for (GLint index = 0; index < uniforms; index++) {
        char name[LONGEST_NAME + sizeof("[2147483647]")] = "";
        GLint elements = 0;
        GLenum type = GL_NONE;
        context->gl.GetActiveUniform(program->name, (GLuint)index, LONGEST_NAME, NULL, &elements,
                                     &type, name);
        if (!sampled_kind(type) && !is_image(type))
            continue;
        uint8_t absent = stages_without(&context->gl, program->name, (GLuint)index);
        add_uniform(context, program, name, type, absent, elements == 1);

        /* GLES 2.0 leaves it to the driver whether an array's name ends in "[0]". */
        size_t size = strlen(name);
        if (size > 3 && strcmp(name + size - 3, "[0]") == 0)
            size -= 3;
        for (GLint element = 1; element < elements; element++) {
            snprintf(name + size, sizeof(name) - size, "[%d]", element);
            add_uniform(context, program, name, type, absent, element == elements - 1);
        }
    }
}

static uint32_t columns_of(GLenum type)
{
    /* clang-format off */
    switch (type) {
    case GL_FLOAT_MAT2: case GL_FLOAT_MAT2x3: case GL_FLOAT_MAT2x4: return 2;
    case GL_FLOAT_MAT3: case GL_FLOAT_MAT3x2: case GL_FLOAT_MAT3x4: return 3;
    case GL_FLOAT_MAT4: case GL_FLOAT_MAT4x2: case GL_FLOAT_MAT4x3: return 4;
    default:                                                        return 1;
    }
    /* clang-format on */
}

static void reflect_attributes(const struct shim_driver *gl, struct shim_program *program)
{
    GLint count = 0;
    gl->GetProgramiv(program->name, GL_ACTIVE_ATTRIBUTES, &count);
    for (GLint index = 0; index < count; index++) {
        char name[LONGEST_NAME] = "";
        GLint elements = 0;
        GLenum type = GL_NONE;
        gl->GetActiveAttrib(program->name, (GLuint)index, LONGEST_NAME, NULL, &elements, &type,
                            name);
        if (strncmp(name, "gl_", 3) == 0) {
            /* Those that are integers, like gl_VertexID, come from no array. */
            program->has_built_in_attributes |= type != GL_INT;
            continue;
        }
        GLint location = gl->GetAttribLocation(program->name, name);
        uint32_t locations = CAP_MIN((uint32_t)elements * columns_of(type), SHIM_ATTRIBUTES);
        program->attributes |= (GLuint)location < SHIM_ATTRIBUTES
                                   ? (uint32_t)(((UINT64_C(1) << locations) - 1) << location)
                                   : UINT32_MAX;
    }
}

static void reflect_storage_blocks(struct shim_context *context, struct shim_program *program)
{
    const struct shim_driver *gl = &context->gl;
    GLint count = 0;
    gl->GetProgramInterfaceiv(program->name, GL_SHADER_STORAGE_BLOCK, GL_ACTIVE_RESOURCES, &count);
    for (GLint block = 0; block < count; block++) {
        GLint binding = 0;
        gl->GetProgramResourceiv(program->name, GL_SHADER_STORAGE_BLOCK, (GLuint)block, 1,
                                 &(GLenum){GL_BUFFER_BINDING}, 1, NULL, &binding);
        if (!CAP_EXTEND(&program->storage_bindings, &binding, 1))
            cap_stream_out_of_memory(context->stream);
    }
}

void shim_reflect(struct shim_context *context, struct shim_program *program)
{
    reflect_uniforms(context, program);
    reflect_attributes(&context->gl, program);
    if (context->gl.GetProgramInterfaceiv && (program->stages >> CAP_STAGE_COMPUTE & 1))
        reflect_storage_blocks(context, program);
}
