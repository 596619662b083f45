/* One thread's complete search of a grid. It branches on the row or column with the fewest free
 * squares for the failures that it has caused (Boussemart and others' dom/wdeg), and now and then
 * tries the bound on the shallowest node that has not had it.
 *
 * A task is as in search/stack.h, but the signatures play no part: whoever takes one tries the very
 * squares that it names, and branches as they like below them. */
#ifndef BT_QUEENS_HARD_PROVER_H
#define BT_QUEENS_HARD_PROVER_H

#include "base/random.h"
#include "queens/hard/bound.h"
#include "queens/hard/position.h"
#include "search/stack.h"

/* Anything but BT_OK from a callback ends the task. */
typedef struct bt_prover_host {
    void *context;
    /* Called many times a millisecond. It may split the stack. */
    bt_status (*poll)(void *context, bt_error *error);
    /* Gets the column of each row. */
    bt_status (*found)(void *context, const uint16_t *columns, bt_error *error);
    bool eager; /* for tests: attend and try the bound at every node */
} bt_prover_host;

typedef struct bt_prover {
    bt_prover_host host;
    bt_position position;
    bt_stack stack;
    uint16_t *columns;
    uint64_t nodes; /* in all its tasks; the bound's work counts as so many */
    bt_random random;

    /* By line: its failures, of which the later weigh more, and what that takes off its score. */
    float *failures, bump;
    uint64_t *handicaps;
    uint64_t *scores; /* by the number of free squares */
    uint32_t *forced;

    bt_bound bound;
    bt_choice *path;
    size_t bounded; /* the nodes above this depth have had the bound */
    uint64_t bound_at, poll_at;
    double thrift; /* the search between two bounds, over the work of one */
} bt_prover;

/* Close it even if it fails to open. It starts with the failures of `teacher`, unless that is NULL.
 */
bt_status bt_prover_open(bt_prover *prover, const bt_grid *grid, const bt_prover *teacher,
                         bt_prover_host host, bt_error *error);
void bt_prover_close(bt_prover *prover);
/* The most that one can take. */
size_t bt_prover_bytes(const bt_grid *grid);

/* However it ends, the prover is ready for another. */
bt_status bt_prover_run(bt_prover *prover, const bt_task *task, bt_error *error);

#endif
