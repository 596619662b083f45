/* Positions, moves and outcomes as text, for any game. */
#ifndef BT_CLI_SUBJECTS_GAME_TEXT_H
#define BT_CLI_SUBJECTS_GAME_TEXT_H

#include "cli/output.h"
#include "view/model/narrate.h"

/* The margin is only for a game with scores, and only where it has been found. */
typedef struct game_value {
    bt_outcome outcome;
    bool has_margin;
    int32_t margin;
} game_value;

/* Of the position itself, and of one of its scored moves. */
game_value value_of_answer(const bt_game *game, const bt_question *question,
                           const bt_answer *answer);
game_value value_of_move(const bt_game *game, const bt_question *question, const bt_answer *answer,
                         size_t move);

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

/* Such as "Horace wins in 21 plies", "Vera wins by 8" or "a draw". `mover` is 1 or 2. */
bt_phrase outcome_in_words(const bt_game *game, int mover, game_value value);

#endif
