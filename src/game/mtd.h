/* Finds one position's score in a game with hints, by a series of null-window searches, which share
 * a transposition table. */
#ifndef BT_GAME_MTD_H
#define BT_GAME_MTD_H

#include "game/alphabeta.h"

/* Zero but for `game` at the start. The table lasts from one position to the next. */
typedef struct bt_mtd {
    const bt_game *game;
    bt_tt table;
    bt_alphabeta *alphabeta; /* the calling thread's */
    size_t depth;            /* that it has room for */

    bt_progress_tracker *progress;
    uint64_t give_up_at; /* in the progress tracker's count */
    size_t table_budget;
    unsigned threads;
} bt_mtd;

/* Whether the game has `foresee`, and a horizon that is near enough. */
bool bt_mtd_applies(const bt_game *game, const bt_word *position);

/* Begins a question. Its searches give up with BT_END after `effort` positions in all. */
void bt_mtd_begin(bt_mtd *search, bt_progress_tracker *progress, uint64_t effort);

/* For a position that has a move. With `value_only`, just the sign of the proof is exact. It has
 * what has been proved whatever the status, and must arrive with a legal move. */
bt_status bt_mtd_score(bt_mtd *search, const bt_word *position, bool value_only, bt_proof *proof,
                       bt_error *error);

/* Frees all memory. The search can be used again. */
void bt_mtd_close(bt_mtd *search);

#endif
