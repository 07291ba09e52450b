/* Traffic beyond attachments. Every figure is CAP_UNKNOWN where it cannot be known. */
#pragma once
#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

struct pass;

struct estimate {
    uint64_t attribute_bytes, vertex_output_bytes; /* outputs are written, and read back again */
    uint64_t texture_bytes, writable_bytes;
};

struct texture_use {
    uint32_t width, height;
};

/* How a shader samples textures that are filled once. Each is the largest such texture, if any. */
struct sampling {
    struct texture_use without_mipmaps, trilinear, anisotropic;
    uint32_t textures, trilinear_textures; /* counts, which include render targets */
};

/* Fills in the estimates and sampling of a reduced pass and of its shaders. `follows_all` says
 * that the capture shows every descriptor. */
void estimate_pass(struct pass *pass, const GPtrArray *programs, bool follows_all);

/* Unknown if either is. */
uint64_t estimate_sum(uint64_t a, uint64_t b);
