/*
 * What one thread learns about the order in which to try moves. Work is
 * counted in calls of the rules. All zeros knows nothing.
 */
#ifndef BT_GAME_MOVE_ORDER_H
#define BT_GAME_MOVE_ORDER_H

#include <backtrack/game.h>

/* The ways to order a position's moves. Each falls back on the one before it, and where a
 * position's children are looked at first, each starts with the moves that keep the turn. */
typedef enum bt_ordering {
    BT_ORDER_GIVEN,   /* as the rules list them */
    BT_ORDER_HISTORY, /* killers, and moves that have often refuted */
    BT_ORDER_REPLIES, /* moves that leave the fewest replies */
    BT_ORDERINGS,
} bt_ordering;

enum { BT_ORDER_PLIES = 128, BT_ORDER_SLOTS = 1 << 11 };

/* Where a position lies in the search. */
typedef struct bt_move_context {
    size_t ply;
    bool second; /* the player to move is not the root's */
    bt_move last;
} bt_move_context;

typedef struct bt_move_order {
    bt_move killers[BT_ORDER_PLIES], counters[2][BT_ORDER_SLOTS];
    float history[2][BT_ORDER_SLOTS];
    float work[BT_ORDER_PLIES]; /* what a position at each ply has lately taken */

    /* The logarithm of the work under the positions at which each ordering was tried. */
    struct bt_ordering_record {
        double trials, sum, squares;
    } records[BT_ORDERINGS];
    uint64_t trials;
    bt_ordering best;
} bt_move_order;

/* Whether it pays to make and look at all of a position's children before any is searched. */
bool bt_move_order_looks_ahead(const bt_move_order *order, size_t ply, size_t moves);

/* Higher is sooner, from 0 to about 2. */
float bt_move_order_promise(const bt_move_order *order, bt_move_context at, bt_move move);
void bt_move_order_note_move(bt_move_order *order, bt_move_context at, bt_move move, bool refuted);
void bt_move_order_note_position(bt_move_order *order, size_t ply, uint64_t work);

/* Orderings are tried on small subtrees, and the best so far is used elsewhere. The first function
 * says whether a position that is not under such a subtree is to begin one. */
bool bt_move_order_begins_trial(bt_move_order *order, size_t ply, bt_ordering *tried);
void bt_move_order_end_trial(bt_move_order *order, bt_ordering tried, uint64_t work);

#endif
