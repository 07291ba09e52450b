/* Stands in front of the driver and prints the operations of each pass that it gets, as
 * "driver gets LOAD/STORE ...". It also makes the GPU one that resolves depth only with stencil. */
#include "tests/null_driver/small_layer.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct {
    PFN_vkCreateRenderPass CreateRenderPass;
    PFN_vkCreateRenderPass2 CreateRenderPass2;
    PFN_vkCmdBeginRenderPass CmdBeginRenderPass;
    PFN_vkCmdBeginRenderPass2 CmdBeginRenderPass2;
    PFN_vkCmdBeginRendering CmdBeginRendering;
    PFN_vkGetPhysicalDeviceProperties2 GetPhysicalDeviceProperties2;
} below;

static struct words {
    VkRenderPass pass;
    char text[256];
} passes[64];
static size_t pass_count;

static void add(struct words *words, VkAttachmentLoadOp load, VkAttachmentStoreOp store,
                VkResolveModeFlagBits resolve)
{
    size_t size = strlen(words->text);
    snprintf(words->text + size, sizeof(words->text) - size, " %s/%s%s",
             load == VK_ATTACHMENT_LOAD_OP_LOAD    ? "load"
             : load == VK_ATTACHMENT_LOAD_OP_CLEAR ? "clear"
                                                   : "-",
             store == VK_ATTACHMENT_STORE_OP_STORE ? "store" : "-", resolve ? "/resolve" : "");
}

static void say(const struct words *words)
{
    printf("driver gets%s\n", words->text);
}

static void say_pass(VkRenderPass pass)
{
    size_t index = pass_count;
    while (passes[--index].pass != pass)
        ;
    say(&passes[index]);
}

#define WITNESS_CREATE(name, info_type)                                                 \
    static VKAPI_ATTR VkResult VKAPI_CALL name(VkDevice device, const info_type *info,  \
                                               const VkAllocationCallbacks *allocator,  \
                                               VkRenderPass *pass)                      \
    {                                                                                   \
        VkResult result = below.name(device, info, allocator, pass);                    \
        if (pass_count == sizeof(passes) / sizeof(passes[0]))                           \
            abort();                                                                    \
        struct words *words = &passes[pass_count++];                                    \
        words->pass = *pass;                                                            \
        for (uint32_t i = 0; i < info->attachmentCount; i++) {                          \
            add(words, info->pAttachments[i].loadOp, info->pAttachments[i].storeOp, 0); \
            if (info->pAttachments[i].format == VK_FORMAT_D32_SFLOAT_S8_UINT)           \
                add(words, info->pAttachments[i].stencilLoadOp,                         \
                    info->pAttachments[i].stencilStoreOp, 0);                           \
        }                                                                               \
        return result;                                                                  \
    }

WITNESS_CREATE(CreateRenderPass, VkRenderPassCreateInfo)
WITNESS_CREATE(CreateRenderPass2, VkRenderPassCreateInfo2)

static VKAPI_ATTR void VKAPI_CALL CmdBeginRenderPass(VkCommandBuffer commands,
                                                     const VkRenderPassBeginInfo *info,
                                                     VkSubpassContents contents)
{
    say_pass(info->renderPass);
    below.CmdBeginRenderPass(commands, info, contents);
}

static VKAPI_ATTR void VKAPI_CALL CmdBeginRenderPass2(VkCommandBuffer commands,
                                                      const VkRenderPassBeginInfo *info,
                                                      const VkSubpassBeginInfo *subpass)
{
    say_pass(info->renderPass);
    below.CmdBeginRenderPass2(commands, info, subpass);
}

static void add_slot(struct words *words, const VkRenderingAttachmentInfo *slot)
{
    if (slot)
        add(words, slot->loadOp, slot->storeOp, slot->resolveMode);
}

static VKAPI_ATTR void VKAPI_CALL CmdBeginRendering(VkCommandBuffer commands,
                                                    const VkRenderingInfo *info)
{
    struct words words = {0};
    for (uint32_t i = 0; i < info->colorAttachmentCount; i++)
        add_slot(&words, &info->pColorAttachments[i]);
    add_slot(&words, info->pDepthAttachment);
    add_slot(&words, info->pStencilAttachment);
    say(&words);
    below.CmdBeginRendering(commands, info);
}

static VKAPI_ATTR void VKAPI_CALL GetPhysicalDeviceProperties2(VkPhysicalDevice gpu,
                                                               VkPhysicalDeviceProperties2 *out)
{
    below.GetPhysicalDeviceProperties2(gpu, out);
    for (VkPhysicalDeviceDepthStencilResolveProperties *node = out->pNext; node; node = node->pNext)
        if (node->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DEPTH_STENCIL_RESOLVE_PROPERTIES)
            node->independentResolve = node->independentResolveNone = VK_FALSE;
}

VkResult small_layer_admit(const VkInstanceCreateInfo *info)
{
    (void)info;
    return VK_SUCCESS;
}

/* Once the instance exists, the loader answers with the top of the chain, which may be us. */
#define INTERCEPT(command)                                                     \
    if (next && strcmp(name, "vk" #command) == 0) {                            \
        below.command = below.command ? below.command : (PFN_vk##command)next; \
        return (PFN_vkVoidFunction)(command);                                  \
    }

PFN_vkVoidFunction small_layer_function(const char *name, PFN_vkVoidFunction next)
{
    INTERCEPT(CreateRenderPass)
    INTERCEPT(CreateRenderPass2)
    INTERCEPT(CmdBeginRenderPass)
    INTERCEPT(CmdBeginRenderPass2)
    INTERCEPT(CmdBeginRendering)
    INTERCEPT(GetPhysicalDeviceProperties2)
    return next;
}
