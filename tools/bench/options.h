/* The command line of `shaders bench`. */
#pragma once
#include "tools/bench/bench.h"

enum { BENCH_DEFAULT_SECONDS = 60 };

struct bench_options {
    struct bench_settings settings;
    gboolean json;
    int seconds;
    char *run, *device;
};

/* Leaves the operands, of which there is at least one. False after a complaint. Clear `options` in
 * either case. */
bool bench_options_parse(struct bench_options *options, int *argc, char ***argv);
void bench_options_clear(struct bench_options *options);
