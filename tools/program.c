#include "tools/program.h"

#include "tools/worker.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { FIRST_PAUSE_US = 500, LONGEST_PAUSE_US = 20000, PAUSES_AFTER_KILL = 100 };

static void detach(void *unused)
{
    (void)unused;
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    signal(SIGPIPE, SIG_DFL);
}

static uint64_t size_of(int file)
{
    struct stat status;
    return fstat(file, &status) == 0 ? (uint64_t)status.st_size : 0;
}

static char *read_all(int file, size_t *size)
{
    size_t wanted = size_of(file);
    char *text = g_malloc0(wanted + 1);
    ssize_t count = wanted ? pread(file, text, wanted, 0) : 0;
    if (size)
        *size = count < 0 ? 0 : (size_t)count;
    return text;
}

/* A process that is stuck inside a kernel driver outlives SIGKILL; it is then left behind. */
static void put_down(pid_t child)
{
    kill(-child, SIGKILL);
    for (int i = 0; i < PAUSES_AFTER_KILL && waitpid(child, NULL, WNOHANG) == 0; i++)
        g_usleep(LONGEST_PAUSE_US);
}

/* Counts pauses and not the clock, so that time spent suspended is not held against it. */
static void await(const struct program *program, pid_t child, int out,
                  struct program_result *result)
{
    uint64_t quiet_us = 0, bytes = 0;
    int status = 0;
    for (gulong pause = FIRST_PAUSE_US; waitpid(child, &status, WNOHANG) != child;
         pause = MIN(pause + pause / 4, LONGEST_PAUSE_US)) {
        uint64_t before = bytes;
        bytes = size_of(out);
        quiet_us = bytes == before ? quiet_us + pause : 0;
        if (quiet_us > (uint64_t)program->seconds * G_USEC_PER_SEC)
            result->failure = g_strdup_printf("did not answer in %u s", program->seconds);
        else if (program->watch && !program->watch(program->context, bytes))
            result->failure = g_strdup("was interrupted");
        if (result->failure) {
            put_down(child);
            return;
        }
        g_usleep(pause);
    }
    if (WIFEXITED(status))
        result->status = WEXITSTATUS(status);
    if (result->status)
        result->failure = describe_wait_status(status);
}

struct program_result program_run(const struct program *program)
{
    /* Unlike pipes, files block nobody, even if a daemon that the program starts keeps them. */
    int in = memfd_create("input", MFD_CLOEXEC), err = memfd_create("errors", MFD_CLOEXEC);
    int kept = memfd_create("output", MFD_CLOEXEC), out = program->output ? program->output : kept;
    const char *input = program->input ? program->input : "";
    signal(SIGCHLD, SIG_DFL); /* if it is ignored, there is no status to wait for */

    struct program_result result = {.status = -1};
    g_autoptr(GError) error = NULL;
    GPid child;
    if (in < 0 || err < 0 || kept < 0 || pwrite(in, input, strlen(input), 0) < 0)
        result.failure = g_strdup_printf("could not start: %s", strerror(errno));
    else if (!g_spawn_async_with_fds(NULL, (char **)program->arguments, program->environment,
                                     G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, detach, NULL,
                                     &child, in, out, err, &error))
        result.failure = g_strdup_printf("could not start: %s", error->message);
    else
        await(program, child, out, &result);

    result.out = read_all(kept, &result.out_size);
    result.err = read_all(err, NULL);
    close(in);
    close(err);
    close(kept);
    return result;
}

void program_result_clear(struct program_result *result)
{
    g_free(result->failure);
    g_free(result->out);
    g_free(result->err);
    *result = (struct program_result){0};
}
