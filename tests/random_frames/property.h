/* The property: a random graph shows the same with all of its findings applied and poisoned. An
 * executor makes a program of this, which is both the app and its test:
 *
 *     PROGRAM FIRST LAST    test these seeds, and print how many fixes were applied
 *     PROGRAM draw SEED     be the app
 *     PROGRAM print SEED    list the graph */
#pragma once
#include "tests/random_frames/frame_graph.h"
#include "tests/support/process.h"

struct executor {
    /* Runs every frame on the real driver, and gives each read-back to property_show(). */
    void (*draw)(const struct frame_graph *graph);
    /* Adds what selects the driver. `home` is a scratch directory. */
    void (*select_driver)(const char *home, struct strings *environment);
};

void property_show(uint32_t frame, const void *pixels, size_t size);

int property_main(int argc, char **argv, const struct executor *executor);
