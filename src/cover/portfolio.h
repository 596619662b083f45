/*
 * Lets other methods take turns with a search, since nothing tells in advance
 * which will finish first.
 *
 * The search's threads report their work as they poll. When another method is
 * due, the thread that notices runs it. The others wait only if it is a sweep that is given much of
 * the time. Turns are measured in work and not in time, so on one thread the same method always
 * wins.
 */
#ifndef BT_COVER_PORTFOLIO_H
#define BT_COVER_PORTFOLIO_H

#include "cover/restarts.h"
#include "cover/sweep/sweep.h"

typedef enum bt_cover_winner {
    BT_NO_WINNER,
    BT_SWEEP_WINS,
    BT_RESTARTS_WIN,
    BT_SEARCH_GIVES_UP,
    BT_SEARCH_YIELDS
} bt_cover_winner;

typedef struct bt_cover_portfolio {
    /* Set these after bt_cover_portfolio_init. */
    bt_sweep sweep;
    bool sweeps, restarts;
    uint64_t most_work; /* after which the search gives up; 0 for no limit */
    bool
        yields_to_enumeration; /* once its work is near what probes say that the whole tree takes */

    const bt_cover_index *index;
    bt_progress_tracker progress; /* for the turns: it has no report to make */
    _Atomic uint64_t work, due;
    atomic_bool exclusive; /* the turn under way wants all the threads */
    pthread_mutex_t lock;  /* guards the rest, and the methods */
    bt_cover_winner winner;
    bool failed; /* a turn has, and the search is about to end */
    bt_cover_restarts restarted;
    size_t restarts_bytes;
    double tree_work; /* an estimate of the search without a memo; 0 until it is made */
} bt_cover_portfolio;

void bt_cover_portfolio_init(bt_cover_portfolio *self, const bt_cover_index *index,
                             const bt_settings *settings, bt_memory_budget *memory);
void bt_cover_portfolio_close(bt_cover_portfolio *self);

/* For any thread of the search, with its work since the last call. BT_CANCELLED once there is a
 * winner. */
bt_status bt_cover_portfolio_poll(bt_cover_portfolio *self, uint64_t work, bt_error *error);

/* Runs the sweep alone, until it wins or is dropped. */
bt_status bt_cover_portfolio_sweep(bt_cover_portfolio *self, bt_progress_tracker *progress,
                                   bt_error *error);

#endif
