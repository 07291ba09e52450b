#include "gles-shim/context.h"

#include <stdlib.h>
#include <string.h>

static void init_framebuffer(struct shim_framebuffer *framebuffer, GLuint name)
{
    *framebuffer = (struct shim_framebuffer){.name = name};
    memset(framebuffer->draw_buffers + 1, SHIM_NO_SLOT, SHIM_COLORS - 1);
}

static void free_framebuffer(void *object)
{
    struct shim_framebuffer *framebuffer = object;
    for (size_t slot = 0; slot < CAP_COUNT(framebuffer->attachments); slot++)
        shim_texture_release(framebuffer->attachments[slot].texture);
    free(framebuffer->label);
    free(framebuffer);
}

void shim_framebuffers_init(struct shim_framebuffers *framebuffers)
{
    cap_map_init(&framebuffers->objects);
    init_framebuffer(&framebuffers->surfaces, 0);
    framebuffers->draw = framebuffers->read = &framebuffers->surfaces;
}

void shim_framebuffers_finish(struct shim_framebuffers *framebuffers)
{
    cap_map_finish(&framebuffers->objects, free_framebuffer);
}

struct shim_framebuffer *shim_named_framebuffer(struct shim_context *context, GLuint name)
{
    struct shim_framebuffers *framebuffers = &context->framebuffers;
    struct shim_framebuffer *framebuffer =
        name ? cap_map_get(&framebuffers->objects, name) : &framebuffers->surfaces;
    if (framebuffer)
        return framebuffer;
    framebuffer = malloc(sizeof(*framebuffer));
    if (framebuffer)
        init_framebuffer(framebuffer, name);
    if (shim_keep(context, &framebuffers->objects, name, framebuffer))
        return framebuffer;
    free(framebuffer);
    return NULL;
}

struct shim_framebuffer *shim_bound_framebuffer(struct shim_context *context, GLenum target)
{
    return target == GL_READ_FRAMEBUFFER ? context->framebuffers.read : context->framebuffers.draw;
}

bool shim_knows_framebuffer(struct shim_context *context, GLuint name)
{
    return name == 0 || cap_map_get(&context->framebuffers.objects, name);
}

/* Mesa tells the app's debug callback why one is not. */
static bool driver_finds_complete(struct shim_context *context, GLenum target)
{
    shim_mute_debug_output(context, true);
    GLenum status = context->gl.CheckFramebufferStatus(target);
    shim_mute_debug_output(context, false);
    return status == GL_FRAMEBUFFER_COMPLETE;
}

void shim_bind_framebuffer(struct shim_context *context, GLenum target, GLuint name)
{
    struct shim_framebuffers *framebuffers = &context->framebuffers;
    /* A new one has no attachments. Mesa, among others, lets contexts share framebuffers. */
    if (!shim_knows_framebuffer(context, name) && driver_finds_complete(context, target))
        cap_stream_gap(context->stream, "the app binds another context's framebuffer");
    struct shim_framebuffer *framebuffer = shim_named_framebuffer(context, name);
    if (!framebuffer)
        return;
    if (target == GL_FRAMEBUFFER || target == GL_READ_FRAMEBUFFER)
        framebuffers->read = framebuffer;
    if (target == GL_FRAMEBUFFER || target == GL_DRAW_FRAMEBUFFER) {
        /* Binding it again is how an app picks up another context's new storage. */
        if (framebuffer != framebuffers->draw ||
            (name && framebuffer->checked_at != context->group->storage_changes))
            context->stale |= SHIM_STALE_TARGET;
        framebuffers->draw = framebuffer;
    }
}

void shim_delete_framebuffers(struct shim_context *context, GLsizei count, const GLuint *names)
{
    struct shim_framebuffers *framebuffers = &context->framebuffers;
    for (GLsizei i = 0; names && i < count; i++) {
        struct shim_framebuffer *framebuffer = cap_map_get(&framebuffers->objects, names[i]);
        if (!framebuffer)
            continue;
        shim_leave(context, framebuffer, CAP_TRAIT_REATTACHED);
        cap_map_remove(&framebuffers->objects, names[i]);
        if (framebuffers->draw == framebuffer)
            shim_bind_framebuffer(context, GL_DRAW_FRAMEBUFFER, 0);
        if (framebuffers->read == framebuffer)
            shim_bind_framebuffer(context, GL_READ_FRAMEBUFFER, 0);
        free_framebuffer(framebuffer);
    }
}

void shim_label_framebuffer(struct shim_context *context, GLuint name, const char *label)
{
    struct shim_framebuffer *framebuffer = name ? shim_named_framebuffer(context, name) : NULL;
    if (framebuffer)
        shim_keep_label(context, &framebuffer->label, label);
}

/* A surface's front and back, left and right are one buffer to us. */
static uint32_t slots_at(GLenum point)
{
    switch (point) {
    case GL_DEPTH_STENCIL_ATTACHMENT:
        return SHIM_SLOT(SHIM_DEPTH) | SHIM_SLOT(SHIM_STENCIL);
    case GL_DEPTH_ATTACHMENT:
    case GL_DEPTH:
        return SHIM_SLOT(SHIM_DEPTH);
    case GL_STENCIL_ATTACHMENT:
    case GL_STENCIL:
        return SHIM_SLOT(SHIM_STENCIL);
    default:
        if (point == GL_COLOR || (point >= GL_FRONT_LEFT && point <= GL_FRONT_AND_BACK))
            return SHIM_SLOT(0);
        point -= GL_COLOR_ATTACHMENT0;
        return point < SHIM_COLORS ? SHIM_SLOT(point) : 0;
    }
}

static uint8_t buffer_slot(GLenum buffer)
{
    uint32_t slots = slots_at(buffer);
    return slots ? (uint8_t)shim_take_slot(&slots) : SHIM_NO_SLOT;
}

static void changed(struct shim_context *context, struct shim_framebuffer *framebuffer)
{
    framebuffer->checked = false;
    context->stale |= SHIM_STALE_TARGET;
}

void shim_attach(struct shim_context *context, struct shim_framebuffer *framebuffer, GLenum point,
                 struct shim_address address, struct shim_attachment how)
{
    if (!framebuffer || !framebuffer->name)
        return;
    if (!slots_at(point) && address.name)
        cap_stream_gap(context->stream, "a framebuffer has more than 8 colour attachments");
    for (uint32_t slots = slots_at(point); slots;) {
        struct shim_attachment *attachment = &framebuffer->attachments[shim_take_slot(&slots)];
        how.texture = shim_texture_hold(context, address);
        shim_texture_release(attachment->texture);
        *attachment = how.texture ? how : (struct shim_attachment){0};
    }
    changed(context, framebuffer);
}

void shim_detach(struct shim_context *context, const struct shim_texture *texture)
{
    struct shim_framebuffers *framebuffers = &context->framebuffers;
    struct shim_framebuffer *const bound[] = {framebuffers->draw, framebuffers->read};
    for (size_t i = 0; i < CAP_COUNT(bound); i++)
        for (size_t slot = 0; slot < CAP_COUNT(bound[i]->attachments); slot++)
            if (bound[i]->attachments[slot].texture == texture) {
                shim_leave(context, bound[i], CAP_TRAIT_REATTACHED);
                shim_texture_release(bound[i]->attachments[slot].texture);
                bound[i]->attachments[slot] = (struct shim_attachment){0};
            }
}

void shim_set_draw_buffers(struct shim_context *context, struct shim_framebuffer *framebuffer,
                           GLsizei count, const GLenum *buffers)
{
    if (!framebuffer)
        return;
    for (GLsizei i = 0; i < SHIM_COLORS; i++) {
        GLenum buffer = i < count ? buffers[i] : GL_NONE;
        framebuffer->draw_buffers[i] = buffer_slot(buffer);
        framebuffer->left_the_back |=
            buffer != GL_NONE && buffer != GL_BACK && buffer != GL_BACK_LEFT;
    }
    changed(context, framebuffer);
}

void shim_set_read_buffer(struct shim_framebuffer *framebuffer, GLenum buffer)
{
    if (framebuffer) {
        framebuffer->read_buffer = buffer_slot(buffer);
        framebuffer->checked = false;
    }
}

void shim_set_framebuffer_size(struct shim_context *context, struct shim_framebuffer *framebuffer,
                               GLenum which, GLint value)
{
    if (!framebuffer)
        return;
    if (which == GL_FRAMEBUFFER_DEFAULT_WIDTH)
        framebuffer->width = (uint32_t)value;
    if (which == GL_FRAMEBUFFER_DEFAULT_HEIGHT)
        framebuffer->height = (uint32_t)value;
    changed(context, framebuffer);
}

static void attachment_view(struct shim_context *context, const struct shim_attachment *attachment,
                            uint32_t slot, struct shim_view *view)
{
    shim_texture_view(context, attachment->texture, attachment->level, view);
    if (attachment->layer != SHIM_ALL_LAYERS) {
        view->first_layer += attachment->layer;
        view->layers = (uint32_t)CAP_MAX(attachment->views, 1);
    }
    view->multiview = attachment->views > 0;
    if (attachment->chip_samples > 0) {
        view->size.chip_samples = (uint16_t)attachment->chip_samples;
        view->dropped_on_chip = slot >= SHIM_COLORS;
    }
}

void shim_framebuffer_target(struct shim_context *context,
                             const struct shim_framebuffer *framebuffer, bool reading,
                             struct shim_target *target)
{
    shim_target_init(target);
    if (!framebuffer)
        return;
    memcpy(target->draw_buffers, framebuffer->draw_buffers, sizeof(target->draw_buffers));
    target->read_buffer = framebuffer->read_buffer;
    if (framebuffer->name == 0) {
        struct shim_surface *surface =
            reading ? context->framebuffers.read_surface : context->framebuffers.draw_surface;
        if (!surface)
            return;
        pthread_mutex_lock(&surface->lock);
        if (framebuffer->left_the_back)
            shim_surface_show(surface);
        shim_surface_target(surface, target);
        pthread_mutex_unlock(&surface->lock);
        return;
    }
    if (framebuffer->label)
        memcpy(target->name, framebuffer->label, strlen(framebuffer->label) + 1);
    for (uint32_t slot = 0; slot < CAP_COUNT(framebuffer->attachments); slot++)
        if (framebuffer->attachments[slot].texture) {
            attachment_view(context, &framebuffer->attachments[slot], slot, &target->views[slot]);
            target->slots |= SHIM_SLOT(slot);
        }
    target->area = (struct cap_rect){0, 0, framebuffer->width, framebuffer->height};
    shim_target_measure(target);
}

void shim_invalidate(struct shim_context *context, const struct shim_framebuffer *framebuffer,
                     GLsizei count, const GLenum *points, const int32_t *part)
{
    uint32_t slots = 0;
    for (GLsizei i = 0; i < count; i++)
        slots |= slots_at(points[i]);
    if (slots & SHIM_SLOT(0))
        slots |= SHIM_SLOT(SHIM_RESOLVE);

    struct shim_target target;
    shim_framebuffer_target(context, framebuffer, framebuffer != context->framebuffers.draw,
                            &target);
    for (slots &= target.slots; slots;) {
        uint32_t slot = shim_take_slot(&slots);
        shim_passes_invalidate(&context->passes, &target.views[slot], shim_slot_aspect(slot), part);
    }
    shim_target_finish(&target);
    context->stale |= SHIM_STALE_PASS;
}

static void learn_samples(struct shim_context *context, struct shim_target *target)
{
    GLint samples = shim_driver_integer(&context->gl, GL_SAMPLES);
    for (uint32_t slots = target->slots; slots;) {
        struct shim_view *view = &target->views[shim_take_slot(&slots)];
        if (!view->size.chip_samples && samples > view->size.samples) {
            view->size.samples = (uint16_t)samples;
            shim_image_set_samples(view->image, view->size.samples);
        }
    }
}

static bool is_complete(struct shim_context *context, struct shim_target *target)
{
    struct shim_framebuffer *framebuffer = context->framebuffers.draw;
    uint32_t changes = context->group->storage_changes;
    if (framebuffer->name == 0)
        return target->slots != 0;
    if (!framebuffer->checked || framebuffer->checked_at != changes) {
        framebuffer->checked = true;
        framebuffer->checked_at = changes;
        framebuffer->complete = driver_finds_complete(context, GL_FRAMEBUFFER);
        if (framebuffer->complete)
            learn_samples(context, target);
    }
    return framebuffer->complete;
}

bool shim_refresh_target(struct shim_context *context)
{
    struct shim_framebuffers *framebuffers = &context->framebuffers;
    if (!(context->stale & SHIM_STALE_TARGET))
        return framebuffers->drawable;

    struct shim_target target;
    shim_framebuffer_target(context, framebuffers->draw, false, &target);
    framebuffers->drawable = is_complete(context, &target);
    framebuffers->attached_textures = 0;
    for (uint32_t slots = target.slots; slots;) {
        GLuint name = target.views[shim_take_slot(&slots)].sampled_as;
        framebuffers->attached_textures |= (uint64_t)(name != 0) << name % 64;
    }
    shim_passes_bind(&context->passes, &target);
    shim_target_finish(&target);
    context->stale = (context->stale & ~SHIM_STALE_TARGET) | SHIM_STALE_PASS;
    return framebuffers->drawable;
}

bool shim_draws_to_views(const struct shim_framebuffers *framebuffers)
{
    for (size_t slot = 0; slot < CAP_COUNT(framebuffers->draw->attachments); slot++)
        if (framebuffers->draw->attachments[slot].views)
            return true;
    return false;
}
