/*
 * The least and the most further cost from each node of a decision diagram.
 * With them, a pass forward needs only those costs so far that can still end
 * in a window. Costs are whole, and their sums are exact.
 */
#ifndef BT_COVER_SWEEP_PATH_COSTS_H
#define BT_COVER_SWEEP_PATH_COSTS_H

#include "cover/sweep/diagram.h"
#include "search/cost.h"

/* Costs are in units of their common divisor. A range is empty if it ends before it begins. */
typedef struct bt_range {
    int64_t least, most;
} bt_range;

#define BT_RANGE_FAR (INT64_C(1) << 60)
#define BT_EMPTY_RANGE ((bt_range){BT_RANGE_FAR, -BT_RANGE_FAR})

typedef struct bt_path_costs {
    bt_diagram *diagram;
    bt_progress_tracker *progress;
    int64_t *costs; /* by the number of an option, from 1; the first is 0 */
    double unit;
    bt_range window;
    bt_metered_array further; /* a range for each node, layer by layer */
    size_t work;              /* since the last poll */
} bt_path_costs;

static inline int64_t bt_path_costs_of(const bt_path_costs *self, bt_diagram_arc arc)
{
    return self->costs[arc.option + 1];
}

static inline bool bt_range_is_empty(bt_range range)
{
    return range.least > range.most;
}

static inline bt_range bt_range_shift(bt_range range, int64_t cost)
{
    return bt_range_is_empty(range) ? BT_EMPTY_RANGE
                                    : (bt_range){range.least + cost, range.most + cost};
}

static inline bt_range bt_range_hull(bt_range a, bt_range b)
{
    return (bt_range){a.least < b.least ? a.least : b.least, a.most > b.most ? a.most : b.most};
}

static inline bt_range bt_range_overlap(bt_range a, bt_range b)
{
    bt_range both = {a.least > b.least ? a.least : b.least, a.most < b.most ? a.most : b.most};
    return bt_range_is_empty(both) ? BT_EMPTY_RANGE : both;
}

/* The costs so far that can end in the window, at a node with these further costs. */
static inline bt_range bt_path_costs_hopeful(const bt_path_costs *self, bt_range further)
{
    return bt_range_is_empty(further)
               ? BT_EMPTY_RANGE
               : (bt_range){self->window.least - further.most, self->window.most - further.least};
}

/* For a diagram that is not empty. Close it even if it fails to open. Closing returns `status`. */
bt_status bt_path_costs_open(bt_path_costs *self, bt_diagram *diagram, const bt_cover *cover,
                             bt_cost_window window, bt_progress_tracker *progress, bt_error *error);
bt_status bt_path_costs_close(bt_path_costs *self, bt_status status);

/* Polls after about a millisecond of work. */
bt_status bt_path_costs_note_work(bt_path_costs *self, size_t work, bt_error *error);

#endif
