/* The verbs `count`, `list` and `solve`, each written once for every game. */
#include "cli/verbs/game.h"

#include "base/character.h"
#include "base/fail.h"
#include "cli/subjects/game_output.h"
#include "cli/verbs/count.h"
#include "cli/verbs/game_batch.h"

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

bt_status game_count(command_context *self, bt_error *error)
{
    return answer_count(self, count_positions, error);
}

static bool write_position(void *context, const bt_word *position, bt_outcome outcome)
{
    command_context *self = context;
    const bt_game *game = self->instance;
    const command_options *options = self->options;
    char name[BT_TEXT_SIZE];
    bt_game_format(game, position, name);
    bt_text_make_printable(name);
    if (bt_game_fault(game, NULL) != BT_OK)
        return false;
    if (options->given & WITH(VALUE_ONLY))
        outcome.plies = -1;
    return write_position_line(&self->out, game, name, position, &(bt_answer){.outcome = outcome});
}

bt_status game_list(command_context *self, bt_error *error)
{
    bt_word *root;
    bt_status status = position_asked(self->instance, self->options, &root, error);
    if (status == BT_OK)
        status = bt_game_list(self->instance, root, self->run, write_position, self, error);
    free(root);
    return status == BT_LIMIT_REACHED ? BT_OK : status;
}

static bt_status solve(command_context *self, bt_solver *solver, bt_word *position, bt_error *error)
{
    option_set given = self->options->given;
    bt_question question = {.value_only = given & WITH(VALUE_ONLY),
                            .each_move = given & WITH(EACH_MOVE)};
    if (given & WITH(POSITIONS))
        return batch_solve(self, solver, &question, position, error);
    bt_answer answer;
    BT_TRY(bt_solver_solve(solver, position, &question, self->run, &answer, error));
    (given & WITH(SHOW) ? draw_answer : write_answer)(&self->out, self->instance, position,
                                                      &answer);
    return bt_game_fault(self->instance, error);
}

bt_status game_solve(command_context *self, bt_error *error)
{
    if (self->options->given & WITH(POSITIONS) && self->options->given & WITH(POSITION))
        return bt_fail(error, BT_BAD_INPUT, "give --position or --positions, not both");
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
