/* Every thread of the library and the command starts here, with a stack of a known size. */
#include "run/thread.h"

#include <signal.h>
#include <string.h>
#include <time.h>

enum { WAIT_NANOSECONDS = 20000000 };

bt_status bt_thread_start(pthread_t *thread, void *(*main)(void *), void *argument, bt_error *error)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, BT_THREAD_STACK_BYTES);
    int failure = pthread_create(thread, &attributes, main, argument);
    pthread_attr_destroy(&attributes);
    return failure ? bt_fail(error, BT_SYSTEM_ERROR, "cannot start a thread: %s", strerror(failure))
                   : BT_OK;
}

void bt_signal_stack_open(bt_signal_stack *stack)
{
    stack_t own = {.ss_sp = stack->bytes, .ss_size = sizeof stack->bytes}, before;
    stack->in_use = sigaltstack(NULL, &before) == 0 && before.ss_flags & SS_DISABLE &&
                    sigaltstack(&own, NULL) == 0;
}

void bt_signal_stack_close(bt_signal_stack *stack)
{
    if (stack->in_use)
        sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
}

void bt_condition_init(pthread_cond_t *condition)
{
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(condition, &attributes);
    pthread_condattr_destroy(&attributes);
}

void bt_condition_wait_briefly(pthread_cond_t *condition, pthread_mutex_t *lock)
{
    struct timespec until;
    clock_gettime(CLOCK_MONOTONIC, &until);
    until.tv_nsec += WAIT_NANOSECONDS;
    until.tv_sec += until.tv_nsec / 1000000000;
    until.tv_nsec %= 1000000000;
    pthread_cond_timedwait(condition, lock, &until);
}
