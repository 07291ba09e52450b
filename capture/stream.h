/* A stream: all that one process records through one API, and the file that it goes to. This is
 * what the front ends talk to. Every function is thread-safe, and none waits for the disk but
 * cap_stream_close(). After any trouble the stream warns once and accepts calls without effect. */
#pragma once
#include "capture/counters/sampler.h"
#include "capture/format.h"
#include "capture/pending.h"
#include "capture/recording.h"
#include "capture/shader.h"

struct cap_stream;
struct cap_trial;

/* Work that the stream's thread does before each write, such as collecting GPU times. */
struct cap_poller {
    void (*poll)(void *context);
    void *context;
    struct cap_poller *next;
};

/* Each device or context opens the stream and closes it. The file goes on across reopenings, and
 * a forked child gets a stream of its own. NULL only if memory ran out. */
struct cap_stream *cap_stream_open(enum cap_api api);
void cap_stream_close(struct cap_stream *stream);

enum cap_api cap_stream_api(const struct cap_stream *stream);
const struct cap_settings *cap_stream_settings(const struct cap_stream *stream);

/* The same, for before a stream is open. */
const struct cap_settings *cap_process_settings(void);

/* NULL outside a trial; see capture/trial/trial.h. */
struct cap_trial *cap_stream_trial(const struct cap_stream *stream);

/* After trouble, or in a forked child's copy. */
bool cap_stream_is_stopped(const struct cap_stream *stream);

/* False once nothing more will be recorded. Before --frames starts it is true, because command
 * buffers and shaders made then can run later. */
bool cap_stream_is_live(const struct cap_stream *stream);

/* Whether a submit would be recorded now. */
bool cap_stream_wants_submit(const struct cap_stream *stream);

/* After removal, `poll` is not running and is not called again. */
void cap_stream_add_poller(struct cap_stream *stream, struct cap_poller *poller);
void cap_stream_remove_poller(struct cap_stream *stream, struct cap_poller *poller);

/* Returns the number for struct cap_submit. Equal devices share one. */
uint32_t cap_stream_device(struct cap_stream *stream, const struct cap_device *device);

void cap_stream_unknown_extension(struct cap_stream *stream, const char *name);

/* Says that something went unrecorded, once for each text, and marks the capture incomplete. */
void cap_stream_gap(struct cap_stream *stream, const char *what);
void cap_stream_out_of_memory(struct cap_stream *stream);
void cap_stream_gpu_lost(struct cap_stream *stream);

/* Notes a shader, and writes its code, once. `code` is copied; it is NULL for origins without. */
void cap_stream_shader(struct cap_stream *stream, const struct cap_shader *shader, const void *code,
                       size_t size);

/* Notes each way in which a shader is specialized, once. */
void cap_stream_constants(struct cap_stream *stream, const struct cap_shader *shader,
                          const struct cap_constant *constants, uint32_t count);

/* The number of the program with these shaders, or 0 on failure. Takes no lock for a known one. */
uint32_t cap_stream_program(struct cap_stream *stream, const struct cap_shader *shaders,
                            uint32_t count);

/* Notes how a link of that program turned out. */
void cap_stream_link(struct cap_stream *stream, uint32_t program, bool succeeded);

/* Before any pass uses it; and again if its facts change, which leaves its contents alone. */
void cap_stream_image(struct cap_stream *stream, const struct cap_image *image);
void cap_stream_image_event(struct cap_stream *stream, uint64_t image, enum cap_image_event event);

/* Brackets the time between giving work to the GPU and recording it; see capture/pending.h. The
 * last call ends any bracket and lets go of `pending`. */
void cap_stream_begin_submit(struct cap_stream *stream, struct cap_pending *pending);
void cap_stream_end_submit(struct cap_stream *stream, struct cap_pending *pending);
void cap_stream_forget_pending(struct cap_stream *stream, struct cap_pending *pending);

/* Records one execution of each pass. Returns the number of the first, or CAP_UNKNOWN if the
 * submit was not recorded. */
uint64_t cap_stream_submit(struct cap_stream *stream, const struct cap_submit *submit,
                           const struct cap_recording *recording);

void cap_stream_times(struct cap_stream *stream, uint64_t first_execution,
                      const struct cap_time *times, uint32_t count);

/* Declares counters, or why there are none; a problem is also a warning, unless the set is only
 * offered. Returns the number for struct cap_values, or 0 on failure. Equal sets share one. */
uint32_t cap_stream_counter_set(struct cap_stream *stream, const struct cap_counter_set *set);

/* At most one of these for each execution and set, in any order. */
void cap_stream_pass_counters(struct cap_stream *stream, uint64_t execution,
                              struct cap_values values);
void cap_stream_uncounted(struct cap_stream *stream, uint64_t execution, uint32_t set,
                          enum cap_uncounted why);

void cap_stream_counter_sample(struct cap_stream *stream, struct cap_time time,
                               struct cap_values values);

/* Valid while the stream is open. NULL unless a GPU-wide source is running. */
struct cap_sampler *cap_stream_sampler(const struct cap_stream *stream);

/* A present or frame boundary. */
void cap_stream_frame(struct cap_stream *stream, enum cap_frame_cause cause);
