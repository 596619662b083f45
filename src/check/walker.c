/* Calls the rules as a search would, and asks after each call whether they have failed. */
#include "check/walker.h"

#include "search/stack.h"

#include <stdlib.h>

bt_status bt_walker_open(bt_walker *self, bt_inquiry *inquiry, const bt_problem *problem,
                         bt_error *error)
{
    *self = (bt_walker){.inquiry = inquiry};
    bt_inquiry_cut(inquiry, 0);
    return bt_state_open(&self->state, problem, error);
}

void bt_walker_close(bt_walker *self)
{
    bt_state_close(&self->state);
    free(self->offered.items);
}

bt_status bt_walker_ask(bt_walker *self, bt_answers *answers, bt_error *error)
{
    const bt_problem *problem = &self->state.problem;
    *answers = (bt_answers){.solved = bt_state_solved(&self->state)};
    if (problem->cost && (answers->solved || problem->subproblem))
        BT_TRY(bt_state_cost(&self->state, &answers->cost, error));
    self->offered.length = 0;
    BT_TRY(bt_state_choices(&self->state, &self->offered, error));
    answers->choices = bt_task_signature(self->offered.items, self->offered.length);
    return bt_problem_fault(problem, error);
}

bt_status bt_walker_try(bt_walker *self, bt_choice choice, bool *legal, bt_error *error)
{
    bt_verdict verdict;
    BT_TRY(bt_inquiry_push(self->inquiry, choice, error));
    BT_TRY(bt_state_apply(&self->state, choice, &verdict, error));
    BT_TRY(bt_problem_fault(&self->state.problem, error));
    *legal = verdict.legal;
    bt_inquiry_cut(self->inquiry, self->inquiry->path.length - !verdict.legal);
    return BT_OK;
}

bt_status bt_walker_take(bt_walker *self, bt_choice choice, bool *legal, bt_error *error)
{
    *legal = false;
    for (size_t i = 0; i < self->offered.length; i++)
        if (self->offered.items[i] == choice)
            return bt_walker_try(self, choice, legal, error);
    return BT_OK;
}

bt_status bt_walker_undo(bt_walker *self, bt_error *error)
{
    const bt_choices *path = &self->inquiry->path;
    assert(path->length > 0);
    bt_state_undo(&self->state, path->items[path->length - 1]);
    BT_TRY(bt_problem_fault(&self->state.problem, error));
    bt_inquiry_cut(self->inquiry, path->length - 1);
    return BT_OK;
}

bool bt_cost_differs(double cost, double other, double size)
{
    if (bt_cost_is_whole(cost) && bt_cost_is_whole(other))
        return cost != other;
    return cost != other && !(fabs(cost - other) <= 1e-9 * (1 + size));
}

const char *bt_answers_difference(const bt_answers *one, const bt_answers *other, double size)
{
    return one->solved != other->solved                    ? "whether it is solved"
           : one->choices != other->choices                ? "its choices"
           : bt_cost_differs(one->cost, other->cost, size) ? "its cost"
                                                           : NULL;
}
