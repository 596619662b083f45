/* Calls the rules as a search would, and asks after each call whether they have failed. */
#include "check/walker.h"

#include "base/hash.h"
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

bt_status bt_walker_key(const bt_walker *self, bt_key *key, bt_error *error)
{
    *key = (bt_key){0};
    if (self->state.problem.subproblem)
        return bt_state_subproblem(&self->state, key, error);
    return self->state.problem.key ? bt_state_key(&self->state, key, error) : BT_OK;
}

double bt_walker_choice_bound(const bt_walker *self, bt_choice choice)
{
    const bt_problem *problem = &self->state.problem;
    return problem->choice_bound && problem->bound
               ? bt_bound_orient(problem->goal, problem->choice_bound(self->state.own, choice))
               : -INFINITY;
}

static bt_status ask_claim(const bt_walker *self, bt_answers *answers, bt_error *error)
{
    bt_key key = {0};
    answers->watched = self->inquiry->watched;
    if (answers->watched == BT_CLAIM_BOUND)
        return bt_state_bound(&self->state, &answers->claim, error);
    for (size_t i = 0; answers->watched == BT_CLAIM_CHOICE_BOUND && i < self->offered.length; i++) {
        double bound = bt_walker_choice_bound(self, self->offered.items[i]);
        answers->claim += isfinite(bound) ? bound : 0;
    }
    if (answers->watched == BT_CLAIM_KEY)
        BT_TRY(bt_walker_key(self, &key, error));
    if (key.bytes)
        answers->claim = (uint32_t)bt_hash_bytes(key.bytes, key.length);
    return BT_OK;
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
    BT_TRY(ask_claim(self, answers, error));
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
    static const char *const CLAIMS[] = {[BT_CLAIM_BOUND] = "its bound",
                                         [BT_CLAIM_CHOICE_BOUND] = "the bounds of its choices",
                                         [BT_CLAIM_KEY] = "its key or subproblem"};
    return one->solved != other->solved                      ? "whether it is solved"
           : one->choices != other->choices                  ? "its choices"
           : bt_cost_differs(one->cost, other->cost, size)   ? "its cost"
           : bt_cost_differs(one->claim, other->claim, size) ? CLAIMS[one->watched]
                                                             : NULL;
}
