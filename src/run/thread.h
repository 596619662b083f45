/* Starting a thread, and waiting with a timeout. */
#ifndef BT_RUN_THREAD_H
#define BT_RUN_THREAD_H

#include <backtrack/status.h>

#include <pthread.h>
#include <stdbool.h>

enum { BT_THREAD_STACK_BYTES = 1 << 20 };

/* The caller joins the thread. */
bt_status bt_thread_start(pthread_t *thread, void *(*main)(void *), void *argument,
                          bt_error *error);

/* Room for a program's handler to run in, when a user's rules have overflowed a thread's stack. */
typedef struct bt_signal_stack {
    bool in_use;
    char bytes[32 << 10];
} bt_signal_stack;

/* For the calling thread, unless that has one. */
void bt_signal_stack_open(bt_signal_stack *stack);
void bt_signal_stack_close(bt_signal_stack *stack);

/* Waits for the condition, but no longer than a stop may go unnoticed. The condition must come from
 * bt_condition_init, so that setting the date does not lengthen the wait. */
void bt_condition_init(pthread_cond_t *condition);
void bt_condition_wait_briefly(pthread_cond_t *condition, pthread_mutex_t *lock);

#endif
