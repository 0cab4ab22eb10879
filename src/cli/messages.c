#include "cli/messages.h"

#include <ctype.h>
#include <stdarg.h>
#include <unistd.h>

void say(const char *format, ...)
{
    char line[8192];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    /* A file's name may hold a line break, or a terminal's escape code. */
    for (char *c = line; *c; c++)
        if (iscntrl((unsigned char)*c))
            *c = '?';
    fprintf(stderr, "quadrille: %s\n", line);
}

void say_notice(void *unused, const char *notice)
{
    (void)unused;
    say("%s", notice);
}

progress_bar progress_start(bool quiet)
{
    return (progress_bar){.enabled = !quiet && isatty(STDERR_FILENO), .next_draw = qd_now() + 0.3};
}

/* A negative fraction is unknown. */
static void draw(progress_bar *bar, double fraction, const char *stage, const char *unit, int count)
{
    static const char full[] = "##############################";
    enum { WIDTH = sizeof full - 1 };
    if (!bar->enabled || qd_now() < bar->next_draw)
        return;
    fputc('\r', stderr);
    if (fraction >= 0)
        fprintf(stderr, "[%-*.*s] %3.0f%%  ", WIDTH, (int)(fraction * WIDTH), full, 100 * fraction);
    fprintf(stderr, "%s%s %d\033[K", stage, unit, count);
    bar->visible = true;
    bar->next_draw = qd_now() + 0.1;
}

void progress_update(progress_bar *bar, const qd_report *report)
{
    draw(bar, report->fraction, report->stage, ", iteration", report->iterations);
}

void progress_count(progress_bar *bar, int done, int total)
{
    draw(bar, total > 0 ? qd_clamp((double)done / total, 0, 1) : -1, "", "frame", done);
}

void progress_announce(progress_bar *bar, const char *activity)
{
    if (bar->enabled)
        fprintf(stderr, "%s...\r", activity);
    bar->visible = bar->enabled;
}

void progress_end(progress_bar *bar)
{
    if (bar->visible)
        fputs("\r\033[K", stderr);
    bar->visible = false;
}
