#include "tools/pool.h"

#include "tools/progress.h"
#include "tools/worker.h"

#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { TICK_MS = 200, LAST_WORDS_BYTES = 240 };

struct slot {
    struct worker worker;
    int output; /* what its job has printed */
    bool busy, fresh;
    size_t job;
    int64_t time_left_us;
};

struct pool {
    const struct pool_jobs *jobs;
    size_t started, finished;
};

static bool serve_job(int channel, void *context)
{
    const struct pool_jobs *jobs = context;
    size_t job;
    if (!worker_receive(channel, &job, sizeof job) || ftruncate(STDERR_FILENO, 0) != 0)
        return false;
    g_autoptr(GByteArray) reply = g_byte_array_new();
    jobs->run(jobs->context, job, reply);
    return worker_send_bytes(channel, reply);
}

static void finish(struct pool *pool, struct slot *slot, struct pool_result result)
{
    slot->busy = false;
    pool->finished++;
    pool->jobs->done(pool->jobs->context, slot->job, &result);
}

/* Takes `what`. */
static void fail(struct pool *pool, struct slot *slot, char *what)
{
    char tail[LAST_WORDS_BYTES + 1] = "";
    off_t size = lseek(slot->output, 0, SEEK_END);
    if (pread(slot->output, tail, LAST_WORDS_BYTES, MAX(size - LAST_WORDS_BYTES, 0)) < 0)
        tail[0] = '\0';
    const char *line = strrchr(g_strchomp(tail), '\n');
    g_autofree char *failure = g_strconcat(what, *tail ? ": " : "", line ? line + 1 : tail, NULL);
    g_free(what);
    finish(pool, slot, (struct pool_result){.failure = failure});
}

static void begin(struct pool *pool, struct slot *slot, size_t job)
{
    slot->job = job;
    slot->busy = true;
    slot->fresh = !slot->worker.pid;
    slot->time_left_us = (int64_t)pool->jobs->seconds * G_USEC_PER_SEC;
    if (slot->fresh && (slot->output < 0 ||
                        !worker_start(&slot->worker, serve_job, (void *)pool->jobs, slot->output)))
        fail(pool, slot, g_strdup("could not be given a process"));
    else /* If it has died, collect() finds out. */
        worker_send(slot->worker.channel, &job, sizeof job);
}

static void collect(struct pool *pool, struct slot *slot)
{
    size_t size;
    g_autofree char *reply = worker_receive_bytes(slot->worker.channel, &size);
    if (reply) {
        if (pool->jobs->process_per_job)
            worker_stop(&slot->worker);
        finish(pool, slot, (struct pool_result){.reply = reply, .size = size});
        return;
    }
    int status = worker_stop(&slot->worker);
    if (!slot->fresh) /* An earlier job may have done the harm. */
        begin(pool, slot, slot->job);
    else
        fail(pool, slot, describe_wait_status(status));
}

static void wait_for_replies(struct pool *pool, struct slot *slots, size_t count)
{
    struct pollfd *channels = g_new0(struct pollfd, count);
    for (size_t i = 0; i < count; i++)
        channels[i] = (struct pollfd){slots[i].busy ? slots[i].worker.channel : -1, POLLIN, 0};
    int64_t before = g_get_monotonic_time();
    poll(channels, count, TICK_MS);
    /* Any more than a tick was spent suspended, which is not the jobs' doing. */
    int64_t waited = MIN(g_get_monotonic_time() - before, (int64_t)2 * TICK_MS * 1000);
    for (size_t i = 0; i < count; i++) {
        if (channels[i].revents) {
            collect(pool, &slots[i]);
        } else if (slots[i].busy && (slots[i].time_left_us -= waited) <= 0) {
            worker_stop(&slots[i].worker);
            fail(pool, &slots[i], g_strdup_printf("took more than %u s", pool->jobs->seconds));
        }
    }
    g_free(channels);
}

/* Not g_get_num_processors(), which in older GLib ignores the limit that taskset sets. */
static unsigned usable_cores(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (unsigned)CPU_COUNT(&cores)
                                                           : g_get_num_processors();
}

void pool_run(const struct pool_jobs *jobs)
{
    struct pool pool = {.jobs = jobs};
    size_t count = MIN(jobs->count, jobs->processes ? jobs->processes : usable_cores());
    struct slot *slots = g_new0(struct slot, count);
    for (size_t i = 0; i < count; i++) {
        slots[i].output = memfd_create("job output", MFD_CLOEXEC);
        fcntl(slots[i].output, F_SETFL, O_APPEND);
    }

    struct progress progress = progress_start(jobs->title, jobs->title ? jobs->count : 0);
    while (pool.finished < jobs->count) {
        for (size_t i = 0; i < count; i++)
            while (!slots[i].busy && pool.started < jobs->count)
                begin(&pool, &slots[i], pool.started++);
        if (pool.finished < jobs->count)
            wait_for_replies(&pool, slots, count);
        progress_update(&progress, pool.finished);
    }
    progress_clear(&progress);

    for (size_t i = 0; i < count; i++) {
        if (slots[i].worker.pid)
            worker_stop(&slots[i].worker);
        close(slots[i].output);
    }
    g_free(slots);
}
