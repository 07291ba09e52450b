/* Everything that differs between operating systems. All of it is thread-safe. */
#pragma once
#include <stddef.h>
#include <stdint.h>

/* One line for the user. Raises no signal and leaves errno alone. */
__attribute__((format(printf, 1, 2))) void cap_warn(const char *format, ...);

/* The variable that holds a setting: "frame-on" gives "TILEMETER_FRAME_ON". */
void cap_setting_variable(const char *name, char *variable, size_t size);

/* A setting's text, or NULL if it is unset, empty, or the process is set-uid. */
const char *cap_setting_text(const char *name);

const char *cap_process_name(void);

uint64_t cap_monotonic_ns(void);
uint64_t cap_realtime_ns(void);
