/* Everything that differs between operating systems. All of it is thread-safe. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define CAP_PROPERTY_PREFIX "debug.tilemeter."
#define CAP_LOG_TAG "tilemeter"

/* One line for the user, on standard error or in logcat. Raises no signal and leaves errno alone.
 */
__attribute__((format(printf, 1, 2))) void cap_warn(const char *format, ...);

/* The variable that holds a setting: "frame-on" gives "TILEMETER_FRAME_ON", or on Android the
 * property "debug.tilemeter.frame-on". */
void cap_setting_variable(const char *name, char *variable, size_t size);

/* A setting's text, or NULL if it is unset, empty, or the process is set-uid. It lasts until this
 * thread asks for another. */
const char *cap_setting_text(const char *name);

/* Where relative paths start: the current directory, or on Android the app's data directory. */
bool cap_base_directory(char *path, size_t size);

/* Whether another machine may control the recording; see remote.h. */
bool cap_has_host(void);

const char *cap_process_name(void);

/* Whether it has rights that its caller lacks: set-uid, set-gid or file capabilities. */
bool cap_process_is_privileged(void);

uint64_t cap_monotonic_ns(void);
uint64_t cap_realtime_ns(void);
