/* What the Vulkan workload draws with: textures, descriptor sets and pipelines. */
#pragma once
#include "tests/null_driver/client/client.h"

enum { FRAMES_IN_FLIGHT = 2 };

/* The client gets the layouts that the settings call for. */
void materials_create(struct client *client, VkRenderPass render_pass);
void materials_destroy(void);

/* Once the GPU has finished the frame that was FRAMES_IN_FLIGHT earlier. */
void materials_begin_frame(int number);

/* Records some of a pass's draws, with all the state that they need. */
void materials_draw(VkCommandBuffer commands, uint32_t size, int pass, int first, int end);
