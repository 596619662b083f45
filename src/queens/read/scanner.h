/* Finds the records of a board file, past titles and through brackets. */
#ifndef BT_QUEENS_READ_SCANNER_H
#define BT_QUEENS_READ_SCANNER_H

#include "queens/read/record.h"

typedef struct bt_scanner {
    bt_text text;
    bool at_param;       /* BT_END came from a CSPLib statement, which starts the line of `text` */
    uint64_t title_line; /* the last line skipped as a title */
    int32_t stated_size; /* by the last line such as "n = 8", and otherwise -1 */
    uint64_t size_line, blocks_line;
    bool columns_first; /* in a pair, by a title */

    const char *rest; /* what is left of the current line, or NULL */
    char *list;       /* the text of the innermost list so far */
    size_t list_length, list_capacity, depth, title_length;
    uint64_t list_line, record_line;
    bool shares_line; /* the last record came from the same line as the one before */
    bool innermost, any_cells, after_blank;
} bt_scanner;

bt_scanner bt_scanner_open(FILE *file, const char *name);
void bt_scanner_close(bt_scanner *scanner);

/* The next record, whose cells the caller frees on BT_OK. BT_END after the last. */
bt_status bt_scanner_next(bt_scanner *scanner, bt_record *record, bt_error *error);

#endif
