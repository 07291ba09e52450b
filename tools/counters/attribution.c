#include "tools/counters/attribution.h"

#include "tools/counters/kept_sums.h"
#include "tools/counters/models.h"
#include "tools/counters/stages.h"
#include "tools/counters/twins.h"

#include <math.h>

#define LARGEST_WHOLE 0x1p52
#define GOLDEN_FRACTION 0.6180339887498949

/* One counter in one pass. Unless it is a count, `sum` is of value x nanoseconds. */
struct tally {
    double sum, ns, executions;
    double unresolved_ns;
};

struct pass_tallies {
    struct tally *tallies; /* for each counter; NULL until a sample meets the pass */
    uint64_t sample;       /* the latest that did */
    int64_t running_until; /* in that sample */
};

/* What all counters need to know of a part. */
struct placed {
    struct tally *tallies; /* NULL if its frame is not reported */
    double own_ns;         /* that no earlier part of the same pass covers */
    double executions;
};

struct attribution {
    const struct capture *capture;
    struct samples *samples;
    const struct import *import;
    bool *is_staged;
    struct stage_sums *stages;
    uint64_t joined_stages;
    struct models models;

    struct pass_tallies **passes; /* by stream, and index of the pass */
    struct tally *input, *unattributed;
    uint64_t sample;
    GArray *placed, *shares, *amounts;
};

static struct sweep *start_sweep(const struct attribution *attribution)
{
    return sweep_open(attribution->samples, slices_open(attribution->capture, attribution->import,
                                                        attribution->is_staged));
}

static struct stream *stream_at(const struct attribution *attribution, guint index)
{
    return attribution->capture->streams->pdata[index];
}

static struct attribution *empty_attribution(const struct capture *capture, struct samples *samples,
                                             const struct import *import)
{
    struct attribution *attribution = g_new(struct attribution, 1);
    *attribution = (struct attribution){
        .capture = capture,
        .samples = samples,
        .import = import,
        .is_staged = g_new0(bool, capture->streams->len),
        .stages = stage_sums_new(capture, import),
        .passes = g_new(struct pass_tallies *, capture->streams->len),
        .input = g_new0(struct tally, samples->counters->len),
        .unattributed = g_new0(struct tally, samples->counters->len),
        .placed = g_array_new(FALSE, FALSE, sizeof(struct placed)),
        .shares = g_array_new(FALSE, FALSE, sizeof(double)),
        .amounts = g_array_new(FALSE, FALSE, sizeof(double)),
    };
    for (guint s = 0; s < capture->streams->len; s++)
        attribution->passes[s] =
            g_new0(struct pass_tallies, stream_at(attribution, s)->passes->len);
    return attribution;
}

struct attribution *attribution_new(const struct capture *capture, struct samples *samples,
                                    const struct import *import)
{
    struct attribution *attribution = empty_attribution(capture, samples, import);
    if (import)
        attribution->joined_stages =
            stages_measure(capture, import, attribution->stages, attribution->is_staged);
    struct sweep *sweep = start_sweep(attribution);
    models_fit(&attribution->models, capture, samples->counters, sweep);
    sweep_close(sweep);
    return attribution;
}

void attribution_free(struct attribution *attribution)
{
    for (guint s = 0; s < attribution->capture->streams->len; s++) {
        for (guint p = 0; p < stream_at(attribution, s)->passes->len; p++)
            g_free(attribution->passes[s][p].tallies);
        g_free(attribution->passes[s]);
    }
    if (attribution->models.columns)
        models_finish(&attribution->models);
    stage_sums_free(attribution->capture, attribution->stages);
    g_array_unref(attribution->placed);
    g_array_unref(attribution->shares);
    g_array_unref(attribution->amounts);
    g_free(attribution->passes);
    g_free(attribution->input);
    g_free(attribution->unattributed);
    g_free(attribution->is_staged);
    g_free(attribution);
}

bool attribution_has_met(const struct attribution *attribution)
{
    return attribution->models.has_met || attribution->joined_stages;
}

uint64_t attribution_joined_stages(const struct attribution *attribution)
{
    return attribution->joined_stages;
}

static struct placed place(struct attribution *attribution, const struct part *part)
{
    const struct slice *slice = part->slice;
    if (!capture_reports_frame(attribution->capture, slice->frame) || slice->pass->executions == 0)
        return (struct placed){0};
    struct pass_tallies *pass = &attribution->passes[slice->stream][slice->pass->index];
    if (!pass->tallies)
        pass->tallies = g_new0(struct tally, attribution->samples->counters->len);
    int64_t from = pass->sample == attribution->sample ? MAX(part->start_ns, pass->running_until)
                                                       : part->start_ns;
    pass->sample = attribution->sample;
    pass->running_until = MAX(from, part->end_ns);
    double covered =
        (double)(part->end_ns - part->start_ns) / (double)(slice->end_ns - slice->start_ns);
    return (struct placed){pass->tallies, (double)(pass->running_until - from),
                           slice->is_first ? covered : 0};
}

/* In proportion to what the fitted rates predict; if that is nothing, to time. */
static void find_shares(const struct models *models, const struct fitted *fitted, double *shares)
{
    const GArray *terms = models->terms[fitted->model];
    double sum = 0;
    for (guint i = 0; i < terms->len; i++) {
        const struct fit_term *term = &g_array_index(terms, struct fit_term, i);
        sum += shares[i] = fitted->result.rates[term->column] * term->presence;
    }
    for (guint i = 0; i < terms->len; i++)
        shares[i] = sum > 0
                        ? shares[i] / sum
                        : g_array_index(models->terms[MODEL_BLEND], struct fit_term, i).presence;
}

/* Rounding the running sum keeps the whole; `dither` varies, so that no place in the order gains.
 */
static void find_amounts(double value, bool is_whole, double dither, const double *shares,
                         guint count, double *amounts)
{
    guint last = count - 1;
    while (last > 0 && shares[last] == 0)
        amounts[last--] = 0;
    double shared = 0, given = 0;
    for (guint i = 0; i < last; i++) {
        shared = MIN(shared + shares[i], 1);
        double until = is_whole ? floor(value * shared + dither) : value * shared;
        amounts[i] = until - given;
        given = until;
    }
    amounts[last] = value - given;
}

static void share_value(struct attribution *attribution, guint index, struct sharing *sharing)
{
    const struct overlap *overlap = sharing->overlap;
    const struct fitted *fitted = &attribution->models.fitted[index];
    const struct fit_term *terms = (const struct fit_term *)attribution->models.terms[0]->data;
    double *shares = (double *)attribution->shares->data;
    double *amounts = (double *)attribution->amounts->data;
    double length = (double)(overlap->sample.end_ns - overlap->sample.start_ns);
    bool is_count = sharing->counter->kind == COUNTER_COUNT;
    bool is_whole =
        is_count && fabs(sharing->value) < LARGEST_WHOLE && sharing->value == floor(sharing->value);
    double dither = (double)attribution->sample * GOLDEN_FRACTION, scale = is_count ? 1 : length;

    find_shares(&attribution->models, fitted, shares);
    find_amounts(sharing->value, is_whole, dither - floor(dither), shares, overlap->count + 1,
                 amounts);
    for (uint32_t i = 0; i < overlap->count; i++) {
        const struct placed *placed = &g_array_index(attribution->placed, struct placed, i);
        if (!placed->tallies)
            continue;
        struct tally *tally = &placed->tallies[index];
        double ns = fitted->model == MODEL_BLEND ? overlap->parts[i].even_ns : placed->own_ns;
        tally->sum += amounts[i] * scale;
        tally->ns += ns;
        tally->executions += placed->executions;
        if (fitted->result.is_unresolved[terms[i].column] && shares[i] < 1)
            tally->unresolved_ns += ns;
    }
    attribution->unattributed[index].sum += amounts[overlap->count] * scale;
    attribution->unattributed[index].ns += (double)overlap->idle_ns;
    attribution->input[index].sum += sharing->value * scale;
    attribution->input[index].ns += length;
    sharing->shares = shares;
    sharing->amounts = amounts;
}

static double total_of(const struct counter *counter, const struct tally *tally)
{
    return counter->kind == COUNTER_COUNT ? tally->sum
           : tally->ns > 0                ? tally->sum / tally->ns
                                          : NAN;
}

static struct counter_figure figure_from(const struct counter *counter, const struct tally *tally)
{
    double total = total_of(counter, tally);
    double each = tally->sum / (tally->executions > 0 ? tally->executions : 1);
    double value = counter->kind == COUNTER_COUNT ? each : total;
    return (struct counter_figure){true,
                                   tally->unresolved_ns > tally->ns / 2,
                                   METHOD_OVERLAPPED,
                                   value,
                                   total,
                                   counter->known_scale *
                                       (counter->kind == COUNTER_RATE ? each / 1e9 : value)};
}

static void give_figures(const struct attribution *attribution, guint stream_index, guint index)
{
    struct stream *stream = stream_at(attribution, stream_index);
    const struct counter *counter =
        &g_array_index(attribution->samples->counters, struct counter, index);
    struct series *series = series_named(stream, counter->name);
    if (stream->passes->len == 0 || attribution->input[index].ns == 0 ||
        (series && series->counter.source != counter->source))
        return;
    if (!series)
        g_ptr_array_add(stream->counters, series = series_new(stream, counter));
    bool is_all_sampled = attribution->capture->only_frame == CAP_UNKNOWN;
    for (guint p = 0; p < stream->passes->len; p++) {
        const struct tally *tallies = attribution->passes[stream_index][p].tallies;
        if (series->figures[p].known)
            is_all_sampled = false;
        else if (tallies && tallies[index].ns > 0)
            series->figures[p] = figure_from(counter, &tallies[index]);
    }
    if (is_all_sampled) {
        series->input = total_of(counter, &attribution->input[index]);
        series->unattributed = total_of(counter, &attribution->unattributed[index]);
    }
}

static void note_twin(struct stream *stream, const struct stream *twin)
{
    g_autofree char *note =
        g_strdup_printf("counter samples go to the %s stream, which shows the same work",
                        cap_api_name(twin->process.api));
    if (!g_ptr_array_find_with_equal_func(stream->notes, note, g_str_equal, NULL))
        g_ptr_array_add(stream->notes, g_steal_pointer(&note));
}

static void give_all_figures(const struct attribution *attribution)
{
    stages_give_figures(attribution->capture, attribution->import, attribution->stages);
    for (guint s = 0; s < attribution->capture->streams->len; s++) {
        const struct stream *twin = preferred_twin(attribution->capture, s, attribution->is_staged);
        if (twin)
            note_twin(stream_at(attribution, s), twin);
        for (guint c = 0; c < attribution->samples->counters->len && !twin; c++)
            give_figures(attribution, s, c);
    }
}

void attribution_apply(struct attribution *attribution, sharing_function *each, void *context)
{
    const GArray *counters = attribution->samples->counters;
    struct sweep *sweep = start_sweep(attribution);
    for (const struct overlap *overlap; (overlap = sweep_next(sweep));) {
        attribution->sample++;
        models_set_terms(&attribution->models, overlap);
        g_array_set_size(attribution->placed, overlap->count);
        g_array_set_size(attribution->shares, overlap->count + 1);
        g_array_set_size(attribution->amounts, overlap->count + 1);
        for (uint32_t i = 0; i < overlap->count; i++)
            g_array_index(attribution->placed, struct placed, i) =
                place(attribution, &overlap->parts[i]);
        for (guint c = 0; c < counters->len; c++) {
            struct sharing sharing = {.overlap = overlap,
                                      .counter = &g_array_index(counters, struct counter, c),
                                      .value = overlap->sample.values[c]};
            if (isnan(sharing.value))
                continue;
            share_value(attribution, c, &sharing);
            if (each)
                each(context, &sharing);
        }
    }
    sweep_close(sweep);
    give_all_figures(attribution);
}

static void move_sums(struct attribution *attribution, struct kept_sums *sums)
{
    size_t size = attribution->samples->counters->len * sizeof(struct tally);
    kept_sums_move(sums, attribution->input, size);
    kept_sums_move(sums, attribution->unattributed, size);
    for (guint s = 0; s < attribution->capture->streams->len; s++) {
        const struct stage_sums *stages = &attribution->stages[s];
        kept_sums_move_flag(sums, &attribution->is_staged[s]);
        kept_sums_move(sums, stages->items, stages->count * sizeof(double));
        for (guint p = 0; p < stream_at(attribution, s)->passes->len; p++) {
            struct tally **tallies = &attribution->passes[s][p].tallies;
            bool was_met = *tallies != NULL;
            kept_sums_move_flag(sums, &was_met);
            if (was_met && !*tallies)
                *tallies = g_malloc0(size);
            kept_sums_move(sums, *tallies, was_met ? size : 0);
        }
    }
}

void attribution_keep(struct attribution *attribution)
{
    struct kept_sums sums = {0};
    move_sums(attribution, &sums);
    kept_sums_write(&sums, attribution->capture, attribution->import);
}

bool attribution_recall(const struct capture *capture, struct samples *samples,
                        const struct import *import)
{
    struct kept_sums sums;
    if (capture->only_frame != CAP_UNKNOWN || !kept_sums_read(&sums, capture, import))
        return false;
    struct attribution *attribution = empty_attribution(capture, samples, import);
    move_sums(attribution, &sums);
    bool fits = !sums.is_too_large && sums.size == sums.room;
    if (fits)
        give_all_figures(attribution);
    attribution_free(attribution);
    g_free(sums.bytes);
    return fits;
}
