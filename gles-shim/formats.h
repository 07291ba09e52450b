/* The sizes of GL's formats. Pure functions, whose results are never NULL and live for ever. */
#pragma once
#include "capture/pass.h"
#include "gles-shim/gl.h"

enum { SHIM_RED = 1, SHIM_GREEN = 2, SHIM_BLUE = 4, SHIM_ALPHA = 8, SHIM_RGBA = 15 };

struct shim_format {
    GLenum id;
    uint8_t channels; /* of colour */
    struct cap_format facts;
};

extern const struct shim_format shim_formats[];
extern const size_t shim_format_count;
extern const struct shim_format shim_unknown_format;

/* `type` chooses the size of an unsized internal format, and is 0 where a call has none. */
const struct shim_format *shim_format_of(GLenum internal_format, GLenum type);

/* Pixels in a buffer or in the app's memory. */
const struct cap_format *shim_pixel_format(GLenum format, GLenum type);

/* The buffers of a surface, from its configuration's bits. */
const struct shim_format *shim_color_format(int red, int green, int alpha);
const struct shim_format *shim_depth_stencil_format(int depth, int stencil);
