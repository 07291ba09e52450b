/* What a draw or dispatch reads and writes beyond its attachments. */
#pragma once
#include "gles-shim/context.h"

/* The last step of catching up with `context->stale`, which it clears. Adds the textures and images
 * on the units that the programs use to the open pass. Takes no lock. */
void shim_note_draw_accesses(struct shim_context *context);

/* Also storage buffers, for which it asks the driver. */
void shim_note_dispatch_accesses(struct shim_context *context, struct cap_recording *recording,
                                 const struct shim_in_use *in_use);
