/* Perfect play for any game. The winner hurries and the loser delays.
 *
 * Where a call takes a position, NULL stands for the start. Where it takes a run, NULL stands for
 * the defaults. */
#ifndef BACKTRACK_SOLVER_H
#define BACKTRACK_SOLVER_H

#include <backtrack/game.h>
#include <backtrack/run.h>

BT_BEGIN_API

typedef struct bt_outcome {
    bt_value value;
    int32_t plies; /* -1 for a draw, with scores, and where the distance was not asked for */
} bt_outcome;

/* --- One position --- */

/* All zeros is the default, and so is NULL. */
typedef struct bt_question {
    bool value_only; /* skip the distance or the margin; the best move then only keeps the value */
    bool each_move;  /* score every move */
    bt_reserved reserved[3];
} bt_question;

/* For the player who makes the move, with that move counted. */
typedef struct bt_scored_move {
    bt_move move;
    bt_outcome outcome;
} bt_scored_move;

typedef struct bt_answer {
    bt_outcome outcome;
    bool finished; /* there is no move, so `best` means nothing */
    bt_move best;
    size_t move_count;
    const bt_scored_move *moves; /* NULL unless each move was asked for */
    uint64_t visited;            /* positions searched for this answer */
    BT_EXTENSION union {
        bt_reserved reserved[4];
        struct {
            /* What has been proved of the margin, which is exact if the two are equal. Without
             * scores, a win has the margin 1 and a loss -1. */
            int32_t least_margin, most_margin;
            const int32_t *margins; /* of `moves`; only their signs are sure with `value_only` */
        };
    };
} bt_answer;

/* A solver keeps what it learns for later positions, within the memory of the run that it is
 * given. It is for one thread at a time. It copies `game`, whose rules must outlive it. */
typedef struct bt_solver bt_solver;
bt_status bt_solver_new(const bt_game *game, bt_solver **solver, bt_error *error);
void bt_solver_free(bt_solver *solver);

/* The answer's moves stay valid until the next call. If a budget ends or the run is cancelled, the
 * answer has what has been proved. Its value may then be BT_UNDECIDED, it scores no moves, and
 * `best` is a legal move that seems good. */
bt_status bt_solver_solve(bt_solver *solver, const bt_word *position, const bt_question *question,
                          bt_run *run, bt_answer *answer, bt_error *error);

/* The moves of a game of perfect play, to its end or to the first position that it repeats. They
 * stay valid until the next call of this function, which leaves the moves of an answer valid too.
 */
bt_status bt_solver_line(bt_solver *solver, const bt_word *position, const bt_question *question,
                         bt_run *run, const bt_move **moves, size_t *length, bt_error *error);

/* --- Every position that can be reached, finished ones included --- */

/* `total` is zero unless the status is BT_OK. */
bt_status bt_game_count(const bt_game *game, const bt_word *position, bt_run *run, bt_count *total,
                        bt_error *error);

/* Called on the caller's thread. Returning false ends the call with BT_CANCELLED. */
typedef bool bt_position_visit(void *context, const bt_word *position, bt_outcome outcome);
bt_status bt_game_list(const bt_game *game, const bt_word *position, bt_run *run,
                       bt_position_visit *visit, void *context, bt_error *error);

/* The same, with the margin of each position. */
typedef bool bt_margin_visit(void *context, const bt_word *position, bt_outcome outcome,
                             int32_t margin);
bt_status bt_game_list_with_margins(const bt_game *game, const bt_word *position, bt_run *run,
                                    bt_margin_visit *visit, void *context, bt_error *error);

/* Hears of each depth from 0, as far as `depth` or the longest game: the sequences of that many
 * moves, and the different positions that they reach. With SIZE_MAX for `depth`, endless play is
 * BT_BAD_INPUT once it shows. Returning false ends the call with BT_CANCELLED. */
typedef bool bt_depth_visit(void *context, size_t depth, const bt_count *lines, uint64_t positions);
bt_status bt_game_count_by_depth(const bt_game *game, const bt_word *position, size_t depth,
                                 bt_run *run, bt_depth_visit *visit, void *context,
                                 bt_error *error);

/* --- The plain recursion, a step at a time ---
 *
 * A position is good if some move leaves the opponent a bad one, and bad if none does. It uses no
 * hint and remembers nothing, so it is the reference for the rest, and suits small games only. */

typedef enum bt_game_event_kind {
    BT_GAME_PUSH,  /* a new level, at its first move */
    BT_GAME_SHIFT, /* the top level moves to its next move */
    BT_GAME_POP,   /* the top level needs no more moves */
    BT_GAME_VALUE, /* the position after the moves on the stack is settled */
    BT_GAME_END,
} bt_game_event_kind;

typedef struct bt_game_event {
    bt_game_event_kind kind;
    size_t depth;            /* the level pushed, shifted or popped, from 1; else the moves made */
    const bt_word *position; /* after the moves on the stack */
    bt_move move;            /* push and shift only */
    bt_outcome outcome;      /* value and end only */
    /* The outcome counts a return to a position lower on the stack as a draw. It is then a step
     * in the argument, and not that position's own value. Without a limit on the depth, it is
     * never so for the first position. */
    bool provisional;
    int32_t margin; /* value and end only: as in bt_answer */
} bt_game_event;

/* With `value_only` it stops at the first winning move, as the textbook does, unless the game
 * has scores. For one thread at a
 * time. It copies `game`, whose rules must outlive it. */
typedef struct bt_recursion bt_recursion;
bt_status bt_recursion_new(const bt_game *game, const bt_word *position, bool value_only,
                           bt_recursion **recursion, bt_error *error);
void bt_recursion_free(bt_recursion *recursion);

/* Makes no move past `depth`. An unfinished position there counts as a provisional draw. */
void bt_recursion_limit_depth(bt_recursion *recursion, size_t depth);

/* As bt_search_limit_memory. */
void bt_recursion_limit_memory(bt_recursion *recursion, size_t bytes);

/* The event stays valid until the next call, and the last one repeats. */
bt_status bt_recursion_step(bt_recursion *recursion, const bt_game_event **event, bt_error *error);

BT_END_API

#endif
