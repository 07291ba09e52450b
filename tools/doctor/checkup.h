/* What `tilemeter doctor` finds, line by line. */
#pragma once
#include <glib.h>
#include <jansson.h>
#include <stdbool.h>

enum health {
    HEALTH_OK,
    HEALTH_MISSING, /* what needs it is unavailable, and the rest works */
    HEALTH_BROKEN,  /* it is there, and fails */
};

struct checkup {
    bool quiet;       /* print no line as it is found */
    unsigned seconds; /* for each program that is tried */
    json_t *sections; /* each with a "title" and "checks" */
    unsigned broken;
    bool can_capture; /* with at least one API */
};

G_GNUC_PRINTF(2, 3) void checkup_section(struct checkup *checkup, const char *format, ...);

/* `fix` may be NULL. */
G_GNUC_PRINTF(5, 6)
void checkup_add(struct checkup *checkup, const char *name, enum health health, const char *fix,
                 const char *format, ...);

void check_vulkan(struct checkup *checkup);
void check_gles(struct checkup *checkup);
void check_tools(struct checkup *checkup);
