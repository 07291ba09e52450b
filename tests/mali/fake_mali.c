/* Both names of open() are defined here, so the header must not turn one into the other. */
#undef _FILE_OFFSET_BITS
#undef _FORTIFY_SOURCE
#include "tests/mali/fake_mali_state.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define EXPORT __attribute__((visibility("default")))
#define KBASE 0x80

enum { MAX_FILES = 16 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct fake_file files[MAX_FILES];
/* 1 + each one's number, so that other files' calls take no lock, in a forked child too. */
static _Atomic int numbers[MAX_FILES];

static void take_lock(void)
{
    pthread_mutex_lock(&lock);
}

static void drop_lock(void)
{
    pthread_mutex_unlock(&lock);
}

/* A forked child may open the device for itself. */
__attribute__((constructor)) static void guard_fork(void)
{
    pthread_atfork(take_lock, drop_lock, drop_lock);
}

uint64_t fake_get(const void *bytes, size_t offset, size_t width)
{
    uint64_t value = 0;
    memcpy(&value, (const uint8_t *)bytes + offset, width);
    return value;
}

void fake_put(void *bytes, size_t offset, size_t width, uint64_t value)
{
    memcpy((uint8_t *)bytes + offset, &value, width);
}

void *fake_get_pointer(const void *bytes, size_t offset)
{
    void *pointer;
    memcpy(&pointer, (const uint8_t *)bytes + offset, sizeof pointer);
    return pointer;
}

uint64_t fake_now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC_RAW, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

unsigned fake_values_in_block(const struct fake_gpu *gpu)
{
    return (gpu->id >> 28 & 0xf) >= 11 ? 128 : 64;
}

uint64_t fake_value(const struct fake_file *reader, enum fake_mali_block block, bool is_first,
                    unsigned index)
{
    if (!(reader->enabled[block][index / 64] >> index % 64 & 1))
        return 0;
    return (is_first ? reader->counts[block][index] : 0) +
           (reader->gpu.pattern ? fake_mali_pattern(block, index) : 0);
}

static struct fake_file *find(int number)
{
    for (int i = 0; i < MAX_FILES && number >= 0; i++)
        if (numbers[i] == number + 1)
            return &files[i];
    return NULL;
}

static struct fake_file *add_file(int number, struct fake_gpu gpu)
{
    for (int i = 0; i < MAX_FILES && number >= 0; i++)
        if (!numbers[i]) {
            files[i] = (struct fake_file){FAKE_DEVICE, number, .gpu = gpu};
            numbers[i] = number + 1;
            return &files[i];
        }
    abort();
}

struct fake_file *fake_new_reader(const struct fake_file *device, size_t sample_size,
                                  size_t buffers)
{
    struct fake_file *reader = add_file(memfd_create("mali", MFD_CLOEXEC), device->gpu);
    reader->sample_size = sample_size;
    reader->buffers = buffers;
    reader->last_ns = fake_now_ns();
    if (ftruncate(reader->number, (off_t)(sample_size * buffers)) != 0)
        abort();
    reader->memory =
        mmap(NULL, sample_size * buffers, PROT_READ | PROT_WRITE, MAP_SHARED, reader->number, 0);
    return reader;
}

bool fake_dump(struct fake_file *reader, bool periodic)
{
    if (reader->written - reader->returned == reader->buffers)
        return false;
    size_t index = reader->written % reader->buffers;
    uint64_t now = fake_now_ns();
    if (reader->kind == FAKE_VINSTR)
        fake_vinstr_write(reader, reader->memory + index * reader->sample_size);
    else
        fake_prfcnt_write(reader, reader->memory + index * reader->sample_size, now);
    memset(reader->counts, 0, sizeof reader->counts);
    reader->end_ns[index] = reader->last_ns = now;
    reader->periodic[index] = periodic;
    reader->written++;
    return true;
}

void fake_mali_add(enum fake_mali_block block, unsigned index, uint64_t amount)
{
    pthread_mutex_lock(&lock);
    for (int i = 0; i < MAX_FILES; i++)
        files[i].counts[block][index] += amount;
    pthread_mutex_unlock(&lock);
}

int fake_mali_open_files(void)
{
    int count = 0;
    for (int i = 0; i < MAX_FILES; i++)
        count += numbers[i] != 0;
    return count;
}

static uint64_t option(const char *text, const char *name, uint64_t otherwise)
{
    const char *found = strstr(text, name);
    return found ? strtoull(found + strlen(name), NULL, 0) : otherwise;
}

static int open_file(const char *path, int flags, va_list arguments)
{
    if (strcmp(path, "/dev/mali0") != 0) {
        bool has_mode = (flags & O_CREAT) || (flags & O_TMPFILE) == O_TMPFILE;
        return openat64(AT_FDCWD, path, flags, has_mode ? va_arg(arguments, mode_t) : 0);
    }
    const char *text = getenv(FAKE_MALI_VARIABLE);
    if (!text) {
        errno = ENOENT;
        return -1;
    }
    const struct fake_gpu gpu = {
        option(text, "id=", 0xa8620000), option(text, "csf=", 1),
        option(text, "major=", 1),       option(text, "minor=", 20),
        option(text, "slices=", 2),      option(text, "cores=", 0x50005),
        option(text, "bus=", 256),       option(text, "pattern=", 0),
        option(text, "buffers=", 32),    option(text, "busy=", 0),
        option(text, "spoil=", 0),       option(text, "samples=", UINT64_MAX),
    };
    pthread_mutex_lock(&lock);
    int number = add_file(openat(AT_FDCWD, "/dev/null", flags), gpu)->number;
    pthread_mutex_unlock(&lock);
    return number;
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
EXPORT int open(const char *path, int flags, ...)
{
    va_list arguments;
    va_start(arguments, flags);
    int number = open_file(path, flags, arguments);
    va_end(arguments);
    return number;
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
EXPORT int open64(const char *path, int flags, ...) __attribute__((alias("open")));

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
EXPORT int close(int number)
{
    struct fake_file *file = find(number);
    if (file) {
        pthread_mutex_lock(&lock);
        if (file->memory)
            munmap(file->memory, file->sample_size * file->buffers);
        file->running = false;
        numbers[file - files] = 0;
        pthread_mutex_unlock(&lock);
    }
    return (int)syscall(SYS_close, number);
}

static int get_properties(const struct fake_gpu *gpu, const void *argument)
{
    /* An ID, the power of two of the value's size, and the value. */
    const uint64_t properties[][3] = {
        {1, 2, gpu->id >> 16},
        {14, 0, 19},
        {15, 0, gpu->slices},
        {29, 2, (uint64_t)__builtin_ctzll(gpu->bus) << 24 | 0x130306},
        {30, 2, 4}, /* core features */
        {55, 3, gpu->id},
        {62, 2, 2},
        {64, 3, gpu->cores & 0xff},
        {65, 3, gpu->cores & ~UINT64_C(0xff)},
        {66, 3, UINT64_MAX}, /* of a group that does not exist */
        {200, 1, 0xffff},
    };
    uint8_t bytes[256];
    size_t size = 0;
    for (size_t i = 0; i < sizeof properties / sizeof *properties; i++) {
        fake_put(bytes, size, 4, properties[i][0] << 2 | properties[i][1]);
        fake_put(bytes, size + 4, (size_t)1 << properties[i][1], properties[i][2]);
        size += 4 + ((size_t)1 << properties[i][1]);
    }
    uint64_t room = fake_get(argument, 8, 4);
    if (room && room < size)
        return -EINVAL;
    if (room)
        memcpy(fake_get_pointer(argument, 0), bytes, size);
    return (int)size;
}

static bool is_at_least(const struct fake_gpu *gpu, uint64_t job_manager_minor, uint64_t csf_minor)
{
    return gpu->minor >= (gpu->csf ? csf_minor : job_manager_minor);
}

static int call_device(struct fake_file *device, uint32_t request, void *argument)
{
    const struct fake_gpu *gpu = &device->gpu;
    if (request == _IOWR(KBASE, gpu->csf ? 52 : 0, uint32_t) && gpu->major) {
        fake_put(argument, 0, 4, gpu->major | gpu->minor << 16);
        device->shook_hands = true;
        return 0;
    }
    if (request == _IOW(KBASE, 1, uint32_t) && device->shook_hands) {
        device->flags_set = fake_get(argument, 0, 4) == 2;
        return 0;
    }
    if (!device->flags_set)
        return -EPERM;
    if (request == _IOW(KBASE, 3, uint64_t[2]))
        return get_properties(gpu, argument);

    bool has_vinstr = fake_values_in_block(gpu) == 64 && !is_at_least(gpu, 40, 21);
    bool has_prfcnt = is_at_least(gpu, 34, 10);
    if (request == _IOW(KBASE, 8, uint32_t[5]) && has_vinstr)
        return gpu->busy ? -EBUSY : fake_vinstr_set_up(device, argument);
    if (request == _IOWR(KBASE, 56, uint64_t[2]) && has_prfcnt)
        return fake_prfcnt_list(device, argument);
    if (request == _IOWR(KBASE, 57, uint64_t[2]) && has_prfcnt)
        return gpu->busy ? -EBUSY : fake_prfcnt_set_up(device, argument);
    return -ENOTTY;
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
EXPORT int ioctl(int number, unsigned long request, ...)
{
    va_list arguments;
    va_start(arguments, request);
    void *argument = va_arg(arguments, void *);
    va_end(arguments);
    struct fake_file *file = find(number);
    if (!file)
        return (int)syscall(SYS_ioctl, number, request, argument);

    pthread_mutex_lock(&lock);
    int result = file != find(number)        ? -EBADF /* closed meanwhile */
                 : file->kind == FAKE_DEVICE ? call_device(file, (uint32_t)request, argument)
                 : file->returned >= file->gpu.samples ? -EIO
                 : file->kind == FAKE_VINSTR ? fake_vinstr_call(file, (uint32_t)request, argument)
                                             : fake_prfcnt_call(file, (uint32_t)request, argument);
    pthread_mutex_unlock(&lock);
    if (result >= 0)
        return result;
    errno = -result;
    return -1;
}

/* There is no timer: a periodic sample is taken when someone waits for it. */
static bool has_sample(struct fake_file *reader)
{
    pthread_mutex_lock(&lock);
    if (reader->running && reader->period_ns &&
        fake_now_ns() >= reader->last_ns + reader->period_ns)
        fake_dump(reader, true);
    bool ready = reader->written > reader->returned;
    pthread_mutex_unlock(&lock);
    return ready;
}

static int wait_for_files(struct pollfd *wanted, nfds_t count, int wait_ms)
{
    struct fake_file *reader = count == 1 ? find(wanted->fd) : NULL;
    const struct timespec wait = {wait_ms / 1000, wait_ms % 1000 * 1000000L};
    if (!reader)
        return ppoll(wanted, count, wait_ms < 0 ? NULL : &wait, NULL);
    const uint64_t until = wait_ms < 0 ? UINT64_MAX : fake_now_ns() + wait_ms * UINT64_C(1000000);
    bool ready;
    while (!(ready = has_sample(reader)) && fake_now_ns() < until)
        nanosleep(&(struct timespec){.tv_nsec = 50000}, NULL);
    wanted->revents = ready ? POLLIN : 0;
    return ready;
}

/* An alias, because glibc 2.36 declares that poll() does not read its list. */
EXPORT __typeof__(poll) poll __attribute__((alias("wait_for_files")));
