/* The settings for one run of an app, for every command that captures: their flags, their checks,
 * and the report afterwards. */
#pragma once
#include "capture/settings.h"

#include <glib.h>
#include <stdio.h>

enum { MAX_SETTINGS = 32 };

/* Starts as all zeros. */
struct capture_request {
    char *texts[MAX_SETTINGS];       /* by row of `cap_settings_table`; NULL for the default */
    gboolean switches[MAX_SETTINGS]; /* flags that take no value */
    struct cap_settings settings;    /* what they mean, once settled */
};

void capture_request_clear(struct capture_request *request);

typedef struct capture_request CaptureRequest; /* for g_auto() */
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CaptureRequest, capture_request_clear)

/* A command's `own` options (may be NULL), then a flag for each setting, which fills `request`.
 * For g_free(). */
GOptionEntry *capture_request_options(struct capture_request *request, const GOptionEntry *own);

/* `name` must be a setting's. Copies `text`, which may be NULL. */
void capture_request_set(struct capture_request *request, const char *name, const char *text);
const char *capture_request_text(const struct capture_request *request, const char *name);

/* Takes what has no text from our environment, checks every value, and gives the output directory
 * and the run their texts. Refuses a run that the directory has. False after a complaint. */
bool capture_request_settle(struct capture_request *request);

/* Puts the texts into `*environment` (as from g_get_environ()). */
void capture_request_export(const struct capture_request *request, char ***environment);

/* Prints the report of the run that it asked for, and how to see more; or for `--counters list`,
 * that list. False after a complaint. */
bool capture_request_report(const struct capture_request *request, FILE *out);
