#include "layer/trial/render_pass_copy.h"

#include "layer/chains.h"

#include <stdlib.h>
#include <string.h>

static void *copy_bytes(struct render_pass_copy *copy, const void *source, size_t size)
{
    if (!source || size == 0)
        return NULL;
    void *block = CAP_RESERVE(&copy->blocks, 1) ? malloc(size) : NULL;
    if (!block) {
        copy->problem = "memory ran out";
        return NULL;
    }
    copy->blocks.items[copy->blocks.count++] = block;
    return memcpy(block, source, size);
}

/* Makes a member point to a copy of its items, and gives that. */
#define OWN(member, count) \
    (void *)((member) = copy_bytes(copy, member, (size_t)(count) * sizeof(*(member))))

/* NOLINTBEGIN(misc-no-recursion): chains hang from structures that hang from chains */
static const void *copy_chain(struct render_pass_copy *copy, const void *chain);

/* For structures of version 2 that point to nothing but their chains. */
#define OWN_CHAINED(member, count) own_chains(copy, OWN(member, count), count, sizeof(*(member)))

static void own_chains(struct render_pass_copy *copy, char *items, uint32_t count, size_t size)
{
    for (uint32_t i = 0; items && i < count; i++) {
        VkBaseInStructure *item = (void *)(items + i * size);
        item->pNext = copy_chain(copy, item->pNext);
    }
}

static void own_version1(struct render_pass_copy *copy, VkRenderPassCreateInfo *info)
{
    OWN(info->pAttachments, info->attachmentCount);
    OWN(info->pDependencies, info->dependencyCount);
    VkSubpassDescription *subpass = OWN(info->pSubpasses, info->subpassCount);
    for (uint32_t i = 0; subpass && i < info->subpassCount; i++, subpass++) {
        OWN(subpass->pInputAttachments, subpass->inputAttachmentCount);
        OWN(subpass->pColorAttachments, subpass->colorAttachmentCount);
        OWN(subpass->pResolveAttachments, subpass->colorAttachmentCount);
        OWN(subpass->pDepthStencilAttachment, 1);
        OWN(subpass->pPreserveAttachments, subpass->preserveAttachmentCount);
    }
}

static void own_version2(struct render_pass_copy *copy, VkRenderPassCreateInfo2 *info)
{
    OWN_CHAINED(info->pAttachments, info->attachmentCount);
    OWN_CHAINED(info->pDependencies, info->dependencyCount);
    OWN(info->pCorrelatedViewMasks, info->correlatedViewMaskCount);
    OWN_CHAINED(info->pSubpasses, info->subpassCount);
    VkSubpassDescription2 *subpass = (VkSubpassDescription2 *)info->pSubpasses;
    for (uint32_t i = 0; subpass && i < info->subpassCount; i++, subpass++) {
        OWN_CHAINED(subpass->pInputAttachments, subpass->inputAttachmentCount);
        OWN_CHAINED(subpass->pColorAttachments, subpass->colorAttachmentCount);
        OWN_CHAINED(subpass->pResolveAttachments, subpass->colorAttachmentCount);
        OWN_CHAINED(subpass->pDepthStencilAttachment, 1);
        OWN(subpass->pPreserveAttachments, subpass->preserveAttachmentCount);
    }
}

static void own_views(struct render_pass_copy *copy, VkRenderPassMultiviewCreateInfo *views)
{
    OWN(views->pViewMasks, views->subpassCount);
    OWN(views->pViewOffsets, views->dependencyCount);
    OWN(views->pCorrelationMasks, views->correlationMaskCount);
}

/* Copies what the structure points to, but for its chain. */
static void own_members(struct render_pass_copy *copy, void *node)
{
    VkRenderPassInputAttachmentAspectCreateInfo *aspects = node;
    switch (((const VkBaseInStructure *)node)->sType) {
    case VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO:
        own_version1(copy, node);
        break;
    case VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO_2:
        own_version2(copy, node);
        break;
    case VK_STRUCTURE_TYPE_RENDER_PASS_MULTIVIEW_CREATE_INFO:
        own_views(copy, node);
        break;
    case VK_STRUCTURE_TYPE_RENDER_PASS_INPUT_ATTACHMENT_ASPECT_CREATE_INFO:
        OWN(aspects->pAspectReferences, aspects->aspectReferenceCount);
        break;
    case VK_STRUCTURE_TYPE_SUBPASS_DESCRIPTION_DEPTH_STENCIL_RESOLVE:
        OWN_CHAINED(
            ((VkSubpassDescriptionDepthStencilResolve *)node)->pDepthStencilResolveAttachment, 1);
        break;
    case VK_STRUCTURE_TYPE_FRAGMENT_SHADING_RATE_ATTACHMENT_INFO_KHR:
        OWN_CHAINED(
            ((VkFragmentShadingRateAttachmentInfoKHR *)node)->pFragmentShadingRateAttachment, 1);
        break;
    /* These two would have the driver write to the app's memory. */
    case VK_STRUCTURE_TYPE_RENDER_PASS_CREATION_FEEDBACK_CREATE_INFO_EXT:
        OWN(((VkRenderPassCreationFeedbackCreateInfoEXT *)node)->pRenderPassFeedback, 1);
        break;
    case VK_STRUCTURE_TYPE_RENDER_PASS_SUBPASS_FEEDBACK_CREATE_INFO_EXT:
        OWN(((VkRenderPassSubpassFeedbackCreateInfoEXT *)node)->pSubpassFeedback, 1);
        break;
    case VK_STRUCTURE_TYPE_ATTACHMENT_DESCRIPTION_STENCIL_LAYOUT:
    case VK_STRUCTURE_TYPE_ATTACHMENT_REFERENCE_STENCIL_LAYOUT:
    case VK_STRUCTURE_TYPE_MEMORY_BARRIER_2:
    case VK_STRUCTURE_TYPE_MULTISAMPLED_RENDER_TO_SINGLE_SAMPLED_INFO_EXT:
    case VK_STRUCTURE_TYPE_RENDER_PASS_CREATION_CONTROL_EXT:
    case VK_STRUCTURE_TYPE_RENDER_PASS_FRAGMENT_DENSITY_MAP_CREATE_INFO_EXT:
        break;
    default:
        copy->problem = "its render pass has an extension's structure that cannot be copied";
    }
}

static const void *copy_chain(struct render_pass_copy *copy, const void *chain)
{
    if (!chain)
        return NULL;
    size_t size = layer_struct_size(((const VkBaseInStructure *)chain)->sType);
    VkBaseInStructure *node = copy_bytes(copy, chain, CAP_MAX(size, sizeof(*node)));
    if (node) {
        own_members(copy, node);
        node->pNext = copy_chain(copy, node->pNext);
    }
    return node;
}
/* NOLINTEND(misc-no-recursion) */

void render_pass_copy_init(struct render_pass_copy *copy, const void *info)
{
    copy->info = (void *)copy_chain(copy, info);
}

void render_pass_copy_finish(struct render_pass_copy *copy)
{
    for (uint32_t i = 0; i < copy->blocks.count; i++)
        free(copy->blocks.items[i]);
    free(copy->blocks.items);
}
