/* Objects that are only a handle, and their names. */
#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>

#include "tests/null_driver/driver.h"

enum { MAX_LIVE_HANDLES = 32768 };

/* Where handles are wider than pointers, they differ only in the word that a cast would lose. */
enum { HANDLE_SHIFT = sizeof(void *) == 4 ? 32 : 0 };

static pthread_mutex_t slots_lock = PTHREAD_MUTEX_INITIALIZER;
static struct slot {
    uint64_t content;
    uint32_t references;
} slots[NULL_TYPE_COUNT][MAX_LIVE_HANDLES];
/* Every handle up to the first of these is in use, and none beyond the second. */
static uint64_t dense_until[NULL_TYPE_COUNT], highest[NULL_TYPE_COUNT];

/* FNV-1a. */
uint64_t null_hash(uint64_t seed, const void *bytes, size_t size)
{
    uint64_t hash = seed ^ UINT64_C(0xcbf29ce484222325);
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * UINT64_C(0x100000001b3);
    return hash;
}

static uint64_t find_slot(enum null_type type, uint64_t content)
{
    if (content && null_settings.share_handles)
        for (uint64_t handle = 1; handle <= highest[type]; handle++)
            if (slots[type][handle].references && slots[type][handle].content == content)
                return handle;
    while (++dense_until[type] < MAX_LIVE_HANDLES)
        if (!slots[type][dense_until[type]].references)
            return dense_until[type];
    null_complain("too many live objects");
    abort();
}

uint64_t null_handle_create(enum null_type type, uint64_t content)
{
    pthread_mutex_lock(&slots_lock);
    uint64_t handle = find_slot(type, content);
    highest[type] = handle > highest[type] ? handle : highest[type];
    slots[type][handle].content = content;
    slots[type][handle].references++;
    pthread_mutex_unlock(&slots_lock);
    return handle << HANDLE_SHIFT;
}

void null_handle_destroy(enum null_type type, uint64_t handle)
{
    if (!handle)
        return;
    handle >>= HANDLE_SHIFT;
    pthread_mutex_lock(&slots_lock);
    if (handle < MAX_LIVE_HANDLES && slots[type][handle].references)
        slots[type][handle].references--;
    else
        null_complain("destroying an object that does not exist");
    dense_until[type] = handle <= dense_until[type] ? handle - 1 : dense_until[type];
    pthread_mutex_unlock(&slots_lock);
}

uint64_t null_handle_content(enum null_type type, uint64_t handle)
{
    return slots[type][handle >> HANDLE_SHIFT].content;
}

/* Defines vkCreateNAME, where `content` is an expression over `info`. */
#define DEFINE_CREATE(name, vk_type, info_type, type, content)                          \
    static VKAPI_ATTR VkResult VKAPI_CALL Create##name(                                 \
        VkDevice device, const info_type *info, const VkAllocationCallbacks *allocator, \
        vk_type *out) /* NOLINT(bugprone-macro-parentheses) */                          \
    {                                                                                   \
        null_trace_probes("vkCreate" #name, info->pNext);                               \
        *out = NULL_NEW(vk_type, type, content);                                        \
        return VK_SUCCESS;                                                              \
    }

#define HASH_OF(seed, field) null_hash(seed, &(field), sizeof(field))
#define HASH_OF_ATTACHMENTS(seed) \
    null_hash(seed, info->pAttachments, info->attachmentCount * sizeof *info->pAttachments)

DEFINE_CREATE(Image, VkImage, VkImageCreateInfo, NULL_IMAGE, 0)
DEFINE_CREATE(ImageView, VkImageView, VkImageViewCreateInfo, NULL_VIEW,
              HASH_OF(HASH_OF(info->format, info->image), info->subresourceRange))
DEFINE_CREATE(RenderPass, VkRenderPass, VkRenderPassCreateInfo, NULL_RENDER_PASS,
              HASH_OF_ATTACHMENTS(info->subpassCount))
DEFINE_CREATE(RenderPass2, VkRenderPass, VkRenderPassCreateInfo2, NULL_RENDER_PASS, 0)
DEFINE_CREATE(Framebuffer, VkFramebuffer, VkFramebufferCreateInfo, NULL_FRAMEBUFFER,
              info->pAttachments ? HASH_OF_ATTACHMENTS(HASH_OF(0, info->renderPass)) : 0)
DEFINE_CREATE(ShaderModule, VkShaderModule, VkShaderModuleCreateInfo, NULL_MODULE,
              null_hash(0, info->pCode, info->codeSize))

#define DEFINE_DESTROY(name, type)                                                          \
    static VKAPI_ATTR void VKAPI_CALL Destroy##name(VkDevice device, uint64_t handle,       \
                                                    const VkAllocationCallbacks *allocator) \
    {                                                                                       \
        null_handle_destroy(type, handle);                                                  \
    }

DEFINE_DESTROY(Image, NULL_IMAGE)
DEFINE_DESTROY(ImageView, NULL_VIEW)
DEFINE_DESTROY(RenderPass, NULL_RENDER_PASS)
DEFINE_DESTROY(Framebuffer, NULL_FRAMEBUFFER)
DEFINE_DESTROY(ShaderModule, NULL_MODULE)
DEFINE_DESTROY(Pipeline, NULL_PIPELINE)
DEFINE_DESTROY(ShaderEXT, NULL_SHADER)

/* For objects whose identity no test depends on. */
static uint64_t unique_handle(void)
{
    static atomic_uint_fast64_t last;
    return ++last;
}

static VKAPI_ATTR VkResult VKAPI_CALL create_unique(VkDevice device, const void *info,
                                                    const VkAllocationCallbacks *allocator,
                                                    uint64_t *out)
{
    *out = unique_handle();
    return VK_SUCCESS;
}

/* As in many drivers, a set's handle is its address in its pool. */
struct descriptor_pool {
    uint32_t used, most;
    char sets[][64];
};

static VKAPI_ATTR VkResult VKAPI_CALL CreateDescriptorPool(VkDevice device,
                                                           const VkDescriptorPoolCreateInfo *info,
                                                           const VkAllocationCallbacks *allocator,
                                                           uint64_t *out)
{
    struct descriptor_pool *pool = null_allocate(sizeof *pool + info->maxSets * sizeof *pool->sets);
    pool->most = info->maxSets;
    *out = (uintptr_t)pool;
    return VK_SUCCESS;
}

static VKAPI_ATTR VkResult VKAPI_CALL ResetDescriptorPool(VkDevice device, uint64_t handle,
                                                          VkDescriptorPoolResetFlags flags)
{
    ((struct descriptor_pool *)OBJECT_OF(handle))->used = 0;
    return VK_SUCCESS;
}

static VKAPI_ATTR VkResult VKAPI_CALL
AllocateDescriptorSets(VkDevice device, const VkDescriptorSetAllocateInfo *info, uint64_t *out)
{
    struct descriptor_pool *pool = OBJECT_OF(info->descriptorPool);
    if (info->descriptorSetCount > pool->most - pool->used)
        return VK_ERROR_OUT_OF_POOL_MEMORY;
    for (uint32_t i = 0; i < info->descriptorSetCount; i++)
        out[i] = (uintptr_t)pool->sets[pool->used++];
    return VK_SUCCESS;
}

static VKAPI_ATTR VkResult VKAPI_CALL
SetDebugUtilsObjectNameEXT(VkDevice device, const VkDebugUtilsObjectNameInfoEXT *info)
{
    null_trace("vkSetDebugUtilsObjectNameEXT %d %" PRIu64 " %s", info->objectType,
               info->objectHandle, info->pObjectName ? info->pObjectName : "");
    return VK_SUCCESS;
}

static VKAPI_ATTR VkResult VKAPI_CALL
DebugMarkerSetObjectNameEXT(VkDevice device, const VkDebugMarkerObjectNameInfoEXT *info)
{
    null_trace("vkDebugMarkerSetObjectNameEXT %s", info->pObjectName);
    return VK_SUCCESS;
}

#define UNIQUE_OBJECT(name) \
    NULL_ALIAS(Create##name, create_unique, NULL), NULL_IGNORED(Destroy##name)

const struct null_function null_object_functions[] = {
    NULL_CORE(CreateImage),
    NULL_CORE(CreateImageView),
    NULL_CORE(CreateRenderPass),
    NULL_CORE(CreateRenderPass2),
    NULL_CORE(CreateFramebuffer),
    NULL_CORE(CreateShaderModule),
    NULL_CORE(DestroyImage),
    NULL_CORE(DestroyImageView),
    NULL_CORE(DestroyRenderPass),
    NULL_CORE(DestroyFramebuffer),
    NULL_CORE(DestroyShaderModule),
    NULL_CORE(DestroyPipeline),
    NULL_EXTENSION(DestroyShaderEXT, "VK_EXT_shader_object"),
    NULL_CORE(CreateDescriptorPool),
    NULL_ALIAS(DestroyDescriptorPool, null_free_object, NULL),
    UNIQUE_OBJECT(DescriptorSetLayout),
    UNIQUE_OBJECT(PipelineLayout),
    UNIQUE_OBJECT(Sampler),
    NULL_CORE(AllocateDescriptorSets),
    NULL_CORE(ResetDescriptorPool),
    NULL_IGNORED(UpdateDescriptorSets),
    NULL_EXTENSION(SetDebugUtilsObjectNameEXT, "VK_EXT_debug_utils"),
    NULL_EXTENSION(DebugMarkerSetObjectNameEXT, "VK_EXT_debug_marker"),
    {0},
};
