#include "tests/support/files.h"
#include "tools/trial/picture.h"

#include <png.h>

/* One pixel of the format must become these bytes of a PNG that is `width` wide. */
static void expect_png(const char *format, const void *pixel, uint32_t bytes, uint32_t width,
                       const uint8_t *rgb)
{
    struct text scratch = scratch_create("picture"), path = text_format("%s/a.png", scratch.chars);
    struct output_log output = {.width = 1, .height = 1, .pixel_bytes = bytes, .format = format};
    require(picture_write_png(path.chars, &output, pixel));

    uint8_t found[2 * 3];
    png_image image = {.version = PNG_IMAGE_VERSION};
    require(png_image_begin_read_from_file(&image, path.chars));
    require(image.width == width && image.height == 1);
    image.format = PNG_FORMAT_RGB;
    require(png_image_finish_read(&image, NULL, found, 0, NULL));
    assert_memory_equal(found, rgb, 3 * width);
    scratch_remove(scratch.chars);
}

/* Each pixel has full red, a third of green (85 of 255) and no blue. */
static void colours_keep_their_place(void **state)
{
    static const uint8_t orange[] = {255, 85, 0};
    (void)state;
    expect_png("RGBA8_SRGB", (uint8_t[]){255, 85, 0, 0}, 4, 1, orange);
    expect_png("BGRA8", (uint8_t[]){0, 85, 255, 7}, 4, 1, orange);
    expect_png("RGB8", orange, 3, 1, orange);
    expect_png("RGB565", &(uint16_t){31 << 11 | 21 << 5}, 2, 1, orange);
    expect_png("RGB10A2", &(uint32_t){1023 | 341 << 10}, 4, 1, orange);
    expect_png("BGR10A2", &(uint32_t){1023 << 20 | 341 << 10}, 4, 1, orange);
    expect_png("RGBA16", (uint16_t[]){65535, 21845, 0, 0}, 8, 1, orange);
    /* Halves of 2, 0.33325 and -1: floats are clamped. */
    expect_png("RGBA16F", (uint16_t[]){0x4000, 0x3555, 0xbc00, 0}, 8, 1, orange);
    expect_png("RGBA32F", (float[]){2, 1 / 3.0F, -1, 0}, 16, 1, orange);
}

static void other_formats_show_their_bytes(void **state)
{
    (void)state;
    expect_png("D16", (uint8_t[]){10, 20}, 2, 2, (uint8_t[]){10, 10, 10, 20, 20, 20});
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(colours_keep_their_place),
                                       cmocka_unit_test(other_formats_show_their_bytes)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
