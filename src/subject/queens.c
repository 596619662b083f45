/* A board of queens as a subject: each method calls the queens solver. It also puts a board's
 * faults into words. */
#include "subject/queens.h"

#include "base/fail.h"
#include "queens/count.h"

#include <backtrack/drawing.h>

#include <assert.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static bt_status count(const bt_subject *subject, bt_run *run, bt_count *total, bt_error *error)
{
    const bt_queens_instance *self = subject->instance;
    return bt_queens_count(self->board, &self->options, run, total, error);
}

static bt_status list(const bt_subject *subject, bt_run *run, bt_solution_visit *visit,
                      void *context, bt_error *error)
{
    const bt_queens_instance *self = subject->instance;
    return bt_queens_list(self->board, &self->options, run, visit, context, error);
}

static bt_status solve(const bt_subject *subject, bt_run *run, bt_solution *solution,
                       bt_error *error)
{
    const bt_queens_instance *self = subject->instance;
    size_t size = (size_t)bt_queens_size(self->board), bytes = (size + 1) * sizeof(bt_choice);
    if (bytes > bt_run_memory(run))
        return bt_fail_budget(error, bytes);
    *solution = (bt_solution){.choices = malloc(bytes), .length = size};
    if (!solution->choices)
        return bt_fail_memory(error);
    BT_TRY(bt_queens_solve(self->board, &self->options, run, solution->choices, error));
    solution->found = true;
    return BT_OK;
}

static bt_status sample(const bt_subject *subject, uint64_t samples, uint64_t seed, bt_run *run,
                        bt_costed_visit *visit, void *context, bt_error *error)
{
    const bt_queens_instance *self = subject->instance;
    return bt_queens_sample(self->board, &self->options, samples, seed, run, visit, context, error);
}

static bt_status estimate(const bt_subject *subject, const bt_probing *probing, bt_run *run,
                          bt_estimate *made, bt_error *error)
{
    const bt_queens_instance *self = subject->instance;
    return bt_queens_estimate(self->board, &self->options, probing, run, made, error);
}

static bt_status cut(const bt_subject *subject, const char *scheme, uint64_t wanted, bt_run *run,
                     bt_units **units, bt_error *error)
{
    const bt_queens_instance *self = subject->instance;
    return bt_queens_cut(self->board, &self->options, (bt_scheme_request){scheme, self->whole},
                         wanted, run, units, error);
}

void bt_queens_describe(const bt_queens_fault *fault, bool from_zero, char *text, size_t size)
{
    assert(fault->kind != BT_QUEENS_NO_FAULT);
    int shift = from_zero ? -1 : 0;
    if (fault->kind == BT_QUEENS_EMPTY_ROW)
        snprintf(text, size, "row %d has no queen", fault->row);
    else if (fault->kind == BT_QUEENS_BLOCKED)
        snprintf(text, size, "the queen at row %d, column %d stands on a blocked square",
                 fault->row, fault->column + shift);
    else
        snprintf(
            text, size,
            "the queens at row %d, column %d and row %d, column %d attack each other along a %s",
            fault->row, fault->column + shift, fault->other_row, fault->other_column + shift,
            fault->kind == BT_QUEENS_SAME_ROW      ? "row"
            : fault->kind == BT_QUEENS_SAME_COLUMN ? "column"
                                                   : "diagonal");
}

static bool explain(const bt_subject *subject, char *text, size_t size)
{
    const bt_queens_instance *self = subject->instance;
    bt_queens_fault fault;
    if (bt_queens_check(self->board, &fault, NULL) != BT_OK || fault.kind == BT_QUEENS_NO_FAULT ||
        fault.kind == BT_QUEENS_EMPTY_ROW)
        return false;
    bt_queens_describe(&fault, self->from_zero, text, size);
    return true;
}

static const bt_subject_methods METHODS = {.count = count,
                                           .list = list,
                                           .solve = solve,
                                           .sample = sample,
                                           .estimate = estimate,
                                           .units = cut,
                                           .explain = explain};

static const char *name_from_zero(const void *rules, bt_choice column, char *text)
{
    (void)rules;
    snprintf(text, BT_TEXT_SIZE, "%" PRId64, column - 1);
    return text;
}

static bt_status draw_from_zero(void *state, const bt_choice *rejected, bt_drawing *drawing,
                                bt_error *error)
{
    bt_status status = bt_queens_problem(NULL).text.draw(state, rejected, drawing, error);
    bt_drawing_number_columns(drawing, 0, 1);
    return status;
}

bt_subject bt_queens_subject(bt_queens_instance *instance)
{
    bt_subject made = {.methods = &METHODS,
                       .instance = instance,
                       .problem = bt_queens_problem(instance->board),
                       .commentary.forms = bt_queens_forms[instance->from_zero],
                       .tries_per_second = 60e6,
                       .has_schemes = true};
    if (instance->from_zero) {
        made.problem.text.name = name_from_zero;
        made.problem.text.draw = draw_from_zero;
    }
    return made;
}
