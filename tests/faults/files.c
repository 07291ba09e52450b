/* The app takes the capture's folder or descriptors away. */
#include "tests/faults/run.h"

#include "tests/support/files.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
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
static void closes_every_file(void)
{
    struct lane *lane = app_open();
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

FAULT_TEST(files_numbers_that_the_app_closes_and_reuses_stay_its_own)
{
    if (syscall(SYS_close_range, 1024, 1024, 0) != 0) {
        print_message("This needs close_range, of Linux 5.9.\n");
        skip();
    }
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
