/* The last step of loading a stream: from its gathered passes to figures and estimates. */
#pragma once
#include "tools/analysis/stream.h"

struct stream_doubts {
    const char *blind; /* why any read may be missing; or NULL */
    bool has_unseen_descriptors;
};

void stream_summarize(struct stream *stream, const GPtrArray *programs,
                      struct stream_doubts doubts);
