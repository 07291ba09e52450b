#include "capture/remote.h"

#include "capture/files.h"
#include "capture/platform.h"
#include "capture/stream_state.h"

#include <stdio.h>
#include <string.h>

/* An app that draws only on input may never end its frame. */
enum { TIME_TO_END_FRAME_NS = 1000000000 };

static bool is_asked_to_stop(const struct cap_stream *stream)
{
    const char *run = cap_setting_text(CAP_STOP_SETTING);
    return run && strcmp(run, stream->settings.run) == 0;
}

void cap_remote_obey(struct cap_stream *stream)
{
    struct cap_remote *remote = &stream->remote;
    if (!cap_has_host() || !cap_stream_is_live(stream) ||
        (!remote->asked_ns && !is_asked_to_stop(stream)))
        return;
    uint64_t now_ns = cap_monotonic_ns();
    if (!remote->asked_ns)
        remote->asked_ns = now_ns;
    uint64_t frames_left = now_ns - remote->asked_ns < TIME_TO_END_FRAME_NS ? 1 : 0;
    pthread_mutex_lock(&stream->lock);
    if (stream->frame + frames_left < stream->frame_limit)
        stream->frame_limit = stream->frame + frames_left;
    pthread_mutex_unlock(&stream->lock);
}

static enum cap_remote_state state_of(struct cap_stream *stream)
{
    bool was_over = stream->remote.was_over;
    stream->remote.was_over = stream->file_has_ended && !cap_stream_is_live(stream);
    /* One more turn, if there is to be one, lets the last frame's times arrive. */
    if (stream->remote.was_over && (was_over || stream->users == 0))
        return CAP_STATE_FINISHED;
    return stream->file_has_ended && stream->users == 0 ? CAP_STATE_CLOSED : CAP_STATE_RECORDING;
}

void cap_remote_tell(struct cap_stream *stream)
{
    if (!cap_has_host() || !stream->created)
        return;
    const char state = (char)state_of(stream);
    if (state == stream->remote.told)
        return;
    char file[NAME_MAX + 1];
    snprintf(file, sizeof(file), ".%s" CAP_STATE_SUFFIX, strrchr(stream->path, '/') + 1);
    if (cap_files_replace(stream->settings.output, file, &state, 1) == 0)
        stream->remote.told = state;
}
