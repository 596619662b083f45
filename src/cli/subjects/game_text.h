/* Positions, moves and outcomes as text, for any game. */
#ifndef BT_CLI_SUBJECTS_GAME_TEXT_H
#define BT_CLI_SUBJECTS_GAME_TEXT_H

#include "cli/output.h"
#include "view/model/narrate.h"

/* "-" is the start. The message of a failure quotes the text. */
bt_status position_parse(const bt_game *game, const char *text, bt_word *position, bt_error *error);
/* The one that --position names, or the start. The caller frees it, even on failure. */
bt_status position_asked(const bt_game *game, const command_options *options, bt_word **position,
                         bt_error *error);

bt_phrase position_text(const bt_game *game, const bt_word *position);
/* A game without a drawing shows its text. */
bool position_draw(output *out, const bt_game *game, const bt_word *position);
bt_phrase player_text(const bt_game *game, int player);
bt_phrase move_name(const bt_game *game, const bt_word *position, bt_move move);

/* Such as "Horace wins in 21 plies" or "a draw". `mover` is 1 or 2. */
bt_phrase outcome_in_words(const bt_game *game, int mover, bt_outcome outcome);

#endif
