/* Settings, the clock and diagnostics. */
#include <dlfcn.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "tests/null_driver/driver.h"

enum { LINE_BYTES = 512 };

struct null_settings null_settings;

static const char *hidden_names, *failing_function;
static int trace_file = -1;
static uint64_t first_ticks;
static _Atomic uint64_t first_read_ns;

static double number_from(const char *variable, double fallback)
{
    const char *text = getenv(variable);
    return text ? strtod(text, NULL) : fallback;
}

__attribute__((constructor)) static void read_settings(void)
{
    const char *trace_path = getenv("NULL_DRIVER_TRACE");
    if (trace_path)
        trace_file = open(trace_path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0644);
    hidden_names = getenv("NULL_DRIVER_HIDE");
    failing_function = getenv("NULL_DRIVER_FAIL");

    uint32_t bits = (uint32_t)number_from("NULL_DRIVER_BITS", 64);
    null_settings = (struct null_settings){
        .tracing = trace_file >= 0,
        .steady = number_from("NULL_DRIVER_STEADY", 0) != 0,
        .share_handles = number_from("NULL_DRIVER_SHARE_HANDLES", 0) != 0,
        .threads = number_from("NULL_DRIVER_THREADS", 0) != 0,
        .period = (float)number_from("NULL_DRIVER_PERIOD", 1),
        .valid_bits = bits,
        .vendor = (uint32_t)number_from("NULL_DRIVER_VENDOR", 0),
        .valid_mask = bits ? UINT64_MAX >> (64 - bits) : 0,
        .hang_after = (uint64_t)number_from("NULL_DRIVER_HANG_AFTER", 1e18),
    };
    void *work = dlsym(RTLD_DEFAULT, "null_driver_work");
    memcpy(&null_settings.work, &work, sizeof work);

    /* Far from the host's clock, so that a missing calibration shows. */
    first_ticks = UINT64_C(1) << 56;
    first_ticks -= (uint64_t)(number_from("NULL_DRIVER_WRAP_MS", 0) * 1e6 / null_settings.period);
}

__attribute__((destructor)) static void close_trace(void)
{
    if (trace_file >= 0)
        close(trace_file);
    trace_file = -1;
}

bool null_hides(const char *name)
{
    for (const char *rest = hidden_names; rest && *rest; rest += *rest == ',') {
        size_t length = strcspn(rest, ",");
        if (length == strlen(name) && strncmp(rest, name, length) == 0)
            return true;
        rest += length;
    }
    return false;
}

bool null_fails(const char *function)
{
    if (!failing_function || strcmp(failing_function, function) != 0)
        return false;
    null_trace("failed %s", function);
    return true;
}

uint64_t null_host_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

uint64_t null_ticks_at(uint64_t host_ns)
{
    if (!first_read_ns)
        atomic_compare_exchange_strong(&first_read_ns, &(uint64_t){0}, host_ns);
    double elapsed_ns = (double)(int64_t)(host_ns - first_read_ns);
    return first_ticks + (int64_t)(elapsed_ns / null_settings.period);
}

void null_sleep_until(uint64_t ticks)
{
    uint64_t host_ns =
        first_read_ns + (uint64_t)((double)(ticks - first_ticks) * null_settings.period) + 1;
    const struct timespec end = {(time_t)(host_ns / 1000000000), (long)(host_ns % 1000000000)};
    clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &end, NULL);
}

/* One write for each line keeps the lines of several threads whole. */
__attribute__((format(printf, 3, 0))) static void write_line(int file, const char *prefix,
                                                             const char *format, va_list arguments)
{
    char text[LINE_BYTES];
    vsnprintf(text, sizeof text, format, arguments);
    dprintf(file, "%s%s\n", prefix, text);
}

void null_trace(const char *format, ...)
{
    if (!null_settings.tracing)
        return;
    va_list arguments;
    va_start(arguments, format);
    write_line(trace_file, "", format, arguments);
    va_end(arguments);
}

void null_complain(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    write_line(STDERR_FILENO, NULL_DRIVER_COMPLAINT, format, arguments);
    va_end(arguments);
}

const void *null_find(const void *chain, VkStructureType type)
{
    const VkBaseInStructure *node = chain;
    while (node && node->sType != type)
        node = node->pNext;
    return node;
}

void null_trace_probes(const char *function, const void *chain)
{
    for (const struct null_probe *probe = null_find(chain, NULL_STRUCTURE_TYPE_PROBE); probe;
         probe = null_find(probe->pNext, NULL_STRUCTURE_TYPE_PROBE))
        null_trace("probe %s %u", function, probe->value);
}

void *null_allocate(size_t size)
{
    void *memory = calloc(1, size);
    if (!memory)
        abort();
    return memory;
}

VkResult null_enumerate(const void *items, size_t available, size_t item_size, uint32_t *count,
                        void *out)
{
    if (!out || *count > available)
        *count = (uint32_t)available;
    if (out)
        memcpy(out, items, *count * item_size);
    return *count < available ? VK_INCOMPLETE : VK_SUCCESS;
}
