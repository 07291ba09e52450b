#include "gles-shim/formats.h"

#include "capture/array.h"

enum { R = SHIM_RED, RG = R | SHIM_GREEN, RGB = RG | SHIM_BLUE, RGBA = SHIM_RGBA };

/* clang-format off */
#define NAMED(id, name, brief, channels, bytes) {id, channels, {name, brief, bytes, 0, CAP_ASPECT_COLOR, {1, 1, 1}}},
#define COLOR(format, channels, bytes) NAMED(GL_##format, #format, #format, channels, bytes)
#define VENDOR(format, suffix, channels, bytes) NAMED(GL_##format##_##suffix, #format, #format, channels, bytes)
#define DEPTH(format, brief, bytes, stencil_bytes, aspects) {GL_##format, 0, {#format, brief, bytes, stencil_bytes, aspects, {1, 1, 1}}},
#define BLOCK(format, brief, bytes, width, height) {GL_##format, RGBA, {#format, brief, bytes, 0, CAP_ASPECT_COLOR, {width, height, 1}}},

/* One to four channels of the same kind. */
#define CHANNELS(kind, bytes) \
    COLOR(R##kind, R, bytes) COLOR(RG##kind, RG, 2 * (bytes)) COLOR(RGB##kind, RGB, 3 * (bytes)) COLOR(RGBA##kind, RGBA, 4 * (bytes))
#define FLOAT_LEGACY(bits, bytes) \
    VENDOR(ALPHA##bits##F, EXT, SHIM_ALPHA, bytes) VENDOR(LUMINANCE##bits##F, EXT, R, bytes) \
    VENDOR(LUMINANCE_ALPHA##bits##F, EXT, R | SHIM_ALPHA, 2 * (bytes))
#define BLOCK_4X4(format, brief, bytes) BLOCK(COMPRESSED_##format, brief, bytes, 4, 4)
#define PVRTC(channels, version) \
    BLOCK(COMPRESSED_##channels##_PVRTC_2BPP##version, "PVRTC_2BPP_" #channels, 8, 8, 4) \
    BLOCK(COMPRESSED_##channels##_PVRTC_4BPP##version, "PVRTC_4BPP_" #channels, 8, 4, 4)
#define ASTC(w, h) \
    BLOCK(COMPRESSED_RGBA_ASTC_##w##x##h, "ASTC_" #w "x" #h, 16, w, h) \
    BLOCK(COMPRESSED_SRGB8_ALPHA8_ASTC_##w##x##h, "ASTC_" #w "x" #h "_SRGB", 16, w, h)

const struct shim_format shim_formats[] = {
    CHANNELS(8, 1) CHANNELS(16F, 2) CHANNELS(32F, 4) CHANNELS(16, 2) CHANNELS(8_SNORM, 1) CHANNELS(16_SNORM, 2)
    CHANNELS(8I, 1) CHANNELS(8UI, 1) CHANNELS(16I, 2) CHANNELS(16UI, 2) CHANNELS(32I, 4) CHANNELS(32UI, 4)

    DEPTH(DEPTH_COMPONENT16, "D16", 2, 0, CAP_ASPECT_DEPTH)
    DEPTH(DEPTH_COMPONENT24, "D24", 4, 0, CAP_ASPECT_DEPTH)
    DEPTH(DEPTH_COMPONENT32, "D32", 4, 0, CAP_ASPECT_DEPTH)
    DEPTH(DEPTH_COMPONENT32F, "D32F", 4, 0, CAP_ASPECT_DEPTH)
    DEPTH(DEPTH24_STENCIL8, "D24S8", 4, 0, CAP_ASPECT_DEPTH | CAP_ASPECT_STENCIL)
    DEPTH(DEPTH32F_STENCIL8, "D32FS8", 4, 1, CAP_ASPECT_DEPTH | CAP_ASPECT_STENCIL)
    DEPTH(DEPTH_COMPONENT16_NONLINEAR_NV, "D16", 2, 0, CAP_ASPECT_DEPTH)
    DEPTH(DEPTH_COMPONENT32F_NV, "D32F", 4, 0, CAP_ASPECT_DEPTH)
    DEPTH(DEPTH32F_STENCIL8_NV, "D32FS8", 4, 1, CAP_ASPECT_DEPTH | CAP_ASPECT_STENCIL)
    DEPTH(STENCIL_INDEX8, "S8", 1, 0, CAP_ASPECT_STENCIL)

    COLOR(SRGB8, RGB, 3) COLOR(SRGB8_ALPHA8, RGBA, 4) VENDOR(SR8, EXT, R, 1) VENDOR(SRG8, EXT, RG, 2)
    VENDOR(BGRA8, EXT, RGBA, 4) COLOR(RGB565, RGB, 2) COLOR(RGBA4, RGBA, 2) COLOR(RGB5_A1, RGBA, 2)
    COLOR(RGB10_A2, RGBA, 4) COLOR(RGB10_A2UI, RGBA, 4) COLOR(R11F_G11F_B10F, RGB, 4) COLOR(RGB9_E5, RGB, 4)
    COLOR(R3_G3_B2, RGB, 1) COLOR(RGB4, RGB, 2) COLOR(RGB5, RGB, 2) COLOR(RGB10, RGB, 4)
    COLOR(ALPHA8, SHIM_ALPHA, 1) COLOR(LUMINANCE8, R, 1) COLOR(LUMINANCE8_ALPHA8, R | SHIM_ALPHA, 2)
    COLOR(ALPHA16, SHIM_ALPHA, 2) COLOR(LUMINANCE16, R, 2) COLOR(LUMINANCE16_ALPHA16, R | SHIM_ALPHA, 4)
    FLOAT_LEGACY(16, 2) FLOAT_LEGACY(32, 4)

    BLOCK(ETC1_RGB8_OES, "ETC1", 8, 4, 4)
    BLOCK_4X4(RGB8_ETC2, "ETC2_RGB", 8) BLOCK_4X4(SRGB8_ETC2, "ETC2_SRGB", 8)
    BLOCK_4X4(RGB8_PUNCHTHROUGH_ALPHA1_ETC2, "ETC2_RGBA1", 8) BLOCK_4X4(SRGB8_PUNCHTHROUGH_ALPHA1_ETC2, "ETC2_SRGBA1", 8)
    BLOCK_4X4(RGBA8_ETC2_EAC, "ETC2_RGBA", 16) BLOCK_4X4(SRGB8_ALPHA8_ETC2_EAC, "ETC2_SRGBA", 16)
    BLOCK_4X4(R11_EAC, "EAC_R", 8) BLOCK_4X4(SIGNED_R11_EAC, "EAC_R_SNORM", 8)
    BLOCK_4X4(RG11_EAC, "EAC_RG", 16) BLOCK_4X4(SIGNED_RG11_EAC, "EAC_RG_SNORM", 16)
    BLOCK_4X4(RGB_S3TC_DXT1_EXT, "BC1_RGB", 8) BLOCK_4X4(SRGB_S3TC_DXT1_EXT, "BC1_RGB_SRGB", 8)
    BLOCK_4X4(RGBA_S3TC_DXT1_EXT, "BC1", 8) BLOCK_4X4(SRGB_ALPHA_S3TC_DXT1_EXT, "BC1_SRGB", 8)
    BLOCK_4X4(RGBA_S3TC_DXT3_EXT, "BC2", 16) BLOCK_4X4(SRGB_ALPHA_S3TC_DXT3_EXT, "BC2_SRGB", 16)
    BLOCK_4X4(RGBA_S3TC_DXT5_EXT, "BC3", 16) BLOCK_4X4(SRGB_ALPHA_S3TC_DXT5_EXT, "BC3_SRGB", 16)
    BLOCK_4X4(RED_RGTC1_EXT, "BC4", 8) BLOCK_4X4(SIGNED_RED_RGTC1_EXT, "BC4_SNORM", 8)
    BLOCK_4X4(RED_GREEN_RGTC2_EXT, "BC5", 16) BLOCK_4X4(SIGNED_RED_GREEN_RGTC2_EXT, "BC5_SNORM", 16)
    BLOCK_4X4(RGB_BPTC_UNSIGNED_FLOAT_EXT, "BC6H", 16) BLOCK_4X4(RGB_BPTC_SIGNED_FLOAT_EXT, "BC6H_SFLOAT", 16)
    BLOCK_4X4(RGBA_BPTC_UNORM_EXT, "BC7", 16) BLOCK_4X4(SRGB_ALPHA_BPTC_UNORM_EXT, "BC7_SRGB", 16)
    PVRTC(RGB, V1_IMG) PVRTC(RGBA, V1_IMG) PVRTC(RGBA, V2_IMG)
    PVRTC(SRGB, V1_EXT) PVRTC(SRGB_ALPHA, V1_EXT) PVRTC(SRGB_ALPHA, V2_IMG)
    BLOCK(ATC_RGB_AMD, "ATC_RGB", 8, 4, 4) BLOCK(ATC_RGBA_EXPLICIT_ALPHA_AMD, "ATC_RGBA", 16, 4, 4)
    BLOCK(ATC_RGBA_INTERPOLATED_ALPHA_AMD, "ATC_RGBA", 16, 4, 4)
    ASTC(4, 4) ASTC(5, 4) ASTC(5, 5) ASTC(6, 5) ASTC(6, 6) ASTC(8, 5) ASTC(8, 6) ASTC(8, 8)
    ASTC(10, 5) ASTC(10, 6) ASTC(10, 8) ASTC(10, 10) ASTC(12, 10) ASTC(12, 12)
};

/* Window systems keep these in whole words. GL has no name for them. */
static const struct shim_format padded[] = {
    NAMED(0, "RGBX8", "RGBX8", RGB, 4) NAMED(0, "RGBX16F", "RGBX16F", RGB, 8)
};

#define PIXELS(bytes) [bytes] = {#bytes "_BYTE_PIXELS", #bytes "-byte pixels", bytes, 0, CAP_ASPECT_COLOR, {1, 1, 1}}
static const struct cap_format pixels[] = {
    PIXELS(1), PIXELS(2), PIXELS(3), PIXELS(4), PIXELS(6), PIXELS(8), PIXELS(12), PIXELS(16),
};

/* An unsized format takes the first row that has its type, or none. */
static const struct { GLenum format, type, sized; } unsized[] = {
#define FLOATS(format, half, single) \
    {format, GL_HALF_FLOAT, half}, {format, GL_HALF_FLOAT_OES, half}, {format, GL_FLOAT, single}
    {GL_RGBA, GL_UNSIGNED_SHORT_4_4_4_4, GL_RGBA4}, {GL_RGBA, GL_UNSIGNED_SHORT_5_5_5_1, GL_RGB5_A1},
    {GL_RGBA, GL_UNSIGNED_INT_2_10_10_10_REV, GL_RGB10_A2}, FLOATS(GL_RGBA, GL_RGBA16F, GL_RGBA32F), {GL_RGBA, 0, GL_RGBA8},
    {GL_RGB, GL_UNSIGNED_SHORT_5_6_5, GL_RGB565}, {GL_RGB, GL_UNSIGNED_INT_2_10_10_10_REV, GL_RGB10},
    {GL_RGB, GL_UNSIGNED_INT_10F_11F_11F_REV, GL_R11F_G11F_B10F}, FLOATS(GL_RGB, GL_RGB16F, GL_RGB32F), {GL_RGB, 0, GL_RGB8},
    FLOATS(GL_RG, GL_RG16F, GL_RG32F), {GL_RG, 0, GL_RG8},
    FLOATS(GL_RED, GL_R16F, GL_R32F), {GL_RED, 0, GL_R8},
    FLOATS(GL_ALPHA, GL_ALPHA16F_EXT, GL_ALPHA32F_EXT), {GL_ALPHA, 0, GL_ALPHA8},
    FLOATS(GL_LUMINANCE, GL_LUMINANCE16F_EXT, GL_LUMINANCE32F_EXT), {GL_LUMINANCE, 0, GL_LUMINANCE8},
    FLOATS(GL_LUMINANCE_ALPHA, GL_LUMINANCE_ALPHA16F_EXT, GL_LUMINANCE_ALPHA32F_EXT), {GL_LUMINANCE_ALPHA, 0, GL_LUMINANCE8_ALPHA8},
    {GL_BGRA_EXT, 0, GL_BGRA8_EXT}, {GL_SRGB_EXT, 0, GL_SRGB8}, {GL_SRGB_ALPHA_EXT, 0, GL_SRGB8_ALPHA8},
    {GL_DEPTH_COMPONENT, GL_UNSIGNED_SHORT, GL_DEPTH_COMPONENT16}, {GL_DEPTH_COMPONENT, GL_FLOAT, GL_DEPTH_COMPONENT32F},
    {GL_DEPTH_COMPONENT, 0, GL_DEPTH_COMPONENT24},
    {GL_DEPTH_STENCIL, GL_FLOAT_32_UNSIGNED_INT_24_8_REV, GL_DEPTH32F_STENCIL8}, {GL_DEPTH_STENCIL, 0, GL_DEPTH24_STENCIL8},
    {GL_STENCIL_INDEX, 0, GL_STENCIL_INDEX8},
    /* OpenGL 1.0 gave the number of channels. */
    {1, 0, GL_LUMINANCE8}, {2, 0, GL_LUMINANCE8_ALPHA8}, {3, 0, GL_RGB8}, {4, 0, GL_RGBA8},
};
/* clang-format on */

const size_t shim_format_count = CAP_COUNT(shim_formats);

const struct shim_format shim_unknown_format = {
    .channels = RGBA,
    .facts = {"UNKNOWN", "?", 0, 0, CAP_ASPECT_COLOR, {1, 1, 1}},
};

const struct shim_format *shim_format_of(GLenum internal_format, GLenum type)
{
    for (size_t i = 0; i < CAP_COUNT(unsized); i++)
        if (unsized[i].format == internal_format && (unsized[i].type == type || !unsized[i].type)) {
            internal_format = unsized[i].sized;
            break;
        }
    for (size_t i = 0; i < shim_format_count; i++)
        if (shim_formats[i].id == internal_format)
            return &shim_formats[i];
    return &shim_unknown_format;
}

/* 0 if the format is unknown. */
static uint32_t channels_in(GLenum format)
{
    switch (format) {
    case GL_RGBA:
    case GL_RGBA_INTEGER:
    case GL_BGRA_EXT:
    case GL_BGRA_INTEGER:
    case GL_SRGB_ALPHA_EXT:
    case GL_ABGR_EXT:
        return 4;
    case GL_RGB:
    case GL_RGB_INTEGER:
    case GL_BGR:
    case GL_BGR_INTEGER:
    case GL_SRGB_EXT:
        return 3;
    case GL_RG:
    case GL_RG_INTEGER:
    case GL_LUMINANCE_ALPHA:
        return 2;
    case GL_RED:
    case GL_GREEN:
    case GL_BLUE:
    case GL_ALPHA:
    case GL_RED_INTEGER:
    case GL_GREEN_INTEGER:
    case GL_BLUE_INTEGER:
    case GL_LUMINANCE:
    case GL_DEPTH_COMPONENT:
    case GL_STENCIL_INDEX:
        return 1;
    default:
        return 0;
    }
}

static uint32_t pixel_bytes(GLenum format, GLenum type)
{
    switch (type) {
    case GL_BYTE:
    case GL_UNSIGNED_BYTE:
        return channels_in(format);
    case GL_SHORT:
    case GL_UNSIGNED_SHORT:
    case GL_HALF_FLOAT:
    case GL_HALF_FLOAT_OES:
        return 2 * channels_in(format);
    case GL_INT:
    case GL_UNSIGNED_INT:
    case GL_FLOAT:
        return 4 * channels_in(format);
    case GL_UNSIGNED_BYTE_3_3_2:
    case GL_UNSIGNED_BYTE_2_3_3_REV:
        return 1;
    case GL_UNSIGNED_SHORT_5_6_5:
    case GL_UNSIGNED_SHORT_5_6_5_REV:
    case GL_UNSIGNED_SHORT_4_4_4_4:
    case GL_UNSIGNED_SHORT_4_4_4_4_REV_EXT:
    case GL_UNSIGNED_SHORT_5_5_5_1:
    case GL_UNSIGNED_SHORT_1_5_5_5_REV_EXT:
        return 2;
    case GL_UNSIGNED_INT_8_8_8_8:
    case GL_UNSIGNED_INT_8_8_8_8_REV:
    case GL_UNSIGNED_INT_10_10_10_2:
    case GL_UNSIGNED_INT_2_10_10_10_REV:
    case GL_UNSIGNED_INT_10F_11F_11F_REV:
    case GL_UNSIGNED_INT_5_9_9_9_REV:
    case GL_UNSIGNED_INT_24_8:
        return 4;
    case GL_FLOAT_32_UNSIGNED_INT_24_8_REV:
        return 8;
    default:
        return 0;
    }
}

const struct cap_format *shim_pixel_format(GLenum format, GLenum type)
{
    uint32_t bytes = pixel_bytes(format, type);
    return bytes ? &pixels[bytes] : &shim_unknown_format.facts;
}

const struct shim_format *shim_color_format(int red, int green, int alpha)
{
    switch (red) {
    case 4:
        return shim_format_of(alpha ? GL_RGBA4 : GL_RGB4, 0);
    case 5:
        return shim_format_of(green == 6 ? GL_RGB565 : alpha ? GL_RGB5_A1 : GL_RGB5, 0);
    case 8:
        return alpha ? shim_format_of(GL_RGBA8, 0) : &padded[0];
    case 10:
        return shim_format_of(alpha ? GL_RGB10_A2 : GL_RGB10, 0);
    case 16:
        return alpha ? shim_format_of(GL_RGBA16F, 0) : &padded[1];
    default:
        return &shim_unknown_format;
    }
}

const struct shim_format *shim_depth_stencil_format(int depth, int stencil)
{
    if (stencil)
        return shim_format_of(depth > 24 ? GL_DEPTH32F_STENCIL8
                              : depth    ? GL_DEPTH24_STENCIL8
                                         : GL_STENCIL_INDEX8,
                              0);
    return shim_format_of(depth > 24   ? GL_DEPTH_COMPONENT32
                          : depth > 16 ? GL_DEPTH_COMPONENT24
                                       : GL_DEPTH_COMPONENT16,
                          0);
}
