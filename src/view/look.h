/* How a drawing looks, whatever it is drawn on. */
#ifndef BT_VIEW_LOOK_H
#define BT_VIEW_LOOK_H

#include <backtrack/drawing.h>

#include <stdio.h>

/* Names in web/figure.css and web/pieces.svg. */
typedef struct look {
    const char *ground, *ink;
    const char *piece; /* "" if the cell shows its text */
} look;

look look_of(bt_cell cell);

/* What stands for a cell in plain text. */
const char *look_plain(bt_cell cell);

/* Whether a cell holds something that it did not hold one choice earlier. */
bool look_is_fresh(const bt_drawing *drawing, const bt_drawing *earlier, size_t row, size_t column);

/* The widest plain text of any cell, without the labels; and of the labels of rows or columns. */
size_t look_cell_width(const bt_drawing *drawing);
size_t look_row_label_width(const bt_drawing *drawing);
size_t look_column_label_width(const bt_drawing *drawing);

/* The whole drawing as lines of plain text, with its labels if asked. */
typedef struct plain_style {
    void (*escape)(FILE *file, const char *text);
    const char *line_end;
    bool labels;
} plain_style;
void look_write(FILE *file, const bt_drawing *drawing, plain_style style);

#endif
