/* Checks the shim's hooks and formats against the OpenGL registry. */
#include "capture/array.h"
#include "gles-shim/formats.h"
#include "tests/unit/registry.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static int failures;
static size_t hooked;

static const char *const hooks[] = {
#define SHIM_ONLY_GL
#define ENTRY_POINT(type, name, ...) #name,
#include "gles-shim/entry_points.h"
};

/* Commands that may draw, clear, dispatch, or move or drop an image's texels. */
static const char works_on_images[] =
    "^gl(Multi(Mode)?)?Draw|^glClear|^glDispatch|^glBlit|^glInvalidate|^glDiscard|^glReadn?Pixels|"
    "Tex(ture)?(Sub)?Image|Tex(ture)?Storage|CopyImage|Mipmap|RenderbufferStorage|"
    "Framebuffer(Texture|Renderbuffer)";

static const char not_needed[] =
    /* They set state or work on buffers. */
    "^glClear(Color|Depth|Stencil|Index|Accum)|Buffer(Sub)?Data|"
    /* Extensions of GLES 1, or of one vendor's desktop driver. */
    "^glDrawTex[fisx]v?OES|(APPLE|ATI|SUN|SGIS|INTEL)$|Coverage|Advanced|"
    "^glTextureImage.*NV|^glAsyncCopy|Sparse";

static bool is_hooked(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(hooks); i++)
        if (strcmp(hooks[i], name) == 0)
            return true;
    return false;
}

static void complain(const char *name, const char *problem)
{
    print_error("%s %s\n", name, problem);
    failures++;
}

static void check_command(xmlNode *node)
{
    struct text name = string_at(node, "proto/name"), alias_of = string_at(node, "alias/@name");
    if (is_hooked(name.chars))
        hooked++;
    else if ((is_hooked(alias_of.chars) || matches(works_on_images, name.chars)) &&
             !matches(not_needed, name.chars))
        complain(name.chars, "is not hooked");
}

static void commands_that_matter_are_hooked(void **state)
{
    (void)state;
    hooked = failures = 0;
    for_each("/registry/commands/command", check_command);
    assert_int_equal(failures, 0);
    assert_int_equal(hooked, COUNT_OF(hooks));
}

/* The registry has no sizes, but a format's name gives its bits: RGB10_A2, DEPTH24_STENCIL8. */
static unsigned bits_in_name(const char *name)
{
    unsigned bits = 0, channels = 0;
    while (*name) {
        char *end = NULL;
        if (isdigit((unsigned char)*name)) {
            bits += CAP_MAX(channels, 1) * (unsigned)strtoul(name, &end, 10);
            channels = 0;
        } else {
            size_t letters = strcspn(name, "0123456789_");
            const char *word = name + (*name == 'S');
            bool spells_channels = letters && word + strspn(word, "RGBA") == name + letters;
            channels +=
                spells_channels ? (unsigned)(name + letters - word) : *name == 'L' || *name == 'A';
            end = (char *)name + CAP_MAX(letters, 1);
        }
        name = end;
    }
    return bits;
}

static unsigned bytes_by_specification(const char *name)
{
    if (strcmp(name, "RGB565") == 0)
        return (5 + 6 + 5) / 8;
    if (strcmp(name, "DEPTH_COMPONENT24") == 0)
        return 4; /* padded to a word, like Vulkan's X8_D24 */
    if (!matches("COMPRESSED|ETC1|ATC", name))
        return (bits_in_name(name) + 7) / 8;
    /* The formats with 64 bits in a block; all others have 128. */
    return matches("ETC1|DXT1|RGTC1|_R11_EAC|RGB8_ETC2|PUNCHTHROUGH|PVRTC|ATC_RGB_", name) ? 8 : 16;
}

static void formats_have_the_registrys_names_and_sizes(void **state)
{
    (void)state;
    failures = 0;
    for (size_t i = 0; i < shim_format_count; i++) {
        const struct cap_format *format = &shim_formats[i].facts;
        struct text named = text_format(
            "count(/registry/enums/enum[@value='0x%04X'][starts-with(@name, 'GL_%s')]) > 0",
            shim_formats[i].id, format->name);
        if (strcmp(string_at(registry_root(), named.chars).chars, "true") != 0)
            complain(format->name, "is not the name of its value");
        if (format->bytes + format->stencil_bytes != (int)bytes_by_specification(format->name))
            complain(format->name, "has the wrong size");
        if (strstr(format->name, "ASTC") &&
            !strstr(format->name, text_format("_%dx%d", format->block[0], format->block[1]).chars))
            complain(format->name, "has the wrong block");
        int bits_per_texel = 8 * format->bytes / (format->block[0] * format->block[1]);
        if (strstr(format->name, "PVRTC") &&
            !strstr(format->name, text_format("_%dBPP", bits_per_texel).chars))
            complain(format->name, "has the wrong block");
    }
    assert_int_equal(failures, 0);
}

static void check_is_known(xmlNode *node)
{
    GLenum id = (GLenum)strtoul(string_at(node, "@value").chars, NULL, 16);
    if (shim_format_of(id, 0)->facts.bytes == 0)
        complain(string_at(node, "@name").chars, "is unknown");
}

static void every_sized_format_of_gles_is_known(void **state)
{
    (void)state;
    failures = 0;
    require(for_each("/registry/enums/enum[contains(@group, 'SizedInternalFormat')]"
                     "[@name = /registry/feature[@api='gles2']/require/enum/@name]",
                     check_is_known) > 0);
    assert_int_equal(failures, 0);
}

/* A trial reads into as much memory as this says, so it must never guess. */
static void pixels_have_their_size_or_none(void **state)
{
    (void)state;
    const GLenum luminance_alpha_integer = 0x8D9D;
    assert_int_equal(shim_pixel_format(GL_RED, GL_FLOAT)->bytes, 4);
    assert_int_equal(shim_pixel_format(GL_ABGR_EXT, GL_UNSIGNED_BYTE)->bytes, 4);
    assert_int_equal(shim_pixel_format(luminance_alpha_integer, GL_INT)->bytes, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(commands_that_matter_are_hooked),
        cmocka_unit_test(formats_have_the_registrys_names_and_sizes),
        cmocka_unit_test(every_sized_format_of_gles_is_known),
        cmocka_unit_test(pixels_have_their_size_or_none),
    };
    return registry_run_tests(REGISTRY, tests, COUNT_OF(tests));
}
