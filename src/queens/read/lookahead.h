/* The records of a file that have been scanned but not yet used. */
#ifndef BT_QUEENS_READ_LOOKAHEAD_H
#define BT_QUEENS_READ_LOOKAHEAD_H

#include "queens/read/scanner.h"

#include <backtrack/queens.h>

typedef struct bt_lookahead {
    bt_scanner scanner;
    bt_queens_format format;
    bt_record *records;
    size_t length, capacity;
    bool without_rules;
} bt_lookahead;

void bt_lookahead_close(bt_lookahead *self);

/* Makes record `at` available. BT_END if the file has none. */
bt_status bt_lookahead_peek(bt_lookahead *self, size_t at, bt_error *error);
void bt_lookahead_drop(bt_lookahead *self, size_t count);

/* From here on, a rule is no record, and counts as a blank line. */
void bt_lookahead_drop_rules(bt_lookahead *self);

#endif
