#include "capture/stream_state.h"

#include "capture/platform.h"
#include "capture/reserve.h"
#include "capture/signals.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Streams live as long as the process: the libraries are linked so that they are never unloaded. */
static pthread_mutex_t life_lock = PTHREAD_MUTEX_INITIALIZER;
static struct cap_stream *_Atomic streams[CAP_API_COUNT];
static struct cap_stream *inherited_streams; /* kept: objects from before a fork point to them */
static struct cap_settings settings; /* read once, so that forked children share the run ID */
static pthread_once_t process_once = PTHREAD_ONCE_INIT;

void cap_stream_stop(struct cap_stream *stream, const char *why)
{
    if (!atomic_exchange(&stream->stopped, true))
        cap_warn("cannot record to %s: %s; the app runs on", stream->settings.output, why);
}

void cap_stream_add_poller(struct cap_stream *stream, struct cap_poller *poller)
{
    pthread_mutex_lock(&stream->pollers_lock);
    poller->next = stream->pollers;
    stream->pollers = poller;
    pthread_mutex_unlock(&stream->pollers_lock);
}

void cap_stream_remove_poller(struct cap_stream *stream, struct cap_poller *poller)
{
    pthread_mutex_lock(&stream->pollers_lock);
    for (struct cap_poller **link = &stream->pollers; *link; link = &(*link)->next)
        if (*link == poller) {
            *link = poller->next;
            break;
        }
    pthread_mutex_unlock(&stream->pollers_lock);
}

/* Once the process is exiting, the driver may have unmapped the memory that pollers read. */
static void run_pollers(struct cap_stream *stream)
{
    bool then_exit = stream->exit_called;
    pthread_mutex_lock(&stream->pollers_lock);
    for (struct cap_poller *poller = stream->pollers; poller && !stream->exiting;
         poller = poller->next)
        poller->poll(poller->context);
    if (then_exit)
        stream->exiting = true;
    pthread_mutex_unlock(&stream->pollers_lock);
}

static bool tick(void *context)
{
    struct cap_stream *stream = context;
    cap_remote_obey(stream);
    if (!stream->stopped)
        run_pollers(stream);
    bool again = !stream->stopped && cap_stream_write(stream);
    if (stream->stopped)
        cap_stream_withdraw_end(stream);
    cap_remote_tell(stream);
    return again;
}

/* Leaves the work to our thread, which it can give up on: an app that calls exit from a signal
 * handler may have interrupted us with a lock held. */
static void at_exit(void)
{
    for (size_t i = 0; i < CAP_COUNT(streams); i++)
        if (streams[i]) {
            streams[i]->exit_called = true;
            cap_ticker_drain(&streams[i]->ticker);
            streams[i]->exiting = true;
        }
}

/* A child must not inherit a lock that our thread holds, since the thread is not inherited. */
static void before_fork(void)
{
    pthread_mutex_lock(&life_lock);
    for (size_t i = 0; i < CAP_COUNT(streams); i++)
        if (streams[i])
            pthread_mutex_lock(&streams[i]->pollers_lock);
}

static void after_fork(void)
{
    for (size_t i = 0; i < CAP_COUNT(streams); i++)
        if (streams[i])
            pthread_mutex_unlock(&streams[i]->pollers_lock);
    pthread_mutex_unlock(&life_lock);
}

static void after_fork_in_child(void)
{
    after_fork();
    for (size_t i = 0; i < CAP_COUNT(streams); i++)
        if (streams[i]) {
            streams[i]->stopped = true;
            streams[i]->inherited = true;
            streams[i]->next_inherited = inherited_streams;
            inherited_streams = streams[i];
            streams[i] = NULL;
        }
}

static void load_settings(void)
{
    cap_settings_init(&settings);
    cap_settings_load(&settings);
}

const struct cap_settings *cap_process_settings(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_settings);
    return &settings;
}

static void prepare_process(void)
{
    cap_process_settings();
    pthread_atfork(before_fork, after_fork, after_fork_in_child);
    /* Registered after the driver's handlers, so it runs before them. */
    atexit(at_exit);
}

static struct cap_stream *create_stream(enum cap_api api)
{
    struct cap_stream *stream = cap_reserve_allocate(sizeof(*stream));
    if (!stream)
        return NULL;
    stream->settings = settings;
    stream->frame_limit = settings.last_frame + (settings.last_frame < UINT64_MAX);
    stream->process = (struct cap_process){
        .pid = (uint32_t)getpid(),
        .api = api,
        .started_ns = cap_realtime_ns(),
        .first_frame = settings.first_frame,
    };
    memcpy(stream->process.run, settings.run, sizeof(settings.run));
    snprintf(stream->process.name, sizeof(stream->process.name), "%s", cap_process_name());
    stream->dumps_end = &stream->dumps;
    pthread_mutex_init(&stream->pollers_lock, NULL);
    pthread_mutex_init(&stream->lock, NULL);
    cap_map_init(&stream->known);
    cap_ticker_init(&stream->ticker, tick, stream);
    cap_encoder_init(&stream->encoder, &stream->process);
    stream->header_size = stream->encoder.output.count;
    if (settings.streamline && !(stream->annotator = cap_annotator_new(&settings)))
        cap_warn("cannot annotate for Streamline: out of memory");
    cap_stream_start_trial(stream);
    /* Whoever started it would have us write files with its rights, in a place of their choice. */
    if (cap_process_is_privileged())
        cap_stream_stop(stream, "the program is set-uid, set-gid or has file capabilities");
    return stream;
}

/* Without a record after the last end record, a process that is killed now would look complete. */
static void reopen(struct cap_stream *stream)
{
    pthread_mutex_lock(&stream->lock);
    if (stream->ended && cap_stream_is_live(stream)) {
        cap_encode_mark(&stream->encoder, CAP_RECORD_REOPEN);
        stream->ended = false;
    }
    pthread_mutex_unlock(&stream->lock);
    if (!cap_ticker_start(&stream->ticker)) {
        cap_stream_stop(stream, "no thread could be started");
        cap_stream_withdraw_end(stream);
    }
    if (cap_stream_is_live(stream))
        stream->sampler = cap_sampler_open(stream);
}

struct cap_stream *cap_stream_open(enum cap_api api)
{
    /* The C library's lock on exit handlers is among those that this takes. */
    sigset_t signals = cap_block_signals();
    pthread_once(&process_once, prepare_process);
    pthread_mutex_lock(&life_lock);
    if (!streams[api])
        streams[api] = create_stream(api);
    struct cap_stream *stream = streams[api];
    if (stream && stream->users++ == 0)
        reopen(stream);
    pthread_mutex_unlock(&life_lock);
    cap_restore_signals(&signals);
    if (!stream)
        cap_warn("cannot record: out of memory; the app runs on");
    return stream;
}

void cap_stream_close(struct cap_stream *stream)
{
    if (stream->inherited)
        return;
    pthread_mutex_lock(&life_lock);
    if (stream->users == 1) {
        cap_sampler_close(stream->sampler);
        stream->sampler = NULL;
    }
    if (--stream->users == 0) {
        cap_ticker_stop(&stream->ticker);
        cap_file_thread_stop(&stream->file_thread);
    } else if (stream->exiting) {
        cap_ticker_drain(&stream->ticker);
    }
    pthread_mutex_unlock(&life_lock);
}
