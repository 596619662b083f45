/* Handles the process's signals and timers. A run that must end can still be stuck in a write to a
 * pipe that nobody reads, or in a user's code, so a timer ends the process if tidying up takes most
 * of a second. */
#include "cli/signals.h"

#include <assert.h>
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

enum { GRACE_MICROSECONDS = 800000, RETRY_MICROSECONDS = 100000 };

static _Atomic(bt_run *) watched;
static atomic_int caught, output_descriptor = STDOUT_FILENO;
static _Atomic(const char *) output_temporary;
static _Atomic activity doing;
static void (*_Atomic exit_callback)(void), (*_Atomic tick_callback)(void);

static void handle(int number, void (*handler)(int))
{
    struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART | SA_NODEFER};
    sigaction(number, &action, NULL);
}

static void clean_up(void)
{
    void (*callback)(void) = exit_callback;
    const char *temporary = output_temporary;
    if (callback)
        callback();
    if (temporary && lseek(output_descriptor, 0, SEEK_END) == 0)
        unlink(temporary);
}

void signals_finish(void)
{
    if (!caught)
        return;
    clean_up();
    handle(caught, SIG_DFL);
    raise(caught);
}

static bool is_blocked(int descriptor)
{
    return poll(&(struct pollfd){.fd = descriptor, .events = POLLOUT}, 1, 0) == 0;
}

static void set_timer(long long microseconds)
{
    struct timeval delay = {(time_t)(microseconds / 1000000),
                            (suseconds_t)(microseconds % 1000000)};
    struct timeval again = {.tv_usec = RETRY_MICROSECONDS};
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value = delay, .it_interval = again}, NULL);
}

void signals_exit(exit_status status, const char *message)
{
    clean_up();
    ssize_t written =
        is_blocked(STDERR_FILENO) ? 0 : write(STDERR_FILENO, message, strlen(message));
    (void)written;
    _exit((int)status);
}

static void give_up(const char *message)
{
    signals_exit(EXIT_OVER_BUDGET, message);
}

void signals_exit_out_of_memory(void)
{
    give_up("backtrack: unfinished: the system has no more memory to give\n");
}

static void on_timer(int number)
{
    (void)number;
    if (doing == ACTIVITY_SAVING)
        return;
    int failure = errno;
    signals_finish();
    if (is_blocked(output_descriptor) || is_blocked(STDERR_FILENO))
        give_up("backtrack: unfinished: the time limit ran out, and nobody reads the output\n");
    if (doing == ACTIVITY_UNCHECKED)
        give_up("backtrack: unfinished: the time limit ran out in rules or input that did not "
                "return\n");
    errno = failure;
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
    handle(SIGALRM, on_timer);
    handle(SIGINT, on_signal);
    handle(SIGTERM, on_signal);
}

void signals_cancel(bt_run *run)
{
    watched = run;
}

void signals_on_finish(void (*callback)(void))
{
    exit_callback = callback;
}

activity signals_set_activity(activity now)
{
    return atomic_exchange(&doing, now);
}

void signals_set_output(int descriptor, const char *temporary)
{
    output_temporary = NULL;
    output_descriptor = descriptor;
    output_temporary = temporary;
}

static void on_cpu_timer(int number)
{
    (void)number;
    tick_callback();
}

void signals_repeat_on_cpu_time(void (*callback)(void), long microseconds)
{
    assert(microseconds > 0 && microseconds < 1000000);
    struct timeval interval = {.tv_usec = microseconds};
    tick_callback = callback;
    sigaction(SIGVTALRM, &(struct sigaction){.sa_handler = on_cpu_timer, .sa_flags = SA_RESTART},
              NULL);
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value = interval, .it_interval = interval},
              NULL);
}
