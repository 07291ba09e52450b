/* The time between starting an app and stopping it. See capture/remote.h for the device's side. */
#pragma once
#include "tools/android/changes.h"

#include "capture/settings.h"

/* Plans for the property that recording_follow() sets. */
bool recording_plan(struct changes *changes, const char *run);

/* Waits until the app ends, `seconds` (unless 0) or its --frames have passed, or a signal comes.
 * Then lets the layers finish their files. False, after a complaint, if the device is gone. */
bool recording_follow(const struct app *app, const struct cap_settings *settings, double seconds);
