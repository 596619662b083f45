/* The subject `queens`: opens a board and its engines, and prints solutions and the verdicts of
 * `check`. */
#include "cli/subject.h"

#include "base/fail.h"
#include "cli/subjects/devices.h"
#include "cli/subjects/queens_grid.h"
#include "cli/subjects/queens_input.h"
#include "subject/queens.h"

#include <assert.h>
#include <inttypes.h>
#include <stdlib.h>

typedef struct queens {
    const command_options *given;
    bt_queens_instance instance;
    bt_devices *devices;
} queens;

static int column_shift(const command_options *options)
{
    return options->format.from_zero ? -1 : 0;
}

static void close_queens(void *instance)
{
    queens *self = instance;
    bt_queens_free(self->instance.board);
    bt_devices_free(self->devices);
    free(self);
}

/* Whether a kernel or a device has any part in the count shows only once the board is read. */
static bt_status open_engines(queens *self, bt_run *run, bt_error *error)
{
    const command_options *options = self->given;
    bool joined;
    BT_TRY(bt_queens_is_joined(self->instance.board, &self->instance.options, run, &joined, error));
    if (options->given & DEVICE_OPTIONS)
        BT_TRY(devices_open(options, joined, run, &self->devices, error));
    self->instance.options.devices = self->devices;
    self->instance.options.with_cpus = options->given & WITH(THREADS);
    if (!joined)
        output_remark("this count is a search, so schemes, kernels and devices have no part in it; "
                      "it runs on CPUs");
    return BT_OK;
}

static bt_status open_queens(const command_options *options, bt_run *run, void **instance,
                             bt_error *error)
{
    queens *self = *instance = malloc(sizeof *self);
    if (!self)
        return bt_fail_memory(error);
    *self = (queens){.given = options,
                     .instance = {.whole = !(options->given & WITH(SHARD)),
                                  .from_zero = options->format.from_zero}};
    self->instance.options = (bt_queens_options){.unique = options->given & WITH(UNIQUE),
                                                 .kernel = options->values[OPTION_KERNEL],
                                                 .seeded = options->given & WITH(SEED),
                                                 .seed = options->seed,
                                                 .scheme = options->values[OPTION_SCHEME]};
    BT_TRY(queens_input_one(options, run, &self->instance.board, error));
    if (options->given & WITH(SHOW) && bt_queens_size(self->instance.board) > BT_QUEENS_SEARCH_MAX)
        return bt_fail(error, BT_BAD_INPUT, "--show draws boards of at most %d; leave it out",
                       BT_QUEENS_SEARCH_MAX);
    return options->given & (DEVICE_OPTIONS | WITH(SCHEME) | WITH(KERNEL))
               ? open_engines(self, run, error)
               : BT_OK;
}

static bt_subject problem(void *instance)
{
    return bt_queens_subject(&((queens *)instance)->instance);
}

static void write_columns(void *instance, output *out, const bt_choice *columns, size_t length)
{
    output_numbers(out, columns, length, column_shift(((const queens *)instance)->given));
}

static bt_status draw(void *instance, output *out, const bt_choice *columns, size_t length,
                      bt_error *error)
{
    (void)length, (void)error;
    assert(length == (size_t)bt_queens_size(((const queens *)instance)->instance.board));
    queens_draw(out, ((const queens *)instance)->instance.board, columns);
    return BT_OK;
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
        bt_queens_describe(fault, self->options->format.from_zero, text, sizeof text);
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

const command_subject QUEENS = {
    .name = "queens",
    .arguments = "N | FILE | COLUMNS",
    .summary = "an empty board, a board file (- for standard input), or a row such as 5,7,.,4",
    .open = open_queens,
    .close = close_queens,
    .options = QUEENS_OPTIONS,
    .problem = problem,
    .write = write_columns,
    .draw = draw,
    .check = check,
};
