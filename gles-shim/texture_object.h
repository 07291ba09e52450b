/* The inside of a texture or renderbuffer, shared by textures.c and texture_storage.c. */
#pragma once
#include "gles-shim/context.h"

/* It outlives its name while a framebuffer holds it. The group's lock guards the fields. */
struct shim_texture {
    struct shim_sampled sampled;
    struct shim_group *group;
    struct shim_texture *next_spare;

    _Atomic uint32_t references;
    struct shim_address address;
    char *label;
    uint32_t base_level, max_level;
    bool samples_stencil;
    uint32_t fixed_levels; /* of immutable storage; else 0 */
    struct shim_image *image;

    /* Where the image is another object's: a texture view, or an EGLImage. */
    const struct shim_format *shared_format; /* NULL if the image is this object's own */
    uint32_t first_level, first_layer, layers;
};

/* Takes the group's lock, unless it returns NULL. */
struct shim_texture *shim_lock_texture(struct shim_context *context, struct shim_address address,
                                       bool create);

/* Gives the lock back, for an object whose storage has changed. */
void shim_unlock_defined(struct shim_context *context, struct shim_texture *texture);
