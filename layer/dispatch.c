#include "layer/dispatch.h"

#include "capture/array.h"
#include "layer/counters/hooks.h"
#include "layer/extensions.h"

#include <string.h>

struct command {
    const char *name;
    const char *extension; /* of an alias */
    size_t offset;         /* in struct layer_dispatch */
    PFN_vkVoidFunction hook;
};

static const struct command commands[] = {
#define ROW(name, suffix, extension, hook)                                \
    {"vk" #name suffix, extension, offsetof(struct layer_dispatch, name), \
     (PFN_vkVoidFunction)(hook)},
#define HOOK(name) ROW(name, "", NULL, layer_##name)
#define CALL(name) ROW(name, "", NULL, NULL)
#define ALIAS(name, suffix, extension) ROW(name, #suffix, "VK_" #extension, layer_##name)
#define CALL_ALIAS(name, suffix, extension) ROW(name, #suffix, "VK_" #extension, NULL)
#include "layer/commands.def"
};

void layer_dispatch_load(struct layer_dispatch *next, PFN_vkGetDeviceProcAddr get, VkDevice device,
                         const VkDeviceCreateInfo *info)
{
    struct layer_names enabled = {info->ppEnabledExtensionNames, info->enabledExtensionCount};
    for (size_t i = 0; i < CAP_COUNT(commands); i++) {
        const struct command *command = &commands[i];
        char *slot = (char *)next + command->offset;
        PFN_vkVoidFunction loaded, function = get(device, command->name);
        memcpy(&loaded, slot, sizeof(loaded));
        /* An enabled alias beats the core name, which some layers hand out for any API version. */
        if (function &&
            (!loaded || (command->extension && layer_names_have(enabled, command->extension))))
            memcpy(slot, &function, sizeof(function));
    }
}

PFN_vkVoidFunction layer_device_hook(const char *name)
{
    for (size_t i = 0; i < CAP_COUNT(commands); i++)
        if (strcmp(commands[i].name, name) == 0) {
            PFN_vkVoidFunction counting = layer_counting_hook(commands[i].offset);
            return counting ? counting : commands[i].hook;
        }
    return NULL;
}
