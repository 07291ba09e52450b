#include "gles-shim/transfers.h"

#include "capture/blocks.h"
#include "gles-shim/framebuffer_reads.h"

enum { ALL_ASPECTS = CAP_ASPECT_COLOR | CAP_ASPECT_DEPTH | CAP_ASPECT_STENCIL };

static bool has_buffer(const struct shim_context *context, GLenum binding)
{
    return context->gl.has_pixel_buffers && shim_driver_integer(&context->gl, binding);
}

static bool is_empty(const struct shim_box *box)
{
    return box && (box->width <= 0 || box->height <= 0 || box->depth <= 0);
}

/* Narrows the view to the box's layers, and returns its area. */
static struct cap_rect narrow(struct shim_view *view, enum shim_kind kind,
                              const struct shim_box *box)
{
    if (!box)
        return shim_view_bounds(view);
    bool rows_are_layers = kind == SHIM_1D_ARRAY;
    view->first_layer += (uint32_t)(rows_are_layers ? box->y : box->z);
    view->layers = (uint32_t)(rows_are_layers ? box->height : box->depth);
    return (struct cap_rect){(uint32_t)box->x, rows_are_layers ? 0 : (uint32_t)box->y,
                             (uint32_t)box->width, rows_are_layers ? 1 : (uint32_t)box->height};
}

static unsigned aspects_in(GLenum format)
{
    return format == GL_DEPTH_COMPONENT ? CAP_ASPECT_DEPTH
           : format == GL_STENCIL_INDEX ? CAP_ASPECT_STENCIL
           : format == GL_DEPTH_STENCIL ? CAP_ASPECT_DEPTH | CAP_ASPECT_STENCIL
           : format                     ? CAP_ASPECT_COLOR
                                        : ALL_ASPECTS;
}

static const struct cap_format *buffer_format(const struct shim_view *view, GLenum format,
                                              GLenum type)
{
    return format ? shim_pixel_format(format, type) : &view->size.format->facts;
}

static bool is_float(GLenum type)
{
    return type == GL_FLOAT || type == GL_HALF_FLOAT || type == GL_UNSIGNED_INT_10F_11F_11F_REV ||
           type == GL_FLOAT_32_UNSIGNED_INT_24_8_REV;
}

/* In desktop GL an unsized format is fixed-point, whatever the type of the data. */
static struct shim_level new_level(const struct shim_context *context,
                                   const struct shim_upload *upload)
{
    GLenum type = !context->gl.es && is_float(upload->type) ? GL_NONE : upload->type;
    return shim_level_of(upload->address.kind, shim_format_of(upload->new_format, type),
                         upload->box.width, upload->box.height, upload->box.depth);
}

/* The view is of the level as the call leaves it. */
static struct cap_rect upload_view(struct shim_context *context, const struct shim_upload *upload,
                                   struct shim_view *view)
{
    shim_address_view(context, upload->address, upload->level, view);
    if (upload->new_format) {
        shim_plan_touch(&context->passes, view);
        view->size = new_level(context, upload);
    }
    return narrow(view, upload->address.kind, &upload->box);
}

void shim_plan_upload(struct shim_context *context, const struct shim_upload *upload)
{
    struct shim_passes *passes = &context->passes;
    struct shim_view view;
    shim_plan_start(passes, CAP_END_UPLOAD);
    shim_make_known(context, upload->address);
    struct cap_rect area = upload_view(context, upload, &view);
    if (upload->address.name && !is_empty(&upload->box)) {
        if (has_buffer(context, GL_PIXEL_UNPACK_BUFFER_BINDING))
            shim_plan_record(passes, CAP_OP_COPY);
        shim_plan_buffer(passes, CAP_USE_SOURCE, buffer_format(&view, upload->format, upload->type),
                         shim_view_facts(&view, area).pixels);
        shim_plan_region(passes, CAP_USE_DESTINATION, &view, area, aspects_in(upload->format));
    }
    shim_view_finish(&view);
}

void shim_finish_upload(struct shim_context *context, const struct shim_upload *upload, bool copied)
{
    bool was_a_pass = copied || has_buffer(context, GL_PIXEL_UNPACK_BUFFER_BINDING);
    uint64_t image = was_a_pass ? 0 : shim_image_behind(context, upload->address);
    if (image) {
        shim_passes_rewrite(&context->passes, image);
        cap_stream_image_event(context->stream, image, CAP_IMAGE_UPDATED);
    }
    if (upload->new_format)
        shim_define_level(context, upload->address, upload->level, new_level(context, upload),
                          was_a_pass || upload->data ? CAP_CONTENTS_DEFINED
                                                     : CAP_CONTENTS_UNDEFINED);
}

void shim_plan_storage(struct shim_context *context, struct shim_address address)
{
    struct shim_view view;
    shim_plan_start(&context->passes, CAP_END_UPLOAD);
    shim_address_view(context, address, 0, &view);
    shim_plan_touch(&context->passes, &view);
    shim_view_finish(&view);
}

void shim_plan_copy_in(struct shim_context *context, const struct shim_upload *upload, GLint x,
                       GLint y)
{
    struct shim_view view;
    shim_plan_start(&context->passes, CAP_END_COPY);
    shim_make_known(context, upload->address);
    struct cap_rect to = upload_view(context, upload, &view);
    unsigned aspects = view.size.format->facts.aspects;
    struct cap_rect from = shim_plan_framebuffer_read(
        context, (struct shim_box){x, y, 0, upload->box.width, upload->box.height, 1}, aspects);
    to.width = from.width;
    to.height = CAP_MIN(to.height, from.height);
    if (from.width)
        shim_plan_region(&context->passes, CAP_USE_DESTINATION, &view, to, aspects);
    /* What is left of a clipped source need not land where the area starts. */
    if (shim_rect_pixels(from) != (uint64_t)upload->box.width * (uint64_t)upload->box.height)
        shim_plan_mark(&context->passes, CAP_USE_DESTINATION, CAP_SCATTERED);
    shim_view_finish(&view);
}

/* The app waits for pixels that go to its own memory, so the driver must submit all that it has. */
static void start_readback(struct shim_context *context)
{
    shim_plan_start(&context->passes, CAP_END_READBACK);
    context->passes.plan.submits = !has_buffer(context, GL_PIXEL_PACK_BUFFER_BINDING);
}

void shim_plan_read_pixels(struct shim_context *context, struct shim_box box, GLenum format,
                           GLenum type)
{
    start_readback(context);
    struct cap_rect area = shim_plan_framebuffer_read(context, box, aspects_in(format));
    shim_plan_buffer(&context->passes, CAP_USE_DESTINATION, shim_pixel_format(format, type),
                     shim_rect_pixels(area));
}

/* Returns the pixels or blocks. `format` gets that of the texture. */
static uint64_t add_texture(struct shim_context *context, enum cap_use use,
                            struct shim_address address, GLint level, const struct shim_box *box,
                            unsigned aspects, const struct cap_format **format)
{
    struct shim_view view;
    shim_address_view(context, address, level, &view);
    struct cap_rect area = narrow(&view, address.kind, box);
    uint64_t pixels = shim_plan_region(&context->passes, use, &view, area, aspects);
    *format = &view.size.format->facts;
    shim_view_finish(&view);
    return pixels;
}

void shim_plan_read_texture(struct shim_context *context, struct shim_address address, GLint level,
                            const struct shim_box *box, GLenum format, GLenum type)
{
    const struct cap_format *stored;
    start_readback(context);
    if (is_empty(box))
        return;
    shim_plan_record(&context->passes, CAP_OP_COPY);
    uint64_t pixels =
        add_texture(context, CAP_USE_SOURCE, address, level, box, aspects_in(format), &stored);
    shim_plan_buffer(&context->passes, CAP_USE_DESTINATION,
                     format ? shim_pixel_format(format, type) : stored, pixels);
}

void shim_plan_clear_texture(struct shim_context *context, GLuint name, GLint level,
                             const struct shim_box *box)
{
    const struct cap_format *format;
    shim_plan_start(&context->passes, CAP_END_UPLOAD);
    if (is_empty(box))
        return;
    shim_plan_record(&context->passes, CAP_OP_CLEAR);
    add_texture(context, CAP_USE_DESTINATION, shim_named_texture(context, name), level, box,
                ALL_ASPECTS, &format);
}

void shim_invalidate_texture(struct shim_context *context, GLuint name, GLint level,
                             const struct shim_box *box)
{
    struct shim_address address = shim_named_texture(context, name);
    struct shim_view view;
    shim_address_view(context, address, level, &view);
    struct cap_rect area = narrow(&view, address.kind, box);
    const int32_t part[] = {(int32_t)area.x, (int32_t)area.y, (int32_t)area.width,
                            (int32_t)area.height};
    shim_passes_invalidate(&context->passes, &view, ALL_ASPECTS, box ? part : NULL);
    shim_view_finish(&view);
    context->stale |= SHIM_STALE_PASS;
}

static GLsizei rescale(GLsizei texels, uint8_t from_block, uint8_t to_block)
{
    return (GLsizei)CAP_MIN(cap_copied_texels((uint32_t)texels, from_block, to_block), INT32_MAX);
}

void shim_plan_copy_image(struct shim_context *context, struct shim_address from, GLint from_level,
                          struct shim_box from_box, struct shim_address to, GLint to_level,
                          struct shim_box to_box)
{
    const struct cap_format *format;
    shim_plan_start(&context->passes, CAP_END_COPY);
    if (is_empty(&from_box))
        return;
    shim_plan_record(&context->passes, CAP_OP_COPY);
    add_texture(context, CAP_USE_SOURCE, from, from_level, &from_box, ALL_ASPECTS, &format);

    struct shim_view view;
    shim_address_view(context, to, to_level, &view);
    const uint8_t *block = view.size.format->facts.block;
    to_box.width = rescale(from_box.width, format->block[0], block[0]);
    to_box.height = rescale(from_box.height, format->block[1], block[1]);
    to_box.depth = from_box.depth;
    struct cap_rect area = narrow(&view, to.kind, &to_box);
    shim_plan_region(&context->passes, CAP_USE_DESTINATION, &view, area, ALL_ASPECTS);
    shim_view_finish(&view);
}

/* Views the base level, and returns its number. `levels` gets how many are made from it. */
static uint32_t mipmap_base(struct shim_context *context, struct shim_address address,
                            struct shim_view *view, uint32_t *levels)
{
    uint32_t base, last;
    shim_mipmap_range(context, address, &base, &last);
    shim_address_view(context, address, (GLint)base, view);
    uint32_t longest = CAP_MAX(view->size.width, view->size.height);
    longest = CAP_MAX(longest, address.kind == SHIM_3D ? view->size.layers : 0);
    for (*levels = 0; longest > 1 && base + *levels < last; longest /= 2)
        ++*levels;
    return base;
}

void shim_plan_mipmap(struct shim_context *context, struct shim_address address)
{
    struct shim_passes *passes = &context->passes;
    struct shim_view view;
    uint32_t levels;
    mipmap_base(context, address, &view, &levels);
    shim_plan_start(passes, CAP_END_MIPMAP);
    if (levels)
        shim_plan_record(passes, CAP_OP_BLIT);
    while (levels--) {
        shim_plan_region(passes, CAP_USE_SOURCE, &view, shim_view_bounds(&view), ALL_ASPECTS);
        view.level++;
        view.size = shim_next_level(address.kind, view.size);
        view.layers = CAP_MIN(view.layers, view.size.layers);
        shim_plan_region(passes, CAP_USE_DESTINATION, &view, shim_view_bounds(&view), ALL_ASPECTS);
    }
    shim_view_finish(&view);
}

void shim_finish_mipmap(struct shim_context *context, struct shim_address address)
{
    struct shim_view view;
    uint32_t levels, level = mipmap_base(context, address, &view, &levels);
    while (levels--) {
        view.size = shim_next_level(address.kind, view.size);
        shim_define_level(context, address, (GLint)++level, view.size, CAP_CONTENTS_DEFINED);
    }
    shim_view_finish(&view);
}
