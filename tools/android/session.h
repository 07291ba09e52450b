/* Records an app on an Android device, as often as needed. Between recordings the device is as we
 * found it. Whatever fails does so after a complaint. */
#pragma once
#include "tools/android/app.h"
#include "tools/android/perfetto.h"
#include "tools/capture_request.h"

struct android_options {
    char *serial, *activity; /* NULL to find them out */
    double seconds;          /* 0 for as long as the app runs, or until Ctrl-C */
    char **extras;           /* for `am start`; may be NULL */
    struct perfetto_options perfetto;
};

/* Starts as all zeros. */
struct android_session {
    const struct android_options *options;
    struct adb adb;
    struct app app;
    char *component, *libraries;
    int signal; /* that cut it short, or 0 */
};

/* Picks the device, and takes back the changes of a run that could not do so itself, setting
 * `*restored` (may be NULL) to whether there were any. Close `adb` in any case. */
bool android_connect(struct adb *adb, const char *serial, bool *restored);

/* Whether the settled request can be passed on as properties. */
bool android_request_fits(const struct capture_request *request);

/* Connects, and checks the device and the app. Keeps its arguments. Close it in any case. */
bool android_open(struct android_session *session, const char *package,
                  const struct android_options *options);
void android_close(struct android_session *session);

/* Runs the app once with the settled request, and leaves the run in its output directory, on this
 * machine. The file that `trial` names is copied for the app. A signal ends the recording early,
 * and what there is gets pulled. After one that sets `session->signal`, no other recording starts.
 */
bool android_record(struct android_session *session, const struct capture_request *request);
