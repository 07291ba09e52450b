#include "layer/counters/survey.h"

#include <math.h>
#include <stdlib.h>

static struct layer_query_pools *pools_of(const struct layer_survey *survey,
                                          const struct layer_mark *mark)
{
    return layer_counter_pools(survey->device->counters, survey->family, mark->query.kind);
}

static bool is_counted(const struct layer_survey *survey, uint32_t execution,
                       enum layer_source source)
{
    return execution < survey->verdicts.count &&
           survey->verdicts.items[execution].why[source] == CAP_COUNTED;
}

static uint32_t count_reset(const struct layer_device *device, uint32_t family,
                            const struct layer_mark *mark)
{
    return mark->query.kind == LAYER_PERFORMANCE_QUERY
               ? ++device->counters->performance.families[family]->resets[mark->query.first]
               : 0;
}

static bool plan_query(struct layer_survey *survey, struct layer_mark mark)
{
    mark.query.resets = count_reset(survey->device, survey->family, &mark);
    if (!is_counted(survey, mark.execution, layer_source_of(mark.query.kind)))
        return true;
    survey->result_bytes +=
        sizeof(uint64_t) * mark.query.count * pools_of(survey, &mark)->kind.values;
    return CAP_EXTEND(&survey->queries, &mark, 1);
}

static bool plan_stop(struct layer_survey *survey, const struct layer_mark *mark)
{
    struct layer_turn *turn = &survey->turn;
    if (!is_counted(survey, mark->execution, LAYER_ISOLATION))
        return true;
    if (!CAP_RESERVE(&turn->passes, 1))
        return false;
    turn->passes.count += mark->stop.edge == LAYER_BEFORE;
    struct layer_isolated_pass *pass = &turn->passes.items[turn->passes.count - 1];
    pass->gates[mark->stop.edge] = mark->stop.gate;
    pass->execution = mark->execution;
    pass->why = CAP_UNCOUNTED_NOT_ALONE;
    return true;
}

bool layer_survey_plan(struct layer_survey *survey, struct layer_device *device, VkQueue queue,
                       uint32_t family, const struct layer_ledger *ledger)
{
    struct layer_turn *turn = &survey->turn;
    turn->device = survey->device = device;
    turn->queue = queue;
    survey->family = family;
    survey->takes_turn = ledger->takes_turn;
    survey->verdicts.count = survey->queries.count = turn->passes.count = 0;
    survey->result_bytes = 0;
    if (survey->takes_turn && !turn->gate)
        turn->gate = layer_gate_borrow(device);
    /* Without its turn, the group must still have its queries reset. */
    survey->takes_turn &= turn->gate != NULL;

    bool planned = CAP_EXTEND(&survey->verdicts, ledger->verdicts.items + ledger->group_start,
                              ledger->verdicts.count - ledger->group_start);
    for (uint32_t i = 0; i < ledger->marks.count && planned; i++) {
        const struct layer_mark *mark = &ledger->marks.items[i];
        if (mark->kind == LAYER_MARK_QUERY)
            planned = plan_query(survey, *mark);
        else if (mark->kind == LAYER_MARK_STOP)
            planned = plan_stop(survey, mark);
    }
    return planned;
}

static void record_resets(const struct layer_device *device, uint32_t family,
                          const layer_marks *marks, VkCommandBuffer commands)
{
    /* A kind at a time, since their marks alternate and would break the runs. */
    struct layer_query_run resets = {device, commands, .results = VK_NULL_HANDLE};
    for (enum layer_query kind = 0; kind < LAYER_QUERY_KINDS; kind++)
        for (uint32_t i = 0; i < marks->count; i++) {
            const struct layer_mark *mark = &marks->items[i];
            if (mark->kind == LAYER_MARK_QUERY && mark->query.kind == kind)
                layer_query_run_add(&resets, layer_counter_pools(device->counters, family, kind),
                                    mark->query.first, mark->query.count);
        }
    layer_query_run_flush(&resets);
}

void layer_survey_record_before(struct layer_survey *survey, const struct layer_ledger *ledger,
                                VkCommandBuffer commands)
{
    if (survey->takes_turn)
        layer_stop_record(survey->device, commands,
                          (struct layer_stop){survey->turn.gate, LAYER_BEFORE});
    record_resets(survey->device, survey->family, &ledger->marks, commands);
}

void layer_record_resets_alone(const struct layer_device *device, uint32_t family,
                               const layer_marks *marks, VkCommandBuffer commands)
{
    for (uint32_t i = 0; i < marks->count; i++)
        if (marks->items[i].kind == LAYER_MARK_QUERY)
            count_reset(device, family, &marks->items[i]);
    record_resets(device, family, marks, commands);
}

void layer_survey_record_after(const struct layer_survey *survey, struct layer_query_run *run)
{
    for (uint32_t i = 0; i < survey->queries.count; i++) {
        const struct layer_mark *mark = &survey->queries.items[i];
        if (mark->query.kind != LAYER_PERFORMANCE_QUERY)
            layer_query_run_add(run, pools_of(survey, mark), mark->query.first, mark->query.count);
    }
    layer_query_run_flush(run);

    const VkPipelineStageFlags all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    if (survey->takes_turn)
        layer_stop_record(survey->device, run->commands,
                          (struct layer_stop){survey->turn.gate, LAYER_AFTER});
    else if (survey->device->counters->sets[LAYER_PERFORMANCE]) /* no copy has waited for these */
        survey->device->next.CmdPipelineBarrier(run->commands, all, all, 0, 0, NULL, 0, NULL, 0,
                                                NULL);
}

void layer_survey_start(struct layer_survey *survey)
{
    if (survey->takes_turn)
        layer_turn_enqueue(&survey->turn);
}

void layer_survey_cancel(struct layer_survey *survey)
{
    if (survey->takes_turn)
        layer_turn_withdraw(&survey->turn);
}

/* Returns the results after the query's. */
static const uint64_t *add_statistics(double totals[CAP_STAT_COUNT], const struct layer_mark *mark,
                                      const uint64_t *results)
{
    enum layer_query kind = mark->query.kind;
    size_t first = kind == LAYER_DRAW_QUERY   ? CAP_STAT_VERTICES
                   : kind == LAYER_MESH_QUERY ? CAP_STAT_FRAGMENT_INVOCATIONS
                                              : CAP_STAT_COMPUTE_INVOCATIONS;
    size_t last = kind == LAYER_DRAW_QUERY ? CAP_STAT_FRAGMENT_INVOCATIONS : first;
    /* The driver may spread a count over the views' queries as it likes. */
    for (uint32_t view = 0; view < mark->query.count; view++)
        for (size_t i = first; i <= last; i++)
            totals[i] += (double)*results++;
    for (size_t i = 0; kind == LAYER_MESH_QUERY && i < first; i++)
        totals[i] = NAN;
    return results;
}

static void record(const struct layer_survey *survey, enum layer_source source, uint64_t execution,
                   enum cap_uncounted why, uint32_t count, const double *values)
{
    const struct layer_device *device = survey->device;
    uint32_t set = device->counters->sets[source];
    if (why == CAP_COUNTED)
        cap_stream_pass_counters(device->stream, execution,
                                 (struct cap_values){set, count, values});
    else
        cap_stream_uncounted(device->stream, execution, set, why);
}

static void read_performance(const struct layer_survey *survey, const struct layer_mark *mark,
                             uint64_t execution)
{
    const struct layer_performance *performance = &survey->device->counters->performance;
    double values[CAP_MAX_COUNTERS];
    enum cap_uncounted why = layer_performance_read(performance, survey->device, survey->family,
                                                    mark->query.first, mark->query.resets, values);
    record(survey, LAYER_PERFORMANCE, execution, why, performance->count, values);
}

void layer_survey_read(struct layer_survey *survey, const uint64_t *results,
                       uint64_t first_execution)
{
    layer_survey_cancel(survey);
    if (first_execution == CAP_UNKNOWN)
        return;
    for (uint32_t execution = 0, next = 0; execution < survey->verdicts.count; execution++) {
        double totals[CAP_STAT_COUNT] = {0};
        for (; next < survey->queries.count && survey->queries.items[next].execution == execution;
             next++) {
            const struct layer_mark *mark = &survey->queries.items[next];
            if (mark->query.kind == LAYER_PERFORMANCE_QUERY)
                read_performance(survey, mark, first_execution + execution);
            else
                results = add_statistics(totals, mark, results);
        }
        if (is_counted(survey, execution, LAYER_STATISTICS))
            record(survey, LAYER_STATISTICS, first_execution + execution, CAP_COUNTED,
                   CAP_STAT_COUNT, totals);
    }
    for (uint32_t i = 0; i < survey->turn.passes.count; i++) {
        const struct layer_isolated_pass *pass = &survey->turn.passes.items[i];
        record(survey, LAYER_ISOLATION, first_execution + pass->execution, pass->why, pass->count,
               pass->sample.values);
    }
}

void layer_survey_free(struct layer_survey *survey)
{
    if (!survey)
        return;
    layer_survey_cancel(survey);
    layer_gate_return(survey->device, survey->turn.gate);
    free(survey->verdicts.items);
    free(survey->queries.items);
    free(survey->turn.passes.items);
    free(survey);
}
