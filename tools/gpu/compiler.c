#include "tools/gpu/compiler.h"

#include <string.h>

#define STATISTICS VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME
#define FAMILY "RADV_FORCE_FAMILY"
#define DEFAULT_FAMILY "navi21"
#define NO_HARDWARE " without hardware"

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

/* RADV aborts on a name that it does not know, so it gets only likely ones. */
static bool may_be_family(const char *name)
{
    return g_regex_match_simple(
        "^(navi|gfx|vega|polaris|raven|renoir|vangogh|rembrandt|raphael|"
        "phoenix|strix|tahiti|pitcairn|bonaire|hawaii|tonga|fiji|stoney)\\w*$",
        name, G_REGEX_RAW | G_REGEX_CASELESS, 0);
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
    g_autofree char *inherited = g_strdup(g_getenv(FAMILY)), *why = NULL;
    const char *name = target ? target : inherited;
    g_unsetenv(FAMILY);
    struct gpu_device *device = open_named(name, &why);
    if (device) {
        *text = g_strdup_printf("%s, %s", device->adapter->properties.deviceName,
                                device->adapter->driver);
        return device;
    }
    if (name && !may_be_family(name)) {
        *text = g_strdup_printf("%s; nor is '%s' an AMD family such as " DEFAULT_FAMILY, why, name);
        return NULL;
    }
    g_autofree char *family = g_ascii_strdown(name ? name : DEFAULT_FAMILY, -1);
    device = open_family(family);
    *text = device
                ? g_strdup_printf("AMD %s" NO_HARDWARE ", %s", family, device->adapter->driver)
                : g_strdup_printf("%s; and no RADV compiles for %s without hardware", why, family);
    return device;
}

char *gpu_compiler_target_in(const char *text)
{
    if (g_str_has_prefix(text, "AMD ") && strstr(text, NO_HARDWARE)) {
        const char *family = text + strlen("AMD ");
        return g_strndup(family, strcspn(family, " "));
    }
    return g_strndup(text, strcspn(text, ","));
}
