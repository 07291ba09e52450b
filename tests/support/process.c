#include "tests/support/process.h"

#include "tests/support/files.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { DEFAULT_TIME_LIMIT_S = 60, POLLS_PER_SECOND = 500 };

void strings_add(struct strings *list, const char *format, ...)
{
    require(list->count + 1 < COUNT_OF(list->items));
    char *item;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&item, format, arguments);
    va_end(arguments);
    require(length >= 0);
    list->items[list->count++] = item;
    list->items[list->count] = NULL;
}

void strings_add_all(struct strings *list, const char *const *items)
{
    for (; items && *items; items++)
        strings_add(list, "%s", *items);
}

void strings_free(struct strings *list)
{
    while (list->count > 0) {
        free((char *)list->items[--list->count]);
        list->items[list->count] = NULL;
    }
}

static _Noreturn void become(const struct command *command, const struct process *process)
{
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL); /* so that a crashed test leaves nothing running */
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(process->out_file, STDOUT_FILENO);
    dup2(process->err_file, STDERR_FILENO);
    /* Given a name alone, glibc's putenv removes the variable. */
    for (const char *const *change = command->environment; change && *change; change++)
        putenv((char *)*change);
    if (!command->directory || chdir(command->directory) == 0)
        execvp(command->arguments[0], (char *const *)command->arguments);
    perror(command->arguments[0]);
    _exit(127);
}

/* Unlike a pipe, a file never blocks its writer. */
static int create_output_file(void)
{
    int file = memfd_create("output", MFD_CLOEXEC);
    require(file >= 0 && fcntl(file, F_SETFL, O_APPEND) == 0);
    return file;
}

static char *take_output(int file)
{
    char *text = file_read(text_format("/proc/self/fd/%d", file).chars, NULL);
    close(file);
    return text;
}

struct process process_start(struct command command)
{
    struct process process = {
        .out_file = create_output_file(),
        .err_file = create_output_file(),
        .time_limit_s = command.time_limit_s ? command.time_limit_s : DEFAULT_TIME_LIMIT_S,
    };
    process.pid = fork();
    require(process.pid >= 0);
    if (process.pid == 0)
        become(&command, &process);
    setpgid(process.pid, process.pid);
    return process;
}

/* Leaves the child unreaped, so that its ID cannot pass to another process group. */
static bool ends_in_time(const struct process *process)
{
    for (int poll = 0; poll < process->time_limit_s * POLLS_PER_SECOND; poll++) {
        siginfo_t child = {0};
        waitid(P_PID, (id_t)process->pid, &child, WEXITED | WNOHANG | WNOWAIT);
        if (child.si_pid != 0)
            return true;
        nanosleep(&(struct timespec){.tv_nsec = 1000000000 / POLLS_PER_SECOND}, NULL);
    }
    return false;
}

void process_wait(struct process *process)
{
    bool in_time = ends_in_time(process);
    kill(-process->pid, SIGKILL);
    int status;
    require(wait4(process->pid, &status, 0, &process->usage) == process->pid);
    process->status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    process->out = take_output(process->out_file);
    process->err = take_output(process->err_file);
    if (!in_time)
        fail_test("still running after %d s\n%s%s", process->time_limit_s, process->out,
                  process->err);
}

struct process process_run(struct command command)
{
    struct process process = process_start(command);
    process_wait(&process);
    return process;
}

void process_free(struct process *process)
{
    free(process->out);
    free(process->err);
    process->out = process->err = NULL;
}

void assert_status_at(const char *file, int line, const struct process *process, int status)
{
    if (process->status != status)
        fail_test_at(file, line, "exit status %d, expected %d\n%s%s", process->status, status,
                     process->out, process->err);
}
