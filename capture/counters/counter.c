#include "capture/counters/counter.h"

#include <stdio.h>
#include <string.h>

const struct cap_counter cap_statistics[CAP_STAT_COUNT] = {
    [CAP_STAT_VERTICES] = {"vertices", "Vertices that draws asked for, indirect ones included.",
                           CAP_UNIT_ITEMS},
    [CAP_STAT_PRIMITIVES] = {"primitives", "Points, lines and triangles that draws asked for.",
                             CAP_UNIT_ITEMS},
    [CAP_STAT_VERTEX_INVOCATIONS] = {"vertex_invocations",
                                     "Runs of vertex shaders; fewer than vertices where indices "
                                     "repeat.",
                                     CAP_UNIT_ITEMS},
    [CAP_STAT_CLIPPED_PRIMITIVES] = {"clipped_primitives", "Primitives left after clipping.",
                                     CAP_UNIT_ITEMS},
    [CAP_STAT_FRAGMENT_INVOCATIONS] = {"fragment_invocations", "Runs of fragment shaders.",
                                       CAP_UNIT_ITEMS},
    [CAP_STAT_COMPUTE_INVOCATIONS] = {"compute_invocations", "Runs of compute shaders.",
                                      CAP_UNIT_ITEMS},
};

/* Not tolower(): the app may have set a Turkish locale. */
static int folded(char c)
{
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

static bool is_letter_or_digit(char c)
{
    return (folded(c) >= 'a' && folded(c) <= 'z') || (c >= '0' && c <= '9');
}

static bool is_named(const char *name, const char *wanted, size_t size)
{
    for (; size > 0 && *name; size--, name++, wanted++)
        if (folded(*name) != folded(*wanted) && (*wanted != '_' || is_letter_or_digit(*name)))
            return false;
    return size == 0 && !*name;
}

static bool is_among(const uint32_t *indexes, uint32_t count, uint32_t index)
{
    while (count > 0 && indexes[count - 1] != index)
        count--;
    return count > 0;
}

uint32_t cap_choose_counters(const struct cap_settings *settings, const struct cap_counter *offered,
                             uint32_t count, uint32_t chosen[CAP_MAX_COUNTERS],
                             char problem[CAP_COUNTER_TEXT_SIZE])
{
    uint32_t found = 0;
    problem[0] = '\0';
    for (const char *name = settings->counters.named; *name; name += *name == ',') {
        size_t size = strcspn(name, ","), used = strlen(problem);
        uint32_t index = 0;
        while (index < count && !is_named(offered[index].name, name, size))
            index++;
        if (index == count)
            snprintf(problem + used, CAP_COUNTER_TEXT_SIZE - used, "%s'%.*s'",
                     used ? ", " : "this device has no counter ", (int)size, name);
        else if (!is_among(chosen, found, index))
            chosen[found++] = index;
        name += size;
    }
    return found;
}

void cap_add_counter_problem(char problem[CAP_COUNTER_TEXT_SIZE], const char *name, const char *why)
{
    char text[CAP_COUNTER_TEXT_SIZE];
    snprintf(text, sizeof(text), "'%s' %s", name, why);
    size_t used = strlen(problem);
    if (!strstr(problem, text))
        snprintf(problem + used, CAP_COUNTER_TEXT_SIZE - used, "%s%.*s", used ? "; " : "",
                 (int)sizeof(text) / 2, text);
}
