/* Writes values, plies and moves as text, CSV or JSON. */
#include "cli/subjects/game_output.h"

#include "view/export/escape.h"

#include <string.h>

static char separator(const output *out)
{
    return out->format == OUTPUT_CSV ? ',' : ' ';
}

/* Without printf, since a listing has millions of them. */
static char *put_outcome(char *at, bt_outcome outcome, char between)
{
    memcpy(at, bt_value_name(outcome.value), 4);
    at += 4 - (outcome.value == BT_WIN);
    *at++ = between;
    return outcome.plies < 0 ? stpcpy(at, "-") : output_digits(at, (uint64_t)outcome.plies);
}

static void write_cell(output *out, char before, const char *text)
{
    output_write(out, &before, 1);
    if (out->format == OUTPUT_CSV)
        bt_escape_csv(out->file, text);
    else
        output_print(out, "%s", text);
}

static bool write_outcome(output *out, bt_outcome outcome, char between)
{
    char text[32];
    return output_write(out, text, (size_t)(put_outcome(text, outcome, between) - text));
}

/* Each of these three takes over `object`, and gives NULL if it or anything added to it is. */
static json_t *with(json_t *object, const char *key, json_t *value)
{
    if (json_object_set_new(object, key, value) == 0)
        return object;
    json_decref(object);
    return NULL;
}

static json_t *with_outcome(json_t *object, bt_outcome outcome)
{
    return with(with(object, "value", json_string(bt_value_name(outcome.value))), "plies",
                outcome.plies < 0 ? json_null() : json_integer(outcome.plies));
}

static json_t *with_moves(json_t *object, const bt_game *game, const bt_word *position,
                          const bt_answer *answer)
{
    if (!answer->moves)
        return object;
    json_t *moves = json_array();
    for (const bt_scored_move *at = answer->moves; moves && at < answer->moves + answer->move_count;
         at++) {
        json_t *move = json_pack("{s:s}", "move", move_name(game, position, at->move).text);
        if (json_array_append_new(moves, with_outcome(move, at->outcome)) != 0) {
            json_decref(moves);
            moves = NULL;
        }
    }
    return with(object, "moves", moves);
}

bool write_position_line(output *out, const bt_game *game, const char *name,
                         const bt_word *position, const bt_answer *answer)
{
    if (out->format == OUTPUT_JSON) {
        json_t *object = with_outcome(json_pack("{s:s}", "position", name), answer->outcome);
        return output_json(out, with_moves(object, game, position, answer));
    }
    char line[BT_TEXT_SIZE + 40], *end = line;
    if (out->format == OUTPUT_CSV)
        bt_escape_csv_quoted(out->file, name);
    else
        end = stpcpy(line, name);
    *end++ = separator(out);
    end = put_outcome(end, answer->outcome, separator(out));
    for (size_t i = 0; i < answer->move_count; i++, end = line) {
        output_write(out, line, (size_t)(end - line));
        end = stpcpy(stpcpy(line, move_name(game, position, answer->moves[i].move).text), ":");
        *put_outcome(end, answer->moves[i].outcome, ':') = '\0';
        write_cell(out, separator(out), line);
    }
    *end++ = '\n';
    return output_write(out, line, (size_t)(end - line));
}

bool write_answer(output *out, const bt_game *game, const bt_word *position,
                  const bt_answer *answer)
{
    bt_phrase best = answer->finished ? (bt_phrase){"-"} : move_name(game, position, answer->best);
    if (out->format == OUTPUT_JSON) {
        json_t *object = with(with_outcome(json_object(), answer->outcome), "best",
                              answer->finished ? json_null() : json_string(best.text));
        return output_json(out, with_moves(object, game, position, answer));
    }
    write_outcome(out, answer->outcome, separator(out));
    write_cell(out, separator(out), best.text);
    for (size_t i = 0; i < answer->move_count; i++) {
        write_cell(out, '\n', move_name(game, position, answer->moves[i].move).text);
        output_print(out, "%c", separator(out));
        write_outcome(out, answer->moves[i].outcome, separator(out));
    }
    return output_print(out, "\n");
}

bool write_moves_in_words(output *out, const bt_game *game, const bt_word *position, int mover,
                          const bt_answer *answer)
{
    for (size_t i = 0; i < answer->move_count; i++)
        output_print(out, "  %-7s %s\n", move_name(game, position, answer->moves[i].move).text,
                     outcome_in_words(game, mover, answer->moves[i].outcome).text);
    return !out->failure;
}

bool draw_answer(output *out, const bt_game *game, const bt_word *position, const bt_answer *answer)
{
    int mover = bt_view_mover(game, position, 0);
    bt_phrase outcome = outcome_in_words(game, mover, answer->outcome);
    position_draw(out, game, position);
    if (answer->finished)
        return output_print(out, "The game is over: %s.\n", outcome.text);
    output_print(out, "%s to move: %s. A best move is %s.\n", player_text(game, mover).text,
                 outcome.text, move_name(game, position, answer->best).text);
    return write_moves_in_words(out, game, position, mover, answer);
}
