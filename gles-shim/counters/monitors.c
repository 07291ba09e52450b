/* The driver's own counters, through GL_AMD_performance_monitor. */
#include "gles-shim/counters/meter.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXTENSION "GL_AMD_performance_monitor"

enum { MAX_GROUPS = 256, NAME_SIZE = 128 };

struct place {
    GLuint group, counter;
    GLenum type;
    GLint group_limit; /* how many of the group's counters can count at once */
};

struct monitors {
    struct shim_meter meter;
    PFNGLGETPERFMONITORGROUPSAMDPROC GetPerfMonitorGroups;
    PFNGLGETPERFMONITORCOUNTERSAMDPROC GetPerfMonitorCounters;
    PFNGLGETPERFMONITORGROUPSTRINGAMDPROC GetPerfMonitorGroupString;
    PFNGLGETPERFMONITORCOUNTERSTRINGAMDPROC GetPerfMonitorCounterString;
    PFNGLGETPERFMONITORCOUNTERINFOAMDPROC GetPerfMonitorCounterInfo;
    PFNGLGENPERFMONITORSAMDPROC GenPerfMonitors;
    PFNGLSELECTPERFMONITORCOUNTERSAMDPROC SelectPerfMonitorCounters;
    PFNGLBEGINPERFMONITORAMDPROC BeginPerfMonitor;
    PFNGLENDPERFMONITORAMDPROC EndPerfMonitor;
    PFNGLGETPERFMONITORCOUNTERDATAAMDPROC GetPerfMonitorCounterData;

    bool was_refused;
    struct place places[CAP_MAX_COUNTERS];
    uint32_t named_spans;
    GLuint names[SHIM_SPANS];
};

/* All that the driver offers. */
struct catalog {
    uint32_t count;
    struct cap_counter counters[CAP_MAX_OFFERED_COUNTERS];
    struct place places[CAP_MAX_OFFERED_COUNTERS];
    GLuint numbers[CAP_MAX_OFFERED_COUNTERS];
    char names[CAP_MAX_OFFERED_COUNTERS][NAME_SIZE], descriptions[MAX_GROUPS][2 * NAME_SIZE];
};

/* A driver may refuse for reasons of its own, and then the error must not reach the app. */
static bool begin(struct shim_meter *meter, struct shim_context *context, uint32_t span)
{
    struct monitors *gl = (struct monitors *)meter;
    if (gl->was_refused)
        return false;
    shim_watch_errors(context);
    for (; gl->named_spans <= span; gl->named_spans++) {
        GLuint *name = &gl->names[gl->named_spans];
        gl->GenPerfMonitors(1, name);
        for (struct place *place = gl->places; place < gl->places + meter->count; place++)
            gl->SelectPerfMonitorCounters(*name, GL_TRUE, place->group, 1, &place->counter);
    }
    gl->was_refused = context->gl.GetError() != GL_NO_ERROR;
    if (!gl->was_refused) {
        gl->BeginPerfMonitor(gl->names[span]);
        gl->was_refused = context->gl.GetError() != GL_NO_ERROR;
    }
    if (gl->was_refused)
        cap_stream_gap(context->stream, "the driver refused to count these counters together");
    return !gl->was_refused;
}

static void end(struct shim_meter *meter, uint32_t span)
{
    const struct monitors *gl = (struct monitors *)meter;
    gl->EndPerfMonitor(gl->names[span]);
}

static double value_at(const GLuint *words, GLenum type)
{
    uint64_t wide;
    float real;
    memcpy(&wide, words, sizeof(wide));
    memcpy(&real, words, sizeof(real));
    return type == GL_UNSIGNED_INT64_AMD ? (double)wide
           : type == GL_UNSIGNED_INT     ? (double)words[0]
                                         : (double)real;
}

/* The result is a list of group, counter and value, in any order. */
static bool read_monitor(struct shim_meter *meter, uint32_t span, double *values)
{
    const struct monitors *gl = (struct monitors *)meter;
    GLuint ready = GL_FALSE, words[4 * CAP_MAX_COUNTERS + 1] = {0};
    GLint size = 0;
    gl->GetPerfMonitorCounterData(gl->names[span], GL_PERFMON_RESULT_AVAILABLE_AMD, sizeof(ready),
                                  &ready, NULL);
    if (!ready)
        return false;
    gl->GetPerfMonitorCounterData(gl->names[span], GL_PERFMON_RESULT_AMD,
                                  sizeof(words) - sizeof(*words), words, &size);
    for (uint32_t i = 0; i < meter->count; i++)
        values[i] = NAN;
    const size_t count = CAP_MIN((size_t)size / sizeof(*words), CAP_COUNT(words) - 1);
    for (size_t at = 0; at + 3 <= count;) {
        uint32_t i = 0;
        while (i < meter->count &&
               (gl->places[i].group != words[at] || gl->places[i].counter != words[at + 1]))
            i++;
        if (i == meter->count)
            break;
        values[i] = value_at(words + at + 2, gl->places[i].type);
        at += gl->places[i].type == GL_UNSIGNED_INT64_AMD ? 4 : 3;
    }
    return true;
}

static bool load(struct monitors *gl)
{
    return LOAD_AS(GetPerfMonitorGroups, "AMD") && LOAD_AS(GetPerfMonitorCounters, "AMD") &&
           LOAD_AS(GetPerfMonitorGroupString, "AMD") &&
           LOAD_AS(GetPerfMonitorCounterString, "AMD") &&
           LOAD_AS(GetPerfMonitorCounterInfo, "AMD") && LOAD_AS(GenPerfMonitors, "AMD") &&
           LOAD_AS(SelectPerfMonitorCounters, "AMD") && LOAD_AS(BeginPerfMonitor, "AMD") &&
           LOAD_AS(EndPerfMonitor, "AMD") && LOAD_AS(GetPerfMonitorCounterData, "AMD");
}

static void list_group(const struct monitors *gl, GLuint group, char description[2 * NAME_SIZE],
                       struct catalog *catalog)
{
    const GLint room = (GLint)(CAP_MAX_OFFERED_COUNTERS - catalog->count);
    GLint count = 0, limit = 0;
    char name[NAME_SIZE] = "";
    gl->GetPerfMonitorCounters(group, &count, &limit, room, catalog->numbers);
    gl->GetPerfMonitorGroupString(group, NAME_SIZE - 1, NULL, name);
    snprintf(description, (size_t)2 * NAME_SIZE,
             "In the driver's group '%s', of which %d can count at once.", name, limit);
    for (GLint i = 0; i < CAP_MIN(count, room); i++, catalog->count++) {
        struct place *place = &catalog->places[catalog->count];
        *place = (struct place){group, catalog->numbers[i], .group_limit = limit};
        gl->GetPerfMonitorCounterInfo(group, place->counter, GL_COUNTER_TYPE_AMD, &place->type);
        gl->GetPerfMonitorCounterString(group, place->counter, NAME_SIZE - 1, NULL,
                                        catalog->names[catalog->count]);
        catalog->counters[catalog->count] =
            (struct cap_counter){catalog->names[catalog->count], description,
                                 place->type == GL_PERCENTAGE_AMD ? CAP_UNIT_PERCENT
                                 : place->type == GL_FLOAT        ? CAP_UNIT_LEVEL
                                                                  : CAP_UNIT_ITEMS};
    }
}

static void list_counters(const struct monitors *gl, struct catalog *catalog)
{
    GLuint groups[MAX_GROUPS];
    GLint count = 0;
    gl->GetPerfMonitorGroups(&count, MAX_GROUPS, groups);
    for (GLint i = 0; i < CAP_MIN(count, MAX_GROUPS); i++)
        list_group(gl, groups[i], catalog->descriptions[i], catalog);
}

/* Keeps, in order, those that their groups have room for. */
static void choose(struct monitors *monitors, const struct cap_settings *settings,
                   const struct catalog *catalog, struct cap_counter *counters,
                   char problem[CAP_COUNTER_TEXT_SIZE])
{
    uint32_t chosen[CAP_MAX_COUNTERS], *kept = &monitors->meter.count;
    uint32_t count =
        cap_choose_counters(settings, catalog->counters, catalog->count, chosen, problem);
    for (uint32_t i = 0; i < count; i++) {
        const struct place *place = &catalog->places[chosen[i]];
        GLint in_group = 0;
        for (uint32_t other = 0; other < *kept; other++)
            in_group += monitors->places[other].group == place->group;
        if (in_group >= place->group_limit) {
            cap_add_counter_problem(problem, catalog->counters[chosen[i]].name,
                                    "needs a run of its own, since its group is full");
            continue;
        }
        monitors->places[*kept] = *place;
        counters[(*kept)++] = catalog->counters[chosen[i]];
    }
}

static void declare(struct monitors *monitors, struct shim_context *context,
                    struct catalog *catalog)
{
    const struct cap_settings *settings = cap_stream_settings(context->stream);
    struct cap_counter counters[CAP_MAX_COUNTERS];
    char problem[CAP_COUNTER_TEXT_SIZE] = "";
    if (shim_driver_has(&context->gl, EXTENSION) && load(monitors))
        list_counters(monitors, catalog);
    if (catalog->count == 0)
        snprintf(problem, sizeof(problem), "the driver offers no counters through this extension");
    else if (!settings->counters.list)
        choose(monitors, settings, catalog, counters, problem);

    struct cap_counter_set set = {
        EXTENSION, settings->counters.isolated ? CAP_METHOD_ISOLATED : CAP_METHOD_QUERY,
        monitors->meter.count, counters, problem[0] ? problem : NULL};
    if (settings->counters.list)
        set = (struct cap_counter_set){EXTENSION, CAP_METHOD_OFFERED, catalog->count,
                                       catalog->counters, set.problem};
    monitors->meter.set = cap_stream_counter_set(context->stream, &set);
}

struct shim_meter *shim_monitors_open(struct shim_context *context)
{
    struct monitors *monitors = calloc(1, sizeof(*monitors));
    struct catalog *catalog = calloc(1, sizeof(*catalog));
    if (monitors && catalog) {
        monitors->meter = (struct shim_meter){
            .targets = {SHIM_MONITOR_TARGET}, .begin = begin, .end = end, .read = read_monitor};
        declare(monitors, context, catalog);
    } else {
        cap_stream_out_of_memory(context->stream);
    }
    free(catalog);
    if (monitors && monitors->meter.count)
        return &monitors->meter;
    free(monitors);
    return NULL;
}
