/* The bar shows on a terminal only, and leaves no trace. */
#include "tests/support/test.h"
#include "tools/progress.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* What half of a long job prints to `writer`, as read from `reader`. */
static struct text shown(int reader, int writer, const char *title)
{
    int usual = dup(STDERR_FILENO);
    dup2(writer, STDERR_FILENO);
    struct progress progress = progress_start(title, 1000);
    progress.started_us -= 10000000;
    for (int step = 0; step < 1000; step++)
        progress_tick(&progress, 500);
    progress_clear(&progress);
    dup2(usual, STDERR_FILENO);
    close(usual);

    struct text text = {0};
    require(write(writer, "$", 1) == 1);
    for (size_t size = 0; !strchr(text.chars, '$'); size++)
        require(size + 1 < sizeof(text.chars) && read(reader, text.chars + size, 1) == 1);
    return text;
}

static void a_terminal_gets_a_bar_that_is_erased(void **state)
{
    (void)state;
    int outside = posix_openpt(O_RDWR | O_NOCTTY);
    require(outside >= 0 && grantpt(outside) == 0 && unlockpt(outside) == 0);
    int terminal = open(ptsname(outside), O_RDWR | O_NOCTTY);
    require(terminal >= 0 && setenv("TERM", "xterm", true) == 0);
    struct text text = shown(outside, terminal, "Reading");
    assert_contains(text.chars, "Reading [############            ]  50%");
    assert_contains(text.chars, "left\r\033[K$");

    /* Unless the command's output goes there too. */
    int usual = dup(STDOUT_FILENO);
    dup2(terminal, STDOUT_FILENO);
    progress_yield_to_output();
    dup2(usual, STDOUT_FILENO);
    assert_string_equal(shown(outside, terminal, "Exporting").chars, "$");
    close(usual);
    close(terminal);
    close(outside);
}

static void a_pipe_gets_nothing(void **state)
{
    (void)state;
    int ends[2];
    require(pipe(ends) == 0);
    assert_string_equal(shown(ends[0], ends[1], "Reading").chars, "$");
    close(ends[0]);
    close(ends[1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pipe_gets_nothing),
        cmocka_unit_test(a_terminal_gets_a_bar_that_is_erased),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
