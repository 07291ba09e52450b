#include "capture/counters/mali.h"

#include "capture/array.h"
#include "capture/counters/mali_reader.h"
#include "capture/counters/raw_clock.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <math.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#define DEVICE "/dev/mali0"
#define VERSION_CHECK_JM 0xc0048000u
#define VERSION_CHECK_CSF 0xc0048034u
#define SET_FLAGS 0x40048001u
#define GET_PROPERTIES 0x40108003u

enum property {
    L2_SLICES = 15,
    L2_FEATURES = 29,
    GPU_ID = 55,
    CORE_GROUPS = 62,
    FIRST_CORE_MASK = 64,
    PROPERTY_LIMIT = FIRST_CORE_MASK + 16,
};

struct mali {
    struct cap_source source;
    struct cap_counter counters[CAP_MALI_COUNTER_COUNT];
    uint8_t meanings[CAP_MALI_COUNTER_COUNT]; /* enum cap_mali_counter, for each of `counters` */

    int device;
    bool is_csf, started;
    struct cap_mali_gpu gpu;
    const struct cap_mali_interface *interface;
    struct cap_mali_reader reader;
    uint64_t sampled_until_ns;
};

int cap_mali_call(int file, uint32_t request, uintptr_t argument)
{
#ifdef __BIONIC__
    return ioctl(file, (int)request, argument);
#else
    return ioctl(file, request, argument);
#endif
}

/* An app may close our files and reuse their numbers. Inodes would not tell, since the reader
 * shares its own with every eventfd. This tag stays with the open file, and is inert without
 * O_ASYNC. */
enum { TAG = 61 };

static void tag(int file)
{
    fcntl(file, F_SETSIG, TAG);
}

static bool is_ours(int file)
{
    return fcntl(file, F_GETSIG) == TAG;
}

/* As 100 x major + minor; 0 if the driver has not got this interface. */
static uint32_t version_of(int device, uint32_t request)
{
    uint16_t version[2] = {0};
    CAP_MALI_CALL(device, request, version);
    return version[0] * 100U + CAP_MIN(version[1], 99U);
}

/* The kernel's list is of unaligned little-endian pairs, whose keys say how wide the value is. */
static bool read_properties(int device, uint64_t properties[PROPERTY_LIMIT])
{
    struct {
        uint64_t buffer;
        uint32_t size, flags;
    } request = {0};
    int size = CAP_MALI_CALL(device, GET_PROPERTIES, &request);
    uint8_t *bytes = size > 0 ? calloc(1, size + sizeof(uint64_t)) : NULL;
    request.buffer = (uintptr_t)bytes;
    request.size = size;
    bool read = bytes && CAP_MALI_CALL(device, GET_PROPERTIES, &request) >= 0;
    uint32_t key;
    for (size_t at = 0; read && at + sizeof(key) < (size_t)size;) {
        memcpy(&key, bytes + at, sizeof(key));
        size_t width = (size_t)1 << (key & 3);
        if (key >> 2 < PROPERTY_LIMIT)
            memcpy(&properties[key >> 2], bytes + at + sizeof(key), width);
        at += sizeof(key) + width;
    }
    free(bytes);
    return read;
}

/* The first versions of the newer reader have defects, so it serves only where it must. */
static const struct cap_mali_interface *choose_interface(const struct mali *mali, uint32_t version)
{
    if (mali->gpu.architecture < 11 && version < (mali->is_csf ? 121 : 1140))
        return &cap_mali_vinstr;
    return version >= (mali->is_csf ? 110 : 1134) ? &cap_mali_prfcnt : NULL;
}

static bool examine(struct mali *mali, char problem[CAP_COUNTER_TEXT_SIZE])
{
    uint32_t version = version_of(mali->device, VERSION_CHECK_JM);
    mali->is_csf = version == 0;
    if (mali->is_csf)
        version = version_of(mali->device, VERSION_CHECK_CSF);
    /* Drivers that do not know this flag still give the counters. */
    uint32_t monitor_only = 2;
    CAP_MALI_CALL(mali->device, SET_FLAGS, &monitor_only);

    uint64_t properties[PROPERTY_LIMIT] = {0};
    struct cap_mali_gpu *gpu = &mali->gpu;
    if (version && read_properties(mali->device, properties)) {
        if (!cap_mali_identify(gpu, properties[GPU_ID])) {
            snprintf(problem, CAP_COUNTER_TEXT_SIZE,
                     "the Mali GPU with ID 0x%" PRIx64
                     " is unknown to this tilemeter, which has the "
                     "counters of Mali-G31 to G1; import them from Perfetto or Streamline instead",
                     properties[GPU_ID]);
            return false;
        }
        gpu->slices = (uint32_t)(properties[L2_SLICES] & 0xff);
        gpu->bus_bytes = (1U << (properties[L2_FEATURES] >> 24 & 0x1f)) / 8;
        for (uint64_t i = 0; i < CAP_MIN(properties[CORE_GROUPS], 16); i++)
            gpu->core_mask |= properties[FIRST_CORE_MASK + i];
        mali->interface = choose_interface(mali, version);
    }
    if (mali->interface && gpu->slices && gpu->bus_bytes && gpu->core_mask)
        return true;
    snprintf(problem, CAP_COUNTER_TEXT_SIZE,
             DEVICE " does not answer as Arm's kernel driver has since r21");
    return false;
}

static bool start(struct cap_source *source, uint64_t period_ns)
{
    struct mali *mali = (struct mali *)source;
    struct cap_mali_reader *reader = &mali->reader;
    bool is_set_up = mali->interface->set_up(reader, mali->device, period_ns);
    tag(reader->file);
    if (!is_set_up)
        return false;
    fcntl(reader->file, F_SETFD, FD_CLOEXEC);
    void *memory = mmap(NULL, reader->memory_size, PROT_READ, MAP_PRIVATE, reader->file, 0);
    reader->memory = memory == MAP_FAILED ? NULL : memory;
    mali->sampled_until_ns = cap_monotonic_ns();
    mali->started = reader->memory && mali->interface->start(reader, period_ns);
    return mali->started;
}

static bool request(struct cap_source *source)
{
    struct mali *mali = (struct mali *)source;
    /* CSF drivers before r54p0 update the counters late. Arm's own layer waits as long. */
    for (struct timespec left = {.tv_nsec = 3000000}; mali->is_csf && nanosleep(&left, &left);)
        ;
    return is_ours(mali->reader.file) && mali->interface->request(&mali->reader);
}

static enum cap_sample_result read_sample(struct cap_source *source, int wait_ms,
                                          struct cap_sample *sample)
{
    struct mali *mali = (struct mali *)source;
    struct pollfd ready = {.fd = mali->reader.file, .events = POLLIN};
    int count;
    while ((count = poll(&ready, 1, wait_ms)) < 0 && errno == EINTR)
        ;
    if (!is_ours(mali->reader.file))
        return CAP_SAMPLE_FAILED;
    if (count == 0)
        return CAP_SAMPLE_NONE_YET;
    struct cap_mali_dump dump = {0};
    if (!(ready.revents & POLLIN) || !mali->interface->take(&mali->reader, &dump))
        return CAP_SAMPLE_FAILED;

    uint64_t end_ns = dump.raw_end_ns ? dump.raw_end_ns + cap_raw_clock_offset() : 0;
    sample->start_ns = mali->sampled_until_ns;
    sample->end_ns = mali->sampled_until_ns = CAP_MAX(end_ns, sample->start_ns);
    for (uint32_t i = 0; i < source->set.count; i++)
        sample->values[i] =
            dump.is_spoilt ? NAN : cap_mali_value(&mali->gpu, &dump.totals, mali->meanings[i]);
    return CAP_SAMPLE_READ;
}

static void close_source(struct cap_source *source)
{
    struct mali *mali = (struct mali *)source;
    struct cap_mali_reader *reader = &mali->reader;
    if (is_ours(reader->file)) {
        if (mali->started)
            mali->interface->stop(reader);
        close(reader->file);
    }
    if (is_ours(mali->device))
        close(mali->device);
    if (reader->memory)
        munmap((void *)reader->memory, reader->memory_size);
    free(mali);
}

struct cap_source *cap_mali_open(char problem[CAP_COUNTER_TEXT_SIZE])
{
    struct mali *mali = calloc(1, sizeof(*mali));
    int device = mali ? open(DEVICE, O_RDONLY | O_CLOEXEC) : -1;
    if (device < 0) {
        snprintf(problem, CAP_COUNTER_TEXT_SIZE, "cannot open " DEVICE ": %s%s", strerror(errno),
                 errno == ENOENT ? "; it exists only with a Mali GPU and Arm's own driver" : "");
        free(mali);
        return NULL;
    }
    tag(device);
    *mali = (struct mali){
        .source = {{CAP_MALI_SOURCE, .counters = mali->counters},
                   start,
                   request,
                   read_sample,
                   close_source},
        .device = device,
        .reader = {&mali->gpu, .file = -1},
    };
    if (!examine(mali, problem)) {
        close_source(&mali->source);
        return NULL;
    }
    for (int counter = 0; counter < CAP_MALI_COUNTER_COUNT; counter++)
        if (cap_mali_has_counter(&mali->gpu, counter)) {
            mali->meanings[mali->source.set.count] = (uint8_t)counter;
            mali->counters[mali->source.set.count++] = cap_mali_counters[counter];
        }
    return &mali->source;
}
