/* Tests that run an app in a forked child, once without counters and once with each kind. */
#pragma once
#include "tests/faults/app.h"
#include "tests/faults/probe.h"
#include "tests/faults/summary.h"

#include <sys/types.h>

enum mode { PLAIN, STATISTICS, MALI, MALI_ISOLATED, MODES };

/* The name starts with the group that tests/faults/CMakeLists.txt runs it in. */
#define FAULT_TEST(name) FAULT_TEST_IN(name, MODES)
#define PLAIN_TEST(name) FAULT_TEST_IN(name, 1)
#define FAULT_TEST_IN(name, modes)                                 \
    static void name(void **state);                                \
    __attribute__((constructor)) static void register_##name(void) \
    {                                                              \
        register_test(#name, name, modes);                         \
    }                                                              \
    static void name(__attribute__((unused)) void **state)
void register_test(const char *name, CMUnitTestFunction test, int modes);

/* That of the running test. */
extern enum mode mode;

/* With FAULTS_FULL in the environment, tests take their long form. */
bool is_full(void);

/* From a sequence that starts anew for each test, at FAULTS_SEED. */
uint64_t random_below(uint64_t limit);

struct run {
    struct text directory; /* the app's current one; the capture is in it, as `capture` */
    pid_t pid;

    /* Once it has ended. */
    int status; /* or 128 plus the signal */
    int warnings;
    struct text log;        /* the start of its standard error */
    struct summary summary; /* of the first stream of its own process */
};

/* The app leaves through exit(0) when it returns. Keep a run at one address. */
void run_start(struct run *run, void (*app)(void));
void run_wait(struct run *run);
void run_app(struct run *run, void (*app)(void)); /* all of it; the app must succeed */
void run_free(const struct run *run);

#define expect(run, condition) ((condition) ? (void)0 : run_fail(run, #condition))
_Noreturn void run_fail(const struct run *run, const char *what);

/* Complete and without a warning, with every pass of `frames` frames and all its figures. */
void expect_whole(const struct run *run, uint64_t frames);

/* Memory that stays shared with children. Zeroed, and never freed. */
void *shared_memory(size_t size);

/* For apps. */

void draw_frames(struct lane *lane, uint64_t frames);
void draw_session(uint64_t frames); /* from app_open() to app_close() */

/* Waits until the stream's thread has had a whole turn, in which it must write all that it has. */
void await_writer(void);
