/* Work sharing keeps every thread busy on one tree of any shape. A thread without work takes the
 * next unit. When there is none it asks for work, and a busy thread splits its stack and donates a
 * part.
 *
 * An engine supplies the search of one task. The scheduler supplies the threads, the progress, the
 * limit on solutions and the total. The engine puts a bt_scheduler first in its shared state, and a
 * bt_sharing_worker first in the state of each thread. */
#ifndef BT_PARALLEL_WORK_SHARING_H
#define BT_PARALLEL_WORK_SHARING_H

#include "parallel/frontier.h"
#include "run/solution_sink.h"
#include "run/thread_pool.h"
#include "search/stack.h"

typedef struct bt_sharing_engine {
    size_t worker_bytes;
    /* Called before a thread's first task, if it gets any. The worker arrives as zeros after its
     * bt_sharing_worker, and is closed even if it fails to open. */
    bt_status (*open)(void *worker, bt_error *error);
    void (*close)(void *worker);
    /* Adds the task's solutions to `total`, and calls bt_sharing_poll many times a millisecond. */
    bt_status (*run)(void *worker, const bt_task *task, bt_count *total, bt_error *error);
    /* Moves part of the running task into `task`, which stays empty if there is nothing to give. */
    bt_status (*split)(void *worker, bt_task *task, bt_error *error);
    /* Adds to a task what leads from a frontier node's parent to the node. */
    bt_status (*descend)(const bt_frontier *frontier, size_t node, bt_task *task, bt_error *error);
} bt_sharing_engine;

/* It points into itself, so it must stay where it was initialised. */
typedef struct bt_scheduler {
    const bt_sharing_engine *engine;
    bt_settings settings;
    bt_progress_tracker own_progress;

    /* The engine may set these between bt_scheduler_init and bt_scheduler_run. */
    bt_progress_tracker *progress; /* counts tries; its own, unless it is part of a longer call */
    unsigned most_workers;         /* these three are as in bt_pool_work */
    size_t least_memory, held_memory;
    const bt_frontier *frontier; /* without one there is a single unit, the empty task */
    const bt_dispatch *dispatch;
    bool splits_always;    /* for tests */
    bt_solution_sink sink; /* has the settings' limit; see bt_sharing_lock */
} bt_scheduler;

void bt_scheduler_init(bt_scheduler *scheduler, const bt_sharing_engine *engine,
                       const bt_settings *settings);

/* Does the units, and all that is split from them. `total` is as for bt_problem_count, and may be
 * NULL. */
bt_status bt_scheduler_run(bt_scheduler *scheduler, bt_count *total, bt_error *error);

/* One thread. With nothing but `scheduler` set, it is a worker on the caller's thread that has
 * nobody to share with. */
typedef struct bt_sharing_worker {
    bt_scheduler *scheduler;
    bt_stop *stop;
    const atomic_bool *wanted; /* a search that polls seldom should poll while this is set */
    uint64_t unreported_tries;

    struct bt_task_queue *queue;
    struct bt_open_unit *unit; /* that its task belongs to */
    double last_split;
} bt_sharing_worker;

/* Counts the tries since the last poll, checks for a stop, and donates work if that is wanted.
 * `depth` is the number of levels that a taker would replay: a deeper stack is split less often, so
 * that splitting never takes much of the time. */
bt_status bt_sharing_poll(bt_sharing_worker *worker, uint64_t tries, size_t depth, bt_error *error);

/* Queues a task as a further part of the running one, and takes it over if it succeeds. */
bt_status bt_sharing_donate(bt_sharing_worker *worker, bt_task task, bt_error *error);

/* The lock guards the sink, and whatever else the engine keeps of its solutions. */
bt_solution_sink *bt_sharing_lock(bt_sharing_worker *worker);
void bt_sharing_unlock(bt_sharing_worker *worker);

#endif
