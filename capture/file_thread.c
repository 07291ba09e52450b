#include "capture/file_thread.h"

#include "capture/thread.h"

#include <sys/syscall.h>
#include <unistd.h>

/* Android ends an app that makes a system call newer than its release, and its C library objects to
 * closing another's descriptors. */
#if defined(SYS_close_range) && !defined(CAP_ANDROID)

enum { UNSHARE = 2 /* CLOSE_RANGE_UNSHARE, which older headers lack */ };

static void *serve(void *argument)
{
    struct cap_file_thread *thread = argument;
    pthread_setname_np(pthread_self(), "tilemeter files");
    /* Before Linux 5.9 this fails, and the table stays shared. */
    syscall(SYS_close_range, 0U, ~0U, UNSHARE);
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
