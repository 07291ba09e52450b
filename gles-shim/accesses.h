/* What a draw or dispatch reads and writes beyond its attachments. */
#pragma once
#include "gles-shim/context.h"

/* Adds the textures and images on the units that the programs use. Takes no lock. */
void shim_note_accesses(struct shim_context *context, struct cap_recording *recording,
                        const struct shim_in_use *in_use);

/* Asks the driver, so it is for dispatches only. */
void shim_note_storage_buffers(struct shim_context *context, struct cap_recording *recording,
                               const struct shim_in_use *in_use);
