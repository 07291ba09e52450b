#include "tests/support/test.h"
#include "tools/pool.h"
#include "tools/progress.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_JOBS = 8, AMPLE_SECONDS = 120, LARGE_REPLY = 1 << 20 };

/* A letter for each job says what it does. */
struct plan {
    const char *jobs;
    struct text results[MOST_JOBS];
};

static void run(void *context, size_t job, GByteArray *reply)
{
    static int jobs_here;
    static bool poisoned;
    char what = ((struct plan *)context)->jobs[job];
    fprintf(stderr, "first words\nlast words of %zu\n", job);
    if (what == 'c' || poisoned)
        raise(SIGUSR1);
    if (what == 'e')
        _exit(3);
    if (what == 'h')
        pause();
    poisoned = what == 'p';
    struct text text = text_format("%d", ++jobs_here);
    g_byte_array_append(reply, (const guint8 *)text.chars, (guint)strlen(text.chars) + 1);
    g_byte_array_set_size(reply, LARGE_REPLY);
}

static void done(void *context, size_t job, const struct pool_result *result)
{
    struct text *text = &((struct plan *)context)->results[job];
    assert_string_equal(text->chars, "");
    assert_int_equal(result->size, result->reply ? LARGE_REPLY : 0);
    *text = text_format("%s", result->reply ? (const char *)result->reply : result->failure);
}

static struct plan carry_out(const char *letters, struct pool_jobs jobs)
{
    struct plan plan = {.jobs = letters};
    jobs.count = strlen(letters);
    jobs.seconds = jobs.seconds ? jobs.seconds : AMPLE_SECONDS;
    jobs.run = run;
    jobs.done = done;
    jobs.context = &plan;
    pool_run(&jobs);
    return plan;
}

static void a_process_keeps_its_state_unless_told_not_to(void **state)
{
    (void)state;
    assert_string_equal(carry_out("...", (struct pool_jobs){.processes = 1}).results[2].chars, "3");
    assert_string_equal(carry_out("...", (struct pool_jobs){.processes = 3}).results[2].chars, "1");
    assert_string_equal(
        carry_out("...", (struct pool_jobs){.processes = 1, .process_per_job = true})
            .results[2]
            .chars,
        "1");
}

static void a_failure_costs_only_the_job_that_causes_it(void **state)
{
    (void)state;
    struct plan plan = carry_out(".ce.p.", (struct pool_jobs){.processes = 1});
    assert_string_equal(plan.results[1].chars,
                        text_format("crashed (%s): last words of 1", strsignal(SIGUSR1)).chars);
    assert_string_equal(plan.results[2].chars, "exited with status 3: last words of 2");
    assert_string_equal(plan.results[3].chars, "1");
    assert_string_equal(plan.results[5].chars, "1");
}

static void a_job_that_hangs_is_given_up(void **state)
{
    (void)state;
    struct plan plan = carry_out("hhh", (struct pool_jobs){.processes = 2, .seconds = 1});
    for (size_t job = 0; job < 3; job++)
        assert_contains(plan.results[job].chars, "took more than 1 s");
}

/* What a bar that started ten seconds ago writes to `file`, and then an end mark. */
static void draw_bar(int file)
{
    int saved = dup(STDERR_FILENO);
    require(saved >= 0 && dup2(file, STDERR_FILENO) >= 0);
    struct progress progress = progress_start("Working", 8);
    progress.started_us -= 10 * G_USEC_PER_SEC;
    progress_update(&progress, 2);
    progress_clear(&progress);
    fputs("$", stderr);
    dup2(saved, STDERR_FILENO);
    close(saved);
}

static struct text read_to_mark(int file)
{
    struct text text = {""};
    for (size_t size = 0; !strchr(text.chars, '$'); size++)
        require(read(file, text.chars + size, 1) == 1);
    close(file);
    return text;
}

static void the_bar_shows_only_on_a_terminal(void **state)
{
    (void)state;
    require(setenv("TERM", "xterm", true) == 0);
    int terminal = posix_openpt(O_RDWR | O_NOCTTY), ends[2];
    require(terminal >= 0 && unlockpt(terminal) == 0 && pipe(ends) == 0);
    int screen = open(ptsname(terminal), O_RDWR | O_NOCTTY);
    draw_bar(screen);
    struct text shown = read_to_mark(terminal);
    assert_contains(shown.chars, "Working [######                  ]  25%, ");
    assert_contains(shown.chars, " left\r\033[K$");
    draw_bar(ends[1]);
    assert_string_equal(read_to_mark(ends[0]).chars, "$");
    close(screen);
    close(ends[1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_process_keeps_its_state_unless_told_not_to),
        cmocka_unit_test(a_failure_costs_only_the_job_that_causes_it),
        cmocka_unit_test(a_job_that_hangs_is_given_up),
        cmocka_unit_test(the_bar_shows_only_on_a_terminal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
