/* A stand-in for gatord, which decodes what it is sent. */
#pragma once
#include "tests/support/test.h"

struct listener {
    int socket;
    uint16_t port;
};

/* Each holds its address, and refuses connections until listener_listen(). */
struct listener listener_on_free_port(void);
struct listener listener_on_unix_socket(void);
void listener_listen(struct listener listener);

struct job {
    int64_t track, start_ns, duration_ns;
    char text[128];
};

/* Only the first jobs are kept. */
struct heard {
    uint32_t process, markers, tracks, job_count;
    char view[128], last_marker[128];
    int64_t first_counter, totals[3];
    struct job jobs[8];
};

/* Decodes all that has arrived. A message may be cut off at the end only if `may_be_cut`. */
struct heard listener_hear(int connection, bool may_be_cut);
/* Listens until the other side closes. */
struct heard listener_hear_to_end(int connection);
int listener_accept(struct listener listener);
