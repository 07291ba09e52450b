#include "tools/counters/twins.h"

static bool lies_above(const struct stream *gl, const struct stream *vulkan)
{
    return gl->process.pid == vulkan->process.pid && vulkan->process.api == CAP_API_VULKAN &&
           stream_runs_on_vulkan(gl);
}

const struct stream *preferred_twin(const struct capture *capture, guint index,
                                    const bool *is_staged)
{
    const struct stream *stream = capture->streams->pdata[index];
    if (is_staged && is_staged[index])
        return NULL;
    for (guint i = 0; i < capture->streams->len; i++) {
        const struct stream *other = capture->streams->pdata[i];
        if (is_staged && is_staged[i] ? lies_above(other, stream) || lies_above(stream, other)
                                      : lies_above(other, stream) && other->timed.end_ns)
            return other;
    }
    return NULL;
}
