/* Parses and prints positions, moves and outcomes through a game's own functions. Any text that
 * comes from the game is made printable first. */
#include "cli/subjects/game_text.h"

#include "base/fail.h"
#include "base/text.h"
#include "view/export/escape.h"
#include "view/model/cell_style.h"

#include <stdlib.h>
#include <string.h>

bt_status position_parse(const bt_game *game, const char *text, bt_word *position, bt_error *error)
{
    if (strcmp(text, "-") == 0) {
        game->start(game->rules, position);
        return BT_OK;
    }
    bt_error reason;
    bt_status status = bt_game_parse(game, text, position, &reason);
    if (status == BT_OK)
        return BT_OK;
    return bt_fail(error, status, "position '%s': %s", bt_text_quote(text).text, reason.message);
}

bt_status position_asked(const bt_game *game, const command_options *options, bt_word **position,
                         bt_error *error)
{
    const char *text = options->values[OPTION_POSITION];
    *position = calloc(game->words, sizeof **position);
    return *position ? position_parse(game, text ? text : "-", *position, error)
                     : bt_fail_memory(error);
}

bt_phrase position_text(const bt_game *game, const bt_word *position)
{
    bt_phrase made;
    bt_game_format(game, position, made.text);
    bt_text_make_printable(made.text);
    return made;
}

bool position_draw(output *out, const bt_game *game, const bt_word *position)
{
    bt_drawing *drawing = game->text.draw ? bt_drawing_new() : NULL;
    if (drawing)
        game->text.draw(game->rules, position, drawing);
    if (game->text.draw && (!drawing || bt_drawing_status(drawing, NULL) == BT_OUT_OF_MEMORY))
        output_fail_memory(out);
    bool drawn = drawing && bt_drawing_rows(drawing);
    output_print(out, "%s%s", drawn ? "" : position_text(game, position).text, drawn ? "" : "\n");
    if (drawn && !out->failure)
        bt_drawing_write_plain(out->file, drawing, (bt_plain_style){bt_escape_plain, "\n", true});
    bt_drawing_free(drawing);
    return !out->failure;
}

bt_phrase move_name(const bt_game *game, const bt_word *position, bt_move move)
{
    bt_phrase made;
    bt_game_name_move(game, position, move, made.text);
    bt_text_make_printable(made.text);
    return made;
}

bt_phrase player_text(const bt_game *game, int player)
{
    bt_phrase made;
    snprintf(made.text, sizeof made.text, "%.200s", bt_view_player_name(game, player));
    bt_text_make_printable(made.text);
    return made;
}

game_value value_of_answer(const bt_game *game, const bt_question *question,
                           const bt_answer *answer)
{
    return (game_value){.outcome = answer->outcome,
                        .has_margin = game->score && !question->value_only &&
                                      answer->least_margin == answer->most_margin,
                        .margin = answer->least_margin};
}

game_value value_of_move(const bt_game *game, const bt_question *question, const bt_answer *answer,
                         size_t move)
{
    return (game_value){.outcome = answer->moves[move].outcome,
                        .has_margin = game->score && !question->value_only,
                        .margin = answer->margins[move]};
}

bt_phrase outcome_in_words(const bt_game *game, int mover, game_value value)
{
    bt_outcome outcome = value.outcome;
    bt_phrase made = {"a draw"};
    if (outcome.value == BT_DRAW)
        return made;
    int length = sprintf(made.text, "%.200s wins",
                         player_text(game, outcome.value == BT_WIN ? mover : 3 - mover).text);
    if (value.has_margin)
        sprintf(made.text + length, " by %d", abs(value.margin));
    else if (outcome.plies > 0)
        sprintf(made.text + length, " in %d %s", outcome.plies,
                outcome.plies == 1 ? "ply" : "plies");
    return made;
}
