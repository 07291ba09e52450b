/* The app that the faults are tried on, once for each API. It ends the process if any call returns
 * something else than it would without an interposer. */
#pragma once

enum { APP_LANES = 3, APP_PASSES = 2 /* in a frame, with one draw each */ };

/* The most that the interposer may first need at any frame, depending on addresses. */
extern const int app_late_bytes;

/* What one thread draws with: a queue and pools, or a context of the share group. */
struct lane;

/* Once, in the test program, so that its children need not. Starts no capture. */
void app_load_driver(void);

/* Returns the first lane, which belongs to the calling thread. Only its frames are presented. */
struct lane *app_open(void);
void app_close(struct lane *first);

/* On the thread that is to use it. `index` is from 1. */
struct lane *lane_open(const struct lane *first, int index);
void lane_close(struct lane *lane);

/* Makes images, shaders and the like, draws with them, waits for the GPU and destroys them. */
void lane_frame(struct lane *lane);

/* Loses the device or context, with a pass on its way, and checks that the app hears of it. */
void lane_lose(struct lane *lane);
