/* The records of counters, written and read. */
#include "capture/fields.h"
#include "capture/reader_state.h"

#include <math.h>
#include <stdlib.h>

void cap_encode_counter_set(struct cap_encoder *encoder, const struct cap_counter_set *set)
{
    const size_t limit = CAP_COUNTER_TEXT_SIZE - 1;
    CAP_ADD_NUMBERS(encoder, set->method, set->count);
    cap_add_text_within(encoder, set->source, limit);
    cap_add_text_within(encoder, set->problem, limit);
    for (uint32_t i = 0; i < set->count; i++) {
        cap_add_text_within(encoder, set->counters[i].name, limit);
        cap_add_text_within(encoder, set->counters[i].description, limit);
        cap_add_number(encoder, set->counters[i].unit);
    }
    cap_write_record(encoder, CAP_RECORD_COUNTER_SET, NULL);
}

static void add_values(struct cap_encoder *encoder, struct cap_values values)
{
    for (uint32_t i = 0; i < values.count; i++) {
        double value = values.items[i];
        uint64_t bits;
        memcpy(&bits, &value, sizeof(bits));
        if (!isfinite(value))
            cap_add_number(encoder, CAP_VALUE_UNKNOWN);
        else if (value >= 0 && value < 0x1p63 && (double)(uint64_t)value == value)
            cap_add_number(encoder, CAP_VALUE_WHOLE + (uint64_t)value);
        else
            CAP_ADD_NUMBERS(encoder, CAP_VALUE_DOUBLE, bits);
    }
}

void cap_encode_pass_counters(struct cap_encoder *encoder, uint64_t execution,
                              struct cap_values values, enum cap_uncounted why)
{
    CAP_ADD_NUMBERS(encoder, values.set, why);
    cap_put_delta(encoder, &encoder->record, (int64_t)(execution - encoder->counted));
    encoder->counted = execution;
    add_values(encoder, values);
    cap_write_record(encoder, CAP_RECORD_PASS_COUNTERS, NULL);
}

void cap_encode_counter_sample(struct cap_encoder *encoder, struct cap_time time,
                               struct cap_values values)
{
    CAP_ADD_NUMBERS(encoder, values.set, time.end_ns - time.start_ns);
    cap_put_delta(encoder, &encoder->record, (int64_t)(time.start_ns - encoder->sampled_ns));
    encoder->sampled_ns = time.end_ns;
    add_values(encoder, values);
    cap_write_record(encoder, CAP_RECORD_COUNTER_SAMPLE, NULL);
}

/* A text takes no more room with its NUL than it did with its size. */
static const char *get_counter_text(struct cap_cursor *cursor, char **storage)
{
    char *text = *storage;
    *storage += cursor->bad ? 0 : cap_get_text(cursor, text, CAP_COUNTER_TEXT_SIZE) + 1;
    return text;
}

void cap_visit_counter_set(struct cap_visit *visit)
{
    struct cap_cursor *cursor = &visit->cursor;
    struct cap_counter_set set = {.method = cap_get_below(cursor, CAP_METHOD_COUNT)};
    bool offered = set.method == CAP_METHOD_OFFERED;
    set.count = cap_get_below(cursor, 1 + (offered ? CAP_MAX_OFFERED_COUNTERS : CAP_MAX_COUNTERS));
    uint8_t *size = CAP_PUSH(&visit->reader->set_sizes);
    struct cap_counter *counters =
        calloc(1, set.count * sizeof(*counters) + cap_cursor_left(cursor) + 2);
    cursor->bad |= !size || !counters;
    if (size && counters) {
        *size = offered ? 0 : (uint8_t)set.count;
        char *storage = (char *)(counters + set.count);
        set.source = get_counter_text(cursor, &storage);
        const char *problem = get_counter_text(cursor, &storage);
        set.problem = *problem ? problem : NULL;
        for (uint32_t i = 0; i < set.count; i++) {
            counters[i].name = get_counter_text(cursor, &storage);
            counters[i].description = get_counter_text(cursor, &storage);
            counters[i].unit = cap_get_below(cursor, CAP_UNIT_COUNT);
        }
        set.counters = counters;
        CAP_TELL(visit, counter_set, &set);
    }
    free(counters);
}

static struct cap_values get_set(struct cap_visit *visit)
{
    uint32_t set = cap_get_below(&visit->cursor, 1 + (uint64_t)visit->reader->set_sizes.count);
    uint32_t count = set ? visit->reader->set_sizes.items[set - 1] : 0;
    visit->cursor.bad |= count == 0;
    return (struct cap_values){set, count, NULL};
}

static void get_values(struct cap_cursor *cursor, struct cap_values *values,
                       double items[CAP_MAX_COUNTERS])
{
    struct cap_cursor own = *cursor; /* which can stay in registers */
    for (uint32_t i = 0; i < values->count; i++) {
        uint64_t number = cap_get_number(&own);
        if (number >= CAP_VALUE_WHOLE) {
            items[i] = (double)(number - CAP_VALUE_WHOLE);
        } else if (number == CAP_VALUE_DOUBLE) {
            number = cap_get_number(&own);
            memcpy(&items[i], &number, sizeof(number));
            own.bad |= !isfinite(items[i]);
        } else {
            items[i] = NAN;
        }
    }
    *cursor = own;
    values->items = items;
}

void cap_visit_pass_counters(struct cap_visit *visit)
{
    double items[CAP_MAX_COUNTERS];
    struct cap_values values = get_set(visit);
    enum cap_uncounted why = cap_get_below(&visit->cursor, CAP_UNCOUNTED_COUNT);
    uint64_t execution = visit->reader->counted += cap_get_delta(&visit->cursor);
    visit->cursor.bad |= execution >= visit->reader->executions;
    if (why != CAP_COUNTED)
        values.count = 0;
    get_values(&visit->cursor, &values, items);
    CAP_TELL(visit, pass_counters, execution, values, why);
}

void cap_visit_counter_sample(struct cap_visit *visit)
{
    double items[CAP_MAX_COUNTERS];
    struct cap_values values = get_set(visit);
    uint64_t duration = cap_get_number(&visit->cursor);
    struct cap_time time = {visit->reader->sampled_ns + cap_get_delta(&visit->cursor), 0};
    time.end_ns = visit->reader->sampled_ns = time.start_ns + duration;
    visit->cursor.bad |= time.end_ns < time.start_ns;
    get_values(&visit->cursor, &values, items);
    CAP_TELL(visit, counter_sample, time, values);
}
