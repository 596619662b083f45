/* The state of one thread's exact cover search. The search goes by lists until what is left fits a
 * bit matrix, and then by bitsets.
 *
 * A task is a list of options' numbers to choose, and negated ones to exclude. It stands for the
 * solutions that obey them, so whoever takes it may branch as they like. A thread gives away all
 * the later children of its shallowest node that has any; that node and those above it are then
 * done with. */
#ifndef BT_COVER_WORKER_H
#define BT_COVER_WORKER_H

#include "base/memory_budget.h"
#include "cover/bisection.h"
#include "cover/bit_matrix.h"
#include "cover/memo_policy.h"
#include "search/stack.h"

/* A node that is searched by lists. */
typedef struct bt_list_level {
    uint32_t item, option;
    int32_t children; /* at most this many after the present one */
    size_t copy;      /* where its copy of the state lies, and those of the levels under it end */
    size_t place;     /* in the item's options */
    size_t entered;   /* the trail's length at first */
    size_t excluded;  /* and before the present option's own removals */
    bt_node_class *kind; /* NULL if its step is forced */
    uint64_t work;       /* when it was entered */
    bool remembered;
    bool covered; /* its options have all been struck out, and `place` is one on the trail */
    bool bisects; /* it chooses no option, and its children are the two halves */
    bt_bisection halves;
} bt_list_level;

/* A node that is searched by bitsets. Its children are its live options among `branch`. */
typedef struct bt_bit_level {
    const bt_compact_matrix *compact;
    const uint64_t *live, *branch;
    size_t option;
} bt_bit_level;

typedef struct bt_cover_worker bt_cover_worker;

/* What the caller supplies to a worker. Anything but BT_OK from a callback ends the task. */
typedef struct bt_cover_worker_host {
    void *context;
    bt_cover_engine engine;
    bt_memory_budget *memory;
    size_t matrix_memory;
    /* Called many times a millisecond. It may split the search, and take `memo_policy.unreported`.
     */
    bt_status (*poll)(void *context, bt_error *error);
    /* Optional. The options are ascending. */
    bt_status (*found)(void *context, const bt_choice *options, size_t count, bt_error *error);
} bt_cover_worker_host;

struct bt_cover_worker {
    bt_memo_policy memo_policy;
    uint64_t tries, poll_at;
    /* Nodes at a lesser depth are done with. A failure makes both the largest value. */
    size_t bit_floor, list_floor;
    bt_status status;
    bt_error *error;
    bt_cover_worker_host host;

    const bt_task *task;
    bt_choices chosen; /* by the task, which may exclude far more */
    bt_cover_state state;
    bt_list_level *list_levels;
    size_t list_depth, list_capacity;
    char *copies;
    size_t copy_bytes, copies_length, copies_capacity;
    size_t most_for_matrix; /* live options; lowered when a matrix is refused */
    bt_matrix matrix;
    size_t bit_depth; /* only during a callback */
    bt_bit_level bit_levels[BT_MATRIX_DEPTH + 1];

    int32_t *unsorted;
    size_t unsorted_capacity;
    bt_choices solution;
    size_t bytes; /* taken from the host's memory */
};

/* Close it even if it fails to open. The caller opens `memo_policy`. */
bt_status bt_cover_worker_open(bt_cover_worker *worker, const bt_cover_index *index,
                               bt_cover_worker_host host, bt_error *error);
void bt_cover_worker_close(bt_cover_worker *worker);

/* What it costs to take a task from this worker, as a depth for bt_sharing_poll. Striking out
 * options is far quicker than making a level. */
static inline size_t bt_cover_worker_replay_levels(const bt_cover_worker *worker)
{
    return worker->list_depth / 4 + (worker->task->length + worker->state.trail_length) / 256;
}

/* Keeps the first failure in `status`, and returns false once there is one. */
bool bt_cover_worker_check(bt_cover_worker *worker, bt_status status);
/* Charges the stack to the memory budget and calls the host. A failure is kept in `status`. */
void bt_cover_worker_poll(bt_cover_worker *worker, size_t bit_depth);

#endif
