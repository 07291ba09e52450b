/* Hashes what the app swaps and reads back, through read-backs of our own. */
#include "gles-shim/trial/state.h"

#include <stdlib.h>

/* GLES 2.0 has the first of these, and GLES 3.0 four. We want the first at 1 and the rest at 0. */
static const GLenum pack_states[SHIM_PACK_STATES] = {
    GL_PACK_ALIGNMENT,    GL_PACK_ROW_LENGTH,  GL_PACK_SKIP_ROWS,  GL_PACK_SKIP_PIXELS,
    GL_PACK_IMAGE_HEIGHT, GL_PACK_SKIP_IMAGES, GL_PACK_SWAP_BYTES, GL_PACK_LSB_FIRST};

static const char *format_name(GLenum format, GLenum type)
{
    if (format == GL_BGRA_EXT && (type == GL_UNSIGNED_BYTE || type == GL_UNSIGNED_INT_8_8_8_8_REV))
        return "BGRA8";
    const struct cap_format *pixel = shim_pixel_format(format, type),
                            *sized = &shim_format_of(format, type)->facts;
    return sized->bytes == pixel->bytes ? sized->brief : pixel->brief;
}

static bool is_hashing(const struct shim_context *context)
{
    return cap_trial_mode(context->trial->core)->hash;
}

void *shim_trial_begin_read(struct shim_context *context, GLsizei width, int64_t rows,
                            GLenum format, GLenum type, GLsizei *size)
{
    struct shim_trial *trial = context->trial;
    struct shim_trial_read *read = &trial->read;
    if (!is_hashing(context) || width <= 0 || rows <= 0)
        return NULL;
    uint32_t pixel_bytes = shim_pixel_format(format, type)->bytes;
    int64_t stride = (int64_t)width * pixel_bytes;
    /* Zeroed, because the driver leaves alone what lies outside the framebuffer. */
    read->memory =
        stride && rows <= INT32_MAX / stride ? calloc((size_t)rows, (size_t)stride) : NULL;
    if (!read->memory) {
        cap_trial_unhashed(trial->core, "an image is too large, or has an unknown format");
        return NULL;
    }
    *size = (GLsizei)(rows * stride);
    /* The driver has had the open pass, and the stream has not. */
    uint64_t moment = cap_trial_moment(trial->core) + context->passes.recording.open;
    read->pixels = (struct cap_trial_pixels){
        CAP_OUTPUT_READBACK, format_name(format, type),          (uint32_t)width,    (uint32_t)rows,
        pixel_bytes,         read->memory + (rows - 1) * stride, (ptrdiff_t)-stride, moment};

    shim_trial_hush(context);
    for (uint32_t i = 0; i < trial->gl.pack_states; i++) {
        read->app_states[i] = shim_driver_integer(&context->gl, pack_states[i]);
        trial->gl.PixelStorei(pack_states[i], i == 0);
    }
    read->app_buffer = context->gl.has_pixel_buffers
                           ? shim_driver_integer(&context->gl, GL_PIXEL_PACK_BUFFER_BINDING)
                           : 0;
    if (read->app_buffer)
        context->gl.BindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    return read->memory;
}

void *shim_trial_begin_bound_read(struct shim_context *context, GLenum target, GLint level,
                                  GLenum format, GLenum type, GLsizei *size)
{
    /* From the driver, because nothing else keeps glGetTexImage inside our memory. */
    static const GLenum questions[] = {GL_TEXTURE_WIDTH, GL_TEXTURE_HEIGHT, GL_TEXTURE_DEPTH};
    GLint extent[3] = {0};
    for (int i = 0; i < 3 && context->gl.GetTexLevelParameteriv && is_hashing(context); i++)
        context->gl.GetTexLevelParameteriv(target, level, questions[i], &extent[i]);
    return shim_trial_begin_read(context, extent[0], (int64_t)extent[1] * extent[2], format, type,
                                 size);
}

void *shim_trial_begin_named_read(struct shim_context *context, GLuint texture, GLint level,
                                  GLenum format, GLenum type, GLsizei *size)
{
    struct shim_view view;
    shim_address_view(context, shim_named_texture(context, texture), level, &view);
    shim_view_finish(&view);
    if (is_hashing(context) && !view.size.width)
        cap_trial_unhashed(context->trial->core, "the size of a texture is unknown");
    return shim_trial_begin_read(context, (GLsizei)view.size.width,
                                 (int64_t)view.size.height * view.layers, format, type, size);
}

/* False if the driver rejected the read. */
static bool end_read(struct shim_context *context)
{
    struct shim_trial *trial = context->trial;
    struct shim_trial_read *read = &trial->read;
    for (uint32_t i = 0; i < trial->gl.pack_states; i++)
        trial->gl.PixelStorei(pack_states[i], read->app_states[i]);
    if (read->app_buffer)
        context->gl.BindBuffer(GL_PIXEL_PACK_BUFFER, (GLuint)read->app_buffer);
    bool accepted = shim_trial_unhush(context);
    if (accepted)
        cap_trial_output(trial->core, &read->pixels);
    free(read->memory);
    return accepted;
}

void shim_trial_end_read(struct shim_context *context)
{
    if (!end_read(context))
        cap_trial_unhashed(context->trial->core, "the driver would not repeat a read-back");
}

/* False if the driver rejected the read. */
static bool hash_surface(struct shim_context *context, const struct shim_surface *surface,
                         GLenum type)
{
    const struct shim_trial_calls *gl = &context->trial->gl;
    GLsizei width = (GLsizei)surface->width, height = (GLsizei)surface->height, size;
    void *memory = shim_trial_begin_read(context, width, height, GL_RGBA, type, &size);
    if (!memory)
        return true;
    context->trial->read.pixels.kind = CAP_OUTPUT_PRESENT;
    shim_trial_bind(context, GL_READ_FRAMEBUFFER, 0);
    /* A surface without a back buffer reads from its only one, unless the app has chosen none. */
    GLenum app_buffer =
        gl->ReadBuffer ? shim_driver_integer(&context->gl, GL_READ_BUFFER) : GL_BACK;
    bool redirects = app_buffer != GL_BACK && (surface->is_window || app_buffer == GL_NONE);
    if (redirects)
        gl->ReadBuffer(GL_BACK);
    gl->ReadPixels(0, 0, width, height, GL_RGBA, type, memory);
    if (redirects)
        gl->ReadBuffer(app_buffer);
    shim_trial_unbind(context, GL_READ_FRAMEBUFFER, 0);
    return end_read(context);
}

void shim_trial_begin_swap(struct shim_context *context, const struct shim_surface *surface)
{
    struct shim_trial *trial = context->trial;
    trial->missed_swap = NULL;
    if (!is_hashing(context))
        return;
    if (!surface || surface != context->framebuffers.read_surface || context->in_list)
        trial->missed_swap = "the app swaps a surface that its context does not read from";
    /* GLES reads a surface of floats only as floats. */
    else if (!hash_surface(context, surface, GL_UNSIGNED_BYTE) &&
             !hash_surface(context, surface, GL_FLOAT))
        trial->missed_swap = "the driver would not read the surface";
}

void shim_trial_swapped(struct shim_context *context)
{
    if (context->trial->missed_swap)
        cap_trial_unhashed(context->trial->core, context->trial->missed_swap);
}
