/* A drawing as a small board in SVG. web/board.js draws the same for the page. */
#ifndef BT_VIEW_EXPORT_BOARD_SVG_H
#define BT_VIEW_EXPORT_BOARD_SVG_H

#include "view/model/cell_style.h"

/* In units of which a row takes 10. */
typedef struct bt_board_size {
    size_t width, height;
} bt_board_size;

bt_board_size bt_board_svg_size(const bt_drawing *drawing);
void bt_board_svg_write(FILE *file, const bt_drawing *drawing, const bt_drawing *earlier);

#endif
