/* How a drawing looks, whatever it is drawn on. */
#ifndef BT_VIEW_MODEL_CELL_STYLE_H
#define BT_VIEW_MODEL_CELL_STYLE_H

#include <backtrack/drawing.h>

#include <stdio.h>

/* Names in web/figure.css and web/pieces.svg. */
typedef struct bt_cell_style {
    const char *ground, *ink;
    const char *piece; /* "" if the cell shows its text */
} bt_cell_style;

bt_cell_style bt_cell_style_of(bt_cell cell);

/* What stands for a cell in plain text. */
const char *bt_cell_style_plain(bt_cell cell);

/* Whether a cell holds something that it did not hold one choice earlier. */
bool bt_cell_style_is_fresh(const bt_drawing *drawing, const bt_drawing *earlier, size_t row,
                            size_t column);

/* The widest plain text of any cell, without the labels; and of the labels of rows or columns. */
size_t bt_cell_style_cell_width(const bt_drawing *drawing);
size_t bt_cell_style_row_label_width(const bt_drawing *drawing);
size_t bt_cell_style_column_label_width(const bt_drawing *drawing);

/* The whole drawing as lines of plain text, with its labels if asked. */
typedef struct bt_plain_style {
    void (*escape)(FILE *file, const char *text);
    const char *line_end;
    bool labels;
} bt_plain_style;
void bt_drawing_write_plain(FILE *file, const bt_drawing *drawing, bt_plain_style style);

#endif
