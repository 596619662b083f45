/* The verbs `count`, `list`, `solve` and `check`, each written once for every problem. */
#include "cli/verbs/problem.h"

#include "base/fail.h"
#include "cli/progress_bar.h"
#include "cli/verbs/count.h"
#include "cli/verbs/unit_count.h"
#include "view/model/narrate.h"

#include <assert.h>
#include <stdlib.h>

static bool remark_on_reason(const command_context *self)
{
    bt_phrase reason;
    bool known = self->opened.methods->explain(&self->opened, reason.text, sizeof reason.text);
    if (known)
        output_remark("no solution: %s", reason.text);
    return known;
}

static void refute(command_context *self)
{
    self->refuted = true;
    if (!remark_on_reason(self))
        output_remark("no solution exists");
}

static bt_status count_solutions(command_context *self, bt_count *total, bt_error *error)
{
    return self->opened.methods->count(&self->opened, self->run, total, error);
}

bt_status problem_count(command_context *self, bt_error *error)
{
    BT_TRY(unit_count_is_wanted(self->options) ? count_by_units(self, error)
                                               : answer_count(self, count_solutions, error));
    remark_on_reason(self);
    return BT_OK;
}

/* `more` is any further members of a JSON object. The lock keeps a flush from splitting the line.
 */
static void write_line(command_context *self, const bt_choice *choices, size_t length,
                       const char *more)
{
    FILE *file = self->out.file;
    bool json = self->out.format == OUTPUT_JSON;
    if (self->out.terminal)
        progress_clear();
    flockfile(file);
    if (json)
        fputs("{\"solution\": [", file);
    self->subject->write(self->instance, &self->out, choices, length);
    if (json && !self->out.failure)
        fprintf(file, "]%s}", more);
    if (!self->out.failure)
        putc_unlocked('\n', file);
    output_note_failure(&self->out);
    funlockfile(file);
}

typedef struct listing {
    command_context *command;
    bool any;
    bt_status status;
    bt_error error;
} listing;

static bool write_solution(void *context, const bt_choice *choices, size_t length)
{
    listing *self = context;
    command_context *command = self->command;
    if (command->options->given & WITH(SHOW)) {
        output_print(&command->out, "%s", self->any ? "\n" : "");
        self->status =
            command->subject->draw(command->instance, &command->out, choices, length, &self->error);
    } else {
        write_line(command, choices, length, "");
    }
    self->any = true;
    return self->status == BT_OK && !command->out.failure;
}

bt_status problem_list(command_context *self, bt_error *error)
{
    listing done = {.command = self};
    bt_status status =
        self->opened.methods->list(&self->opened, self->run, write_solution, &done, error);
    if (done.status != BT_OK)
        return bt_fail(error, done.status, "%s", done.error.message);
    if (status == BT_OK && !done.any)
        refute(self);
    return status == BT_LIMIT_REACHED ? BT_OK : status;
}

/* The fewest digits that read back as the same number. */
static void write_cost(double cost, char *text, size_t size)
{
    snprintf(text, size,
             cost > -1e16 && cost < 1e16 && cost == (double)(int64_t)cost ? "%.0f" : "%.15g",
             cost + 0.0);
    if (strtod(text, NULL) != cost)
        snprintf(text, size, "%.17g", cost);
}

/* Once a budget has ended, the rules may be in no state to draw. */
static bt_status write_best(command_context *self, const bt_solution *best, bool proved,
                            bt_error *error)
{
    bool costed = self->opened.problem.cost, drawn = self->options->given & WITH(SHOW);
    char cost[32], more[96] = "";
    write_cost(best->cost, cost, sizeof cost);
    if (costed)
        snprintf(more, sizeof more, ", \"cost\": %s, \"proved\": %s%s", cost,
                 proved ? "true" : "false", proved ? "" : ", \"complete\": false");
    if (drawn) {
        bt_status status = self->subject->draw(self->instance, &self->out, best->choices,
                                               best->length, proved ? error : NULL);
        if (status != BT_OK && proved)
            return status;
        drawn = status == BT_OK;
    }
    if (!drawn)
        write_line(self, best->choices, best->length, more);
    output_flush(&self->out);
    if (costed && (!proved || self->out.format != OUTPUT_JSON))
        output_remark("cost %s, %s", cost,
                      proved ? "the least there is" : "the best so far, not proved least");
    return BT_OK;
}

bt_status problem_solve(command_context *self, bt_error *error)
{
    bt_solution best = {0};
    bt_status status = self->opened.methods->solve(&self->opened, self->run, &best, error);
    if (status == BT_OK)
        status = write_best(self, &best, true, error);
    else if (best.found && status != BT_BAD_INPUT && status != BT_SYSTEM_ERROR)
        write_best(self, &best, false, error);
    free(best.choices);
    if (status != BT_END)
        return status;
    if (self->out.format == OUTPUT_JSON)
        output_json(&self->out, json_pack("{s:n}", "solution"));
    refute(self);
    return BT_OK;
}

bt_status problem_check(command_context *self, bt_error *error)
{
    assert(self->subject->check);
    return self->subject->check(self->options, &self->out, &self->refuted, error);
}
