/* The state of one attempt to read a cover file in one form. It owns the instance until the attempt
 * succeeds. */
#ifndef BT_COVER_READ_READING_H
#define BT_COVER_READ_READING_H

#include "cover/instance.h"
#include "cover/read/statements.h"

typedef struct bt_cover_reading {
    bt_statements input;
    bt_cover *cover;
    uint64_t items_line;           /* 0 until the items have been read */
    bool in_secondary, has_commas; /* of the items */
    bt_cover_use *uses;            /* of the option that is being read */
    size_t use_count, uses_capacity;
    double cost; /* likewise */
    bool has_cost;
    struct bt_dropped_option {
        uint64_t line;
        size_t number;
    } * dropped;
    size_t dropped_count, dropped_capacity;

    /* Of a matrix. */
    uint64_t sizes[2];
    size_t size_count;
    bool has_header, has_corner, has_bits;
    enum { BT_NO_LABELS, BT_LABELS, BT_HEADED_LABELS } labels;
    bool fills_last_column;
} bt_cover_reading;

/* The first notes one use of an item. The second adds the uses so far as an option. */
bt_status bt_cover_reading_use(bt_cover_reading *self, bt_cover_use use, bt_error *error);
bt_status bt_cover_reading_end_option(bt_cover_reading *self, bt_error *error);

void bt_cover_reading_close(bt_cover_reading *self);

#endif
