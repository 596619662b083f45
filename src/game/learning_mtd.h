/*
 * Finds one position's rating in a game that gives no hints, by a series of
 * null-window searches on all threads.
 */
#ifndef BT_GAME_LEARNING_MTD_H
#define BT_GAME_LEARNING_MTD_H

#include "game/learning_search.h"

/* How the game has looked to the searches of one question. */
typedef enum bt_game_shape {
    BT_SHAPE_TREE,
    BT_SHAPE_FEW_CYCLES,
    BT_SHAPE_CYCLES, /* many repetitions, or very long lines */
} bt_game_shape;

/* One series of searches, each of which narrows the proof. */
typedef struct bt_prover {
    bt_rating_question question;
    bool asking;  /* that question is under way */
    bool stopped; /* it has nothing to ask, or has run out of memory */
    uint64_t work;
} bt_prover;

/* Zero but for `game` at the start. The table and the order of moves last from one position to the
 * next. */
typedef struct bt_learning_mtd {
    const bt_game *game;
    bt_progress_tracker *progress;
    bt_memo *table;
    size_t memory;                 /* that the table was made for */
    bt_learning_search **searches; /* the deepening's, and then one for each thread */
    size_t search_count;
    _Atomic uint32_t claims[BT_LEARNING_CLAIMS];

    const bt_word *position;
    bool value_only;
    bt_proof proof;
    bt_prover full, deepening;
    unsigned helpers;            /* the threads that have joined the full search's question */
    int32_t plies;               /* of the deepening's question */
    int64_t step;                /* from a bound on the margin to the next target */
    unsigned answers, run;       /* of the full search: all, and the last that were alike */
    bool reached;                /* the last */
    uint64_t nodes, repetitions; /* of the full search */
    size_t deepest;
} bt_learning_mtd;

/* The position must have a move, and must outlive its search. */
bt_status bt_learning_mtd_begin(bt_learning_mtd *search, const bt_word *position, bool value_only,
                                bt_progress_tracker *progress, bt_error *error);

/* Searches for a while, which grows with the work so far, and adds that to `work`. BT_OK once the
 * proof is whole, and BT_END before. With `value_only`, only its sign is then exact. After
 * BT_OUT_OF_MEMORY the proof stands, but the search cannot go on. */
bt_status bt_learning_mtd_advance(bt_learning_mtd *search, uint64_t *work, bt_error *error);

bt_game_shape bt_learning_mtd_shape(const bt_learning_mtd *search);
size_t bt_learning_mtd_bytes(const bt_learning_mtd *search);

/* Frees all memory. The search can be used again. */
void bt_learning_mtd_close(bt_learning_mtd *search);

#endif
