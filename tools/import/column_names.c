#include "tools/import/column_names.h"

#include "tools/counters/names.h"

#include <string.h>

enum { LONGEST_TIME_NAME = 64 };

double time_unit_ns(const char *unit)
{
    static const struct {
        const char *names;
        double ns;
    } units[] = {{" ns nsec nanos nanosecond nanoseconds ", 1},
                 {" us \u00b5s \u03bcs usec micros microsecond microseconds ", 1e3},
                 {" ms msec millis millisecond milliseconds ", 1e6},
                 {" s sec secs second seconds ", 1e9}};
    g_autofree char *word = g_strconcat(" ", unit, " ", NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++)
        if (strstr(units[i].names, word))
            return units[i].ns;
    return 0;
}

char *split_unit(const char *name, double *unit_ns)
{
    char *words = g_strchomp(name_words(name)), *last = strrchr(words, ' ');
    *unit_ns = last ? time_unit_ns(last + 1) : 0;
    if (last && *unit_ns > 0)
        *last = '\0';
    return words;
}

int time_name_rank(const char *name)
{
    double unit_ns;
    if (strlen(name) > LONGEST_TIME_NAME)
        return 0;
    g_autofree char *words = split_unit(name, &unit_ns);
    if (g_regex_match_simple("^( sample| end| elapsed| relative| monotonic)? "
                             "(time|timestamp|time stamp|ts)( in| per)?$",
                             words, G_REGEX_RAW, 0))
        return unit_ns > 0 ? 3 : 1;
    return unit_ns > 0 && g_regex_match_simple("^( t| index| when| end| elapsed| monotonic)$",
                                               words, G_REGEX_RAW, 0)
               ? 2
               : 0;
}

bool is_bookkeeping_name(const char *name)
{
    double unit_ns;
    g_autofree char *words = split_unit(name, &unit_ns);
    return time_name_rank(name) ||
           g_regex_match_simple("^( start( time)?| frame| index| row| sample| id| unnamed \\d+)?$",
                                words, G_REGEX_RAW, 0);
}
