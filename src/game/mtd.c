/* The MTD driver (memory-enhanced test): it closes a lower and an upper bound on a position's score
 * by null-window searches. It chooses their targets, and decides when one gets more threads or a
 * larger transposition table. */
#include "game/mtd.h"

#include "base/array.h"
#include "run/parallel_for.h"

#include <assert.h>
#include <stdlib.h>

enum {
    NODES_PER_POLL = 2048,
    NODES_ALONE =
        4 * NODES_PER_POLL, /* a shorter null-window search does not repay starting threads */
    QUICK_END_NODES = 20000,
    LEAST_TABLE_BYTES = 64 << 10,
};

bool bt_mtd_applies(const bt_game *game, const bt_word *position)
{
    return game->hints.foresee && !game->score && game->hints.horizon &&
           game->hints.horizon(game->rules, position) < BT_ALPHABETA_PLIES;
}

void bt_mtd_begin(bt_mtd *search, bt_progress_tracker *progress, uint64_t effort)
{
    search->progress = progress;
    search->give_up_at = progress->done + bt_min(effort, UINT64_MAX / 2);
    search->table.age++;
}

void bt_mtd_close(bt_mtd *search)
{
    bt_tt_close(&search->table);
    bt_alphabeta_free(search->alphabeta);
    search->alphabeta = NULL;
}

/* Divides the memory between the table and the threads' stacks. */
static bt_status prepare(bt_mtd *self, size_t depth, bt_error *error)
{
    assert(self->progress && "bt_mtd_begin comes first");
    const bt_game *game = self->game;
    size_t memory = self->progress->settings.memory, stack = bt_alphabeta_bytes(game, depth);
    if (memory < stack + LEAST_TABLE_BYTES)
        return bt_fail_budget(error, stack + LEAST_TABLE_BYTES);
    size_t helpers = bt_min(self->progress->settings.threads, memory / 4 / stack);
    self->threads = helpers > 1 ? (unsigned)helpers : 0;
    self->table_budget = memory - stack * (1 + self->threads);
    if (bt_tt_bytes(&self->table) > self->table_budget)
        bt_tt_close(&self->table);
    if (!self->alphabeta || self->depth != depth) {
        bt_alphabeta_free(self->alphabeta);
        self->alphabeta = bt_alphabeta_new(game, self->depth = depth);
    }
    if (!self->alphabeta)
        return bt_fail_memory(error);
    self->table.key_words = bt_game_key_words(game);
    return self->table.memory ? BT_OK
                              : bt_tt_grow(&self->table, self->table_budget, self->progress, error);
}

static bool table_is_crowded(const bt_mtd *self)
{
    size_t entries = self->table.buckets * bt_tt_ways(self->table.key_words);
    return self->progress->done > entries + entries / 2 &&
           bt_tt_can_grow(&self->table, self->table_budget);
}

static bool must_pause(const bt_mtd *self, uint64_t until)
{
    return self->progress->done >= until || table_is_crowded(self);
}

/* One question, as its threads see it. */
typedef struct question {
    bt_mtd *search;
    const bt_word *position;
    bt_score target;
    uint64_t until;
    atomic_bool answered;
    bt_bound_and_move found;
    _Atomic bt_move searched; /* by any thread, lately */
    _Atomic uint32_t *claims;
} question;

/* Leaves the question open if it must pause. `worker` is NULL on the calling thread. */
static bt_status run_null_window(question *asked, bt_alphabeta *alphabeta, const bt_worker *worker,
                                 bt_error *error)
{
    assert(!worker == !asked->claims && "only helpers share claims");
    bt_mtd *self = asked->search;
    uint64_t until = asked->until;
    if (!worker && self->threads)
        until = bt_min(until, self->progress->done + NODES_ALONE);
    bt_alphabeta_start(alphabeta, &self->table, asked->claims, asked->position, asked->target);
    while (!asked->answered && !must_pause(self, until)) {
        uint64_t nodes = NODES_PER_POLL;
        bt_bound_and_move found;
        bt_status status = bt_alphabeta_advance(alphabeta, &nodes, &found, error);
        self->progress->done += nodes;
        if (status == BT_OK && !atomic_exchange(&asked->answered, true))
            asked->found = found;
        if (status != BT_END)
            return status;
        asked->searched = found.move;
        BT_TRY(!worker                     ? bt_progress_poll(self->progress, error)
               : bt_worker_stopped(worker) ? BT_CANCELLED
                                           : BT_OK);
    }
    return BT_OK;
}

static bt_status run_helper(void *context, uint64_t unit, const bt_worker *worker, bt_error *error)
{
    (void)unit;
    question *asked = context;
    bt_alphabeta *alphabeta = bt_alphabeta_new(asked->search->game, asked->search->depth);
    bt_status status =
        alphabeta ? run_null_window(asked, alphabeta, worker, error) : bt_fail_memory(error);
    bt_alphabeta_free(alphabeta);
    return status;
}

static bt_status run_null_window_together(question *asked, bt_error *error)
{
    _Atomic uint32_t claims[BT_ALPHABETA_CLAIMS] = {0};
    asked->claims = claims;
    bt_status status =
        bt_parallel_for(asked->search->progress, asked->search->threads, run_helper, asked, error);
    asked->claims = NULL;
    return status;
}

/* A null-window search that starts again finds its finished subtrees in the table. BT_END if the
 * count of positions reaches `until` first. */
static bt_status answer(question *asked, bt_error *error)
{
    bt_mtd *self = asked->search;
    while (!asked->answered) {
        if (self->progress->done >= asked->until)
            return BT_END;
        if (table_is_crowded(self))
            BT_TRY(bt_tt_grow(&self->table, self->table_budget, self->progress, error));
        BT_TRY(run_null_window(asked, self->alphabeta, NULL, error));
        if (!asked->answered && self->threads && !must_pause(self, asked->until))
            BT_TRY(run_null_window_together(asked, error));
    }
    return BT_OK;
}

/* What is known of the root so far. */
typedef struct bracket {
    const bt_word *position;
    int horizon;
    bt_bounds bounds;
    bt_move move; /* achieves the lower bound, once `moved` */
    bool moved;
    bt_move guess;
} bracket;

static bt_status narrow(bt_mtd *self, bracket *known, bt_score target, uint64_t until,
                        bt_error *error)
{
    if (target <= known->bounds.low - !known->moved || target > known->bounds.high)
        return BT_OK;
    question asked = {.search = self,
                      .position = known->position,
                      .target = target,
                      .until = bt_min(until, self->give_up_at),
                      .searched = known->guess};
    bt_status status = answer(&asked, error);
    known->guess = asked.searched;
    BT_TRY(status);
    bt_bound_and_move found = asked.found;
    if (found.bound < target) {
        known->bounds.high = found.bound;
        return BT_OK;
    }
    known->bounds.low = found.bound;
    known->guess = known->move = found.move;
    known->moved = true;
    return BT_OK;
}

/* Asks whether the game is won, and whether it is lost, within `plies`. */
static bt_status look_ahead(bt_mtd *self, bracket *known, int plies, uint64_t until,
                            bt_error *error)
{
    BT_TRY(narrow(self, known, bt_score_win_in(plies), until, error));
    return narrow(self, known, 1 - bt_score_win_in(plies), until, error);
}

/* Whether the game is known to end within the horizon. */
static bool is_decisive(const bracket *known)
{
    bt_score last = bt_score_win_in(known->horizon);
    return known->bounds.low >= last || known->bounds.high <= -last;
}

/* A quick end is far cheaper to find with a short look than with a full one. */
static bt_status look_for_quick_end(bt_mtd *self, bracket *known, bt_error *error)
{
    uint64_t until = self->progress->done + QUICK_END_NODES;
    for (int plies = 6; plies <= known->horizon / 2 && !is_decisive(known); plies += 4)
        BT_TRY(look_ahead(self, known, plies, until, error));
    return BT_OK;
}

static void clip(bracket *known)
{
    known->bounds = bt_bounds_clip(known->bounds, known->horizon);
}

/* Works outwards from a draw: one step at a time, since each null-window search leaves most of the
 * next in the table. */
static bt_score next_target(bt_bounds bounds)
{
    if (bounds.low > 0)
        return bounds.low + 1;
    if (bounds.high < 0)
        return bounds.high;
    return bounds.low < 0 ? 0 : 1;
}

static bt_status close_bracket(bt_mtd *self, bracket *known, bool value_only, bt_error *error)
{
    for (clip(known); known->bounds.low < known->bounds.high; clip(known)) {
        if (value_only && is_decisive(known))
            break;
        BT_TRY(narrow(self, known, next_target(known->bounds), UINT64_MAX, error));
    }
    return narrow(self, known, known->bounds.low, UINT64_MAX, error);
}

static bt_status prove(bt_mtd *self, bracket *known, bool value_only, bt_error *error)
{
    BT_TRY(prepare(self, (size_t)known->horizon + 1, error));
    bt_status status = look_for_quick_end(self, known, error);
    BT_TRY(status == BT_END ? BT_OK : status);
    return close_bracket(self, known, value_only, error);
}

bt_status bt_mtd_score(bt_mtd *search, const bt_word *position, bool value_only, bt_proof *proof,
                       bt_error *error)
{
    const bt_game *game = search->game;
    bracket known = {.position = position,
                     .horizon = (int)game->hints.horizon(game->rules, position),
                     .bounds = {.low = -BT_WON, .high = BT_WON},
                     .guess = proof->move};
    bt_status status = prove(search, &known, value_only, error);
    clip(&known);
    bool moved = known.moved && (status == BT_OK || known.bounds.low >= 0);
    *proof = (bt_proof){.range = {.low = bt_rating_from_score(known.bounds.low, 1),
                                  .high = bt_rating_from_score(known.bounds.high, 1)},
                        .move = moved ? known.move : known.guess,
                        .moved = moved};
    return status;
}
