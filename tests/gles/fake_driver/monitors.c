/* AMD_performance_monitor. Group 7, "Draws", of which two can count at once, has "Vertices In"
 * (64 bits), "Draw Calls" (32 bits) and "Spare". Group 3, "Load", has "% Busy", which is 12.5,
 * and "Refused", with which a monitor cannot begin. */
#include "tests/gles/fake_driver/wrapper.h"

#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { DRAWS = 7, LOAD = 3, FIRST_NUMBER = 10, MAX_MONITORS = 1024 };
enum { VERTICES_IN, DRAW_CALLS, SPARE, BUSY, REFUSED, COUNTERS };

static const struct {
    const char *name;
    GLuint group;
    GLenum type;
} counters[COUNTERS] = {
    {"Vertices In", DRAWS, GL_UNSIGNED_INT64_AMD},
    {"Draw Calls", DRAWS, GL_UNSIGNED_INT},
    {"Spare", DRAWS, GL_UNSIGNED_INT},
    {"% Busy", LOAD, GL_PERCENTAGE_AMD},
    {"Refused", LOAD, GL_FLOAT},
};

static struct monitor {
    unsigned selected;
    bool has_ended;
    uint64_t vertices, draws;
} monitors[MAX_MONITORS], *active;
static GLuint last_monitor;

void monitors_count_draw(GLsizei vertices)
{
    if (active) {
        active->vertices += vertices;
        active->draws++;
    }
}

static void raise_invalid_operation(void)
{
    MESA(glEndTransformFeedback)();
}

static void get_groups(GLint *count, GLsizei room, GLuint *groups)
{
    *count = 2;
    if (room >= 2)
        memcpy(groups, (GLuint[]){DRAWS, LOAD}, 2 * sizeof *groups);
}

static void get_counters(GLuint group, GLint *count, GLint *limit, GLsizei room, GLuint *numbers)
{
    *count = 0;
    *limit = 2;
    for (GLuint i = 0; i < COUNTERS; i++)
        if (counters[i].group == group && (*count)++ < room)
            *numbers++ = FIRST_NUMBER + i;
}

static void get_group_name(GLuint group, GLsizei room, const GLsizei *length, GLchar *name)
{
    (void)length;
    snprintf(name, room, "%s", group == DRAWS ? "Draws" : "Load");
}

static void get_name(GLuint group, GLuint number, GLsizei room, const GLsizei *length, GLchar *name)
{
    (void)group, (void)length;
    snprintf(name, room, "%s", counters[number - FIRST_NUMBER].name);
}

static void get_info(GLuint group, GLuint number, GLenum question, GLenum *answer)
{
    (void)group, (void)question;
    *answer = counters[number - FIRST_NUMBER].type;
}

static void generate(GLsizei count, GLuint *names)
{
    while (count-- > 0)
        *names++ = ++last_monitor % MAX_MONITORS;
}

static void select_counters(GLuint name, GLboolean on, GLuint group, GLint count,
                            const GLuint *numbers)
{
    for (GLint i = 0; i < count; i++)
        if (on && counters[numbers[i] - FIRST_NUMBER].group == group)
            monitors[name].selected |= 1U << (numbers[i] - FIRST_NUMBER);
}

static void begin(GLuint name)
{
    if (active || (monitors[name].selected & 1 << REFUSED)) {
        raise_invalid_operation();
        return;
    }
    active = &monitors[name];
    *active = (struct monitor){.selected = active->selected};
}

static void end(GLuint name)
{
    if (active != &monitors[name]) {
        raise_invalid_operation();
        return;
    }
    active->has_ended = true;
    active = NULL;
}

static void get_data(GLuint name, GLenum question, GLsizei room, GLuint *words, GLint *size)
{
    (void)room;
    const struct monitor *monitor = &monitors[name];
    if (question == GL_PERFMON_RESULT_AVAILABLE_AMD) {
        *words = monitor->has_ended;
        return;
    }
    GLuint *next = words;
    for (GLuint i = COUNTERS; i-- > 0;) {
        if (!(monitor->selected >> i & 1))
            continue;
        *next++ = counters[i].group;
        *next++ = FIRST_NUMBER + i;
        if (i == BUSY)
            memcpy(next, &(float){12.5F}, sizeof(float));
        else
            memcpy(next, i == VERTICES_IN ? &monitor->vertices : &monitor->draws,
                   i == VERTICES_IN ? 8 : 4);
        next += i == VERTICES_IN ? 2 : 1;
    }
    *size = (GLint)((next - words) * sizeof *words);
}

const struct replacement monitor_replacements[] = {
    REPLACE(glGetPerfMonitorGroupsAMD, get_groups),
    REPLACE(glGetPerfMonitorCountersAMD, get_counters),
    REPLACE(glGetPerfMonitorGroupStringAMD, get_group_name),
    REPLACE(glGetPerfMonitorCounterStringAMD, get_name),
    REPLACE(glGetPerfMonitorCounterInfoAMD, get_info),
    REPLACE(glGenPerfMonitorsAMD, generate),
    REPLACE(glSelectPerfMonitorCountersAMD, select_counters),
    REPLACE(glBeginPerfMonitorAMD, begin),
    REPLACE(glEndPerfMonitorAMD, end),
    REPLACE(glGetPerfMonitorCounterDataAMD, get_data),
    {0},
};
