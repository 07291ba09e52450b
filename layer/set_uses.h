/* Which descriptor sets a pass used, and with which programs. A command buffer keeps only their
 * handles and a hash of what they hold. The submit reads the descriptors, and only for a list that
 * the queue has not seen: until then, Vulkan lets no set go, and only descriptors of late bindings
 * change. Late images make a set bindless, and late buffers are read at every submit. */
#pragma once
#include "layer/descriptors.h"

struct layer_command_buffer;

enum layer_bind_point { LAYER_GRAPHICS, LAYER_COMPUTE, LAYER_RAYTRACING, LAYER_BIND_POINTS };

struct layer_set_use {
    VkDescriptorSet set; /* null for the pushed descriptors */
    union {
        struct {
            uint32_t program, number;
        };
        uint64_t user;
    };
};

/* Adds them to the open pass, if any. */
void layer_note_uses(struct layer_command_buffer *buffer, enum layer_bind_point point,
                     const struct layer_set_use *uses, uint32_t count);

/* A cap_expander, whose context is the device. */
bool layer_expand_uses(void *device, struct cap_recording *recording,
                       const struct cap_access *accesses, uint32_t count);
