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

enum { LINE_SIZE = 1000 };

#ifdef CAP_ANDROID
#include <android/log.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/system_properties.h>

static void write_line(const char *line)
{
    __android_log_write(ANDROID_LOG_WARN, CAP_LOG_TAG, line);
}

void cap_setting_variable(const char *name, char *variable, size_t size)
{
    snprintf(variable, size, CAP_PROPERTY_PREFIX "%s", name);
}

const char *cap_setting_text(const char *name)
{
    static _Thread_local char text[PROP_VALUE_MAX];
    char property[64];
    cap_setting_variable(name, property, sizeof(property));
    return __system_property_get(property, text) > 0 ? text : NULL;
}

bool cap_has_host(void)
{
    return true;
}

static char first_argument[256];

/* An app is a fork of the zygote that renames itself by overwriting its arguments. */
static void read_first_argument(void)
{
    int file = open("/proc/self/cmdline", O_RDONLY | O_CLOEXEC);
    if (file < 0 || read(file, first_argument, sizeof(first_argument) - 1) <= 0)
        snprintf(first_argument, sizeof(first_argument), "unknown");
    if (file >= 0)
        close(file);
}

const char *cap_process_name(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_first_argument);
    const char *slash = strrchr(first_argument, '/');
    return slash ? slash + 1 : first_argument;
}

/* The only folder of the app's own that Android loads layers from is its data directory. Finding it
 * this way also serves an app on an SD card, and a process that is not named after its package. */
static bool is_loaded_from_data_directory(char *path, size_t size)
{
    Dl_info library;
    const char *slash = dladdr(first_argument, &library) ? strrchr(library.dli_fname, '/') : NULL;
    if (!slash)
        return false;
    snprintf(path, size, "%.*s", (int)(slash - library.dli_fname), library.dli_fname);
    struct stat status;
    return stat(path, &status) == 0 && status.st_uid == getuid();
}

bool cap_base_directory(char *path, size_t size)
{
    enum { IDS_PER_USER = 100000 };
    if (is_loaded_from_data_directory(path, size))
        return true;
    const char *process = cap_process_name(); /* PACKAGE or PACKAGE:SUFFIX */
    return (size_t)snprintf(path, size, "/data/user/%u/%.*s", getuid() / IDS_PER_USER,
                            (int)strcspn(process, ":"), process) < size;
}

/* Android itself decides which apps may load a layer. */
bool cap_process_is_privileged(void)
{
    return false;
}

#else
#include <sys/auxv.h>

bool cap_process_is_privileged(void)
{
    return getauxval(AT_SECURE) != 0;
}

/* Standard error may be a closed pipe or a file at its size limit; the app must not die of it. */
static void write_line(const char *line)
{
    char text[LINE_SIZE + sizeof("tilemeter: \n")];
    size_t size = (size_t)snprintf(text, sizeof(text), "tilemeter: %s\n", line);
    sigset_t fatal, before;
    sigemptyset(&fatal);
    sigaddset(&fatal, SIGPIPE);
    sigaddset(&fatal, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &fatal, &before);
    if (write(STDERR_FILENO, text, size) < 0 && (errno == EPIPE || errno == EFBIG))
        sigtimedwait(&fatal, NULL, &(struct timespec){0});
    pthread_sigmask(SIG_SETMASK, &before, NULL);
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

bool cap_has_host(void)
{
    return false;
}

bool cap_base_directory(char *path, size_t size)
{
    return getcwd(path, size) != NULL;
}

const char *cap_process_name(void)
{
    return program_invocation_short_name;
}
#endif

void cap_warn(const char *format, ...)
{
    int app_errno = errno;
    char line[LINE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof(line), format, arguments);
    va_end(arguments);
    write_line(line);
    errno = app_errno;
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
