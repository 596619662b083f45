/*
 * The game solver, which chooses the method for each position.
 *
 * A game with hints gets the alpha-beta search that uses them. If it also has
 * a sweep, that search gets only a fraction of the sweep's time. Any other
 * game gets the learning search, in turns with retrograde analysis. The
 * analysis has a small share until the search meets repetitions or very long
 * lines, and is dropped when memory runs short.
 */
#include "game/method.h"
#include "game/mtd.h"
#include "game/retrograde.h"
#include "game/sweep.h"

#include "base/array.h"
#include "base/reserved.h"
#include "game/learning_mtd.h"
#include "game/line.h"

#include <assert.h>
#include <stdlib.h>

enum { QUICK_EFFORT = 100000, LAST_EFFORT = 30000000, SWEEP_FRACTION = 16, LEAST_TURN = 1024 };

struct bt_solver {
    bt_game game;
    bt_mtd search;
    bt_learning_mtd learning;
    bt_retrograde retrograde;
    size_t analysed_bytes; /* by all analyses so far */
    size_t tried_bytes;    /* that figure when the whole game was last tried */
    bt_word *root;
    bt_children children, grandchildren;
    bt_rating *ratings; /* of the children */
    bt_score *scores;   /* likewise, from a sweep */
    bt_scored_move *moves;
    int32_t *margins;
    bt_game_line line;

    bt_method method;
    bt_question question;
    bt_progress_tracker progress;
    size_t rated;   /* the children, from the first, whose ratings are known */
    bt_proof proof; /* of the root, unless all of those are */
    bool analyses;  /* the retrograde analysis is still taking turns */
    uint64_t analysis_work;
};

static bt_status allocate(bt_solver *self, bt_error *error)
{
    const bt_game *game = &self->game;
    BT_TRY(bt_game_root(game, NULL, &self->root, error));
    BT_TRY(bt_children_new(game, &self->children, error));
    BT_TRY(bt_children_new(game, &self->grandchildren, error));
    self->scores = calloc(game->most_moves, sizeof *self->scores);
    self->moves = calloc(game->most_moves, sizeof *self->moves);
    self->ratings = calloc(game->most_moves, sizeof *self->ratings);
    self->margins = calloc(game->most_moves, sizeof *self->margins);
    return self->scores && self->moves && self->ratings && self->margins ? BT_OK
                                                                         : bt_fail_memory(error);
}

bt_status bt_solver_new(const bt_game *game, bt_solver **solver, bt_error *error)
{
    bt_solver *self = *solver = calloc(1, sizeof *self);
    if (!self)
        return bt_fail_memory(error);
    self->game = *game;
    self->search.game = self->learning.game = self->retrograde.graph.game = &self->game;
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
    bt_learning_mtd_close(&solver->learning);
    bt_game_line_close(&solver->line);
    free(solver->ratings);
    free(solver->margins);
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

typedef bt_status search_method(bt_solver *self, const bt_word *position, bt_proof *proof,
                                bt_error *error);

static bt_status search_child(bt_solver *self, search_method *search, bt_error *error)
{
    const bt_word *child = child_at(self, self->rated);
    bt_children_fill(&self->grandchildren, &self->game, child);
    if (!self->grandchildren.count)
        return bt_game_final_rating(&self->game, child, &self->ratings[self->rated], error);
    bt_proof proof = {.move = self->grandchildren.moves[0]};
    BT_TRY(search(self, child, &proof, error));
    self->ratings[self->rated] = proof.range.high < 0 ? proof.range.high : proof.range.low;
    return BT_OK;
}

static bt_status by_search(bt_solver *self, search_method *search, bt_error *error)
{
    assert(self->children.count > 0);
    if (!self->question.each_move)
        return search(self, self->root, &self->proof, error);
    for (self->rated = 0; self->rated < self->children.count; self->rated++) {
        self->progress.share = (double)self->rated / (double)self->children.count;
        BT_TRY(search_child(self, search, error));
    }
    return BT_OK;
}

static bt_status search_with_hints(bt_solver *self, const bt_word *position, bt_proof *proof,
                                   bt_error *error)
{
    return bt_mtd_score(&self->search, position, self->question.value_only, proof, error);
}

/* BT_END if the effort is not enough. */
static bt_status by_hints(bt_solver *self, uint64_t effort, bt_error *error)
{
    bt_retrograde_close(&self->retrograde);
    bt_learning_mtd_close(&self->learning);
    bt_mtd_begin(&self->search, &self->progress, effort);
    return by_search(self, search_with_hints, error);
}

static bool look_up_children(bt_solver *self)
{
    bt_rating rating;
    for (size_t i = 0; i < self->children.count; i++)
        if (!bt_retrograde_find(&self->retrograde, child_at(self, i), &rating))
            return false;
    for (self->rated = 0; self->rated < self->children.count; self->rated++)
        bt_retrograde_find(&self->retrograde, child_at(self, self->rated),
                           &self->ratings[self->rated]);
    return true;
}

/* --- Retrograde analysis --- */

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

/* Begins the analysis of the root, or goes on with it, beside the search's table. */
static bt_status analyse(bt_solver *self, size_t most, bt_error *error)
{
    bt_retrograde *analysis = &self->retrograde;
    size_t memory = self->progress.settings.memory;
    self->progress.settings.memory -= bt_min(bt_learning_mtd_bytes(&self->learning), memory);
    bt_status status =
        bt_retrograde_extend(analysis, bt_retrograde_is_paused(analysis) ? NULL : self->root, most,
                             &self->progress, error);
    self->progress.settings.memory = memory;
    self->progress.share = 0;
    BT_TRY(status);
    return look_up_children(self)
               ? BT_OK
               : bt_fail(error, BT_BAD_INPUT, "the game's moves differ from call to call");
}

/* A position that is new is often just above those that are known. BT_END if it is not: the try
 * costs about as much as the analysis that it builds on. */
static bt_status by_extension(bt_solver *self, bt_error *error)
{
    if (!self->retrograde.scored)
        return BT_END;
    bt_status status =
        analyse(self, 2 * (size_t)self->retrograde.scored + QUICK_EFFORT / 100, error);
    if (status != BT_END && status != BT_OUT_OF_MEMORY)
        return status;
    bt_retrograde_close(&self->retrograde);
    if (self->method == BT_METHOD_ANY)
        BT_TRY(analyse_whole_game(self, error));
    if (look_up_children(self))
        return BT_OK;
    bt_retrograde_close(&self->retrograde);
    return BT_END;
}

static bt_status by_retrograde(bt_solver *self, size_t most, bt_error *error)
{
    BT_TRY(analyse(self, most, error));
    self->analysed_bytes += self->retrograde.peak_bytes;
    return BT_OK;
}

/* --- The learning search --- */

/* BT_END while the analysis is unfinished. In a game that looks like a tree, it gives way to the
 * table. Otherwise it goes on until it does not fit. */
static bt_status give_analysis_a_turn(bt_solver *self, uint64_t work, bt_error *error)
{
    static const uint64_t SHARES[] = {
        [BT_SHAPE_TREE] = 1, [BT_SHAPE_FEW_CYCLES] = 32, [BT_SHAPE_CYCLES] = 512};
    const bt_state_graph *graph = &self->retrograde.graph;
    bt_game_shape shape = bt_learning_mtd_shape(&self->learning);
    self->analyses &= shape != BT_SHAPE_TREE || graph->bytes < self->progress.settings.memory / 8;
    if (!self->analyses) {
        bt_retrograde_close(&self->retrograde);
        return BT_END;
    }
    self->analysis_work += work * SHARES[shape] / 64;
    if (self->analysis_work < graph->edge_count + LEAST_TURN)
        return BT_END;
    size_t moves = 1 + (graph->edge_count + self->children.count) / (graph->expanded + 1);
    uint64_t more = 1 + (self->analysis_work - graph->edge_count) / moves;
    bt_status status = by_retrograde(self, bt_min(graph->expanded + more, SIZE_MAX), error);
    BT_TRY(bt_game_fault(&self->game, error));
    self->analyses = status != BT_OUT_OF_MEMORY;
    return self->analyses ? status : BT_END;
}

/* BT_LIMIT_REACHED if the analysis has answered for the root instead. */
static bt_status search_in_turns(bt_solver *self, const bt_word *position, bt_proof *proof,
                                 bt_error *error)
{
    bt_learning_mtd *search = &self->learning;
    bt_status status =
        bt_learning_mtd_begin(search, position, self->question.value_only, &self->progress, error);
    search->proof.move = proof->move;
    for (bool open = status == BT_OK; open; open = status == BT_END) {
        uint64_t work = 0;
        status = bt_learning_mtd_advance(search, &work, error);
        if (status == BT_END && (status = give_analysis_a_turn(self, work, error)) == BT_OK)
            return BT_LIMIT_REACHED;
    }
    *proof = search->proof;
    return status;
}

/* A search that runs out of memory leaves it all to the analysis. */
static bt_status by_learning(bt_solver *self, bt_error *error)
{
    bt_mtd_close(&self->search);
    self->analyses = self->method == BT_METHOD_ANY;
    self->analysis_work = 0;
    bt_status status = by_search(self, search_in_turns, error);
    BT_TRY(bt_game_fault(&self->game, error));
    if (status != BT_OUT_OF_MEMORY || !self->analyses)
        return status == BT_LIMIT_REACHED ? BT_OK : status;
    bt_learning_mtd_close(&self->learning);
    return by_retrograde(self, SIZE_MAX, error);
}

/* --- Choosing --- */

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
    BT_TRY(self->game.hints.sweep->score(self->game.rules, self->root, &self->children,
                                         self->question.value_only, &self->progress, self->scores,
                                         error));
    for (self->rated = 0; self->rated < self->children.count; self->rated++)
        self->ratings[self->rated] = bt_rating_from_score(self->scores[self->rated], 1);
    return BT_OK;
}

static bt_status by_search_or_sweep(bt_solver *self, bt_error *error)
{
    bt_sweep_cost cost =
        self->game.hints.sweep->cost(self->game.rules, self->root, self->question.value_only);
    bool fits = cost.bytes <= self->progress.settings.memory;
    if (self->method == BT_METHOD_SWEEP)
        return by_sweep(self, cost, error);
    uint64_t effort = fits ? bt_max(cost.effort / SWEEP_FRACTION, QUICK_EFFORT) : LAST_EFFORT;
    bt_status status = by_hints(self, effort, error);
    return status == BT_END || status == BT_OUT_OF_MEMORY ? by_sweep(self, cost, error) : status;
}

static bt_status by_any_method(bt_solver *self, bt_error *error)
{
    bt_method method = self->method;
    if (method == BT_METHOD_SWEEP && !self->game.hints.sweep)
        return bt_fail(error, BT_BAD_INPUT, "that method does not apply to this game");
    if (bt_retrograde_is_paused(&self->retrograde) || method == BT_METHOD_SEARCH ||
        method == BT_METHOD_SWEEP)
        bt_retrograde_close(&self->retrograde);
    bt_status status = look_up_children(self) ? BT_OK : by_extension(self, error);
    if (status != BT_END)
        return status;
    if (method == BT_METHOD_RETROGRADE)
        return by_retrograde(self, SIZE_MAX, error);
    if (self->game.hints.sweep && method != BT_METHOD_SEARCH)
        return by_search_or_sweep(self, error);
    return bt_mtd_applies(&self->game, self->root) ? by_hints(self, UINT64_MAX, error)
                                                   : by_learning(self, error);
}

/* --- The answer --- */

static void take_children(bt_solver *self)
{
    bt_proof best = {.range.low = INT64_MIN, .moved = true};
    for (size_t i = 0; i < self->rated; i++) {
        bt_rating rating = bt_rating_back(self->ratings[i], self->children.again[i]);
        if (self->question.each_move) {
            self->moves[i] = (bt_scored_move){
                .move = self->children.moves[i],
                .outcome = bt_rating_outcome(&self->game, rating, self->question.value_only)};
            self->margins[i] = bt_rating_margin(rating);
        }
        if (rating > best.range.low) {
            best.range.low = rating;
            best.move = self->children.moves[i];
        }
    }
    best.range.high = self->rated == self->children.count ? best.range.low : self->proof.range.high;
    self->proof = best;
}

/* With `value_only` a child's rating is only a bound, so nothing but the root's sign is kept. */
static bt_answer answer_of(bt_solver *self, bool whole)
{
    if (self->rated)
        take_children(self);
    bt_rating_range known = self->proof.range, all = bt_rating_range_of(&self->game);
    if (self->rated && self->question.value_only)
        known = (bt_rating_range){.low = known.low < 0 ? all.low : bt_rating_sign(known.low),
                                  .high = known.high > 0 ? all.high : bt_rating_sign(known.high)};
    bool exact = known.low == known.high && !self->question.value_only,
         lists = whole && self->question.each_move;
    bt_answer made = {.outcome = {.value = BT_UNDECIDED, .plies = -1},
                      .finished = !self->children.count,
                      .best = self->proof.move,
                      .move_count = lists ? self->children.count : 0,
                      .moves = lists ? self->moves : NULL,
                      .visited = self->progress.done};
    if (bt_rating_sign(known.low) == bt_rating_sign(known.high))
        made.outcome = bt_rating_outcome(
            &self->game, exact ? known.low : bt_rating_of(bt_rating_sign(known.low)), !exact);
    made.least_margin = bt_rating_margin(known.low);
    made.most_margin = bt_rating_margin(known.high);
    made.margins = lists ? self->margins : NULL;
    return made;
}

static bt_status solve(bt_solver *self, bt_error *error)
{
    bt_rating_range *known = &self->proof.range;
    bt_children_fill(&self->children, &self->game, self->root);
    self->rated = 0;
    self->proof = (bt_proof){.range = bt_rating_range_of(&self->game),
                             .move = self->children.count ? self->children.moves[0] : 0};
    BT_TRY(bt_progress_poll(&self->progress, error));
    if (self->children.count)
        return by_any_method(self, error);
    BT_TRY(bt_game_final_rating(&self->game, self->root, &known->low, error));
    known->high = known->low;
    return BT_OK;
}

bt_status bt_solver_solve(bt_solver *solver, const bt_word *position, const bt_question *question,
                          bt_run *run, bt_answer *answer, bt_error *error)
{
    const bt_game *game = &solver->game;
    *answer = (bt_answer){.outcome = {.value = BT_UNDECIDED, .plies = -1}};
    answer->most_margin = bt_rating_margin(bt_rating_range_of(game).high);
    answer->least_margin = -answer->most_margin;
    BT_TRY(BT_CHECK_RESERVED(bt_question, question, error));
    solver->question = question ? *question : (bt_question){0};
    bt_game_progress_start(game, &solver->progress, run);
    if (position)
        bt_words_copy(solver->root, position, game->words);
    else
        game->start(game->rules, solver->root);
    bt_status status = solve(solver, error);
    BT_TRY(bt_game_fault(game, error));
    if (status != BT_BAD_INPUT && status != BT_SYSTEM_ERROR)
        *answer = answer_of(solver, status == BT_OK);
    return status;
}

/* --- A line of perfect play --- */

typedef struct line_question {
    bt_solver *solver;
    bt_question question;
    bt_run *run;
} line_question;

static bt_status answer_for_line(void *context, const bt_word *position, bt_answer *answer,
                                 bt_error *error)
{
    const line_question *self = context;
    return bt_solver_solve(self->solver, position, &self->question, self->run, answer, error);
}

/* A move that only keeps a win may go round for ever. The quickest never does, and neither does the
 * move that retrograde analysis gives for a margin. */
bt_status bt_solver_line(bt_solver *solver, const bt_word *position, const bt_question *question,
                         bt_run *run, const bt_move **moves, size_t *length, bt_error *error)
{
    *moves = NULL;
    *length = 0;
    BT_TRY(BT_CHECK_RESERVED(bt_question, question, error));
    line_question asked = {
        .solver = solver, .question.value_only = question && question->value_only, .run = run};
    bt_method method = solver->method;
    bt_status status =
        bt_game_line_play(&solver->line, &solver->game, position, answer_for_line, &asked, error);
    if (status == BT_END) {
        asked.question.value_only = false;
        solver->method = solver->game.score ? BT_METHOD_RETROGRADE : method;
        status = bt_game_line_play(&solver->line, &solver->game, position, answer_for_line, &asked,
                                   error);
        solver->method = method;
    }
    BT_TRY(status == BT_END
               ? bt_fail(error, BT_BAD_INPUT, "the game's moves differ from call to call")
               : status);
    *moves = solver->line.moves;
    *length = solver->line.length;
    return BT_OK;
}
