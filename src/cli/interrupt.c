#include "cli/interrupt.h"

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

qd_drafts command_drafts;

static const int interruptions[] = {SIGINT, SIGTERM, SIGHUP};

static void discard_outputs(void)
{
    qd_drafts_discard(&command_drafts);
}

static void on_interruption(int number)
{
    static const char line[] = "\r\033[Kquadrille: interrupted\n";
    const size_t skipped = isatty(STDERR_FILENO) ? 0 : 4; /* what clears the progress bar */
    discard_outputs();
    const ssize_t ignored = write(STDERR_FILENO, line + skipped, sizeof line - 1 - skipped);
    (void)ignored;
    /* Dying of the signal is what tells a shell to leave its loop. */
    signal(number, SIG_DFL);
    raise(number);
}

void catch_interruptions(void)
{
    atexit(discard_outputs);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    for (int i = 0; i < QD_COUNT(interruptions); i++)
        if (signal(interruptions[i], on_interruption) == SIG_IGN) /* as under nohup */
            signal(interruptions[i], SIG_IGN);
}

qd_status publish_outputs(qd_context *context)
{
    for (int i = 0; i < QD_COUNT(interruptions); i++)
        signal(interruptions[i], SIG_IGN);
    return qd_drafts_publish(context, &command_drafts);
}
