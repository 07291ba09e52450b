#include "tools/trial/picture.h"

#include "tools/cli.h"
#include "tools/files.h"

#include <math.h>
#include <png.h>
#include <string.h>

/* Where red, green and blue lie in a little-endian pixel. */
static const struct layout {
    const char *name; /* what a format's brief name starts with; the longer names come first */
    uint8_t bytes, bits[3], shifts[3];
    bool is_float;
} layouts[] = {
    {"RGBA8", 4, {8, 8, 8}, {0, 8, 16}, false},
    {"ABGR8", 4, {8, 8, 8}, {0, 8, 16}, false},
    {"BGRA8", 4, {8, 8, 8}, {16, 8, 0}, false},
    {"RGB8", 3, {8, 8, 8}, {0, 8, 16}, false},
    {"BGR8", 3, {8, 8, 8}, {16, 8, 0}, false},
    {"RGB565", 2, {5, 6, 5}, {11, 5, 0}, false},
    {"BGR565", 2, {5, 6, 5}, {0, 5, 11}, false},
    {"RGB10", 4, {10, 10, 10}, {0, 10, 20}, false},
    {"BGR10", 4, {10, 10, 10}, {20, 10, 0}, false},
    {"RGBA16F", 8, {16, 16, 16}, {0, 16, 32}, true},
    {"RGBA16", 8, {16, 16, 16}, {0, 16, 32}, false},
    {"RGBA32F", 16, {32, 32, 32}, {0, 32, 64}, true},
    {"RGB32F", 12, {32, 32, 32}, {0, 32, 64}, true},
};

static const struct layout *layout_of(const struct output_log *output)
{
    for (size_t i = 0; i < G_N_ELEMENTS(layouts); i++)
        if (g_str_has_prefix(output->format, layouts[i].name) &&
            output->pixel_bytes == layouts[i].bytes)
            return &layouts[i];
    return NULL;
}

/* What is too small for a normal half is black in any case. */
static double from_half(uint32_t bits)
{
    return bits >> 15 ? 0 : ldexp(1024 + (bits & 1023), (int)(bits >> 10) - 25);
}

static uint8_t channel_of(const struct layout *layout, const uint8_t *pixel, int channel)
{
    uint32_t first = layout->shifts[channel] / 32 * 4, bits = layout->bits[channel];
    uint32_t most = UINT32_MAX >> (32 - bits);
    union {
        uint32_t word;
        float single;
    } read = {0};
    memcpy(&read, pixel + first, MIN(sizeof(read), layout->bytes - first));
    read.word = read.word >> layout->shifts[channel] % 32 & most;
    double value = !layout->is_float ? (double)read.word / most
                   : bits == 16      ? from_half(read.word)
                                     : read.single;
    return value > 0 ? (uint8_t)lround(255 * MIN(value, 1)) : 0;
}

bool picture_write_png(const char *path, const struct output_log *output, const uint8_t *pixels)
{
    const struct layout *layout = layout_of(output);
    size_t count = (size_t)output->width * output->height;
    uint8_t *rgb = layout ? g_malloc_n(count, 3) : NULL;
    for (size_t i = 0; layout && i < 3 * count; i++)
        rgb[i] = channel_of(layout, pixels + i / 3 * layout->bytes, (int)(i % 3));

    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = layout ? output->width : output->width * output->pixel_bytes,
                       .height = output->height,
                       .format = layout ? PNG_FORMAT_RGB : PNG_FORMAT_GRAY};
    FILE *out = output_open(path);
    bool written = out && png_image_write_to_stdio(&image, out, 0, layout ? rgb : pixels, 0, NULL);
    g_free(rgb);
    if (out && !written)
        complain("cannot write %s: %s", path, image.message);
    return out && output_close(out, path) && written;
}
