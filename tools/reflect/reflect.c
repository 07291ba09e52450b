/* Runs reflection in a worker process, because its libraries trust their input: bad code can make
 * them abort, overflow the stack, print, or never return. One worker serves shader after shader, so
 * that glslang sets up its built-ins once. */
#include "tools/reflect/reflect_parts.h"

#include <errno.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CPU_SECONDS_PER_SHADER = 3, MAX_CODE_BYTES = 64 << 20, WORKER_BYTES = 1 << 30 };

/* Followed by the code. */
struct request {
    struct cap_shader shader;
    size_t size;
};

/* Followed by the resources. */
struct reply {
    const char *why; /* NULL on success. A fork has our constants at our addresses */
    struct reflection reflection;
    guint resource_count;
};

static struct {
    pid_t pid; /* 0 if there is none */
    int channel;
} worker;

void reflection_free(struct reflection *reflection)
{
    if (reflection)
        g_array_unref(reflection->resources);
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

enum direction { SEND, RECEIVE };

static bool transfer(int channel, enum direction direction, const void *data, size_t size)
{
    for (size_t done = 0; done < size;) {
        char *rest = (char *)data + done;
        ssize_t count = direction == SEND ? send(channel, rest, size - done, MSG_NOSIGNAL)
                                          : recv(channel, rest, size - done, 0);
        if (count > 0)
            done += (size_t)count;
        else if (count == 0 || errno != EINTR)
            return false;
    }
    return true;
}

static void limit(int resource, rlim_t value)
{
    setrlimit(resource, &(struct rlimit){value, value});
}

/* Returns the channel's new number. */
static int confine_worker(int channel)
{
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    for (int number = 1; number < NSIG; number++)
        signal(number, SIG_DFL);

    g_autofree char *pages = NULL;
    if (g_file_get_contents("/proc/self/statm", &pages, NULL, NULL))
        limit(RLIMIT_AS, g_ascii_strtoull(pages, NULL, 10) * getpagesize() + WORKER_BYTES);
    limit(RLIMIT_CORE, 0);

    channel = dup2(channel, STDERR_FILENO + 1);
    closefrom(channel + 1);
    for (int standard = 0; standard < channel; standard++)
        close(standard);
    /* Their numbers stay free, as it can open nothing: not even what a shader #includes. */
    limit(RLIMIT_NOFILE, 0);
    return channel;
}

static bool serve_request(int channel)
{
    struct request request = {0};
    if (!transfer(channel, RECEIVE, &request, sizeof request))
        return false;
    g_autofree void *code = g_malloc(request.size);
    if (!transfer(channel, RECEIVE, code, request.size))
        return false;

    /* Processor time, so that a busy machine changes no report. */
    setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_sec = CPU_SECONDS_PER_SHADER}, NULL);
    struct reply reply = {0};
    struct reflection *reflection =
        reflect_unguarded(&request.shader, code, request.size, &reply.why);
    if (!reflection)
        return transfer(channel, SEND, &reply, sizeof reply);

    reply = (struct reply){.reflection = *reflection, .resource_count = reflection->resources->len};
    bool sent = transfer(channel, SEND, &reply, sizeof reply) &&
                transfer(channel, SEND, reflection->resources->data,
                         reply.resource_count * sizeof(struct resource));
    reflection_free(reflection);
    return sent;
}

/* Whether it had run out of time. */
static bool stop_worker(void)
{
    int status = 0;
    shutdown(worker.channel, SHUT_RDWR);
    close(worker.channel);
    while (waitpid(worker.pid, &status, 0) < 0 && errno == EINTR)
        continue;
    worker.pid = 0;
    return WIFSIGNALED(status) && WTERMSIG(status) == SIGPROF;
}

__attribute__((destructor)) static void leave_no_worker_behind(void)
{
    if (worker.pid)
        stop_worker();
}

static bool start_worker(void)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return false;
    pid_t pid = fork();
    if (pid == 0) {
        int channel = confine_worker(ends[1]);
        while (serve_request(channel))
            continue;
        _exit(0);
    }
    close(ends[1]);
    if (pid < 0) {
        close(ends[0]);
        return false;
    }
    worker.pid = pid;
    worker.channel = ends[0];
    return true;
}

/* False if the worker died. */
static bool ask_worker(const struct request *request, const void *code, struct reply *reply)
{
    if (!transfer(worker.channel, SEND, request, sizeof *request) ||
        !transfer(worker.channel, SEND, code, request->size) ||
        !transfer(worker.channel, RECEIVE, reply, sizeof *reply))
        return false;
    if (reply->why)
        return true;
    g_autoptr(GArray) resources = g_array_new(FALSE, FALSE, sizeof(struct resource));
    g_array_set_size(resources, reply->resource_count);
    if (!transfer(worker.channel, RECEIVE, resources->data,
                  resources->len * sizeof(struct resource)))
        return false;
    reply->reflection.resources = g_steal_pointer(&resources);
    return true;
}

static struct reply reply_to(const struct request *request, const void *code)
{
    if (request->shader.origin != CAP_ORIGIN_SPIRV && request->shader.origin != CAP_ORIGIN_GLSL)
        return (struct reply){.why = "it came without code"};
    if (request->size > MAX_CODE_BYTES)
        return (struct reply){.why = "it is too large"};
    for (;;) {
        bool fresh = !worker.pid;
        if (fresh && !start_worker())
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
