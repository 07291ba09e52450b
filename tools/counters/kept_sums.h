/* What an import's samples add up to in each pass. Finding that takes two more readings of the
 * capture, so it is kept for later reports, as sums/RUN.FILE.tms. The file can always be done
 * without: it counts only for the very capture, import and release that made it. */
#pragma once
#include "tools/import/store.h"

/* Bytes as they are in memory, on their way to the file or from it. */
struct kept_sums {
    char *bytes;
    size_t size, room; /* moved so far, and in all */
    bool is_reading, is_too_large;
};

/* False if there are none that count. Otherwise free `bytes` with g_free(). */
bool kept_sums_read(struct kept_sums *sums, const struct capture *capture,
                    const struct import *import);

/* Fills `data` from sums that were read; else adds it to them, which start as zero. */
void kept_sums_move(struct kept_sums *sums, void *data, size_t size);
void kept_sums_move_flag(struct kept_sums *sums, bool *flag);

/* Silent on failure, which costs later reports only time. Frees the bytes. */
void kept_sums_write(struct kept_sums *sums, const struct capture *capture,
                     const struct import *import);
