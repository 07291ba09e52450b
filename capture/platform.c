#include "capture/platform.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

/* Standard error may be a closed pipe or a file at its size limit; the app must not die of it. */
static void write_without_signals(const char *text, size_t size)
{
    sigset_t fatal, before;
    sigemptyset(&fatal);
    sigaddset(&fatal, SIGPIPE);
    sigaddset(&fatal, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &fatal, &before);
    if (write(STDERR_FILENO, text, size) < 0 && (errno == EPIPE || errno == EFBIG))
        sigtimedwait(&fatal, NULL, &(struct timespec){0});
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

void cap_warn(const char *format, ...)
{
    int app_errno = errno;
    char line[1024] = "tilemeter: ";
    size_t size = strlen(line);

    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line + size, sizeof(line) - size - 1, format, arguments);
    va_end(arguments);

    size = strlen(line);
    line[size++] = '\n';
    write_without_signals(line, size);
    errno = app_errno;
}

void cap_setting_variable(const char *name, char *variable, size_t size)
{
    snprintf(variable, size, "TILEMETER_%s", name);
    /* Not toupper(): the app may have set a Turkish locale. */
    for (char *c = variable; *c; c++)
        if (*c == '-')
            *c = '_';
        else if (*c >= 'a' && *c <= 'z')
            *c = (char)(*c - 'a' + 'A');
}

const char *cap_setting_text(const char *name)
{
    char variable[64];
    cap_setting_variable(name, variable, sizeof(variable));
    const char *text = secure_getenv(variable);
    return text && *text ? text : NULL;
}

const char *cap_process_name(void)
{
    return program_invocation_short_name;
}

static uint64_t read_clock(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

uint64_t cap_monotonic_ns(void)
{
    return read_clock(CLOCK_MONOTONIC);
}

uint64_t cap_realtime_ns(void)
{
    return read_clock(CLOCK_REALTIME);
}
