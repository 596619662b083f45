/* The state of one thread's depth-first search, and what its host and its visitor supply. The loop
 * of dfs_loop.h runs on it, and fast_dfs.c does the rest. */
#ifndef BT_SEARCH_DFS_H
#define BT_SEARCH_DFS_H

#include "base/memory_budget.h"
#include "base/random.h"
#include "search/stack.h"
#include "search/state.h"

#include <backtrack/count.h>

typedef struct bt_dfs bt_dfs;
typedef struct bt_dfs_visitor bt_dfs_visitor;

/* What is done at each node. A visitor is for one search, and puts this first in its own struct.
 * The node is the state, and its depth is that of the stack. */
typedef struct bt_dfs_visitor_methods {
    /* BT_END if nothing below the node needs searching. It is NULL for a bt_bounding_visitor,
     * which the loop knows. */
    bt_status (*enter)(bt_dfs_visitor *self, bt_dfs *dfs, bt_error *error);
    /* In place of `enter`, for a node that only leads to the task. */
    bt_status (*pass)(bt_dfs_visitor *self, bt_dfs *dfs, bt_error *error);
    /* `whole` says that the node is to be remembered: it had choices, this task has tried them all,
     * and that took the least effort that the host asks for. */
    bt_status (*leave)(bt_dfs_visitor *self, bt_dfs *dfs, bool whole, bt_error *error);
    /* Moves what a task has counted into `total`. */
    bt_status (*collect)(bt_dfs_visitor *self, bt_count *total, bt_error *error);
    void (*free)(bt_dfs_visitor *self);
} bt_dfs_visitor_methods;

struct bt_dfs_visitor {
    const bt_dfs_visitor_methods *methods;
    size_t bytes; /* that it holds, which are charged with the stack */
};

/* What the caller supplies to a search. A callback that gives anything but BT_OK ends the task. */
typedef struct bt_dfs_host {
    void *context;
    bt_memory_budget *memory; /* for the stack */

    /* Called every so many nodes, and soon after either flag is set. It may split or
     * suspend the search, or leave the path and come back to it. */
    bt_status (*poll)(void *context, bt_error *error);
    const atomic_bool *stop, *wanted;

    /* The rest is optional. */

    /* Hears of solutions as they are found. It is one, on the stack, unless a visitor says
     * otherwise; UINT64_MAX stands for more. */
    bt_status (*found)(void *context, uint64_t solutions, double cost, bt_error *error);
    bt_dfs_visitor *visitor;         /* which the search frees */
    const atomic_uint *least_effort; /* with a visitor: as bt_memo_least_effort */
    bt_random *random;               /* with a visitor: shuffles each node's choices */
    bool sorts;                      /* with a visitor: tries them in ascending order */
    bt_count *gap;                   /* with a visitor that counts: see search/unranking.h */
    unsigned nodes_per_poll;         /* in place of a few thousand */
    const bt_choices *prefix;        /* leads to the state that stands for the root */
    /* The way to one task's first branch stays made for the next, so that many small tasks under a
     * wide node do not each ask for all its choices. It is only for a count that needs no path. */
    bool keeps_base;
} bt_dfs_host;

/* The stack is charged to the memory budget at each poll, but at once after a node with more
 * choices than the first of these, or when its visitor has grown by the second. */
enum { BT_DFS_WIDE_NODE = 256, BT_DFS_UNCHARGED_BYTES = 1 << 16, BT_DFS_NODES_PER_POLL = 4096 };

typedef enum bt_dfs_mode {
    BT_DFS_COUNTING,
    BT_DFS_COUNTING_LEAVES, /* where no solution has a choice */
    BT_DFS_REPORTING,       /* to the host's `found` */
    BT_DFS_VISITING,
    BT_DFS_BOUNDING, /* with a bt_bounding_visitor */
    BT_DFS_MODES,
} bt_dfs_mode;

/* Searches the task that is on the stack, or enters the root if that is empty. BT_END when it is
 * done. `solutions` gets those that no visitor has counted. */
typedef bt_status bt_dfs_loop(bt_dfs *dfs, uint64_t *solutions, bt_error *error);

/* The loops that have some rules inlined. A mode without one takes the library's. */
struct bt_compiled_loop {
    bt_dfs_loop *modes[BT_DFS_MODES];
};

/* What a loop seldom needs of fast_dfs.c. */
typedef struct bt_dfs_calls {
    /* Polls if that is due. The top level stands before a choice, and may have none afterwards. */
    bt_status (*look)(bt_dfs *dfs, bt_error *error);
    bt_status (*charge)(bt_dfs *dfs, bt_error *error);
    bt_status (*make_room)(bt_dfs *dfs, bt_error *error); /* for one more level */
    void (*reorder)(bt_dfs *dfs, bt_choice *choices, size_t count);
} bt_dfs_calls;

struct bt_dfs {
    bt_dfs_host host;
    bt_state state;
    bt_stack stack; /* while the loop runs, the next two stand for its `capacity` and `shared` */
    bt_level *levels_end, *shared_end;
    const bt_dfs_calls *calls;
    uint64_t task_began, next_look, next_poll; /* as values of `nodes` */
    bool cut_ends_level;                       /* the choices come in the order of their bounds */
    uint64_t nodes, tries; /* in all its tasks: those entered, and their choices */
    uint64_t effort; /* the nodes that it has entered, less those under one that was remembered */
    size_t bytes;    /* taken from the host's memory */
    bt_task base;    /* the levels that lie under the stack */
    bool base_confirmed; /* the state above them has been asked for its choices */

    bt_choices path;
    size_t path_kept; /* how much of `path` is as it was the time before */
    size_t unchanged; /* with a visitor or `found`: the levels that have not moved since then */
};

static inline bool bt_dfs_is_called(const bt_dfs *dfs)
{
    return atomic_load_explicit(dfs->host.stop, memory_order_relaxed) ||
           atomic_load_explicit(dfs->host.wanted, memory_order_relaxed);
}

static inline size_t bt_dfs_stack_bytes(const bt_dfs *dfs)
{
    return dfs->stack.choices.capacity * sizeof(bt_choice) +
           dfs->stack.capacity * sizeof(bt_level) +
           (dfs->host.visitor ? dfs->host.visitor->bytes : 0);
}

#endif
