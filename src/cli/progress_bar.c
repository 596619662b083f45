/* Draws the progress bar over itself on one line, and hides it while answers scroll past. */
#include "cli/progress_bar.h"

#include "base/machine.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { BAR_WIDTH = 24, NARROW_BAR_WIDTH = 8 };

static atomic_bool visible;
static _Atomic double last_cleared;

duration progress_describe(double seconds)
{
    static const struct {
        double seconds, until;
        const char *name;
    } UNITS[] = {{1, 100, "s"}, {60, 100, "min"}, {3600, 72, "h"}, {86400, 730, "days"}};
    duration result;
    for (size_t i = 0; i < sizeof UNITS / sizeof *UNITS; i++)
        if (seconds < UNITS[i].until * UNITS[i].seconds) {
            snprintf(result.text, sizeof result.text, "%.0f %s", seconds / UNITS[i].seconds,
                     UNITS[i].name);
            return result;
        }
    snprintf(result.text, sizeof result.text,
             seconds < 1e13 && seconds > 4e8 ? "%.0f years" : "%.2g years",
             seconds / (365.25 * 86400));
    return result;
}

/* 0 if there is no terminal that can redraw a line. */
static int terminal_width(void)
{
    struct winsize size;
    const char *kind = getenv("TERM");
    if (!isatty(STDERR_FILENO) || (kind && strcmp(kind, "dumb") == 0))
        return 0;
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col : 80;
}

static void add_cost(char *line, const char *name, bool known, double cost)
{
    if (known)
        sprintf(strchr(line, 0), ", %s %.10g", name, cost + 0.0);
}

void progress_show(double seconds, double share, double before, const bt_progress *reported)
{
    int width = terminal_width();
    if (!width || seconds < 1 || bt_machine_seconds() < last_cleared + 1)
        return;
    char bar[BAR_WIDTH + 1] = {0}, line[200];
    share = share < 0.999 ? share : 0.999;
    bool has_costs = reported->has_best || reported->has_bound;
    int cells = has_costs ? NARROW_BAR_WIDTH : BAR_WIDTH;
    int marker = (int)((uint64_t)(seconds * 10) % (uint64_t)cells);
    for (int i = 0; i < cells; i++)
        bar[i] = (share > 0 ? i < (int)(share * cells) : i == marker) ? '#' : '.';
    if (share > 0 && share <= before)
        snprintf(line, sizeof line, "[%s] %4.1f%%  %s so far", bar, 100 * share,
                 progress_describe(seconds).text);
    else if (share > 0)
        snprintf(line, sizeof line, "[%s] %4.1f%%  %s so far, about %s left", bar, 100 * share,
                 progress_describe(seconds).text,
                 progress_describe(seconds * (1 - share) / (share - before) + 0.5).text);
    else
        snprintf(line, sizeof line, "[%s] %s so far, %.3g searched%s", bar,
                 progress_describe(seconds).text, (double)reported->units_done,
                 has_costs ? "" : ", time left unknown");
    add_cost(line, "best", reported->has_best, reported->best);
    add_cost(line, "bound", reported->has_bound, reported->bound);
    fprintf(stderr, "\r%.*s\033[K", width - 1, line);
    visible = true;
}

void progress_clear(void)
{
    last_cleared = bt_machine_seconds();
    if (atomic_exchange(&visible, false))
        fputs("\r\033[K", stderr);
}
