/* The three forms of a board. Each reader leaves `*board` for the caller to free, even on failure.
 */
#ifndef BT_QUEENS_READ_FORMS_H
#define BT_QUEENS_READ_FORMS_H

#include "queens/board.h"
#include "queens/read/record.h"

/* A row of columns. It may change the record. */
bt_status bt_row_read(bt_record *row, const bt_text *text, const bt_queens_format *format,
                      bt_queens **board, bt_error *error);
/* The same, for the first rows of a board that exists. */
bt_status bt_row_give(bt_record *row, const bt_text *text, const bt_queens_format *format,
                      bt_queens *board, bt_error *error);

/* Whether a run of digits is a whole placement, as 57142863 is. */
bool bt_row_is_compact(const bt_record *row, int base);

/* Makes a lone run of digits the one number that it spells. */
void bt_row_join_digits(bt_record *row);

/* Whether these records are the rows of a grid, and not rows of columns. */
bool bt_grid_recognise(const bt_record *rows, size_t count);
bt_status bt_grid_read(const bt_record *rows, size_t count, const bt_text *text, bt_queens **board,
                       bt_error *error);

/* A CSPLib file. If it proves to be only "n = 8" as a title over some other form, `*board` stays
 * NULL and `*size` is that number. */
bt_status bt_param_read(bt_text *text, const bt_queens_format *format, bt_queens **board,
                        int64_t *size, bt_error *error);

#endif
