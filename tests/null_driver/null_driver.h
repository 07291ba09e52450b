/* tests/null_driver/null_driver.h: what a test or benchmark may know about the null driver.
 *
 * The driver draws nothing. It executes only queries, events and buffer fills, at once, inside the
 * submit. Its GPU clock ticks with CLOCK_MONOTONIC, and each command moves its queue's time on by a
 * fixed cost, so the timestamps of a busy queue lie in the host's future. Every pipeline statistic
 * counts those costs.
 *
 * Misuse that a real driver would punish is reported on stderr, after NULL_DRIVER_COMPLAINT.
 *
 * These variables are read once, when the driver is loaded:
 *
 *   NULL_DRIVER_TRACE=FILE        append a line for each call of interest; commands appear when
 *                                 they execute, with those of secondary buffers in place
 *   NULL_DRIVER_HIDE=NAMES        extensions, functions and features not to offer, between commas
 *   NULL_DRIVER_STEADY=1          durations are exactly the costs below, without jitter, and a
 *                                 submit takes that long, so no timestamp lies in the future
 *   NULL_DRIVER_VENDOR=ID         vendorID (0)
 *   NULL_DRIVER_PERIOD=NS         timestampPeriod (1)
 *   NULL_DRIVER_BITS=N            timestampValidBits (64)
 *   NULL_DRIVER_WRAP_MS=MS        the GPU clock passes zero this long after it is first read
 *   NULL_DRIVER_HANG_AFTER=N      the GPU finishes N submits and never another
 *   NULL_DRIVER_FAIL=NAME         that function runs out of memory, or that extension is refused
 *   NULL_DRIVER_SHARE_HANDLES=1   live objects with equal contents have the same handle
 *   NULL_DRIVER_THREADS=1         vkQueueSubmit leaves its work to a thread of the queue, which
 *                                 heeds a batch's first timeline wait and signal
 */
#pragma once
#include <stdbool.h>
#include <vulkan/vulkan_core.h>

#define NULL_DRIVER_DEVICE_NAME "Null GPU"
#define NULL_DRIVER_COMPLAINT "null driver: "

/* Costs, in ticks. */
enum {
    NULL_TICKS_PER_SEGMENT = 20000, /* beginning or resuming a render pass */
    NULL_TICKS_PER_VERTEX = 100,    /* vkCmdDraw and vkCmdDrawIndexed */
    NULL_TICKS_PER_COMMAND = 4000,  /* any other draw, dispatch, trace or transfer */
};

/* If the program exports this, the GPU calls it as it spends ticks on the app's commands. False
 * loses the device. */
__attribute__((visibility("default"))) bool null_driver_work(uint64_t ticks);

/* VK_KHR_performance_query has these counters, for work of T ticks:
 *
 *   Tile bytes   2 T        only on the graphics family, and only outside a render pass
 *   Ticks        T          Rival      T, but never in one pass with Ticks
 *   Debt         -T         Deep debt  -T * 2^32
 *   Busy         T / 1024   Heat       T + 1/4
 *   Whole        only for whole command buffers
 *
 * The untimed and transfer families have none. Results cannot be copied by the GPU. */

enum null_family {
    NULL_FAMILY_GRAPHICS, /* can be protected */
    NULL_FAMILY_COMPUTE,
    NULL_FAMILY_TRANSFER, /* has timestamps, but cannot reset or copy queries */
    NULL_FAMILY_UNTIMED,  /* graphics and compute, with timestampValidBits 0 */
    NULL_FAMILY_COUNT
};
enum { NULL_QUEUES_PER_FAMILY = 4, NULL_SWAPCHAIN_IMAGES = 3, NULL_KEY_BYTES = 16 };

/* An extension that no header knows, with one structure and two functions. */
#define NULL_PRIVATE_EXTENSION "VK_NULL_private"
#define NULL_STRUCTURE_TYPE_PROBE ((VkStructureType)1999999000)

/* In any chain, this is traced as "probe FUNCTION VALUE". */
struct null_probe {
    VkStructureType sType;
    const void *pNext;
    uint32_t value;
    VkResult result; /* on the first batch of a submit: fail with this, and execute nothing */
};

typedef void(VKAPI_PTR *PFN_vkCmdPrivateNULL)(VkCommandBuffer buffer, uint32_t value);
/* Returns value + 1. */
typedef uint32_t(VKAPI_PTR *PFN_vkGetPhysicalDevicePrivateNULL)(VkPhysicalDevice gpu,
                                                                uint32_t value);
