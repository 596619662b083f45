/* The forms in which a file can give a board: coordinates, a column, a grid, a row or CSPLib
 * statements. */
#ifndef BT_QUEENS_READ_FORMS_H
#define BT_QUEENS_READ_FORMS_H

#include "queens/board.h"
#include "queens/read/lookahead.h"

/* Both look at the first `count` records, which are as many as one grid could have. `read` drops
 * those that it uses, and leaves `*board` for the caller to free, even on failure. */
typedef struct bt_board_form {
    bool (*fits)(const bt_lookahead *input, size_t count);
    bt_status (*read)(bt_lookahead *input, size_t count, bt_queens **board, bt_error *error);
} bt_board_form;

extern const bt_board_form bt_form_coordinates, bt_form_column, bt_form_grid, bt_form_row;

/* A row of columns, for the first rows of a board that exists. It may change the record. */
bt_status bt_row_give(bt_record *row, const bt_text *text, const bt_queens_format *format,
                      bt_queens *board, bt_error *error);

/* Makes a lone run of digits the one number that it spells. */
void bt_row_join_digits(bt_record *row);

/* A CSPLib file, from the scanner's line on. */
bt_status bt_param_read(bt_scanner *scanner, const bt_queens_format *format, bt_queens **board,
                        bt_error *error);

#endif
