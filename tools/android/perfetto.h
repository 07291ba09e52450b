/* A Perfetto trace of the GPU's counters and render stages, beside a recording. */
#pragma once
#include "tools/android/changes.h"

struct perfetto_options {
    gboolean enabled;
    char *counters; /* patterns between commas; NULL for the driver's choice and all bytes */
};

/* Plans to start the driver's producer. Undoing the changes ends the trace and leaves it in the
 * run's folder, to be pulled with the capture. False after a complaint. */
bool perfetto_plan(struct changes *changes, const struct app *app, const char *run);

/* Once the changes are made. `seconds` is 0 if the end is open. False after a complaint. */
bool perfetto_start(const struct adb *adb, const struct perfetto_options *options,
                    uint64_t period_ns, double seconds);

/* Once the run has been pulled. Complains if there is no trace, or nothing in it. */
void perfetto_import(const char *directory, const char *run);
