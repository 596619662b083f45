/*
 * One search of a part, together with the methods that take turns with it.
 *
 * Where costs matter, the search is branch and bound. If its bounds are weak,
 * the fast search may visit every solution in less time. So that gets one try,
 * where probes say that the tree is small.
 */
#ifndef BT_COVER_RACE_H
#define BT_COVER_RACE_H

#include "cover/branch_and_bound.h"

/* It points into itself, so it must stay where it was opened. */
typedef struct bt_cover_race {
    bt_cover_search search;
    bt_cover_portfolio portfolio;
    bt_cost_window window;

    /* These are optional. */
    bt_cover_best *best; /* as for branch and bound */
    bt_count *total;
    void (*forget)(void *context); /* undoes the visits of the sink, before another search */

    bool enumerates; /* it ignores costs as it searches, and then passes on only the solutions that
                        are wanted */
} bt_cover_race;

/* With a diagram, the sweep builds that in place of counting, and pays no heed to the window. */
void bt_cover_race_open(bt_cover_race *race, bt_cover_search search, bt_cost_window window,
                        bt_diagram *diagram);
void bt_cover_race_close(bt_cover_race *race);

/* Gives BT_OK if any method has finished, or if the search has reached the portfolio's `most_work`.
 */
bt_status bt_cover_race_run(bt_cover_race *race, bt_error *error);
/* Runs the search alone, by one method, so that no solution is visited twice. */
bt_status bt_cover_race_run_alone(bt_cover_race *race, bt_error *error);

static inline bool bt_cover_race_is_swept(const bt_cover_race *race)
{
    return race->portfolio.winner == BT_SWEEP_WINS;
}

#endif
