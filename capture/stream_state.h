/* The inside of a stream, shared by stream.c (what is recorded), stream_life.c (the thread, fork
 * and exit) and stream_write.c (the files). */
#pragma once
#include "capture/encoder.h"
#include "capture/file_thread.h"
#include "capture/map.h"
#include "capture/remote.h"
#include "capture/stream.h"
#include "capture/streamline/annotator.h"
#include "capture/ticker.h"

struct cap_shader_dump {
    struct cap_shader_dump *next;
    struct cap_shader shader;
    size_t size;
    char code[];
};

/* Locks are taken in the order: life (global), `pollers_lock`, a front end's, a trial's,
 * `lock`. */
struct cap_stream {
    struct cap_settings settings;
    struct cap_process process;
    struct cap_ticker ticker;
    struct cap_trial *trial;     /* or NULL */
    struct cap_sampler *sampler; /* changes only while there are no users */

    /* The thread's. */
    struct cap_file_thread file_thread;
    uint32_t header_size;
    bool created;
    bool taken_has_ended, file_has_ended; /* with an end record: `writing`, and the file */
    char path[PATH_MAX];
    cap_bytes writing;
    struct cap_remote remote;
    struct cap_annotator *annotator; /* NULL without --streamline */

    _Atomic bool stopped;         /* by trouble, or because this is a forked child's copy */
    _Atomic bool exit_called;     /* the next poll is the last */
    _Atomic bool exiting;         /* there may be no later tick */
    _Atomic uint64_t frame;       /* the one in progress */
    _Atomic uint64_t frame_limit; /* the first that is not recorded; a host can lower it */
    _Atomic uint32_t users;
    bool inherited;
    struct cap_stream *next_inherited;

    pthread_mutex_t pollers_lock;
    struct cap_poller *pollers;

    pthread_mutex_t lock; /* guards the rest, and additions to `known` */
    struct cap_map known; /* hashes of shaders, programs, devices and texts, to their numbers */
    uint32_t devices, programs, counter_sets;
    struct cap_shader_dump *dumps, **dumps_end;
    size_t dump_bytes;
    struct cap_pendings pendings;
    bool ended;       /* the last record is an end record */
    bool at_boundary; /* no pass has run since a frame boundary */
    struct cap_encoder encoder;
};

/* Warns, the first time, and records no more. */
void cap_stream_stop(struct cap_stream *stream, const char *why);

/* For the stream's thread. Writes what there is, and returns true if shaders are left over. */
bool cap_stream_write(struct cap_stream *stream);

/* Likewise, once stopped. A file that had its end before the trouble would pass for complete. This
 * needs no space on the disk. */
void cap_stream_withdraw_end(struct cap_stream *stream);

/* Once, before the stream is used. Does nothing unless the settings name a plan. */
void cap_stream_start_trial(struct cap_stream *stream);
