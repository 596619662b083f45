/* Tells the lines of a board file that hold cells from those around them. */
#ifndef BT_QUEENS_READ_CLASSIFY_LINE_H
#define BT_QUEENS_READ_CLASSIFY_LINE_H

#include "queens/read/token.h"

typedef enum bt_line_kind {
    BT_LINE_ORNAMENT, /* a blank, a border, a comment, a caption or column letters: skipped */
    BT_LINE_TITLE,    /* other words: skipped above the first board only */
    BT_LINE_PARAM,    /* the start of a CSPLib statement */
    BT_LINE_CELLS,
} bt_line_kind;

typedef struct bt_line {
    bt_line_kind kind;
    bool is_caption;   /* a title that numbers or counts boards, and may stand anywhere */
    const char *cells; /* where they start, past any label such as "board =" or "1." */
    int32_t size;      /* if it starts with "n = 8", and otherwise -1; `kind` is of the rest */
    bool names_blocks; /* it has a word such as "blocked" */
    bool heads_columns_first; /* as "column,row" does */
} bt_line;

bt_line bt_line_classify(const char *text);

#endif
