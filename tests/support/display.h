/* An X server of the test's own, for programs that open a window. */
#pragma once
#include "tests/support/process.h"

struct display {
    struct process server;
    struct text variable; /* "DISPLAY=:N" */
};

struct display display_start(void);
void display_stop(struct display *display);
