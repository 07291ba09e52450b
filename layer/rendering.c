/* The commands that begin, clear and end render passes and dynamic rendering. */
#include "layer/command_buffer.h"
#include "layer/images.h"
#include "layer/render_passes.h"

static VkRect2D render_area(const void *chain, VkRect2D area)
{
    const VkDeviceGroupRenderPassBeginInfo *group =
        layer_find_struct(chain, VK_STRUCTURE_TYPE_DEVICE_GROUP_RENDER_PASS_BEGIN_INFO);
    return group && group->deviceRenderAreaCount ? group->pDeviceRenderAreas[0] : area;
}

static void attach(struct layer_command_buffer *buffer, VkImageView view,
                   const struct layer_attachment_plan *plan, VkRect2D area, uint32_t layers)
{
    struct cap_attachment *attachment = layer_attach_view(buffer->device, &buffer->recording, view);
    if (attachment)
        layer_apply_plan(attachment, plan, area, layers);
}

static void begin_render_pass(struct layer_command_buffer *buffer,
                              const VkRenderPassBeginInfo *info)
{
    struct layer_device *device = buffer->device;
    const struct layer_render_pass *object =
        LAYER_FIND(device, LAYER_RENDER_PASS, info->renderPass);
    const struct layer_framebuffer *framebuffer =
        LAYER_FIND(device, LAYER_FRAMEBUFFER, info->framebuffer);
    if (!object || !framebuffer) {
        cap_stream_gap(device->stream,
                       "a pass used a render pass or framebuffer that the layer does not know");
        return;
    }
    struct cap_pass *pass = layer_begin_pass(buffer, CAP_OP_RENDER, 0);
    if (!pass)
        return;
    if (device->objects.any_named)
        pass->name =
            layer_record_name(device, &buffer->recording,
                              object->object.name ? &object->object : &framebuffer->object);
    pass->traits |= object->traits;
    if (object->count == 0) {
        pass->width = framebuffer->width;
        pass->height = framebuffer->height;
    }

    VkRect2D area = render_area(info->pNext, info->renderArea);
    for (const struct layer_attachment_plan *plan = object->plans;
         plan < object->plans + object->count; plan++)
        attach(buffer, layer_framebuffer_view(framebuffer, info, plan->index), plan, area,
               framebuffer->layers);
    layer_enter_pass(buffer);
}

VKAPI_ATTR void VKAPI_CALL layer_CmdBeginRenderPass(VkCommandBuffer handle,
                                                    const VkRenderPassBeginInfo *info,
                                                    VkSubpassContents contents)
{
    struct layer_command_buffer *buffer = layer_command_buffer_of(handle);
    begin_render_pass(buffer, info);
    buffer->device->next.CmdBeginRenderPass(handle, info, contents);
}

VKAPI_ATTR void VKAPI_CALL layer_CmdBeginRenderPass2(VkCommandBuffer handle,
                                                     const VkRenderPassBeginInfo *info,
                                                     const VkSubpassBeginInfo *subpass)
{
    struct layer_command_buffer *buffer = layer_command_buffer_of(handle);
    begin_render_pass(buffer, info);
    buffer->device->next.CmdBeginRenderPass2(handle, info, subpass);
}

static const VkRenderingAttachmentInfo *if_used(const VkRenderingAttachmentInfo *attachment)
{
    return attachment && attachment->imageView ? attachment : NULL;
}

static bool resolves(const VkRenderingAttachmentInfo *attachment)
{
    return attachment && attachment->resolveMode != VK_RESOLVE_MODE_NONE &&
           attachment->resolveImageView;
}

/* Colour or depth is `main`. Where both are given, the two share their views. */
static void attach_dynamic(struct layer_command_buffer *buffer, const VkRenderingInfo *info,
                           VkRect2D area, enum cap_use use, uint32_t location,
                           const VkRenderingAttachmentInfo *main_aspect,
                           const VkRenderingAttachmentInfo *stencil)
{
    if (!main_aspect && !stencil)
        return;
    struct layer_attachment_plan plan = {.use = (uint8_t)use,
                                         .location = (uint8_t)location,
                                         .view_mask = info->viewMask,
                                         .chip_samples = layer_chip_samples(info->pNext)};
    if (main_aspect) {
        plan.load = layer_load_op(main_aspect->loadOp);
        plan.store = layer_store_op(main_aspect->storeOp);
    }
    if (stencil) {
        plan.stencil_load = layer_load_op(stencil->loadOp);
        plan.stencil_store = layer_store_op(stencil->storeOp);
    }
    attach(buffer, (main_aspect ? main_aspect : stencil)->imageView, &plan, area, info->layerCount);

    if (!resolves(main_aspect) && !resolves(stencil))
        return;
    plan = (struct layer_attachment_plan){
        .use = CAP_USE_RESOLVE,
        .location = (uint8_t)location,
        .view_mask = info->viewMask,
        .store = resolves(main_aspect) ? CAP_STORE_MEMORY : CAP_STORE_NONE,
        .stencil_store = resolves(stencil) ? CAP_STORE_MEMORY : CAP_STORE_NONE,
    };
    attach(buffer, (resolves(main_aspect) ? main_aspect : stencil)->resolveImageView, &plan, area,
           info->layerCount);
}

VKAPI_ATTR void VKAPI_CALL layer_CmdBeginRendering(VkCommandBuffer handle,
                                                   const VkRenderingInfo *info)
{
    struct layer_command_buffer *buffer = layer_command_buffer_of(handle);
    unsigned flags = (info->flags & VK_RENDERING_SUSPENDING_BIT ? CAP_PASS_SUSPENDS : 0) |
                     (info->flags & VK_RENDERING_RESUMING_BIT ? CAP_PASS_RESUMES : 0);
    struct cap_pass *pass = layer_begin_pass(buffer, CAP_OP_RENDER, flags);
    if (pass) {
        VkRect2D area = render_area(info->pNext, info->renderArea);
        for (uint32_t i = 0; i < info->colorAttachmentCount; i++)
            attach_dynamic(buffer, info, area, CAP_USE_COLOR, i,
                           if_used(&info->pColorAttachments[i]), NULL);
        attach_dynamic(buffer, info, area, CAP_USE_DEPTH_STENCIL, 0,
                       if_used(info->pDepthAttachment), if_used(info->pStencilAttachment));
        if (pass->attachments.count == 0) {
            pass->width = area.extent.width;
            pass->height = area.extent.height;
        }
        layer_enter_pass(buffer);
    }
    buffer->device->next.CmdBeginRendering(handle, info);
}

static bool covers(const VkClearRect *clear, const struct cap_attachment *attachment)
{
    const struct cap_rect *area = &attachment->area;
    /* A clear cannot reach outside the render area, and with multiview it reaches every view. */
    return clear->rect.extent.width == area->width && clear->rect.extent.height == area->height &&
           (attachment->view_mask || clear->layerCount == attachment->layers);
}

static void note_first_clear(struct cap_attachment *attachment, const VkClearAttachment *clear)
{
    bool color = attachment->use == CAP_USE_COLOR && attachment->location == clear->colorAttachment;
    bool depth = attachment->use == CAP_USE_DEPTH_STENCIL;
    if (clear->aspectMask & (color   ? VK_IMAGE_ASPECT_COLOR_BIT
                             : depth ? VK_IMAGE_ASPECT_DEPTH_BIT
                                     : 0))
        attachment->traits |= CAP_CLEARED_FIRST;
    if (depth && (clear->aspectMask & VK_IMAGE_ASPECT_STENCIL_BIT))
        attachment->traits |= CAP_STENCIL_CLEARED_FIRST;
}

VKAPI_ATTR void VKAPI_CALL layer_CmdClearAttachments(VkCommandBuffer handle, uint32_t count,
                                                     const VkClearAttachment *clears,
                                                     uint32_t rect_count, const VkClearRect *rects)
{
    struct layer_command_buffer *buffer = layer_command_buffer_of(handle);
    struct cap_recording *recording = &buffer->recording;
    struct cap_pass *pass = cap_recording_open_pass(recording);
    if (pass)
        pass->traits |= CAP_TRAIT_CLEARS_INSIDE;
    /* With subpasses, a location may name different attachments. */
    bool surely_first = pass && pass->draws + recording->pending.draws == 0 &&
                        !(pass->traits & CAP_TRAIT_SUBPASSES) && !buffer->is_conditional;
    for (uint32_t a = 0; surely_first && a < pass->attachments.count; a++) {
        struct cap_attachment *attachment =
            &recording->attachments.items[pass->attachments.first + a];
        for (uint32_t r = 0; r < rect_count; r++)
            for (uint32_t c = 0; c < count && covers(&rects[r], attachment); c++)
                note_first_clear(attachment, &clears[c]);
    }
    buffer->device->next.CmdClearAttachments(handle, count, clears, rect_count, rects);
}

#define END_HOOK(command, parameters, ...)                                     \
    VKAPI_ATTR void VKAPI_CALL layer_##command parameters                      \
    {                                                                          \
        struct layer_command_buffer *buffer = layer_command_buffer_of(handle); \
        buffer->device->next.command(__VA_ARGS__);                             \
        layer_end_pass(buffer);                                                \
    }

#include "layer/end_commands.def"
