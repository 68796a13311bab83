/* A bar with the time left. */
#include "common/common.h"

#include <math.h>
#include <unistd.h>

enum { BAR_WIDTH = 30 };
static const double redraw_seconds = 0.2;

static struct {
    const char *label;
    double start, last_drawn;
    bool enabled, visible;
} bar;

void progress_start(const char *label)
{
    progress_clear();
    bar.label = label;
    bar.start = bar.last_drawn = app_seconds();
    bar.enabled = isatty(STDERR_FILENO);
}

void progress_update(double share)
{
    if (!bar.enabled || !(share > 0))
        return;
    double now = app_seconds();
    if (now - bar.last_drawn < redraw_seconds)
        return;
    share = fmin(share, 1);
    char cells[BAR_WIDTH + 1] = {0};
    for (int i = 0; i < BAR_WIDTH; i++)
        cells[i] = i + 0.5 < share * BAR_WIDTH ? '#' : '.';
    long left = lrint(fmin((now - bar.start) * (1 - share) / share, 1e9));
    fprintf(stderr, "\r%s [%s] %3.0f%%, %ld:%02ld:%02ld left\033[K", bar.label, cells,
            floor(100 * share), left / 3600, left / 60 % 60, left % 60);
    bar.last_drawn = now;
    bar.visible = true;
}

void progress_clear(void)
{
    if (bar.visible)
        fputs("\r\033[K", stderr);
    bar.visible = false;
}
