#include "tools/counters/fit.h"

#include <glib.h>
#include <math.h>
#include <string.h>

enum { MOST_ROUNDS = 16 };

/* A symmetric matrix is kept as its lower triangle, row after row. */
#define AT(row, column) ((size_t)(row) * ((row) + 1) / 2 + (column))
#define TRIANGLE AT(FIT_COLUMNS, 0)

struct gathered {
    double *correction; /* to the shared products, for the samples in which it is the exception */
    double weight, samples, sum, squares, busy;
};

struct fit {
    uint32_t counters;
    struct gathered *gathered;
    double *products; /* of presences, in the samples that have most counters */
    double *moments;  /* presence x value, by column and then counter */
    double presence[FIT_COLUMNS];
    double exposure[FIT_COLUMNS]; /* presence x weight, over all samples */
};

struct fit *fit_new(uint32_t counters)
{
    struct fit *fit = g_new0(struct fit, 1);
    fit->counters = counters;
    fit->gathered = g_new0(struct gathered, counters);
    fit->products = g_new0(double, TRIANGLE);
    fit->moments = g_new0(double, (size_t)FIT_COLUMNS *counters);
    return fit;
}

void fit_free(struct fit *fit)
{
    for (uint32_t i = 0; i < fit->counters; i++)
        g_free(fit->gathered[i].correction);
    g_free(fit->gathered);
    g_free(fit->products);
    g_free(fit->moments);
    g_free(fit);
}

static void add_products(double *products, const struct fit_term *terms, uint32_t count,
                         double weight)
{
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t j = 0; j <= i; j++) {
            uint32_t a = terms[i].column, b = terms[j].column;
            products[a > b ? AT(a, b) : AT(b, a)] += weight * terms[i].presence * terms[j].presence;
        }
}

static uint32_t merge_terms(struct fit *fit, const struct fit_term *terms, uint32_t count,
                            struct fit_term merged[FIT_COLUMNS])
{
    uint32_t used = 0;
    for (uint32_t i = 0; i < count; i++)
        fit->presence[terms[i].column] += terms[i].presence;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t column = terms[i].column;
        if (fit->presence[column] > 0)
            merged[used++] = (struct fit_term){column, fit->presence[column]};
        fit->presence[column] = 0;
    }
    return used;
}

void fit_add(struct fit *fit, const struct fit_term *terms, uint32_t count, const double *values,
             double weight)
{
    struct fit_term merged[FIT_COLUMNS];
    uint32_t used = merge_terms(fit, terms, count, merged), present = 0;
    double busy = 0;
    for (uint32_t i = 0; i < used; i++) {
        busy += merged[i].column == FIT_IDLE ? 0 : merged[i].presence;
        fit->exposure[merged[i].column] += weight * merged[i].presence;
    }
    for (uint32_t c = 0; c < fit->counters; c++)
        present += !isnan(values[c]);
    bool is_shared = 2 * present >= fit->counters;
    if (is_shared)
        add_products(fit->products, merged, used, weight);

    for (uint32_t c = 0; c < fit->counters; c++) {
        struct gathered *own = &fit->gathered[c];
        bool has_value = !isnan(values[c]);
        if (has_value != is_shared) {
            if (!own->correction)
                own->correction = g_new0(double, TRIANGLE);
            add_products(own->correction, merged, used, has_value ? weight : -weight);
        }
        if (!has_value)
            continue;
        double weighted = weight * values[c];
        own->samples++;
        own->weight += weight;
        own->sum += weighted;
        own->squares += weighted * values[c];
        own->busy += weight * busy;
        for (uint32_t i = 0; i < used; i++)
            fit->moments[(size_t)merged[i].column * fit->counters + c] +=
                weighted * merged[i].presence;
    }
}

/* The normal equations of one counter, over the columns that are in use. */
struct system {
    uint32_t size, columns[FIT_COLUMNS];
    uint32_t first[FIT_COLUMNS]; /* in each row, the first entry that is not zero */
    double products[TRIANGLE], factor[TRIANGLE];
    double moments[FIT_COLUMNS], rates[FIT_COLUMNS];
    double prior[FIT_COLUMNS], pull[FIT_COLUMNS]; /* what a rate is drawn to, and how strongly */
    bool is_zero[FIT_COLUMNS];
};

static void set_up(struct system *system, const struct fit *fit, uint32_t counter)
{
    const double *correction = fit->gathered[counter].correction;
    for (uint32_t column = 0; column < FIT_COLUMNS; column++)
        if (fit->exposure[column] > 0)
            system->columns[system->size++] = column;
    for (uint32_t i = 0; i < system->size; i++) {
        system->moments[i] = fit->moments[(size_t)system->columns[i] * fit->counters + counter];
        for (uint32_t j = 0; j <= i; j++) {
            size_t at = AT(system->columns[i], system->columns[j]);
            system->products[AT(i, j)] = fit->products[at] + (correction ? correction[at] : 0);
        }
        while (system->first[i] < i && system->products[AT(i, system->first[i])] == 0)
            system->first[i]++;
    }
}

/* Cholesky's. A rate that is held at zero gets a row and a column of the identity. */
static void factorise(struct system *system)
{
    for (uint32_t i = 0; i < system->size; i++) {
        double *row = &system->factor[AT(i, 0)];
        for (uint32_t j = system->first[i]; j <= i; j++) {
            const double *other = &system->factor[AT(j, 0)];
            if (system->is_zero[i] || system->is_zero[j]) {
                row[j] = i == j;
                continue;
            }
            double rest = system->products[AT(i, j)];
            for (uint32_t k = MAX(system->first[i], system->first[j]); k < j; k++)
                rest -= row[k] * other[k];
            row[j] = i == j ? sqrt(MAX(rest, 0) + system->pull[i]) : rest / other[j];
        }
    }
}

/* In place. `vector` is zero before `from`. */
static void substitute_forward(const struct system *system, double *vector, uint32_t from)
{
    for (uint32_t i = from; i < system->size; i++) {
        for (uint32_t k = MAX(from, system->first[i]); k < i; k++)
            vector[i] -= system->factor[AT(i, k)] * vector[k];
        vector[i] /= system->factor[AT(i, i)];
    }
}

static void solve(struct system *system)
{
    double *rates = system->rates;
    factorise(system);
    for (uint32_t i = 0; i < system->size; i++)
        rates[i] = system->is_zero[i] ? 0 : system->moments[i] + system->pull[i] * system->prior[i];
    substitute_forward(system, rates, 0);
    for (uint32_t i = system->size; i-- > 0;) {
        rates[i] /= system->factor[AT(i, i)];
        for (uint32_t k = system->first[i]; k < i; k++)
            rates[k] -= system->factor[AT(i, k)] * rates[i];
    }
}

static double predicted_moment(const struct system *system, uint32_t i)
{
    double sum = 0;
    for (uint32_t j = 0; j < system->size; j++)
        sum += system->products[i > j ? AT(i, j) : AT(j, i)] * system->rates[j];
    return sum;
}

/* Holds negative rates at zero, and frees those that would rise again, until none changes. */
static void solve_non_negative(struct system *system)
{
    bool changed = true;
    for (int round = 0; changed && round < MOST_ROUNDS; round++) {
        solve(system);
        changed = false;
        for (uint32_t i = 0; i < system->size; i++) {
            double wanted = system->moments[i] + system->pull[i] * system->prior[i];
            /* Later rounds only add zeros, which ends any cycle. */
            if (system->is_zero[i]
                    ? round < MOST_ROUNDS / 2 && wanted > predicted_moment(system, i) * (1 + 1e-9)
                    : system->rates[i] < 0) {
                system->is_zero[i] = !system->is_zero[i];
                changed = true;
            }
        }
    }
    for (uint32_t i = 0; i < system->size; i++)
        system->rates[i] = MAX(system->rates[i], 0);
}

static double residual(const struct system *system, double squares)
{
    for (uint32_t i = 0; i < system->size; i++)
        squares += system->rates[i] * (predicted_moment(system, i) - 2 * system->moments[i]);
    return MAX(squares, 0);
}

/* The part of a rate that comes from its prior and not from the samples. */
static double assumed_part(const struct system *system, uint32_t i)
{
    double unit[FIT_COLUMNS] = {0}, inverse = 0;
    unit[i] = 1;
    substitute_forward(system, unit, i);
    for (uint32_t k = i; k < system->size; k++)
        inverse += unit[k] * unit[k];
    return system->pull[i] * inverse;
}

void fit_solve(const struct fit *fit, uint32_t counter, bool idle_is_alike,
               struct fit_result *result)
{
    const struct gathered *own = &fit->gathered[counter];
    memset(result, 0, sizeof(*result));
    if (own->busy <= 0 || own->squares <= 0)
        return;
    g_autofree struct system *system = g_new0(struct system, 1);
    set_up(system, fit, counter);
    double mean = MAX(own->sum, 0) / (idle_is_alike ? own->weight : own->busy);
    for (uint32_t i = 0; i < system->size; i++) {
        system->prior[i] = system->columns[i] == FIT_IDLE && !idle_is_alike ? 0 : mean;
        /* Just enough to settle what the samples leave open, and so that time decides that. */
        system->pull[i] = 1e-9 * fit->exposure[system->columns[i]];
    }
    solve(system);

    /* Noise would send the rates of passes that always run together far apart. So the prior counts
     * for as much as the noise is large, taking rates to scatter by twice their mean. */
    double noise = residual(system, own->squares) / MAX(own->samples - system->size, 1);
    double scatter = 4 * MAX(mean * mean, own->squares / own->weight);
    for (uint32_t i = 0; i < system->size; i++)
        system->pull[i] += noise / scatter;
    factorise(system);
    for (uint32_t i = 0; i < system->size; i++)
        result->is_unresolved[system->columns[i]] =
            system->moments[i] != 0 && assumed_part(system, i) > 0.25;
    result->is_unresolved[FIT_OTHERS] = true;
    solve_non_negative(system);

    result->unexplained = residual(system, own->squares) / own->squares;
    for (uint32_t i = 0; i < system->size; i++)
        result->rates[system->columns[i]] = system->rates[i];
}
