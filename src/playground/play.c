/* `play` in the playground. The page decides whose turn it is to be asked. */
#include "cli/verbs/play.h"

#include "base/array.h"
#include "cli/subjects/game_output.h"
#include "playground/playground.h"
#include "view/export/escape.h"

#include <assert.h>
#include <stdlib.h>

static struct {
    command_context *command;
    const bt_game *game;
    bt_solver *solver;
    bt_word *line; /* every position so far, end to end */
    size_t plies, capacity;
    bt_move *moves; /* of the last position */
    size_t move_count;
    bt_phrase news; /* of the solver's last move */
} match;

static bt_word *now(void)
{
    return match.line + match.plies * match.game->words;
}

static int mover(void)
{
    return bt_view_mover(match.game, now(), match.plies);
}

bt_status game_play(command_context *self, bt_error *error)
{
    match.command = self;
    match.game = self->instance;
    match.capacity = match.game->words;
    if (!(match.moves = calloc(match.game->most_moves, sizeof *match.moves)))
        return bt_fail_memory(error);
    BT_TRY(position_asked(match.game, self->options, &match.line, error));
    BT_TRY(bt_solver_new(match.game, &match.solver, error));
    emscripten_exit_with_live_runtime();
}

static bt_status make_move(bt_move move, bt_error *error)
{
    size_t words = match.game->words;
    BT_TRY(BT_RESERVE(match.line, match.capacity, (match.plies + 2) * words, error));
    bt_game_apply(match.game, now(), move, now() + words);
    match.plies++;
    return BT_OK;
}

static bt_status let_solver_move(bt_error *error)
{
    const bt_game *game = match.game;
    solved_position solved = {.game = game, .position = now()};
    bt_run_set_time_limit(match.command->run, match.command->options->think);
    bt_status status = solve_position(&solved, match.solver, match.command->run, error);
    bt_run_set_time_limit(match.command->run, 0);
    BT_TRY(status == BT_OUT_OF_TIME || status == BT_OUT_OF_MEMORY ? bt_game_fault(game, error)
                                                                  : status);
    game_value value = value_of_answer(game, &solved.question, &solved.answer);
    value.outcome.plies = -1;
    snprintf(match.news.text, sizeof match.news.text, "%.200s played %.200s%s%.400s.",
             player_text(game, mover()).text, move_name(game, now(), solved.answer.best).text,
             status == BT_OK ? ". The result with best play: " : ", the best found in time",
             status == BT_OK ? outcome_in_words(game, mover(), value).text : "");
    return make_move(solved.answer.best, error);
}

static void write_member(FILE *reply, const char *name, const char *text)
{
    fprintf(reply, "\"%s\":", name);
    bt_escape_json(reply, text);
    fputc(',', reply);
}

static bt_status write_figure(FILE *reply, bt_error *error)
{
    char *figure = NULL;
    size_t length;
    FILE *file = open_memstream(&figure, &length);
    if (!file)
        return bt_fail_memory(error);
    bt_status status = bt_view_position(match.game, now(), "", file, error);
    if (fclose(file) != 0)
        status = bt_fail_memory(error);
    if (status == BT_OK)
        write_member(reply, "figure", figure);
    free(figure);
    return status;
}

static bt_status describe(FILE *reply, bt_error *error)
{
    const bt_game *game = match.game;
    game_value end = {0};
    match.move_count = bt_game_moves(game, now(), match.moves, &end.outcome.value);
    end.has_margin =
        !match.move_count && game->score && game->score(game->rules, now(), &end.margin);
    fputc('{', reply);
    BT_TRY(write_figure(reply, error));
    write_member(reply, "news", match.news.text);
    write_member(reply, "name", player_text(game, mover()).text);
    write_member(reply, "result",
                 match.move_count ? "" : outcome_in_words(game, mover(), end).text);
    fprintf(reply, "\"mover\":%d,\"plies\":%zu,\"moves\":[", mover(), match.plies);
    for (size_t i = 0; i < match.move_count; i++) {
        fputs(i ? "," : "", reply);
        bt_escape_json(reply, move_name(game, now(), match.moves[i]).text);
    }
    fputs("]}", reply);
    return bt_game_fault(game, error);
}

bool playground_move(int move)
{
    assert(move < (int)match.move_count && (move != PLAYGROUND_SOLVER_MOVES || match.move_count));
    bt_error error;
    match.news.text[0] = '\0';
    match.plies -= move == PLAYGROUND_TAKE_BACK && match.plies;
    bt_status status = move >= 0                         ? make_move(match.moves[move], &error)
                       : move == PLAYGROUND_SOLVER_MOVES ? let_solver_move(&error)
                                                         : BT_OK;
    FILE *reply = status == BT_OK ? fopen(PLAYGROUND_REPLY, "w") : NULL;
    if (status == BT_OK)
        status = reply ? describe(reply, &error) : bt_fail_memory(&error);
    if (reply)
        fclose(reply);
    if (status == BT_OK)
        return true;
    remove(PLAYGROUND_REPLY);
    output_remark("%s", error.message);
    return false;
}
