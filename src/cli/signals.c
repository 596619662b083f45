/* A cancelled run can still be stuck in a write to a pipe that nobody reads, so a timer ends the
 * process if tidying up takes most of a second. */
#include "cli/signals.h"

#include <signal.h>
#include <stdatomic.h>
#include <sys/time.h>

enum { GRACE_MICROSECONDS = 800000 };

static _Atomic(bt_run *) watched;
static atomic_int caught;
static void (*_Atomic last_act)(void);

static void handle(int number, void (*handler)(int))
{
    struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART | SA_NODEFER};
    sigaction(number, &action, NULL);
}

void signals_finish(void)
{
    if (!caught)
        return;
    void (*act)(void) = last_act;
    if (act)
        act();
    handle(caught, SIG_DFL);
    raise(caught);
}

static void on_timer(int number)
{
    (void)number;
    signals_finish();
}

static void on_signal(int number)
{
    bt_run *run = watched;
    if (atomic_exchange(&caught, number) || !run)
        signals_finish();
    bt_run_cancel(run);
    handle(SIGALRM, on_timer);
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = GRACE_MICROSECONDS}, NULL);
}

void signals_prepare(void)
{
    handle(SIGPIPE, SIG_DFL);
    handle(SIGXFSZ, SIG_IGN);
    handle(SIGINT, on_signal);
    handle(SIGTERM, on_signal);
}

void signals_cancel(bt_run *run)
{
    watched = run;
}

void signals_on_finish(void (*act)(void))
{
    last_act = act;
}
