/* How a stream's thread gets records and shaders to the disk. */
#include "capture/stream_state.h"

#include "capture/files.h"
#include "capture/platform.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* Only our thread removes dumps, so the first stays valid without the lock. */
static struct cap_shader_dump *first_dump(struct cap_stream *stream, bool remove_written)
{
    pthread_mutex_lock(&stream->lock);
    struct cap_shader_dump *written = remove_written ? stream->dumps : NULL;
    if (written) {
        stream->dumps = written->next;
        stream->dump_bytes -= written->size;
        if (!stream->dumps)
            stream->dumps_end = &stream->dumps;
    }
    struct cap_shader_dump *first = stream->dumps;
    pthread_mutex_unlock(&stream->lock);
    free(written);
    return first;
}

/* Stops after a while, so that a flood of shaders does not hold the records back. */
static int write_shaders(void *context)
{
    struct cap_stream *stream = context;
    const uint64_t turn_ns = 40000000, until = cap_monotonic_ns() + turn_ns;
    for (struct cap_shader_dump *dump = first_dump(stream, false);
         dump && cap_monotonic_ns() < until; dump = first_dump(stream, true)) {
        int error =
            cap_files_write_shader(stream->settings.output, &dump->shader, dump->code, dump->size);
        if (error)
            return error;
    }
    return 0;
}

static int write_taken(void *context)
{
    struct cap_stream *stream = context;
    cap_bytes *bytes = &stream->writing;
    /* A file without its whole header would not open. */
    if (!stream->created) {
        int error = cap_files_create(stream->settings.output, &stream->process, bytes->items,
                                     stream->header_size, stream->path);
        if (error)
            return error;
        stream->created = true;
        bytes->count -= stream->header_size;
        memmove(bytes->items, bytes->items + stream->header_size, bytes->count);
    }
    return cap_files_append(stream->path, bytes->items, bytes->count);
}

static int flush_taken(struct cap_stream *stream)
{
    if (stream->writing.count == 0)
        return 0;
    int error = cap_file_thread_run(&stream->file_thread, write_taken, stream);
    if (!error) {
        stream->writing.count = 0;
        stream->file_has_ended = stream->taken_has_ended;
    }
    return error;
}

static int write_records(struct cap_stream *stream)
{
    int error = flush_taken(stream);
    if (error)
        return error;

    pthread_mutex_lock(&stream->lock);
    bool over = stream->users == 0 || stream->exiting || stream->frame >= stream->frame_limit;
    if (over && !stream->ended && !stream->stopped && !stream->dumps) {
        /* So that withdrawing the end takes nothing else with it. */
        cap_encoder_close_block(&stream->encoder);
        cap_encode_mark(&stream->encoder, CAP_RECORD_END);
        stream->ended = true;
    }
    stream->taken_has_ended = stream->ended;
    cap_encoder_take(&stream->encoder, &stream->writing);
    bool failed = stream->encoder.failed;
    pthread_mutex_unlock(&stream->lock);
    if (failed)
        return ENOMEM;
    if (stream->annotator)
        cap_annotator_feed(stream->annotator, stream->writing.items, stream->writing.count);
    return flush_taken(stream);
}

/* An app that has used up its file descriptors usually frees some soon. */
static bool is_worth_retrying(int error)
{
    return error == EMFILE || error == ENFILE;
}

bool cap_stream_write(struct cap_stream *stream)
{
    /* If the app closes the stream during this turn, there is still another. */
    bool is_last_turn = stream->users == 0 || stream->exiting;
    /* The first records make the directory. */
    int error = stream->created ? 0 : write_records(stream);
    if (!error) {
        /* A shader that cannot be written still leaves the records that can. */
        int shader_error = first_dump(stream, false)
                               ? cap_file_thread_run(&stream->file_thread, write_shaders, stream)
                               : 0;
        error = write_records(stream);
        error = error ? error : shader_error;
    }
    if (error && (is_last_turn || !is_worth_retrying(error)))
        cap_stream_stop(stream, cap_files_why(error));
    return !error && first_dump(stream, false);
}

static int cut_off_end(void *context)
{
    const struct cap_stream *stream = context;
    return cap_files_drop_last_byte(stream->path);
}

void cap_stream_withdraw_end(struct cap_stream *stream)
{
    if (stream->file_has_ended)
        cap_file_thread_run(&stream->file_thread, cut_off_end, stream);
    stream->file_has_ended = false;
}
