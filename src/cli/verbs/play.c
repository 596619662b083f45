/* A game between a person and the solver, as a conversation on standard input and output. */
#include "cli/verbs/play.h"

#include "base/array.h"
#include "base/text.h"
#include "cli/progress_bar.h"
#include "cli/signals.h"
#include "cli/subjects/game_output.h"
#include "view/export/escape.h"

#include <assert.h>
#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

typedef struct match {
    command_context *command;
    output *out;
    const bt_game *game;
    bt_solver *solver;
    bt_text input;
    bool typed;    /* the input is a terminal, which shows it by itself */
    char *rest;    /* of the line being read */
    int person;    /* 1 or 2 */
    bt_word *line; /* every position so far, end to end */
    size_t plies, line_capacity;
    bt_move *moves; /* of the last position */
    size_t move_count;
    bt_value result;
} match;

static bt_word *position_at(const match *self, size_t ply)
{
    assert((ply + 1) * self->game->words <= self->line_capacity);
    return self->line + ply * self->game->words;
}

static bt_word *now(const match *self)
{
    return position_at(self, self->plies);
}

static int mover_at(const match *self, size_t ply)
{
    return bt_view_mover(self->game, position_at(self, ply), ply);
}

static bt_phrase mover_name(const match *self)
{
    return player_text(self->game, mover_at(self, self->plies));
}

static bt_phrase in_words(const match *self, game_value value)
{
    return outcome_in_words(self->game, mover_at(self, self->plies), value);
}

static game_value final_value(const match *self)
{
    game_value value = {.outcome.value = self->result};
    value.has_margin =
        self->game->score && self->game->score(self->game->rules, now(self), &value.margin);
    return value;
}

static void enter_position(match *self)
{
    self->move_count = bt_game_moves(self->game, now(self), self->moves, &self->result);
    output_print(self->out, "\n");
    position_draw(self->out, self->game, now(self));
    output_print(self->out, "\n");
    if (!self->move_count && bt_game_fault(self->game, NULL) == BT_OK)
        output_print(self->out, "Game over: %s. %s\n", in_words(self, final_value(self)).text,
                     self->result == BT_DRAW ? "Well played."
                     : (self->result == BT_WIN) == (mover_at(self, self->plies) == self->person)
                         ? "You win."
                         : "You lose.");
}

static bt_status make_move(match *self, bt_move move, bt_error *error)
{
    BT_TRY(
        BT_RESERVE(self->line, self->line_capacity, (self->plies + 2) * self->game->words, error));
    bt_game_apply(self->game, now(self), move, position_at(self, self->plies + 1));
    self->plies++;
    enter_position(self);
    return BT_OK;
}

/* The time limit is for each answer, not for the person's thinking. BT_END if the time to think, or
 * the memory, has run out first. The time limit stays as the guard against rules that never return.
 */
static bt_status ask_solver(match *self, bool each_move, solved_position *solved, bt_error *error)
{
    command_context *command = self->command;
    const command_options *options = command->options;
    bool thinks =
        options->think > 0 && (options->time_limit <= 0 || options->think <= options->time_limit);
    *solved = (solved_position){
        .game = self->game,
        .position = now(self),
        .question = {.value_only = options->given & WITH(VALUE_ONLY), .each_move = each_move}};
    output_flush(self->out);
    context_start_clock(command, options->time_limit);
    signals_cancel(command->run);
    if (thinks)
        bt_run_set_time_limit(command->run, options->think);
    bt_status status = solve_position(solved, self->solver, command->run, error);
    if (!thinks || (status != BT_OUT_OF_TIME && status != BT_OUT_OF_MEMORY))
        return status;
    if (each_move)
        return status == BT_OUT_OF_TIME ? bt_fail(error, status, "the time of --think ran out")
                                        : status;
    context_start_clock(command, options->time_limit);
    BT_TRY(bt_game_fault(self->game, error));
    return BT_END;
}

static void say_unproved(const match *self, const solved_position *solved)
{
    bt_phrase proved = proved_in_words(solved);
    output_print(self->out, " (unproved: the best found in time%s%s)",
                 *proved.text ? "; the position is " : "", proved.text);
}

static bt_status reply(match *self, bt_error *error)
{
    assert(self->move_count > 0);
    solved_position solved;
    bt_status status = ask_solver(self, false, &solved, error);
    BT_TRY(status == BT_END ? BT_OK : status);
    output_print(self->out, "%s plays %s", mover_name(self).text,
                 move_name(self->game, now(self), solved.answer.best).text);
    if (status == BT_END)
        say_unproved(self, &solved);
    output_print(self->out, "\n");
    return make_move(self, solved.answer.best, error);
}

/* --- What the person may type, other than a move --- */

static bt_status hint(match *self, bt_error *error)
{
    solved_position solved;
    bt_status status = ask_solver(self, false, &solved, error);
    BT_TRY(status == BT_END ? BT_OK : status);
    if (solved.answer.finished)
        return BT_OK;
    output_print(self->out, "Hint: %s", move_name(self->game, now(self), solved.answer.best).text);
    if (status == BT_END)
        say_unproved(self, &solved);
    else
        output_print(
            self->out, ". With best play, %s",
            in_words(self, value_of_answer(self->game, &solved.question, &solved.answer)).text);
    output_print(self->out, ".\n");
    return BT_OK;
}

static bt_status values(match *self, bt_error *error)
{
    solved_position solved;
    BT_TRY(ask_solver(self, true, &solved, error));
    write_moves_in_words(self->out, mover_at(self, self->plies), &solved);
    return BT_OK;
}

static bt_status list_moves(match *self, bt_error *error)
{
    (void)error;
    output_print(self->out, "You can play:");
    for (size_t i = 0; i < self->move_count; i++)
        output_print(self->out, " %s", move_name(self->game, now(self), self->moves[i]).text);
    output_print(self->out, "%s\n", self->move_count ? "" : " nothing");
    return BT_OK;
}

static bt_status undo(match *self, bt_error *error)
{
    (void)error;
    for (size_t ply = self->plies; ply--;)
        if (mover_at(self, ply) == self->person) {
            self->plies = ply;
            enter_position(self);
            return BT_OK;
        }
    output_print(self->out, "You have no move to take back.\n");
    return BT_OK;
}

static bt_status show_position(match *self, bt_error *error)
{
    (void)error;
    output_print(self->out, "%s\n", position_text(self->game, now(self)).text);
    return BT_OK;
}

static bt_status quit(match *self, bt_error *error)
{
    (void)self, (void)error;
    return BT_END;
}

static bt_status help(match *self, bt_error *error);

static const struct {
    const char *word, *summary;
    bt_status (*perform)(match *self, bt_error *error);
} COMMANDS[] = {
    {"hint", "a best move", hint},
    {"values", "the value of each move", values},
    {"moves", "the legal moves", list_moves},
    {"undo", "take back your last move", undo},
    {"position", "this position, for --position", show_position},
    {"help", "this list", help},
    {"quit", "leave the game", quit},
};

static bt_status help(match *self, bt_error *error)
{
    for (size_t i = 0; i < BT_LENGTH(COMMANDS); i++)
        output_print(self->out, "  %-9s %s\n", COMMANDS[i].word, COMMANDS[i].summary);
    return list_moves(self, error);
}

/* --- The conversation --- */

static const char GAPS[] = " \t,;";

/* A move's own name may hold a gap, or differ from another's only in case. So the longest that the
 * text starts with is taken whole. */
static size_t measure_move(const match *self, const char *text)
{
    size_t longest = 0;
    for (size_t i = 0; i < self->move_count; i++) {
        bt_phrase name = move_name(self->game, now(self), self->moves[i]);
        size_t length = strlen(name.text);
        if (length > longest && strncmp(text, name.text, length) == 0 && strchr(GAPS, text[length]))
            longest = length;
    }
    return longest;
}

/* In lower case, unless it is a move's name as it stands. BT_END when the input ends. A signal
 * meanwhile has nothing to wait for. */
static bt_status read_word(match *self, char **word, bt_error *error)
{
    signals_cancel(NULL);
    signals_finish();
    output_print(self->out, self->move_count ? "%s> " : "undo or quit> ", mover_name(self).text);
    output_flush(self->out);
    context_start_clock(self->command, 0);
    while (!self->rest || !*(self->rest += strspn(self->rest, GAPS))) {
        bt_status status = bt_text_next(&self->input, error);
        if (status != BT_OK)
            output_print(self->out, "\n");
        BT_TRY(status);
        self->rest = self->input.line;
    }
    context_start_clock(self->command, self->command->options->time_limit);
    *word = self->rest;
    for (self->rest += measure_move(self, *word); !strchr(GAPS, *self->rest); self->rest++)
        *self->rest = (char)tolower((unsigned char)*self->rest);
    if (*self->rest)
        *self->rest++ = '\0';
    if (!self->typed)
        output_print(self->out, "%s\n", bt_text_quote(*word).text);
    return BT_OK;
}

/* Advice that is over budget is no reason to end the game. */
static bt_status report_over_budget(match *self, bt_status status, const bt_error *error)
{
    if (status != BT_OUT_OF_TIME && status != BT_OUT_OF_MEMORY)
        return status;
    output_print(self->out, "No answer: %s.\n", error->message);
    return BT_OK;
}

static bt_status handle_word(match *self, bt_error *error)
{
    char *word = NULL;
    BT_TRY(read_word(self, &word, error));
    for (size_t i = 0; i < self->move_count; i++)
        if (strcmp(move_name(self->game, now(self), self->moves[i]).text, word) == 0)
            return make_move(self, self->moves[i], error);
    for (size_t i = 0; i < BT_LENGTH(COMMANDS); i++)
        if (strcmp(COMMANDS[i].word, word) == 0)
            return report_over_budget(self, COMMANDS[i].perform(self, error), error);
    for (size_t i = 0; i < self->move_count; i++)
        if (strcasecmp(move_name(self->game, now(self), self->moves[i]).text, word) == 0)
            return make_move(self, self->moves[i], error);
    bt_phrase reason = self->move_count ? (bt_phrase){"there is no such move here"}
                                        : (bt_phrase){"the game is over"};
    if (self->move_count && self->game->text.object)
        self->game->text.object(self->game->rules, now(self), word, reason.text);
    bt_text_make_printable(reason.text);
    output_print(self->out, "Illegal move '%s': %s. Type help for the commands.\n",
                 bt_text_quote(word).text, reason.text);
    return list_moves(self, error);
}

/* A game without `turn` starts again with the first player to move. */
static void tell_how_to_resume(const match *self)
{
    bool first = self->person == (self->game->turn ? 1 : mover_at(self, self->plies));
    bt_phrase position = position_text(self->game, now(self));
    progress_clear();
    fputs("backtrack: to go on, add --position", stderr);
    fputc(strncmp(position.text, "--", 2) == 0 ? '=' : ' ', stderr);
    bt_escape_shell(stderr, position.text);
    fprintf(stderr, " --side %s\n", first ? "first" : "second");
}

static bt_status play_match(match *self, bt_error *error)
{
    int side = self->command->options->side;
    self->person = side ? side : mover_at(self, 0);
    output_print(self->out, "You are %s. Type a move, or hint, values, undo, help or quit.\n",
                 player_text(self->game, self->person).text);
    enter_position(self);
    bt_status status = BT_OK;
    /* Only someone at a terminal is offered an undo after the end. */
    while (status == BT_OK && (status = bt_game_fault(self->game, error)) == BT_OK &&
           !self->out->failure && (self->move_count || (self->typed && self->plies)))
        status = self->move_count && mover_at(self, self->plies) != self->person
                     ? reply(self, error)
                     : handle_word(self, error);
    output_flush(self->out);
    if (self->move_count && bt_game_fault(self->game, NULL) == BT_OK)
        tell_how_to_resume(self);
    return status == BT_END ? BT_OK : status;
}

bt_status game_play(command_context *self, bt_error *error)
{
    const bt_game *game = self->instance;
    match play = {.command = self,
                  .out = &self->out,
                  .game = game,
                  .input = bt_text_open(stdin, "<stdin>"),
                  .typed = isatty(STDIN_FILENO),
                  .line_capacity = game->words,
                  .moves = calloc(game->most_moves, sizeof(bt_move))};
    bt_status status =
        play.moves ? position_asked(game, self->options, &play.line, error) : bt_fail_memory(error);
    if (status == BT_OK)
        status = bt_solver_new(game, &play.solver, error);
    if (status == BT_OK)
        status = play_match(&play, error);
    bt_solver_free(play.solver);
    bt_text_close(&play.input);
    free(play.line);
    free(play.moves);
    return status;
}
