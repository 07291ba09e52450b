/* Apps call exit() from signal handlers, and our exit handlers then run on top of whatever the
 * signal interrupted, which may be our own code. */
#pragma once
#include <signal.h>
#include <stdbool.h>

/* Keeps every handler off this thread, until the result is given to cap_restore_signals(). */
static inline sigset_t cap_block_signals(void)
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    return before;
}

static inline void cap_restore_signals(const sigset_t *before)
{
    pthread_sigmask(SIG_SETMASK, before, NULL);
}

/* Sanitizers and managed runtimes catch these, with SA_NODEFER, in processes that exit normally. */
static inline bool cap_is_fault(int signal)
{
    return signal == SIGSEGV || signal == SIGBUS || signal == SIGFPE || signal == SIGILL ||
           signal == SIGTRAP || signal == SIGABRT;
}

/* A signal is blocked while its handler runs. With SA_NODEFER nothing shows that, so such a handler
 * may be running whenever it exists. SA_RESETHAND stays set after it has removed the handler. */
static inline bool cap_may_be_in_signal_handler(void)
{
    sigset_t blocked;
    pthread_sigmask(SIG_BLOCK, NULL, &blocked);
    for (int number = 1; number < NSIG; number++) {
        struct sigaction action;
        if (sigaction(number, NULL, &action) != 0)
            continue;
        bool has_handler = action.sa_flags & SA_RESETHAND ||
                           (action.sa_handler != SIG_DFL && action.sa_handler != SIG_IGN);
        bool leaves_no_sign = action.sa_flags & SA_NODEFER && !cap_is_fault(number);
        if (has_handler && (leaves_no_sign || sigismember(&blocked, number) == 1))
            return true;
    }
    return false;
}
