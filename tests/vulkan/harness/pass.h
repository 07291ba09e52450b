/* Render passes, described once and recorded through any of the ways Vulkan offers. */
#pragma once
#include "tests/vulkan/harness/gpu.h"

enum { MAX_ATTACHMENTS = 6, MAX_SUBPASSES = 3 };

enum pass_api { DYNAMIC_RENDERING, RENDER_PASS_2, IMAGELESS_FRAMEBUFFER, RENDER_PASS_1, PASS_APIS };

/* A load and a store operation. SCRAP and DISCARD are the two DONT_CAREs. */
enum operations {
    DEFAULT_OPERATIONS, /* CLEAR_STORE; for stencil, whatever depth does */
    CLEAR_STORE,
    CLEAR_DISCARD,
    LOAD_STORE,
    LOAD_DISCARD,
    LOAD_NONE,
    SCRAP_STORE,
    SCRAP_DISCARD,
    NONE_NONE,
};

#define SUBPASS(index) (1U << (index))

struct attachment {
    const struct image *image; /* its format decides between colour and depth/stencil */
    enum operations ops, stencil_ops;
    const VkClearValue *clear; /* read when the pass begins; NULL for a fixed one */
    const struct image *resolve;
    enum operations resolve_ops; /* in a render pass; SCRAP_STORE by default */
    /* Sets of SUBPASS(). With neither, the first subpass writes it, unless it is `unused`. */
    unsigned written_in, read_in;
    bool unused;
    bool depth_only; /* dynamic rendering: leave the stencil aspect unbound */
};

struct pass_info {
    enum pass_api api;
    struct attachment attachments[MAX_ATTACHMENTS];
    VkRect2D area;            /* empty for all of the first attachment */
    uint32_t layers;          /* 0 for one */
    uint32_t view_mask;       /* of every subpass */
    uint32_t on_chip_samples; /* multisampled rendering to single-sample images */
    bool has_no_pipelines;    /* for pass_draw */
};

struct pass {
    struct gpu *gpu;
    struct pass_info info;
    uint32_t attachment_count, subpass_count;
    VkExtent2D extent;
    VkRenderPass render_pass;
    VkFramebuffer framebuffer;
    VkPipeline pipelines[MAX_SUBPASSES]; /* for pass_draw */
};

#define PASS(gpu, ...) pass_create(gpu, (struct pass_info){__VA_ARGS__})
const struct pass *pass_create(struct gpu *gpu, struct pass_info info);
/* A pass that clears and stores a new RGBA8 image. */
const struct pass *plain_pass(struct gpu *gpu, enum pass_api api, uint32_t width, uint32_t height);

/* With a render pass, only VK_RENDERING_CONTENTS_SECONDARY_COMMAND_BUFFERS_BIT has a meaning. */
void pass_begin(const struct pass *pass, VkCommandBuffer commands, VkRenderingFlags flags);
void pass_next_subpass(const struct pass *pass, VkCommandBuffer commands, VkRenderingFlags flags);
void pass_suspend(const struct pass *pass, VkCommandBuffer commands); /* ends without a barrier */
void pass_end(const struct pass *pass, VkCommandBuffer commands);
void pass_bind(const struct pass *pass, VkCommandBuffer commands, uint32_t subpass);
/* Binds the first subpass's pipeline and makes that many draws of three vertices. */
void pass_draw(const struct pass *pass, VkCommandBuffer commands, uint32_t draws);
/* The whole pass, with one draw in each subpass. */
void pass_record(const struct pass *pass, VkCommandBuffer commands);
#define RENDER(gpu, ...) pass_record(PASS(gpu, __VA_ARGS__), (gpu)->commands)
/* The whole pass around one command, in the device's own command buffer. */
#define IN_PASS(pass, command) \
    (pass_begin(pass, (pass)->gpu->commands, 0), (command), pass_end(pass, (pass)->gpu->commands))

/* How a secondary command buffer continues a pass. */
struct continuation {
    uint32_t subpass;
    VkRenderingFlags flags; /* those of pass_begin that suspend or resume */
    VkCommandBufferUsageFlags usage;
};

#define SECONDARY(pass, ...) pass_secondary(pass, (struct continuation){__VA_ARGS__})
VkCommandBuffer pass_secondary(const struct pass *pass, struct continuation continuation);

/* What a pipeline or a secondary command buffer must know of a subpass. */
struct subpass_formats {
    uint32_t color_count;
    VkFormat colors[MAX_ATTACHMENTS], depth, stencil;
    VkSampleCountFlagBits samples;
    bool writes_depth;
};

struct subpass_formats pass_formats(const struct pass *pass, uint32_t subpass);

/* Shared by the two ways to render. */
VkAttachmentLoadOp load_op_of(const struct attachment *attachment, VkImageAspectFlags aspect);
VkAttachmentStoreOp store_op_of(const struct attachment *attachment, VkImageAspectFlags aspect);
VkClearValue clear_value_of(const struct attachment *attachment);
VkMultisampledRenderToSingleSampledInfoEXT on_chip_samples_of(const struct pass *pass);
void render_pass_create(struct pass *pass);
void render_pass_begin(const struct pass *pass, VkCommandBuffer commands,
                       VkSubpassContents contents);
