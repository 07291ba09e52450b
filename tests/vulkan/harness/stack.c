#include "tests/vulkan/harness/stack.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

static _Noreturn void exit_without(const struct stack *stack)
{
    const char *ci = getenv("CI");
    bool is_optional = stack->is_current && !(ci && strcmp(ci, "true") == 0);
    fprintf(stderr, "%s: there is no lavapipe in %s; scripts/setup installs it\n",
            is_optional ? "SKIPPED" : "FAILED", stack->prefix.chars);
    exit(is_optional ? EXIT_SKIPPED : EXIT_FAILURE);
}

struct stack stack_find(const char *name)
{
    struct stack stack = {.is_current = strcmp(name, "current") == 0};
    require(stack.is_current || strcmp(name, "system") == 0);
    stack.prefix = text_format("%s", stack.is_current ? TILEMETER_CURRENT_VULKAN : "/usr");

    /* Mesa's manifest is named after the architecture, except in recent distributions. */
    struct utsname system;
    require(uname(&system) == 0);
    struct text pattern =
        text_format("%s/share/vulkan/icd.d/lvp_icd{.%s,}.json", stack.prefix.chars, system.machine);
    glob_t manifests;
    if (glob(pattern.chars, GLOB_BRACE, NULL, &manifests) != 0)
        exit_without(&stack);
    stack.driver_manifest = text_format("%s", manifests.gl_pathv[0]);
    globfree(&manifests);
    return stack;
}

static void unset_inherited_settings(struct strings *environment)
{
    for (char **variable = environ; *variable; variable++) {
        if (strncmp(*variable, "VK_", 3) == 0 || strncmp(*variable, "TILEMETER", 9) == 0)
            strings_add(environment, "%.*s", (int)strcspn(*variable, "="), *variable);
    }
    strings_add_all(environment, STRINGS("DISPLAY", "WAYLAND_DISPLAY", "DBUS_SESSION_BUS_ADDRESS",
                                         "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME"));
}

void stack_environment(const struct stack *stack, const char *home, bool sees_our_layer,
                       struct strings *environment)
{
    unset_inherited_settings(environment);
    strings_add(environment, "HOME=%s", home);
    strings_add(environment, "XDG_RUNTIME_DIR=%s", home);
    strings_add(environment, "XDG_DATA_DIRS=%s%s/share",
                sees_our_layer ? TILEMETER_BUILD_DIR "/share:" : "", stack->prefix.chars);
    strings_add(environment, "VK_DRIVER_FILES=%s", stack->driver_manifest.chars);
    /* Most of a short run would go on compiling the same shaders again. */
    strings_add(environment, "MESA_SHADER_CACHE_DIR=%s/tests/shader-cache", TILEMETER_BUILD_DIR);
    strings_add_all(environment, STRINGS("NODEVICE_SELECT=1", "VK_LOADER_DEBUG=layer"));

    if (stack->is_current) {
        strings_add(environment, "LD_LIBRARY_PATH=%s/lib", stack->prefix.chars);
        strings_add(environment, "VK_KHRONOS_VALIDATION_VALIDATE_SYNC=true");
    } else {
        strings_add(environment,
                    "VK_LAYER_ENABLES=VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT:"
                    "VALIDATION_CHECK_ENABLE_SYNCHRONIZATION_VALIDATION_QUEUE_SUBMIT");
    }
}

static void remove_loader_log(char *text)
{
    char *kept = text;
    for (char *line = text; *line;) {
        size_t length = strcspn(line, "\n");
        length += line[length] == '\n';
        if (!memmem(line, length, "LAYER: ", 7) && !memmem(line, length, "DRIVER: ", 8))
            kept = (char *)memmove(kept, line, length) + length;
        line += length;
    }
    *kept = '\0';
}

void assert_success(struct process *process)
{
    if (process->status != 0)
        remove_loader_log(process->err);
    assert_status(process, 0);
}

void assert_layer_order(const struct process *process, const char *upper, const char *lower)
{
    const char *call_stack = strstr(process->err, "vkCreateDevice layer callstack");
    const char *upper_line = call_stack ? strstr(call_stack, upper) : NULL;
    const char *lower_line = upper_line ? strstr(upper_line, lower) : NULL;
    const char *bottom = call_stack ? strstr(call_stack, "<Device>") : NULL;
    if (!lower_line || !bottom || lower_line > bottom)
        fail_test("%s is not above %s:\n%s", upper, lower, process->err);
}

/* Messages go to standard output, and start like "Validation Error: [ VUID-... ]". Returns the
 * bracket of the first one in `text`, or NULL. */
static const char *find_message(const char *text)
{
    while ((text = strstr(text, "Validation "))) {
        text += strcspn(text, ":\n");
        if (strncmp(text, ": [", 3) == 0)
            return text + 2;
    }
    return NULL;
}

void assert_no_new_messages(const struct process *process, const struct process *alone,
                            const char *sporadic)
{
    for (const char *at = find_message(process->out); at; at = find_message(at)) {
        struct text kind = text_format("%.*s]", (int)strcspn(at, "]"), at);
        if (!strstr(alone->out, kind.chars) && !(sporadic && strstr(kind.chars, sporadic)))
            fail_test("only with our layer, validation says %.3000s", at);
    }
}
