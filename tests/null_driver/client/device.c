#include "tests/null_driver/client/client.h"

#include "tests/support/process.h"

#include <stdlib.h>
#include <string.h>

void client_check(VkResult result, const char *call)
{
    if (result != VK_SUCCESS)
        fail_test("%s returned %d", call, result);
}

PFN_vkVoidFunction client_function(const struct client *client, const char *name)
{
    PFN_vkVoidFunction function = vkGetDeviceProcAddr(client->device, name);
    if (!function)
        fail_test("the device has no %s", name);
    return function;
}

static bool has_headless_surface(void)
{
    VkExtensionProperties extensions[64];
    uint32_t count = COUNT_OF(extensions);
    VK_CHECK(vkEnumerateInstanceExtensionProperties(NULL, &count, extensions));
    for (uint32_t i = 0; i < count; i++)
        if (strcmp(extensions[i].extensionName, VK_EXT_HEADLESS_SURFACE_EXTENSION_NAME) == 0)
            return true;
    return false;
}

static void create_instance(struct client *client, const struct client_options *options)
{
    struct strings extensions = {0};
    strings_add_all(&extensions, options->instance_extensions);
    if (options->swapchain_size)
        strings_add_all(&extensions, STRINGS(VK_KHR_SURFACE_EXTENSION_NAME,
                                             VK_EXT_HEADLESS_SURFACE_EXTENSION_NAME));
    const VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                           .apiVersion = VK_API_VERSION_1_3};
    const VkInstanceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
        .pNext = options->instance_chain,
        .pApplicationInfo = &application,
        .enabledLayerCount = options->layer != NULL,
        .ppEnabledLayerNames = &options->layer,
        .enabledExtensionCount = (uint32_t)extensions.count,
        .ppEnabledExtensionNames = extensions.items,
    };
    VK_CHECK(vkCreateInstance(&info, NULL, &client->instance));
    strings_free(&extensions);

    uint32_t count = 1;
    require(vkEnumeratePhysicalDevices(client->instance, &count, &client->gpu) >= 0 && count == 1);
}

static uint32_t graphics_family(VkPhysicalDevice gpu)
{
    VkQueueFamilyProperties families[16];
    uint32_t count = COUNT_OF(families);
    vkGetPhysicalDeviceQueueFamilyProperties(gpu, &count, families);
    for (uint32_t family = 0; family < count; family++)
        if (families[family].queueFlags & VK_QUEUE_GRAPHICS_BIT)
            return family;
    fail_test("no queue family does graphics");
}

static void create_device(struct client *client, const struct client_options *options)
{
    struct strings extensions = {0};
    strings_add_all(&extensions, options->device_extensions);
    if (options->swapchain_size)
        strings_add(&extensions, VK_KHR_SWAPCHAIN_EXTENSION_NAME);
    const VkDeviceQueueCreateInfo one_queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                               .queueFamilyIndex = graphics_family(client->gpu),
                                               .queueCount = 1,
                                               .pQueuePriorities = &(float){1}};
    const VkDeviceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
        .pNext = options->device_chain,
        .queueCreateInfoCount = options->queues ? options->queue_count : 1,
        .pQueueCreateInfos = options->queues ? options->queues : &one_queue,
        .enabledExtensionCount = (uint32_t)extensions.count,
        .ppEnabledExtensionNames = extensions.items,
    };
    VK_CHECK(vkCreateDevice(client->gpu, &info, NULL, &client->device));
    strings_free(&extensions);

    client->family = info.pQueueCreateInfos->queueFamilyIndex;
    const VkDeviceQueueInfo2 first = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_INFO_2,
                                      .flags = info.pQueueCreateInfos->flags,
                                      .queueFamilyIndex = client->family};
    vkGetDeviceQueue2(client->device, &first, &client->queue);
}

void client_create_layouts(struct client *client, uint32_t textures, uint32_t sets)
{
    const VkDescriptorSetLayoutBinding bindings[] = {
        {0, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1, VK_SHADER_STAGE_VERTEX_BIT, NULL},
        {1, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, textures, VK_SHADER_STAGE_FRAGMENT_BIT,
         NULL},
    };
    const VkDescriptorSetLayoutCreateInfo set = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .bindingCount = COUNT_OF(bindings),
        .pBindings = bindings};
    VK_CHECK(vkCreateDescriptorSetLayout(client->device, &set, NULL, &client->set_layout));
    CLIENT_OWN(client, vkDestroyDescriptorSetLayout, client->set_layout);

    VkDescriptorSetLayout each = client->set_layout, set_layouts[] = {each, each, each, each};
    require(sets <= COUNT_OF(set_layouts));
    const VkPipelineLayoutCreateInfo layout = {.sType =
                                                   VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                               .setLayoutCount = sets,
                                               .pSetLayouts = set_layouts};
    VK_CHECK(vkCreatePipelineLayout(client->device, &layout, NULL, &client->layout));
    CLIENT_OWN(client, vkDestroyPipelineLayout, client->layout);
}

/* The loader offers headless surfaces if any driver has them, which need not be ours. */
static void create_swapchain_if_supported(struct client *client, uint32_t size)
{
    PFN_vkCreateHeadlessSurfaceEXT create_surface =
        (PFN_vkCreateHeadlessSurfaceEXT)vkGetInstanceProcAddr(client->instance,
                                                              "vkCreateHeadlessSurfaceEXT");
    const VkHeadlessSurfaceCreateInfoEXT surface = {
        .sType = VK_STRUCTURE_TYPE_HEADLESS_SURFACE_CREATE_INFO_EXT};
    VK_CHECK(create_surface(client->instance, &surface, NULL, &client->surface));
    VkBool32 supported = VK_FALSE;
    vkGetPhysicalDeviceSurfaceSupportKHR(client->gpu, client->family, client->surface, &supported);
    if (!supported)
        return;

    VkSurfaceCapabilitiesKHR limits;
    VK_CHECK(vkGetPhysicalDeviceSurfaceCapabilitiesKHR(client->gpu, client->surface, &limits));
    const VkSwapchainCreateInfoKHR info = {
        .sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
        .surface = client->surface,
        .minImageCount = limits.minImageCount,
        .imageFormat = CLIENT_COLOR_FORMAT,
        .imageExtent = {size, size},
        .imageArrayLayers = 1,
        .imageUsage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT,
        .preTransform = limits.currentTransform,
        .compositeAlpha = VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR,
        .presentMode = VK_PRESENT_MODE_FIFO_KHR,
    };
    VK_CHECK(vkCreateSwapchainKHR(client->device, &info, NULL, &client->swapchain));
    CLIENT_OWN(client, vkDestroySwapchainKHR, client->swapchain);
    client->swapchain_image_count = CLIENT_MAX_SWAPCHAIN_IMAGES;
    VK_CHECK(vkGetSwapchainImagesKHR(client->device, client->swapchain,
                                     &client->swapchain_image_count, client->swapchain_images));
}

struct client *client_open(struct client_options options)
{
    struct client *client = calloc(1, sizeof *client);
    require(client);
    if (options.swapchain_size && !has_headless_surface())
        options.swapchain_size = 0;
    create_instance(client, &options);
    create_device(client, &options);
    client_create_layouts(client, 1, 1);
    if (options.swapchain_size)
        create_swapchain_if_supported(client, options.swapchain_size);
    return client;
}

void client_close(struct client *client)
{
    client_release(client, 0);
    vkDestroyDevice(client->device, NULL);
    if (client->surface)
        vkDestroySurfaceKHR(client->instance, client->surface, NULL);
    vkDestroyInstance(client->instance, NULL);
    free(client);
}

void client_own(struct client *client, client_destroy_function destroy, uint64_t handle)
{
    require(client->owned_count < CLIENT_MAX_OWNED);
    client->owned[client->owned_count].destroy = destroy;
    client->owned[client->owned_count++].handle = handle;
}

void client_release(struct client *client, size_t owned_count)
{
    while (client->owned_count > owned_count) {
        size_t last = --client->owned_count;
        client->owned[last].destroy(client->device, client->owned[last].handle, NULL);
    }
}

VkCommandPool client_pool(struct client *client, uint32_t family, VkCommandPoolCreateFlags flags)
{
    const VkCommandPoolCreateInfo info = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, NULL, flags,
                                          family};
    VkCommandPool pool;
    VK_CHECK(vkCreateCommandPool(client->device, &info, NULL, &pool));
    CLIENT_OWN(client, vkDestroyCommandPool, pool);
    return pool;
}

VkCommandBuffer client_allocate(const struct client *client, VkCommandPool pool,
                                VkCommandBufferLevel level)
{
    const VkCommandBufferAllocateInfo info = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, NULL,
                                              pool, level, 1};
    VkCommandBuffer commands;
    VK_CHECK(vkAllocateCommandBuffers(client->device, &info, &commands));
    return commands;
}

void client_begin(VkCommandBuffer commands, VkCommandBufferUsageFlags usage)
{
    const VkCommandBufferBeginInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                           .flags = usage};
    VK_CHECK(vkBeginCommandBuffer(commands, &info));
}

VkCommandBuffer client_record(struct client *client, uint32_t family)
{
    VkCommandPool pool =
        client_pool(client, family, VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT);
    VkCommandBuffer commands = client_allocate(client, pool, VK_COMMAND_BUFFER_LEVEL_PRIMARY);
    client_begin(commands, 0);
    return commands;
}

void client_present_next(const struct client *client, const void *chain)
{
    uint32_t image;
    VK_CHECK(vkAcquireNextImageKHR(client->device, client->swapchain, 0, VK_NULL_HANDLE,
                                   VK_NULL_HANDLE, &image));
    const VkPresentInfoKHR info = {
        VK_STRUCTURE_TYPE_PRESENT_INFO_KHR, chain, 0, NULL, 1, &client->swapchain, &image, NULL};
    VK_CHECK(vkQueuePresentKHR(client->queue, &info));
}

VkResult client_submit(VkQueue queue, VkCommandBuffer commands, const void *chain)
{
    const VkSubmitInfo batch = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                                .pNext = chain,
                                .commandBufferCount = 1,
                                .pCommandBuffers = &commands};
    return vkQueueSubmit(queue, 1, &batch, VK_NULL_HANDLE);
}

void client_finish(const struct client *client, VkCommandBuffer commands)
{
    VK_CHECK(vkEndCommandBuffer(commands));
    VK_CHECK(client_submit(client->queue, commands, NULL));
}

VkSemaphore client_semaphore(struct client *client)
{
    const VkSemaphoreCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
    VkSemaphore semaphore;
    VK_CHECK(vkCreateSemaphore(client->device, &info, NULL, &semaphore));
    CLIENT_OWN(client, vkDestroySemaphore, semaphore);
    return semaphore;
}

VkFence client_signaled_fence(struct client *client)
{
    const VkFenceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO,
                                    .flags = VK_FENCE_CREATE_SIGNALED_BIT};
    VkFence fence;
    VK_CHECK(vkCreateFence(client->device, &info, NULL, &fence));
    CLIENT_OWN(client, vkDestroyFence, fence);
    return fence;
}
