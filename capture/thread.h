/* Threads of our own in the app's process. */
#pragma once
#include <pthread.h>
#include <stdbool.h>

/* The thread takes no signals. False if it could not be made. */
bool cap_thread_start(pthread_t *thread, void *(*run)(void *), void *argument);

/* For a thread that works beside the app. It gives up the raised priority and the pinning that it
 * inherited, perhaps from a render thread, whose core it would otherwise take. */
void cap_thread_step_aside(void);
