/*
 * A game's answers in each format. Each function that returns a bool gives
 * false once a write has failed.
 */
#ifndef BT_CLI_SUBJECTS_GAME_OUTPUT_H
#define BT_CLI_SUBJECTS_GAME_OUTPUT_H

#include "cli/output.h"
#include "cli/subjects/game_text.h"

/* A position, with what was asked of it and the answer. */
typedef struct solved_position {
    const bt_game *game;
    const bt_word *position;
    bt_question question;
    bt_answer answer;
    bool searched; /* by the solver, so that it has a count of nodes */
    bool has_line;
    const bt_move *line;
    size_t line_length;
} solved_position;

/* Fills in the answer, and the line if it is to have one. Both last until the solver's next call.
 */
bt_status solve_position(solved_position *self, bt_solver *solver, bt_run *run, bt_error *error);

/* POSITION VALUE PLIES, and the margin, any scored moves and any line on the same line. */
bool write_position_line(output *out, const char *name, const solved_position *solved);

/* VALUE PLIES BEST and the margin, then a line for each scored move, and then any line. */
bool write_answer(output *out, const solved_position *solved);
/* What has been proved when a budget has ended. It is a remark, unless the format is JSON. */
void write_unfinished_answer(output *out, const solved_position *solved);

bt_phrase answer_in_words(const solved_position *solved);
/* The board, and the answer in words. */
bool draw_answer(output *out, const solved_position *solved);
bool write_moves_in_words(output *out, int mover, const solved_position *solved);
/* Such as "at least a draw", for an answer that is not whole. It is "" if nothing has been proved.
 */
bt_phrase proved_in_words(const solved_position *solved);

#endif
