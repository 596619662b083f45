/* Works out which form a file has, and hands out its boards.
 *
 * It looks ahead as far as one grid could reach, and the first form that fits those records reads
 * the next board. Once that is a row, the rest of the file streams through, however long it is. */
#include "queens/read/forms.h"

#include "base/array.h"
#include "base/reserved.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* The rows beyond a square that labels and padding may add. */
enum { SPARE_ROWS = 1024 };

/* Whatever fits none of these is a row. */
static const bt_board_form *const FORMS[] = {&bt_form_coordinates, &bt_form_column, &bt_form_grid,
                                             NULL};

struct bt_queens_reader {
    bt_lookahead input;
    bool streaming, any_board;
};

bt_status bt_queens_reader_new(FILE *file, const char *name, const bt_queens_format *format,
                               bt_queens_reader **reader, bt_error *error)
{
    *reader = NULL;
    BT_TRY(BT_CHECK_RESERVED(bt_queens_format, format, error));
    *reader = malloc(sizeof **reader);
    if (!*reader)
        return bt_fail_memory(error);
    **reader = (bt_queens_reader){.input = {.scanner = bt_scanner_open(file, name),
                                            .format = format ? *format : (bt_queens_format){0}}};
    return BT_OK;
}

void bt_queens_reader_free(bt_queens_reader *reader)
{
    if (reader)
        bt_lookahead_close(&reader->input);
    free(reader);
}

/* Counts the records that could make up one grid. After a square, a blank line ends it. */
static bt_status gather(bt_lookahead *input, size_t *count, bt_error *error)
{
    BT_TRY(bt_lookahead_peek(input, 0, error));
    size_t width = input->records->length;
    size_t most = width > BT_QUEENS_SEARCH_MAX + 1 ? 2 : width + SPARE_ROWS;
    for (*count = 1; *count < most && input->records->runs < 2; ++*count) {
        bt_status status = bt_lookahead_peek(input, *count, error);
        if (status != BT_OK)
            return status == BT_END ? BT_OK : status;
        const bt_record *next = &input->records[*count];
        if (*count == width && width > 1 && next->after_blank && !bt_record_is_gaps(next) &&
            bt_form_grid.fits(input, *count))
            break;
    }
    return BT_OK;
}

/* Names such as c1, c2, c3 or V1 head the columns of a table, unless squares follow them. A word
 * such as Empty or VIII is no cell above rows of several others. */
static bool is_heading(const bt_record *first, const bt_record *next)
{
    bt_token word = bt_token_first(first->unknown_word.text);
    if (word.length > 3 && (first->length == 1 || first->runs == 1) &&
        isupper((unsigned char)*word.text) && !strpbrk(word.text, "._-#/") &&
        !*next->unknown_word.text && next->length > 1 &&
        (next->number < 0 || bt_record_count(next, 0, 1) == next->length))
        return true;
    for (size_t i = 0; i < first->length; i++)
        if (!bt_cell_is_square(first->cells[i]) || (first->cells[i] - first->cells[0]) % BT_FILES)
            return false;
    return first->length && next->length && !bt_cell_is_square(next->cells[0]);
}

/* Lines of dashes are rows if that makes a grid, or if there is nothing else. Otherwise it drops
 * them, and reads no board. */
static bt_status read_with_rules(bt_queens_reader *self, size_t count, bt_queens **board,
                                 bool *are_rows, bt_error *error)
{
    bt_lookahead *input = &self->input;
    *are_rows = true;
    if (count == 1 && !self->any_board)
        return bt_form_row.read(input, count, board, error);
    bt_status status = bt_form_grid.fits(input, count)
                           ? bt_form_grid.read(input, count, board, error)
                           : BT_BAD_INPUT;
    if (status != BT_BAD_INPUT)
        return status;
    bt_queens_free(*board);
    *board = NULL;
    bt_lookahead_drop_rules(input);
    *are_rows = false;
    return BT_OK;
}

static const bt_board_form *find_form(const bt_lookahead *input, size_t count)
{
    for (const bt_board_form *const *form = FORMS; *form; form++)
        if ((*form)->fits(input, count))
            return *form;
    return &bt_form_row;
}

static bt_status skip_gaps(bt_lookahead *input, bt_error *error)
{
    for (;; bt_lookahead_drop(input, 1)) {
        BT_TRY(bt_lookahead_peek(input, 0, error));
        if (!input->records->length || !bt_record_is_gaps(input->records))
            return BT_OK;
    }
}

/* `first` gets the record where the board starts, without its cells. */
static bt_status read_cells(bt_queens_reader *self, bt_queens **board, bt_record *first,
                            bt_error *error)
{
    bt_lookahead *input = &self->input;
    size_t count = 1, rules = 0;
    BT_TRY(self->streaming ? skip_gaps(input, error) : gather(input, &count, error));
    if (!self->any_board && count > 1 && is_heading(input->records, input->records + 1)) {
        bt_lookahead_drop(input, 1);
        BT_TRY(gather(input, &count, error));
    }
    *first = *input->records;
    if (input->format.some_diagonals)
        return bt_text_fail(&input->scanner.text, first->line, error,
                            "--diagonals needs a CSPLib file with diags; leave it out");
    for (size_t i = 0; i < count; i++)
        rules += input->records[i].is_rule;
    if (rules) {
        bool are_rows;
        BT_TRY(read_with_rules(self, count, board, &are_rows, error));
        if (are_rows)
            return BT_OK;
        BT_TRY(gather(input, &count, error));
    }
    const bt_board_form *form = self->streaming ? &bt_form_row : find_form(input, count);
    if (form == &bt_form_column && rules && !input->scanner.title_line)
        return bt_text_fail(&input->scanner.text, first->line, error,
                            "with one column a line, a line of dashes could be an empty row; write "
                            ". there, or remove the line");
    if (form != &bt_form_grid && !input->without_rules)
        bt_lookahead_drop_rules(input);
    if ((self->streaming = form == &bt_form_row))
        BT_TRY(skip_gaps(input, error));
    *first = *input->records;
    return form->read(input, count, board, error);
}

static bt_status fail_no_board(const bt_scanner *scanner, bt_error *error)
{
    return bt_text_fail(&scanner->text, scanner->title_line, error,
                        "%s; write a row of columns such as 2 4 1 3, a grid of Q and . or a "
                        "CSPLib .param file",
                        scanner->title_line ? "this reads as a title, and no board follows it"
                                            : "there is no board here");
}

/* A size with no title after it is a CSPLib file too. */
static bt_status read_board(bt_queens_reader *self, bt_queens **board, uint64_t *line,
                            bt_error *error)
{
    bt_scanner *scanner = &self->input.scanner;
    bt_record first = {.stated_size = -1};
    bt_status status = read_cells(self, board, &first, error);
    *line = first.line;
    if (status == BT_END && !self->any_board) {
        if (!scanner->at_param && scanner->size_line <= scanner->title_line)
            return fail_no_board(scanner, error);
        *line = scanner->size_line ? scanner->size_line : scanner->text.number;
        return bt_param_read(scanner, &self->input.format, board, error);
    }
    if (status == BT_OK && first.stated_size >= 0 && first.stated_size != bt_queens_size(*board))
        return bt_text_fail(&scanner->text, *line, error,
                            "this board has %d rows, but n = %d stands above it; write . "
                            "for each empty row, or correct n",
                            bt_queens_size(*board), first.stated_size);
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
        return bt_text_fail(&self->input.scanner.text, line, error,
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
    reader->input.scanner.text.numbered = numbered;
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
