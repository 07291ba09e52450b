/* Asks the driver for a program's sampler and image uniforms. */
#include "gles-shim/context.h"

#include <stdio.h>
#include <string.h>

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
                        const char *name, GLenum type, bool is_last)
{
    struct shim_sampler sampler = {.location = context->gl.GetUniformLocation(program->name, name),
                                   .kind = sampled_kind(type),
                                   .is_last = is_last};
    if (sampler.location < 0)
        return;
    GLint unit[2] = {0}; /* a bindless handle fills both */
    context->gl.GetUniformiv(program->name, sampler.location, unit);
    sampler.unit = (uint8_t)unit[0];
    shim_samplers *list = sampler.kind ? &program->samplers : &program->images;
    if (!CAP_EXTEND(list, &sampler, 1))
        cap_stream_out_of_memory(context->stream);
}

void shim_reflect(struct shim_context *context, struct shim_program *program)
{
    enum { LONGEST_NAME = 1024 };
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
        add_uniform(context, program, name, type, elements == 1);

        /* GLES 2.0 leaves it to the driver whether an array's name ends in "[0]". */
        size_t size = strlen(name);
        if (size > 3 && strcmp(name + size - 3, "[0]") == 0)
            size -= 3;
        for (GLint element = 1; element < elements; element++) {
            snprintf(name + size, sizeof(name) - size, "[%d]", element);
            add_uniform(context, program, name, type, element == elements - 1);
        }
    }
}
