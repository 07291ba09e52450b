/* A forked process and a channel to it, for code that may crash or never return. It has a copy of
 * the caller's memory, so the caller must have only one thread. It ends, with all that it has
 * started, when its parent does. */
#pragma once
#include <glib.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

struct worker {
    pid_t pid; /* 0 if there is none */
    int channel;
};

/* The child calls `serve` until that gives false. It keeps no descriptor but its end of the channel
 * and `output`, which becomes its standard output and error; -1 discards those. */
bool worker_start(struct worker *worker, bool (*serve)(int channel, void *context), void *context,
                  int output);

/* Ends it at once. Returns its wait status, which tells of SIGKILL if it had not ended before. */
int worker_stop(struct worker *worker);

/* "crashed (Aborted)" or "exited with status 1". For g_free(). */
char *describe_wait_status(int status);

/* For either end. False if the other is gone. */
bool worker_send(int channel, const void *data, size_t size);
bool worker_receive(int channel, void *data, size_t size);

/* The same with the size first. The result has a NUL after it, and is for g_free(); or NULL. */
bool worker_send_bytes(int channel, const GByteArray *bytes);
char *worker_receive_bytes(int channel, size_t *size);
