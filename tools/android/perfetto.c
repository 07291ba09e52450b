#include "tools/android/perfetto.h"

#include "tools/android/interruption.h"
#include "tools/android/pull.h"
#include "tools/cli.h"
#include "tools/import/import.h"

#include <inttypes.h>
#include <perfetto.pb-c.h>
#include <string.h>

/* Perfetto may write nowhere else. */
#define TRACE_FILE "/data/misc/perfetto-traces/tilemeter.pftrace"
#define TRACE_SUFFIX ".pftrace"
#define PRODUCER "gpu_counter_producer"
#define COUNTERS "gpu.counters"
#define STAGES "gpu.renderstages"

enum {
    QUERIES = 15,
    QUERY_PAUSE_US = 200000,
    UNIT_BYTE = 7,
    UNIT_GIGABYTE = 10,
    /* The trace ends by itself in case the device is unplugged. */
    SPARE_SECONDS = 120,
    OPEN_END_SECONDS = 2 * 3600,
};

/* The producer comes with Android 14. A second one would kill the first, which is not ours. */
static bool plan_producer(struct changes *changes, const struct adb *adb)
{
    g_autofree char *is_needed =
        adb_ask(adb, "look for the GPU's counter producer",
                g_strdup("if command -v " PRODUCER " >/dev/null && ! pidof " PRODUCER
                         " >/dev/null; then echo yes; fi"));
    if (is_needed && *is_needed)
        changes_step(changes, "start the GPU's counter producer", g_strdup(PRODUCER),
                     g_strdup("killall -INT " PRODUCER " 2>/dev/null; "
                              "rm -f /data/local/tmp/" PRODUCER ".pid"));
    return is_needed != NULL;
}

/* A detached session is stopped by its name, where the shell may not be allowed to send a signal.
 */
bool perfetto_plan(struct changes *changes, const struct app *app, const char *run)
{
    if (!changes_property(changes, "persist.traced.enable", "1") ||
        !changes_property(changes, "debug.graphics.gpu.profiler.perfetto", "1") ||
        !plan_producer(changes, app->adb))
        return false;
    g_autofree char *folder = pull_folder(run);
    g_autofree char *file = g_strconcat(folder, "/", run, TRACE_SUFFIX, NULL);
    g_autofree char *keep = app_command(app, shell_format("mkdir -p %s && cat >%s", folder, file));
    changes_step(changes, NULL, NULL,
                 g_strdup_printf("perfetto --attach=tilemeter --stop 2>/dev/null; "
                                 "[ ! -s " TRACE_FILE " ] || cat " TRACE_FILE " | %s; "
                                 "rm -f " TRACE_FILE,
                                 keep));
    return true;
}

/* Vendors add a suffix to the name. It goes into the configuration, so it must be plain. */
static const Pf__DataSource *counter_source(const Pf__ServiceState *state)
{
    for (size_t i = 0; state && i < state->n_offers; i++) {
        const Pf__DataSource *source = state->offers[i]->source;
        if (source && source->name && source->counters && source->counters->n_specs &&
            g_regex_match_simple("^gpu\\.counters[\\w.]*\\z", source->name, G_REGEX_RAW, 0))
            return source;
    }
    return NULL;
}

static void free_state(Pf__ServiceState *state)
{
    pf__service_state__free_unpacked(state, NULL);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pf__ServiceState, free_state)

/* The service and the producer take a moment to start. NULL if the service never answers. */
static Pf__ServiceState *query_service(const struct adb *adb)
{
    for (int query = 1;; query++) {
        g_auto(ProgramResult) answer =
            adb_run(adb, g_strdup("perfetto --query-raw"), (struct program){0});
        g_autoptr(Pf__ServiceState) state =
            answer.status == 0
                ? pf__service_state__unpack(NULL, answer.out_size, (uint8_t *)answer.out)
                : NULL;
        if (counter_source(state) || query == QUERIES || answer.status < 0 || interruption())
            return g_steal_pointer(&state);
        g_usleep(QUERY_PAUSE_US);
    }
}

static bool matches(const Pf__GpuCounterSpec *spec, const char *pattern)
{
    g_autofree char *name = g_ascii_strdown(spec->name ? spec->name : "", -1);
    g_autofree char *lower = g_strstrip(g_ascii_strdown(pattern, -1));
    return g_pattern_match_simple(lower, name);
}

static bool is_default(const Pf__GpuCounterSpec *spec)
{
    for (size_t i = 0; i < spec->n_numerator_units; i++)
        if (spec->numerator_units[i] >= UNIT_BYTE && spec->numerator_units[i] <= UNIT_GIGABYTE)
            return true;
    return spec->is_default || matches(spec, "*bytes*");
}

/* Marks those that `pattern` names, or for NULL the default ones. Returns how many. */
static size_t choose(const Pf__GpuCounterDescriptor *offered, const char *pattern, bool *chosen)
{
    size_t count = 0;
    for (size_t i = 0; i < offered->n_specs; i++)
        if (pattern ? matches(offered->specs[i], pattern) : is_default(offered->specs[i])) {
            chosen[i] = true;
            count++;
        }
    return count;
}

static bool choose_named(const Pf__GpuCounterDescriptor *offered, const char *names, bool *chosen)
{
    g_auto(GStrv) patterns = g_strsplit(names, ",", -1);
    for (char **pattern = patterns; *pattern; pattern++) {
        if (choose(offered, *pattern, chosen))
            continue;
        complain("the device's Perfetto has no counter '%s'. It has:", *pattern);
        for (size_t i = 0; i < offered->n_specs; i++)
            complain("  %s", offered->specs[i]->name ? offered->specs[i]->name : "?");
        return false;
    }
    return true;
}

static bool add_counters(GString *config, const Pf__DataSource *source, const char *names,
                         uint64_t period_ns)
{
    const Pf__GpuCounterDescriptor *offered = source->counters;
    g_autoptr(GArray) flags = g_array_new(FALSE, TRUE, sizeof(bool));
    bool *chosen = (bool *)g_array_set_size(flags, (guint)offered->n_specs)->data;
    if (names && !choose_named(offered, names, chosen))
        return false;
    if (!names && !choose(offered, NULL, chosen))
        choose(offered, "*", chosen);

    period_ns = MAX(period_ns, offered->min_period_ns);
    if (offered->max_period_ns)
        period_ns = MIN(period_ns, offered->max_period_ns);
    g_string_append_printf(config,
                           "data_sources { config { name: \"%s\" gpu_counter_config {\n"
                           "counter_period_ns: %" PRIu64 "\n",
                           source->name, period_ns);
    for (size_t i = 0; i < offered->n_specs; i++)
        if (chosen[i])
            g_string_append_printf(config, "counter_ids: %u\n", offered->specs[i]->id);
    g_string_append(config, "} } }\n");
    return true;
}

bool perfetto_start(const struct adb *adb, const struct perfetto_options *options,
                    uint64_t period_ns, double seconds)
{
    g_autoptr(GString) config = g_string_new(NULL);
    g_string_printf(config,
                    "buffers { size_kb: 65536 }\nwrite_into_file: true\n"
                    "file_write_period_ms: 1000\nduration_ms: %u\n"
                    "data_sources { config { name: \"" STAGES "\" } }\n",
                    1000 * (seconds > 0 ? (unsigned)seconds + SPARE_SECONDS : OPEN_END_SECONDS));

    g_autoptr(Pf__ServiceState) state = query_service(adb);
    const Pf__DataSource *source = counter_source(state);
    if (interruption() || (source && !add_counters(config, source, options->counters, period_ns)))
        return false;
    if (!source)
        complain("the device's driver offers Perfetto no GPU counters, so the trace can have "
                 "render stages only; on a Mali GPU, try --counters mali");
    /* The stages register only once the app runs, so their suffix is taken from the counters'. */
    const char *suffix = source ? source->name + strlen(COUNTERS) : "";
    if (*suffix)
        g_string_append_printf(config, "data_sources { config { name: \"" STAGES "%s\" } }\n",
                               suffix);

    g_auto(ProgramResult) result =
        adb_run(adb, g_strdup("perfetto --txt -c - -o " TRACE_FILE " --detach=tilemeter"),
                (struct program){.input = config->str});
    return adb_check(&result, "start Perfetto");
}

void perfetto_import(const char *directory, const char *run)
{
    g_autofree char *trace = g_strconcat(directory, "/", run, TRACE_SUFFIX, NULL);
    if (!g_file_test(trace, G_FILE_TEST_EXISTS))
        complain("Perfetto left no trace; 'adb logcat -d -s perfetto' may say why");
    else if (!import_into_run(directory, run, trace))
        complain("the capture is whole, but has no counters from Perfetto");
}
