/* A cancelled run can still be stuck in a write to a pipe that nobody reads, or in a user's code,
 * so a timer ends the process if tidying up takes most of a second. */
#include "cli/signals.h"

#include "base/exit.h"

#include <signal.h>
#include <stdatomic.h>
#include <sys/time.h>
#include <unistd.h>

enum { GRACE_MICROSECONDS = 800000 };

static _Atomic(bt_run *) watched;
static atomic_int caught;
static void (*_Atomic last_act)(void);

static void handle(int number, void (*handler)(int))
{
    struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART | SA_NODEFER};
    sigaction(number, &action, NULL);
}

static void act_last(void)
{
    void (*act)(void) = last_act;
    if (act)
        act();
}

void signals_finish(void)
{
    if (!caught)
        return;
    act_last();
    handle(caught, SIG_DFL);
    raise(caught);
}

static void on_timer(int number)
{
    static const char MESSAGE[] =
        "backtrack: unfinished: the time limit ran out, and the rules did "
        "not return\n";
    (void)number;
    signals_finish();
    act_last();
    ssize_t written = write(STDERR_FILENO, MESSAGE, sizeof MESSAGE - 1);
    (void)written;
    _exit(EXIT_OVER_BUDGET);
}

static void set_timer(long long microseconds)
{
    struct timeval delay = {microseconds / 1000000, microseconds % 1000000};
    handle(SIGALRM, on_timer);
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value = delay}, NULL);
}

void signals_give_up_after(double seconds)
{
    if (!caught)
        set_timer(seconds > 0 && seconds < 1e8 ? (long long)(seconds * 1e6) + GRACE_MICROSECONDS
                                               : 0);
}

static void on_signal(int number)
{
    bt_run *run = watched;
    if (atomic_exchange(&caught, number) || !run)
        signals_finish();
    bt_run_cancel(run);
    set_timer(GRACE_MICROSECONDS);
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
