/* A record is the cells of one line of a board file, or of one innermost list. */
#ifndef BT_QUEENS_READ_RECORD_H
#define BT_QUEENS_READ_RECORD_H

#include "base/text.h"
#include "queens/read/token.h"

typedef struct bt_record {
    int32_t *cells;
    size_t length, capacity;
    uint64_t line;
    bool after_blank;
    bool is_rule; /* a line of dashes, which may be a row of a grid or only part the rows */
    /* Words written without separators, such as `..Q.` or `0010`, have a cell a character. */
    size_t runs;
    int32_t number;          /* the value of a lone run of digits, and otherwise -1 */
    int32_t stated_size;     /* by the last "n = 8" above it, and otherwise -1 */
    bt_excerpt unknown_word; /* its first word that only some forms can read, or "" */
} bt_record;

/* Fills a zeroed record, whose line is set, from text without brackets. The caller frees `cells`,
 * even on failure. */
bt_status bt_record_parse(bt_record *record, const char *source, bool in_list, const bt_text *text,
                          bt_error *error);

/* Fails if one of the records has an unknown word. */
bt_status bt_record_refuse_unknown_words(const bt_record *records, size_t count,
                                         const bt_text *text, bt_error *error);

/* How many cells lie in low..high. */
size_t bt_record_count(const bt_record *record, int32_t low, int32_t high);

static inline bool bt_record_is_gaps(const bt_record *record)
{
    return bt_record_count(record, BT_CELL_GAP, BT_CELL_GAP) == record->length;
}

#endif
