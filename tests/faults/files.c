/* The app takes the capture's folder or descriptors away. */
#include "tests/faults/run.h"

#include "tests/support/files.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { FRAMES = 3, OWN_FILES = 32 };

static void deletes_the_folder(void)
{
    struct lane *lane = app_open();
    draw_frames(lane, FRAMES);
    await_writer();
    require(rename("capture", "deleted") == 0);
    scratch_remove("deleted");
    draw_frames(lane, FRAMES);
    app_close(lane);
}

FAULT_TEST(files_a_deleted_folder_gives_one_warning)
{
    struct run run;
    run_app(&run, deletes_the_folder);
    expect(&run, run.warnings == 1 && strstr(run.log.chars, "No such file or directory"));
    expect(&run, file_count(text_format("%s/capture", run.directory.chars).chars) == 0);
    run_free(&run);
}

/* As a daemon does, and at the worst moment: between our open and our write. The new numbers are
 * those of a pipe, which never becomes readable unless we write to it. */
static void close_every_file_during_a_write(struct lane *lane)
{
    draw_frames(lane, FRAMES);
    await_writer();
    probe.holds_writes = true;
    draw_frames(lane, FRAMES);
    while (!probe.write_is_held)
        usleep(1000);

    for (int file = STDERR_FILENO + 1; file < 1024; file++)
        close(file);
    int own[OWN_FILES];
    require(mkfifo("own", 0600) == 0);
    for (int i = 0; i < OWN_FILES; i++)
        own[i] = open("own", O_RDWR | O_NONBLOCK);
    probe.holds_writes = false;

    draw_frames(lane, FRAMES);
    app_close(lane);
    for (int i = 0; i < OWN_FILES; i++)
        require(fcntl(own[i], F_GETFD) == 0);
    require(read(own[0], &(char){0}, 1) < 0);
}

static void closes_every_file(void)
{
    close_every_file_during_a_write(app_open());
}

FAULT_TEST(files_numbers_that_the_app_closes_and_reuses_stay_its_own)
{
    struct run run;
    run_app(&run, closes_every_file);
    if (mode == MALI || mode == MALI_ISOLATED) {
        expect(&run, strstr(run.summary.excuses.chars, "counters could no longer be read"));
        expect(&run, run.summary.ends_cleanly && run.summary.times == 3 * FRAMES * APP_PASSES);
    } else {
        expect_whole(&run, 3 * FRAMES);
    }
    run_free(&run);
}

static void take_away_close_range(void)
{
    struct sock_filter steps[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_close_range, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | ENOSYS),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    require(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0);
    require(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER,
                  &(struct sock_fprog){COUNT_OF(steps), steps}) == 0);
}

/* The pipe is there before our thread, which must not keep it open. */
static void closes_every_file_on_an_old_kernel(void)
{
    int ends[2];
    require(pipe2(ends, O_NONBLOCK) == 0);
    take_away_close_range();
    struct lane *lane = app_open();
    await_writer();
    require(close(ends[1]) == 0 && read(ends[0], &(char){0}, 1) == 0);
    close_every_file_during_a_write(lane);
}

PLAIN_TEST(files_numbers_stay_the_apps_own_before_linux_5_9)
{
    if (unshare(CLONE_FILES) != 0) {
        print_message("This needs unshare, which the sandbox forbids.\n");
        skip();
    }
    struct run run;
    run_app(&run, closes_every_file_on_an_old_kernel);
    expect_whole(&run, 3 * FRAMES);
    run_free(&run);
}
