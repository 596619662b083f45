/* Translates the events of a problem's search or of a game's recursion into steps of one form, and
 * counts tries and solutions. */
#include "view/model/stepper.h"

#include "base/array.h"
#include "game/recursion.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>

enum { STEPS_PER_POLL = 4 };

int bt_view_mover(const bt_game *game, const bt_word *position, size_t depth)
{
    return game->turn ? game->turn(game->rules, position) : 1 + (int)(depth % 2);
}

bt_status bt_stepper_open(bt_stepper *self, const bt_view *shown, bt_error *error)
{
    assert(!shown->problem != !shown->game);
    *self = (bt_stepper){.shown = shown};
    bt_progress_start(&self->progress, shown->run);
    self->now.cost = self->now.bound = self->now.best = NAN;
    if (shown->problem)
        return bt_problem_steps_new(shown, self->progress.settings.memory / 2, &self->search,
                                    &self->now, error);
    BT_TRY(
        bt_recursion_new(shown->game, shown->position, !shown->each_move, &self->recursion, error));
    bt_recursion_limit_depth(self->recursion, shown->depth);
    bt_recursion_limit_memory(self->recursion, self->progress.settings.memory / 2);
    if (shown->remember)
        BT_TRY(bt_recursion_remember(self->recursion, self->progress.settings.memory / 4, error));
    if (shown->solves_leaves)
        BT_TRY(bt_recursion_solve_leaves(self->recursion, shown->run, error));
    self->now.mover = bt_view_mover(shown->game, shown->position, 0);
    return BT_OK;
}

void bt_stepper_close(bt_stepper *self)
{
    bt_problem_steps_free(self->search);
    bt_recursion_free(self->recursion);
    free(self->stack);
}

static bt_status step_recursion(bt_stepper *self, bt_step *next, bt_error *error)
{
    static const bt_step_kind KINDS[] = {BT_STEP_PUSH, BT_STEP_SHIFT, BT_STEP_POP, BT_STEP_VALUE,
                                         BT_STEP_END};
    const bt_game_event *event;
    BT_TRY(bt_recursion_step(self->recursion, &event, error));
    *next = (bt_step){.kind = KINDS[event->kind],
                      .depth = event->depth,
                      .choice = event->move,
                      .verdict.legal = true,
                      .outcome = event->outcome,
                      .margin = event->margin,
                      .provisional = event->provisional,
                      .at_limit = bt_recursion_has_solved(self->recursion),
                      .recalled = bt_recursion_has_recalled(self->recursion),
                      .cost = NAN,
                      .bound = NAN,
                      .best = NAN};
    next->filled = bt_step_height(next);
    next->mover = bt_view_mover(self->shown->game, event->position, next->filled);
    return BT_OK;
}

bt_status bt_stepper_next(bt_stepper *self, bt_error *error)
{
    bt_step next;
    if (++self->progress.done % STEPS_PER_POLL == 0)
        BT_TRY(bt_progress_poll(&self->progress, error));
    BT_TRY(self->search ? bt_problem_steps_next(self->search, &self->now, &next, error)
                        : step_recursion(self, &next, error));
    assert(next.filled <= next.depth && next.depth <= bt_step_height(&self->now) + 1);
    next.tries = self->now.tries + bt_step_is_try(&next);
    next.solutions = self->now.solutions + (next.kind == BT_STEP_SOLUTION);
    BT_TRY(BT_RESERVE(self->stack, self->stack_capacity, next.depth + 1, error));
    if (next.kind == BT_STEP_SHIFT || next.kind == BT_STEP_POP)
        next.former = self->stack[next.depth];
    if (bt_step_is_try(&next))
        self->stack[next.depth] = next.choice;
    self->now = next;
    return BT_OK;
}
