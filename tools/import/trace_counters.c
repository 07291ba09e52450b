#include "tools/import/trace_counters.h"

#include "tools/cli.h"
#include "tools/counters/names.h"
#include "tools/counters/samples.h"

enum { LOOKS_FORWARD = 2, UNIT_SECOND = 22 };

void trace_counters_init(struct trace_counters *all, const char *source)
{
    *all = (struct trace_counters){
        .source = source,
        .sampled = g_ptr_array_new(),
        .by_id = g_hash_table_new_full(NULL, NULL, NULL, g_free),
        .by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
        .descriptors = g_ptr_array_new_with_free_func((GDestroyNotify)g_hash_table_unref),
    };
}

void trace_counters_finish(struct trace_counters *all)
{
    g_ptr_array_unref(all->sampled);
    g_hash_table_unref(all->by_id);
    g_hash_table_unref(all->by_name);
    g_ptr_array_unref(all->descriptors);
}

/* Perfetto's units, where they are not mere things to count. */
static void set_units(struct counter *counter, const Pf__GpuCounterSpec *spec)
{
    static const struct {
        const char *name;
        bool is_level;
        double bytes;
    } units[] = {
        [1] = {"bits", false, 0.125}, [7] = {"bytes", false, 1},      [8] = {"KB", false, 1e3},
        [9] = {"MB", false, 1e6},     [10] = {"GB", false, 1e9},      [13] = {"Hz", true, 0},
        [14] = {"kHz", true, 0},      [15] = {"MHz", true, 0},        [16] = {"GHz", true, 0},
        [19] = {"ns", false, 0},      [20] = {"us", false, 0},        [21] = {"ms", false, 0},
        [22] = {"s", false, 0},       [28] = {"mW", true, 0},         [29] = {"W", true, 0},
        [30] = {"kW", true, 0},       [32] = {"V", true, 0},          [33] = {"A", true, 0},
        [34] = {"Celsius", true, 0},  [35] = {"Fahrenheit", true, 0}, [36] = {"K", true, 0},
        [37] = {"percent", true, 0},
    };
    uint32_t above = spec->n_numerator_units ? spec->numerator_units[0] : 0;
    uint32_t below = spec->n_denominator_units ? spec->denominator_units[0] : 0;
    const char *name = above < G_N_ELEMENTS(units) ? units[above].name : NULL;
    if (!name && !below)
        return;
    bool is_rate = below == UNIT_SECOND && spec->n_denominator_units == 1;
    counter->kind = is_rate                          ? COUNTER_RATE
                    : below || units[above].is_level ? COUNTER_LEVEL
                                                     : COUNTER_COUNT;
    g_autofree char *unit = g_strconcat(name ? name : "", is_rate ? "/s" : "", NULL);
    counter->unit = g_intern_string(below && !is_rate ? "" : unit);
    counter->known_scale = name && units[above].bytes > 0 ? units[above].bytes : 1;
}

static struct described *described_new(const struct trace_counters *all, uint32_t id)
{
    g_autofree char *name = g_strdup_printf("counter %u", id);
    struct described *described = g_new(struct described, 1);
    *described =
        (struct described){counter_of(name, "", "", all->source, COUNTER_COUNT), false, NO_COLUMN};
    return described;
}

static struct described *inline_counter(struct trace_counters *all, uint32_t id)
{
    struct described *described = g_hash_table_lookup(all->by_id, GUINT_TO_POINTER(id));
    if (!described)
        g_hash_table_insert(all->by_id, GUINT_TO_POINTER(id), described = described_new(all, id));
    return described;
}

/* For g_free(). */
static char *spec_name(const Pf__GpuCounterSpec *spec, int32_t gpu)
{
    g_autofree char *name = spec->name && *spec->name ? g_utf8_make_valid(spec->name, -1)
                                                      : g_strdup_printf("counter %u", spec->id);
    return gpu ? g_strdup_printf("%s (GPU %d)", name, gpu) : g_steal_pointer(&name);
}

static void describe(struct trace_counters *all, struct described *described,
                     const Pf__GpuCounterSpec *spec, const char *name)
{
    g_autofree char *description = g_strdup(spec->description ? spec->description : "");
    described->counter =
        counter_of(name, "", g_strdelimit(description, "\r\n", ' '), all->source, COUNTER_COUNT);
    counter_guess_kind(&described->counter, "");
    set_units(&described->counter, spec);
    described->looks_forward = spec->direction == LOOKS_FORWARD;
}

void trace_counters_intern(struct trace_counters *all, struct sequence *sequence,
                           const Pf__InternedDescriptor *interned)
{
    GHashTable *by_id = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    g_ptr_array_add(all->descriptors, by_id);
    interned_set(sequence->descriptors, interned->iid, by_id);
    for (size_t i = 0; interned->counters && i < interned->counters->n_specs; i++) {
        const Pf__GpuCounterSpec *spec = interned->counters->specs[i];
        g_autofree char *name = spec_name(spec, interned->gpu);
        struct described *described = g_hash_table_lookup(all->by_name, name);
        if (!described)
            g_hash_table_insert(all->by_name, g_strdup(name),
                                described = described_new(all, spec->id));
        describe(all, described, spec, name);
        interned_set(by_id, spec->id, described);
    }
}

struct described *trace_counter_of(struct trace_counters *all, const struct sequence *sequence,
                                   const Pf__GpuCounterEvent *event, uint32_t id)
{
    if (!event->has_counters_iid)
        return inline_counter(all, id);
    GHashTable *by_id = (GHashTable *)interned_get(sequence->descriptors, event->counters_iid);
    return by_id ? (struct described *)interned_get(by_id, id) : NULL;
}

bool trace_counters_survey(struct trace_counters *all, const struct sequence *sequence,
                           const Pf__GpuCounterEvent *event, const char *path)
{
    for (size_t i = 0; event->counters && i < event->counters->n_specs; i++) {
        const Pf__GpuCounterSpec *spec = event->counters->specs[i];
        g_autofree char *name = spec_name(spec, event->gpu);
        describe(all, inline_counter(all, spec->id), spec, name);
    }
    for (size_t i = 0; i < event->n_values; i++) {
        struct described *described = trace_counter_of(all, sequence, event, event->values[i]->id);
        if (!described || described->column != NO_COLUMN)
            continue;
        if (all->sampled->len == MAX_COUNTERS) {
            complain("%s samples more than the limit of %d counters", path, MAX_COUNTERS);
            return false;
        }
        described->column = (int)all->sampled->len;
        g_ptr_array_add(all->sampled, described);
    }
    return true;
}
