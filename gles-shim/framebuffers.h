/* One context's framebuffers. Name 0 stands for its surfaces. Functions that change one are for
 * after a call that the driver accepted. */
#pragma once
#include "capture/map.h"
#include "gles-shim/target.h"
#include "gles-shim/textures.h"

struct shim_attachment {
    struct shim_texture *texture; /* held; or NULL */
    GLint level;
    uint32_t layer;       /* SHIM_ALL_LAYERS for a layered attachment */
    GLsizei views;        /* with OVR_multiview; else 0 */
    GLsizei chip_samples; /* of a texture, with EXT_multisampled_render_to_texture; else 0 */
};

struct shim_framebuffer {
    GLuint name;
    char *label;
    struct shim_attachment attachments[SHIM_RESOLVE];
    uint8_t draw_buffers[SHIM_COLORS], read_buffer;
    bool left_the_back;     /* the app has drawn to a surface's front or right buffer */
    uint32_t width, height; /* for when it has no attachments */
    /* What the driver said, when the group's storage had changed this often. */
    bool checked, complete;
    uint32_t checked_at;
};

struct shim_framebuffers {
    struct shim_framebuffer *draw, *read;
    struct shim_surface *draw_surface, *read_surface; /* may be NULL */
    bool drawable;                                    /* as of shim_refresh_target() */
    uint64_t attached_textures;                       /* a bit for each name, modulo 64 */
    struct cap_map objects;
    struct shim_framebuffer surfaces;
};

void shim_framebuffers_init(struct shim_framebuffers *framebuffers);
void shim_framebuffers_finish(struct shim_framebuffers *framebuffers);

/* Makes an object that is new. NULL if memory ran out, which every function below accepts. */
struct shim_framebuffer *shim_named_framebuffer(struct shim_context *context, GLuint name);
struct shim_framebuffer *shim_bound_framebuffer(struct shim_context *context, GLenum target);

bool shim_knows_framebuffer(struct shim_context *context, GLuint name);
void shim_bind_framebuffer(struct shim_context *context, GLenum target, GLuint name);
void shim_delete_framebuffers(struct shim_context *context, GLsizei count, const GLuint *names);
void shim_label_framebuffer(struct shim_context *context, GLuint name, const char *label);

/* Takes all but the texture from `how`. */
void shim_attach(struct shim_context *context, struct shim_framebuffer *framebuffer, GLenum point,
                 struct shim_address address, struct shim_attachment how);

/* Deleting a texture detaches it from the bound framebuffers only. */
void shim_detach(struct shim_context *context, const struct shim_texture *texture);

void shim_set_draw_buffers(struct shim_context *context, struct shim_framebuffer *framebuffer,
                           GLsizei count, const GLenum *buffers);
void shim_set_read_buffer(struct shim_framebuffer *framebuffer, GLenum buffer);
void shim_set_framebuffer_size(struct shim_context *context, struct shim_framebuffer *framebuffer,
                               GLenum which, GLint value);

/* `part` is x, y, width and height; or NULL for all. */
void shim_invalidate(struct shim_context *context, const struct shim_framebuffer *framebuffer,
                     GLsizei count, const GLenum *points, const int32_t *part);

/* The target must be finished. `reading` chooses between the context's two surfaces. */
void shim_framebuffer_target(struct shim_context *context,
                             const struct shim_framebuffer *framebuffer, bool reading,
                             struct shim_target *target);

/* Tells the passes what is bound. False if the driver would reject a draw or clear. */
bool shim_refresh_target(struct shim_context *context);

bool shim_draws_to_views(const struct shim_framebuffers *framebuffers);

/* To the draw framebuffer, as of shim_refresh_target(). */
static inline bool shim_may_be_attached(const struct shim_framebuffers *framebuffers,
                                        GLuint texture)
{
    return framebuffers->attached_textures >> texture % 64 & 1;
}
