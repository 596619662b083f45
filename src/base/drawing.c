/* A drawing is a grid of cells that rules fill in and views show. The cells lie row by row,
 * labels included, and their texts lie end to end in one block. A failure is kept until the next
 * grid. */
#include <backtrack/drawing.h>

#include "base/array.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct stored_cell {
    size_t text; /* one more than its place in the block, or 0 */
    bt_cell rest;
} stored_cell;

struct bt_drawing {
    size_t rows, columns;
    bool lines;
    stored_cell *cells;
    char *texts;
    size_t cells_capacity, texts_length, texts_capacity;
    bt_status status;
    bt_error error;
};

bt_drawing *bt_drawing_new(void)
{
    return calloc(1, sizeof(bt_drawing));
}

void bt_drawing_free(bt_drawing *drawing)
{
    if (!drawing)
        return;
    free(drawing->cells);
    free(drawing->texts);
    free(drawing);
}

static bt_status clear(bt_drawing *self, size_t rows, size_t columns)
{
    if (rows > BT_DRAWING_MAX || columns > BT_DRAWING_MAX)
        return bt_fail(&self->error, BT_BAD_INPUT,
                       "a drawing has at most %d rows and columns, not %zu by %zu", BT_DRAWING_MAX,
                       rows, columns);
    size_t cells = (rows + 1) * (columns + 1);
    BT_TRY(BT_RESERVE(self->cells, self->cells_capacity, cells, &self->error));
    memset(self->cells, 0, cells * sizeof *self->cells);
    self->rows = rows;
    self->columns = columns;
    self->texts_length = 0;
    self->lines = false;
    return BT_OK;
}

void bt_drawing_grid(bt_drawing *drawing, size_t rows, size_t columns)
{
    drawing->status = clear(drawing, rows, columns);
}

static bool has_cell(const bt_drawing *self, size_t row, size_t column)
{
    return self->status == BT_OK && self->cells && row <= self->rows && column <= self->columns;
}

static bt_status store(bt_drawing *self, size_t row, size_t column, bt_cell cell, size_t length)
{
    if (!has_cell(self, row, column))
        return bt_fail(&self->error, BT_BAD_INPUT, "a drawing of %zu by %zu has no cell %zu, %zu",
                       self->rows, self->columns, row, column);
    if ((unsigned)cell.piece > BT_PIECE_UP || (unsigned)cell.player > 2 ||
        (unsigned)cell.tint > BT_TINTS)
        return bt_fail(&self->error, BT_BAD_INPUT,
                       "cell %zu, %zu has no such piece, player or tint", row, column);
    self->cells[row * (self->columns + 1) + column] =
        (stored_cell){length ? self->texts_length + 1 : 0, cell};
    if (!length)
        return BT_OK;
    BT_TRY(BT_RESERVE(self->texts, self->texts_capacity, self->texts_length + length + 1,
                      &self->error));
    memcpy(self->texts + self->texts_length, cell.text, length);
    self->texts_length += length;
    self->texts[self->texts_length++] = '\0';
    return BT_OK;
}

void bt_drawing_put(bt_drawing *drawing, size_t row, size_t column, bt_cell cell)
{
    if (drawing->status == BT_OK)
        drawing->status = store(drawing, row, column, cell, cell.text ? strlen(cell.text) : 0);
}

static void put_number(bt_drawing *self, size_t row, size_t column, int first, int step)
{
    char label[24];
    snprintf(label, sizeof label, "%lld", first + (long long)(row + column - 1) * step);
    bt_drawing_put(self, row, column, (bt_cell){.text = label});
}

void bt_drawing_number_rows(bt_drawing *drawing, int first, int step)
{
    for (size_t row = 1; row <= bt_drawing_rows(drawing); row++)
        put_number(drawing, row, 0, first, step);
}

void bt_drawing_number_columns(bt_drawing *drawing, int first, int step)
{
    for (size_t column = 1; column <= bt_drawing_columns(drawing); column++)
        put_number(drawing, 0, column, first, step);
}

void bt_drawing_lines(bt_drawing *drawing, const char *text)
{
    size_t rows = 0;
    for (const char *at = text; *at; at++)
        rows += *at == '\n' || !at[1];
    bt_drawing_grid(drawing, rows, 1);
    drawing->lines = true;
    for (size_t row = 1; row <= rows && drawing->status == BT_OK; row++) {
        size_t length = strcspn(text, "\n");
        drawing->status = store(drawing, row, 1, (bt_cell){.text = text},
                                length - (length && text[length - 1] == '\r'));
        text += length + 1;
    }
}

bt_status bt_drawing_status(const bt_drawing *drawing, bt_error *error)
{
    return drawing->status == BT_OK ? BT_OK
                                    : bt_fail(error, drawing->status, "%s", drawing->error.message);
}

size_t bt_drawing_rows(const bt_drawing *drawing)
{
    return drawing->status == BT_OK ? drawing->rows : 0;
}

size_t bt_drawing_columns(const bt_drawing *drawing)
{
    return drawing->status == BT_OK ? drawing->columns : 0;
}

bool bt_drawing_is_lines(const bt_drawing *drawing)
{
    return drawing->lines;
}

bt_cell bt_drawing_cell(const bt_drawing *drawing, size_t row, size_t column)
{
    stored_cell found = {0};
    if (has_cell(drawing, row, column))
        found = drawing->cells[row * (drawing->columns + 1) + column];
    found.rest.text = found.text ? drawing->texts + found.text - 1 : "";
    return found.rest;
}
