/* A library that crashes or hangs as it is loaded, as $BAD_DRIVER says. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

__attribute__((constructor)) static void misbehave(void)
{
    const char *how = getenv("BAD_DRIVER");
    fputs("bad driver: last \033[2J words\n", stderr);
    while (how && strcmp(how, "hang") == 0)
        pause();
    raise(SIGABRT);
}
