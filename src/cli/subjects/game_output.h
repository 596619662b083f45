/* A game's answers in each format. Each function returns false once a write has failed. */
#ifndef BT_CLI_SUBJECTS_GAME_OUTPUT_H
#define BT_CLI_SUBJECTS_GAME_OUTPUT_H

#include "cli/output.h"
#include "cli/subjects/game_text.h"

/* POSITION VALUE PLIES, with any scored moves on the same line. */
bool write_position_line(output *out, const bt_game *game, const char *name,
                         const bt_word *position, const bt_answer *answer);

/* VALUE PLIES BEST, and then a line for each scored move. */
bool write_answer(output *out, const bt_game *game, const bt_word *position,
                  const bt_answer *answer);

/* The board, and the answer in words. */
bool draw_answer(output *out, const bt_game *game, const bt_word *position,
                 const bt_answer *answer);
bool write_moves_in_words(output *out, const bt_game *game, const bt_word *position, int mover,
                          const bt_answer *answer);

#endif
