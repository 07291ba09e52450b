#include "tools/trial/outcome.h"

#include "tools/findings/rules.h"
#include "tools/report/json.h"
#include "tools/report/table.h"
#include "tools/report/text.h"

#include <inttypes.h>

enum status { APPLIED, LEFT_OUT, NOT_MATCHED, WRONG };
static const char *const status_names[] = {"applied", "left out", "not matched", "invalid"};

struct outcome {
    enum status status;
    uint64_t executions;
    char *reason; /* NULL if it was applied everywhere, as planned */
};

bool trial_is_invalid(const struct capture *after)
{
    for (guint i = 0; i < after->streams->len; i++) {
        const struct trial_log *log = ((const struct stream *)after->streams->pdata[i])->trial;
        if (log && log->invalid)
            return true;
    }
    return false;
}

static char *describe_invalid(const struct fix_log *log)
{
    return g_strdup_printf("in frame %" PRIu64 ", %s", log->invalid_frame, log->invalid);
}

/* Of all streams together. Borrows their texts. */
static struct fix_log joint_log(const struct capture *after, uint32_t fix)
{
    struct fix_log joint = {0};
    for (guint i = 0; i < after->streams->len; i++) {
        const struct trial_log *log = ((const struct stream *)after->streams->pdata[i])->trial;
        const struct fix_log *own = log ? trial_log_fix(log, fix) : NULL;
        if (!own)
            continue;
        joint.executions += own->executions;
        joint.refused = own->refused ? own->refused : joint.refused;
        joint.unpoisoned = own->unpoisoned ? own->unpoisoned : joint.unpoisoned;
        joint.invalid_frame = own->invalid ? own->invalid_frame : joint.invalid_frame;
        joint.invalid = own->invalid ? own->invalid : joint.invalid;
    }
    return joint;
}

static struct outcome outcome_of(const struct planned_fix *planned, const struct capture *after)
{
    if (planned->obstacle)
        return (struct outcome){LEFT_OUT, 0, g_strdup(planned->obstacle)};
    struct fix_log log = joint_log(after, planned->number);
    if (log.invalid)
        return (struct outcome){WRONG, log.executions, describe_invalid(&log)};
    if (log.executions == 0 && log.refused)
        return (struct outcome){LEFT_OUT, 0, g_strdup(log.refused)};
    if (log.executions == 0)
        return (struct outcome){NOT_MATCHED, 0,
                                g_strdup("no pass like it ran: give the app the same size, "
                                         "settings and input as when it was captured")};
    char *reason = log.refused      ? g_strconcat("left out at times: ", log.refused, NULL)
                   : log.unpoisoned ? g_strconcat("not poisoned: ", log.unpoisoned, NULL)
                                    : g_strdup(planned->caveat);
    return (struct outcome){APPLIED, log.executions, reason};
}

bool trial_matched_nothing(const struct trial_plan *plan, const struct capture *after)
{
    bool has_fixes = false;
    for (guint i = 0; i < plan->fixes->len; i++) {
        const struct planned_fix *planned = plan->fixes->pdata[i];
        struct outcome outcome = outcome_of(planned, after);
        g_free(outcome.reason);
        if (!planned->obstacle && outcome.status != NOT_MATCHED)
            return false;
        has_fixes |= !planned->obstacle;
    }
    return has_fixes;
}

static uint64_t saving_of(const struct planned_fix *planned)
{
    return planned->caveat ? CAP_UNKNOWN : planned->finding->saved_bytes;
}

static void add_row(struct table *table, const struct planned_fix *planned, struct outcome outcome)
{
    const struct finding *finding = planned->finding;
    table_cell(table, "%s", finding->rule);
    table_cell(table, "%s", finding->pass->id);
    table_take(table, describe_attachment(&finding->pass->sites[finding->attachment]));
    table_take(table, saving_of(planned) == CAP_UNKNOWN ? g_strdup("-")
                                                        : text_megabytes(saving_of(planned)));
    if (outcome.status != APPLIED) {
        table_cell(table, "%s", outcome.status == WRONG ? "INVALID" : status_names[outcome.status]);
        return;
    }
    g_autofree char *runs = text_count(outcome.executions, "run", "runs");
    if (planned->twins)
        table_cell(table, "applied in %s, of %u passes alike", runs, planned->twins + 1);
    else
        table_cell(table, "applied in %s", runs);
}

static void add_reason(GPtrArray *reasons, const struct planned_fix *planned,
                       struct outcome outcome)
{
    char *line = g_strdup_printf("%s, %s: %s.", planned->fix.name, status_names[outcome.status],
                                 outcome.reason);
    if (g_ptr_array_find_with_equal_func(reasons, line, g_str_equal, NULL))
        g_free(line);
    else
        g_ptr_array_add(reasons, line);
}

void trial_outcome_print(const struct trial_plan *plan, const struct capture *after, FILE *out)
{
    g_autoptr(GPtrArray) reasons = g_ptr_array_new_with_free_func(g_free);
    struct table *table = NULL;
    uint64_t without_fix = 0;
    for (guint i = 0; i < plan->fixes->len; i++) {
        const struct planned_fix *planned = plan->fixes->pdata[i];
        without_fix += has_no_fix(planned);
        if (has_no_fix(planned))
            continue;
        if (!table)
            table_row(table = table_new("lllrl"),
                      (const char *const[]){"FIX", "PASS", "ATTACHMENT", "SAVES MB", "RESULT"});
        struct outcome outcome = outcome_of(planned, after);
        add_row(table, planned, outcome);
        if (outcome.reason)
            add_reason(reasons, planned, outcome);
        g_free(outcome.reason);
    }
    g_autofree char *stores = text_count(without_fix, "store", "stores");
    if (without_fix)
        g_ptr_array_add(reasons,
                        g_strdup_printf("Left alone: %s of samples that may be read.", stores));

    if (table)
        table_print(table, out);
    else
        fputs("The capture has no finding to apply, so the app ran unchanged.\n", out);
    for (guint i = 0; i < reasons->len; i++) {
        fputs(i ? "" : "\n", out);
        text_print_line(out, "%s", (char *)reasons->pdata[i]);
    }
}

json_t *trial_outcome_json(const struct trial_plan *plan, const struct capture *after)
{
    json_t *fixes = json_array();
    for (guint i = 0; i < plan->fixes->len; i++) {
        const struct planned_fix *planned = plan->fixes->pdata[i];
        const struct finding *finding = planned->finding;
        struct outcome outcome = outcome_of(planned, after);
        json_array_append_new(
            fixes,
            json_pack("{ss ss si so ss so si so}", "rule", finding->rule, "pass", finding->pass->id,
                      "attachment", finding->attachment, "bytes_per_frame",
                      json_figure(saving_of(planned), saving_of(planned) != CAP_UNKNOWN), "status",
                      status_names[outcome.status], "executions",
                      json_figure(outcome.executions, true), "twins", (int)planned->twins, "reason",
                      json_take_text(outcome.reason)));
    }
    return fixes;
}

json_t *trial_log_json(const struct trial_log *log)
{
    if (!log)
        return json_null();
    json_t *fixes = json_array();
    for (guint i = 0; i < log->fixes->len; i++) {
        const struct fix_log *fix = log->fixes->pdata[i];
        if (fix->executions)
            json_array_append_new(
                fixes, json_pack("{so so so}", "name", json_text(fix->name), "executions",
                                 json_figure(fix->executions, true), "invalid",
                                 json_take_text(fix->invalid ? describe_invalid(fix) : NULL)));
    }
    return json_pack("{sb sb so}", "valid", !log->invalid, "poisoned", log->poisoned, "fixes",
                     fixes);
}
