/* How a host ends a recording on a phone, where apps end by being killed.
 *
 * The host sets the setting CAP_STOP_SETTING to the run's ID. Each stream then records to the end
 * of its frame, as if --frames ended there. It tells how far it is in one byte, in the hidden file
 * .NAME.state beside its capture file NAME. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

#define CAP_STOP_SETTING "stop"
#define CAP_STATE_SUFFIX ".state"

enum cap_remote_state {
    CAP_STATE_RECORDING = 'r',
    CAP_STATE_CLOSED = 'c',   /* the file is whole, but a new device or context would continue it */
    CAP_STATE_FINISHED = 'f', /* the file is whole, and its last frame has passed */
};

struct cap_remote {
    uint64_t asked_ns; /* when the stop was first seen, or 0 */
    bool was_over;
    char told;
};

struct cap_stream;

/* For the stream's thread, around each write. They do nothing where there is no host. */
void cap_remote_obey(struct cap_stream *stream);
void cap_remote_tell(struct cap_stream *stream);
