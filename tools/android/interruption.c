#include "tools/android/interruption.h"

#include <glib.h>
#include <signal.h>
#include <stdatomic.h>

static const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE};
static struct sigaction before[G_N_ELEMENTS(signals)];
static atomic_int received;

static void note(int signal_number)
{
    received = signal_number;
}

void interruption_catch(void)
{
    const struct sigaction action = {.sa_handler = note, .sa_flags = SA_RESTART};
    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++) {
        sigaction(signals[i], NULL, &before[i]);
        if (before[i].sa_handler != SIG_IGN || signals[i] != SIGHUP) /* as under nohup */
            sigaction(signals[i], &action, NULL);
    }
}

void interruption_release(void)
{
    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++)
        sigaction(signals[i], &before[i], NULL);
}

int interruption(void)
{
    return received;
}

int interruption_take(void)
{
    return atomic_exchange(&received, 0);
}
