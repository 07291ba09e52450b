/* Textures and renderbuffers, which differ here only in their kind, and the units that bind them.
 * Functions that change an object are for after a call that the driver accepted. */
#pragma once
#include "capture/array.h"
#include "gles-shim/images.h"

#include <stdatomic.h>

struct shim_context;
struct shim_texture;

enum shim_kind {
    SHIM_NO_KIND,
    SHIM_2D,
    SHIM_CUBE,
    SHIM_3D,
    SHIM_2D_ARRAY,
    SHIM_CUBE_ARRAY,
    SHIM_2D_MULTISAMPLE,
    SHIM_2D_MULTISAMPLE_ARRAY,
    SHIM_EXTERNAL,
    SHIM_BUFFER,
    SHIM_1D,
    SHIM_1D_ARRAY,
    SHIM_RECTANGLE,
    SHIM_TEXTURE_KINDS,
    SHIM_RENDERBUFFER = SHIM_TEXTURE_KINDS,
};

enum { SHIM_TEXTURE_UNITS = 256, SHIM_IMAGE_UNITS = 256 };

/* What a sampler reads of a texture. Each struct shim_texture starts with this, and stays one until
 * its group ends, so draws read it without a lock. */
struct shim_sampled {
    _Atomic uint64_t image; /* its number; 0 until it is recorded */
    _Atomic uint64_t part;  /* the last word of a struct cap_access, without the filter */
    _Atomic uint8_t filter; /* see SHIM_DEFAULT_FILTER */
    _Atomic uint8_t kind;   /* enum shim_kind */
};

struct shim_image_unit {
    GLuint texture;
    GLint level;
    uint32_t layer; /* or SHIM_ALL_LAYERS */
    bool writable;
};

/* Units hold names, not objects, so that a bind is one store. */
struct shim_units {
    uint32_t active, count;
    uint32_t used;            /* no texture was ever bound to a unit from this one on */
    CAP_ARRAY(GLuint) stored; /* textures that the open pass may write through image units */
    struct shim_image_unit images[SHIM_IMAGE_UNITS];
    GLuint samplers[SHIM_TEXTURE_UNITS];
    GLuint textures[SHIM_TEXTURE_UNITS][SHIM_TEXTURE_KINDS];
};

/* A context that deletes a texture looks at the units of the others. */
#define SHIM_SET_BINDING(place, name) __atomic_store_n(&(place), name, __ATOMIC_RELAXED)

/* How a call names its texture or renderbuffer. A name of 0 is none that we follow. */
struct shim_address {
    GLuint name;
    enum shim_kind kind;
    uint32_t face; /* of a cube map; or SHIM_ALL_LAYERS */
};

struct shim_box {
    GLint x, y, z;
    GLsizei width, height, depth;
};

/* Each kind has a default texture with the name 0, for which we borrow one of the last names. */
static inline GLuint shim_texture_on(const struct shim_units *units, uint32_t unit,
                                     enum shim_kind kind)
{
    GLuint name = units->textures[unit][kind];
    return name || !kind ? name : UINT32_MAX - kind;
}

enum shim_kind shim_kind_of(GLenum target);
uint32_t shim_face_of(GLenum target);

struct shim_address shim_bound_texture(const struct shim_context *context, GLenum target);
struct shim_address shim_bound_renderbuffer(const struct shim_context *context);
struct shim_address shim_named_texture(struct shim_context *context, GLuint name);

/* `type` is GL_RENDERBUFFER, or anything else for a texture. */
struct shim_address shim_texture_of_type(struct shim_context *context, GLenum type, GLuint name);

void shim_active_texture(struct shim_context *context, GLenum unit);

/* Until a call is `accepted`, these two give false and change nothing if it might be rejected. */
bool shim_bind_texture(struct shim_context *context, uint32_t unit, GLenum target, GLuint name,
                       bool accepted);
bool shim_bind_image(struct shim_context *context, GLuint unit, struct shim_image_unit binding,
                     bool accepted);

void shim_bind_textures(struct shim_context *context, GLuint first, GLsizei count,
                        const GLuint *names);
void shim_bind_images(struct shim_context *context, GLuint first, GLsizei count,
                      const GLuint *names);
void shim_bind_samplers(struct shim_context *context, GLuint first, GLsizei count,
                        const GLuint *names);

/* These three come before the app's call. */
void shim_set_texture_parameter(struct shim_context *context, struct shim_address address,
                                GLenum which, GLfloat value);
void shim_set_sampler_parameter(struct shim_context *context, GLuint name, GLenum which,
                                GLfloat value);
void shim_delete_samplers(struct shim_context *context, GLsizei count, const GLuint *names);

/* Objects keep their enum cap_filter as its difference from this, so that zero is GL's default. */
enum { SHIM_DEFAULT_FILTER = CAP_FILTER_TRILINEAR };
void shim_set_filter(struct shim_context *context, _Atomic uint8_t *filter, GLenum which,
                     GLfloat value);

static inline bool shim_is_filter(GLenum which)
{
    return which == GL_TEXTURE_MIN_FILTER || which == GL_TEXTURE_MAX_ANISOTROPY_EXT;
}

static inline bool shim_limits_sampling(GLenum which)
{
    return which == GL_TEXTURE_BASE_LEVEL || which == GL_TEXTURE_MAX_LEVEL ||
           which == GL_DEPTH_STENCIL_TEXTURE_MODE;
}

/* Notes that shaders have written to `units.stored`, and empties it. */
void shim_fill_stored_textures(struct shim_context *context);

/* A held object, which is made if it is new; NULL for name 0 or if memory ran out. */
struct shim_texture *shim_texture_hold(struct shim_context *context, struct shim_address address);
void shim_texture_release(void *object); /* accepts NULL */
void shim_free_spare_textures(struct shim_texture *spare);

/* The number of the object's image, or 0. Takes no lock. */
uint64_t shim_image_behind(struct shim_context *context, struct shim_address address);

/* Before a pass that may give a texture its first storage, and needs an image to name. */
void shim_make_known(struct shim_context *context, struct shim_address address);

void shim_hide_texture(struct shim_context *context, struct shim_address address,
                       enum cap_image_event why);

/* Each view must be finished. Without an object, it has no image and an unknown size. */
void shim_texture_view(struct shim_context *context, const struct shim_texture *texture,
                       GLint level, struct shim_view *view);
void shim_address_view(struct shim_context *context, struct shim_address address, GLint level,
                       struct shim_view *view);

/* The levels that glGenerateMipmap reads first and writes last. */
void shim_mipmap_range(struct shim_context *context, struct shim_address address, uint32_t *base,
                       uint32_t *last);

/* The size of new storage, as a call gives it; and that of the next smaller level. */
struct shim_level shim_level_of(enum shim_kind kind, const struct shim_format *format,
                                GLsizei width, GLsizei height, GLsizei depth);
struct shim_level shim_next_level(enum shim_kind kind, struct shim_level size);

void shim_create_textures(struct shim_context *context, GLenum target, GLsizei count,
                          const GLuint *names);
void shim_delete_textures(struct shim_context *context, GLenum type, GLsizei count,
                          const GLuint *names);
void shim_label_texture(struct shim_context *context, struct shim_address address,
                        const char *label);

void shim_define_level(struct shim_context *context, struct shim_address address, GLint level,
                       struct shim_level size, enum cap_contents contents);

/* All levels at once. `size` is that of the first. Only external memory starts with contents. */
void shim_define_storage(struct shim_context *context, struct shim_address address, GLsizei levels,
                         struct shim_level size, enum cap_contents contents);

/* Makes the object another name for `layers` of `view`'s image, from its level on. */
void shim_share_storage(struct shim_context *context, struct shim_address address,
                        const struct shim_view *view, uint32_t levels);
void shim_define_view(struct shim_context *context, GLuint name, GLenum target, GLuint original,
                      GLenum format, GLuint first_level, GLuint levels, GLuint first_layer,
                      GLuint layers);
