/*
 * Searches an exact cover for the solutions whose costs lie in a window, or
 * for the cheapest of them.
 */
#ifndef BT_COVER_BRANCH_AND_BOUND_H
#define BT_COVER_BRANCH_AND_BOUND_H

#include "cover/search.h"

/* The cheapest solution so far. */
typedef struct bt_cover_best {
    bool found;
    double cost;
    bt_choices options; /* numbered from 1, and ascending */
    /* For the progress: what the rest of the instance costs, and whether that is known to be its
     * least. */
    double other_cost;
    bool others_proved;
} bt_cover_best;

bt_status bt_cover_best_set(bt_cover_best *best, const bt_choice *options, size_t count,
                            double cost, bt_error *error);

/* Without `best`, it counts the solutions and passes them to the search's sink. With it, it looks
 * only for cheaper ones, and leaves the last there. The lists engine has no bound, and is for
 * checking the others. */
bt_status bt_cover_branch_and_bound(bt_cover_search *search, bt_cost_window window,
                                    bt_cover_best *best, bt_count *total, bt_error *error);

#endif
