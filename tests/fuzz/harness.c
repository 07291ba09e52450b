#include "tests/fuzz/harness.h"

#include "tools/cli.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void stop_harness(const char *why)
{
    dprintf(STDERR_FILENO, "%s\n", why);
    abort();
}

static void stop_at_warning(const char *domain, GLogLevelFlags level, const char *message,
                            void *context)
{
    (void)domain, (void)context;
    if (level & (G_LOG_LEVEL_ERROR | G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING))
        stop_harness(message);
}

struct text harness_start(const struct harness *harness, GPtrArray *seeds)
{
    struct text directory = scratch_create("fuzz");
    harness->prepare(directory.chars, seeds);
    g_log_set_default_handler(stop_at_warning, NULL);
    /* Descriptors 1 and 2 stay, for libFuzzer and the sanitizers. In a worker, 3 is the channel. */
    int nowhere = open("/dev/null", O_WRONLY);
    stdout = stderr = fdopen(fcntl(nowhere, F_DUPFD_CLOEXEC, 10), "w");
    close(nowhere);
    return directory;
}

static void free_seed(void *seed)
{
    g_string_free(seed, TRUE);
}

GPtrArray *seeds_new(void)
{
    return g_ptr_array_new_with_free_func(free_seed);
}

unsigned input_choice(const GString *input, unsigned count)
{
    return (uint8_t)input->str[0] % count;
}

GString *seed_of(unsigned choice, const void *bytes, size_t size)
{
    return g_string_prepend_c(g_string_new_len(bytes, (gssize)size), (char)choice);
}

GString *seed_of_text(unsigned choice, const char *text)
{
    return seed_of(choice, text, strlen(text));
}

GString *seed_of_file(unsigned choice, const char *path)
{
    size_t size;
    g_autofree char *bytes = file_read(path, &size);
    return seed_of(choice, bytes, size);
}

void write_anew(const char *path, const void *bytes, size_t size)
{
    remove(path);
    file_write(path, bytes, size);
}

void input_write(const GString *input, const char *first, const char *second)
{
    const char *start = input->str + 1, *end = input->str + input->len;
    const char *feed = second ? memchr(start, '\f', input->len - 1) : NULL;
    write_anew(first, start, (size_t)((feed ? feed : end) - start));
    start = feed ? feed + 1 : start;
    if (second)
        write_anew(second, start, (size_t)(end - start));
}

int command_status(const char *const *arguments)
{
    static const struct command commands[] = {{"android", "", command_android},
                                              {"counters", "", command_counters},
                                              {"export", "", command_export},
                                              {"report", "", command_report},
                                              {"shaders", "", command_shaders}};
    const struct command_set set = {"tilemeter", "", "", commands, COUNT_OF(commands)};
    /* Parsing the options rearranges the list. */
    guint count = g_strv_length((char **)arguments);
    g_autofree char **copy = g_new(char *, count + 1);
    memcpy(copy, arguments, (count + 1) * sizeof(*copy));
    return dispatch_command(&set, (int)count, copy);
}
