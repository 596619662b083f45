/*
 * The verbs `count`, `list`, `sample` and `solve`, each written once
 * for every problem.
 */
#include "cli/verbs/problem.h"

#include "base/array.h"
#include "base/fail.h"
#include "cli/progress_bar.h"
#include "cli/verbs/answer_figure.h"
#include "cli/verbs/count.h"
#include "cli/verbs/count_table.h"
#include "cli/verbs/unit_count.h"
#include "search/cost.h"
#include "view/model/narrate.h"

#include <assert.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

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
        output_remark("no solution exists%s",
                      self->options->given & COST_LIMITS ? " within the limits on its cost" : "");
}

static bt_status count_solutions(command_context *self, bt_count *total, bt_error *error)
{
    return self->opened.methods->count(&self->opened, self->run, total, error);
}

bt_status problem_count(command_context *self, bt_error *error)
{
    option_set given = self->options->given;
    if (given & WITH(SHOW) && !(given & WITH(EACH_OPTION)))
        return bt_fail(error, BT_BAD_INPUT,
                       "a count has options to --show only with --each-option");
    if (given & WITH(DEPTH) && !(given & WITH(BY_DEPTH)))
        return bt_fail(error, BT_BAD_INPUT, "count takes --depth only with --by-depth");
    BT_TRY(unit_count_is_wanted(self->options) ? count_by_units(self, error)
           : given & TABLE_OPTIONS             ? count_table(self, error)
                                               : answer_count(self, count_solutions, error));
    remark_on_reason(self);
    return BT_OK;
}

static void spell_in_json(command_context *self, const bt_choice *choices, size_t length)
{
    fputs("], \"options\": [", self->out.file);
    for (size_t i = 0; i < length && !self->out.failure; i++) {
        fputs(i ? ", " : "", self->out.file);
        self->subject->spell(self->instance, &self->out, choices[i]);
    }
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
    if (json && self->options->given & WITH(SHOW))
        spell_in_json(self, choices, length);
    if (json && !self->out.failure)
        fprintf(file, "]%s}", more);
    if (!self->out.failure)
        putc_unlocked('\n', file);
    output_note_failure(&self->out);
    funlockfile(file);
}

/* In JSON, the line of a solution has it all. */
static bool is_drawn(const command_context *self)
{
    return self->options->given & WITH(SHOW) && self->out.format != OUTPUT_JSON;
}

/* In CSV, each choice has a row, which starts with the number of its solution. */
static bt_status draw(command_context *self, uint64_t number, const bt_choice *choices,
                      size_t length, bt_error *error)
{
    output *out = &self->out;
    if (out->format == OUTPUT_TEXT) {
        output_print(out, "%s", number > 1 ? "\n" : "");
        return self->subject->draw(self->instance, out, choices, length, error);
    }
    for (size_t i = 0; i < length; i++) {
        output_print(out, "%" PRIu64 ",%" PRId64, number, choices[i]);
        self->subject->spell(self->instance, out, choices[i]);
        output_print(out, "\n");
    }
    if (!length)
        output_print(out, "%" PRIu64 ",\n", number);
    return BT_OK;
}

typedef struct listing {
    command_context *command;
    uint64_t written;
    bt_status status;
    bt_error error;
} listing;

static bool write_solution(void *context, const bt_choice *choices, size_t length)
{
    listing *self = context;
    command_context *command = self->command;
    self->written++;
    if (is_drawn(command))
        self->status = draw(command, self->written, choices, length, &self->error);
    else
        write_line(command, choices, length, "");
    return self->status == BT_OK && !command->out.failure;
}

static bool write_solution_and_cost(void *context, const bt_choice *choices, size_t length,
                                    double cost)
{
    listing *self = context;
    if (!self->command->opened.problem.cost || self->command->out.format != OUTPUT_JSON)
        return write_solution(context, choices, length);
    char more[64];
    snprintf(more, sizeof more, ", \"cost\": %s", bt_cost_format(cost).text);
    write_line(self->command, choices, length, more);
    self->written++;
    return !self->command->out.failure;
}

static bt_status end_listing(const listing *done, bt_status status, bt_error *error)
{
    if (done->status != BT_OK)
        return bt_fail(error, done->status, "%s", done->error.message);
    if (status == BT_OK && !done->written)
        refute(done->command);
    return status == BT_LIMIT_REACHED ? BT_OK : status;
}

bt_status problem_list(command_context *self, bt_error *error)
{
    const bt_subject *subject = &self->opened;
    listing done = {.command = self};
    bt_status status =
        subject->problem.cost && self->out.format == OUTPUT_JSON
            ? subject->methods->list_with_costs(subject, self->run, write_solution_and_cost, &done,
                                                error)
            : subject->methods->list(subject, self->run, write_solution, &done, error);
    return end_listing(&done, status, error);
}

bt_status problem_sample(command_context *self, bt_error *error)
{
    const bt_subject *subject = &self->opened;
    listing done = {.command = self};
    bt_status status =
        subject->methods->sample(subject, bt_max(self->options->limit, 1), context_seed(self),
                                 self->run, write_solution_and_cost, &done, error);
    return end_listing(&done, status == BT_END ? BT_OK : status, error);
}

static void remark_on_cost(const command_context *self, double cost, bool proved)
{
    const char *best = self->opened.problem.goal == BT_GOAL_MAX ? "greatest" : "least";
    if (proved)
        output_remark("cost %s, the %s there is%s", bt_cost_format(cost).text, best,
                      self->options->given & COST_LIMITS ? " within the limits" : "");
    else
        output_remark("cost %s, the best so far, not proved %s", bt_cost_format(cost).text, best);
}

/* Once a budget has ended, the rules may be in no state to draw. */
static bt_status write_best(command_context *self, const bt_solution *best, bool proved,
                            bt_error *error)
{
    bool costed = self->opened.problem.cost, drawn = is_drawn(self);
    char more[160] = "";
    uint64_t nodes = bt_run_nodes(self->run);
    if (costed)
        snprintf(more, sizeof more, ", \"cost\": %s, \"proved\": %s%s",
                 bt_cost_format(best->cost).text, proved ? "true" : "false",
                 proved ? "" : ", \"complete\": false");
    if (nodes)
        sprintf(strchr(more, 0), ", \"nodes\": \"%" PRIu64 "\"", nodes);
    if (drawn) {
        bt_status status = draw(self, 1, best->choices, best->length, proved ? error : NULL);
        if (status != BT_OK && proved)
            return status;
        drawn = status == BT_OK;
    }
    if (!drawn)
        write_line(self, best->choices, best->length, more);
    output_flush(&self->out);
    if (costed && (!proved || self->out.format != OUTPUT_JSON))
        remark_on_cost(self, best->cost, proved);
    return BT_OK;
}

bt_status problem_solve(command_context *self, bt_error *error)
{
    bt_solution best = {0};
    bt_status status = self->opened.methods->solve(&self->opened, self->run, &best, error);
    if (self->out.format == OUTPUT_SVG) {
        bt_status drawn =
            status == BT_OK || status == BT_END ? figure_of_solution(self, &best, error) : BT_OK;
        status = drawn == BT_OK ? status : drawn;
    } else if (status == BT_OK)
        status = write_best(self, &best, true, error);
    else if (best.found && status != BT_BAD_INPUT && status != BT_SYSTEM_ERROR)
        write_best(self, &best, false, error);
    free(best.choices);
    if (status != BT_END)
        return status;
    if (self->out.format == OUTPUT_JSON)
        output_json(&self->out, json_pack("{s:n, s:o*}", "solution", "nodes",
                                          output_json_nodes(bt_run_nodes(self->run))));
    refute(self);
    return BT_OK;
}
