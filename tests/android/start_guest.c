/* Starts an app of tests/guest on the stand-in phone, whose data directory is the current one. The
 * variable PHONE_LAYER names the library to install, and PHONE_COMMAND the program, after its
 * emulator and a bar if it needs one. */
#include "capture/platform.h"
#include "capture/settings.h"
#include "tests/android/phone/phone.h"
#include "tests/support/process.h"

#include <string.h>
#include <unistd.h>

static void set_properties(const char *data)
{
    for (size_t i = 0; i < cap_settings_count; i++) {
        const char *name = cap_settings_table[i].name, *text = cap_setting_text(name);
        if (text && strncmp(text, data, strlen(data)) == 0)
            text += strlen(data) + 1; /* a property is too short for some whole paths */
        if (text)
            setenv(text_format(CAP_PROPERTY_PREFIX "%s", name).chars, text, 1);
    }
}

int main(int argc, char **argv)
{
    (void)argc;
    char data[PATH_MAX], *command = getenv("PHONE_COMMAND"), *library = getenv("PHONE_LAYER");
    PHONE_REQUIRE(command && library && getcwd(data, sizeof(data)));
    PHONE_REQUIRE(symlink(library, "libVkLayer_tilemeter.so") == 0);
    setenv(PHONE_APP_DATA, data, 1);
    if (getenv("VK_INSTANCE_LAYERS"))
        setenv(PHONE_VULKAN_LAYER, "VK_LAYER_TILEMETER_capture", 1);
    set_properties(data);
    unsetenv("LD_PRELOAD");

    struct strings arguments = {0};
    while (command)
        strings_add(&arguments, "%s", strsep(&command, "|"));
    strings_add_all(&arguments, (const char *const *)argv + 1);
    execv(arguments.items[0], (char *const *)arguments.items);
    perror(arguments.items[0]);
    return 127;
}
