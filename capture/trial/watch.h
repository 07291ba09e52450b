/* What a stream shows its trial. Every function is thread-safe, and may call the trial's `record`,
 * so the stream must not hold its lock. */
#pragma once
#include "capture/format.h"
#include "capture/trial/event.h"
#include "capture/trial/trial.h"

/* `settings` and `process` must outlive the trial, which lasts as long as the process. NULL, after
 * a warning, if the plan cannot be read. */
struct cap_trial *cap_trial_open(const struct cap_settings *settings,
                                 const struct cap_process *process,
                                 void (*record)(void *context, const struct cap_trial_event *event),
                                 void *context);

void cap_trial_see_program(struct cap_trial *trial, uint32_t number, uint64_t hash);
void cap_trial_see_image(struct cap_trial *trial, const struct cap_image *image);
void cap_trial_see_image_event(struct cap_trial *trial, uint64_t image, enum cap_image_event event,
                               uint64_t frame);
void cap_trial_see_submit(struct cap_trial *trial, const struct cap_recording *recording,
                          uint64_t frame);
