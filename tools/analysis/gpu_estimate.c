#include "tools/analysis/gpu_estimate.h"

#include "capture/traffic.h"

#include <glib.h>

/* The lowest ratio of measured to plain bytes that Arm's published counters show. */
#define BEST_COMPRESSION 0.46

static uint64_t add(uint64_t a, uint64_t b)
{
    uint64_t sum = 0;
    return g_uint64_checked_add(&sum, a, b) ? sum : CAP_UNKNOWN;
}

/* Reports hold signed 64-bit numbers, and only a damaged capture comes near their limit. */
static uint64_t scale(uint64_t bytes, double factor)
{
    double scaled = (double)bytes * factor + 0.5;
    return bytes != CAP_UNKNOWN && scaled < 9e18 ? (uint64_t)scaled : CAP_UNKNOWN;
}

void gpu_bytes_add(struct gpu_bytes *sum, const struct gpu_bytes *part)
{
    sum->tile_rounded = add(sum->tile_rounded, part->tile_rounded);
    sum->unmerged = add(sum->unmerged, part->unmerged);
    sum->least = add(sum->least, part->least);
    sum->most = add(sum->most, part->most);
}

struct gpu_bytes gpu_bytes_scaled(const struct gpu_bytes *bytes, double factor)
{
    return (struct gpu_bytes){scale(bytes->tile_rounded, factor), scale(bytes->unmerged, factor),
                              scale(bytes->least, factor), scale(bytes->most, factor)};
}

static uint32_t samples_on_chip(const struct cap_attachment *attachment)
{
    return MAX(attachment->samples, attachment->chip_samples);
}

static bool takes_color_storage(const struct cap_attachment *attachment)
{
    return (attachment->use == CAP_USE_COLOR || attachment->use == CAP_USE_INPUT) &&
           (attachment->format->aspects & CAP_ASPECT_COLOR);
}

static uint64_t color_bits(const struct cap_target *target)
{
    uint64_t bits = 0;
    for (uint32_t i = 0; i < target->attachment_count; i++) {
        const struct cap_attachment *attachment = &target->attachments[i];
        if (!takes_color_storage(attachment))
            continue;
        if (attachment->format->bytes == 0)
            return CAP_UNKNOWN;
        bits += UINT64_C(8) * attachment->format->bytes * samples_on_chip(attachment);
    }
    return bits;
}

static const char *merge_blocker(const struct gpu_profile *gpu, const struct cap_target *target,
                                 uint64_t bits)
{
    uint32_t colors = 0, fewest_samples = UINT32_MAX, most_samples = 0;
    for (uint32_t i = 0; i < target->attachment_count; i++) {
        const struct cap_attachment *attachment = &target->attachments[i];
        colors += takes_color_storage(attachment);
        if (attachment->use != CAP_USE_RESOLVE) {
            fewest_samples = MIN(fewest_samples, samples_on_chip(attachment));
            most_samples = MAX(most_samples, samples_on_chip(attachment));
        }
    }
    if (target->traits & CAP_TRAIT_SUBPASS_AFTER_RESOLVE)
        return "a subpass follows a resolve";
    if (target->traits & CAP_TRAIT_SUBPASS_DEPTHS_DIFFER)
        return "the depth attachment changes";
    if (fewest_samples < most_samples)
        return "the sample counts differ";
    if (colors > gpu->merged_attachments)
        return "there are too many colour and input attachments";
    if (bits != CAP_UNKNOWN && bits > gpu->color_bits)
        return "the colour does not fit in a tile";
    return NULL;
}

/* How much a span grows on a grid of tiles that starts at the image's corner. */
static double growth(uint64_t start, uint64_t length, uint64_t tile)
{
    uint64_t tiles = (start + length + tile - 1) / tile - start / tile;
    return length ? (double)(tiles * tile) / (double)length : 1;
}

static struct cap_attachment in_whole_tiles(struct cap_attachment attachment, uint32_t tile)
{
    const struct cap_rect *area = &attachment.area;
    attachment.pixels = scale(attachment.pixels, growth(area->x, area->width, tile) *
                                                     growth(area->y, area->height, tile));
    return attachment;
}

static uint64_t moved_bytes(const struct cap_attachment *attachment)
{
    struct cap_traffic traffic = cap_attachment_traffic(attachment);
    return traffic.unknown ? CAP_UNKNOWN : cap_traffic_total(&traffic);
}

static bool is_handed_on(const struct cap_attachment *attachment)
{
    return (attachment->traits & CAP_READ_AS_INPUT) && attachment->use != CAP_USE_INPUT;
}

/* Without merging, what one subpass hands to another is written, unless it is stored anyway, and
 * read back. */
static uint64_t handover_bytes(const struct cap_attachment *attachment)
{
    if (!is_handed_on(attachment))
        return 0;
    struct cap_attachment reread = *attachment;
    reread.samples = (uint16_t)samples_on_chip(attachment);
    reread.load = CAP_LOAD_MEMORY;
    reread.stencil_load = CAP_LOAD_NONE;
    reread.store = CAP_STORE_MEMORY;
    if (!(attachment->format->aspects & (CAP_ASPECT_COLOR | CAP_ASPECT_DEPTH))) {
        reread.stencil_load = CAP_LOAD_MEMORY;
        reread.stencil_store = CAP_STORE_MEMORY;
    }
    uint64_t bytes = moved_bytes(&reread);
    struct cap_traffic plain = cap_attachment_traffic(attachment);
    return bytes == CAP_UNKNOWN ? bytes : bytes - plain.store_bytes - plain.resolve_bytes;
}

static bool can_compress(const struct gpu_profile *gpu, const struct cap_attachment *attachment,
                         uint32_t image_traits)
{
    return attachment->samples == 1 && attachment->memory != CAP_MEMORY_BUFFER &&
           attachment->memory != CAP_MEMORY_TRANSIENT && !gpu_compression_blocker(image_traits) &&
           gpu_compresses_format(gpu, attachment->format);
}

static bool knows_compression(const struct gpu_profile *gpu, enum cap_api api)
{
    return gpu->compression == GPU_COMPRESSION_NOT_IN_VULKAN
               ? api == CAP_API_VULKAN
               : gpu->compression != GPU_COMPRESSION_UNKNOWN;
}

struct gpu_estimate gpu_estimate(const struct gpu_profile *gpu, enum cap_api api,
                                 const struct cap_target *target, const uint32_t *image_traits)
{
    bool renders = target->operation == CAP_OP_RENDER;
    struct gpu_estimate estimate = {.color_bits = renders ? color_bits(target) : CAP_UNKNOWN};
    if (cap_target_traffic(target).unknown) {
        estimate.bytes = GPU_BYTES_UNKNOWN;
        return estimate;
    }
    bool has_subpasses = target->traits & CAP_TRAIT_SUBPASSES, hands_on = false;
    if (has_subpasses && gpu->merged_attachments)
        estimate.merge_blocker = merge_blocker(gpu, target, estimate.color_bits);

    for (uint32_t i = 0; i < target->attachment_count; i++) {
        struct cap_attachment attachment = target->attachments[i];
        if (renders && gpu->tile_size)
            attachment = in_whole_tiles(attachment, gpu->tile_size);
        struct gpu_bytes part = {
            .tile_rounded = moved_bytes(&attachment),
            .unmerged = estimate.merge_blocker ? handover_bytes(&attachment) : 0,
        };
        part.most = add(part.tile_rounded, part.unmerged);
        bool compressed = can_compress(gpu, &attachment, image_traits[i]);
        part.least = compressed ? scale(part.most, BEST_COMPRESSION) : part.most;
        gpu_bytes_add(&estimate.bytes, &part);
        hands_on |= is_handed_on(&attachment);
    }

    if (!gpu->tile_size)
        estimate.bytes.tile_rounded = CAP_UNKNOWN;
    if (!knows_compression(gpu, api))
        estimate.bytes.least = estimate.bytes.most = CAP_UNKNOWN;
    bool merges =
        gpu->merged_attachments && !estimate.merge_blocker && estimate.color_bits != CAP_UNKNOWN;
    /* Captures do not say which subpasses share an attachment that is not an input. */
    if (has_subpasses && !merges && !(estimate.merge_blocker && hands_on))
        estimate.bytes.unmerged = CAP_UNKNOWN;
    return estimate;
}
