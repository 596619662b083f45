/* Builds a search tree and writes it in the format asked for. A format that draws each node allows
 * fewer nodes. Nothing is written of a tree that is too large. */
#include "view/view.h"

#include "base/array.h"
#include "view/export/tree_svg.h"
#include "view/export/tree_text.h"

enum { NODES_MAX = 200000, DRAWN_NODES_MAX = 20000, DRAWN_CELLS_MAX = 2000000 };

static bt_status find_most_nodes(bt_tree *self, bt_tree_format format, size_t *most,
                                 bt_error *error)
{
    *most = NODES_MAX;
    if (format != BT_TREE_DOT && format != BT_TREE_SVG)
        return BT_OK;
    BT_TRY(bt_replay_draw(&self->stack, error));
    size_t cells = bt_drawing_rows(self->stack.drawing) * bt_drawing_columns(self->stack.drawing);
    *most = bt_min(DRAWN_NODES_MAX, DRAWN_CELLS_MAX / bt_max(cells, 1));
    return BT_OK;
}

static bt_status build_and_write(bt_tree *self, bt_tree_format format, FILE *file, bt_error *error)
{
    size_t most;
    BT_TRY(find_most_nodes(self, format, &most, error));
    BT_TRY(bt_tree_build(self, most, error));
    if (format == BT_TREE_ASCII || format == BT_TREE_TEXT)
        return bt_tree_write_text(self, format == BT_TREE_ASCII, file, error);
    return (format == BT_TREE_JSON  ? bt_tree_write_json
            : format == BT_TREE_DOT ? bt_tree_write_dot
                                    : bt_tree_write_svg)(self, file, error);
}

bt_status bt_view_tree(const bt_view *shown, bt_tree_format format, FILE *file, bt_error *error)
{
    bt_tree self;
    bt_status status = bt_tree_open(&self, shown, error);
    if (status == BT_OK)
        status = build_and_write(&self, format, file, error);
    bt_tree_close(&self);
    return status;
}
