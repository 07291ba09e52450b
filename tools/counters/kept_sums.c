#include "tools/counters/kept_sums.h"

#include "capture/files.h"
#include "capture/hash.h"
#include "tools/files.h"

#include <string.h>

enum { LARGEST_FILE = 64 << 20 };

/* For g_free(). */
static char *file_of(const struct import *import)
{
    const char *name = import_name(import);
    return g_strdup_printf("sums/%.*s.tms", (int)(strlen(name) - strlen(IMPORT_SUFFIX)), name);
}

/* Of the bytes, and of all that they were made from: a capture can grow, or gain a stream. */
static uint64_t checksum(const struct kept_sums *sums, size_t size, const struct capture *capture,
                         const struct import *import)
{
    uint64_t hash = cap_hash_mix(XXH3_64bits(TILEMETER_VERSION, strlen(TILEMETER_VERSION)),
                                 (uint64_t)import->imported_us);
    for (guint i = 0; i < capture->streams->len; i++) {
        const struct stream *stream = capture->streams->pdata[i];
        const uint64_t facts[] = {stream->process.pid, stream->process.started_ns,
                                  stream->executions,  stream->all_frames,
                                  stream->passes->len, stream->timed.start_ns,
                                  stream->timed.end_ns};
        hash = cap_hash_mix(hash, XXH3_64bits(facts, sizeof(facts)));
    }
    return cap_hash_mix(hash, XXH3_64bits(sums->bytes, size));
}

bool kept_sums_read(struct kept_sums *sums, const struct capture *capture,
                    const struct import *import)
{
    g_autofree char *file = file_of(import);
    uint64_t stated;
    *sums = (struct kept_sums){.is_reading = true};
    sums->bytes = read_whole(cap_files_open(capture->directory, file), LARGEST_FILE, &sums->room);
    if (sums->bytes && sums->room >= sizeof(stated)) {
        sums->room -= sizeof(stated);
        memcpy(&stated, sums->bytes + sums->room, sizeof(stated));
        if (stated == checksum(sums, sums->room, capture, import))
            return true;
    }
    g_free(sums->bytes);
    return false;
}

void kept_sums_move(struct kept_sums *sums, void *data, size_t size)
{
    sums->is_too_large |= size > (sums->is_reading ? sums->room : LARGEST_FILE) - sums->size;
    if (sums->is_too_large || size == 0)
        return;
    if (size > sums->room - sums->size)
        sums->bytes = g_realloc(sums->bytes, sums->room = 2 * (sums->size + size));
    if (sums->is_reading)
        memcpy(data, sums->bytes + sums->size, size);
    else
        memcpy(sums->bytes + sums->size, data, size);
    sums->size += size;
}

void kept_sums_move_flag(struct kept_sums *sums, bool *flag)
{
    uint8_t byte = *flag;
    kept_sums_move(sums, &byte, 1);
    *flag = byte != 0;
}

void kept_sums_write(struct kept_sums *sums, const struct capture *capture,
                     const struct import *import)
{
    g_autofree char *file = file_of(import);
    uint64_t stated = checksum(sums, sums->size, capture, import);
    kept_sums_move(sums, &stated, sizeof(stated));
    if (!sums->is_too_large)
        cap_files_replace(capture->directory, file, sums->bytes, sums->size);
    g_free(sums->bytes);
}
