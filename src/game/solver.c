/* The game solver, which chooses the method for each position. An alpha-beta search comes first,
 * since it is often done at once. If the game has a sweep, the search gets a fraction of that
 * sweep's time. If it may have cycles, the search only looks for a quick end, and retrograde
 * analysis does the rest. */
#include "game/method.h"
#include "game/mtd.h"
#include "game/retrograde.h"
#include "game/sweep.h"

#include "base/array.h"
#include "base/reserved.h"

#include <assert.h>
#include <stdlib.h>

enum { QUICK_EFFORT = 100000, LAST_EFFORT = 30000000, SWEEP_FRACTION = 16 };

struct bt_solver {
    bt_game game;
    bt_mtd search;
    bt_retrograde retrograde;
    size_t analysed_bytes; /* by all analyses so far */
    size_t tried_bytes;    /* that figure when the whole game was last tried */
    bt_word *root;
    bt_children children, grandchildren;
    bt_score *scores; /* of the children */
    bt_scored_move *moves;

    bt_method method;
    bt_question question;
    bt_progress_tracker progress;
    bool scored_each; /* or else just `found` is known */
    bt_bound_and_move found;
};

static bt_status allocate(bt_solver *self, bt_error *error)
{
    const bt_game *game = &self->game;
    BT_TRY(bt_game_root(game, NULL, &self->root, error));
    BT_TRY(bt_children_new(game, &self->children, error));
    BT_TRY(bt_children_new(game, &self->grandchildren, error));
    self->scores = calloc(game->most_moves, sizeof *self->scores);
    self->moves = calloc(game->most_moves, sizeof *self->moves);
    return self->scores && self->moves ? BT_OK : bt_fail_memory(error);
}

bt_status bt_solver_new(const bt_game *game, bt_solver **solver, bt_error *error)
{
    bt_solver *self = *solver = calloc(1, sizeof *self);
    if (!self)
        return bt_fail_memory(error);
    self->game = *game;
    self->search.game = self->retrograde.graph.game = &self->game;
    bt_status status = allocate(self, error);
    if (status != BT_OK) {
        bt_solver_free(self);
        *solver = NULL;
    }
    return status;
}

void bt_solver_free(bt_solver *solver)
{
    if (!solver)
        return;
    bt_mtd_close(&solver->search);
    bt_retrograde_close(&solver->retrograde);
    free(solver->root);
    free(solver->children.positions);
    free(solver->grandchildren.positions);
    free(solver->scores);
    free(solver->moves);
    free(solver);
}

void bt_solver_force(bt_solver *solver, bt_method method)
{
    solver->method = method;
}

static const bt_word *child_at(const bt_solver *self, size_t index)
{
    assert(index < self->children.count);
    return self->children.positions + index * self->game.words;
}

static bt_status search_child(bt_solver *self, size_t index, bt_error *error)
{
    bt_bound_and_move found = {0};
    bt_children_fill(&self->grandchildren, &self->game, child_at(self, index));
    if (self->grandchildren.count)
        BT_TRY(bt_mtd_score(&self->search, child_at(self, index), self->question.value_only, &found,
                            error));
    else
        found.bound = bt_score_of(self->grandchildren.result);
    self->scores[index] = found.bound;
    return BT_OK;
}

/* BT_END if the effort is not enough. */
static bt_status by_search(bt_solver *self, uint64_t effort, bt_error *error)
{
    assert(self->children.count > 0);
    bt_retrograde_close(&self->retrograde);
    bt_mtd_begin(&self->search, &self->progress, effort);
    self->scored_each = self->question.each_move;
    if (!self->scored_each)
        return bt_mtd_score(&self->search, self->root, self->question.value_only, &self->found,
                            error);
    for (size_t i = 0; i < self->children.count; i++) {
        self->progress.share = (double)i / (double)self->children.count;
        BT_TRY(search_child(self, i, error));
    }
    return BT_OK;
}

static bool look_up_children(bt_solver *self)
{
    self->scored_each = true;
    for (size_t i = 0; i < self->children.count; i++)
        if (!bt_retrograde_find(&self->retrograde, child_at(self, i), &self->scores[i]))
            return false;
    return true;
}

/* Once a series of questions has cost several analyses, one from the game's start may answer all
 * the rest. It gets about as much room as they took, so trying it can only double the work. */
static bt_status analyse_whole_game(bt_solver *self, bt_error *error)
{
    size_t memory = self->progress.settings.memory;
    if (self->analysed_bytes <= 2 * self->tried_bytes)
        return BT_OK;
    self->tried_bytes = self->analysed_bytes;
    bt_word *start = NULL;
    BT_TRY(bt_game_root(&self->game, NULL, &start, error));
    self->progress.settings.memory = bt_min(memory, self->analysed_bytes);
    bt_status status = bt_retrograde_analyse(&self->retrograde, start, &self->progress, error);
    self->progress.settings.memory = memory;
    free(start);
    return status == BT_OUT_OF_MEMORY ? BT_OK : status;
}

/* A position that is new is often just above those that are known. BT_END if it is not: the try
 * costs about as much as the analysis that it builds on. */
static bt_status by_extension(bt_solver *self, bt_error *error)
{
    size_t most = 2 * (size_t)self->retrograde.graph.count + QUICK_EFFORT / 100;
    bt_status status =
        bt_retrograde_extend(&self->retrograde, self->root, most, &self->progress, error);
    return status == BT_OUT_OF_MEMORY || (status == BT_OK && !look_up_children(self)) ? BT_END
                                                                                      : status;
}

static bt_status by_retrograde(bt_solver *self, bt_error *error)
{
    bt_mtd_close(&self->search);
    self->progress.share = 0;
    if (self->method == BT_METHOD_ANY)
        BT_TRY(analyse_whole_game(self, error));
    if (look_up_children(self))
        return BT_OK;
    BT_TRY(bt_retrograde_analyse(&self->retrograde, self->root, &self->progress, error));
    self->analysed_bytes += self->retrograde.peak_bytes;
    return look_up_children(self)
               ? BT_OK
               : bt_fail(error, BT_BAD_INPUT, "the game's moves differ from call to call");
}

static bt_status by_sweep(bt_solver *self, bt_sweep_cost cost, bt_error *error)
{
    size_t memory = self->progress.settings.memory;
    if (cost.bytes > memory)
        return bt_fail(error, BT_OUT_OF_MEMORY, "this position needs a memory budget of %zuM%s",
                       (cost.bytes >> 20) + 1,
                       self->question.value_only ? "" : ", or an eighth of that with --value-only");
    bt_retrograde_close(&self->retrograde);
    if (bt_tt_bytes(&self->search.table) + (1 << 20) > memory - cost.bytes)
        bt_mtd_close(&self->search);
    self->scored_each = true;
    return self->game.hints.sweep->score(self->game.rules, self->root, &self->children,
                                         self->question.value_only, &self->progress, self->scores,
                                         error);
}

static bt_status by_search_or_sweep(bt_solver *self, bt_error *error)
{
    bt_sweep_cost cost =
        self->game.hints.sweep->cost(self->game.rules, self->root, self->question.value_only);
    bool fits = cost.bytes <= self->progress.settings.memory;
    if (self->method == BT_METHOD_SWEEP)
        return by_sweep(self, cost, error);
    uint64_t effort = fits ? bt_max(cost.effort / SWEEP_FRACTION, QUICK_EFFORT) : LAST_EFFORT;
    bt_status status = by_search(self, effort, error);
    return status == BT_END || status == BT_OUT_OF_MEMORY ? by_sweep(self, cost, error) : status;
}

static bt_status by_any_method(bt_solver *self, bt_error *error)
{
    bt_method method = self->method;
    bool complete = bt_mtd_is_complete(&self->game, self->root);
    if ((method == BT_METHOD_SEARCH && !complete) ||
        (method == BT_METHOD_SWEEP && !self->game.hints.sweep))
        return bt_fail(error, BT_BAD_INPUT, "that method does not apply to this game");
    if ((method == BT_METHOD_ANY || method == BT_METHOD_RETROGRADE) && look_up_children(self))
        return BT_OK;
    bt_status status =
        self->retrograde.scores && (method == BT_METHOD_ANY || method == BT_METHOD_RETROGRADE)
            ? by_extension(self, error)
            : BT_END;
    if (status != BT_END)
        return status;
    if (method == BT_METHOD_RETROGRADE)
        return by_retrograde(self, error);
    if (self->game.hints.sweep && method != BT_METHOD_SEARCH)
        return by_search_or_sweep(self, error);
    status = by_search(self, complete ? UINT64_MAX : QUICK_EFFORT, error);
    return status == BT_END || (status == BT_OUT_OF_MEMORY && !complete)
               ? by_retrograde(self, error)
               : status;
}

static void choose_best(bt_solver *self)
{
    self->found.bound = BT_NO_SCORE;
    for (size_t i = 0; i < self->children.count; i++) {
        bt_move move = self->children.moves[i];
        bt_score score = bt_score_back(self->scores[i], self->children.again[i]);
        self->moves[i] = (bt_scored_move){move, bt_score_outcome(score, self->question.value_only)};
        if (score > self->found.bound)
            self->found = (bt_bound_and_move){score, move};
    }
}

bt_status bt_solver_solve(bt_solver *solver, const bt_word *position, const bt_question *question,
                          bt_run *run, bt_answer *answer, bt_error *error)
{
    const bt_game *game = &solver->game;
    *answer = (bt_answer){.outcome = {BT_UNDECIDED, -1}};
    BT_TRY(BT_CHECK_RESERVED(bt_question, question, error));
    solver->question = question ? *question : (bt_question){0};
    bt_game_progress_start(game, &solver->progress, run);
    BT_TRY(bt_progress_poll(&solver->progress, error));
    if (position)
        bt_words_copy(solver->root, position, game->words);
    else
        game->start(game->rules, solver->root);
    bt_children_fill(&solver->children, game, solver->root);
    solver->found = (bt_bound_and_move){bt_score_of(solver->children.result), 0};
    bt_status status = solver->children.count ? by_any_method(solver, error) : BT_OK;
    BT_TRY(bt_game_fault(game, error));
    BT_TRY(status);
    if (solver->children.count && solver->scored_each)
        choose_best(solver);
    *answer =
        (bt_answer){.outcome = bt_score_outcome(solver->found.bound, solver->question.value_only),
                    .finished = !solver->children.count,
                    .best = solver->found.move,
                    .move_count = solver->question.each_move ? solver->children.count : 0,
                    .moves = solver->question.each_move ? solver->moves : NULL,
                    .visited = solver->progress.done};
    return BT_OK;
}
