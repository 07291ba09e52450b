#include "tests/android/phone/vulkan_driver.h"

#include <dlfcn.h>
#include <string.h>

static PFN_vkGetInstanceProcAddr get_proc;

#define OF_DRIVER(instance, name) ((PFN_##name)get_proc(instance, #name))
#define OF_DEVICE(device, name) ((PFN_##name)device_function(device, #name))

__attribute__((constructor)) static void load_driver(void)
{
    void *library = dlopen(getenv(PHONE_VULKAN_DRIVER), RTLD_NOW);
    PHONE_REQUIRE(library);
    VkResult (*negotiate)(uint32_t *) = __extension__(VkResult(*)(uint32_t *))
        dlsym(library, "vk_icdNegotiateLoaderICDInterfaceVersion");
    get_proc = __extension__(PFN_vkGetInstanceProcAddr) dlsym(library, "vk_icdGetInstanceProcAddr");
    PHONE_REQUIRE(get_proc && negotiate && negotiate(&(uint32_t){5}) == VK_SUCCESS);
}

static PFN_vkVoidFunction device_function(VkDevice device, const char *name)
{
    return OF_DRIVER(dispatch_of(device)->instance, vkGetDeviceProcAddr)(device, name);
}

static VkResult adopt(const void *parent, void *object)
{
    if (object)
        *(struct dispatch **)object = dispatch_of(parent);
    return VK_SUCCESS;
}

VkResult driver_adopt_for_instance(VkInstance instance, void *object)
{
    return adopt(instance, object);
}

VkResult driver_adopt_for_device(VkDevice device, void *object)
{
    return adopt(device, object);
}

static void give_dispatch(void *object, VkInstance instance)
{
    struct dispatch *dispatch = calloc(1, sizeof(*dispatch));
    PHONE_REQUIRE(dispatch);
    dispatch->instance = instance;
    *(struct dispatch **)object = dispatch;
}

static const void *past(const void *chain, VkStructureType type)
{
    const VkBaseInStructure *node = chain;
    while (node && node->sType == type)
        node = node->pNext;
    return node;
}

/* An extension that a layer adds and the driver lacks is dropped, and that is no error. */
static VkResult CreateInstance(const VkInstanceCreateInfo *info,
                               const VkAllocationCallbacks *allocator, VkInstance *instance)
{
    enum { MAX_EXTENSIONS = 64 };
    VkExtensionProperties offered[MAX_EXTENSIONS];
    const char *kept[MAX_EXTENSIONS];
    uint32_t count = MAX_EXTENSIONS;
    PHONE_REQUIRE(OF_DRIVER(NULL, vkEnumerateInstanceExtensionProperties)(NULL, &count, offered) ==
                  VK_SUCCESS);
    VkInstanceCreateInfo clean = *info;
    clean.pNext = past(info->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO);
    clean.ppEnabledExtensionNames = kept;
    clean.enabledExtensionCount = 0;
    for (uint32_t i = 0; i < info->enabledExtensionCount; i++)
        for (uint32_t j = 0; j < count; j++)
            if (strcmp(info->ppEnabledExtensionNames[i], offered[j].extensionName) == 0)
                kept[clean.enabledExtensionCount++] = offered[j].extensionName;

    VkResult result = OF_DRIVER(NULL, vkCreateInstance)(&clean, allocator, instance);
    if (result == VK_SUCCESS)
        give_dispatch(*instance, *instance);
    return result;
}

static VkResult EnumeratePhysicalDevices(VkInstance instance, uint32_t *count,
                                         VkPhysicalDevice *gpus)
{
    VkResult result = OF_DRIVER(instance, vkEnumeratePhysicalDevices)(instance, count, gpus);
    for (uint32_t i = 0; gpus && result >= 0 && i < *count; i++)
        adopt(instance, gpus[i]);
    return result;
}

static VkResult CreateDevice(VkPhysicalDevice gpu, const VkDeviceCreateInfo *info,
                             const VkAllocationCallbacks *allocator, VkDevice *device)
{
    VkInstance instance = dispatch_of(gpu)->instance;
    VkDeviceCreateInfo clean = *info;
    clean.pNext = past(info->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO);
    VkResult result = OF_DRIVER(instance, vkCreateDevice)(gpu, &clean, allocator, device);
    if (result == VK_SUCCESS)
        give_dispatch(*device, instance);
    return result;
}

static void GetDeviceQueue(VkDevice device, uint32_t family, uint32_t index, VkQueue *queue)
{
    OF_DEVICE(device, vkGetDeviceQueue)(device, family, index, queue);
    adopt(device, *queue);
}

static void GetDeviceQueue2(VkDevice device, const VkDeviceQueueInfo2 *info, VkQueue *queue)
{
    OF_DEVICE(device, vkGetDeviceQueue2)(device, info, queue);
    adopt(device, *queue);
}

static VkResult AllocateCommandBuffers(VkDevice device, const VkCommandBufferAllocateInfo *info,
                                       VkCommandBuffer *buffers)
{
    VkResult result = OF_DEVICE(device, vkAllocateCommandBuffers)(device, info, buffers);
    for (uint32_t i = 0; result == VK_SUCCESS && i < info->commandBufferCount; i++)
        adopt(device, buffers[i]);
    return result;
}

static PFN_vkVoidFunction hook_or(const char *name, PFN_vkVoidFunction from_driver)
{
#define HOOK(function)                                    \
    if (from_driver && strcmp(name, "vk" #function) == 0) \
        return (PFN_vkVoidFunction)(function);
    HOOK(CreateInstance)
    HOOK(EnumeratePhysicalDevices)
    HOOK(CreateDevice)
    HOOK(GetDeviceQueue)
    HOOK(GetDeviceQueue2)
    HOOK(AllocateCommandBuffers)
    return from_driver;
}

PFN_vkVoidFunction driver_instance_proc(VkInstance instance, const char *name)
{
    return hook_or(name, get_proc(instance, name));
}

PFN_vkVoidFunction driver_device_proc(VkDevice device, const char *name)
{
    return hook_or(name, device_function(device, name));
}
