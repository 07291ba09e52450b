#include "tests/support/display.h"

#include <signal.h>
#include <time.h>
#include <unistd.h>

enum { START_LIMIT_MS = 60000 };

struct display display_start(void)
{
    /* The server picks a free number and prints it once it is ready, so parallel tests cannot race
     * for one as they do with `xvfb-run -a`. */
    const char *const *arguments = STRINGS("Xvfb", "-displayfd", "1", "-screen", "0", "1280x720x24",
                                           "-nolisten", "tcp", "-noreset");
    struct display display = {.server = process_start((struct command){.arguments = arguments})};

    for (int waited_ms = 0; waited_ms < START_LIMIT_MS; waited_ms++) {
        char number[16];
        ssize_t length = pread(display.server.out_file, number, sizeof number, 0);
        if (length > 0 && number[length - 1] == '\n') {
            display.variable = text_format("DISPLAY=:%.*s", (int)length - 1, number);
            return display;
        }
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    }
    kill(display.server.pid, SIGTERM);
    process_wait(&display.server);
    fail_test("Xvfb did not start:\n%s", display.server.err);
}

void display_stop(struct display *display)
{
    kill(display->server.pid, SIGTERM);
    process_wait(&display->server);
    process_free(&display->server);
}
