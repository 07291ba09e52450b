#include "gles-shim/context.h"

#include <stdlib.h>
#include <string.h>

/* It outlives its name while a framebuffer holds it. The group's lock guards the fields. */
struct shim_texture {
    _Atomic uint32_t references;
    struct shim_address address;
    char *label;
    uint32_t base_level, max_level;
    uint32_t fixed_levels; /* of immutable storage; else 0 */
    struct shim_image *image;

    /* Where the image is another object's: a texture view, or an EGLImage. */
    const struct shim_format *shared_format; /* NULL if the image is this object's own */
    uint32_t first_level, first_layer, layers;
};

static struct cap_map *map_of(struct shim_group *group, enum shim_kind kind)
{
    return kind == SHIM_RENDERBUFFER ? &group->renderbuffers : &group->textures;
}

void shim_texture_release(void *object)
{
    struct shim_texture *texture = object;
    if (!texture || --texture->references)
        return;
    shim_image_release(texture->image);
    free(texture->label);
    free(texture);
}

static struct shim_texture *new_texture(struct shim_context *context, struct shim_address address)
{
    struct shim_image *image = shim_image_new(CAP_MEMORY_IMAGE);
    struct shim_texture *texture = image ? malloc(sizeof(*texture)) : NULL;
    if (texture)
        *texture = (struct shim_texture){
            .references = 1, .address = address, .max_level = SHIM_LEVELS - 1, .image = image};
    if (shim_keep(context, map_of(context->group, address.kind), address.name, texture))
        return texture;
    shim_image_release(image);
    free(texture);
    return NULL;
}

/* Takes the group's lock, unless it returns NULL. */
static struct shim_texture *lock_texture(struct shim_context *context, struct shim_address address,
                                         bool create)
{
    if (address.name == 0)
        return NULL;
    pthread_mutex_lock(&context->group->lock);
    struct shim_texture *texture = cap_map_get(map_of(context->group, address.kind), address.name);
    if (!texture && create)
        texture = new_texture(context, address);
    if (!texture)
        pthread_mutex_unlock(&context->group->lock);
    else if (!texture->address.kind)
        texture->address.kind = address.kind;
    return texture;
}

static void unlock(struct shim_context *context)
{
    pthread_mutex_unlock(&context->group->lock);
}

static void unlock_changed(struct shim_context *context)
{
    unlock(context);
    context->group->storage_changes++;
    context->stale |= SHIM_STALE_TARGET;
}

struct shim_address shim_named_texture(struct shim_context *context, GLuint name)
{
    struct shim_group *group = context->group;
    struct shim_address address = {name, SHIM_NO_KIND, SHIM_ALL_LAYERS};
    if (name < CAP_COUNT(group->texture_kinds)) {
        address.kind = atomic_load_explicit(&group->texture_kinds[name], memory_order_relaxed);
        return address;
    }
    const struct shim_texture *texture = lock_texture(context, address, false);
    if (texture) {
        address.kind = texture->address.kind;
        unlock(context);
    }
    return address;
}

struct shim_address shim_texture_of_type(struct shim_context *context, GLenum type, GLuint name)
{
    if (type == GL_RENDERBUFFER)
        return (struct shim_address){name, SHIM_RENDERBUFFER, SHIM_ALL_LAYERS};
    return shim_named_texture(context, name);
}

struct shim_texture *shim_texture_hold(struct shim_context *context, struct shim_address address)
{
    struct shim_texture *texture = lock_texture(context, address, true);
    if (texture) {
        texture->references++;
        unlock(context);
    }
    return texture;
}

static void take_view(const struct shim_texture *texture, GLint level, struct shim_view *view)
{
    shim_view_init(view, texture->image, texture->first_level + (uint32_t)level);
    if (texture->shared_format) {
        view->size.format = texture->shared_format;
        view->first_layer = texture->first_layer;
        view->layers = CAP_MIN(view->layers, texture->layers);
    }
    /* Other levels are how apps make mipmaps by hand, with the sampler kept to the base. */
    if (texture->address.kind != SHIM_RENDERBUFFER && (uint32_t)level == texture->base_level)
        view->sampled_as = texture->address.name;
    if (texture->label)
        memcpy(view->name, texture->label, strlen(texture->label) + 1);
}

void shim_texture_view(struct shim_context *context, const struct shim_texture *texture,
                       GLint level, struct shim_view *view)
{
    pthread_mutex_lock(&context->group->lock);
    take_view(texture, level, view);
    unlock(context);
}

void shim_address_view(struct shim_context *context, struct shim_address address, GLint level,
                       struct shim_view *view)
{
    const struct shim_texture *texture = lock_texture(context, address, false);
    if (texture) {
        take_view(texture, level, view);
        unlock(context);
    } else {
        shim_view_init(view, NULL, (uint32_t)level);
    }
    if (address.face != SHIM_ALL_LAYERS) {
        view->first_layer += address.face;
        view->layers = 1;
    }
}

void shim_mipmap_range(struct shim_context *context, struct shim_address address, uint32_t *base,
                       uint32_t *last)
{
    const struct shim_texture *texture = lock_texture(context, address, false);
    *base = *last = 0;
    if (!texture)
        return;
    *last = CAP_MIN(texture->max_level, texture->fixed_levels - 1);
    *base = CAP_MIN(texture->base_level, *last);
    unlock(context);
}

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

static void set_kind(struct shim_group *group, GLuint name, enum shim_kind kind)
{
    if (name && name < CAP_COUNT(group->texture_kinds))
        atomic_store_explicit(&group->texture_kinds[name], kind, memory_order_relaxed);
}

void shim_create_textures(struct shim_context *context, GLenum target, GLsizei count,
                          const GLuint *names)
{
    for (GLsizei i = 0; names && i < count; i++) {
        struct shim_address address = {names[i], shim_kind_of(target), SHIM_ALL_LAYERS};
        set_kind(context->group, address.name, address.kind);
        if (lock_texture(context, address, true))
            unlock(context);
    }
}

static void unbind(struct shim_units *units, struct shim_address address)
{
    for (uint32_t unit = 0; unit < units->count; unit++)
        if (units->textures[unit][address.kind] == address.name)
            units->textures[unit][address.kind] = 0;
    for (uint32_t unit = 0; unit < SHIM_IMAGE_UNITS; unit++)
        if (units->images[unit].texture == address.name)
            units->images[unit].texture = 0;
}

void shim_delete_textures(struct shim_context *context, GLenum type, GLsizei count,
                          const GLuint *names)
{
    for (GLsizei i = 0; names && i < count; i++) {
        struct shim_address address = shim_texture_of_type(context, type, names[i]);
        if (address.kind != SHIM_RENDERBUFFER) {
            unbind(&context->units, address);
            set_kind(context->group, address.name, SHIM_NO_KIND);
        }
        struct shim_texture *texture = lock_texture(context, address, false);
        if (!texture)
            continue;
        cap_map_remove(map_of(context->group, address.kind), address.name);
        texture->address.name = 0;
        unlock_changed(context);
        shim_detach(&context->framebuffers, texture);
        shim_texture_release(texture);
    }
}

void shim_label_texture(struct shim_context *context, struct shim_address address,
                        const char *label)
{
    struct shim_texture *texture = lock_texture(context, address, true);
    if (!texture)
        return;
    free(texture->label);
    texture->label = strdup(label);
    unlock(context);
}

void shim_set_level_limit(struct shim_context *context, struct shim_address address, GLenum which,
                          GLint level)
{
    struct shim_texture *texture = level < 0 ? NULL : lock_texture(context, address, true);
    if (!texture)
        return;
    uint32_t *limit = which == GL_TEXTURE_BASE_LEVEL ? &texture->base_level : &texture->max_level;
    uint32_t before = *limit;
    *limit = (uint32_t)CAP_MIN(level, SHIM_LEVELS - 1);
    (*limit == before ? unlock : unlock_changed)(context);
}

static bool replace_image(struct shim_texture *texture, struct shim_image *image)
{
    if (!image)
        return false;
    shim_image_release(texture->image);
    texture->image = image;
    texture->shared_format = NULL;
    texture->first_level = 0;
    return true;
}

void shim_define_level(struct shim_context *context, struct shim_address address, GLint level,
                       struct shim_level size, enum cap_contents contents)
{
    struct shim_texture *texture = lock_texture(context, address, true);
    if (!texture)
        return;
    /* New storage parts a texture from its EGLImage. */
    bool enough_memory =
        texture->fixed_levels ||
        ((!texture->shared_format || replace_image(texture, shim_image_new(CAP_MEMORY_IMAGE))) &&
         shim_image_define(texture->image, (uint32_t)level, size, address.face, contents));
    unlock_changed(context);
    if (!enough_memory)
        cap_stream_out_of_memory(context->stream);
}

void shim_define_storage(struct shim_context *context, struct shim_address address, GLsizei levels,
                         struct shim_level size, enum cap_contents contents)
{
    struct shim_texture *texture = lock_texture(context, address, true);
    if (!texture)
        return;
    bool enough_memory = replace_image(texture, shim_image_new(CAP_MEMORY_IMAGE));
    texture->fixed_levels = (uint32_t)levels;
    for (uint32_t level = 0; level < texture->fixed_levels; level++) {
        enough_memory &= shim_image_define(texture->image, level, size, SHIM_ALL_LAYERS, contents);
        size = shim_next_level(address.kind, size);
    }
    unlock_changed(context);
    if (!enough_memory)
        cap_stream_out_of_memory(context->stream);
}

void shim_share_storage(struct shim_context *context, struct shim_address address,
                        const struct shim_view *view, uint32_t levels)
{
    struct shim_texture *texture = lock_texture(context, address, true);
    if (!texture)
        return;
    if (replace_image(texture, shim_image_hold(view->image))) {
        texture->shared_format = view->size.format;
        texture->first_level = view->level;
        texture->first_layer = view->first_layer;
        texture->layers = view->layers;
        texture->fixed_levels = levels;
    }
    unlock_changed(context);
}

void shim_define_view(struct shim_context *context, GLuint name, GLenum target, GLuint original,
                      GLenum format, GLuint first_level, GLuint levels, GLuint first_layer,
                      GLuint layers)
{
    struct shim_view view;
    shim_create_textures(context, target, 1, &name);
    shim_address_view(context, shim_named_texture(context, original), (GLint)first_level, &view);
    view.size.format = shim_format_of(format, 0);
    view.first_layer += first_layer;
    if (shim_kind_of(target) != SHIM_3D)
        view.layers = CAP_MIN(layers, view.layers - first_layer);
    shim_share_storage(context, shim_named_texture(context, name), &view, levels);
    shim_view_finish(&view);
}
