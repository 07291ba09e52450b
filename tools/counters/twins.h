/* Over Zink or ANGLE, a process has two streams that show the same work. Samples go to only one of
 * them, since each would otherwise get a part. */
#pragma once
#include "tools/analysis/capture.h"

/* The stream that gets the samples in place of the one at `index`; or NULL. Render stages come
 * before GPU times, and GL before Vulkan. `is_staged` is by stream, or NULL. */
const struct stream *preferred_twin(const struct capture *capture, guint index,
                                    const bool *is_staged);
