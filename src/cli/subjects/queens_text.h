/* Queens in words and pictures. */
#ifndef BT_CLI_SUBJECTS_QUEENS_TEXT_H
#define BT_CLI_SUBJECTS_QUEENS_TEXT_H

#include "cli/output.h"

/* `shift` is added to each column. */
void queens_describe(const bt_queens_fault *fault, int shift, char *text, size_t size);

/* A grid that reads back as a board file; a chessboard on a terminal that can show one. */
bool queens_draw(output *out, const bt_queens *board, const bt_choice *columns);

#endif
