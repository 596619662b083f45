/* Writes values, plies, margins and moves as text, CSV or JSON. */
#include "cli/subjects/game_output.h"

#include "base/fail.h"
#include "view/export/escape.h"

#include <stdlib.h>
#include <string.h>

bt_status solve_position(solved_position *self, bt_solver *solver, bt_run *run, bt_error *error)
{
    self->searched = true;
    self->line = NULL;
    self->line_length = 0;
    BT_TRY(bt_solver_solve(solver, self->position, &self->question, run, &self->answer, error));
    if (!self->has_line)
        return BT_OK;
    BT_TRY(bt_solver_line(solver, self->position, &self->question, run, &self->line,
                          &self->line_length, error));
    if (self->line_length) /* of several best moves, name the one that the line starts with */
        self->answer.best = self->line[0];
    return BT_OK;
}

static char separator(const output *out)
{
    return out->format == OUTPUT_CSV ? ',' : ' ';
}

static game_value own_value(const solved_position *self)
{
    return value_of_answer(self->game, &self->question, &self->answer);
}

static game_value move_value(const solved_position *self, size_t move)
{
    return value_of_move(self->game, &self->question, &self->answer, move);
}

static bt_phrase scored_move_name(const solved_position *self, size_t move)
{
    return move_name(self->game, self->position, self->answer.moves[move].move);
}

/* Passes the name of each move of the line to `take`. */
static bool name_line(output *out, const solved_position *self,
                      void (*take)(void *context, size_t ply, const char *name), void *context)
{
    const bt_game *game = self->game;
    bt_word *both = calloc(2 * game->words, sizeof *both);
    if (!both)
        return output_fail_memory(out);
    memcpy(both, self->position, game->words * sizeof *both);
    for (size_t ply = 0; ply < self->line_length; ply++) {
        const bt_word *now = both + ply % 2 * game->words;
        take(context, ply, move_name(game, now, self->line[ply]).text);
        bt_game_apply(game, now, self->line[ply], both + (ply + 1) % 2 * game->words);
    }
    free(both);
    return !out->failure;
}

/* --- JSON. Each function takes over `object`, and gives NULL if it or anything added to it is. ---
 */

static json_t *with(json_t *object, const char *key, json_t *value)
{
    if (json_object_set_new(object, key, value) == 0)
        return object;
    json_decref(object);
    return NULL;
}

static json_t *with_value(json_t *object, const bt_game *game, game_value value)
{
    bt_outcome outcome = value.outcome;
    object = with(object, "value",
                  outcome.value == BT_UNDECIDED ? json_null()
                                                : json_string(bt_value_name(outcome.value)));
    object = with(object, "plies", outcome.plies < 0 ? json_null() : json_integer(outcome.plies));
    return game->score
               ? with(object, "score", value.has_margin ? json_integer(value.margin) : json_null())
               : object;
}

static json_t *with_moves(json_t *object, const solved_position *self)
{
    json_t *moves = json_array();
    for (size_t i = 0; i < self->answer.move_count; i++)
        json_array_append_new(moves,
                              with_value(json_pack("{s:s}", "move", scored_move_name(self, i).text),
                                         self->game, move_value(self, i)));
    return with(object, "moves", moves);
}

static void append_name(void *line, size_t ply, const char *name)
{
    (void)ply;
    json_array_append_new(line, json_string(name));
}

/* output_json notices any part that is missing for want of memory. */
static json_t *with_details(json_t *object, output *out, const solved_position *self)
{
    if (self->answer.moves)
        object = with_moves(object, self);
    if (self->line || (self->has_line && self->answer.finished)) {
        json_t *line = json_array();
        name_line(out, self, append_name, line);
        object = with(object, "line", line);
    }
    return self->searched ? with(object, "nodes",
                                 json_sprintf("%llu", (unsigned long long)self->answer.visited))
                          : object;
}

/* --- Text and CSV --- */

/* Without printf, since a listing has millions of them. */
static char *put_outcome(char *at, bt_outcome outcome, char between)
{
    memcpy(at, bt_value_name(outcome.value), 4);
    at += 4 - (outcome.value == BT_WIN);
    *at++ = between;
    return outcome.plies < 0 ? stpcpy(at, "-") : output_digits(at, (uint64_t)outcome.plies);
}

static char *put_margin(char *at, const bt_game *game, game_value value, char before)
{
    if (!game->score)
        return at;
    *at++ = before;
    if (!value.has_margin || value.margin < 0)
        *at++ = '-';
    return value.has_margin ? output_digits(at, (uint64_t)abs(value.margin)) : at;
}

static char *put_value(char *at, const bt_game *game, game_value value, char between)
{
    return put_margin(put_outcome(at, value.outcome, between), game, value, between);
}

static void write_cell(output *out, char before, const char *text)
{
    output_write(out, &before, before != '\0');
    if (out->format == OUTPUT_CSV)
        bt_escape_csv(out->file, text);
    else
        output_print(out, "%s", text);
}

static void write_first_or_later_cell(void *out, size_t ply, const char *name)
{
    write_cell(out, (char)(ply ? separator(out) : 0), name);
}

static void write_later_cell(void *out, size_t ply, const char *name)
{
    (void)ply;
    write_cell(out, separator(out), name);
}

bool write_position_line(output *out, const char *name, const solved_position *solved)
{
    const bt_game *game = solved->game;
    if (out->format == OUTPUT_JSON)
        return output_json(out, with_details(with_value(json_pack("{s:s}", "position", name), game,
                                                        own_value(solved)),
                                             out, solved));
    char line[BT_TEXT_SIZE + 64], *end = line;
    if (out->format == OUTPUT_CSV)
        bt_escape_csv_quoted(out->file, name);
    else
        end = stpcpy(line, name);
    *end++ = separator(out);
    end = put_value(end, game, own_value(solved), separator(out));
    if (solved->searched) {
        output_write(out, line, (size_t)(end - line));
        for (size_t i = 0; i < solved->answer.move_count; i++) {
            end = stpcpy(stpcpy(line, scored_move_name(solved, i).text), ":");
            *put_value(end, game, move_value(solved, i), ':') = '\0';
            write_cell(out, separator(out), line);
        }
        if (solved->has_line)
            name_line(out, solved, write_later_cell, out);
        end = line;
    }
    *end++ = '\n';
    return output_write(out, line, (size_t)(end - line));
}

static json_t *answer_as_json(const solved_position *self)
{
    const bt_answer *answer = &self->answer;
    return with(with_value(json_object(), self->game, own_value(self)), "best",
                answer->finished
                    ? json_null()
                    : json_string(move_name(self->game, self->position, answer->best).text));
}

bool write_answer(output *out, const solved_position *solved)
{
    const bt_game *game = solved->game;
    const bt_answer *answer = &solved->answer;
    char text[64], between = separator(out);
    if (out->format == OUTPUT_JSON)
        return output_json(out, with_details(answer_as_json(solved), out, solved));
    output_write(out, text, (size_t)(put_outcome(text, answer->outcome, between) - text));
    write_cell(out, between,
               answer->finished ? "-" : move_name(game, solved->position, answer->best).text);
    output_write(out, text, (size_t)(put_margin(text, game, own_value(solved), between) - text));
    for (size_t i = 0; i < answer->move_count; i++) {
        write_cell(out, '\n', scored_move_name(solved, i).text);
        *put_value(text, game, move_value(solved, i), between) = '\0';
        output_print(out, "%c%s", between, text);
    }
    output_print(out, "\n");
    return !solved->has_line ||
           (name_line(out, solved, write_first_or_later_cell, out) && output_print(out, "\n"));
}

/* --- What has been proved --- */

static const char *name_of_sign(int32_t margin)
{
    return bt_value_name(margin > 0 ? BT_WIN : margin < 0 ? BT_LOSS : BT_DRAW);
}

static json_t *margin_or_null(int32_t margin)
{
    return abs(margin) < BT_MARGIN_MAX ? json_integer(margin) : json_null();
}

bt_phrase proved_in_words(const solved_position *solved)
{
    int32_t least = solved->answer.least_margin, most = solved->answer.most_margin;
    bt_phrase made = {""};
    if (solved->game->score && least > -BT_MARGIN_MAX && most < BT_MARGIN_MAX)
        sprintf(made.text, "worth a margin from %d to %d", least, most);
    else if (solved->game->score && (least > -BT_MARGIN_MAX || most < BT_MARGIN_MAX))
        sprintf(made.text, "worth a margin of at %s %d", most < BT_MARGIN_MAX ? "most" : "least",
                most < BT_MARGIN_MAX ? most : least);
    else if (least == most)
        sprintf(made.text, "a %s", name_of_sign(least));
    else if (!least || !most)
        sprintf(made.text, "at %s a draw", least ? "most" : "least");
    return made;
}

/* A move that is not proved to reach the lower bound is only a guess, and is left out. */
void write_unfinished_answer(output *out, const solved_position *solved)
{
    const bt_answer *answer = &solved->answer;
    bool scored = solved->game->score;
    if (out->format != OUTPUT_JSON && *proved_in_words(solved).text)
        output_remark("so far it is proved that the position is %s", proved_in_words(solved).text);
    if (out->format != OUTPUT_JSON || out->target.partial)
        return;
    json_t *object = answer_as_json(solved);
    if (answer->least_margin < (scored ? 1 - BT_MARGIN_MAX : 0))
        object = with(object, "best", json_null());
    object = with(object, "at_least", json_string(name_of_sign(answer->least_margin)));
    object = with(object, "at_most", json_string(name_of_sign(answer->most_margin)));
    if (scored)
        object = with(with(object, "score_at_least", margin_or_null(answer->least_margin)),
                      "score_at_most", margin_or_null(answer->most_margin));
    output_json(out, with(with_details(object, out, solved), "complete", json_false()));
}

/* --- In words --- */

bool write_moves_in_words(output *out, int mover, const solved_position *solved)
{
    for (size_t i = 0; i < solved->answer.move_count; i++)
        output_print(out, "  %-7s %s\n", scored_move_name(solved, i).text,
                     outcome_in_words(solved->game, mover, move_value(solved, i)).text);
    return !out->failure;
}

bt_phrase answer_in_words(const solved_position *solved)
{
    const bt_game *game = solved->game;
    int mover = bt_view_mover(game, solved->position, 0);
    bt_phrase outcome = outcome_in_words(game, mover, own_value(solved)), made;
    if (solved->answer.finished)
        snprintf(made.text, sizeof made.text, "The game is over: %.600s.", outcome.text);
    else
        snprintf(made.text, sizeof made.text, "%.600s to move: %.600s. A best move is %.600s.",
                 player_text(game, mover).text, outcome.text,
                 move_name(game, solved->position, solved->answer.best).text);
    return made;
}

bool draw_answer(output *out, const solved_position *solved)
{
    int mover = bt_view_mover(solved->game, solved->position, 0);
    position_draw(out, solved->game, solved->position);
    bool written = output_print(out, "%s\n", answer_in_words(solved).text);
    if (solved->answer.finished)
        return written;
    write_moves_in_words(out, mover, solved);
    return !solved->has_line ||
           (output_print(out, "A game of perfect play:") &&
            name_line(out, solved, write_later_cell, out) && output_print(out, "\n"));
}
