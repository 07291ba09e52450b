/* tests/null_driver/driver.h: what the null driver's files share. */
#pragma once
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <vulkan/vk_icd.h>

#include "tests/null_driver/null_driver.h"

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Objects with state are their own handles. */
#define OBJECT_OF(handle) ((void *)(uintptr_t)(handle)) /* NOLINT(performance-no-int-to-ptr) */

/* Settings and diagnostics: environment.c */

struct null_settings {
    bool tracing, steady, share_handles, threads;
    bool (*work)(uint64_t ticks); /* null_driver_work, or NULL */
    float period;
    uint64_t valid_mask;
    uint32_t valid_bits, vendor;
    uint64_t hang_after;
};
extern struct null_settings null_settings;

bool null_hides(const char *name);
bool null_fails(const char *function);
uint64_t null_host_ns(void);
/* The GPU's clock at that time, before it is cut to the valid bits. */
uint64_t null_ticks_at(uint64_t host_ns);
void null_sleep_until(uint64_t ticks);

__attribute__((format(printf, 1, 2))) void null_trace(const char *format, ...);
__attribute__((format(printf, 1, 2))) void null_complain(const char *format, ...);
void null_trace_probes(const char *function, const void *chain);
const void *null_find(const void *chain, VkStructureType type);

/* Zeroed memory. Aborts when there is none, which spares a test driver its error paths. */
void *null_allocate(size_t size);
/* Vulkan's two-call idiom. */
VkResult null_enumerate(const void *items, size_t available, size_t item_size, uint32_t *count,
                        void *out);

/* Entry points: entry.c searches the tables, each of which ends with an empty row. */

struct null_function {
    const char *name;
    PFN_vkVoidFunction address;
    const char *extension; /* NULL in core */
};

/* clang-format off */
#define NULL_ALIAS(name, body, extension) {"vk" #name, (PFN_vkVoidFunction)(body), extension}
/* clang-format on */
#define NULL_CORE(name) NULL_ALIAS(name, name, NULL)
#define NULL_EXTENSION(name, extension) NULL_ALIAS(name, name, extension)
/* The caller removes the arguments on every ABI that we run on, so one body serves them all. */
#define NULL_IGNORED(name) NULL_ALIAS(name, null_succeed, NULL)
VKAPI_ATTR VkResult VKAPI_CALL null_succeed(void);

extern const struct null_function null_instance_functions[], null_physical_functions[],
    null_device_functions[], null_object_functions[], null_shader_functions[],
    null_command_functions[], null_work_functions[], null_queue_functions[], null_query_functions[],
    null_physical_query_functions[], null_wait_functions[];

/* Instances and devices */

struct null_instance {
    VK_LOADER_DATA loader;
    struct null_gpu {
        VK_LOADER_DATA loader;
        bool debug_utils;
    } gpu;
};

struct null_queue {
    VK_LOADER_DATA loader;
    struct null_device *device;
    uint32_t family, index;
    VkDeviceQueueCreateFlags flags;
    atomic_bool in_use;
    bool hung;
    uint64_t ticks, random;
    uint64_t work;                                  /* ticks, without jitter or idling */
    const struct null_commands *primary;            /* that is running, */
    const struct null_query_pool *performance_pool; /* and the one that it has used */

    bool has_thread;
    pthread_t thread;
    struct null_job *jobs;
};

struct null_device {
    VK_LOADER_DATA loader;
    bool debug_utils, has_statistics, has_performance_queries, has_profiling_lock;
    atomic_bool is_lost;
    uint64_t extensions; /* of null_extension_bit */
    uint32_t queue_count;
    struct null_queue queues[NULL_FAMILY_COUNT * NULL_QUEUES_PER_FAMILY];
};

/* The extension's bit, or 0 if it is not on offer. */
uint64_t null_extension_bit(const char *name);
bool null_device_enabled(const struct null_device *device, const char *extension);

/* Objects */

/* Handles of objects without state. Every type counts from 1 and reuses the lowest free value, so
 * values collide between types and over time. `content` is 0 for an object that is never shared. */
enum null_type {
    NULL_IMAGE,
    NULL_VIEW,
    NULL_RENDER_PASS,
    NULL_FRAMEBUFFER,
    NULL_MODULE,
    NULL_PIPELINE,
    NULL_SHADER,
    NULL_TYPE_COUNT
};
uint64_t null_handle_create(enum null_type type, uint64_t content);
void null_handle_destroy(enum null_type type, uint64_t handle);
uint64_t null_handle_content(enum null_type type, uint64_t handle);
uint64_t null_hash(uint64_t seed, const void *bytes, size_t size);
#define NULL_NEW(vk_type, type, content) \
    ((vk_type)null_handle_create(type, content)) /* NOLINT(performance-no-int-to-ptr) */

struct null_buffer {
    VkDeviceSize size;
    char *bytes;
};

enum null_query_state { NULL_QUERY_UNDEFINED, NULL_QUERY_RESET, NULL_QUERY_WRITTEN };

struct null_query_pool {
    VkQueryType type;
    VkQueryPipelineStatisticFlags statistics;
    uint32_t family, counters[8]; /* of performance queries */
    uint32_t count, value_count;
    struct null_query {
        enum null_query_state state;
        uint64_t value;
        const struct null_commands *reset_by; /* a primary buffer */
    } queries[];
};

void null_signal(VkFence fence);
VKAPI_ATTR void VKAPI_CALL null_free_object(VkDevice device, uint64_t handle,
                                            const VkAllocationCallbacks *allocator);

/* Command buffers */

struct null_op {
    enum null_op_kind {
        NULL_OP_TRACE,
        NULL_OP_RESET_QUERIES,
        NULL_OP_TIMESTAMP,
        NULL_OP_COPY_QUERIES,
        NULL_OP_BEGIN_QUERY,
        NULL_OP_END_QUERY,
        NULL_OP_SET_EVENT,
        NULL_OP_WAIT_EVENT,
        NULL_OP_FILL,
        NULL_OP_EXECUTE,
    } kind;
    uint32_t first, count, value; /* value: the fill word */
    uint64_t ticks;               /* the cost of everything recorded before */
    void *object;                 /* a pool, event, secondary buffer or owned trace line */
    char *destination;
    VkDeviceSize size; /* of a fill, or a copy's stride */
};

struct null_commands {
    VK_LOADER_DATA loader;
    uint64_t ticks;
    struct null_op *ops;
    size_t op_count, op_capacity;
    bool inside_pass, executable, began_with_lock, in_statistics, in_performance;
    atomic_int pending;
    VkCommandBufferLevel level;
    struct null_command_pool *pool;
    struct null_commands *next;
};

struct null_command_pool {
    struct null_device *device;
    uint32_t family;
    bool is_protected;
    struct null_commands *buffers;
};

static inline struct null_commands *null_commands_of(VkCommandBuffer handle)
{
    return (struct null_commands *)handle;
}

void null_add_op(VkCommandBuffer handle, struct null_op op);
void null_add_query_op(VkCommandBuffer handle, const char *name, struct null_op op);

/* Execution */

void null_execute(struct null_queue *queue, const struct null_commands *primary);
void null_run_query_edge(struct null_queue *queue, const struct null_op *op);
void null_run_event(const struct null_queue *queue, const struct null_op *op);
void null_lose_device(struct null_device *device);

/* With NULL_DRIVER_THREADS. */
void null_defer(struct null_queue *queue, const VkSubmitInfo *batch, VkFence fence);
void null_await_jobs(struct null_queue *queue);
void null_stop_thread(struct null_queue *queue);

/* Keeps a trace line for when the buffer executes. Free when there is no trace. */
#define NULL_NOTE(handle, ...) (null_settings.tracing ? null_note(handle, __VA_ARGS__) : (void)0)
__attribute__((format(printf, 2, 3))) void null_note(VkCommandBuffer handle, const char *format,
                                                     ...);
