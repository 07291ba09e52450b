#include "gles-shim/context.h"

#include <stdlib.h>

static void init_array(struct shim_vertex_array *array)
{
    *array = (struct shim_vertex_array){0};
    for (uint32_t index = 0; index < SHIM_ATTRIBUTES; index++) {
        array->bytes[index] = 4 * sizeof(GLfloat);
        array->bindings[index] = (uint8_t)index;
    }
}

void shim_vertex_arrays_init(struct shim_vertex_arrays *arrays)
{
    cap_map_init(&arrays->objects);
    init_array(arrays->bound = &arrays->unnamed);
}

void shim_vertex_arrays_finish(struct shim_vertex_arrays *arrays)
{
    cap_map_finish(&arrays->objects, free);
}

struct shim_vertex_array *shim_named_array(struct shim_context *context, GLuint name)
{
    struct shim_vertex_arrays *arrays = &context->vertex_arrays;
    struct shim_vertex_array *array = name ? cap_map_get(&arrays->objects, name) : &arrays->unnamed;
    if (array)
        return array;
    array = malloc(sizeof(*array));
    if (!shim_keep(context, &arrays->objects, name, array)) {
        free(array);
        return NULL;
    }
    init_array(array);
    return array;
}

void shim_bind_array(struct shim_context *context, GLuint name)
{
    context->vertex_arrays.bound = shim_named_array(context, name);
    context->stale |= SHIM_STALE_VERTICES;
}

void shim_delete_arrays(struct shim_context *context, GLsizei count, const GLuint *names)
{
    for (GLsizei i = 0; names && i < count; i++) {
        struct shim_vertex_array *array = cap_map_remove(&context->vertex_arrays.objects, names[i]);
        if (array && array == context->vertex_arrays.bound)
            shim_bind_array(context, 0);
        free(array);
    }
}

/* Without vertex array objects, apps repeat all of these before each draw. */
static void set_bit(struct shim_context *context, uint32_t *bits, GLuint index, bool on)
{
    if ((*bits >> index & 1) != on) {
        *bits ^= 1U << index;
        context->stale |= SHIM_STALE_VERTICES;
    }
}

static void set_byte(struct shim_context *context, uint8_t *byte, uint32_t value)
{
    context->stale |= *byte != value ? SHIM_STALE_VERTICES : 0;
    *byte = (uint8_t)value;
}

void shim_enable_attribute(struct shim_context *context, struct shim_vertex_array *array,
                           GLuint index, bool on)
{
    if (array && index < SHIM_ATTRIBUTES)
        set_bit(context, &array->enabled, index, on);
}

/* 0 for a type that we do not know. */
static uint32_t attribute_bytes(uint32_t components, GLenum type)
{
    /* clang-format off */
    switch (type) {
    case GL_BYTE: case GL_UNSIGNED_BYTE:                                           return components;
    case GL_SHORT: case GL_UNSIGNED_SHORT: case GL_HALF_FLOAT: case GL_HALF_FLOAT_OES: return components * 2;
    case GL_INT: case GL_UNSIGNED_INT: case GL_FLOAT: case GL_FIXED:               return components * 4;
    case GL_DOUBLE:                                                                return components * 8;
    case GL_INT_2_10_10_10_REV: case GL_UNSIGNED_INT_2_10_10_10_REV:
    case GL_INT_10_10_10_2_OES: case GL_UNSIGNED_INT_10_10_10_2_OES:
    case GL_UNSIGNED_INT_10F_11F_11F_REV:                                          return 4;
    default:                                                                       return 0;
    }
    /* clang-format on */
}

void shim_set_attribute_format(struct shim_context *context, struct shim_vertex_array *array,
                               GLuint index, GLint size, GLenum type)
{
    uint32_t components = size == GL_BGRA_EXT ? 4 : (uint32_t)size;
    if (array && index < SHIM_ATTRIBUTES && components >= 1 && components <= 4)
        set_byte(context, &array->bytes[index], attribute_bytes(components, type));
}

void shim_set_attribute_binding(struct shim_context *context, struct shim_vertex_array *array,
                                GLuint index, GLuint binding)
{
    if (array && index < SHIM_ATTRIBUTES && binding < SHIM_ATTRIBUTES)
        set_byte(context, &array->bindings[index], binding);
}

void shim_set_divisor(struct shim_context *context, struct shim_vertex_array *array, GLuint binding,
                      GLuint divisor)
{
    if (array && binding < SHIM_ATTRIBUTES)
        set_bit(context, &array->instanced_bindings, binding, divisor != 0);
}

uint16_t shim_vertex_size(const struct shim_vertex_arrays *arrays, const struct shim_in_use *in_use)
{
    const struct shim_vertex_array *array = arrays->bound;
    /* A pipeline lists its vertex stage first. */
    const struct shim_program *program = in_use->count ? in_use->programs[0] : NULL;
    if (!array || !program || program->has_built_in_attributes)
        return CAP_UNKNOWN_VERTEX_SIZE;
    uint16_t size = 0;
    for (uint32_t left = array->enabled & program->attributes; left; left &= left - 1) {
        int index = __builtin_ctz(left);
        if (array->instanced_bindings >> array->bindings[index] & 1)
            continue;
        if (array->bytes[index] == 0)
            return CAP_UNKNOWN_VERTEX_SIZE;
        size += array->bytes[index];
    }
    return size;
}
