#include "cli/interrupt.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

qd_drafts command_drafts;

static const int interruptions[] = {SIGINT,  SIGTERM, SIGHUP,  SIGQUIT,
                                    SIGXCPU, SIGALRM, SIGUSR1, SIGUSR2};

static bool has_terminal;

static void discard_outputs(void)
{
    // NOLINTNEXTLINE(bugprone-signal-handler): it only calls unlink()
    qd_drafts_discard(&command_drafts);
}

/* Dying of the signal is what tells a shell to leave its loop, and leaves a core after a crash. */
static void die(int number, const char *line)
{
    discard_outputs();
    const char *clear = has_terminal ? "\r\033[K" : ""; /* the progress bar */
    if (write(STDERR_FILENO, clear, strlen(clear)) >= 0)
        (void)!write(STDERR_FILENO, line, strlen(line));
    signal(number, SIG_DFL);
    raise(number);
}

static void on_interruption(int number)
{
    die(number, "quadrille: interrupted\n");
}

/* Drivers do not check all their allocations. */
static void on_crash(int number)
{
    die(number,
        "quadrille: crashed, as an OpenGL driver may when it is out of memory; try --device cpu\n");
}

void catch_interruptions(void)
{
    has_terminal = isatty(STDERR_FILENO);
    atexit(discard_outputs);
#ifndef __SANITIZE_ADDRESS__ /* it has more to say */
    signal(SIGSEGV, on_crash);
    signal(SIGABRT, on_crash);
#else
    (void)on_crash;
#endif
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
