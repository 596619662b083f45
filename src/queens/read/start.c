/* Gives a board the queens of its first rows, from a short text such as 5,7,.,4. */
#include "queens/read/forms.h"

#include "base/reserved.h"

#include <stdlib.h>

static bt_status give_only_record(bt_scanner *scanner, bt_record *row, bt_record *second,
                                  const bt_queens_format *format, bt_queens *board, bt_error *error)
{
    bt_status status = bt_scanner_next(scanner, row, error);
    bool read = status == BT_OK;
    if (read)
        status = bt_scanner_next(scanner, second, error);
    if (status != BT_OK && status != BT_END)
        return status;
    bt_row_join_digits(row);
    if (!read || status == BT_OK || (row->runs && bt_record_count(row, 0, INT32_MAX)))
        return bt_text_fail(&scanner->text, 1, error,
                            "expected the columns of the first rows, such as 5,7,.,4");
    return bt_row_give(row, &scanner->text, format, board, error);
}

bt_status bt_queens_start(bt_queens *board, const char *text, const char *name,
                          const bt_queens_format *format, bt_error *error)
{
    BT_TRY(BT_CHECK_RESERVED(bt_queens_format, format, error));
    FILE *file = bt_text_stream(text);
    if (!file)
        return bt_fail_memory(error);
    bt_scanner scanner = bt_scanner_open(file, name);
    scanner.text.numbered = false;
    bt_record row = {.number = -1}, second = {0};
    bt_status status = give_only_record(&scanner, &row, &second,
                                        format ? format : &(bt_queens_format){0}, board, error);
    free(row.cells);
    free(second.cells);
    bt_scanner_close(&scanner);
    fclose(file);
    return status;
}
