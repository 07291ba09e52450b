#include "gles-shim/texture_object.h"

#include <stdlib.h>
#include <string.h>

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
    texture->sampled.image = 0;
    /* Another context may be drawing with the name that this one has just deleted. */
    _Atomic(struct shim_texture *) *spare = &texture->group->spare_textures;
    texture->next_spare = *spare;
    while (!atomic_compare_exchange_weak(spare, &texture->next_spare, texture))
        ;
}

void shim_free_spare_textures(struct shim_texture *spare)
{
    for (struct shim_texture *next; spare; spare = next) {
        next = spare->next_spare;
        free(spare);
    }
}

/* With the group's lock held, so there is only one taker. */
static struct shim_texture *allocate_texture(struct shim_group *group)
{
    struct shim_texture *texture = group->spare_textures;
    while (texture &&
           !atomic_compare_exchange_weak(&group->spare_textures, &texture, texture->next_spare))
        ;
    if (!texture)
        return calloc(1, sizeof(*texture));
    const size_t kept = sizeof(texture->sampled);
    memset((char *)texture + kept, 0, sizeof(*texture) - kept);
    texture->sampled.filter = 0;
    return texture;
}

static struct shim_texture *new_texture(struct shim_context *context, struct shim_address address)
{
    struct shim_image *image = shim_image_new(CAP_MEMORY_IMAGE);
    struct shim_texture *texture = image ? allocate_texture(context->group) : NULL;
    if (texture) {
        texture->group = context->group;
        texture->references = 1;
        texture->address = address;
        texture->max_level = SHIM_LEVELS - 1;
        texture->image = image;
    }
    if (shim_keep(context, map_of(context->group, address.kind), address.name, texture))
        return texture;
    if (texture)
        shim_texture_release(texture);
    else
        shim_image_release(image);
    return NULL;
}

struct shim_texture *shim_lock_texture(struct shim_context *context, struct shim_address address,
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

/* Every level from the base to the last counts, whatever the filter: drivers let texelFetch reach
 * them. */
static void describe_sampling(struct shim_texture *texture)
{
    uint32_t top = CAP_MIN(texture->fixed_levels - 1, SHIM_LEVELS - 1U);
    uint32_t base = CAP_MIN(texture->base_level, top), last = CAP_MIN(texture->max_level, top);
    const struct shim_format *format = texture->shared_format
                                           ? texture->shared_format
                                           : shim_image_level(texture->image, base).format;
    uint8_t aspects =
        format ? format->facts.aspects : CAP_ASPECT_COLOR | CAP_ASPECT_DEPTH | CAP_ASPECT_STENCIL;
    if (aspects == (CAP_ASPECT_DEPTH | CAP_ASPECT_STENCIL))
        aspects = texture->samples_stencil ? CAP_ASPECT_STENCIL : CAP_ASPECT_DEPTH;
    struct cap_access access = {
        .base_layer = (uint16_t)texture->first_layer,
        .layers = texture->shared_format ? (uint16_t)texture->layers : CAP_ALL_LAYERS,
        .level = (uint8_t)(texture->first_level + base),
        .levels = (uint8_t)(CAP_MAX(last, base) - base + 1),
        .aspects = aspects,
    };
    texture->sampled.part = access.words[2];
}

static uint32_t traits_of(enum shim_kind kind)
{
    return CAP_IMAGE_ATTACHABLE | (kind == SHIM_RENDERBUFFER ? 0 : CAP_IMAGE_SAMPLED) |
           (kind == SHIM_3D ? CAP_IMAGE_3D : 0) |
           (kind == SHIM_1D || kind == SHIM_1D_ARRAY ? CAP_IMAGE_1D : 0);
}

static void publish(struct shim_context *context, struct shim_texture *texture)
{
    shim_image_record(texture->image, context->stream, traits_of(texture->address.kind));
    describe_sampling(texture);
    texture->sampled.kind = texture->address.kind;
    texture->sampled.image = shim_image_number(texture->image);
}

void shim_unlock_defined(struct shim_context *context, struct shim_texture *texture)
{
    publish(context, texture);
    unlock_changed(context);
}

uint64_t shim_image_behind(struct shim_context *context, struct shim_address address)
{
    const struct shim_texture *texture =
        cap_map_get(map_of(context->group, address.kind), address.name);
    return texture ? texture->sampled.image : 0;
}

void shim_make_known(struct shim_context *context, struct shim_address address)
{
    struct shim_texture *texture = shim_lock_texture(context, address, true);
    if (texture) {
        if (!texture->sampled.image)
            publish(context, texture);
        unlock(context);
    }
}

void shim_hide_texture(struct shim_context *context, struct shim_address address,
                       enum cap_image_event why)
{
    struct shim_texture *texture = shim_lock_texture(context, address, true);
    if (texture) {
        shim_image_hide(texture->image, why);
        unlock(context);
    }
}

struct shim_address shim_named_texture(struct shim_context *context, GLuint name)
{
    struct shim_group *group = context->group;
    struct shim_address address = {name, SHIM_NO_KIND, SHIM_ALL_LAYERS};
    if (name < CAP_COUNT(group->texture_kinds)) {
        address.kind = atomic_load_explicit(&group->texture_kinds[name], memory_order_relaxed);
        return address;
    }
    const struct shim_texture *texture = shim_lock_texture(context, address, false);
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
    struct shim_texture *texture = shim_lock_texture(context, address, true);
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
    const struct shim_texture *texture = shim_lock_texture(context, address, false);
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
    const struct shim_texture *texture = shim_lock_texture(context, address, false);
    *base = *last = 0;
    if (!texture)
        return;
    *last = CAP_MIN(texture->max_level, texture->fixed_levels - 1);
    *base = CAP_MIN(texture->base_level, *last);
    unlock(context);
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
        if (shim_lock_texture(context, address, true))
            unlock(context);
    }
}

static void unbind(struct shim_units *units, struct shim_address address)
{
    for (uint32_t unit = 0; unit < units->count; unit++)
        if (units->textures[unit][address.kind] == address.name)
            SHIM_SET_BINDING(units->textures[unit][address.kind], 0);
    for (uint32_t unit = 0; unit < SHIM_IMAGE_UNITS; unit++)
        if (units->images[unit].texture == address.name)
            SHIM_SET_BINDING(units->images[unit].texture, 0);
}

/* With the group's lock held. Other contexts keep a deleted texture for as long as they bind it. */
static bool is_bound_in_group(const struct shim_group *group, struct shim_address address)
{
    bool bound = false;
    for (const struct shim_context *each = group->contexts; each; each = each->next_in_group) {
        const struct shim_units *units = &each->units;
        for (uint32_t unit = 0; unit < SHIM_TEXTURE_UNITS; unit++)
            bound |=
                __atomic_load_n(&units->textures[unit][address.kind], __ATOMIC_RELAXED) ==
                    address.name ||
                __atomic_load_n(&units->images[unit].texture, __ATOMIC_RELAXED) == address.name;
    }
    return bound;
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
        struct shim_texture *texture = shim_lock_texture(context, address, false);
        if (!texture)
            continue;
        if (address.kind != SHIM_RENDERBUFFER && context->group->references > 1 &&
            is_bound_in_group(context->group, address))
            shim_image_hide(texture->image, CAP_HIDDEN_ORPHANED);
        cap_map_remove(map_of(context->group, address.kind), address.name);
        texture->address.name = 0;
        unlock_changed(context);
        shim_detach(context, texture);
        shim_texture_release(texture);
    }
}

void shim_label_texture(struct shim_context *context, struct shim_address address,
                        const char *label)
{
    struct shim_texture *texture = shim_lock_texture(context, address, true);
    if (!texture)
        return;
    shim_keep_label(context, &texture->label, label);
    unlock(context);
}

static void limit_sampling(struct shim_context *context, struct shim_texture *texture, GLenum which,
                           GLfloat value)
{
    uint32_t base = texture->base_level, max = texture->max_level;
    uint32_t level = (uint32_t)CAP_MIN(value + 0.5F, SHIM_LEVELS - 1.0F);
    enum shim_kind kind = texture->address.kind;
    if (which == GL_TEXTURE_MAX_LEVEL && context->gl.has_max_level)
        texture->max_level = level;
    else if (which == GL_TEXTURE_BASE_LEVEL && context->gl.has_base_level &&
             kind != SHIM_RECTANGLE && kind != SHIM_EXTERNAL)
        texture->base_level = level;
    else if (which == GL_DEPTH_STENCIL_TEXTURE_MODE &&
             (value == GL_STENCIL_INDEX || value == GL_DEPTH_COMPONENT))
        texture->samples_stencil = value == GL_STENCIL_INDEX;
    describe_sampling(texture);
    context->stale |= SHIM_STALE_TEXTURES;
    (texture->base_level == base && texture->max_level == max ? unlock : unlock_changed)(context);
}

void shim_set_texture_parameter(struct shim_context *context, struct shim_address address,
                                GLenum which, GLfloat value)
{
    /* Many apps set the filter at each bind. */
    struct shim_texture *texture =
        shim_is_filter(which) ? cap_map_get(&context->group->textures, address.name) : NULL;
    if (texture) {
        shim_set_filter(context, &texture->sampled.filter, which, value);
        return;
    }
    texture = value >= 0 ? shim_lock_texture(context, address, true) : NULL;
    if (texture) {
        shim_set_filter(context, &texture->sampled.filter, which, value);
        limit_sampling(context, texture, which, value);
    }
}
