/* Capture settings. One row of `cap_settings_table` yields a setting's flag, variable and help. */
#pragma once
#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define CAP_DEFAULT_OUTPUT "tilemeter-capture"
enum { CAP_RUN_ID_SIZE = 48 };

struct cap_counter_settings {
    bool stats, mali;
    bool list;        /* record what the device offers, and measure nothing */
    char named[2048]; /* the driver's own counters, between commas; see cap_choose_counters() */
    bool isolated;    /* the method for GPU-wide sources */
    uint64_t period_ns;
};

struct cap_settings {
    char output[PATH_MAX];     /* absolute, so that the app may change directory */
    char run[CAP_RUN_ID_SIZE]; /* safe in a file name */
    char trial[PATH_MAX];      /* a plan; absolute, or empty */
    uint64_t first_frame, last_frame;
    bool frame_on_submit;
    bool gpu_time;
    struct cap_counter_settings counters;
    bool streamline;
    uint16_t streamline_port; /* 0 for the Unix socket */
};

struct cap_setting {
    const char *name;
    const char *value_name; /* NULL if the flag takes none, and then stands for "on" */
    const char *help;
    const char *expected; /* completes "must be ..." */
    bool (*parse)(struct cap_settings *settings, const char *text);
};

extern const struct cap_setting cap_settings_table[];
extern const size_t cap_settings_count;

/* The defaults, with a new run ID. */
void cap_settings_init(struct cap_settings *settings);

/* Applies the environment, or Android's properties. A bad value gets a warning and changes nothing.
 */
void cap_settings_load(struct cap_settings *settings);

/* Reads a decimal number and moves `*text` past it. False if there is none, or it overflows. */
bool cap_parse_number(const char **text, uint64_t *number);
