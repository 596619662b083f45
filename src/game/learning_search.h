/*
 * One thread's null-window search of a game that gives no hints. It answers
 * whether a position's rating is at least a target, learns its own order of
 * moves, and can be paused between nodes.
 */
#ifndef BT_GAME_LEARNING_SEARCH_H
#define BT_GAME_LEARNING_SEARCH_H

#include "game/game.h"
#include "search/memo.h"

enum { BT_LEARNING_CLAIMS = 1 << 12 };

/* What the threads of one question share. */
typedef struct bt_rating_question {
    bt_memo *table;          /* of ranges, by the game's keys */
    const bt_word *position; /* which must have a move */
    bt_rating target;
    /* The target asks for a margin at any distance, so endless play must be recognised. If not, it
     * asks for a win or a loss within some plies, in a game without scores. */
    bool is_open;
    size_t memory;            /* for each thread's stack */
    _Atomic uint32_t *claims; /* NULL on one thread; BT_LEARNING_CLAIMS words, zero at first */
} bt_rating_question;

typedef struct bt_learning_search bt_learning_search;

/* NULL without memory. */
bt_learning_search *bt_learning_search_new(const bt_game *game);
void bt_learning_search_free(bt_learning_search *search);

/* Drops any earlier question, but keeps what it has learnt. The question must outlive its use. */
void bt_learning_search_start(bt_learning_search *search, const bt_rating_question *question);

typedef struct bt_search_report {
    uint64_t work, nodes; /* in this call: calls of the rules, and positions opened */
    uint64_t repetitions; /* likewise */
    size_t deepest;
    /* Once it is answered: a lower bound if that reaches the target, and otherwise an upper one.
     * The move achieves a lower bound. Before that, it is the move being searched. */
    bt_rating bound;
    bt_move move;
} bt_search_report;

/* Does about this much work. BT_END if the question is still open. */
bt_status bt_learning_search_advance(bt_learning_search *search, uint64_t work,
                                     bt_search_report *report, bt_error *error);

#endif
