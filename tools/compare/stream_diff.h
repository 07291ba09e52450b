/* What changed between two streams. */
#pragma once
#include "tools/compare/diff.h"

/* Either stream may be NULL. */
struct stream_diff *stream_diff_new(const struct stream *before, const struct stream *after);
void stream_diff_free(void *object);
