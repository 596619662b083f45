/* Keeps a state in line with a stack of choices or moves, lazily. Following a step only notes the
 * choices that are wanted. Settling then undoes the levels that have changed, and applies the
 * wanted ones in their place. */
#include "view/model/replay.h"

#include "base/array.h"

#include <assert.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

bt_status bt_view_fault(const bt_view *shown, bt_error *error)
{
    return shown->problem ? bt_problem_fault(shown->problem, error)
                          : bt_game_fault(shown->game, error);
}

bt_status bt_replay_open(bt_replay *self, const bt_view *shown, bt_error *error)
{
    *self = (bt_replay){.shown = shown, .drawing = bt_drawing_new(), .earlier = bt_drawing_new()};
    if (!self->drawing || !self->earlier)
        return bt_fail_memory(error);
    if (shown->problem) {
        bt_restriction_init(&self->simple_paths, shown->problem, bt_restriction_defaults(SIZE_MAX));
        return bt_state_open(&self->state, &self->simple_paths.problem, error);
    }
    BT_TRY(BT_RESERVE(self->positions, self->positions_capacity, shown->game->words, error));
    memcpy(self->positions, shown->position, shown->game->words * sizeof(bt_word));
    return BT_OK;
}

void bt_replay_close(bt_replay *self)
{
    for (; self->state.started && self->applied; self->applied--)
        bt_state_undo(&self->state, self->levels[self->applied].applied);
    bt_state_close(&self->state);
    bt_restriction_close(&self->simple_paths);
    bt_drawing_free(self->drawing);
    bt_drawing_free(self->earlier);
    free(self->levels);
    free(self->positions);
}

static void cut_to(bt_replay *self, size_t height)
{
    assert(height <= self->height);
    self->height = height;
    self->agreeing = bt_min(self->agreeing, height);
}

bt_status bt_replay_set(bt_replay *self, size_t depth, bt_choice choice, bt_error *error)
{
    BT_TRY(BT_RESERVE(self->levels, self->levels_capacity, depth + 1, error));
    cut_to(self, depth - (depth > 0));
    self->height = depth;
    self->levels[depth].wanted = choice;
    return BT_OK;
}

bt_status bt_replay_follow(bt_replay *self, const bt_step *next, bt_error *error)
{
    if (bt_step_is_try(next))
        return bt_replay_set(self, next->depth, next->choice, error);
    cut_to(self, bt_step_height(next));
    return BT_OK;
}

bt_status bt_replay_take_back(bt_replay *self, const bt_step *last, bt_error *error)
{
    if (last->kind == BT_STEP_SHIFT || last->kind == BT_STEP_POP)
        return bt_replay_set(self, last->depth, last->former, error);
    cut_to(self, last->depth - (last->kind == BT_STEP_PUSH));
    return BT_OK;
}

static bt_word *position_at(const bt_replay *self, size_t depth)
{
    assert(depth <= self->applied + 1);
    return self->positions + depth * self->shown->game->words;
}

static bt_status make_move(bt_replay *self, bt_choice move, bt_error *error)
{
    const bt_game *game = self->shown->game;
    BT_TRY(BT_RESERVE(self->positions, self->positions_capacity, (self->applied + 2) * game->words,
                      error));
    game->apply(game->rules, position_at(self, self->applied), (bt_move)move,
                position_at(self, self->applied + 1));
    return BT_OK;
}

static bt_status make_choice(bt_replay *self, bt_choice choice, bt_error *error)
{
    const bt_problem *problem = &self->state.problem;
    bt_verdict verdict;
    BT_TRY(bt_state_apply(&self->state, choice, &verdict, error));
    self->rejected = !verdict.legal;
    if (self->rejected && self->applied + 1 < self->height)
        return bt_problem_fail_replay(problem, self->applied, error);
    if (self->rejected && problem->text.object)
        problem->text.object(self->state.own, choice, self->reason);
    return BT_OK;
}

/* Leaves the state at the first `height` wanted levels. */
static bt_status reach(bt_replay *self, size_t height, bt_error *error)
{
    assert(height <= self->height && self->agreeing <= self->applied);
    const bt_problem *problem = self->shown->problem;
    for (self->agreeing = bt_min(self->agreeing, height); self->applied > self->agreeing;
         self->applied--)
        if (problem)
            bt_state_undo(&self->state, self->levels[self->applied].applied);
    self->rejected = false;
    self->reason[0] = '\0';
    while (self->applied < height && !self->rejected) {
        bt_replay_level *next = &self->levels[self->applied + 1];
        next->applied = next->wanted;
        BT_TRY((problem ? make_choice : make_move)(self, next->wanted, error));
        self->agreeing = self->applied += !self->rejected;
    }
    return bt_view_fault(self->shown, error);
}

bt_status bt_replay_settle(bt_replay *self, bt_error *error)
{
    return reach(self, self->height, error);
}

static bt_status draw_at(bt_replay *self, size_t height, bt_drawing *drawing, bt_error *error)
{
    const bt_problem *problem = &self->state.problem;
    const bt_game *game = self->shown->game;
    BT_TRY(reach(self, height, error));
    if (problem->text.draw)
        BT_TRY(problem->text.draw(
            self->state.own, self->rejected ? &self->levels[height].wanted : NULL, drawing, error));
    else if (game && game->text.draw)
        game->text.draw(game->rules, position_at(self, height), drawing);
    else if (game)
        bt_drawing_lines(drawing, bt_replay_position(self));
    BT_TRY(bt_view_fault(self->shown, error));
    return bt_drawing_status(drawing, error);
}

bt_status bt_replay_draw(bt_replay *self, bt_error *error)
{
    bt_drawing_grid(self->earlier, 0, 0);
    bt_drawing_grid(self->drawing, 0, 0);
    if (self->height)
        BT_TRY(draw_at(self, self->height - 1, self->earlier, error));
    return draw_at(self, self->height, self->drawing, error);
}

const char *bt_replay_name(bt_replay *self, size_t depth, bt_choice choice)
{
    const bt_problem *problem = self->shown->problem;
    const bt_game *game = self->shown->game;
    const char *name = self->name;
    if (problem)
        name = problem->text.name ? problem->text.name(problem->rules, choice, self->name) : NULL;
    else
        bt_game_name_move(game, position_at(self, depth - 1), (bt_move)choice, self->name);
    if (!name)
        snprintf(self->name, sizeof self->name, "%" PRId64, choice);
    return name ? name : self->name;
}

const char *bt_replay_position(bt_replay *self)
{
    bt_game_format(self->shown->game, position_at(self, self->applied), self->name);
    return self->name;
}

const char *bt_view_player_name(const bt_game *game, int player)
{
    const char *name = game->text.players[player - 1];
    return name ? name : player == 1 ? "Player 1" : "Player 2";
}

const char *bt_replay_mover(const bt_replay *self, size_t depth)
{
    const bt_game *game = self->shown->game;
    return bt_view_player_name(game, bt_view_mover(game, position_at(self, depth), depth));
}
