#include "tools/analysis/gpu_profiles.h"

#include <glib.h>

#define MALI .brands = "Mali Immortalis", .merged_attachments = 8, .overflow = "shrinks the tiles"
#define POWERVR .tile_size = 32, .overflow = "spills to memory, at a cost that is not counted"

/* clang-format off */
const struct gpu_profile gpu_profiles[] = {
    {"mali-g71", MALI, .models = "G71",
     .tile_size = 16, .color_bits = 128, .compression = GPU_COMPRESSION_NOT_IN_VULKAN},
    {"mali-g76", MALI, .models = "G31 G51 G52 G72 G76",
     .tile_size = 16, .color_bits = 256, .compression = GPU_COMPRESSES_COMMON_FORMATS},
    {"mali-g78", MALI, .models = "G57 G68 G77 G78 G78AE",
     .tile_size = 16, .color_bits = 256, .compression = GPU_COMPRESSES_UP_TO_32_BITS},
    {"mali-g710", MALI, .models = "G310 G510 G610 G615 G710 G715",
     .tile_size = 32, .color_bits = 256, .compression = GPU_COMPRESSES_UP_TO_32_BITS,
     .caveat = "the compression rules are the G77's, and this GPU may compress more"},
    {"mali-g720", MALI, .models = "G620 G625 G720 G725 G925 G1",
     .tile_size = 32, .color_bits = 256, .compression = GPU_COMPRESSES_UP_TO_32_BITS,
     .caveat = "the compression rules are the G77's, and this GPU may compress more"},
    {"adreno", .brands = "Adreno",
     .caveat = "the driver may render a pass directly to memory, where traffic follows overdraw"},
    {"powervr", POWERVR, .brands = "PowerVR", .color_bits = 128,
     .caveat = "some cores hold 256 bits a pixel; for those, use --gpu powervr-256"},
    {"powervr-256", POWERVR, .brands = "", .color_bits = 256},
    {0},
};
/* clang-format on */

/* Whether a word of `text` is among `words`, in any case. */
static bool has_word(const char *text, const char *words)
{
    g_auto(GStrv) found = g_strsplit_set(text, " -(),", -1);
    g_auto(GStrv) wanted = g_strsplit(words, " ", -1);
    for (char **word = found; *word; word++)
        for (char **other = wanted; *other; other++)
            if (g_ascii_strcasecmp(*word, *other) == 0)
                return true;
    return false;
}

const struct gpu_profile *gpu_profile_for(const char *name)
{
    const struct gpu_profile *match = NULL;
    unsigned matches = 0;
    for (const struct gpu_profile *gpu = gpu_profiles; gpu->name; gpu++) {
        if (g_ascii_strcasecmp(name, gpu->name) == 0)
            return gpu;
        if (has_word(name, gpu->brands) && (!gpu->models || has_word(name, gpu->models))) {
            match = gpu;
            matches++;
        }
    }
    return matches == 1 ? match : NULL;
}

const char *gpu_compression_blocker(uint32_t image_traits)
{
    static const struct {
        uint32_t traits;
        const char *phrase;
    } blockers[] = {
        {CAP_IMAGE_STORAGE, "storage usage"},
        {CAP_IMAGE_MUTABLE_FORMAT, "the mutable format flag"},
        {CAP_IMAGE_ALIAS, "the alias flag"},
        {CAP_IMAGE_LINEAR, "tiling other than optimal"},
        {CAP_IMAGE_TRANSIENT, "transient usage"},
        {CAP_IMAGE_1D | CAP_IMAGE_3D, "a type other than 2D"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(blockers); i++)
        if (image_traits & blockers[i].traits)
            return blockers[i].phrase;
    return NULL;
}

bool gpu_compresses_format(const struct gpu_profile *gpu, const struct cap_format *format)
{
    static const char *const common[] = {
        "R8",         "RG8",        "RGB8",   "BGR8",  "RGBA8", "BGRA8",  "ABGR8",  "RGBA8_SRGB",
        "BGRA8_SRGB", "ABGR8_SRGB", "RGB565", "RGBA4", "BGRA4", "RGB5A1", "BGR5A1", "A1RGB5",
        "RGB10A2",    "BGR10A2",    "D16",    "D24S8", "D32F",  NULL};
    if (gpu->compression == GPU_COMPRESSES_COMMON_FORMATS)
        return g_strv_contains(common, format->brief);
    return gpu->compression == GPU_COMPRESSES_UP_TO_32_BITS && format->block[0] == 1 &&
           format->bytes > 0 && format->bytes + format->stencil_bytes <= 4;
}
