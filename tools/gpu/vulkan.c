#include "tools/gpu/vulkan.h"

#include <dlfcn.h>
#include <string.h>

char *gpu_vulkan_failure(const char *call, VkResult result)
{
    static const struct {
        VkResult result;
        const char *text;
    } texts[] = {
        {VK_ERROR_OUT_OF_HOST_MEMORY, "out of memory"},
        {VK_ERROR_OUT_OF_DEVICE_MEMORY, "out of device memory"},
        {VK_ERROR_INITIALIZATION_FAILED, "the driver cannot start"},
        {VK_ERROR_DEVICE_LOST, "the device was lost"},
        {VK_ERROR_LAYER_NOT_PRESENT, "the layer was not found"},
        {VK_ERROR_EXTENSION_NOT_PRESENT, "an extension is missing"},
        {VK_ERROR_FEATURE_NOT_PRESENT, "a feature is missing"},
        {VK_ERROR_INCOMPATIBLE_DRIVER, "no driver was found"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        if (texts[i].result == result)
            return g_strdup_printf("%s failed: %s", call, texts[i].text);
    return g_strdup_printf("%s failed with VkResult %d", call, result);
}

bool gpu_vulkan_check(const char *call, VkResult result, char **why)
{
    if (result != VK_SUCCESS)
        *why = gpu_vulkan_failure(call, result);
    return result == VK_SUCCESS;
}

bool gpu_adapter_has(const struct gpu_adapter *adapter, const char *extension)
{
    for (guint i = 0; i < adapter->extensions->len; i++)
        if (g_str_equal(g_array_index(adapter->extensions, VkExtensionProperties, i).extensionName,
                        extension))
            return true;
    return false;
}

static char *driver_of(const struct gpu_vulkan *vk, const struct gpu_adapter *adapter)
{
    if (!gpu_adapter_has(adapter, VK_KHR_DRIVER_PROPERTIES_EXTENSION_NAME) &&
        adapter->properties.apiVersion < VK_API_VERSION_1_2)
        return g_strdup_printf("driver version %#x", adapter->properties.driverVersion);
    VkPhysicalDeviceDriverProperties driver = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES};
    VkPhysicalDeviceProperties2 properties = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &driver};
    vk->GetPhysicalDeviceProperties2(adapter->handle, &properties);
    return g_strstrip(g_strdup_printf("%s %s", driver.driverName, driver.driverInfo));
}

static struct gpu_adapter describe(const struct gpu_vulkan *vk, VkPhysicalDevice handle)
{
    struct gpu_adapter adapter = {
        .handle = handle,
        .extensions = g_array_new(FALSE, TRUE, sizeof(VkExtensionProperties)),
        .queue_family = UINT32_MAX,
    };
    vk->GetPhysicalDeviceProperties(handle, &adapter.properties);

    uint32_t count = 0;
    vk->EnumerateDeviceExtensionProperties(handle, NULL, &count, NULL);
    g_array_set_size(adapter.extensions, count);
    vk->EnumerateDeviceExtensionProperties(handle, NULL, &count, (void *)adapter.extensions->data);
    adapter.driver = driver_of(vk, &adapter);

    vk->GetPhysicalDeviceQueueFamilyProperties(handle, &count, NULL);
    g_autofree VkQueueFamilyProperties *families = g_new0(VkQueueFamilyProperties, count);
    vk->GetPhysicalDeviceQueueFamilyProperties(handle, &count, families);
    for (uint32_t i = count; i-- > 0;) {
        if (families[i].queueFlags & VK_QUEUE_GRAPHICS_BIT) {
            adapter.queue_family = i;
            adapter.timestamp_bits = families[i].timestampValidBits;
        }
    }
    return adapter;
}

static void clear_adapter(void *data)
{
    struct gpu_adapter *adapter = data;
    g_free(adapter->driver);
    g_array_unref(adapter->extensions);
}

static int rank(const struct gpu_adapter *adapter)
{
    VkPhysicalDeviceType type = adapter->properties.deviceType;
    return type == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU ? 0
           : type == VK_PHYSICAL_DEVICE_TYPE_CPU        ? 2
                                                        : 1;
}

static int compare_adapters(const void *left, const void *right)
{
    return rank(left) - rank(right);
}

static bool list_adapters(struct gpu_vulkan *vk)
{
    uint32_t count = 0;
    if (vk->EnumeratePhysicalDevices(vk->instance, &count, NULL) < 0 || count == 0)
        return false;
    g_autofree VkPhysicalDevice *handles = g_new0(VkPhysicalDevice, count);
    if (vk->EnumeratePhysicalDevices(vk->instance, &count, handles) < 0)
        return false;
    for (uint32_t i = 0; i < count; i++) {
        struct gpu_adapter adapter = describe(vk, handles[i]);
        g_array_append_val(vk->adapters, adapter);
    }
    g_array_sort(vk->adapters, compare_adapters);
    return count > 0;
}

struct gpu_vulkan *gpu_vulkan_open(const char *layer, char **why)
{
    /* Never closed: drivers leave threads and exit handlers behind. */
    void *loader = dlopen("libvulkan.so.1", RTLD_NOW);
    PFN_vkGetInstanceProcAddr lookup = NULL;
    if (loader)
        *(void **)&lookup = dlsym(loader, "vkGetInstanceProcAddr");
    if (!lookup) {
        *why = g_strdup("the Vulkan loader, libvulkan.so.1, is not installed");
        return NULL;
    }

    const VkInstanceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
        .pApplicationInfo = &(VkApplicationInfo){.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                                 .pApplicationName = "tilemeter",
                                                 .apiVersion = VK_API_VERSION_1_3},
        .enabledLayerCount = layer != NULL,
        .ppEnabledLayerNames = &layer,
    };
    VkInstance instance;
    VkResult result =
        ((PFN_vkCreateInstance)lookup(NULL, "vkCreateInstance"))(&info, NULL, &instance);
    if (result != VK_SUCCESS) {
        *why = gpu_vulkan_failure("vkCreateInstance", result);
        return NULL;
    }

    struct gpu_vulkan *vk = g_new0(struct gpu_vulkan, 1);
    vk->instance = instance;
    vk->GetInstanceProcAddr = lookup;
#define CALL(name) vk->name = (PFN_vk##name)lookup(instance, "vk" #name);
#include "tools/gpu/vulkan_calls.def"
    vk->adapters = g_array_new(FALSE, FALSE, sizeof(struct gpu_adapter));
    g_array_set_clear_func(vk->adapters, clear_adapter);
    if (list_adapters(vk))
        return vk;
    *why = g_strdup("no Vulkan driver found a device");
    gpu_vulkan_close(vk);
    return NULL;
}

void gpu_vulkan_close(struct gpu_vulkan *vulkan)
{
    if (!vulkan)
        return;
    g_array_unref(vulkan->adapters);
    vulkan->DestroyInstance(vulkan->instance, NULL);
    g_free(vulkan);
}

const struct gpu_adapter *gpu_vulkan_find(const struct gpu_vulkan *vulkan, const char *name,
                                          const char *extension, char **why)
{
    g_autoptr(GString) others = g_string_new(NULL);
    for (guint i = 0; i < vulkan->adapters->len; i++) {
        const struct gpu_adapter *adapter = &g_array_index(vulkan->adapters, struct gpu_adapter, i);
        if ((!name || strcasestr(adapter->properties.deviceName, name)) &&
            (!extension || gpu_adapter_has(adapter, extension)))
            return adapter;
        g_string_append_printf(others, "%s%s", i ? ", " : "", adapter->properties.deviceName);
    }
    g_autofree char *named = name ? g_strdup_printf(" named '%s'", name) : g_strdup("");
    *why = g_strdup_printf("there is no Vulkan device%s%s%s among: %s", named,
                           extension ? " with " : "", extension ? extension : "", others->str);
    return NULL;
}
