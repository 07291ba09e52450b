/* Transfers whose source is a framebuffer. As in transfers.h, each comes before the app's call. */
#pragma once
#include "gles-shim/context.h"

/* Makes the plan a copy from the read framebuffer. Returns the area; if that is empty, it is none.
 */
struct cap_rect shim_plan_framebuffer_read(struct shim_context *context, struct shim_box box,
                                           unsigned aspects);

/* The corners are x0, y0, x1 and y1. */
void shim_plan_blit(struct shim_context *context, const struct shim_framebuffer *from,
                    const struct shim_framebuffer *to, const GLint from_corners[4],
                    const GLint to_corners[4], GLbitfield mask);
