/* Works out which form a file has, and hands out its boards.
 *
 * It looks ahead as far as one grid could reach. If those records are no grid, each is a board of
 * its own and the rest of the file streams through, however long it is. */
#include "queens/read/forms.h"

#include "base/array.h"
#include "base/reserved.h"
#include "queens/read/scanner.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* The rows beyond a square that labels and padding may add. */
enum { SPARE_ROWS = 1024 };

struct bt_queens_reader {
    bt_scanner scanner;
    bt_queens_format format;
    bt_record *ahead;
    size_t ahead_length, ahead_capacity;
    bool streaming, any_board;
    int64_t stated_size; /* from a title such as "n = 8"; -1 if none */
};

bt_status bt_queens_reader_new(FILE *file, const char *name, const bt_queens_format *format,
                               bt_queens_reader **reader, bt_error *error)
{
    *reader = NULL;
    BT_TRY(BT_CHECK_RESERVED(bt_queens_format, format, error));
    *reader = malloc(sizeof **reader);
    if (!*reader)
        return bt_fail_memory(error);
    **reader = (bt_queens_reader){.scanner.text = bt_text_open(file, name),
                                  .format = format ? *format : (bt_queens_format){0},
                                  .stated_size = -1};
    return BT_OK;
}

static void drop(bt_queens_reader *self, size_t count)
{
    if (!count)
        return;
    for (size_t i = 0; i < count; i++)
        free(self->ahead[i].cells);
    self->ahead_length -= count;
    memmove(self->ahead, self->ahead + count, self->ahead_length * sizeof *self->ahead);
}

void bt_queens_reader_free(bt_queens_reader *reader)
{
    if (!reader)
        return;
    drop(reader, reader->ahead_length);
    free(reader->ahead);
    bt_scanner_close(&reader->scanner);
    free(reader);
}

/* Makes record `at` available. BT_END if the file has none. */
static bt_status peek(bt_queens_reader *self, size_t at, bt_error *error)
{
    while (self->ahead_length <= at) {
        BT_TRY(BT_RESERVE(self->ahead, self->ahead_capacity, at + 1, error));
        BT_TRY(bt_scanner_next(&self->scanner, &self->ahead[self->ahead_length], error));
        self->ahead_length++;
    }
    return BT_OK;
}

/* Counts the records that could make up one grid. After a square, a blank line ends it. */
static bt_status gather(bt_queens_reader *self, size_t *count, bt_error *error)
{
    size_t width = self->ahead[0].length;
    size_t most = width > BT_QUEENS_SEARCH_MAX + 1 ? 2 : width + SPARE_ROWS;
    for (*count = 1; *count < most && self->ahead[0].runs < 2; ++*count) {
        bt_status status = peek(self, *count, error);
        if (status != BT_OK)
            return status == BT_END ? BT_OK : status;
        if (*count == width && width > 1 && self->ahead[*count].after_blank &&
            !bt_record_is_gaps(&self->ahead[*count]) && bt_grid_recognise(self->ahead, *count))
            break;
    }
    return BT_OK;
}

/* One cell a line, as a spreadsheet's column is saved. Rows of 0s and 1s are a grid instead. */
static bool is_column(const bt_record *rows, size_t count)
{
    bool plain_cell = false;
    for (const bt_record *row = rows; row < rows + count; row++) {
        if ((row->length > 1 && row->number < 0) ||
            bt_record_count(row, BT_CELL_BLOCKED, BT_CELL_QUEEN))
            return false;
        plain_cell |= row->length == 1 || bt_record_count(row, 2, 9);
    }
    return count > 1 && plain_cell && !bt_row_is_compact(rows, 1);
}

static bt_status collect_column(bt_queens_reader *self, bt_record *column, bt_error *error)
{
    bt_status status;
    for (; (status = peek(self, 0, error)) == BT_OK; drop(self, 1)) {
        bt_record *row = self->ahead;
        bt_row_join_digits(row);
        if (row->length > 1 || column->length == BT_QUEENS_MAX)
            return bt_text_fail(&self->scanner.text, row->line, error,
                                "the lines above hold one column each; do the same here, for at "
                                "most %d rows",
                                BT_QUEENS_MAX);
        if (row->after_blank && column->length)
            return bt_text_fail(&self->scanner.text, row->line - 1, error,
                                "with one column a line, a gap could be an empty row; write . "
                                "there, or remove the line");
        BT_TRY(BT_RESERVE(column->cells, column->capacity, column->length + 1, error));
        column->cells[column->length++] = row->length ? row->cells[0] : BT_CELL_FREE;
    }
    return status == BT_END ? BT_OK : status;
}

static bt_status read_column(bt_queens_reader *self, bt_queens **board, bt_error *error)
{
    bt_record column = {.line = self->ahead[0].line, .number = -1};
    bt_status status = collect_column(self, &column, error);
    if (status == BT_OK)
        status = bt_row_read(&column, &self->scanner.text, &self->format, board, error);
    free(column.cells);
    return status;
}

static bt_status read_row(bt_queens_reader *self, bt_queens **board, uint64_t *line,
                          bt_error *error)
{
    for (;; drop(self, 1)) {
        BT_TRY(peek(self, 0, error));
        if (!self->ahead->length || !bt_record_is_gaps(self->ahead))
            break;
    }
    *line = self->ahead->line;
    bt_status status = bt_row_read(self->ahead, &self->scanner.text, &self->format, board, error);
    drop(self, 1);
    return status;
}

static bt_status read_cells(bt_queens_reader *self, bt_queens **board, uint64_t *line,
                            bt_error *error)
{
    BT_TRY(peek(self, 0, error));
    *line = self->ahead->line;
    if (self->format.some_diagonals)
        return bt_text_fail(&self->scanner.text, *line, error,
                            "--diagonals needs a CSPLib file with diags; leave it out");
    if (self->streaming)
        return read_row(self, board, line, error);
    size_t count;
    BT_TRY(gather(self, &count, error));
    if (is_column(self->ahead, count))
        return read_column(self, board, error);
    self->streaming = !bt_grid_recognise(self->ahead, count);
    if (self->streaming)
        return read_row(self, board, line, error);
    bt_status status = bt_grid_read(self->ahead, count, &self->scanner.text, board, error);
    drop(self, count);
    return status;
}

static bt_status fail_no_board(const bt_scanner *scanner, bt_error *error)
{
    return bt_text_fail(&scanner->text, scanner->title_line, error,
                        "%s; write a row of columns such as 2 4 1 3, a grid of Q and . or a "
                        "CSPLib .param file",
                        scanner->title_line ? "this reads as a title, and no board follows it"
                                            : "there is no board here");
}

static bt_status read_board(bt_queens_reader *self, bt_queens **board, uint64_t *line,
                            bt_error *error)
{
    bt_scanner *scanner = &self->scanner;
    bt_status status;
    while ((status = read_cells(self, board, line, error)) == BT_END && scanner->at_param) {
        scanner->at_param = false;
        *line = scanner->text.number;
        BT_TRY(bt_param_read(&scanner->text, &self->format, board, &self->stated_size, error));
        if (*board)
            return BT_OK;
    }
    if (status == BT_END && !self->any_board)
        return fail_no_board(scanner, error);
    if (status == BT_OK && self->stated_size >= 0 && self->stated_size != bt_queens_size(*board))
        return bt_text_fail(&scanner->text, *line, error,
                            "this board has %d rows, but n = %" PRId64 " stands above it; write . "
                            "for each empty row, or correct n",
                            bt_queens_size(*board), self->stated_size);
    return status;
}

bt_status bt_queens_reader_next(bt_queens_reader *reader, bt_queens **board, uint64_t *line,
                                bt_error *error)
{
    *board = NULL;
    bt_status status = read_board(reader, board, line, error);
    reader->any_board |= status == BT_OK;
    if (status != BT_OK) {
        bt_queens_free(*board);
        *board = NULL;
    }
    return status;
}

static bt_status read_only_board(bt_queens_reader *self, bt_queens **board, bt_error *error)
{
    uint64_t line = 0;
    bt_queens *second;
    BT_TRY(bt_queens_reader_next(self, board, &line, error));
    bt_status status = bt_queens_reader_next(self, &second, &line, error);
    bt_queens_free(second);
    if (status == BT_OK)
        return bt_text_fail(&self->scanner.text, line, error,
                            "a second board starts here; keep one board to a file, with a row of "
                            "columns on one line (only check reads several)");
    return status == BT_END ? BT_OK : status;
}

static bt_status read_one(FILE *file, const char *name, bool numbered,
                          const bt_queens_format *format, bt_queens **board, bt_error *error)
{
    bt_queens_reader *reader;
    *board = NULL;
    BT_TRY(bt_queens_reader_new(file, name, format, &reader, error));
    reader->scanner.text.numbered = numbered;
    bt_status status = read_only_board(reader, board, error);
    bt_queens_reader_free(reader);
    if (status != BT_OK) {
        bt_queens_free(*board);
        *board = NULL;
    }
    return status;
}

bt_status bt_queens_read(FILE *file, const char *name, const bt_queens_format *format,
                         bt_queens **board, bt_error *error)
{
    return read_one(file, name, true, format, board, error);
}

bt_status bt_queens_parse(const char *text, const char *name, const bt_queens_format *format,
                          bt_queens **board, bt_error *error)
{
    *board = NULL;
    FILE *file = bt_text_stream(text);
    if (!file)
        return bt_fail_memory(error);
    bt_status status = read_one(file, name, strchr(text, '\n'), format, board, error);
    fclose(file);
    return status;
}
