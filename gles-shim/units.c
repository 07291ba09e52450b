/* Texture and image units. Apps call these between any two draws. */
#include "gles-shim/context.h"

#include <string.h>

uint32_t shim_face_of(GLenum target)
{
    uint32_t face = target - GL_TEXTURE_CUBE_MAP_POSITIVE_X;
    return face < 6 ? face : SHIM_ALL_LAYERS;
}

enum shim_kind shim_kind_of(GLenum target)
{
    static const GLenum targets[SHIM_TEXTURE_KINDS] = {
        [SHIM_2D] = GL_TEXTURE_2D,
        [SHIM_CUBE] = GL_TEXTURE_CUBE_MAP,
        [SHIM_3D] = GL_TEXTURE_3D,
        [SHIM_2D_ARRAY] = GL_TEXTURE_2D_ARRAY,
        [SHIM_CUBE_ARRAY] = GL_TEXTURE_CUBE_MAP_ARRAY,
        [SHIM_2D_MULTISAMPLE] = GL_TEXTURE_2D_MULTISAMPLE,
        [SHIM_2D_MULTISAMPLE_ARRAY] = GL_TEXTURE_2D_MULTISAMPLE_ARRAY,
        [SHIM_EXTERNAL] = GL_TEXTURE_EXTERNAL_OES,
        [SHIM_BUFFER] = GL_TEXTURE_BUFFER,
        [SHIM_1D] = GL_TEXTURE_1D,
        [SHIM_1D_ARRAY] = GL_TEXTURE_1D_ARRAY,
        [SHIM_RECTANGLE] = GL_TEXTURE_RECTANGLE,
    };
    for (enum shim_kind kind = SHIM_2D; kind < SHIM_TEXTURE_KINDS; kind++)
        if (targets[kind] == target)
            return kind;
    return SHIM_NO_KIND;
}

struct shim_address shim_bound_texture(const struct shim_context *context, GLenum target)
{
    uint32_t face = shim_face_of(target);
    enum shim_kind kind = face == SHIM_ALL_LAYERS ? shim_kind_of(target) : SHIM_CUBE;
    return (struct shim_address){shim_texture_on(&context->units, context->units.active, kind),
                                 kind, face};
}

struct shim_address shim_bound_renderbuffer(const struct shim_context *context)
{
    GLint name = shim_driver_integer(&context->gl, GL_RENDERBUFFER_BINDING);
    return (struct shim_address){(GLuint)name, SHIM_RENDERBUFFER, SHIM_ALL_LAYERS};
}

void shim_active_texture(struct shim_context *context, GLenum unit)
{
    if (unit - GL_TEXTURE0 < context->units.count)
        context->units.active = unit - GL_TEXTURE0;
}

/* A texture's first bind fixes its kind. The driver may reject that one for its target or its name,
 * and rejects a bind to any other kind. */
static bool has_kind(struct shim_group *group, GLuint name, enum shim_kind kind)
{
    if (name < CAP_COUNT(group->texture_kinds))
        return atomic_load_explicit(&group->texture_kinds[name], memory_order_relaxed) == kind ||
               name == 0;
    const struct shim_sampled *texture = cap_map_get(&group->textures, name);
    return texture && texture->kind == kind;
}

bool shim_bind_texture(struct shim_context *context, uint32_t unit, GLenum target, GLuint name,
                       bool accepted)
{
    struct shim_group *group = context->group;
    enum shim_kind kind = target == GL_TEXTURE_2D ? SHIM_2D : shim_kind_of(target);
    if (!kind || unit >= context->units.count)
        return true;
    if (!has_kind(group, name, kind)) {
        if (!accepted)
            return false;
        if (name < CAP_COUNT(group->texture_kinds))
            atomic_store_explicit(&group->texture_kinds[name], kind, memory_order_relaxed);
    }
    SHIM_SET_BINDING(context->units.textures[unit][kind], name);
    context->units.used = CAP_MAX(context->units.used, unit + 1);
    context->stale |= shim_may_be_attached(&context->framebuffers, name) ? SHIM_STALE_SAMPLERS
                                                                         : SHIM_STALE_TEXTURES;
    return true;
}

void shim_bind_textures(struct shim_context *context, GLuint first, GLsizei count,
                        const GLuint *names)
{
    struct shim_units *units = &context->units;
    if (count < 0 || (uint64_t)first + (uint32_t)count > units->count)
        return;
    for (GLsizei i = 0; i < count; i++) {
        enum shim_kind kind = names ? shim_named_texture(context, names[i]).kind : SHIM_NO_KIND;
        if (!names || !names[i])
            for (size_t each = 0; each < SHIM_TEXTURE_KINDS; each++)
                SHIM_SET_BINDING(units->textures[first + i][each], 0);
        else if (kind)
            SHIM_SET_BINDING(units->textures[first + i][kind], names[i]);
    }
    units->used = CAP_MAX(units->used, first + (uint32_t)count);
    context->stale |= SHIM_STALE_SAMPLERS;
}

bool shim_bind_image(struct shim_context *context, GLuint unit, struct shim_image_unit binding,
                     bool accepted)
{
    if (unit >= SHIM_IMAGE_UNITS || binding.level < 0)
        return true;
    struct shim_image_unit *bound = &context->units.images[unit];
    if (!accepted && (bound->texture != binding.texture || bound->level != binding.level ||
                      bound->layer != binding.layer || bound->writable != binding.writable))
        return false;
    SHIM_SET_BINDING(bound->texture, binding.texture);
    bound->level = binding.level;
    bound->layer = binding.layer;
    bound->writable = binding.writable;
    context->stale |= SHIM_STALE_TEXTURES;
    return true;
}

void shim_bind_images(struct shim_context *context, GLuint first, GLsizei count,
                      const GLuint *names)
{
    /* The driver skips a name that is no texture, and binds the rest. */
    for (GLsizei i = 0; i < count && first < SHIM_IMAGE_UNITS; i++, first++) {
        GLuint name = names ? names[i] : 0;
        if (!name || shim_named_texture(context, name).kind)
            shim_bind_image(context, first,
                            (struct shim_image_unit){name, 0, SHIM_ALL_LAYERS, true}, true);
    }
}

void shim_bind_samplers(struct shim_context *context, GLuint first, GLsizei count,
                        const GLuint *names)
{
    for (GLsizei i = 0; i < count && first < context->units.count; i++)
        context->units.samplers[first++] = names ? names[i] : 0;
    context->stale |= SHIM_STALE_TEXTURES;
}

void shim_set_filter(struct shim_context *context, _Atomic uint8_t *filter, GLenum which,
                     GLfloat value)
{
    unsigned now = atomic_load_explicit(filter, memory_order_relaxed) ^ SHIM_DEFAULT_FILTER;
    unsigned anisotropic = now & CAP_FILTER_ANISOTROPIC;
    if (which == GL_TEXTURE_MAX_ANISOTROPY_EXT && value >= 1)
        now = (now ^ anisotropic) | (value > 1 ? CAP_FILTER_ANISOTROPIC : 0);
    else if (which != GL_TEXTURE_MIN_FILTER)
        return;
    else if (value == GL_NEAREST || value == GL_LINEAR)
        now = anisotropic | CAP_FILTER_ONE_LEVEL;
    else if (value == GL_NEAREST_MIPMAP_NEAREST || value == GL_LINEAR_MIPMAP_NEAREST)
        now = anisotropic;
    else if (value == GL_NEAREST_MIPMAP_LINEAR || value == GL_LINEAR_MIPMAP_LINEAR)
        now = anisotropic | CAP_FILTER_TRILINEAR;
    atomic_store_explicit(filter, (uint8_t)(now ^ SHIM_DEFAULT_FILTER), memory_order_relaxed);
    context->stale |= SHIM_STALE_TEXTURES;
}

void shim_set_sampler_parameter(struct shim_context *context, GLuint name, GLenum which,
                                GLfloat value)
{
    shim_set_filter(context, shim_sampler_filter(context->group, name), which, value);
}

void shim_delete_samplers(struct shim_context *context, GLsizei count, const GLuint *names)
{
    for (GLsizei i = 0; names && i < count; i++) {
        *shim_sampler_filter(context->group, names[i]) = 0;
        for (uint32_t unit = 0; unit < context->units.count; unit++)
            if (context->units.samplers[unit] == names[i])
                shim_bind_samplers(context, unit, 1, NULL);
    }
}

void shim_fill_stored_textures(struct shim_context *context)
{
    struct shim_units *units = &context->units;
    while (units->stored.count) {
        struct shim_view view;
        GLuint name = units->stored.items[--units->stored.count];
        shim_address_view(context, shim_named_texture(context, name), 0, &view);
        if (view.image)
            shim_image_fill(view.image);
        shim_view_finish(&view);
    }
}
