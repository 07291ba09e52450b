#include "tools/gpu/compiler.h"

#include <string.h>

#define STATISTICS VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME
#define FAMILY "RADV_FORCE_FAMILY"
#define DEFAULT_FAMILY "navi21"

static struct gpu_device *open_named(const char *name, char **why)
{
    struct gpu_vulkan *vulkan = gpu_vulkan_open(NULL, why);
    const struct gpu_adapter *adapter =
        vulkan ? gpu_vulkan_find(vulkan, name, STATISTICS, why) : NULL;
    struct gpu_device *device =
        adapter ? gpu_device_open(vulkan, adapter, GPU_TO_COMPILE, why) : NULL;
    if (!device)
        gpu_vulkan_close(vulkan);
    return device;
}

static struct gpu_device *open_family(const char *family)
{
    g_autofree char *why = NULL;
    g_setenv(FAMILY, family, TRUE);
    /* Mesa 22 compiles mesh and ray-tracing shaders only on request; later ones ignore this. */
    g_setenv("RADV_PERFTEST", "ext_ms,rt", FALSE);
    /* Its triangle culling would add some 200 instructions of its own to each vertex shader. */
    g_setenv("RADV_DEBUG", "nonggc", FALSE);
    return open_named("RADV", &why);
}

struct gpu_device *gpu_compiler_open(const char *target, char **text)
{
    g_autofree char *family = g_strdup(target ? target : g_getenv(FAMILY)), *why = NULL;
    g_unsetenv(FAMILY);
    struct gpu_device *device = target || !family ? open_named(target, &why) : NULL;
    bool real = device != NULL;
    if (!real)
        device = open_family(family ? family : DEFAULT_FAMILY);

    if (!device && family)
        *text = g_strdup_printf("%s%sMesa's RADV does not offer '%s'", why ? why : "",
                                why ? "; and " : "", family);
    else if (!device)
        *text = g_strdup_printf("%s; and there is no RADV that compiles without hardware", why);
    else if (real)
        *text = g_strdup_printf("%s, %s", device->adapter->properties.deviceName,
                                device->adapter->driver);
    else {
        g_autofree char *name = g_ascii_strdown(family ? family : DEFAULT_FAMILY, -1);
        *text = g_strdup_printf("AMD %s without hardware, %s", name, device->adapter->driver);
    }
    return device;
}
