/* Shows a stream in Arm Streamline while it is recorded. It reads the bytes that go to the file, on
 * the thread that writes them, so the app's threads do nothing for it. Not thread-safe. */
#pragma once
#include "capture/settings.h"

struct cap_annotator;

/* NULL if memory ran out. It lasts as long as the process. */
struct cap_annotator *cap_annotator_new(const struct cap_settings *settings);

/* The next whole blocks of the file, from its start; there may be none. */
void cap_annotator_feed(struct cap_annotator *annotator, const uint8_t *bytes, size_t size);
