/* The record of an event in a trial, written and read. */
#include "capture/fields.h"
#include "capture/reader_state.h"

void cap_encode_trial(struct cap_encoder *encoder, const struct cap_trial_event *event)
{
    uint32_t count = CAP_TRIAL_VALUES;
    while (count && !event->values[count - 1])
        count--;
    CAP_ADD_NUMBERS(encoder, event->kind, event->fix, count);
    cap_add_numbers(encoder, event->values, count);
    cap_add_text_within(encoder, event->text, CAP_MAX_NAME);
    cap_write_record(encoder, CAP_RECORD_TRIAL, NULL);
}

void cap_visit_trial(struct cap_visit *visit)
{
    char text[CAP_MAX_NAME + 1];
    struct cap_trial_event event = {.kind = cap_get_u32(&visit->cursor), .text = text};
    event.fix = cap_get_u32(&visit->cursor);
    uint32_t count = cap_get_below(&visit->cursor, CAP_TRIAL_VALUES + 1);
    for (uint32_t i = 0; i < count; i++)
        event.values[i] = cap_get_number(&visit->cursor);
    cap_get_text(&visit->cursor, text, sizeof(text));
    CAP_TELL(visit, trial, &event);
}
