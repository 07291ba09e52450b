#include "layer/trial/snapshot.h"

#include "capture/blocks.h"

#include <stdlib.h>

static void order_host_buffer(const struct trial_snapshot *snapshot, VkCommandBuffer commands,
                              VkPipelineStageFlags stage, VkAccessFlags access)
{
    const VkBufferMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_BUFFER_MEMORY_BARRIER,
                                           .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                           .dstAccessMask = access,
                                           .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                           .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                           .buffer = snapshot->host.buffer,
                                           .size = VK_WHOLE_SIZE};
    snapshot->trial->below.CmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, stage, 0, 0,
                                              NULL, 1, &barrier, 0, NULL);
}

struct trial_snapshot *trial_snapshot_take(struct layer_trial *trial, VkCommandBuffer commands,
                                           enum cap_trial_output kind, VkImage image,
                                           VkImageLayout layout, VkBufferImageCopy region)
{
    const struct layer_image *facts = layer_image_of(trial->device, image);
    const VkImageSubresourceLayers *part = &region.imageSubresource;
    const struct layer_format *format = layer_buffer_format(facts->format, part->aspectMask);
    const uint8_t *block = format->facts.block;
    uint32_t layers = CAP_MIN(part->layerCount, facts->layers - part->baseArrayLayer);
    struct cap_trial_pixels pixels = {
        .kind = kind,
        .format = format->facts.brief,
        .width = cap_blocks_in(region.imageExtent.width, block[0]),
        .height = cap_blocks_in(region.imageExtent.height, block[1]) *
                  cap_blocks_in(region.imageExtent.depth, block[2]) * layers,
        .pixel_bytes = format->facts.bytes,
    };
    uint64_t row_size = (uint64_t)pixels.width * pixels.pixel_bytes;
    struct trial_snapshot *snapshot = row_size ? calloc(1, sizeof(*snapshot)) : NULL;
    if (snapshot)
        *snapshot = (struct trial_snapshot){.trial = trial, .references = 1, .pixels = pixels};
    if (!snapshot ||
        !layer_host_buffer_init(&snapshot->host, trial->device, row_size * pixels.height)) {
        cap_trial_unhashed(trial->core,
                           row_size ? "memory ran out" : "an image's format is unknown");
        if (snapshot)
            trial_snapshot_release(snapshot);
        return NULL;
    }
    snapshot->pixels.top_row = snapshot->host.mapped;
    snapshot->pixels.stride = (ptrdiff_t)row_size;
    snapshot->has_padding = format->id == VK_FORMAT_X8_D24_UNORM_PACK32;

    region.bufferOffset = region.bufferRowLength = region.bufferImageHeight = 0;
    order_host_buffer(snapshot, commands, VK_PIPELINE_STAGE_TRANSFER_BIT,
                      VK_ACCESS_TRANSFER_WRITE_BIT);
    trial->below.CmdCopyImageToBuffer(commands, image, layout, snapshot->host.buffer, 1, &region);
    order_host_buffer(snapshot, commands, VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_HOST_READ_BIT);
    return snapshot;
}

void trial_snapshot_hash(struct trial_snapshot *snapshot, uint64_t moment)
{
    struct cap_trial_pixels *pixels = &snapshot->pixels;
    pixels->moment = moment;
    for (size_t i = 0; snapshot->has_padding && i < (size_t)pixels->width * pixels->height; i++)
        snapshot->host.mapped[4 * i + 3] = 0;
    cap_trial_output(snapshot->trial->core, pixels);
}

void trial_snapshot_release(struct trial_snapshot *snapshot)
{
    if (--snapshot->references)
        return;
    layer_host_buffer_finish(&snapshot->host, snapshot->trial->device);
    free(snapshot);
}

void trial_release_snapshots(trial_snapshots *snapshots)
{
    while (snapshots->count)
        trial_snapshot_release(snapshots->items[--snapshots->count]);
}
