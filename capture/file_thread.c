#include "capture/file_thread.h"

#include "capture/thread.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Android's C library keeps descriptors of its own, and their owners, by number for all threads. */
#ifndef CAP_ANDROID

/* The size of this thread's table. The limit can be half a million, and an app may be waiting. */
static long descriptors_end(void)
{
    static const char field[] = "FDSize:";
    long end = sysconf(_SC_OPEN_MAX);
    FILE *status = fopen("/proc/thread-self/status", "re");
    if (!status)
        return end;
    for (char line[128]; fgets(line, sizeof(line), status);)
        if (strncmp(line, field, sizeof(field) - 1) == 0)
            end = strtol(line + sizeof(field) - 1, NULL, 10);
    fclose(status);
    return end;
}

static void take_empty_table(void)
{
#ifdef SYS_close_range
    enum { UNSHARE = 2 /* CLOSE_RANGE_UNSHARE, which older headers lack */ };
    if (syscall(SYS_close_range, 0U, ~0U, UNSHARE) == 0)
        return;
#endif
    /* Before Linux 5.9. The copies must go, or the app's pipes would never see their end. Not
     * through close(), which sanitizers would take for closing the app's. */
    if (unshare(CLONE_FILES) == 0)
        for (long file = 0, end = descriptors_end(); file < end; file++)
            syscall(SYS_close, file);
}

static void *serve(void *argument)
{
    struct cap_file_thread *thread = argument;
    pthread_setname_np(pthread_self(), "tilemeter files");
    take_empty_table();
    pthread_mutex_lock(&thread->lock);
    for (;;) {
        while (!thread->has_job)
            pthread_cond_wait(&thread->changed, &thread->lock);
        if (!thread->job)
            break;
        thread->result = thread->job(thread->context);
        thread->has_job = false;
        pthread_cond_signal(&thread->changed);
    }
    pthread_mutex_unlock(&thread->lock);
    return NULL;
}

static void start(struct cap_file_thread *thread)
{
    *thread = (struct cap_file_thread){.lock = PTHREAD_MUTEX_INITIALIZER,
                                       .changed = PTHREAD_COND_INITIALIZER};
    thread->running = cap_thread_start(&thread->thread, serve, thread);
}

#else

static void start(struct cap_file_thread *thread)
{
    (void)thread;
}

#endif

static void hand_over(struct cap_file_thread *thread, int (*job)(void *context), void *context)
{
    pthread_mutex_lock(&thread->lock);
    thread->job = job;
    thread->context = context;
    thread->has_job = true;
    pthread_cond_signal(&thread->changed);
    while (job && thread->has_job)
        pthread_cond_wait(&thread->changed, &thread->lock);
    pthread_mutex_unlock(&thread->lock);
}

int cap_file_thread_run(struct cap_file_thread *thread, int (*job)(void *context), void *context)
{
    if (!thread->running)
        start(thread);
    if (!thread->running)
        return job(context);
    hand_over(thread, job, context);
    return thread->result;
}

void cap_file_thread_stop(struct cap_file_thread *thread)
{
    if (!thread->running)
        return;
    hand_over(thread, NULL, NULL);
    pthread_join(thread->thread, NULL);
    thread->running = false;
}

int cap_file_thread_run_once(int (*job)(void *context), void *context)
{
    struct cap_file_thread thread = {0};
    int result = cap_file_thread_run(&thread, job, context);
    cap_file_thread_stop(&thread);
    return result;
}
