/* Tells the lines of a board file that hold cells from those around them. */
#ifndef BT_QUEENS_READ_LINE_H
#define BT_QUEENS_READ_LINE_H

#include <stdbool.h>

typedef enum bt_line_kind {
    BT_LINE_BLANK,
    BT_LINE_ORNAMENT, /* a border, a comment, a caption or column letters: skipped anywhere */
    BT_LINE_TITLE,    /* other words: skipped above the board only */
    BT_LINE_PARAM,    /* the start of a CSPLib statement */
    BT_LINE_CELLS,
} bt_line_kind;

/* For BT_LINE_CELLS, `*cells` is where they start, past any label such as "board =". */
bt_line_kind bt_line_classify(const char *line, const char **cells);

#endif
