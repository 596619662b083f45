/* Reads an exact cover instance from a matrix of 0s and 1s, with a column for each item and a row
 * for each option. Above it may stand its size, or the items' names. Under names, each row may
 * start with a label. An empty cell is 0. */
#include "cover/read/matrix.h"

#include "base/array.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

typedef struct row {
    char **words;
    size_t length, capacity;
    size_t cells; /* one word such as 0110 has several */
} row;

static bool is_made_of(const char *word, const char *characters)
{
    return *word && !word[strspn(word, characters)];
}

/* Also as a program writes a float or a truth value. -1 for anything else. */
static int bit_of(const char *word)
{
    bool is_zero = word[0] == '0';
    if (!*word)
        return 0;
    if ((is_zero || word[0] == '1') &&
        (!word[1] || (strchr(".eE", word[1]) && is_made_of(word + 1, ".eE+0"))))
        return !is_zero;
    return strcasecmp(word, "true") == 0 ? 1 : strcasecmp(word, "false") == 0 ? 0 : -1;
}

static int cell_at(const row *self, size_t at)
{
    assert(at < self->cells);
    return self->cells > self->length ? self->words[0][at] - '0' : bit_of(self->words[at]);
}

static bool is_binary(const row *self)
{
    for (size_t at = 0; at < self->cells; at++)
        if (cell_at(self, at) < 0)
            return false;
    return true;
}

static bt_status number_items(bt_cover_reading *self, size_t count, bt_error *error)
{
    for (size_t item = 1; item <= count; item++) {
        char name[24];
        snprintf(name, sizeof name, "%zu", item);
        BT_TRY(bt_cover_add_primary(self->cover, name, 1, 1, NULL, error));
    }
    return BT_OK;
}

/* A first column that holds words is a column of labels. If the header names it, that name has
 * already become an item, which is then made optional. */
static void find_labels(bt_cover_reading *self, const row *cells)
{
    size_t items = bt_cover_item_count(self->cover);
    bool named = cell_at(cells, 0) < 0;
    if (cells->length > items && (self->has_corner || (named && *cells->words[items]))) {
        self->labels = BT_LABELS;
    } else if (named && items > 1) {
        self->labels = BT_HEADED_LABELS;
        self->cover->items->least = 0;
    }
}

static bt_status read_row(bt_cover_reading *self, row *cells, bt_error *error)
{
    size_t bits = 0;
    for (size_t at = 0; at < cells->cells; at++)
        bits += cell_at(cells, at) >= 0 && (cells->cells > cells->length || *cells->words[at]);
    self->has_bits |= 2 * bits > cells->cells;
    if (!self->cover->option_count && self->has_header)
        find_labels(self, cells);
    size_t shift = self->labels == BT_LABELS, width = bt_cover_item_count(self->cover) + shift;
    while (cells->cells > width && cells->cells == cells->length &&
           !*cells->words[cells->length - 1])
        cells->cells = --cells->length;
    if (cells->cells != width)
        return bt_fail(error, BT_BAD_INPUT,
                       "this row has %zu cells, but the matrix has %zu columns",
                       cells->cells - shift, width - shift);
    if (self->labels == BT_HEADED_LABELS && cell_at(cells, 0) >= 0)
        return bt_fail(
            error, BT_BAD_INPUT,
            "the first column has words above, and a cell here; write 0 or 1 throughout");
    self->fills_last_column |= self->has_header || *cells->words[cells->length - 1];
    for (size_t at = self->labels != BT_NO_LABELS; at < width; at++) {
        if (cell_at(cells, at) < 0)
            return bt_fail(error, BT_BAD_INPUT, "'%s' is no cell of a matrix; write 0 or 1",
                           bt_text_quote(cells->words[at]).text);
        if (cell_at(cells, at))
            BT_TRY(bt_cover_reading_use(self, (bt_cover_use){.item = at - shift}, error));
    }
    return bt_cover_reading_end_option(self, error);
}

static bool is_size(const bt_cover_reading *self, const row *cells)
{
    return !self->size_count && (self->input.syntax & BT_SIZE_FIRST || !is_binary(cells)) &&
           cells->length <= 2 && is_made_of(cells->words[0], "0123456789") &&
           is_made_of(cells->words[cells->length - 1], "0123456789");
}

/* A line with a cell in it is a row with a slip, unless it numbers the columns. */
static bool is_header(const row *cells)
{
    size_t corner = !*cells->words[0];
    bool counts = cells->length > 2 + corner, has_cell = false;
    for (size_t at = corner; at < cells->length; at++) {
        const char *word = cells->words[at];
        has_cell |= *word && bit_of(word) >= 0;
        counts &=
            is_made_of(word, "0123456789") &&
            strtoull(word, NULL, 10) == strtoull(cells->words[corner], NULL, 10) + at - corner;
    }
    return !is_binary(cells) && (counts || !has_cell);
}

static bt_status read_header(bt_cover_reading *self, const row *cells, bt_error *error)
{
    self->has_header = true;
    self->has_corner = !*cells->words[0];
    for (char **word = cells->words; word < cells->words + cells->length; word++) {
        if (strcmp(*word, "|") == 0)
            self->in_secondary = true;
        else if (strpbrk(*word, ":|="))
            return bt_fail(error, BT_BAD_INPUT, "the name of a column has a :, a | or a =");
        else if (**word)
            BT_TRY(self->in_secondary
                       ? bt_cover_add_secondary(self->cover, *word, NULL, error)
                       : bt_cover_add_primary(self->cover, *word, 1, 1, NULL, error));
    }
    return BT_OK;
}

static bt_status read_statement(bt_cover_reading *self, row *cells, bt_error *error)
{
    size_t filled = cells->length;
    bool has_zero = false;
    while (filled && !*cells->words[filled - 1])
        filled--;
    for (size_t at = 0; at < filled; at++)
        has_zero |= *cells->words[at] && bit_of(cells->words[at]) == 0;
    if (self->items_line)
        return read_row(self, cells, error);
    if (!filled)
        return BT_OK;
    if (is_size(self, cells)) {
        for (; self->size_count < cells->length; self->size_count++)
            self->sizes[self->size_count] = strtoull(cells->words[self->size_count], NULL, 10);
        return BT_OK;
    }
    self->items_line = self->input.text->number;
    if (is_header(cells))
        return read_header(self, cells, error);
    /* Where zeros are written, empty cells at the end are padding. */
    BT_TRY(number_items(self, has_zero && cells->cells == cells->length ? filled : cells->cells,
                        error));
    return read_row(self, cells, error);
}

bt_status bt_cover_read_matrix(bt_cover_reading *self, char *word, bt_error *error)
{
    row cells = {0};
    bt_status status = BT_OK;
    for (; word && status == BT_OK; word = bt_statements_word(&self->input))
        if ((status = bt_array_grow((void *)&cells.words, &cells.capacity, cells.length + 1,
                                    sizeof word, error)) == BT_OK)
            cells.words[cells.length++] = word;
    if (status == BT_OK && cells.length) {
        bool is_run = cells.length == 1 && is_made_of(cells.words[0], "01");
        cells.cells = is_run ? strlen(cells.words[0]) : cells.length;
        status = read_statement(self, &cells, error);
    }
    free((void *)cells.words);
    return status;
}

/* Either number may come first. */
bt_status bt_cover_check_sizes(const bt_cover_reading *self, bt_error *error)
{
    uint64_t rows = self->cover->option_count, columns = bt_cover_item_count(self->cover);
    const uint64_t *given = self->sizes;
    bool alone = self->size_count == 1;
    if (self->input.syntax & BT_MATRIX && rows && !self->fills_last_column)
        return bt_fail(error, BT_BAD_INPUT,
                       "the last cell of every row is empty; remove the separator, or write 0");
    if (!self->size_count || (given[0] == columns && (alone || given[1] == rows)) ||
        (given[0] == rows && (alone || given[1] == columns)))
        return BT_OK;
    return bt_fail(error, BT_BAD_INPUT,
                   "the matrix has %zu rows and %zu columns, which is not the size above it",
                   (size_t)rows, (size_t)columns);
}
