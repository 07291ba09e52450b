#include "layer/counters/ledger.h"

#include "layer/counters/isolation.h"

#include <stdlib.h>

void layer_ledger_finish(struct layer_ledger *ledger)
{
    free(ledger->verdicts.items);
    free(ledger->marks.items);
    free(ledger->queries_seen.items);
}

bool layer_ledger_may_repeat(const struct layer_ledger *ledger, const struct layer_counting *buffer)
{
    return ledger->has_queries && buffer && buffer->has_queries && buffer->is_simultaneous;
}

bool layer_ledger_add(struct layer_ledger *ledger, const struct layer_counting *buffer)
{
    ledger->has_buffers = true;
    ledger->has_queries |= buffer->has_queries;
    ledger->is_protected |= buffer->is_protected;
    return CAP_EXTEND(&ledger->marks, buffer->marks.items, buffer->marks.count);
}

static void refuse(struct layer_verdict *verdict, enum layer_source source, unsigned why)
{
    if (verdict->why[source] == CAP_COUNTED)
        verdict->why[source] = (uint8_t)why;
}

static void refuse_group(struct layer_ledger *ledger, enum layer_source source,
                         enum cap_uncounted why)
{
    for (uint32_t i = ledger->group_start; i < ledger->verdicts.count; i++)
        refuse(&ledger->verdicts.items[i], source, why);
}

static void refuse_all(struct layer_ledger *ledger, enum cap_uncounted why)
{
    for (enum layer_source source = 0; source < LAYER_SOURCES; source++)
        refuse_group(ledger, source, why);
}

/* False unless the marks have exactly the group's passes. */
static bool assign_marks(struct layer_ledger *ledger, uint32_t executions)
{
    uint32_t begun = 0;
    bool matches = true;
    for (uint32_t i = 0; i < ledger->marks.count; i++) {
        struct layer_mark *mark = &ledger->marks.items[i];
        begun += mark->kind == LAYER_MARK_PASS;
        mark->execution = begun - 1;
        if (mark->execution >= executions) {
            matches = false;
            continue;
        }
        struct layer_verdict *verdict =
            &ledger->verdicts.items[ledger->group_start + mark->execution];
        if (mark->kind == LAYER_MARK_PASS && !mark->has_statistics)
            refuse(verdict, LAYER_STATISTICS, LAYER_NOT_ASKED);
        else if (mark->kind == LAYER_MARK_REFUSAL)
            refuse(verdict, mark->refusal.source, mark->refusal.why);
    }
    return matches && begun == executions;
}

static uint32_t query_number(const struct layer_mark *mark)
{
    return mark->query.first * LAYER_QUERY_KINDS + mark->query.kind;
}

/* Where a query runs several times in the group, only its last result survives. */
static void refuse_overwritten(struct layer_ledger *ledger, const struct layer_device *device)
{
    const struct layer_mark *marks = ledger->marks.items;
    for (uint32_t i = 0; i < ledger->marks.count; i++)
        if (marks[i].kind == LAYER_MARK_QUERY &&
            !layer_bits_add(&ledger->queries_seen, query_number(&marks[i])))
            cap_stream_out_of_memory(device->stream);
    for (uint32_t i = ledger->marks.count; i-- > 0;)
        if (marks[i].kind == LAYER_MARK_QUERY &&
            !layer_bits_take(&ledger->queries_seen, query_number(&marks[i])))
            refuse(&ledger->verdicts.items[ledger->group_start + marks[i].execution],
                   layer_source_of(marks[i].query.kind), CAP_UNCOUNTED_OVERWRITTEN);
}

/* A pass whose segments lie in several command buffers may have only one of its stops. That one
 * would be taken for the next of its gate. */
static bool has_whole_stops(const struct layer_ledger *ledger)
{
    const struct layer_mark *before = NULL;
    for (uint32_t i = 0; i < ledger->marks.count; i++) {
        const struct layer_mark *mark = &ledger->marks.items[i];
        if (mark->kind != LAYER_MARK_STOP)
            continue;
        if (mark->stop.edge == LAYER_BEFORE ? before != NULL
                                            : !before || before->execution != mark->execution)
            return false;
        before = before ? NULL : mark;
    }
    return !before;
}

bool layer_ledger_settle(struct layer_ledger *ledger, const struct layer_device *device,
                         uint32_t family, uint32_t executions, bool wanted, bool may_join)
{
    const uint32_t *sets = device->counters->sets;
    struct layer_verdict hopeful;
    for (enum layer_source source = 0; source < LAYER_SOURCES; source++)
        hopeful.why[source] = sets[source] && wanted ? CAP_COUNTED : LAYER_NOT_ASKED;
    if (!CAP_RESERVE(&ledger->verdicts, executions)) {
        cap_stream_out_of_memory(device->stream);
        ledger->is_broken = true;
        executions = 0;
    }
    for (uint32_t i = 0; i < executions; i++)
        ledger->verdicts.items[ledger->verdicts.count++] = hopeful;

    if (assign_marks(ledger, executions))
        refuse_overwritten(ledger, device);
    else
        refuse_all(ledger, CAP_UNCOUNTED_FAILED);
    if (!may_join)
        refuse_all(ledger, CAP_UNCOUNTED_UNSUPPORTED);
    if (!has_whole_stops(ledger))
        refuse_group(ledger, LAYER_ISOLATION, CAP_UNCOUNTED_NOT_ALONE);

    bool may_add = ledger->has_buffers && !ledger->is_protected &&
                   layer_family_of(device, family).runs_queries;
    ledger->takes_turn = sets[LAYER_ISOLATION] && may_add && may_join &&
                         (wanted || layer_isolation_needs_turns(device));
    /* A pass without draws has no query, but its zeros come from a survey too. */
    return ledger->has_queries || ledger->takes_turn ||
           (may_add && may_join && wanted && executions && sets[LAYER_STATISTICS]);
}

void layer_ledger_close(struct layer_ledger *ledger, bool has_survey)
{
    if (!has_survey)
        refuse_all(ledger, CAP_UNCOUNTED_FAILED);
    ledger->group_start = ledger->verdicts.count;
    ledger->marks.count = 0;
    ledger->has_buffers = ledger->has_queries = ledger->is_protected = false;
}

void layer_ledger_report(struct layer_ledger *ledger, const struct layer_device *device,
                         uint64_t first_execution)
{
    bool is_recorded = first_execution != CAP_UNKNOWN && !ledger->is_broken;
    for (uint32_t i = 0; is_recorded && i < ledger->verdicts.count; i++)
        for (enum layer_source source = 0; source < LAYER_SOURCES; source++) {
            unsigned why = ledger->verdicts.items[i].why[source];
            if (why != CAP_COUNTED && why != LAYER_NOT_ASKED)
                cap_stream_uncounted(device->stream, first_execution + i,
                                     device->counters->sets[source], why);
        }
    ledger->verdicts.count = ledger->group_start = 0;
    ledger->is_broken = false;
}
