#include "layer/formats.h"

#include "capture/array.h"

/* clang-format off */
#define FACTS(format, brief, bytes, stencil_bytes, aspects, ...) \
    .id = VK_FORMAT_##format, .facts = {#format, brief, bytes, stencil_bytes, aspects, {__VA_ARGS__}}
#define BLOCK(format, brief, bytes, ...) {FACTS(format, brief, bytes, 0, CAP_ASPECT_COLOR, __VA_ARGS__)},
#define COLOR(format, brief, bytes) BLOCK(format, brief, bytes, 1, 1, 1)
#define DEPTH(format, brief, bytes, stencil_bytes, aspects) {FACTS(format, brief, bytes, stencil_bytes, aspects, 1, 1, 1)},

/* Families of formats that differ only in how the bits are read. */
#define INTEGERS(layout, pack, brief, bytes) \
    COLOR(layout##_UINT##pack, brief "UI", bytes) COLOR(layout##_SINT##pack, brief "I", bytes)
#define FIXED(layout, pack, brief, bytes) \
    COLOR(layout##_UNORM##pack, brief, bytes) COLOR(layout##_SNORM##pack, brief "_SNORM", bytes) \
    COLOR(layout##_USCALED##pack, brief "_USCALED", bytes) COLOR(layout##_SSCALED##pack, brief "_SSCALED", bytes) \
    INTEGERS(layout, pack, brief, bytes)
#define BITS8(layout, pack, brief, bytes) FIXED(layout, pack, brief, bytes) COLOR(layout##_SRGB##pack, brief "_SRGB", bytes)
#define BITS16(layout, brief, bytes) FIXED(layout, , brief, bytes) COLOR(layout##_SFLOAT, brief "F", bytes)
#define WIDE(layout, brief, bytes) INTEGERS(layout, , brief, bytes) COLOR(layout##_SFLOAT, brief "F", bytes)

#define TWO_BLOCKS(codec, first, second, vendor, bytes, ...) \
    BLOCK(codec##_##first##_BLOCK##vendor, #codec, bytes, __VA_ARGS__) \
    BLOCK(codec##_##second##_BLOCK##vendor, #codec "_" #second, bytes, __VA_ARGS__)
#define BLOCKS_4X4(codec, first, second, bytes) TWO_BLOCKS(codec, first, second, , bytes, 4, 4, 1)
#define ASTC_FAMILY(codec, vendor, ...) \
    TWO_BLOCKS(codec, UNORM, SRGB, vendor, 16, __VA_ARGS__) BLOCK(codec##_SFLOAT_BLOCK##vendor, #codec "F", 16, __VA_ARGS__)
#define ASTC(w, h) ASTC_FAMILY(ASTC_##w##x##h, , w, h, 1)
#define ASTC_3D(w, h, d) ASTC_FAMILY(ASTC_##w##x##h##x##d, _EXT, w, h, d)

/* As a whole, a multi-planar image has no size per texel: it is unknown until a plane is chosen. */
#define PLANAR(format, brief, luma_format, chroma_format, ...) \
    {FACTS(format, brief, 0, 0, CAP_ASPECT_COLOR, 1, 1, 1), .luma = VK_FORMAT_##luma_format, \
     .chroma = VK_FORMAT_##chroma_format, .chroma_divisors = {__VA_ARGS__}},
#define SUBSAMPLED(bits, pack, one, two, kind, ...) \
    PLANAR(G##bits##_B##bits##_R##bits##_3PLANE_##kind##_UNORM##pack, "YUV" #kind "_" #bits, one, one, __VA_ARGS__) \
    PLANAR(G##bits##_B##bits##R##bits##_2PLANE_##kind##_UNORM##pack, "YUV" #kind "_" #bits, one, two, __VA_ARGS__)
#define YCBCR(bits, planar_pack, pair_pack, one, two, pair_bytes) \
    BLOCK(G##bits##B##bits##G##bits##R##bits##_422_UNORM##pair_pack, "YUYV_" #bits, pair_bytes, 2, 1, 1) \
    BLOCK(B##bits##G##bits##R##bits##G##bits##_422_UNORM##pair_pack, "UYVY_" #bits, pair_bytes, 2, 1, 1) \
    SUBSAMPLED(bits, planar_pack, one, two, 420, 2, 2) \
    SUBSAMPLED(bits, planar_pack, one, two, 422, 2, 1) \
    SUBSAMPLED(bits, planar_pack, one, two, 444, 1, 1)
#define PADDED(bits, type, vendor, brief) \
    COLOR(R##bits##_##type##_PACK16##vendor, "R" brief, 2) \
    COLOR(R##bits##G##bits##_##type##_2PACK16##vendor, "RG" brief, 4) \
    COLOR(R##bits##G##bits##B##bits##A##bits##_##type##_4PACK16##vendor, "RGBA" brief, 8)

const struct layer_format layer_formats[] = {
    {.id = VK_FORMAT_UNDEFINED,
     .facts = {"unknown", "?", 0, 0, CAP_ASPECT_COLOR | CAP_ASPECT_DEPTH | CAP_ASPECT_STENCIL, {1, 1, 1}}},

    DEPTH(D16_UNORM, "D16", 2, 0, CAP_ASPECT_DEPTH)
    DEPTH(X8_D24_UNORM_PACK32, "D24", 4, 0, CAP_ASPECT_DEPTH)
    DEPTH(D32_SFLOAT, "D32F", 4, 0, CAP_ASPECT_DEPTH)
    DEPTH(S8_UINT, "S8", 1, 0, CAP_ASPECT_STENCIL)
    DEPTH(D16_UNORM_S8_UINT, "D16S8", 2, 1, CAP_ASPECT_DEPTH | CAP_ASPECT_STENCIL)
    DEPTH(D24_UNORM_S8_UINT, "D24S8", 4, 0, CAP_ASPECT_DEPTH | CAP_ASPECT_STENCIL)
    DEPTH(D32_SFLOAT_S8_UINT, "D32FS8", 4, 1, CAP_ASPECT_DEPTH | CAP_ASPECT_STENCIL)

    BITS8(R8G8B8A8, , "RGBA8", 4) BITS8(B8G8R8A8, , "BGRA8", 4) BITS8(A8B8G8R8, _PACK32, "ABGR8", 4)
    BITS8(R8, , "R8", 1) BITS8(R8G8, , "RG8", 2) BITS8(R8G8B8, , "RGB8", 3) BITS8(B8G8R8, , "BGR8", 3)
    BITS16(R16, "R16", 2) BITS16(R16G16, "RG16", 4) BITS16(R16G16B16, "RGB16", 6) BITS16(R16G16B16A16, "RGBA16", 8)
    WIDE(R32, "R32", 4) WIDE(R32G32, "RG32", 8) WIDE(R32G32B32, "RGB32", 12) WIDE(R32G32B32A32, "RGBA32", 16)
    WIDE(R64, "R64", 8) WIDE(R64G64, "RG64", 16) WIDE(R64G64B64, "RGB64", 24) WIDE(R64G64B64A64, "RGBA64", 32)
    FIXED(A2B10G10R10, _PACK32, "RGB10A2", 4) FIXED(A2R10G10B10, _PACK32, "BGR10A2", 4)
    COLOR(B10G11R11_UFLOAT_PACK32, "RG11B10F", 4) COLOR(E5B9G9R9_UFLOAT_PACK32, "RGB9E5", 4)
    COLOR(R4G4_UNORM_PACK8, "RG4", 1)
    COLOR(R4G4B4A4_UNORM_PACK16, "RGBA4", 2) COLOR(B4G4R4A4_UNORM_PACK16, "BGRA4", 2)
    COLOR(A4R4G4B4_UNORM_PACK16, "ARGB4", 2) COLOR(A4B4G4R4_UNORM_PACK16, "ABGR4", 2)
    COLOR(R5G6B5_UNORM_PACK16, "RGB565", 2) COLOR(B5G6R5_UNORM_PACK16, "BGR565", 2)
    COLOR(R5G5B5A1_UNORM_PACK16, "RGB5A1", 2) COLOR(B5G5R5A1_UNORM_PACK16, "BGR5A1", 2)
    COLOR(A1R5G5B5_UNORM_PACK16, "A1RGB5", 2)

    BLOCKS_4X4(BC1_RGB, UNORM, SRGB, 8) BLOCKS_4X4(BC1_RGBA, UNORM, SRGB, 8)
    BLOCKS_4X4(BC2, UNORM, SRGB, 16) BLOCKS_4X4(BC3, UNORM, SRGB, 16)
    BLOCKS_4X4(BC4, UNORM, SNORM, 8) BLOCKS_4X4(BC5, UNORM, SNORM, 16)
    BLOCKS_4X4(BC6H, UFLOAT, SFLOAT, 16) BLOCKS_4X4(BC7, UNORM, SRGB, 16)
    BLOCKS_4X4(ETC2_R8G8B8, UNORM, SRGB, 8) BLOCKS_4X4(ETC2_R8G8B8A1, UNORM, SRGB, 8)
    BLOCKS_4X4(ETC2_R8G8B8A8, UNORM, SRGB, 16)
    BLOCKS_4X4(EAC_R11, UNORM, SNORM, 8) BLOCKS_4X4(EAC_R11G11, UNORM, SNORM, 16)
    ASTC(4, 4) ASTC(5, 4) ASTC(5, 5) ASTC(6, 5) ASTC(6, 6) ASTC(8, 5) ASTC(8, 6) ASTC(8, 8)
    ASTC(10, 5) ASTC(10, 6) ASTC(10, 8) ASTC(10, 10) ASTC(12, 10) ASTC(12, 12)
    TWO_BLOCKS(PVRTC1_2BPP, UNORM, SRGB, _IMG, 8, 8, 4, 1) TWO_BLOCKS(PVRTC1_4BPP, UNORM, SRGB, _IMG, 8, 4, 4, 1)
    TWO_BLOCKS(PVRTC2_2BPP, UNORM, SRGB, _IMG, 8, 8, 4, 1) TWO_BLOCKS(PVRTC2_4BPP, UNORM, SRGB, _IMG, 8, 4, 4, 1)

    PADDED(10X6, UNORM, , "10X6") PADDED(12X4, UNORM, , "12X4")
    YCBCR(8, , , R8_UNORM, R8G8_UNORM, 4)
    YCBCR(10X6, _3PACK16, _4PACK16, R10X6_UNORM_PACK16, R10X6G10X6_UNORM_2PACK16, 8)
    YCBCR(12X4, _3PACK16, _4PACK16, R12X4_UNORM_PACK16, R12X4G12X4_UNORM_2PACK16, 8)
    YCBCR(16, , , R16_UNORM, R16G16_UNORM, 8)

    /* These three changed their names between releases of the headers, but not their numbers. */
#define NUMBERED(number, name, brief, bytes) {.id = (VkFormat)(number), .facts = {name, brief, bytes, 0, CAP_ASPECT_COLOR, {1, 1, 1}}},
    NUMBERED(1000464000, "R16G16_SFIXED5_NV", "RG16_SFIXED5", 4)
    NUMBERED(1000470000, "A1B5G5R5_UNORM_PACK16", "A1BGR5", 2)
    NUMBERED(1000470001, "A8_UNORM", "A8", 1)
#ifdef VK_EXT_texture_compression_astc_3d
    ASTC_3D(3, 3, 3) ASTC_3D(4, 3, 3) ASTC_3D(4, 4, 3) ASTC_3D(4, 4, 4) ASTC_3D(5, 4, 4)
    ASTC_3D(5, 5, 4) ASTC_3D(5, 5, 5) ASTC_3D(6, 5, 5) ASTC_3D(6, 6, 5) ASTC_3D(6, 6, 6)
#endif
#ifdef VK_ARM_format_pack
    PADDED(10X6, UINT, _ARM, "10X6UI") PADDED(12X4, UINT, _ARM, "12X4UI")
    PADDED(14X2, UINT, _ARM, "14X2UI") PADDED(14X2, UNORM, _ARM, "14X2")
    PLANAR(G14X2_B14X2R14X2_2PLANE_420_UNORM_3PACK16_ARM, "YUV420_14X2", R14X2_UNORM_PACK16_ARM, R14X2G14X2_UNORM_2PACK16_ARM, 2, 2)
    PLANAR(G14X2_B14X2R14X2_2PLANE_422_UNORM_3PACK16_ARM, "YUV422_14X2", R14X2_UNORM_PACK16_ARM, R14X2G14X2_UNORM_2PACK16_ARM, 2, 1)
#endif
#ifdef VK_ARM_tensors
    COLOR(R8_BOOL_ARM, "R8_BOOL", 1)
#endif
};
/* clang-format on */

enum { CHROMA_PLANES = VK_IMAGE_ASPECT_PLANE_1_BIT | VK_IMAGE_ASPECT_PLANE_2_BIT };

/* Vertex formats are looked up between draws, so those of Vulkan 1.0 have an index. */
static uint16_t core_formats[VK_FORMAT_ASTC_12x12_SRGB_BLOCK + 1];

__attribute__((constructor)) static void index_core_formats(void)
{
    for (size_t i = 0; i < CAP_COUNT(layer_formats); i++)
        if ((size_t)layer_formats[i].id < CAP_COUNT(core_formats))
            core_formats[layer_formats[i].id] = (uint16_t)i;
}

const struct layer_format *layer_format_of(VkFormat id)
{
    if ((size_t)id < CAP_COUNT(core_formats))
        return &layer_formats[core_formats[id]];
    for (size_t i = 0; i < CAP_COUNT(layer_formats); i++)
        if (layer_formats[i].id == id)
            return &layer_formats[i];
    return &layer_formats[0];
}

const struct layer_format *layer_plane_format(const struct layer_format *format,
                                              VkImageAspectFlags aspect)
{
    if (aspect & CHROMA_PLANES)
        return layer_format_of(format->chroma);
    return aspect & VK_IMAGE_ASPECT_PLANE_0_BIT ? layer_format_of(format->luma) : format;
}

VkExtent3D layer_plane_extent(const struct layer_format *format, VkImageAspectFlags aspect,
                              VkExtent3D extent)
{
    if ((aspect & CHROMA_PLANES) && format->chroma) {
        extent.width /= format->chroma_divisors[0];
        extent.height /= format->chroma_divisors[1];
    }
    return extent;
}

const struct layer_format *layer_buffer_format(const struct layer_format *format,
                                               VkImageAspectFlags aspect)
{
    if (format->facts.bytes && (aspect & VK_IMAGE_ASPECT_STENCIL_BIT))
        return layer_format_of(VK_FORMAT_S8_UINT);
    switch (format->id) {
    case VK_FORMAT_D16_UNORM_S8_UINT:
        return layer_format_of(VK_FORMAT_D16_UNORM);
    case VK_FORMAT_D24_UNORM_S8_UINT:
        return layer_format_of(VK_FORMAT_X8_D24_UNORM_PACK32);
    case VK_FORMAT_D32_SFLOAT_S8_UINT:
        return layer_format_of(VK_FORMAT_D32_SFLOAT);
    default:
        return layer_plane_format(format, aspect);
    }
}
