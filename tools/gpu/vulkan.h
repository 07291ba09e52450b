/* Vulkan for the tool's own use, with no window. The loader is opened at run time.
 *
 * Drivers can crash, print and start threads, so use this in a child process and never fork after.
 * Each `*why` is set on failure only, for g_free(). */
#pragma once
#define VK_NO_PROTOTYPES
#include <glib.h>
#include <stdbool.h>
#include <vulkan/vulkan_core.h>

struct gpu_vulkan {
    VkInstance instance;
    GArray *adapters; /* struct gpu_adapter: at least one, with hardware before software */
    PFN_vkGetInstanceProcAddr GetInstanceProcAddr;
#define CALL(name) PFN_vk##name name;
#include "tools/gpu/vulkan_calls.def"
};

struct gpu_adapter {
    VkPhysicalDevice handle;
    VkPhysicalDeviceProperties properties;
    char *driver;       /* such as "radv Mesa 22.3.6" */
    GArray *extensions; /* VkExtensionProperties */
    /* The first queue family for graphics, or UINT32_MAX. No timestamps if it has 0 bits. */
    uint32_t queue_family, timestamp_bits;
};

/* `layer` is enabled in the instance, and may be NULL. Fails if there is no loader or device. */
struct gpu_vulkan *gpu_vulkan_open(const char *layer, char **why);
void gpu_vulkan_close(struct gpu_vulkan *vulkan); /* accepts NULL */

bool gpu_adapter_has(const struct gpu_adapter *adapter, const char *extension);

/* The best adapter whose name holds `name`, in any case, and that has `extension`. Either may be
 * NULL. NULL if there is none. */
const struct gpu_adapter *gpu_vulkan_find(const struct gpu_vulkan *vulkan, const char *name,
                                          const char *extension, char **why);

/* Such as "vkCreateDevice failed: out of device memory", for g_free(). */
char *gpu_vulkan_failure(const char *call, VkResult result);

/* Whether `result` is a success; if not, sets `*why` to that text. */
bool gpu_vulkan_check(const char *call, VkResult result, char **why);

/* Makes and checks a call whose first argument is the device. */
#define GPU_TRY(device, why, call, ...) \
    gpu_vulkan_check("vk" #call, (device)->vk->call((device)->handle, __VA_ARGS__), why)

struct gpu_device {
    const struct gpu_vulkan *vk;
    const struct gpu_adapter *adapter;
    VkDevice handle;
    VkQueue queue;
    VkPhysicalDeviceFeatures features;
    bool has_mesh_shaders, has_task_shaders, has_ray_tracing;
};

enum gpu_purpose {
    GPU_TO_COMPILE, /* with pipeline statistics, and no bounds checks that would change the code */
    GPU_TO_DRAW,    /* with bounds checks, as made-up data can lead a shader anywhere */
};

/* With every feature of the adapter that shaders can ask for. Needs Vulkan 1.1. */
struct gpu_device *gpu_device_open(const struct gpu_vulkan *vulkan,
                                   const struct gpu_adapter *adapter, enum gpu_purpose purpose,
                                   char **why);
void gpu_device_close(struct gpu_device *device); /* accepts NULL */
