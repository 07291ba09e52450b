#include "tools/report/json.h"
#include "tools/shaders/comparison.h"

static json_t *totals_json(double before, double after)
{
    return json_pack("{so so}", "before", json_number_or_null(before), "after",
                     json_number_or_null(after));
}

static json_t *spread_json(const struct spread *spread)
{
    return json_pack("{so so so so}", "min", json_number_or_null(spread->least), "max",
                     json_number_or_null(spread->most), "mean", json_number_or_null(spread->mean),
                     "median", json_number_or_null(spread->median));
}

static json_t *outcome_json(const struct outcome *outcome)
{
    if (outcome->changes->len == 0)
        return json_null();
    return json_pack("{so so}", "absolute", spread_json(&outcome->absolute), "relative",
                     spread_json(&outcome->relative));
}

static json_t *interval_json(const struct measurement *measurement, struct interval interval)
{
    if (measurement->verdict == VERDICT_NONE)
        return json_null();
    return json_pack("[oo]", json_number_or_null(interval.low), json_number_or_null(interval.high));
}

static json_t *measurement_json(const struct measurement *measurement)
{
    const char *verdict = measurement->verdict == VERDICT_NONE     ? NULL
                          : measurement->verdict == VERDICT_HELPED ? "helped"
                          : measurement->verdict == VERDICT_HURT   ? "hurt"
                                                                   : "inconclusive";
    return json_pack(
        "{so so so si si so so so so ss?}", "name", json_text(measurement->name), "shared",
        totals_json(measurement->shared_before, measurement->shared_after), "affected",
        totals_json(measurement->affected_before, measurement->affected_after), "helped",
        (int)measurement->helped.changes->len, "hurt", (int)measurement->hurt.changes->len,
        "helped_by", outcome_json(&measurement->helped), "hurt_by",
        outcome_json(&measurement->hurt), "absolute_interval",
        interval_json(measurement, measurement->absolute), "relative_interval",
        interval_json(measurement, measurement->relative), "verdict", verdict);
}

static void note_changes(const struct comparison *comparison, json_t **by_pair, const char *name,
                         const struct outcome *outcome, const char *word)
{
    for (guint i = 0; i < outcome->changes->len; i++) {
        const struct change *change = &g_array_index(outcome->changes, struct change, i);
        const struct shader_pair *pair =
            &g_array_index(comparison->pairing.pairs, struct shader_pair, change->pair);
        if (!by_pair[change->pair])
            by_pair[change->pair] =
                json_pack("{so so so s{} s{}}", "before", json_text(pair->before->name), "after",
                          json_text(pair->after->name), "stage", json_text(pair->before->stage),
                          "helped", "hurt");
        json_object_set_new(json_object_get(by_pair[change->pair], word), name,
                            json_pack("[oo]", json_number_or_null(change->before),
                                      json_number_or_null(change->after)));
    }
}

static json_t *changed_json(const struct comparison *comparison)
{
    json_t **by_pair = g_new0(json_t *, comparison->pairing.pairs->len);
    for (guint i = 0; i < comparison->measurements->len; i++) {
        const struct measurement *each =
            &g_array_index(comparison->measurements, struct measurement, i);
        g_autofree char *name = g_utf8_make_valid(each->name, -1);
        note_changes(comparison, by_pair, name, &each->helped, "helped");
        note_changes(comparison, by_pair, name, &each->hurt, "hurt");
    }
    json_t *changed = json_array();
    for (guint i = 0; i < comparison->pairing.pairs->len; i++)
        if (by_pair[i])
            json_array_append_new(changed, by_pair[i]);
    g_free(by_pair);
    return changed;
}

static json_t *unpaired_json(const GPtrArray *shaders)
{
    json_t *array = json_array();
    for (guint i = 0; i < shaders->len; i++) {
        const struct shader_statistics *shader = shaders->pdata[i];
        json_array_append_new(array, json_pack("{so so}", "name", json_text(shader->name), "stage",
                                               json_text(shader->stage)));
    }
    return array;
}

void comparison_print_json(const struct comparison *comparison)
{
    const struct pairing *pairing = &comparison->pairing;
    json_t *measurements = json_array();
    for (guint i = 0; i < comparison->measurements->len; i++) {
        const struct measurement *each =
            &g_array_index(comparison->measurements, struct measurement, i);
        if (measurement_changed(each) || !comparison->options.changes_only)
            json_array_append_new(measurements, measurement_json(each));
    }
    json_print(json_pack("{si si si so so* so so}", "version", 1, "paired",
                         (int)pairing->pairs->len, "edited", (int)pairing->edited, "statistics",
                         measurements, "changed",
                         comparison->options.summary_only ? NULL : changed_json(comparison), "lost",
                         unpaired_json(pairing->lost), "gained", unpaired_json(pairing->gained)));
}
