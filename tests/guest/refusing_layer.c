/* A layer that refuses instances with VK_EXT_debug_utils. It stands for a loader that lacks the
 * extension; the desktop loader always has it. */
#include "tests/null_driver/small_layer.h"

#include <stdio.h>
#include <string.h>

VkResult small_layer_admit(const VkInstanceCreateInfo *info)
{
    for (uint32_t i = 0; i < info->enabledExtensionCount; i++) {
        if (strcmp(info->ppEnabledExtensionNames[i], VK_EXT_DEBUG_UTILS_EXTENSION_NAME) == 0) {
            puts("refused");
            return VK_ERROR_EXTENSION_NOT_PRESENT;
        }
    }
    return VK_SUCCESS;
}

PFN_vkVoidFunction small_layer_function(const char *name, PFN_vkVoidFunction next)
{
    return strstr(name, "DebugUtils") ? NULL : next;
}
