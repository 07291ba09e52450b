#include "tools/worker.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CHILD_CHANNEL = STDERR_FILENO + 1 };

static bool transfer(int channel, bool sending, char *data, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t count = sending ? send(channel, data + done, size - done, MSG_NOSIGNAL)
                                : recv(channel, data + done, size - done, 0);
        if (count > 0)
            done += (size_t)count;
        else if (count == 0 || errno != EINTR)
            return false;
    }
    return true;
}

bool worker_send(int channel, const void *data, size_t size)
{
    return transfer(channel, true, (char *)data, size);
}

bool worker_receive(int channel, void *data, size_t size)
{
    return transfer(channel, false, data, size);
}

bool worker_send_bytes(int channel, const GByteArray *bytes)
{
    return worker_send(channel, &bytes->len, sizeof bytes->len) &&
           worker_send(channel, bytes->data, bytes->len);
}

char *worker_receive_bytes(int channel, size_t *size)
{
    guint length;
    if (!worker_receive(channel, &length, sizeof length))
        return NULL;
    g_autofree char *bytes = g_malloc0((size_t)length + 1);
    *size = length;
    return worker_receive(channel, bytes, length) ? g_steal_pointer(&bytes) : NULL;
}

static void end_group(int number)
{
    (void)number;
    kill(0, SIGKILL);
}

/* A group of its own lets a compiler's processes be ended with it, but hides it from Ctrl-C. */
static void follow_parent(pid_t parent)
{
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    for (int number = 1; number < NSIG; number++)
        signal(number, SIG_DFL);
    if (setpgid(0, 0) == 0)
        signal(SIGHUP, end_group);
    prctl(PR_SET_PDEATHSIG, SIGHUP);
    if (getppid() != parent)
        _exit(0);
}

static void arrange_descriptors(int channel, int output)
{
    /* Copies first, as either may have a number that is about to be replaced. */
    channel = fcntl(channel, F_DUPFD, CHILD_CHANNEL + 1);
    output = output < 0 ? -1 : fcntl(output, F_DUPFD, CHILD_CHANNEL + 1);
    dup2(open("/dev/null", O_RDWR), STDIN_FILENO);
    dup2(output < 0 ? STDIN_FILENO : output, STDOUT_FILENO);
    dup2(STDOUT_FILENO, STDERR_FILENO);
    dup3(channel, CHILD_CHANNEL, O_CLOEXEC);
    closefrom(CHILD_CHANNEL + 1);
}

bool worker_start(struct worker *worker, bool (*serve)(int channel, void *context), void *context,
                  int output)
{
    int ends[2];
    worker->pid = 0;
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return false;
    fflush(stdout);
    signal(SIGCHLD, SIG_DFL); /* if it is ignored, there is no status to wait for */
    pid_t parent = getpid(), pid = fork();
    if (pid == 0) {
        follow_parent(parent);
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        arrange_descriptors(ends[1], output);
        while (serve(CHILD_CHANNEL, context))
            continue;
        _exit(0);
    }
    close(ends[1]);
    if (pid < 0) {
        close(ends[0]);
        return false;
    }
    setpgid(pid, pid); /* here too, so that it holds whichever process runs first */
    *worker = (struct worker){pid, ends[0]};
    return true;
}

int worker_stop(struct worker *worker)
{
    int status = 0;
    kill(-worker->pid, SIGKILL);
    kill(worker->pid, SIGKILL);
    close(worker->channel);
    while (waitpid(worker->pid, &status, 0) < 0 && errno == EINTR)
        continue;
    worker->pid = 0;
    return status;
}

char *describe_wait_status(int status)
{
    return WIFSIGNALED(status) ? g_strdup_printf("crashed (%s)", strsignal(WTERMSIG(status)))
                               : g_strdup_printf("exited with status %d", WEXITSTATUS(status));
}
