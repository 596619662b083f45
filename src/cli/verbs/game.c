/* The verbs `count`, `list` and `solve`, each written once for every game. */
#include "cli/verbs/game.h"

#include "base/array.h"
#include "base/character.h"
#include "base/fail.h"
#include "cli/subjects/game_output.h"
#include "cli/verbs/answer_figure.h"
#include "cli/verbs/count.h"
#include "cli/verbs/game_batch.h"

#include <inttypes.h>
#include <stdlib.h>

static bt_status count_positions(command_context *self, bt_count *total, bt_error *error)
{
    bt_word *root;
    bt_status status = position_asked(self->instance, self->options, &root, error);
    if (status == BT_OK)
        status = bt_game_count(self->instance, root, self->run, total, error);
    free(root);
    return status;
}

static bool write_depth(void *context, size_t depth, const bt_count *lines, uint64_t positions)
{
    output *out = context;
    const char *between = output_separator(out);
    char *digits = bt_count_to_text(lines);
    if (!digits)
        return output_fail_memory(out);
    if (out->format == OUTPUT_JSON)
        output_print(out, "{\"depth\": %zu, \"lines\": \"%s\", \"positions\": \"%" PRIu64 "\"}\n",
                     depth, digits, positions);
    else
        output_print(out, "%zu%s%s%s%" PRIu64 "\n", depth, between, digits, between, positions);
    free(digits);
    return !out->failure;
}

static bt_status count_by_depth(command_context *self, bt_error *error)
{
    const command_options *options = self->options;
    size_t depth = options->given & WITH(DEPTH) ? bt_min(options->depth, SIZE_MAX - 1) : SIZE_MAX;
    bt_word *root;
    bt_status status = position_asked(self->instance, options, &root, error);
    if (status == BT_OK)
        status = bt_game_count_by_depth(self->instance, root, depth, self->run, write_depth,
                                        &self->out, error);
    free(root);
    return status == BT_OK ? BT_OK : write_no_count(self, status);
}

bt_status game_count(command_context *self, bt_error *error)
{
    if (self->options->given & WITH(BY_DEPTH))
        return count_by_depth(self, error);
    if (self->options->given & WITH(DEPTH))
        return bt_fail(error, BT_BAD_INPUT, "count takes --depth only with --by-depth");
    return answer_count(self, count_positions, error);
}

static bool write_position(void *context, const bt_word *position, bt_outcome outcome,
                           int32_t margin)
{
    command_context *self = context;
    const bt_game *game = self->instance;
    const command_options *options = self->options;
    char name[BT_TEXT_SIZE];
    bt_game_format(game, position, name);
    bt_text_make_printable(name);
    if (bt_game_fault(game, NULL) != BT_OK)
        return false;
    solved_position solved = {.game = game,
                              .position = position,
                              .question.value_only = options->given & WITH(VALUE_ONLY),
                              .answer.outcome = outcome};
    solved.answer.outcome.plies = solved.question.value_only ? -1 : outcome.plies;
    solved.answer.least_margin = solved.answer.most_margin = margin;
    return write_position_line(&self->out, name, &solved);
}

bt_status game_list(command_context *self, bt_error *error)
{
    bt_word *root;
    bt_status status = position_asked(self->instance, self->options, &root, error);
    if (status == BT_OK)
        status =
            bt_game_list_with_margins(self->instance, root, self->run, write_position, self, error);
    free(root);
    return status == BT_LIMIT_REACHED ? BT_OK : status;
}

static bt_status solve(command_context *self, bt_solver *solver, bt_word *position, bt_error *error)
{
    option_set given = self->options->given;
    solved_position solved = {
        .game = self->instance,
        .position = position,
        .question = {.value_only = given & WITH(VALUE_ONLY), .each_move = given & WITH(EACH_MOVE)},
        .has_line = given & WITH(LINE)};
    if (given & WITH(POSITIONS))
        return batch_solve(self, solver, &solved, position, error);
    bt_status status = solve_position(&solved, solver, self->run, error);
    if (status != BT_OK && status != BT_BAD_INPUT && status != BT_SYSTEM_ERROR)
        write_unfinished_answer(&self->out, &solved);
    BT_TRY(status);
    if (self->out.format == OUTPUT_SVG)
        return figure_of_position(self, &solved, error);
    (given & WITH(SHOW) ? draw_answer : write_answer)(&self->out, &solved);
    return bt_game_fault(self->instance, error);
}

bt_status game_solve(command_context *self, bt_error *error)
{
    if (self->options->given & WITH(POSITIONS) && self->options->given & WITH(POSITION))
        return bt_fail(error, BT_BAD_INPUT, "give --position or --positions, not both");
    if (self->out.format == OUTPUT_SVG &&
        self->options->given & (WITH(POSITIONS) | WITH(EACH_MOVE) | WITH(LINE)))
        return bt_fail(error, BT_BAD_INPUT,
                       "a figure shows one position and its best move, so leave out --positions, "
                       "--each-move and --line");
    bt_word *position;
    bt_solver *solver = NULL;
    bt_status status = position_asked(self->instance, self->options, &position, error);
    if (status == BT_OK)
        status = bt_solver_new(self->instance, &solver, error);
    if (status == BT_OK)
        status = solve(self, solver, position, error);
    bt_solver_free(solver);
    free(position);
    return status;
}
