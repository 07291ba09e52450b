/* Threads of our own in the app's process. */
#pragma once
#include <pthread.h>
#include <stdbool.h>

/* The thread takes no signals. False if it could not be made. */
bool cap_thread_start(pthread_t *thread, void *(*run)(void *), void *argument);
