#include "tools/doctor/counter_list.h"

#include "capture/counters/counter.h"
#include "tools/cli.h"
#include "tools/counters/measured.h"
#include "tools/doctor/probe.h"
#include "tools/report/json.h"
#include "tools/report/text.h"

#include <string.h>

enum { WIDEST_NAME = 40 };

static const char *unit_of(const struct cap_counter *counter)
{
    const char *name = recorded_unit_name(counter->unit);
    return *name ? name : cap_unit_is_averaged(counter->unit) ? "level" : "count";
}

static json_t *describe_device(const char *api, json_t *name, const char *problem)
{
    return json_pack("{ss so so s[]}", "api", api, "device", name, "problem", json_text(problem),
                     "sources");
}

static void note_device(void *context, const struct cap_device *device)
{
    json_object_set_new(context, "device", json_text(device->name));
}

static void note_set(void *context, const struct cap_counter_set *set)
{
    if (set->method != CAP_METHOD_OFFERED)
        return;
    json_t *counters = json_array();
    for (uint32_t i = 0; i < set->count; i++) {
        const struct cap_counter *counter = &set->counters[i];
        json_array_append_new(counters, json_pack("{so ss so}", "name", json_text(counter->name),
                                                  "unit", unit_of(counter), "description",
                                                  json_text(counter->description)));
    }
    json_array_append_new(json_object_get(context, "sources"),
                          json_pack("{so so so}", "source", json_text(set->source), "problem",
                                    json_text(set->problem), "counters", counters));
    json_object_set_new(context, "problem", json_null());
}

static void read_stream(const char *path, json_t *devices)
{
    static const struct cap_visitor visitor = {.device = note_device, .counter_set = note_set};
    char problem[CAP_PROBLEM_SIZE];
    struct cap_reader *reader = cap_reader_open(path, problem);
    if (!reader) {
        complain("%s: %s", path, problem);
        return;
    }
    json_t *device = describe_device(cap_api_name(cap_reader_process(reader)->api), json_null(),
                                     "the driver offers none");
    while (cap_reader_step(reader, &visitor, device))
        ;
    cap_reader_close(reader);
    json_array_append_new(devices, device);
}

json_t *counter_list_read(const char *directory, const char *run)
{
    json_t *devices = json_array();
    g_autoptr(GPtrArray) paths = capture_run_files(directory, run);
    for (guint i = 0; i < paths->len; i++)
        read_stream(paths->pdata[i], devices);
    return devices;
}

static const char *text_of(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

/* Not a table, which would shorten the names that users have to type. */
static void print_source(const json_t *source, FILE *out)
{
    const json_t *counters = json_object_get(source, "counters"), *counter;
    g_autofree char *count = text_count(json_array_size(counters), "counter", "counters");
    const char *problem = text_of(source, "problem");
    text_print_line(out, "  %s: %s%s%s", text_of(source, "source"),
                    json_array_size(counters) ? count : "none", *problem ? "; " : "", problem);
    size_t i, names = 0, units = 0;
    json_array_foreach (counters, i, counter) {
        names = MAX(names, MIN(strlen(text_of(counter, "name")), WIDEST_NAME));
        units = MAX(units, strlen(text_of(counter, "unit")));
    }
    json_array_foreach (counters, i, counter)
        text_print_line(out, "    %-*s  %-*s  %s", (int)names, text_of(counter, "name"), (int)units,
                        text_of(counter, "unit"), text_of(counter, "description"));
}

void counter_list_print(json_t *devices, FILE *out)
{
    size_t d, s;
    const json_t *device, *source;
    json_array_foreach (devices, d, device) {
        const char *name = text_of(device, "device"), *problem = text_of(device, "problem");
        fputs(d ? "\n" : "", out);
        text_print_line(out, "%s%s%s", text_of(device, "api"), *name ? " on " : "", name);
        if (*problem)
            text_print_line(out, "  no counters: %s", problem);
        json_array_foreach (json_object_get(device, "sources"), s, source)
            print_source(source, out);
    }
    json_decref(devices);
}

/* `name` may be NULL. */
static void add_offers(json_t *devices, const char *api, json_t *name, const struct probe *probe)
{
    if (json_array_size(probe->offers)) {
        json_array_extend(devices, probe->offers);
        return;
    }
    g_autofree char *why = g_strconcat(probe->failure ? probe->failure : "nothing was recorded",
                                       "; see 'tilemeter doctor'", NULL);
    json_array_append_new(devices,
                          describe_device(api, name ? json_incref(name) : json_null(), why));
}

int counter_list_command(bool json)
{
    json_t *devices = json_array();
    struct probe_request request = {.job = PROBE_LIST_VULKAN, .seconds = PROBE_DEFAULT_SECONDS};
    g_auto(Probe) list = probe_run(request);
    if (list.failure)
        add_offers(devices, cap_api_name(CAP_API_VULKAN), NULL, &list);

    request.job = PROBE_VULKAN;
    request.mode = PROBE_LAUNCHED;
    const json_t *device;
    json_array_foreach (json_object_get(list.facts, "devices"), request.device, device) {
        g_auto(Probe) vulkan = probe_run(request);
        add_offers(devices, cap_api_name(CAP_API_VULKAN), json_object_get(device, "name"), &vulkan);
    }
    request.job = PROBE_GLES;
    g_auto(Probe) gles = probe_run(request);
    add_offers(devices, cap_api_name(CAP_API_GLES), json_object_get(gles.facts, "name"), &gles);

    if (json)
        json_print(json_pack("{si so}", "version", 1, "devices", devices));
    else
        counter_list_print(devices, stdout);
    return 0;
}
