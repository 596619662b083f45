/* The verbs on a problem, each written once for all of them. */
#include "cli/verbs.h"

#include "base/fail.h"

static bt_status count_solutions(errand *self, bt_count *total, bt_error *error)
{
    return self->subject->count(self->instance, self->run, total, error);
}

bt_status problem_count(errand *self, bt_error *error)
{
    char reason[200];
    BT_TRY(answer_count(self, count_solutions, error));
    if (self->subject->explain(self->instance, reason, sizeof reason))
        output_remark("no solution: %s", reason);
    return BT_OK;
}

static bool write_solution(void *context, const bt_choice *choices, size_t length)
{
    errand *self = context;
    self->refuted = false;
    return self->subject->write(self->instance, &self->out, choices, length);
}

static void remark_on_no_solution(const errand *self)
{
    char reason[200];
    if (self->subject->explain(self->instance, reason, sizeof reason))
        output_remark("no solution: %s", reason);
    else
        output_remark("no solution exists");
}

bt_status problem_list(errand *self, bt_error *error)
{
    self->refuted = true;
    bt_status status = self->subject->list(self->instance, self->run, write_solution, self, error);
    if (status == BT_OK && self->refuted)
        remark_on_no_solution(self);
    return status == BT_LIMIT_REACHED ? BT_OK : status;
}

bt_status problem_solve(errand *self, bt_error *error)
{
    self->refuted = true;
    BT_TRY(self->subject->solve(self->instance, self->run, write_solution, self, error));
    if (self->refuted && self->out.format == OUTPUT_JSON)
        output_json(&self->out, json_pack("{s:n}", "solution"));
    if (self->refuted)
        remark_on_no_solution(self);
    return BT_OK;
}

bt_status problem_check(errand *self, bt_error *error)
{
    return self->subject->check(self->asked, &self->out, &self->refuted, error);
}
