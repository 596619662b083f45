/* What every figure in SVG has, and a drawing as a figure of its own. */
#ifndef BT_VIEW_EXPORT_FIGURE_H
#define BT_VIEW_EXPORT_FIGURE_H

#include <backtrack/drawing.h>

#include <stdio.h>

/* The first writes the title, the styles, the pieces and the paper. */
void bt_figure_begin(FILE *file, double width, double height, const char *title);
void bt_figure_end(FILE *file);

/* `style` is a class of web/figure.css. */
void bt_figure_write_text(FILE *file, const char *style, double x, double y, const char *text);

/* A whole figure: the drawing with its labels, and the caption under it. */
void bt_figure_write_drawing(FILE *file, const bt_drawing *drawing, const char *caption);
/* The same for lines of text. */
bt_status bt_figure_write_lines(FILE *file, const char *lines, const char *caption,
                                bt_error *error);

#endif
