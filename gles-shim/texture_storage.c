/* The calls that give a texture or renderbuffer its storage. */
#include "gles-shim/texture_object.h"

struct shim_level shim_level_of(enum shim_kind kind, const struct shim_format *format,
                                GLsizei width, GLsizei height, GLsizei depth)
{
    return (struct shim_level){
        .format = format,
        .width = (uint32_t)width,
        .height = kind == SHIM_1D_ARRAY ? 1 : (uint32_t)height,
        .layers = kind == SHIM_CUBE ? 6 : (uint32_t)(kind == SHIM_1D_ARRAY ? height : depth),
        .samples = 1,
    };
}

struct shim_level shim_next_level(enum shim_kind kind, struct shim_level size)
{
    size.width = CAP_MAX(size.width / 2, 1);
    size.height = CAP_MAX(size.height / 2, 1);
    if (kind == SHIM_3D)
        size.layers = CAP_MAX(size.layers / 2, 1);
    return size;
}

static bool replace_image(struct shim_texture *texture, struct shim_image *image)
{
    if (!image)
        return false;
    shim_image_release(texture->image);
    texture->image = image;
    texture->shared_format = NULL;
    texture->first_level = texture->first_layer = 0;
    return true;
}

void shim_define_level(struct shim_context *context, struct shim_address address, GLint level,
                       struct shim_level size, enum cap_contents contents)
{
    struct shim_texture *texture = shim_lock_texture(context, address, true);
    if (!texture)
        return;
    /* New storage parts a texture from its EGLImage. */
    bool enough_memory =
        texture->fixed_levels ||
        ((!texture->shared_format || replace_image(texture, shim_image_new(CAP_MEMORY_IMAGE))) &&
         shim_image_define(texture->image, (uint32_t)level, size, address.face, contents));
    shim_unlock_defined(context, texture);
    if (!enough_memory)
        cap_stream_out_of_memory(context->stream);
}

void shim_define_storage(struct shim_context *context, struct shim_address address, GLsizei levels,
                         struct shim_level size, enum cap_contents contents)
{
    struct shim_texture *texture = shim_lock_texture(context, address, true);
    if (!texture)
        return;
    bool enough_memory = replace_image(texture, shim_image_new(CAP_MEMORY_IMAGE));
    texture->fixed_levels = (uint32_t)levels;
    if (contents == CAP_CONTENTS_DEFINED)
        shim_image_hide(texture->image, CAP_HIDDEN_EXTERNAL);
    for (uint32_t level = 0; level < texture->fixed_levels; level++) {
        enough_memory &= shim_image_define(texture->image, level, size, SHIM_ALL_LAYERS, contents);
        size = shim_next_level(address.kind, size);
    }
    shim_unlock_defined(context, texture);
    if (!enough_memory)
        cap_stream_out_of_memory(context->stream);
}

void shim_share_storage(struct shim_context *context, struct shim_address address,
                        const struct shim_view *view, uint32_t levels)
{
    struct shim_texture *texture = shim_lock_texture(context, address, true);
    if (!texture)
        return;
    if (replace_image(texture, shim_image_hold(view->image))) {
        texture->shared_format = view->size.format;
        texture->first_level = view->level;
        texture->first_layer = view->first_layer;
        texture->layers = view->layers;
        texture->fixed_levels = levels;
    }
    shim_unlock_defined(context, texture);
}

void shim_define_view(struct shim_context *context, GLuint name, GLenum target, GLuint original,
                      GLenum format, GLuint first_level, GLuint levels, GLuint first_layer,
                      GLuint layers)
{
    struct shim_view view;
    shim_create_textures(context, target, 1, &name);
    shim_address_view(context, shim_named_texture(context, original), (GLint)first_level, &view);
    shim_image_hide(view.image, CAP_HIDDEN_ALIASED);
    view.size.format = shim_format_of(format, 0);
    view.first_layer += first_layer;
    if (shim_kind_of(target) != SHIM_3D)
        view.layers = CAP_MIN(layers, view.layers - first_layer);
    shim_share_storage(context, shim_named_texture(context, name), &view, levels);
    shim_view_finish(&view);
}
