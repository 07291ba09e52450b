/* A thread with a table of file descriptors of its own. An app may close every descriptor and reuse
 * the numbers at any moment, also between our open and our write. Here it cannot reach ours, nor we
 * its, and so code on this thread must not warn or call a driver. Not thread-safe. */
#pragma once
#include <pthread.h>
#include <stdbool.h>

/* Zero is a thread that is not running. */
struct cap_file_thread {
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    bool running, has_job;
    int (*job)(void *context); /* NULL ends the thread */
    void *context;
    int result;
};

/* Returns what `job` does. The thread starts at the first call, and takes no signals. On
 * Android, or if it cannot start, the caller runs the job itself. */
int cap_file_thread_run(struct cap_file_thread *thread, int (*job)(void *context), void *context);

void cap_file_thread_stop(struct cap_file_thread *thread);

/* The same, on a thread that ends with the job. Thread-safe. */
int cap_file_thread_run_once(int (*job)(void *context), void *context);
