#include "tools/bench/options.h"

#include "tools/shaders/commands.h"

#include <math.h>
#include <string.h>

enum {
    SMALLEST_TARGET = 64,
    SMALLEST_TEXTURE = 512,
    LARGEST_SIDE = 8192,
    SIZE_NOT_GIVEN = INT_MIN
};

static bool parse_uniform(const char *text, struct bench_uniform *uniform)
{
    const char *at = strchr(text, '=');
    if (!at || at == text)
        return false;
    uniform->name = g_strndup(text, at - text);
    while (uniform->count < G_N_ELEMENTS(uniform->values)) {
        char *end;
        double value = g_ascii_strtod(at + 1, &end);
        if (end == at + 1 || isnan(value) || fabs(value) > 1e18)
            return false;
        uniform->values[uniform->count++] = value;
        at = end;
        if (*at != ',')
            return *at == '\0';
    }
    return false;
}

static int read_uniforms(struct bench_settings *settings, char **texts)
{
    for (; texts && *texts; texts++) {
        if (settings->uniform_count == BENCH_MAX_UNIFORMS)
            return complain("--uniform can be given at most %d times", BENCH_MAX_UNIFORMS);
        if (!parse_uniform(*texts, &settings->uniforms[settings->uniform_count++]))
            return complain("--uniform takes a name and 1 to 16 numbers, as in tint=1,0.5,0; not "
                            "'%s'",
                            *texts);
    }
    return 0;
}

static int read_filter(struct bench_settings *settings, const char *name)
{
    settings->filter = name ? 0 : BENCH_BILINEAR;
    while (name && !g_str_equal(name, bench_filter_names[settings->filter]))
        if (++settings->filter == BENCH_FILTER_COUNT)
            return complain("--filter is nearest, bilinear or trilinear, not '%s'", name);
    settings->mipmaps |= settings->filter == BENCH_TRILINEAR;
    return 0;
}

static int check_range(const char *option, int value, int least, int most)
{
    return value < least || value > most ? complain("%s is from %d to %d", option, least, most) : 0;
}

bool bench_options_parse(struct bench_options *options, int *argc, char ***argv)
{
    *options = (struct bench_options){.seconds = BENCH_DEFAULT_SECONDS};
    int size = SIZE_NOT_GIVEN, texture_size = 1024;
    gboolean mipmaps = FALSE;
    g_autofree char *filter = NULL;
    g_auto(GStrv) uniforms = NULL;
    const GOptionEntry entries[] = {
        {"json", 0, 0, G_OPTION_ARG_NONE, &options->json, "print JSON", NULL},
        {"filter", 0, 0, G_OPTION_ARG_FILENAME, &filter,
         "nearest, bilinear (the default) or trilinear", "KIND"},
        {"mipmaps", 0, 0, G_OPTION_ARG_NONE, &mipmaps,
         "give the textures mipmaps, as trilinear does", NULL},
        {"uniform", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &uniforms,
         "set a uniform, such as a loop's count; may be repeated", "NAME=X[,Y...]"},
        {"size", 0, 0, G_OPTION_ARG_INT, &size, "the target's side (2048 or 4096; 512 in software)",
         "PIXELS"},
        {"texture-size", 0, 0, G_OPTION_ARG_INT, &texture_size, "each texture's side (1024)",
         "TEXELS"},
        {"device", 0, 0, G_OPTION_ARG_FILENAME, &options->device,
         "use the device with this in its name", "NAME"},
        {"time-limit", 0, 0, G_OPTION_ARG_INT, &options->seconds, "the limit for each shader (60)",
         "SECONDS"},
        RUN_OPTION(options->run),
        {0},
    };
    const struct usage usage = {
        .command = "shaders bench",
        .operands = "DIR [HASH...]",
        .summary = "Times each fragment shader alone on this machine's GPU, with generated inputs.",
        .examples = "  tilemeter shaders bench tilemeter-capture\n"
                    "  tilemeter shaders bench tilemeter-capture --filter trilinear --json\n"
                    "  tilemeter shaders bench tilemeter-capture 3fa2 --uniform light_count=8\n",
        .options = entries,
    };
    if (!parse_options(&usage, argc, argv) || !directory_operand(&usage, MIN(*argc, 2), *argv))
        return false;
    struct bench_settings *settings = &options->settings;
    settings->device = options->device;
    settings->size = size == SIZE_NOT_GIVEN ? 0 : (uint32_t)size;
    settings->texture_size = (uint32_t)texture_size;
    settings->mipmaps = mipmaps;
    return !(
        (size != SIZE_NOT_GIVEN && check_range("--size", size, SMALLEST_TARGET, LARGEST_SIDE)) ||
        check_range("--texture-size", texture_size, SMALLEST_TEXTURE, LARGEST_SIDE) ||
        check_range("--time-limit", options->seconds, 1, 24 * 3600) ||
        read_filter(settings, filter) || read_uniforms(settings, uniforms));
}

void bench_options_clear(struct bench_options *options)
{
    for (unsigned i = 0; i < options->settings.uniform_count; i++)
        g_free(options->settings.uniforms[i].name);
    g_free(options->run);
    g_free(options->device);
}
