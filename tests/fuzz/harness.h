/* A parser with all that uses its result, for libFuzzer and for the seeded test alike. */
#pragma once
#include "tests/support/files.h"

#include <glib.h>

struct harness {
    const char *name;
    /* Fills `directory` with what every input needs, and adds GString inputs that are sound. */
    void (*prepare)(const char *directory, GPtrArray *seeds);
    /* Whether the input was accepted. Aborts on a wrong result. */
    bool (*run)(const char *directory, const GString *input);
    /* A change that knows the format, and so gets past its framing. */
    void (*mutate)(GString *input, GRand *random);
};

extern const struct harness android_harness, capture_harness, csv_harness, perfetto_harness,
    shader_harness, small_files_harness, statistics_harness;

/* Discards what the tool prints, and makes GLib's warnings fatal. Then prepares the harness in a
 * new scratch directory, which it returns. */
struct text harness_start(const struct harness *harness, GPtrArray *seeds);
GPtrArray *seeds_new(void);

/* Inputs start with a byte that chooses among `count` ways to treat the rest. */
unsigned input_choice(const GString *input, unsigned count);
GString *seed_of(unsigned choice, const void *bytes, size_t size);
GString *seed_of_text(unsigned choice, const char *text);
GString *seed_of_file(unsigned choice, const char *path);

/* Truncating a file would make some file systems wait for the disk. */
void write_anew(const char *path, const void *bytes, size_t size);

/* Writes all after the first byte; with `second`, what follows a form feed goes there instead. */
void input_write(const GString *input, const char *first, const char *second);

/* Runs one of the tool's commands in this process. Returns its exit status. */
#define COMMAND(...) command_status(STRINGS("tilemeter", __VA_ARGS__))
int command_status(const char *const *arguments);

#define INSIST(condition) ((condition) ? (void)0 : stop_harness(G_STRLOC ": " #condition))
_Noreturn void stop_harness(const char *why);
