#include "tests/gpu/drivers.h"

#include "capture/hash.h"
#include "tests/vulkan/harness/stack.h"
#include "tools/reflect/glsl.h"
#include "tools/report/text.h"

#include <stdlib.h>
#include <string.h>

void use_software_drivers(const char *stack_name, const char *home)
{
    static const char settings[] = "khronos_validation.report_flags = error\n"
                                   "khronos_validation.debug_action = "
                                   "VK_DBG_LAYER_ACTION_LOG_MSG,VK_DBG_LAYER_ACTION_BREAK\n";
    file_write(text_format("%s/vk_layer_settings.txt", home).chars, settings, strlen(settings));

    struct stack stack = stack_find(stack_name);
    struct strings changes = {0};
    stack_environment(&stack, home, false, &changes);
    strings_add(&changes, "VK_LAYER_SETTINGS_PATH=%s", home);
    strings_add_all(&changes, STRINGS("VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation",
                                      "VK_LOADER_DEBUG", "GALLIUM_DRIVER=llvmpipe"));
    /* Given no "=", putenv() unsets. */
    for (size_t i = 0; i < changes.count; i++)
        require(putenv((char *)g_intern_string(changes.items[i])) == 0);
    strings_free(&changes);
}

void use_radv(void)
{
    g_autofree char *manifest =
        glsl_replace(stack_find("system").driver_manifest.chars, "lvp_icd", "radeon_icd");
    require(setenv("VK_DRIVER_FILES", manifest, true) == 0);
    require(unsetenv("RADV_FORCE_FAMILY") == 0);
}

double real_of(const json_t *object, const char *key)
{
    if (!json_is_number(member(object, key)))
        fail_test("%s is no number in %s", key, json_dumps(object, 0));
    return json_number_value(member(object, key));
}

json_t *stage_in(const json_t *document, enum cap_api api, enum cap_stage stage, const char *source)
{
    if (api != CAP_API_VULKAN)
        return shader_in(document, source);
    const char *why;
    g_autoptr(GArray) words = glsl_compile_for_vulkan(stage, source, &why, NULL);
    require(words);
    g_autofree char *hash = text_hash(XXH3_64bits(words->data, words->len * sizeof(uint32_t)));
    return element_with(document, "shaders", "hash", hash);
}
