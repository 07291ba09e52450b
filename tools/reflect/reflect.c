/* Runs reflection in a worker process, because its libraries trust their input: bad code can make
 * them abort, overflow the stack, print, or never return. One worker serves shader after shader, so
 * that glslang sets up its built-ins once. */
#include "tools/reflect/reflect_parts.h"
#include "tools/worker.h"

#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#define CRASHES "it crashes the library that reads it"

enum { CPU_SECONDS_PER_SHADER = 3, MAX_CODE_BYTES = 64 << 20, WORKER_BYTES = 1 << 30 };

/* Followed by the code. */
struct request {
    struct cap_shader shader;
    size_t size;
};

/* Followed by the resources and the variables. */
struct packed {
    const char *why; /* NULL on success. A fork has our constants at our addresses */
    struct reflection reflection;
    guint resources, variables;
};

static struct worker worker;
static pid_t worker_parent; /* a fork of it needs a worker of its own */

void reflection_free(struct reflection *reflection)
{
    if (!reflection)
        return;
    g_array_unref(reflection->resources);
    g_array_unref(reflection->variables);
    g_free(reflection);
}

struct reflection *reflect_unguarded(const struct cap_shader *shader, const void *code, size_t size,
                                     const char **why)
{
    if (shader->origin == CAP_ORIGIN_GLSL)
        return reflect_glsl(shader->stage, code, size, why);
    if (size % sizeof(uint32_t) == 0)
        return reflect_spirv(shader->stage, code, size / sizeof(uint32_t), why);
    *why = "it is not SPIR-V";
    return NULL;
}

static void limit(int resource, rlim_t value)
{
    setrlimit(resource, &(struct rlimit){value, value});
}

static void confine_worker(void)
{
    g_autofree char *pages = NULL;
    if (g_file_get_contents("/proc/self/statm", &pages, NULL, NULL))
        limit(RLIMIT_AS, g_ascii_strtoull(pages, NULL, 10) * getpagesize() + WORKER_BYTES);
    limit(RLIMIT_NOFILE, 0); /* it can open nothing: not even what a shader #includes */
}

static void append_array(GByteArray *bytes, GArray *array)
{
    g_byte_array_append(bytes, (guint8 *)array->data, array->len * g_array_get_element_size(array));
}

void reflection_pack(const struct reflection *reflection, const char *why, GByteArray *bytes)
{
    struct packed packed = {.why = why};
    if (reflection)
        packed = (struct packed){NULL, *reflection, reflection->resources->len,
                                 reflection->variables->len};
    g_byte_array_append(bytes, (guint8 *)&packed, sizeof(packed));
    if (reflection) {
        append_array(bytes, reflection->resources);
        append_array(bytes, reflection->variables);
    }
}

static GArray *copy_array(const char *items, guint count, guint item_size)
{
    return g_array_append_vals(g_array_new(FALSE, FALSE, item_size), items, count);
}

struct reflection *reflection_unpack(const void *bytes, size_t size, const char **why)
{
    struct packed packed = {0};
    memcpy(&packed, bytes, MIN(size, sizeof(packed)));
    uint64_t resource_bytes = (uint64_t)packed.resources * sizeof(struct resource),
             variable_bytes = (uint64_t)packed.variables * sizeof(struct stage_variable);
    if (size != sizeof(packed) + resource_bytes + variable_bytes)
        packed.why = CRASHES;
    if (packed.why) {
        *why = packed.why;
        return NULL;
    }
    const char *items = (const char *)bytes + sizeof(packed);
    struct reflection *reflection = g_memdup2(&packed.reflection, sizeof(*reflection));
    reflection->resources = copy_array(items, packed.resources, sizeof(struct resource));
    reflection->variables =
        copy_array(items + resource_bytes, packed.variables, sizeof(struct stage_variable));
    return reflection;
}

static bool serve_request(int channel)
{
    struct request request = {0};
    if (!worker_receive(channel, &request, sizeof request))
        return false;
    g_autofree void *code = g_malloc(request.size);
    if (!worker_receive(channel, code, request.size))
        return false;

    /* Processor time, so that a busy machine changes no report. */
    setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_sec = CPU_SECONDS_PER_SHADER}, NULL);
    const char *why = NULL;
    struct reflection *reflection = reflect_unguarded(&request.shader, code, request.size, &why);
    g_autoptr(GByteArray) reply = g_byte_array_new();
    reflection_pack(reflection, why, reply);
    reflection_free(reflection);
    return worker_send_bytes(channel, reply);
}

static bool serve_requests(int channel, void *context)
{
    (void)context;
    confine_worker();
    while (serve_request(channel))
        continue;
    return false;
}

/* Whether it had run out of time. */
static bool stop_worker(void)
{
    int status = worker_stop(&worker);
    return WIFSIGNALED(status) && WTERMSIG(status) == SIGPROF;
}

static bool has_worker(void)
{
    return worker.pid && worker_parent == getpid();
}

__attribute__((destructor)) static void leave_no_worker_behind(void)
{
    if (has_worker())
        stop_worker();
}

/* For g_free(); NULL if the worker died. */
static char *ask_worker(const struct request *request, const void *code, size_t *size)
{
    return worker_send(worker.channel, request, sizeof *request) &&
                   worker_send(worker.channel, code, request->size)
               ? worker_receive_bytes(worker.channel, size)
               : NULL;
}

static struct reflection *refuse(const char **why, const char *reason)
{
    *why = reason;
    return NULL;
}

struct reflection *reflect(const struct cap_shader *shader, const void *code, size_t size,
                           const char **why)
{
    if (shader->origin != CAP_ORIGIN_SPIRV && shader->origin != CAP_ORIGIN_GLSL)
        return refuse(why, "it came without code");
    if (size > MAX_CODE_BYTES)
        return refuse(why, "it is too large");
    for (;;) {
        bool fresh = !has_worker();
        worker_parent = getpid();
        if (fresh && !worker_start(&worker, serve_requests, NULL, -1))
            return refuse(why, "no process could be started to read it");
        size_t reply_size;
        g_autofree char *reply =
            ask_worker(&(struct request){.shader = *shader, .size = size}, code, &reply_size);
        if (reply)
            return reflection_unpack(reply, reply_size, why);
        if (stop_worker())
            return refuse(why, "reading it takes too long");
        /* An earlier shader may have harmed the worker, so only a fresh one's death counts. */
        if (fresh)
            return refuse(why, CRASHES);
    }
}
