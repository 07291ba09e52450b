#include "tools/progress.h"

#include <glib.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { QUIET_US = 300000, REDRAW_US = 100000, BAR_COLUMNS = 24, DEFAULT_COLUMNS = 80 };

#define ERASE_LINE "\r\033[K"

static bool has_yielded;

void progress_yield_to_output(void)
{
    has_yielded = isatty(STDOUT_FILENO);
}

struct progress progress_start(const char *title, uint64_t total)
{
    return (struct progress){
        .title = title,
        .total = total,
        .started_us = g_get_monotonic_time(),
        .on_terminal = title && !has_yielded && isatty(STDERR_FILENO) &&
                       g_strcmp0(g_getenv("TERM"), "dumb") != 0,
    };
}

static int terminal_columns(void)
{
    struct winsize size;
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col
                                                                       : DEFAULT_COLUMNS;
}

void progress_update(struct progress *progress, uint64_t done)
{
    if (!progress->on_terminal || !progress->total)
        return;
    int64_t now = g_get_monotonic_time(), elapsed = now - progress->started_us;
    if (elapsed < QUIET_US || now - progress->drawn_us < REDRAW_US)
        return;
    progress->drawn_us = now;
    progress->visible = true;

    double share = (double)MIN(done, progress->total) / (double)progress->total;
    g_autoptr(GString) line = g_string_new(progress->title);
    g_string_append(line, " [");
    for (int column = 0; column < BAR_COLUMNS; column++)
        g_string_append_c(line, column < (int)(share * BAR_COLUMNS) ? '#' : ' ');
    g_string_append_printf(line, "] %3d%%", (int)(100 * share));
    if (done) {
        long left = (long)((double)elapsed * (1 / share - 1) / G_USEC_PER_SEC) + 1;
        g_string_append_printf(line, ", %ld:%02ld left", left / 60, left % 60);
    }
    /* A line that wraps could not be erased. */
    fprintf(stderr, ERASE_LINE "%.*s", terminal_columns() - 1, line->str);
}

void progress_clear(struct progress *progress)
{
    if (progress->visible)
        fputs(ERASE_LINE, stderr);
    progress->visible = false;
}
