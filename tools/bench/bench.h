/* Times one fragment shader alone. */
#pragma once
#include "tools/analysis/capture.h"

enum bench_filter { BENCH_NEAREST, BENCH_BILINEAR, BENCH_TRILINEAR, BENCH_FILTER_COUNT };
enum bench_pattern { BENCH_COHERENT, BENCH_SCATTERED, BENCH_PATTERN_COUNT };

enum { BENCH_MAX_UNIFORMS = 64, BENCH_TEXT_SIZE = 512 };

extern const char *const bench_filter_names[BENCH_FILTER_COUNT];

/* A value that the user chose. */
struct bench_uniform {
    char *name;
    double values[16]; /* repeated if there are too few; matrices go column by column */
    unsigned count;
};

struct bench_settings {
    const char *device; /* part of its name; or NULL */
    uint32_t size;      /* of the target's side; 0 to suit the device */
    uint32_t texture_size;
    enum bench_filter filter;
    bool mipmaps;
    struct bench_uniform uniforms[BENCH_MAX_UNIFORMS];
    unsigned uniform_count;
};

/* Nanoseconds for each pixel of the target. */
struct bench_time {
    double median, min, max;
    double spread; /* half the distance between the quartiles */
};

/* Holds no pointer, so that a child process can send it. */
struct bench_result {
    char failure[BENCH_TEXT_SIZE]; /* empty on success */
    char device[BENCH_TEXT_SIZE];
    bool software; /* so the times are processor time */
    uint32_t size, samples;
    struct bench_time times[BENCH_PATTERN_COUNT];
    double kept;            /* the share of pixels that it did not discard */
    uint64_t uniforms_used; /* a bit for each of the settings' */
};

/* `shader` is NULL for the trivial one. For a process that ends afterwards: it loads a driver, can
 * crash or hang, and releases nothing. */
struct bench_result bench_measure(const struct bench_settings *settings, enum cap_api api,
                                  const struct shader *shader);

struct bench_row {
    const struct shader *shader;
    enum cap_api api;
    struct bench_result result;
};

struct bench_report {
    const struct capture *capture;
    struct bench_settings settings;
    GArray *baselines; /* struct bench_row, without a shader: one for each API in use */
    GArray *rows;
};

const struct bench_result *bench_baseline(const struct bench_report *report, enum cap_api api);
void bench_print_table(const struct bench_report *report);
void bench_print_json(const struct bench_report *report);
