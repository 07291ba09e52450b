#include "tools/trial/log.h"

#include "tools/report/text.h"

static void free_fix(void *object)
{
    struct fix_log *fix = object;
    g_free(fix->name);
    g_free(fix->refused);
    g_free(fix->unpoisoned);
    g_free(fix->invalid);
    g_free(fix);
}

static struct trial_log *log_new(void)
{
    struct trial_log *log = g_new0(struct trial_log, 1);
    log->fixes = g_ptr_array_new_with_free_func(free_fix);
    log->by_number = g_hash_table_new(g_int_hash, g_int_equal);
    for (int kind = 0; kind < CAP_OUTPUT_KINDS; kind++)
        log->outputs[kind] = g_array_new(FALSE, FALSE, sizeof(struct output_log));
    return log;
}

void trial_log_free(struct trial_log *log)
{
    if (!log)
        return;
    g_hash_table_unref(log->by_number);
    g_ptr_array_unref(log->fixes);
    for (int kind = 0; kind < CAP_OUTPUT_KINDS; kind++)
        g_array_unref(log->outputs[kind]);
    g_free(log->unhashed);
    g_free(log);
}

const struct fix_log *trial_log_fix(const struct trial_log *log, uint32_t fix)
{
    return g_hash_table_lookup(log->by_number, &fix);
}

static struct fix_log *fix_of(struct trial_log *log, uint32_t number)
{
    struct fix_log *fix = g_hash_table_lookup(log->by_number, &number);
    if (!fix) {
        fix = g_new0(struct fix_log, 1);
        fix->fix = number;
        g_ptr_array_add(log->fixes, fix);
        g_hash_table_insert(log->by_number, &fix->fix, fix);
    }
    return fix;
}

static void keep_first(char **kept, const char *text)
{
    if (!*kept && text)
        *kept = g_strdup(text);
}

static void add_output(struct trial_log *log, const struct cap_trial_event *event)
{
    const uint64_t *values = event->values;
    struct output_log output = {values[CAP_OUTPUT_HASH],
                                (uint32_t)values[CAP_OUTPUT_WIDTH],
                                (uint32_t)values[CAP_OUTPUT_HEIGHT],
                                (uint32_t)values[CAP_OUTPUT_PIXEL_BYTES],
                                g_intern_string(event->text),
                                values[CAP_OUTPUT_MOMENT]};
    if (values[CAP_OUTPUT_KIND] < CAP_OUTPUT_KINDS)
        g_array_append_val(log->outputs[values[CAP_OUTPUT_KIND]], output);
}

void trial_log_add(struct trial_log **kept, const struct cap_trial_event *event)
{
    struct trial_log *log = *kept = *kept ? *kept : log_new();
    switch (event->kind) {
    case CAP_TRIAL_BEGAN:
        log->poisoned = event->values[0];
        log->hashed = event->values[1];
        break;
    case CAP_TRIAL_APPLIED:
        fix_of(log, event->fix)->executions += event->values[0];
        if (event->values[1])
            fix_of(log, event->fix)->first_moment = event->values[1];
        keep_first(&fix_of(log, event->fix)->name, event->text);
        break;
    case CAP_TRIAL_REFUSED:
        keep_first(&fix_of(log, event->fix)->refused, event->text);
        break;
    case CAP_TRIAL_UNPOISONED:
        keep_first(&fix_of(log, event->fix)->unpoisoned, event->text);
        break;
    case CAP_TRIAL_INVALID:
        log->invalid = true;
        fix_of(log, event->fix)->invalid_frame = event->values[0];
        keep_first(&fix_of(log, event->fix)->invalid, event->text);
        break;
    case CAP_TRIAL_OUTPUT:
        add_output(log, event);
        break;
    case CAP_TRIAL_UNHASHED:
        keep_first(&log->unhashed, event->text);
        break;
    default:
        break;
    }
}

uint64_t trial_log_applied(const struct trial_log *log)
{
    uint64_t applied = 0;
    for (guint i = 0; i < log->fixes->len; i++)
        applied += ((const struct fix_log *)log->fixes->pdata[i])->executions > 0;
    return applied;
}

char *trial_log_note(const struct trial_log *log)
{
    g_autofree char *fixes = text_count(trial_log_applied(log), "fix", "fixes");
    return g_strdup_printf("%s: 'tilemeter try' applied %s that the app does not have%s%s",
                           log->invalid ? "an INVALID trial" : "a trial", fixes,
                           log->invalid ? ", and the app needed something that was dropped" : "",
                           log->poisoned || log->hashed
                               ? "; its GPU times and counters include the work of checking them"
                               : "");
}
