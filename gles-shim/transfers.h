/* Calls that move pixels or replace storage. Each shim_plan_ function comes before the app's call,
 * whose arguments it must therefore not trust. */
#pragma once
#include "gles-shim/context.h"

/* Pixels on their way into one level. */
struct shim_upload {
    struct shim_address address;
    GLint level;
    struct shim_box box;
    GLenum new_format;   /* the internal format, if the call replaces the level; else 0 */
    GLenum format, type; /* 0 for compressed data */
    const void *data;
};

void shim_plan_upload(struct shim_context *context, const struct shim_upload *upload);

/* From the read framebuffer at `x` and `y`. */
void shim_plan_copy_in(struct shim_context *context, const struct shim_upload *upload, GLint x,
                       GLint y);

/* After either, once the driver has accepted the call. */
void shim_finish_upload(struct shim_context *context, const struct shim_upload *upload,
                        bool copied);

/* For a call that gives all of an object new storage. */
void shim_plan_storage(struct shim_context *context, struct shim_address address);

/* Each `box` may be NULL for the whole level. */
void shim_plan_read_pixels(struct shim_context *context, struct shim_box box, GLenum format,
                           GLenum type);
void shim_plan_read_texture(struct shim_context *context, struct shim_address address, GLint level,
                            const struct shim_box *box, GLenum format, GLenum type);
void shim_plan_clear_texture(struct shim_context *context, GLuint name, GLint level,
                             const struct shim_box *box);
void shim_invalidate_texture(struct shim_context *context, GLuint name, GLint level,
                             const struct shim_box *box);

/* The size is that of `from_box`. */
void shim_plan_copy_image(struct shim_context *context, struct shim_address from, GLint from_level,
                          struct shim_box from_box, struct shim_address to, GLint to_level,
                          struct shim_box to_box);

void shim_plan_mipmap(struct shim_context *context, struct shim_address address);
void shim_finish_mipmap(struct shim_context *context, struct shim_address address);
