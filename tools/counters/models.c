#include "tools/counters/models.h"

#include "tools/progress.h"

/* One stage of one pass. */
struct column {
    const struct pass *pass;
    uint32_t stage, index;
    double usual_ns; /* puts rates for each execution on the scale of those for each nanosecond */
};

static guint hash_column(const void *key)
{
    const struct column *column = key;
    return g_direct_hash(column->pass) + column->stage;
}

static gboolean is_same_column(const void *left, const void *right)
{
    const struct column *a = left, *b = right;
    return a->pass == b->pass && a->stage == b->stage;
}

/* Where there are more passes than columns, those that run least often share one. */
static uint64_t least_executions_for_a_column(const struct capture *capture)
{
    g_autoptr(GArray) counts = g_array_new(FALSE, FALSE, sizeof(int64_t));
    for (guint s = 0; s < capture->streams->len; s++) {
        const GPtrArray *passes = ((const struct stream *)capture->streams->pdata[s])->all_passes;
        for (guint p = 0; p < passes->len; p++)
            g_array_append_val(counts, ((struct pass *)passes->pdata[p])->all_executions);
    }
    if (counts->len <= FIT_OTHERS)
        return 0;
    g_array_sort(counts, compare_times);
    return MAX(g_array_index(counts, uint64_t, counts->len - FIT_OTHERS), 2);
}

static struct column column_of(struct models *models, const struct slice *slice)
{
    struct column wanted = {slice->pass, slice->stage, FIT_OTHERS,
                            (double)(slice->end_ns - slice->start_ns)};
    struct column *column = g_hash_table_lookup(models->columns, &wanted);
    guint used = g_hash_table_size(models->columns);
    if (!column && used < FIT_OTHERS && slice->pass->all_executions >= models->least_executions) {
        column = g_new(struct column, 1);
        *column = wanted;
        column->index = used;
        if (slice->stage == NO_STAGE && slice->pass->gpu_ns)
            column->usual_ns = (double)slice->pass->gpu_ns;
        g_hash_table_add(models->columns, column);
    }
    return column ? *column : wanted;
}

void models_set_terms(struct models *models, const struct overlap *overlap)
{
    double length = (double)(overlap->sample.end_ns - overlap->sample.start_ns);
    struct fit_term *terms[MODELS];
    for (enum model model = 0; model < MODELS; model++) {
        g_array_set_size(models->terms[model], overlap->count + 1);
        terms[model] = (struct fit_term *)models->terms[model]->data;
        terms[model][overlap->count] =
            (struct fit_term){FIT_IDLE, (double)overlap->idle_ns / length};
    }
    for (uint32_t i = 0; i < overlap->count; i++) {
        const struct part *part = &overlap->parts[i];
        struct column column = column_of(models, part->slice);
        double presence = (double)(part->end_ns - part->start_ns) / length;
        double pace = column.usual_ns / (double)(part->slice->end_ns - part->slice->start_ns);
        terms[MODEL_TIME][i] = (struct fit_term){column.index, presence};
        terms[MODEL_EXECUTION][i] = (struct fit_term){column.index, presence * pace};
        terms[MODEL_BLEND][i] = (struct fit_term){column.index, part->even_ns / length};
    }
}

/* The less likely model wins only if it is clearly better. */
static void choose_model(struct fit *const fits[MODELS], uint32_t index, enum counter_kind kind,
                         struct fitted *fitted)
{
    enum model likely = kind == COUNTER_LEVEL ? MODEL_BLEND : MODEL_TIME;
    struct fitted other = {.model = kind == COUNTER_LEVEL ? MODEL_TIME : MODEL_EXECUTION};
    fitted->model = likely;
    fit_solve(fits[likely], index, likely == MODEL_BLEND, &fitted->result);
    fit_solve(fits[other.model], index, false, &other.result);
    if (other.result.unexplained + 1e-9 < 0.9 * fitted->result.unexplained)
        *fitted = other;
}

void models_fit(struct models *models, const struct capture *capture, const GArray *counters,
                struct sweep *sweep)
{
    const struct counter *counter = (const struct counter *)counters->data;
    *models = (struct models){
        .fitted = g_new0(struct fitted, counters->len),
        .least_executions = least_executions_for_a_column(capture),
        .columns = g_hash_table_new_full(hash_column, is_same_column, g_free, NULL),
    };
    struct fit *fits[MODELS];
    bool is_needed[MODELS] = {[MODEL_TIME] = true};
    for (enum model model = 0; model < MODELS; model++) {
        models->terms[model] = g_array_new(FALSE, FALSE, sizeof(struct fit_term));
        fits[model] = fit_new(counters->len);
    }
    for (guint c = 0; c < counters->len; c++)
        is_needed[counter[c].kind == COUNTER_LEVEL ? MODEL_BLEND : MODEL_EXECUTION] = true;

    double values[MAX_COUNTERS];
    for (const struct overlap *overlap; (overlap = sweep_next(sweep));) {
        double length = (double)(overlap->sample.end_ns - overlap->sample.start_ns);
        models->has_met |= overlap->count > 0;
        /* Outside the capture the GPU may be busy, so that says nothing about idle time. */
        if (overlap->is_outside || length <= 1)
            continue;
        for (guint c = 0; c < counters->len; c++)
            values[c] = overlap->sample.values[c] / (counter[c].kind == COUNTER_COUNT ? length : 1);
        models_set_terms(models, overlap);
        for (enum model model = 0; model < MODELS; model++)
            if (is_needed[model])
                fit_add(fits[model], (const struct fit_term *)models->terms[model]->data,
                        overlap->count + 1, values, length);
    }
    struct progress progress = progress_start("Fitting rates", counters->len);
    for (guint c = 0; c < counters->len; c++) {
        progress_update(&progress, c);
        choose_model(fits, c, counter[c].kind, &models->fitted[c]);
    }
    progress_clear(&progress);
    for (enum model model = 0; model < MODELS; model++)
        fit_free(fits[model]);
}

void models_finish(struct models *models)
{
    for (enum model model = 0; model < MODELS; model++)
        g_array_unref(models->terms[model]);
    g_hash_table_unref(models->columns);
    g_free(models->fitted);
}
