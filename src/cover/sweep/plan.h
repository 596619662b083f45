/*
 * The steps of a sweep, compiled into operations on its states.
 *
 * A state is a few words, with a field for each open item. The field says all
 * that later steps need to know of the options chosen so far:
 *
 * An item that is used at most once or at least once has a bit. An item with
 * colours has a code for each, and all its codes have equally many ones, so
 * two of them differ just where one has a bit that the other lacks. Any other
 * item has a counter. If costs matter, the cost so far is one more counter.
 */
#ifndef BT_COVER_SWEEP_PLAN_H
#define BT_COVER_SWEEP_PLAN_H

#include "base/memory_budget.h"
#include "cover/sweep/order.h"
#include "search/cost.h"

enum { BT_SWEEP_MOST_WORDS = 8 };

/* After a step, a counter under `low` or over `high` is a dead end. From `free_low` to `free_high`,
 * no later step can make it one, so all those values become `merged`. */
typedef struct bt_counter_check {
    uint32_t word, shift;
    uint64_t mask, low, high, free_low, free_high, merged;
} bt_counter_check;

/* The masks of a step and of an option, each of `words` words. A state takes an option if it has no
 * bit of CONFLICT, and becomes (state | SET) + ADD. Then, as after taking none, it must have the
 * bits of REQUIRED, and keeps those of KEPT. SHARED is in every option's CONFLICT. */
enum { BT_STEP_SHARED, BT_STEP_REQUIRED, BT_STEP_KEPT, BT_STEP_MASKS };
enum { BT_OPTION_CONFLICT, BT_OPTION_SET, BT_OPTION_ADD, BT_OPTION_MASKS };

typedef struct bt_sweep_plan {
    const bt_sweep_order *order;
    size_t words;
    uint64_t start[BT_SWEEP_MOST_WORDS];
    uint64_t *step_masks, *option_masks; /* options lie as in the order */
    bt_counter_check *checks;
    size_t *check_starts; /* by step, and one more */
    size_t bytes;
} bt_sweep_plan;

/* The last word of a state is this plus the cost so far, if costs matter. */
#define BT_SWEEP_COST_BIAS (INT64_C(1) << 62)

/* Costs matter if the window is not open, or if the last states are to tell them apart. They must
 * then be whole. */
typedef struct bt_sweep_costs {
    bt_cost_window window;
    bool by_cost;
} bt_sweep_costs;

/* Every item must be in as many options as it needs, and have room for one. It gives
 * BT_OUT_OF_MEMORY if a state would be too long, or if the plan does not fit the budget. It takes
 * its `bytes` from that. Close it even if it fails to open. */
bt_status bt_sweep_plan_open(bt_sweep_plan *plan, const bt_cover_index *index,
                             const bt_sweep_order *order, bt_sweep_costs costs,
                             bt_memory_budget *memory, bt_error *error);
void bt_sweep_plan_close(bt_sweep_plan *plan);

#endif
