/* The last step of loading a stream: from its gathered passes to figures and estimates. */
#pragma once
#include "tools/analysis/stream.h"

struct stream_doubts {
    const char *blind; /* why any read may be missing; or NULL */
    bool has_unseen_descriptors;
};

void stream_summarize(struct stream *stream, const GPtrArray *programs,
                      struct stream_doubts doubts);

/* Notes on a summarized stream that is not what a reader would expect. */
void stream_add_remarks(struct stream *stream, bool has_all_frames);
