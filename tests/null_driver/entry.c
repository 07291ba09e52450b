/* The loader's way in. */
#include <string.h>

#include "tests/null_driver/driver.h"

#define EXPORTED __attribute__((visibility("default"))) VKAPI_ATTR

enum { LOADER_INTERFACE_VERSION = 5 };

VKAPI_ATTR VkResult VKAPI_CALL null_succeed(void)
{
    return VK_SUCCESS;
}

static const struct null_function *find_in(const struct null_function *table, const char *name)
{
    for (; table->name; table++)
        if (strcmp(table->name, name) == 0)
            return table;
    return NULL;
}

static const struct null_function *find_device_function(const char *name)
{
    static const struct null_function *const tables[] = {
        null_device_functions, null_object_functions, null_shader_functions, null_command_functions,
        null_work_functions,   null_queue_functions,  null_query_functions,  null_wait_functions,
    };
    const struct null_function *function = NULL;
    for (size_t i = 0; i < COUNT_OF(tables) && !function; i++)
        function = find_in(tables[i], name);
    return function;
}

static const struct null_function *find_physical_function(const char *name)
{
    const struct null_function *function = find_in(null_physical_functions, name);
    return function ? function : find_in(null_physical_query_functions, name);
}

static PFN_vkVoidFunction address_if_offered(const struct null_function *function)
{
    if (!function || null_hides(function->name) ||
        (function->extension && null_hides(function->extension)))
        return NULL;
    return function->address;
}

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL GetDeviceProcAddr(VkDevice device, const char *name)
{
    if (strcmp(name, "vkGetDeviceProcAddr") == 0)
        return (PFN_vkVoidFunction)GetDeviceProcAddr;
    const struct null_function *function = find_device_function(name);
    if (function && function->extension &&
        !null_device_enabled((struct null_device *)device, function->extension))
        return NULL;
    return address_if_offered(function);
}

/* Debian's vk_icd.h misspells the first parameter. */
/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
EXPORTED PFN_vkVoidFunction VKAPI_CALL vk_icdGetPhysicalDeviceProcAddr(VkInstance instance,
                                                                       const char *pName)
{
    return address_if_offered(find_physical_function(pName));
}

EXPORTED PFN_vkVoidFunction VKAPI_CALL vk_icdGetInstanceProcAddr(VkInstance instance,
                                                                 const char *pName)
{
    if (strcmp(pName, "vkGetDeviceProcAddr") == 0)
        return (PFN_vkVoidFunction)GetDeviceProcAddr;
    const struct null_function *function = find_in(null_instance_functions, pName);
    if (!function)
        function = find_physical_function(pName);
    return address_if_offered(function ? function : find_device_function(pName));
}

EXPORTED VkResult VKAPI_CALL vk_icdNegotiateLoaderICDInterfaceVersion(uint32_t *pVersion)
{
    if (*pVersion > LOADER_INTERFACE_VERSION)
        *pVersion = LOADER_INTERFACE_VERSION;
    return VK_SUCCESS;
}
