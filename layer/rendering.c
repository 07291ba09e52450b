/* The commands that begin and end render passes and dynamic rendering. */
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
    if (object->count == 0) {
        pass->width = framebuffer->width;
        pass->height = framebuffer->height;
    }

    const VkRenderPassAttachmentBeginInfo *imageless =
        framebuffer->count
            ? NULL
            : layer_find_struct(info->pNext, VK_STRUCTURE_TYPE_RENDER_PASS_ATTACHMENT_BEGIN_INFO);
    const VkImageView *views = imageless ? imageless->pAttachments : framebuffer->views;
    uint32_t view_count = imageless ? imageless->attachmentCount : framebuffer->count;
    VkRect2D area = render_area(info->pNext, info->renderArea);
    for (const struct layer_attachment_plan *plan = object->plans;
         plan < object->plans + object->count; plan++)
        attach(buffer, plan->index < view_count ? views[plan->index] : VK_NULL_HANDLE, plan, area,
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
                           VkRect2D area, enum cap_use use,
                           const VkRenderingAttachmentInfo *main_aspect,
                           const VkRenderingAttachmentInfo *stencil)
{
    if (!main_aspect && !stencil)
        return;
    struct layer_attachment_plan plan = {
        .use = use, .view_mask = info->viewMask, .chip_samples = layer_chip_samples(info->pNext)};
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
            attach_dynamic(buffer, info, area, CAP_USE_COLOR, if_used(&info->pColorAttachments[i]),
                           NULL);
        attach_dynamic(buffer, info, area, CAP_USE_DEPTH_STENCIL, if_used(info->pDepthAttachment),
                       if_used(info->pStencilAttachment));
        if (pass->attachments.count == 0) {
            pass->width = area.extent.width;
            pass->height = area.extent.height;
        }
        layer_enter_pass(buffer);
    }
    buffer->device->next.CmdBeginRendering(handle, info);
}

#define END_HOOK(command, parameters, ...)                                     \
    VKAPI_ATTR void VKAPI_CALL layer_##command parameters                      \
    {                                                                          \
        struct layer_command_buffer *buffer = layer_command_buffer_of(handle); \
        buffer->device->next.command(__VA_ARGS__);                             \
        layer_end_pass(buffer);                                                \
    }

END_HOOK(CmdEndRenderPass, (VkCommandBuffer handle), handle)
END_HOOK(CmdEndRenderPass2, (VkCommandBuffer handle, const VkSubpassEndInfo *info), handle, info)
END_HOOK(CmdEndRendering, (VkCommandBuffer handle), handle)
#ifdef VK_KHR_maintenance10
END_HOOK(CmdEndRendering2KHR, (VkCommandBuffer handle, const VkRenderingEndInfoKHR *info), handle,
         info)
#endif
#ifdef VK_EXT_fragment_density_map_offset
END_HOOK(CmdEndRendering2EXT, (VkCommandBuffer handle, const VkRenderingEndInfoEXT *info), handle,
         info)
#endif
