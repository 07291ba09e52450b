#include "tools/gpu_profiles.h"

#include <glib.h>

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
