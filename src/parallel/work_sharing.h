/* Keeps every thread busy on one tree of any shape. A thread without work takes the next unit. When
 * there is none it asks for some, and a busy thread splits its stack. */
#ifndef BT_PARALLEL_WORK_SHARING_H
#define BT_PARALLEL_WORK_SHARING_H

#include "parallel/frontier.h"
#include "run/thread_pool.h"
#include "search/stack.h"

/* One thread's place in the scheduler. */
typedef struct bt_hand {
    struct bt_crew *crew;
    const atomic_bool *stop, *wanted; /* for the search to watch */
    double last_split;
    struct bt_crew_unit *unit; /* that its task belongs to */
} bt_hand;

/* Whether to split now: work is wanted, and this thread has not just split. A deeper stack is split
 * less often, so that splitting never takes much of the time. */
bool bt_hand_is_asked(bt_hand *hand, size_t depth);
/* Takes over a task, and passes it on unless it is empty or its making failed with `status`. */
bt_status bt_hand_give(bt_hand *hand, bt_task *task, bt_status status, bt_error *error);

typedef struct bt_crew_work {
    void *context;
    size_t least_memory; /* what one thread needs */
    /* Called on a thread before its first task, if it gets any. It must leave something to close.
     */
    bt_status (*open)(void *context, bt_hand *hand, void **scratch, bt_error *error);
    void (*close)(void *scratch);
    /* Adds the task's solutions to `total`. */
    bt_status (*run)(void *scratch, const bt_task *task, bt_count *total, bt_error *error);

    /* Without a frontier there is one unit, the empty task. */
    const bt_frontier *frontier;
    const bt_dispatch *dispatch;
    /* Adds to a task what leads from a node's parent to the node. */
    bt_status (*descend)(const bt_frontier *frontier, size_t node, bt_task *task, bt_error *error);
} bt_crew_work;

/* Does the units, and all that is split from them. `total`, which may be NULL, is zero unless
 * the status is BT_OK. The settings' limit is left to the work. */
bt_status bt_crew_run(const bt_crew_work *work, const bt_settings *settings, bt_count *total,
                      bt_error *error);

#endif
