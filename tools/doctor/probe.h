/* Tries a driver in a process of its own, with or without our interposers, so that neither a crash
 * nor a hang reaches the caller. */
#pragma once
#include "tools/analysis/capture.h"

#include <jansson.h>

enum probe_job { PROBE_LIST_VULKAN, PROBE_VULKAN, PROBE_GLES, PROBE_JOBS };

enum probe_mode {
    PROBE_BARE,
    PROBE_LAUNCHED, /* as by `tilemeter run --counters list` */
    PROBE_IMPLICIT, /* as by TILEMETER=1 */
};

enum { PROBE_DEFAULT_SECONDS = 30 };

struct probe_request {
    enum probe_job job;
    unsigned device; /* for PROBE_VULKAN */
    enum probe_mode mode;
    unsigned seconds;
};

struct probe {
    json_t *facts; /* as in subject.h; never NULL */
    char *failure; /* NULL if the job was done */
    bool died;     /* it crashed or hung, rather than saying that it failed */
    char *said;    /* the last line on its standard error, or "" */

    struct capture *capture; /* NULL if nothing was recorded */
    json_t *offers;          /* see counter_list.h; NULL likewise */
    char *directory;
};

struct probe probe_run(struct probe_request request);
void probe_clear(struct probe *probe);

typedef struct probe Probe; /* for g_auto() */
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Probe, probe_clear)

/* The other side: what `tilemeter doctor --probe WHAT` does. Returns the exit status. */
int probe_serve(const char *what);
