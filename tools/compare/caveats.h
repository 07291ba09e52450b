/* Why a capture's totals could mislead whoever compares them with a limit, or with another's. */
#pragma once
#include "tools/analysis/capture.h"

/* Each adds sentences that start with `whose`, for g_free(). */

/* Traffic that the model counts may be missing. */
void add_gaps(const struct capture *capture, const char *whose, GPtrArray *sentences);

/* The capture is whole, but a reader should know. */
void add_remarks(const struct capture *capture, const char *whose, GPtrArray *sentences);

/* "vkcube (pid 12, vulkan)". For g_free(). */
char *stream_title(const struct stream *stream);

/* Why some stores cannot be judged, so that the lack of a finding proves nothing. */
void add_blind_spots(const struct stream *stream, const char *whose, GPtrArray *sentences);
