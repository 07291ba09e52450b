/* Runs reflection in a worker process, because its libraries trust their input: bad code can make
 * them abort, overflow the stack, print, or never return. One worker serves shader after shader, so
 * that glslang sets up its built-ins once. */
#include "tools/reflect/reflect_parts.h"
#include "tools/worker.h"

#include <signal.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CPU_SECONDS_PER_SHADER = 3, MAX_CODE_BYTES = 64 << 20, WORKER_BYTES = 1 << 30 };

/* Followed by the code. */
struct request {
    struct cap_shader shader;
    size_t size;
};

/* Followed by the resources and the variables. */
struct reply {
    const char *why; /* NULL on success. A fork has our constants at our addresses */
    struct reflection reflection;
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

static bool send_array(int channel, GArray *array)
{
    return worker_send(channel, &array->len, sizeof array->len) &&
           worker_send(channel, array->data, (size_t)array->len * g_array_get_element_size(array));
}

static bool receive_array(int channel, GArray *array)
{
    guint count;
    if (!worker_receive(channel, &count, sizeof count))
        return false;
    g_array_set_size(array, count);
    return worker_receive(channel, array->data, (size_t)count * g_array_get_element_size(array));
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
    struct reply reply = {0};
    struct reflection *reflection =
        reflect_unguarded(&request.shader, code, request.size, &reply.why);
    if (!reflection)
        return worker_send(channel, &reply, sizeof reply);

    reply = (struct reply){.reflection = *reflection};
    bool sent = worker_send(channel, &reply, sizeof reply) &&
                send_array(channel, reflection->resources) &&
                send_array(channel, reflection->variables);
    reflection_free(reflection);
    return sent;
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

/* False if the worker died. */
static bool ask_worker(const struct request *request, const void *code, struct reply *reply)
{
    if (!worker_send(worker.channel, request, sizeof *request) ||
        !worker_send(worker.channel, code, request->size) ||
        !worker_receive(worker.channel, reply, sizeof *reply))
        return false;
    if (reply->why)
        return true;
    g_autoptr(GArray) resources = g_array_new(FALSE, FALSE, sizeof(struct resource));
    g_autoptr(GArray) variables = g_array_new(FALSE, FALSE, sizeof(struct stage_variable));
    if (!receive_array(worker.channel, resources) || !receive_array(worker.channel, variables))
        return false;
    reply->reflection.resources = g_steal_pointer(&resources);
    reply->reflection.variables = g_steal_pointer(&variables);
    return true;
}

static struct reply reply_to(const struct request *request, const void *code)
{
    if (request->shader.origin != CAP_ORIGIN_SPIRV && request->shader.origin != CAP_ORIGIN_GLSL)
        return (struct reply){.why = "it came without code"};
    if (request->size > MAX_CODE_BYTES)
        return (struct reply){.why = "it is too large"};
    for (;;) {
        bool fresh = !has_worker();
        worker_parent = getpid();
        if (fresh && !worker_start(&worker, serve_requests, NULL, -1))
            return (struct reply){.why = "no process could be started to read it"};
        struct reply reply = {0};
        if (ask_worker(request, code, &reply))
            return reply;
        if (stop_worker())
            return (struct reply){.why = "reading it takes too long"};
        /* An earlier shader may have harmed the worker, so only a fresh one's death counts. */
        if (fresh)
            return (struct reply){.why = "it crashes the library that reads it"};
    }
}

struct reflection *reflect(const struct cap_shader *shader, const void *code, size_t size,
                           const char **why)
{
    struct reply reply = reply_to(&(struct request){.shader = *shader, .size = size}, code);
    if (reply.why) {
        *why = reply.why;
        return NULL;
    }
    struct reflection *reflection = g_new(struct reflection, 1);
    *reflection = reply.reflection;
    return reflection;
}
