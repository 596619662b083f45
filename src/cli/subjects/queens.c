/* The queens subject. */
#include "cli/subject.h"

#include "base/fail.h"
#include "cli/subjects/devices.h"
#include "cli/subjects/queens_input.h"
#include "cli/subjects/queens_text.h"
#include "cli/subjects/queens_view.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct queens {
    const command_options *given;
    bt_queens *board;
    bt_devices *devices;
    bt_queens_options options;
} queens;

static int column_shift(const command_options *options)
{
    return options->format.from_zero ? -1 : 0;
}

static void close_queens(void *instance)
{
    queens *self = instance;
    bt_queens_free(self->board);
    bt_devices_free(self->devices);
    free(self);
}

/* Whether a kernel or a device has any part in the count shows only once the board is read. */
static bt_status open_engines(queens *self, bt_run *run, bt_error *error)
{
    const command_options *options = self->given;
    bool joined;
    BT_TRY(bt_queens_is_joined(self->board, &self->options, run, &joined, error));
    if (options->given & DEVICE_OPTIONS)
        BT_TRY(devices_open(options, joined, run, &self->devices, error));
    self->options.devices = self->devices;
    self->options.with_cpus = options->given & WITH(THREADS);
    if (!joined)
        output_remark("kernels and devices only join half-boards, and this count is a search; it "
                      "runs on CPUs");
    return BT_OK;
}

static bt_status open_queens(const command_options *options, bt_run *run, void **instance,
                             bt_error *error)
{
    queens *self = *instance = malloc(sizeof *self);
    if (!self)
        return bt_fail_memory(error);
    *self = (queens){.given = options,
                     .options = {options->given & WITH(UNIQUE), options->values[OPTION_KERNEL],
                                 options->given & WITH(SEED), .seed = options->seed}};
    BT_TRY(queens_input_one(options, run, &self->board, error));
    if (options->given & WITH(SHOW) && bt_queens_size(self->board) > BT_QUEENS_SEARCH_MAX)
        return bt_fail(error, BT_BAD_INPUT, "--show draws boards of at most %d; leave it out",
                       BT_QUEENS_SEARCH_MAX);
    return options->given & (DEVICE_OPTIONS | WITH(KERNEL)) ? open_engines(self, run, error)
                                                            : BT_OK;
}

static bt_problem plain_rules(void *instance)
{
    const queens *self = instance;
    return queens_view(self->board, self->given->format.from_zero);
}

static bt_status count(void *instance, bt_run *run, bt_count *total, bt_error *error)
{
    const queens *self = instance;
    return bt_queens_count(self->board, &self->options, run, total, error);
}

static bt_status list(void *instance, bt_run *run, bt_solution_visit *visit, void *context,
                      bt_error *error)
{
    const queens *self = instance;
    return bt_queens_list(self->board, &self->options, run, visit, context, error);
}

static bt_status solve(void *instance, bt_run *run, bt_solution *solution, bt_error *error)
{
    const queens *self = instance;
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

static bt_status estimate(void *instance, const bt_probing *probing, bt_run *run, bt_estimate *made,
                          bt_error *error)
{
    const queens *self = instance;
    return bt_queens_estimate(self->board, &self->options, probing, run, made, error);
}

static bt_status cut(void *instance, uint64_t wanted, bt_run *run, bt_units **units,
                     bt_error *error)
{
    const queens *self = instance;
    return bt_queens_units(self->board, &self->options, wanted, run, units, error);
}

static double tries_per_second(void *instance)
{
    (void)instance;
    return 60e6;
}

static void write_columns(void *instance, output *out, const bt_choice *columns, size_t length)
{
    output_numbers(out, columns, length, column_shift(((const queens *)instance)->given));
}

static bt_status draw(void *instance, output *out, const bt_choice *columns, size_t length,
                      bt_error *error)
{
    (void)length, (void)error;
    queens_draw(out, ((const queens *)instance)->board, columns);
    return BT_OK;
}

static bool explain(void *instance, char *text, size_t size)
{
    const queens *self = instance;
    bt_queens_fault fault;
    if (bt_queens_check(self->board, &fault, NULL) != BT_OK || fault.kind == BT_QUEENS_NO_FAULT ||
        fault.kind == BT_QUEENS_EMPTY_ROW)
        return false;
    queens_describe(&fault, column_shift(self->given), text, size);
    return true;
}

typedef struct checker {
    const command_options *options;
    output *out;
    bool faulty;
    bt_status status;
    bt_error *error;
} checker;

static json_t *verdict_json(const bt_queens_fault *fault, int shift, uint64_t line,
                            const char *reason)
{
    json_t *attack = fault->other_row ? json_pack("[[ii][ii]]", fault->row, fault->column + shift,
                                                  fault->other_row, fault->other_column + shift)
                                      : NULL;
    return json_pack("{s:o*, s:b, s:s*, s:o*}", "line",
                     line ? json_integer((json_int_t)line) : NULL, "valid", !reason, "reason",
                     reason, "queens", attack);
}

static bool write_verdict(const checker *self, const bt_queens_fault *fault, uint64_t line)
{
    char text[200];
    const char *reason = fault->kind ? text : NULL;
    if (reason)
        queens_describe(fault, column_shift(self->options), text, sizeof text);
    if (self->out->format == OUTPUT_JSON)
        return output_json(self->out,
                           verdict_json(fault, column_shift(self->options), line, reason));
    if (self->out->format == OUTPUT_CSV)
        return output_print(self->out, "%" PRIu64 ",%s,\"%s\"\n", line ? line : 1,
                            reason ? "invalid" : "valid", reason ? reason : "");
    if (line)
        output_print(self->out, "line %" PRIu64 ": ", line);
    return reason ? output_print(self->out, "not a solution: %s\n", reason)
                  : output_print(self->out, "a solution\n");
}

static bool check_board(void *context, const bt_queens *board, uint64_t line)
{
    checker *self = context;
    bt_queens_fault fault;
    self->status = bt_queens_check(board, &fault, self->error);
    if (self->status != BT_OK)
        return false;
    self->faulty |= fault.kind != BT_QUEENS_NO_FAULT;
    return write_verdict(self, &fault, line);
}

static bt_status check(const command_options *options, output *out, bool *faulty, bt_error *error)
{
    checker self = {.options = options, .out = out, .error = error};
    BT_TRY(queens_input_each(options, check_board, &self, error));
    *faulty = self.faulty;
    return self.status;
}

const subject QUEENS = {
    .name = "queens",
    .arguments = "N | FILE | COLUMNS",
    .summary = "an empty board, a board file (- for standard input), or a row such as 5,7,.,4",
    .open = open_queens,
    .close = close_queens,
    .options = PRIVATE_OPTIONS | WITH(SEED),
    .forms = QUEENS_FORMS,
    .problem = plain_rules,
    .count = count,
    .list = list,
    .solve = solve,
    .estimate = estimate,
    .units = cut,
    .tries_per_second = tries_per_second,
    .write = write_columns,
    .draw = draw,
    .explain = explain,
    .check = check,
};
